cmake_minimum_required(VERSION 3.24)
# C is enabled because LLVM's package runs C feature checks.
project(benchmarks LANGUAGES C CXX)

find_package(chaindag REQUIRED COMPONENTS benchmark llvm_baseline)

add_executable(stages stages.cc)
target_link_libraries(stages PRIVATE chaindag::benchmark chaindag::x86_64)
target_compile_definitions(stages PRIVATE SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

# Without this program and the component llvm_baseline, nothing links LLVM's code generator.
add_executable(against_llvm against_llvm.cc)
target_link_libraries(against_llvm PRIVATE chaindag::llvm_baseline chaindag::x86_64)
