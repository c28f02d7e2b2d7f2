chaindag_test(target_test SOURCES target_test.cc wrong_descriptions_test.cc
              LIBRARIES chaindag_test_machine)
target_compile_definitions(target_test PRIVATE
  CHAINDAG_VOCABULARY_DIR="${CHAINDAG_VOCABULARY_DIR}"
  CHAINDAG_TUTORIAL_MACHINE="${PROJECT_SOURCE_DIR}/examples/tutorial/rv32.td"
  CHAINDAG_TEST_MACHINE="${PROJECT_SOURCE_DIR}/testing/test_machine.td")
