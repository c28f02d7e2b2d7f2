if(TARGET chaindag)
  find_program(CHAINDAG_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
  add_test(NAME everyday
           COMMAND ${CHAINDAG_LIT} --verbose ${CMAKE_CURRENT_SOURCE_DIR}
                   --param chaindag=$<TARGET_FILE:chaindag>
                   --param llvm_tools=${LLVM_TOOLS_BINARY_DIR}
                   --param scratch=${CMAKE_CURRENT_BINARY_DIR})
endif()
