chaindag_test(importer_test
  SOURCES known_requests_test.cc reproducibility_test.cc
  LIBRARIES chaindag::importer chaindag::thumb chaindag::x86_64 chaindag_llvm LLVMAsmParser)
target_include_directories(importer_test PRIVATE ${PROJECT_SOURCE_DIR}/importer)
target_compile_definitions(importer_test PRIVATE TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
