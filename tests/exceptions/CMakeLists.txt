if(TARGET chaindag)
  chaindag_lit_test(exceptions chaindag=$<TARGET_FILE:chaindag>)
  add_test(NAME exceptions.rust
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-rust $<TARGET_FILE:chaindag>
                   ${LLVM_VERSION_MAJOR} ${CMAKE_CURRENT_BINARY_DIR}/rust)
  set_tests_properties(exceptions.rust PROPERTIES SKIP_RETURN_CODE 77)
endif()
chaindag_test(exceptions_test
  SOURCES exceptions_test.cc
  LIBRARIES chaindag::testing chaindag::avr chaindag::systemz chaindag::x86_64)
