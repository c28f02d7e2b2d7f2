chaindag_layer(x86_64
  DESCRIPTION x86_64.td
  SOURCES backend.cc convention.cc emission.cc encoding.cc frames.cc inline_asm.cc
          intrinsics.cc lowering.cc negations.cc peephole.cc shuffles.cc sse_intrinsics.cc tables.cc
          halves.cc short_copies.cc vzeroupper.cc wide_shuffles.cc
  PRIVATE chaindag_llvm LLVMTargetParser LLVMX86AsmParser LLVMX86Desc LLVMX86Info)
