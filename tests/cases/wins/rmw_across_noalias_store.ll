; Legal because: noalias arguments.
; On x86-64, llc 22 takes 5 instructions.

; RUN: %{best-order:X64}
; X64: addl $5, (%rdi)
; X64: {{^ *}}3 instructions

; RUN: %{best-order:S390X}
; S390X: load32 arg0 (by asi)
; S390X: {{^ *}}3 instructions

define void @rmw_across_noalias_store(ptr noalias %p, ptr noalias %q) nounwind {
  %a = load i32, ptr %p
  store i32 1, ptr %q
  %r = add i32 %a, 5
  store i32 %r, ptr %p
  ret void
}
