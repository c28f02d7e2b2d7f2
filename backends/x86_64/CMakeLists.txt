chaindag_layer(x86_64
  DESCRIPTION x86_64.td
  SOURCES backend.cc convention.cc emission.cc encoding.cc frames.cc inline_asm.cc
          intrinsics.cc lowering.cc
          peephole.cc shuffles.cc sse_intrinsics.cc
  PRIVATE chaindag_llvm LLVMTargetParser LLVMX86AsmParser LLVMX86Desc LLVMX86Info)
