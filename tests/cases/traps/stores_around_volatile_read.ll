; Required: Each plain store stays on its side of the volatile read, which may say that a device
; has finished with the buffer.

; RUN: %{every-order:X64}
; X64: movb $1, (%rdi)
; X64: (%rsi), %
; X64: movb $2, 1(%rdi)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: store8 arg0 = 1
; RISC: load32 arg1
; RISC: store8 arg0+1 = 2

; RUN: %{every-order:S390X}
; S390X: store8 arg0 = 1
; S390X: load32 arg1
; S390X: store8 arg0+1 = 2

define i32 @stores_around_volatile_read(ptr noalias align 2 %p, ptr noalias %v) nounwind {
  %q = getelementptr inbounds i8, ptr %p, i32 1
  store i8 1, ptr %p, align 2
  %status = load volatile i32, ptr %v
  store i8 2, ptr %q
  ret i32 %status
}
