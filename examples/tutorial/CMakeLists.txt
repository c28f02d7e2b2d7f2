cmake_minimum_required(VERSION 3.24)
project(rv32 LANGUAGES CXX)

find_package(chaindag REQUIRED)

chaindag_add_backend(rv32 DESCRIPTION rv32.td NAMESPACE rv32)
add_executable(rv32-cc main.cc)
target_link_libraries(rv32-cc PRIVATE rv32 chaindag::driver)
