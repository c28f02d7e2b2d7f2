cmake_minimum_required(VERSION 3.24)
project(sum LANGUAGES CXX)
find_package(chaindag 0.1 REQUIRED COMPONENTS jit)

add_executable(sum main.cc)
target_link_libraries(sum PRIVATE chaindag::jit chaindag::x86_64)
