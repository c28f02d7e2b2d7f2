chaindag_lit_test(cases chaindag=$<TARGET_FILE:chaindag>)
