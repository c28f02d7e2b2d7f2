# Real libraries, kernels and random programs, each compared with llc's build of the same IR.
if(TARGET chaindag)
  set(options --chaindag $<TARGET_FILE:chaindag> --work-dir ${PROJECT_BINARY_DIR}/harness --jobs 1)
  if(TARGET chaindag-plugin)
    list(APPEND options --plugin $<TARGET_FILE:chaindag-plugin>)
  endif()
  set(corpus duktape stb_image stb_truetype xxhash)
  foreach(program IN LISTS corpus)
    add_test(NAME corpus.${program}
             COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-corpus ${options} ${program})
  endforeach()
  add_test(NAME csmith.x86_64
           COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-csmith ${options}
                   --first-seed 100 --count 12)
  add_test(NAME corpus.s390x
           COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-corpus ${options} --platform s390x
                   --configuration alias --configuration random-late stb_truetype xxhash)
  add_test(NAME csmith.s390x
           COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-csmith ${options} --platform s390x
                   --first-seed 100 --count 5)
  # The held-out programs run in fewer ways, to keep the suite short.
  add_test(NAME corpus.held_out
           COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-corpus ${options}
                   --configuration alias --configuration random-late
                   stb_vorbis rapidjson tinyobjloader calculator)
  foreach(platform x86_64 m4f rv32)
    add_test(NAME corpus.${platform}.loops
             COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-corpus ${options} --platform ${platform}
                     --configuration alias --configuration random-late loops)
  endforeach()
  add_test(NAME corpus.x86_64.vectors
           COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-corpus ${options}
                   --configuration alias --configuration few-registers -O2 vectors textures)
  add_test(NAME corpus.m7
           COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-corpus ${options} --platform m7
                   --configuration alias -O2 stb_truetype stb_vorbis)
  foreach(platform s390x rv64 thumbv6m m33)
    add_test(NAME corpus.${platform}.exceptions
             COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-corpus ${options} --platform ${platform}
                     --configuration alias calculator)
  endforeach()
  foreach(platform s390x thumbv6m thumbv7m)
    add_test(NAME corpus.${platform}.held_out
             COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-corpus ${options} --platform ${platform}
                     --configuration alias -O2 stb_vorbis rapidjson)
  endforeach()
  foreach(platform x86_64 thumbv7m)
    add_test(NAME kernels.${platform}
             COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-corpus ${options} --platform ${platform}
                     --configuration serial --configuration volatile --configuration alias -O2
                     uart dma bitbang counters spsc seqlock)
  endforeach()
  foreach(platform rv32 rv64)
    add_test(NAME corpus.${platform}
             COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-corpus ${options} --platform ${platform}
                     --configuration alias --configuration random-late -O2 stb_truetype xxhash)
  endforeach()
  add_test(NAME kernels.avr
           COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-corpus ${options} --platform avr
                   --configuration alias --configuration random-late -Os)
  foreach(board thumbv6m thumbv7m)
    foreach(program IN LISTS corpus)
      add_test(NAME corpus.${board}.${program}
               COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-corpus ${options} --platform ${board}
                       ${program})
    endforeach()
    add_test(NAME csmith.${board}
             COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-csmith ${options} --platform ${board}
                     --first-seed 100 --count 6)
  endforeach()
endif()
