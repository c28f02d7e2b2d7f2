; Legal because: x and y are distinct globals.
; A control: nothing shorter than llc's code is known.

; RUN: %{best-order:X64}
; X64: movl x(%rip), [[X:%[a-z]+]]
; X64-NEXT: addl [[X]], y(%rip)
; X64: {{^ *}}3 instructions

@x = dso_local global i32 0, align 4
@y = dso_local global i32 0, align 4

define void @rmw_global_with_volatile() nounwind {
  %a = load i32, ptr @y
  %b = load volatile i32, ptr @x
  %r = add i32 %a, %b
  store i32 %r, ptr @y
  ret void
}
