chaindag_lit_test(memory_order chaindag=$<TARGET_FILE:chaindag>)
