if(TARGET chaindag)
  chaindag_lit_test(everyday chaindag=$<TARGET_FILE:chaindag>)
endif()
