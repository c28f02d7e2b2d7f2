# A sample of scripts/fuzz on each platform, and proof that it finds and reduces a fault.
if(TARGET chaindag)
  set(fuzz ${PROJECT_SOURCE_DIR}/scripts/fuzz --jobs 1)
  foreach(platform x86_64 s390x thumbv6m thumbv7m m7 rv32 rv64)
    add_test(NAME fuzz.${platform}
             COMMAND ${fuzz} --chaindag $<TARGET_FILE:chaindag> --platform ${platform}
                     --work-dir ${PROJECT_BINARY_DIR}/harness
                     --source dense --source loops --source stress --count 60 --reduce 0)
    add_test(NAME fuzz.signatures.${platform}
             COMMAND ${fuzz} --chaindag $<TARGET_FILE:chaindag> --platform ${platform}
                     --work-dir ${PROJECT_BINARY_DIR}/harness
                     --source ir-signatures --source c-signatures --count 80)
  endforeach()
  foreach(platform x86_64 s390x m4f rv64)
    add_test(NAME fuzz.exceptions.${platform}
             COMMAND ${fuzz} --chaindag $<TARGET_FILE:chaindag> --platform ${platform}
                     --work-dir ${PROJECT_BINARY_DIR}/harness
                     --source exceptions --count 17 --reduce 0)
  endforeach()
  foreach(platform_and_count "x86_64;300" "s390x;20")
    list(GET platform_and_count 0 platform)
    list(GET platform_and_count 1 count)
    add_test(NAME fuzz.vectors.${platform}
             COMMAND ${fuzz} --chaindag $<TARGET_FILE:chaindag> --platform ${platform}
                     --work-dir ${PROJECT_BINARY_DIR}/harness
                     --source vectors --count ${count} --reduce 0)
  endforeach()
  set(avr --chaindag $<TARGET_FILE:chaindag> --platform avr --work-dir ${PROJECT_BINARY_DIR}/harness)
  add_test(NAME fuzz.avr COMMAND ${fuzz} ${avr} --count 60 --reduce 0)
  add_test(NAME fuzz.signatures.avr COMMAND ${fuzz} ${avr} --source c-signatures --count 39)
  add_test(NAME fuzz.finds_faults
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/finds-faults $<TARGET_FILE:chaindag>
                   ${CMAKE_CURRENT_BINARY_DIR}/faults)
endif()
