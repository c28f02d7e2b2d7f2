chaindag_lit_test(clang_options chaindag=$<TARGET_FILE:chaindag>)
