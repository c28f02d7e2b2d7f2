add_library(chaindag_test_machine INTERFACE)
target_include_directories(chaindag_test_machine INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(chaindag_test_machine INTERFACE chaindag::testing)

# With a simulator for its code.
add_library(chaindag_test_backend STATIC simulator.cc)
target_link_libraries(chaindag_test_backend PUBLIC chaindag_test_machine)
target_compile_options(chaindag_test_backend PRIVATE ${CHAINDAG_TEST_OPTIMISATION})
chaindag_warnings(chaindag_test_backend)
