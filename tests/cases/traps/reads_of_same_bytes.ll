; Required: The plain read comes first, since the volatile one may change what both read.

; RUN: %{guarded-order:X64}
; X64: movzbl (%rdi)
; X64: (%rdi)

; RUN: %{guarded-order:V6M}
; RUN: %{guarded-order:V7M}
; RUN: %{guarded-order:RV32}
; RUN: %{guarded-order:RV64}
; RISC: load8 arg0
; RISC: load32 arg0

; RUN: %{guarded-order:S390X}
; S390X: llgc %r{{[0-9]+}}, 0(%r2)
; S390X: load32 arg0

define i32 @reads_of_same_bytes(ptr %p) nounwind {
  %a = load i8, ptr %p
  %b = load volatile i32, ptr %p
  %wide = zext i8 %a to i32
  %r = sub i32 %b, %wide
  ret i32 %r
}
