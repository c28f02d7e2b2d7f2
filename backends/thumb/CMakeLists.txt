chaindag_layer(thumb
  DESCRIPTION thumb.td
  SOURCES backend.cc convention.cc emission.cc frames.cc lowering.cc short_forms.cc
  PRIVATE chaindag_llvm LLVMTargetParser LLVMARMAsmParser LLVMARMDesc LLVMARMInfo)
