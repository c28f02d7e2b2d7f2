chaindag_test(objects_test SOURCES encodings_test.cc known_machines_test.cc
              LIBRARIES chaindag::avr chaindag::riscv chaindag::systemz chaindag::x86_64 chaindag_llvm LLVMObject)
target_compile_definitions(objects_test PRIVATE
  CHAINDAG_VOCABULARY_DIR="${CHAINDAG_VOCABULARY_DIR}")

chaindag_test(thumb_objects_test SOURCES thumb_test.cc
              LIBRARIES chaindag::thumb chaindag_llvm LLVMObject)

if(TARGET chaindag)
  chaindag_lit_test(objects chaindag=$<TARGET_FILE:chaindag>)
  set(check ${PROJECT_SOURCE_DIR}/scripts/check-objects --chaindag $<TARGET_FILE:chaindag>
            --work-dir ${PROJECT_BINARY_DIR}/harness --jobs 1 -O2)
  add_test(NAME objects.x86_64 COMMAND ${check})
  add_test(NAME objects.x86_64.debug COMMAND ${check} -g --relocation static stb_truetype)
  foreach(platform avr rv32 rv64 s390x thumbv6m thumbv7m)
    add_test(NAME objects.${platform} COMMAND ${check} --platform ${platform} stb_truetype xxhash)
  endforeach()
  add_test(NAME objects.rv64.debug COMMAND ${check} --platform rv64 -g xxhash)
endif()
