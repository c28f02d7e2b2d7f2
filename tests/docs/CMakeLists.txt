find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME docs.match_the_code
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/docs_test.py)

set(tutorial ${PROJECT_SOURCE_DIR}/examples/tutorial)
chaindag_test_project(tutorial SOURCE_DIR ${tutorial})
find_program(CHAINDAG_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
add_test(NAME tutorial.programs
         COMMAND ${CHAINDAG_LIT} --verbose ${CMAKE_CURRENT_SOURCE_DIR}
                 --param tutorial=${tutorial}
                 --param built=${tutorial_BINARY_DIR}
                 --param llvm_tools=${LLVM_TOOLS_BINARY_DIR}
                 --param scratch=${CMAKE_CURRENT_BINARY_DIR})
set_tests_properties(tutorial.programs PROPERTIES FIXTURES_REQUIRED tutorial)
