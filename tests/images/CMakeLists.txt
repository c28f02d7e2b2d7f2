# The assembler, the linker and the disassembler, on a machine that is as unlike toy16 as can be.
# tests/toy16 has them on that.
chaindag_program(odd-cc SOURCES odd_compiler.cc LIBRARIES chaindag::driver)
target_compile_options(odd-cc PRIVATE ${CHAINDAG_TEST_OPTIMISATION})
target_compile_definitions(odd-cc PRIVATE VOCABULARY_DIR="${CHAINDAG_VOCABULARY_DIR}"
                                          INPUTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/inputs")
chaindag_lit_test(images chaindag=$<TARGET_FILE:odd-cc>)

set(toy16 ${PROJECT_SOURCE_DIR}/examples/toy16)
chaindag_test(images_test SOURCES round_trip_test.cc LIBRARIES chaindag::image)
target_compile_definitions(images_test PRIVATE VOCABULARY_DIR="${CHAINDAG_VOCABULARY_DIR}"
                                               INPUTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/inputs"
                                               TOY16_DIR="${toy16}")
