chaindag_layer(thumb
  SOURCES backend.cc emission.cc frames.cc lowering.cc short_forms.cc
  PUBLIC chaindag::codegen
  PRIVATE chaindag_llvm LLVMTargetParser LLVMARMAsmParser LLVMARMDesc LLVMARMInfo)
chaindag_tablegen(chaindag_thumb thumb.td chaindag::thumb)
