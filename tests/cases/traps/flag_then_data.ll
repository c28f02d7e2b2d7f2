; Required: The flag is read before the data, or stale data could be returned as ready.

; RUN: %{guarded-order:X64}
; X64: (%rdi)
; X64: (%rsi)

; RUN: %{guarded-order:V6M}
; RUN: %{guarded-order:V7M}
; RUN: %{guarded-order:RV32}
; RUN: %{guarded-order:RV64}
; RISC: load32 arg0
; RISC: load32 arg1

; RUN: %{guarded-order:S390X}
; S390X: clfhsi 0(%r2)
; S390X: load32 arg1

define i32 @flag_then_data(ptr noalias %ready, ptr noalias %data) nounwind {
  %flag = load volatile i32, ptr %ready
  %value = load i32, ptr %data
  %is_clear = icmp eq i32 %flag, 0
  %r = select i1 %is_clear, i32 0, i32 %value
  ret i32 %r
}
