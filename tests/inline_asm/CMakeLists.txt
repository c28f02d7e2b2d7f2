chaindag_lit_test(inline_asm chaindag=$<TARGET_FILE:chaindag>)
