; Required: Read y, then x, although they are distinct. Folding the read of y into the subtract
; would swap them.

; RUN: %{every-order:X64}
; X64: movl y(%rip), %
; X64: x(%rip), %

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: load32 y
; RISC: load32 x

; RUN: %{every-order:S390X}
; S390X: load32 y
; S390X: load32 x

@x = dso_local global i32 0, align 4
@y = dso_local global i32 0, align 4

define i32 @volatile_order_fold() nounwind {
  %a = load volatile i32, ptr @y
  %b = load volatile i32, ptr @x
  %r = sub i32 %b, %a
  ret i32 %r
}
