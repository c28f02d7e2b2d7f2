cmake_minimum_required(VERSION 3.24)
project(recipes LANGUAGES CXX)

find_package(chaindag REQUIRED)

chaindag_add_backend(recipes DESCRIPTION recipes.td NAMESPACE recipes)
add_executable(recipes-cc main.cc)
target_link_libraries(recipes-cc PRIVATE recipes chaindag::driver)
