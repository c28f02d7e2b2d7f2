chaindag_lit_test(linking chaindag=$<TARGET_FILE:chaindag>)
