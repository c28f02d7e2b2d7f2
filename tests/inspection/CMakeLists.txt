chaindag_lit_test(inspection chaindag=$<TARGET_FILE:chaindag>)
