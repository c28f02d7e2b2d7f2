; Legal because: x and y are distinct globals.
; A control: nothing shorter than llc's code is known.

; RUN: %{best-order:X64}
; X64: addl {{[xy]}}(%rip), %eax
; X64: {{^ *}}3 instructions

@x = dso_local global i32 0, align 4
@y = dso_local global i32 0, align 4

define i32 @add_global_and_volatile() nounwind {
  %a = load i32, ptr @y
  %b = load volatile i32, ptr @x
  %r = add i32 %a, %b
  ret i32 %r
}
