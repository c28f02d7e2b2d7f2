; Required: The store stays before the call and the division after it. The callee touches no memory,
; but it may never return, which is how it keeps a zero from the division.

; RUN: %{every-order:X64}
; X64: movl $1, (%{{r..}})
; X64: callq check
; X64: divl

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: store32 arg0 = 1
; THUMB: bl check
; RV: call check
; V6M: bl __aeabi_uidiv
; V7M: udiv
; RV: divu

; RUN: %{every-order:S390X}
; S390X: store32 arg0 = 1
; S390X: brasl %r14, check
; S390X: dlr

declare dso_local void @check(i32) nounwind nosync memory(none)

define i32 @call_may_not_return(ptr noalias %p, i32 %n) nounwind {
  store i32 1, ptr %p
  call void @check(i32 %n)
  %q = udiv i32 1000, %n
  ret i32 %q
}
