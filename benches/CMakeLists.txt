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

if(TARGET chaindag::llvm_baseline AND TARGET chaindag::jit)
  chaindag_program(chaindag-jit-bench
    SOURCES jit_bench.cc
    LIBRARIES chaindag::jit chaindag::x86_64 chaindag_llvm absl::str_format)
  # LLJIT is in the shared LLVM, which the baseline's options make the program's only one.
  target_link_options(chaindag-jit-bench PRIVATE
                      $<TARGET_PROPERTY:chaindag_llvm_baseline,INTERFACE_LINK_OPTIONS>)
  # It shows only that all three still compile the function, and compute it rightly.
  add_test(NAME jit.benchmark COMMAND chaindag-jit-bench --turns=1 --functions=2)
endif()
