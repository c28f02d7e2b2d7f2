cmake_minimum_required(VERSION 3.24)
project(mips LANGUAGES CXX)

find_package(chaindag REQUIRED)

chaindag_add_backend(mips DESCRIPTION mips.td NAMESPACE mips)
add_executable(mips-cc main.cc)
target_link_libraries(mips-cc PRIVATE mips chaindag::driver)
