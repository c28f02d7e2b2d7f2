cmake_minimum_required(VERSION 3.24)
project(toy16 LANGUAGES CXX)

find_package(chaindag REQUIRED)

chaindag_add_backend(toy16 DESCRIPTION toy16.td NAMESPACE toy16 SOURCES backend.cc)

add_executable(toy16-cc main.cc)
target_link_libraries(toy16-cc PRIVATE toy16 chaindag::driver)

add_executable(toy16-sim sim/cpu.cc sim/decoder.cc sim/main.cc sim/rom.cc)
target_compile_features(toy16-sim PRIVATE cxx_std_20)
target_link_libraries(toy16-sim PRIVATE absl::statusor absl::str_format absl::strings)
