chaindag_layer(riscv
  DESCRIPTION rv64.td
  SOURCES backend.cc constants.cc convention.cc emission.cc encoding.cc frames.cc lowering.cc
          peephole.cc processor.cc tables.cc
  PRIVATE chaindag_llvm LLVMTargetParser LLVMRISCVAsmParser LLVMRISCVDesc LLVMRISCVInfo)
chaindag_describe(chaindag_riscv rv32.td chaindag::riscv::rv32)
