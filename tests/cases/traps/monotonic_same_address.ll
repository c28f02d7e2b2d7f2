; Required: p may equal q, and two monotonic reads of one address keep their order. The first must
; not fold into the subtract.

; RUN: %{every-order:X64}
; X64: movl (%rdi), %
; X64: (%rsi), %

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: load32 arg0
; RISC: load32 arg1

; RUN: %{every-order:S390X}
; S390X: load32 arg0
; S390X: load32 arg1

define i32 @monotonic_same_address(ptr %p, ptr %q) nounwind {
  %a = load atomic i32, ptr %p monotonic, align 4
  %b = load atomic i32, ptr %q monotonic, align 4
  %r = sub i32 %b, %a
  ret i32 %r
}
