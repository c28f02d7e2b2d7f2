chaindag_layer(systemz
  DESCRIPTION systemz.td
  SOURCES backend.cc convention.cc emission.cc expansion.cc frames.cc hazards.cc lowering.cc
          peephole.cc
  PRIVATE chaindag_llvm LLVMTargetParser LLVMSystemZAsmParser LLVMSystemZDesc LLVMSystemZInfo)
