; Required: One read of p, though a single instruction wants its value twice: it cannot be both the
; register operand and the memory operand.

; RUN: %{every-order:X64}
; X64: movl (%rdi), %

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: load32 arg0

define i32 @load_on_both_sides(ptr %p) nounwind {
  %x = load atomic i32, ptr %p monotonic, align 4
  %r = mul i32 %x, %x
  ret i32 %r
}
