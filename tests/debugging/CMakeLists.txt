add_executable(own_front_end own_front_end.cc)
target_link_libraries(own_front_end PRIVATE chaindag::codegen chaindag::x86_64)
target_compile_options(own_front_end PRIVATE ${CHAINDAG_TEST_OPTIMISATION})
chaindag_warnings(own_front_end)
chaindag_lit_test(debugging chaindag=$<TARGET_FILE:chaindag>
                  own_front_end=$<TARGET_FILE:own_front_end>)

if(TARGET chaindag)
  set(check ${PROJECT_SOURCE_DIR}/scripts/check-debugger --chaindag $<TARGET_FILE:chaindag>
            --work-dir ${PROJECT_BINARY_DIR}/harness)
  add_test(NAME debugging.sessions.x86_64 COMMAND ${check} sessions)
  add_test(NAME debugging.sessions.s390x COMMAND ${check} --platform s390x --dwarf 4 sessions)
  add_test(NAME debugging.sessions.rv64 COMMAND ${check} --platform rv64 --dwarf 5 sessions)
  add_test(NAME debugging.values.x86_64 COMMAND ${check} --count 4 --steps 400 values)
  foreach(platform s390x rv64 thumbv7m)
    add_test(NAME debugging.values.${platform}
             COMMAND ${check} --platform ${platform} --count 1 --steps 200 values)
  endforeach()
endif()
