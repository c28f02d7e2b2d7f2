find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# chaindag_test(NAME SOURCES ... LIBRARIES ...)
#
# Declares a GoogleTest program, each of whose tests CTest runs.
function(chaindag_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock_main)
  # Tests are many and quick, so their build time counts for more than their run time.
  target_compile_options(${name} PRIVATE -O0)
  chaindag_warnings(${name})
  gtest_discover_tests(${name})
endfunction()
