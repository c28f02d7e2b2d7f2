find_package(benchmark CONFIG REQUIRED)

chaindag_program(chaindag-microbench
  SOURCES stages_bench.cc
  LIBRARIES chaindag::sched chaindag::x86_64 benchmark::benchmark_main)

# It shows only that the benchmarks still run.
add_test(NAME microbench COMMAND chaindag-microbench --benchmark_min_time=0.001)
set_tests_properties(microbench PROPERTIES FAIL_REGULAR_EXPRESSION "ERROR OCCURRED")
