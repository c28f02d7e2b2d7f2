chaindag_layer(benchmark
  SOURCES graph_replay.cc input.cc ir_source.cc stage_timer.cc suite.cc
  PUBLIC chaindag::codegen benchmark::benchmark
  PRIVATE chaindag::driver chaindag::importer chaindag_llvm LLVMCore)
target_include_directories(chaindag_benchmark PRIVATE ${PROJECT_SOURCE_DIR}/driver)

# Only this links LLVM's code generator. The shared LLVM has that of every machine, and takes no
# time to link.
if(TARGET LLVM)
  chaindag_layer(llvm_baseline
    SOURCES baseline/llvm_baseline.cc baseline/rehearsal.cc baseline/selection_timer.cc
    PUBLIC chaindag::benchmark
    PRIVATE LLVM chaindag_llvm LLVMCore)
  target_include_directories(chaindag_llvm_baseline PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  # A program must hold only one LLVM. When the shared one comes first, the linker finds no use for
  # the static libraries that the other layers name.
  target_link_options(chaindag_llvm_baseline INTERFACE
                      "LINKER:--push-state,--no-as-needed,$<TARGET_FILE:LLVM>,--pop-state")
endif()
