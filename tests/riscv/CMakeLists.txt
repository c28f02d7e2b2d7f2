if(TARGET chaindag)
  chaindag_lit_test(riscv chaindag=$<TARGET_FILE:chaindag>)
endif()
