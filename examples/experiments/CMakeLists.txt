cmake_minimum_required(VERSION 3.24)
# C is enabled because LLVM's package runs C feature checks.
project(experiments LANGUAGES C CXX)

find_package(chaindag REQUIRED COMPONENTS testing)

add_library(formula STATIC formula.cc)
target_link_libraries(formula PUBLIC chaindag::builder)

add_executable(calc calc.cc)
target_link_libraries(calc PRIVATE formula chaindag::x86_64)

add_executable(experiments_test experiments_test.cc)
target_link_libraries(experiments_test PRIVATE formula chaindag::testing GTest::gmock_main)

enable_testing()
add_test(NAME experiments COMMAND experiments_test)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_test(NAME calc
           COMMAND sh -c "\"$0\" '(a + b) * (a - b) / 2 + (a < b)' > formula.s &&
                          \"$1\" \"$2\" formula.s -o formula && ./formula 10 4"
                   $<TARGET_FILE:calc> ${CMAKE_C_COMPILER} ${CMAKE_CURRENT_SOURCE_DIR}/run_formula.c)
  add_test(NAME calc_loop
           COMMAND sh -c "\"$0\" 'while b { rest = a - a / b * b; a = b;
                                           b = rest; } labs(a)' > loop.s &&
                          \"$1\" \"$2\" loop.s -o loop && ./loop -126 84"
                   $<TARGET_FILE:calc> ${CMAKE_C_COMPILER} ${CMAKE_CURRENT_SOURCE_DIR}/run_formula.c)
  set_tests_properties(calc calc_loop PROPERTIES PASS_REGULAR_EXPRESSION "^42\n$")
endif()
