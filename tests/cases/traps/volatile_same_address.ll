; Required: Write 1, a real read, write 2, in that order. No forwarding into the volatile read, and
; the first store is not dead.

; RUN: %{every-order:X64}
; X64: movl $1, (%rdi)
; X64: movl (%rdi), %
; X64: movl $2, (%rdi)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: store32 arg0 = 1
; RISC: load32 arg0
; RISC: store32 arg0 = 2

; RUN: %{every-order:S390X}
; S390X: store32 arg0 = 1
; S390X: load32 arg0
; S390X: store32 arg0 = 2

define i32 @volatile_same_address(ptr %p) nounwind {
  store i32 1, ptr %p
  %a = load volatile i32, ptr %p
  store i32 2, ptr %p
  ret i32 %a
}
