chaindag_test(importer_test
  SOURCES reproducibility_test.cc
  LIBRARIES chaindag::importer chaindag::thumb chaindag::x86_64 chaindag_llvm LLVMAsmParser)
target_compile_definitions(importer_test PRIVATE TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
