chaindag_layer(thumb
  DESCRIPTION thumb.td
  SOURCES backend.cc convention.cc emission.cc encodings.cc frames.cc lowering.cc peephole.cc
  PRIVATE chaindag_llvm LLVMTargetParser LLVMARMAsmParser LLVMARMDesc LLVMARMInfo)
