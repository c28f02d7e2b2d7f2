; Required: The load may be from a constant, but also from the variable that the store writes, so it
; is not invariant and stays before the store.

; RUN: %{every-order:X64}
; X64-DAG: fixed(%rip)
; X64-DAG: changing(%rip)
; X64: movl (%r{{.*}}), %
; X64: movl $1, (%rsi)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: load32
; RISC: store32 arg1 = 1

@fixed = dso_local constant i32 5
@changing = dso_local global i32 0

define i32 @constant_or_variable(i1 %which, ptr %q) nounwind {
  %p = select i1 %which, ptr @fixed, ptr @changing
  %x = load i32, ptr %p
  store i32 1, ptr %q
  ret i32 %x
}
