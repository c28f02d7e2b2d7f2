cmake_minimum_required(VERSION 3.24)
project(invented LANGUAGES CXX)

find_package(chaindag REQUIRED)

add_executable(invented-cc main.cc)
target_link_libraries(invented-cc PRIVATE chaindag::driver)
foreach(machine IN ITEMS wide accumulator promoting bytes)
  chaindag_add_backend(${machine} DESCRIPTION ${machine}.td NAMESPACE ${machine})
  target_link_libraries(invented-cc PRIVATE ${machine})
endforeach()
