chaindag_layer(thumb
  DESCRIPTION thumb.td
  SOURCES backend.cc convention.cc emission.cc encoding.cc frames.cc lowering.cc peephole.cc sizes.cc
  PRIVATE chaindag_llvm LLVMTargetParser LLVMARMAsmParser LLVMARMDesc LLVMARMInfo)
