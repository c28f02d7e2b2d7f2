if(NOT TARGET chaindag::jit)
  return()
endif()

# An object that another compiler made.
add_library(jit_guest OBJECT guest.cc)
target_compile_options(jit_guest PRIVATE -g -fPIC -fno-sanitize=all)

chaindag_test(jit_test SOURCES jit_test.cc refusals_test.cc running_test.cc
              LIBRARIES chaindag::jit chaindag::riscv chaindag::x86_64)
add_dependencies(jit_test jit_guest)
target_compile_definitions(jit_test PRIVATE CHAINDAG_GUEST_OBJECT="$<TARGET_OBJECTS:jit_guest>")

# The README's example.
chaindag_test_project(jit_example SOURCE_DIR ${PROJECT_SOURCE_DIR}/examples/jit)
chaindag_lit_test(jit.example built=${jit_example_BINARY_DIR})
set_tests_properties(jit.example PROPERTIES FIXTURES_REQUIRED jit_example)
