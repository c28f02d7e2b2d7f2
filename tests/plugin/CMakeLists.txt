# A clang without sanitizers cannot load a plugin that has them, so those presets leave it out.
if(TARGET chaindag-plugin)
  chaindag_lit_test(plugin
    plugin=${CHAINDAG_TEST_PREFIX}/${CMAKE_INSTALL_LIBDIR}/chaindag-plugin.so
    chaindag=$<TARGET_FILE:chaindag>)
  set_tests_properties(plugin PROPERTIES FIXTURES_REQUIRED package)
  add_test(NAME plugin.options
           COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-options --plugin $<TARGET_FILE:chaindag-plugin>
                   --llvm-include-dir ${LLVM_MAIN_INCLUDE_DIR})
endif()
