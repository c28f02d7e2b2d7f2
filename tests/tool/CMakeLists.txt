chaindag_lit_test(tool chaindag=$<TARGET_FILE:chaindag>)
