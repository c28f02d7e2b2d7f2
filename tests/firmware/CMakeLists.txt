# Device registers watched from outside, and what else runs only on the emulated boards.
if(TARGET chaindag)
  set(scripts ${PROJECT_SOURCE_DIR}/scripts)
  set(options --chaindag $<TARGET_FILE:chaindag> --work-dir ${PROJECT_BINARY_DIR}/harness)
  foreach(platform x86_64 thumbv6m thumbv7m avr)
    add_test(NAME devices.${platform}
             COMMAND ${scripts}/check-devices ${options} --jobs 1 --platform ${platform})
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS programs/*.c)
  list(FILTER sources EXCLUDE REGEX "/(dsp|exclusives|float_unit)[.]c$")
  foreach(board thumbv6m thumbv7m m4f)
    add_test(NAME firmware.${board} COMMAND ${scripts}/firmware ${options} --platform ${board})
  endforeach()
  foreach(board thumbv6m thumbv7m)
    foreach(source IN LISTS sources ITEMS aapcs unwinding)
      get_filename_component(program ${source} NAME_WE)
      add_test(NAME programs.${board}.${program}
               COMMAND ${scripts}/check-programs ${options} --jobs 1 --platform ${board} ${program})
    endforeach()
  endforeach()
  # The newer cores run only what is particular to them.
  foreach(board m4f m4f-softfp m7 m23 m33)
    add_test(NAME programs.${board}
             COMMAND ${scripts}/check-programs ${options} --jobs 1 --platform ${board}
                     -c assembly -c random-late
                     aapcs atomics_one_core dsp exclusives float_unit thumb_assembly unwinding)
  endforeach()

  # Simulating is slow, so only AVR's own programs run at every level.
  list(APPEND options --platform avr)
  add_test(NAME firmware.avr COMMAND ${scripts}/firmware ${options} -O0 -O2 -Os)
  add_test(NAME programs.avr COMMAND ${scripts}/check-programs ${options} --jobs 1 -Os -c alias)
  file(GLOB own CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/avr avr/*.c)
  list(FILTER own EXCLUDE REGEX "_rig[.]c$")
  list(TRANSFORM own REPLACE "[.]c$" "")
  add_test(NAME programs.avr.own
           COMMAND ${scripts}/check-programs ${options} --jobs 1 -O0 -O2 -c object -c random-spills
                   abi ${own})
endif()
