; Legal because: x and y are distinct globals.
; A control: nothing shorter than llc's code is known.

; RUN: %{best-order:X64}
; X64: movl x(%rip), %eax
; X64-NEXT: subl y(%rip), %eax
; X64: {{^ *}}3 instructions

; RUN: %{best-order:S390X}
; S390X: load32 y (by s)
; S390X: {{^ *}}4 instructions

@x = dso_local global i32 0, align 4
@y = dso_local global i32 0, align 4

define i32 @sub_global_from_volatile() nounwind {
  %a = load i32, ptr @y
  %b = load volatile i32, ptr @x
  %r = sub i32 %b, %a
  ret i32 %r
}
