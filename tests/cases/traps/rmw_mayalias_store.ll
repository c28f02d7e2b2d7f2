; Required: Read p, write q, write p; no fusion. The char TBAA type is an ancestor of int, so q may
; point into *p.

; RUN: %{every-order:X64}
; X64: (%rdi), %
; X64: movb $1, (%rsi)
; X64: movl %{{.*}}, (%rdi)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: load32 arg0
; RISC: store8 arg1 = 1
; RISC: store32 arg0

; RUN: %{every-order:S390X}
; S390X: load32 arg0
; S390X: store8 arg1 = 1
; S390X: store32 arg0

define void @rmw_mayalias_store(ptr %p, ptr %q) nounwind {
  %a = load i32, ptr %p, !tbaa !4
  store i8 1, ptr %q, !tbaa !7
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
!7 = !{!1, !1, i64 0}
