chaindag_lit_test(abi chaindag=$<TARGET_FILE:chaindag>)
