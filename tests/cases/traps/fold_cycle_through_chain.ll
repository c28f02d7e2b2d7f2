; Required: The read of p must not fold: the other operand depends on it through the store, so the
; fold makes a cycle.

; RUN: %{every-order:X64}
; X64: movl (%rdi), %
; X64: movl $1, (%rsi)
; X64: movl (%rdx), %
; X64: subl %

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: load32 arg0
; RISC: store32 arg1 = 1
; RISC: load32 arg2

; RUN: %{every-order:S390X}
; S390X: load32 arg0
; S390X: store32 arg1 = 1
; S390X: load32 arg2

define i32 @fold_cycle_through_chain(ptr %p, ptr %q, ptr %s) nounwind {
  %a = load i32, ptr %p
  store i32 1, ptr %q
  %b = load i32, ptr %s
  %r = sub i32 %b, %a
  ret i32 %r
}
