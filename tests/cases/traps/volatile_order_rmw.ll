; Required: Read y, read x, write y. Neither a memory-destination add nor a memory-to-memory add is
; allowed: both read x first.

; RUN: %{every-order:X64}
; X64: movl y(%rip), %
; X64: x(%rip), %
; X64: movl %{{.*}}, y(%rip)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: load32 y
; RISC: load32 x
; RISC: store32 y

; RUN: %{every-order:S390X}
; S390X: load32 y
; S390X: load32 x
; S390X: store32 y

@x = dso_local global i32 0, align 4
@y = dso_local global i32 0, align 4

define void @volatile_order_rmw() nounwind {
  %a = load volatile i32, ptr @y
  %b = load volatile i32, ptr @x
  %r = add i32 %a, %b
  store volatile i32 %r, ptr @y
  ret void
}
