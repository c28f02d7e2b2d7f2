; Required: y is read before the volatile store and written after it. No fusion.

; RUN: %{every-order:X64}
; X64: y(%rip), %
; X64: movl $1, x(%rip)
; X64: , y(%rip)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: load32 y
; RISC: store32 x = 1
; RISC: store32 y

; RUN: %{every-order:S390X}
; S390X: load32 y
; S390X: store32 x = 1
; S390X: store32 y

@x = dso_local global i32 0, align 4
@y = dso_local global i32 0, align 4

define void @rmw_around_volatile_write() nounwind {
  %a = load i32, ptr @y
  store volatile i32 1, ptr @x
  %r = add i32 %a, 5
  store i32 %r, ptr @y
  ret void
}
