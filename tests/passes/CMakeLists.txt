chaindag_lit_test(passes chaindag=$<TARGET_FILE:chaindag>)
