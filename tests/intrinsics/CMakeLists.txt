chaindag_lit_test(intrinsics chaindag=$<TARGET_FILE:chaindag>)
