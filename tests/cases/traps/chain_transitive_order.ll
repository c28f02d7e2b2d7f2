; Required: The load precedes BOTH stores. When the store to y is moved past the store to x it must
; inherit the dependence on the load.

; RUN: %{every-order:X64}
; X64: movl (%rdi),
; X64-DAG: movl $1, x(%rip)
; X64-DAG: movl $2, y(%rip)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: load32 arg0
; RISC-DAG: store32 x = 1
; RISC-DAG: store32 y = 2

; RUN: %{every-order:S390X}
; S390X: load32 arg0
; S390X-DAG: store32 x = 1
; S390X-DAG: store32 y = 2

@x = dso_local global i32 0, align 4
@y = dso_local global i32 0, align 4

define i32 @chain_transitive_order(ptr %p) nounwind {
  %a = load i32, ptr %p
  store i32 1, ptr @x
  store i32 2, ptr @y
  ret i32 %a
}
