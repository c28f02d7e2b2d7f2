if(NOT TARGET chaindag::llvm_baseline)
  return()
endif()

chaindag_test(benchmark_test
  SOURCES suite_test.cc
  LIBRARIES chaindag::llvm_baseline chaindag::systemz chaindag::x86_64)
target_include_directories(benchmark_test PRIVATE ${PROJECT_SOURCE_DIR}/benchmark)

set(example ${PROJECT_SOURCE_DIR}/examples/benchmarks)
chaindag_test_project(benchmarks SOURCE_DIR ${example})
chaindag_lit_test(benchmarks.programs root=${PROJECT_SOURCE_DIR} built=${benchmarks_BINARY_DIR}
                  baseline=$<TARGET_FILE:chaindag-baseline> harness=${PROJECT_BINARY_DIR}/harness)
set_tests_properties(benchmarks.programs PROPERTIES FIXTURES_REQUIRED benchmarks)
