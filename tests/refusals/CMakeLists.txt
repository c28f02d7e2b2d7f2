chaindag_lit_test(refusals chaindag=$<TARGET_FILE:chaindag>)
