# A user's project, which finds chaindag or else fetches it from CHAINDAG_URL.
cmake_minimum_required(VERSION 3.24)
project(consumer LANGUAGES CXX)

if(CHAINDAG_URL)
  include(FetchContent)
  FetchContent_Declare(chaindag GIT_REPOSITORY "${CHAINDAG_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(chaindag)
else()
  find_package(chaindag 0.1 REQUIRED)
endif()

chaindag_add_backend(tiny DESCRIPTION tiny.td NAMESPACE consumer::tiny)
add_executable(consumer main.cc)
target_link_libraries(consumer PRIVATE tiny chaindag::driver chaindag::x86_64)
enable_testing()
