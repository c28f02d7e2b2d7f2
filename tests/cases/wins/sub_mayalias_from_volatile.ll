; Legal because: Two reads swap.

; RUN: %{best-order:X64}
; X64: movl (%rdi), %eax
; X64-NEXT: subl (%rsi), %eax
; X64: {{^ *}}3 instructions

; RUN: %{best-order:S390X}
; S390X: load32 arg1 (by s)
; S390X: {{^ *}}3 instructions

define i32 @sub_mayalias_from_volatile(ptr %v, ptr %p) nounwind {
  %a = load i32, ptr %p
  %b = load volatile i32, ptr %v
  %r = sub i32 %b, %a
  ret i32 %r
}
