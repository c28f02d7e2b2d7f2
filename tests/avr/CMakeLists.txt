if(TARGET chaindag)
  chaindag_lit_test(avr chaindag=$<TARGET_FILE:chaindag>)
endif()
