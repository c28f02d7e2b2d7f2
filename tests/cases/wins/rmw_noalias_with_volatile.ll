; Legal because: noalias arguments.
; On x86-64, llc 22 takes 4 instructions.

; RUN: %{best-order:X64}
; X64: movl (%rsi), [[V:%[a-z]+]]
; X64-NEXT: addl [[V]], (%rdi)
; X64: {{^ *}}3 instructions

define void @rmw_noalias_with_volatile(ptr noalias %p, ptr noalias %v) nounwind {
  %a = load i32, ptr %p
  %b = load volatile i32, ptr %v
  %r = add i32 %a, %b
  store i32 %r, ptr %p
  ret void
}
