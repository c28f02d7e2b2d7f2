; Legal because: noalias arguments; monotonic orders its own address only.
; llc 22 takes 4 instructions on x86-64 and s390x, 12 on v6-M and 6 on v7-M.

; RUN: %{best-order:X64}
; X64: movw $513, (%rdi)
; X64: {{^ *}}3 instructions

; RUN: %{best-order:V6M}
; RUN: %{best-order:V7M}
; THUMB: store16 arg0 =
; V6M: {{^ *([1-9]|10)}} instructions
; V7M: {{^ *}}4 instructions

; RUN: %{best-order:S390X}
; S390X: mvhhi 0(%r2), 258
; S390X: {{^ *}}3 instructions

define void @merge_stores_across_monotonic(ptr noalias align 2 %p, ptr noalias %v, i32 %n) nounwind {
  %q = getelementptr inbounds i8, ptr %p, i32 1
  store i8 1, ptr %p, align 2
  store atomic i32 %n, ptr %v monotonic, align 4
  store i8 2, ptr %q
  ret void
}
