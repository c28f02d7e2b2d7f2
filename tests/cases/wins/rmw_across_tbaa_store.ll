; Legal because: Sibling TBAA types.
; On x86-64, llc 22 takes 5 instructions.

; RUN: %{best-order:X64}
; X64: addl $5, (%rdi)
; X64: {{^ *}}3 instructions

; RUN: %{best-order:S390X}
; S390X: load32 arg0 (by asi)
; S390X: {{^ *}}3 instructions

define void @rmw_across_tbaa_store(ptr %p, ptr %q) nounwind {
  %a = load i32, ptr %p, !tbaa !4
  store i32 1, ptr %q, !tbaa !5
  %r = add i32 %a, 5
  store i32 %r, ptr %p, !tbaa !4
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"other", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{}
