chaindag_test_project(mips SOURCE_DIR mips)
chaindag_lit_test(irregular chaindag=${mips_BINARY_DIR}/mips-cc)
set_tests_properties(irregular PROPERTIES FIXTURES_REQUIRED mips)
