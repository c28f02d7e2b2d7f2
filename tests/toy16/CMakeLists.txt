chaindag_test_project(toy16 SOURCE_DIR ${PROJECT_SOURCE_DIR}/examples/toy16)

find_program(CHAINDAG_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
add_test(NAME toy16.programs
         COMMAND ${CHAINDAG_LIT} --verbose ${CMAKE_CURRENT_SOURCE_DIR}
                 --param toy16=${toy16_BINARY_DIR}
                 --param llvm_tools=${LLVM_TOOLS_BINARY_DIR}
                 --param scratch=${CMAKE_CURRENT_BINARY_DIR})
set_tests_properties(toy16.programs PROPERTIES FIXTURES_REQUIRED toy16)
