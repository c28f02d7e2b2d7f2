# Programs that each cover one part of the language, compared with llc's build of the same IR.
if(TARGET chaindag)
  file(GLOB sources CONFIGURE_DEPENDS *.c *.ll)
  foreach(source IN LISTS sources ITEMS abi)
    get_filename_component(program ${source} NAME_WE)
    add_test(NAME programs.${program}
             COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-programs --chaindag $<TARGET_FILE:chaindag>
                     --work-dir ${PROJECT_BINARY_DIR}/harness --jobs 1 ${program})
  endforeach()
endif()
