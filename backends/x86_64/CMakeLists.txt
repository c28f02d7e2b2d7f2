chaindag_layer(x86_64
  SOURCES backend.cc emission.cc frames.cc intrinsics.cc lowering.cc sse_intrinsics.cc
  PUBLIC chaindag::codegen
  PRIVATE chaindag_llvm LLVMTargetParser LLVMX86AsmParser LLVMX86Desc LLVMX86Info)
chaindag_tablegen(chaindag_x86_64 x86_64.td chaindag::x86_64)
