chaindag_test(testing_test SOURCES testing_test.cc LIBRARIES chaindag::testing)

chaindag_test_project(experiments SOURCE_DIR ${PROJECT_SOURCE_DIR}/examples/experiments)
add_test(NAME experiments.run COMMAND ${experiments_BINARY_DIR}/experiments_test)
add_test(NAME experiments.calc
         COMMAND ${CMAKE_CTEST_COMMAND} --test-dir ${experiments_BINARY_DIR} --tests-regex "^calc"
                 --no-tests=error --output-on-failure)
set_tests_properties(experiments.run experiments.calc PROPERTIES FIXTURES_REQUIRED experiments)
