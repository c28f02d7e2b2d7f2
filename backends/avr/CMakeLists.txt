chaindag_layer(avr
  DESCRIPTION avr.td
  SOURCES backend.cc convention.cc emission.cc expansion.cc frames.cc inline_asm.cc lowering.cc
          peephole.cc
  PRIVATE chaindag_llvm LLVMTargetParser LLVMAVRAsmParser LLVMAVRDesc LLVMAVRInfo)
