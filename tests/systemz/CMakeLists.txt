find_program(CHAINDAG_LLVM_MCA llvm-mca HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
chaindag_test(z13_test SOURCES z13_test.cc LIBRARIES chaindag::systemz)
target_include_directories(z13_test PRIVATE ${PROJECT_SOURCE_DIR}/backends/systemz)
target_compile_definitions(z13_test PRIVATE CHAINDAG_LLVM_MCA="${CHAINDAG_LLVM_MCA}")
