chaindag_layer(thumb
  DESCRIPTION thumb.td
  SOURCES backend.cc convention.cc emission.cc encoding.cc exclusives.cc frames.cc inline_asm.cc
          intrinsics.cc lowering.cc peephole.cc processor.cc products.cc reach.cc sizes.cc
          transfers.cc
  PRIVATE chaindag_llvm LLVMTargetParser LLVMARMAsmParser LLVMARMDesc LLVMARMInfo)
