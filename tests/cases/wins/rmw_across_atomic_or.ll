; Legal because: noalias arguments; monotonic orders its own address only.

; RUN: %{best-order:X64}
; X64-DAG: lock orl $8, (%rsi)
; X64-DAG: addl $5, (%rdi)
; X64: {{^ *}}3 instructions

; RUN: %{best-order:S390X}
; S390X-DAG: lao
; S390X-DAG: load32 arg0 (by asi)

define void @rmw_across_atomic_or(ptr noalias %p, ptr noalias %flags) nounwind {
  %a = load i32, ptr %p
  %unused = atomicrmw or ptr %flags, i32 8 monotonic
  %r = add i32 %a, 5
  store i32 %r, ptr %p
  ret void
}
