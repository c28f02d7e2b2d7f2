chaindag_test_project(toy16 SOURCE_DIR ${PROJECT_SOURCE_DIR}/examples/toy16)

chaindag_lit_test(toy16.programs toy16=${toy16_BINARY_DIR})
set_tests_properties(toy16.programs PROPERTIES FIXTURES_REQUIRED toy16)
