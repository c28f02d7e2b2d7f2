if(NOT TARGET chaindag::jit)
  return()
endif()

# An object that another compiler made, without this build's flags.
set(guest ${CMAKE_CURRENT_BINARY_DIR}/guest.o)
add_custom_command(OUTPUT ${guest} DEPENDS guest.cc VERBATIM
  COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -O2 -g -fPIC -c ${CMAKE_CURRENT_SOURCE_DIR}/guest.cc
          -o ${guest})
add_custom_target(jit_guest DEPENDS ${guest})

chaindag_test(jit_test SOURCES jit_test.cc refusals_test.cc running_test.cc
              LIBRARIES chaindag::jit chaindag::riscv chaindag::x86_64)
add_dependencies(jit_test jit_guest)
target_compile_definitions(jit_test PRIVATE CHAINDAG_GUEST_OBJECT="${guest}")

# The README's example.
chaindag_test_project(jit_example SOURCE_DIR ${PROJECT_SOURCE_DIR}/examples/jit)
chaindag_lit_test(jit.example built=${jit_example_BINARY_DIR})
set_tests_properties(jit.example PROPERTIES FIXTURES_REQUIRED jit_example)
