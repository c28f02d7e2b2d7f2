find_package(benchmark CONFIG REQUIRED)

chaindag_program(chaindag-microbench
  SOURCES stages_bench.cc
  LIBRARIES chaindag::benchmark chaindag::x86_64)
# It shows only that the benchmarks still run.
add_test(NAME microbench COMMAND chaindag-microbench --benchmark_min_time=0.001)

if(TARGET chaindag::llvm_baseline)
  chaindag_program(chaindag-baseline
    SOURCES baseline_bench.cc
    LIBRARIES chaindag::llvm_baseline chaindag::avr chaindag::riscv
              chaindag::systemz chaindag::thumb
              chaindag::x86_64)
  target_include_directories(chaindag-baseline PRIVATE ${PROJECT_SOURCE_DIR}/tools)
endif()
