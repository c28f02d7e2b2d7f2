chaindag_lit_test(debugging chaindag=$<TARGET_FILE:chaindag>)
