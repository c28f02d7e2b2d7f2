chaindag_layer(systemz
  DESCRIPTION systemz.td
  SOURCES backend.cc convention.cc emission.cc forms.cc frames.cc hazards.cc lowering.cc
  PRIVATE chaindag_llvm LLVMTargetParser LLVMSystemZAsmParser LLVMSystemZDesc LLVMSystemZInfo)
