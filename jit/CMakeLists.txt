# JITLink is ORC's linker. The rest of ORC would bring LLVM's code generator with it.
chaindag_layer(jit
  SOURCES jit.cc link.cc loaded_module.cc object_checks.cc pages.cc relocations.cc
  PUBLIC chaindag::codegen
  PRIVATE chaindag_llvm LLVMJITLink LLVMObject LLVMOrcTargetProcess ${CMAKE_DL_LIBS})
