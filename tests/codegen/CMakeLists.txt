chaindag_test(codegen_test
  SOURCES compiler_test.cc inspection_test.cc mistakes_test.cc peephole_test.cc
          reload_test.cc
  LIBRARIES chaindag_test_backend)
target_compile_definitions(codegen_test PRIVATE CHAINDAG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
