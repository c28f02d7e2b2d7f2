; Required: Assembly with side effects keeps every access on its side, without a "memory" clobber.

; RUN: %{every-order:X64}
; X64: .ascii "enter"
; X64: y(%rip)
; X64: .ascii "leave"
; X64: movl $1, x(%rip)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: .ascii "enter"
; RISC: load32 y
; RISC: .ascii "leave"
; RISC: store32 x = 1

; RUN: %{every-order:S390X}
; S390X: .ascii "enter"
; S390X: load32 y
; S390X: .ascii "leave"
; S390X: store32 x = 1

@x = dso_local global i32 0, align 4
@y = dso_local global i32 0, align 4

define i32 @asm_side_effects_order(i32 %n) nounwind {
  call void asm sideeffect ".ascii \22enter\22", ""()
  %a = load i32, ptr @y
  call void asm sideeffect ".ascii \22leave\22", ""()
  store i32 1, ptr @x
  %r = add i32 %a, %n
  ret i32 %r
}
