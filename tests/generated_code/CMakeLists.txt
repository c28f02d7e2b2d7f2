chaindag_lit_test(generated_code chaindag=$<TARGET_FILE:chaindag>)
