; Required: Exactly one read of p. No fold into two users, no rematerialising, no fold into a pseudo
; that reads its operand twice.

; RUN: %{every-order:X64}
; X64: movl (%rdi), %

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: load32 arg0

; RUN: %{every-order:S390X}
; S390X: load32 arg0

define i32 @volatile_read_once(ptr %p, i32 %n) nounwind {
  %a = load volatile i32, ptr %p
  %s = add i32 %a, %n
  %r = xor i32 %s, %a
  ret i32 %r
}
