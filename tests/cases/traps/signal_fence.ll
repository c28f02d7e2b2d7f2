; Required: The fence needs no instruction, yet the read of y and z = 1 stay above it and both later
; stores stay below. No fusion, and z = 1 is not dead.

; RUN: %{every-order:X64}
; X64-DAG: y(%rip), %
; X64-DAG: movl $1, z(%rip)
; X64-NOT: fence
; X64-DAG: movl %{{.*}}, y(%rip)
; X64-DAG: movl $2, z(%rip)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC-DAG: load32 y
; RISC-DAG: store32 z = 1
; THUMB-NOT: dmb
; RV-NOT: fence {{[rw]}}
; RISC-DAG: store32 y
; RISC-DAG: store32 z = 2

; RUN: %{every-order:S390X}
; S390X-DAG: load32 y
; S390X-DAG: store32 z = 1
; S390X-NOT: bcr
; S390X-DAG: store32 y
; S390X-DAG: store32 z = 2

@y = dso_local global i32 0, align 4
@z = dso_local global i32 0, align 4

define void @signal_fence() nounwind {
  %a = load i32, ptr @y
  store i32 1, ptr @z
  fence syncscope("singlethread") seq_cst
  %r = add i32 %a, 5
  store i32 %r, ptr @y
  store i32 2, ptr @z
  ret void
}
