# Device registers watched from outside, and what else runs only on the emulated boards.
if(TARGET chaindag)
  set(scripts ${PROJECT_SOURCE_DIR}/scripts)
  set(options --chaindag $<TARGET_FILE:chaindag> --work-dir ${PROJECT_BINARY_DIR}/harness)
  foreach(platform x86_64 thumbv6m thumbv7m)
    add_test(NAME devices.${platform}
             COMMAND ${scripts}/check-devices ${options} --jobs 1 --platform ${platform})
  endforeach()
  foreach(board thumbv6m thumbv7m)
    add_test(NAME firmware.${board} COMMAND ${scripts}/firmware ${options} --platform ${board})
    add_test(NAME programs.${board}.atomics_one_core
             COMMAND ${scripts}/check-programs ${options} --jobs 1 --platform ${board}
                     atomics_one_core)
  endforeach()
endif()
