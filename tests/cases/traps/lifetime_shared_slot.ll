; Required: If s and u share a stack slot, the read of s precedes the write of u, although they are
; distinct allocas with distinct TBAA types.

; RUN: %{every-order:X64}
; X64: callq use
; X64: movl {{[0-9]*}}(%rsp), %
; X64: movl $7, {{[0-9]*}}(%rsp)
; X64: callq use

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; THUMB: bl use
; RV: call use
; THUMB: ldr {{r[0-9]+}}, [sp
; RV: load32 stack
; THUMB: str {{r[0-9]+}}, [sp
; RV: store32 stack = 7
; THUMB: bl use
; RV: call use

; RUN: %{every-order:S390X}
; S390X: brasl %r14, use
; S390X: load32 stack
; S390X: store32 stack = 7
; S390X: brasl %r14, use

declare dso_local void @use(ptr) nounwind

define i32 @lifetime_shared_slot() nounwind {
  %s = alloca [8 x i32]
  %u = alloca [8 x i32]
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @use(ptr %s)
  %a = load i32, ptr %s, !tbaa !4
  call void @llvm.lifetime.end.p0(ptr %s)
  call void @llvm.lifetime.start.p0(ptr %u)
  store i32 7, ptr %u, !tbaa !5
  call void @use(ptr %u)
  call void @llvm.lifetime.end.p0(ptr %u)
  ret i32 %a
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"other", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{}
