chaindag_test(target_test SOURCES target_test.cc LIBRARIES chaindag_test_machine)
target_compile_definitions(target_test PRIVATE
  CHAINDAG_VOCABULARY_DIR="${CHAINDAG_VOCABULARY_DIR}"
  CHAINDAG_TEST_MACHINE="${PROJECT_SOURCE_DIR}/testing/test_machine.td")
