# Real libraries and random programs, each compared with llc's build of the same IR.
if(TARGET chaindag)
  set(options --chaindag $<TARGET_FILE:chaindag> --work-dir ${PROJECT_BINARY_DIR}/harness --jobs 1)
  foreach(program duktape stb_image stb_truetype xxhash)
    add_test(NAME corpus.${program}
             COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-corpus ${options} ${program})
  endforeach()
  foreach(seed 100 200 300)
    add_test(NAME csmith.from_seed_${seed}
             COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-csmith ${options}
                     --first-seed ${seed} --count 12)
  endforeach()
endif()
