; Required: The first plain store happens before the volatile one, which may start a device that
; reads it. So the two plain stores are not merged.

; RUN: %{every-order:X64}
; X64: movb $1, (%rdi)
; X64: movb $1, (%rsi)
; X64: movb $2, 1(%rdi)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: store8 arg0 = 1
; RISC: store8 arg1 = 1
; RISC: store8 arg0+1 = 2

; RUN: %{every-order:S390X}
; S390X: store8 arg0 = 1
; S390X: store8 arg1 = 1
; S390X: store8 arg0+1 = 2

define void @stores_around_volatile(ptr noalias align 2 %p, ptr noalias %v) nounwind {
  %q = getelementptr inbounds i8, ptr %p, i32 1
  store i8 1, ptr %p, align 2
  store volatile i8 1, ptr %v
  store i8 2, ptr %q
  ret void
}
