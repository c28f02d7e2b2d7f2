# Programs that each cover one part of the language, compared with llc's build of the same IR.
if(TARGET chaindag)
  set(check ${PROJECT_SOURCE_DIR}/scripts/check-programs --chaindag $<TARGET_FILE:chaindag>
            --work-dir ${PROJECT_BINARY_DIR}/harness --jobs 1)
  file(GLOB sources CONFIGURE_DEPENDS *.c *.ll)
  list(FILTER sources EXCLUDE REGEX "_s390x[.]c$")
  foreach(source IN LISTS sources ITEMS abi)
    get_filename_component(program ${source} NAME_WE)
    add_test(NAME programs.${program} COMMAND ${check} ${program})
  endforeach()
  foreach(platform rv32 rv64)
    add_test(NAME programs.${platform} COMMAND ${check} --platform ${platform} -O2 -c alias)
  endforeach()
  # Those that depend most on byte order and on the ABI.
  add_test(NAME programs.s390x
           COMMAND ${check} --platform s390x --configuration alias abi adjacent_accesses atomics
                   calls_s390x first_class_values float128 frames inline_asm_s390x integer_idioms
                   linkage memory_intrinsics thread_locals)
endif()
