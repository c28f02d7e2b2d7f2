; Required: data is read BEFORE the call. Alias analysis says that the call cannot touch data, but
; it lacks nosync and may release a lock.

; RUN: %{every-order:X64}
; X64-DAG: movl data(%rip), %
; X64-DAG: {{\$lock|lock\(%rip\)}}, %
; X64: callq unlock

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: load32 data
; THUMB: bl unlock
; RV: call unlock

; RUN: %{every-order:S390X}
; S390X: load32 data
; S390X: brasl %r14, unlock

@data = dso_local global i32 0
@lock = dso_local global i32 0
declare dso_local i32 @unlock(ptr) nounwind willreturn memory(argmem: readwrite)

define i32 @unlock_call_orders() nounwind {
  %a = load i32, ptr @data
  %b = call i32 @unlock(ptr @lock)
  %r = sub i32 %b, %a
  ret i32 %r
}
