# A clang without sanitizers cannot load a plugin that has them, so those presets leave it out.
if(TARGET chaindag-plugin)
  find_program(CHAINDAG_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
  add_test(NAME plugin
           COMMAND ${CHAINDAG_LIT} --verbose ${CMAKE_CURRENT_SOURCE_DIR}
                   --param plugin=${CHAINDAG_TEST_PREFIX}/${CMAKE_INSTALL_LIBDIR}/chaindag-plugin.so
                   --param chaindag=$<TARGET_FILE:chaindag>
                   --param llvm_tools=${LLVM_TOOLS_BINARY_DIR}
                   --param scratch=${CMAKE_CURRENT_BINARY_DIR})
  set_tests_properties(plugin PROPERTIES FIXTURES_REQUIRED package)
endif()
