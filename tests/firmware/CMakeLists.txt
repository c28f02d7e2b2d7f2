# Device registers watched from outside, and what else runs only on the emulated boards.
if(TARGET chaindag)
  set(scripts ${PROJECT_SOURCE_DIR}/scripts)
  set(options --chaindag $<TARGET_FILE:chaindag> --work-dir ${PROJECT_BINARY_DIR}/harness)
  foreach(platform x86_64 thumbv6m thumbv7m)
    add_test(NAME devices.${platform}
             COMMAND ${scripts}/check-devices ${options} --jobs 1 --platform ${platform})
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS programs/*.c)
  foreach(board thumbv6m thumbv7m)
    add_test(NAME firmware.${board} COMMAND ${scripts}/firmware ${options} --platform ${board})
    foreach(source IN LISTS sources ITEMS aapcs)
      get_filename_component(program ${source} NAME_WE)
      add_test(NAME programs.${board}.${program}
               COMMAND ${scripts}/check-programs ${options} --jobs 1 --platform ${board} ${program})
    endforeach()
  endforeach()
endif()
