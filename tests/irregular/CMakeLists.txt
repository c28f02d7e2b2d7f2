chaindag_test_project(mips SOURCE_DIR mips)
chaindag_test_project(invented SOURCE_DIR invented)
chaindag_lit_test(irregular chaindag=${mips_BINARY_DIR}/mips-cc
                  invented=${invented_BINARY_DIR}/invented-cc)
set_tests_properties(irregular PROPERTIES FIXTURES_REQUIRED "mips;invented")
