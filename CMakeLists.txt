cmake_minimum_required(VERSION 3.24)
# C is enabled because LLVM's package runs C feature checks.
project(chaindag VERSION 0.1.0 LANGUAGES C CXX)

option(CHAINDAG_BUILD_TESTS "Build the tests and micro-benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(CHAINDAG_BUILD_PLUGIN "Build the plugin for clang" ${PROJECT_IS_TOP_LEVEL})
option(CHAINDAG_INSTALL "Install the package" ${PROJECT_IS_TOP_LEVEL})
option(CHAINDAG_PRECOMPILE_HEADERS "Build faster, with precompiled headers" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# -O3 makes the compiler no faster, and the build much slower.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

include(cmake/Dependencies.cmake)
include(cmake/AddBackend.cmake)
include(cmake/Layers.cmake)
include(cmake/PrecompiledHeaders.cmake)

# Each layer links only to those before it.
foreach(folder dag alias target machine builder isel sched regalloc check emit object image codegen
               selftest importer driver backends/avr backends/riscv backends/systemz backends/thumb
               backends/x86_64 tools)
  add_subdirectory(${folder})
endforeach()

# On other hosts, the package lacks chaindag::jit.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_subdirectory(jit)
endif()

# Without GoogleTest, the package lacks chaindag::testing.
if(NOT TARGET GTest::gmock)
  find_package(GTest CONFIG QUIET)
endif()
if(TARGET GTest::gmock)
  add_subdirectory(testing)
endif()

# Without Google Benchmark, it lacks chaindag::benchmark and chaindag::llvm_baseline.
if(NOT TARGET benchmark::benchmark)
  find_package(benchmark CONFIG QUIET)
endif()
if(TARGET benchmark::benchmark)
  add_subdirectory(benchmark)
endif()

if(CHAINDAG_INSTALL)
  include(cmake/Package.cmake)
endif()

if(CHAINDAG_BUILD_TESTS)
  enable_testing()
  include(cmake/Tests.cmake)
  add_subdirectory(tests)
  add_subdirectory(benches)
endif()
