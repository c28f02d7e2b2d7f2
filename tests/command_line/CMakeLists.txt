chaindag_lit_test(command_line chaindag=$<TARGET_FILE:chaindag>)
