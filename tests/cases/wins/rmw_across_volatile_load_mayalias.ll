; Legal because: Two reads swap; the store stays last.
; On x86-64, llc 22 takes 5 instructions.

; RUN: %{best-order:X64}
; X64: movl (%rdi), %eax
; X64-NEXT: addl $5, (%rsi)
; X64: {{^ *}}3 instructions

; RUN: %{best-order:S390X}
; S390X: load32 arg1 (by asi)
; S390X: {{^ *}}3 instructions

define i32 @rmw_across_volatile_load_mayalias(ptr %v, ptr %p) nounwind {
  %a = load i32, ptr %p
  %b = load volatile i32, ptr %v
  %r = add i32 %a, 5
  store i32 %r, ptr %p
  ret i32 %b
}
