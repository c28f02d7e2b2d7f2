chaindag_add_backend(chaindag_test_machine
  DESCRIPTION test_machine.td NAMESPACE chaindag::test_machine SOURCES test_machine.h)
target_include_directories(chaindag_test_machine PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
chaindag_warnings(chaindag_test_machine)

# Its hooks, the stages of the pipeline one by one, and a simulator for their output.
add_library(chaindag_test_backend STATIC simulator.cc stages.cc test_backend.cc)
target_link_libraries(chaindag_test_backend PUBLIC chaindag_test_machine chaindag::codegen
                      chaindag::regalloc chaindag::sched)
target_compile_options(chaindag_test_backend PRIVATE -O0)
chaindag_warnings(chaindag_test_backend)
