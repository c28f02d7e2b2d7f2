; Legal because: All distinct globals.
; A control: nothing shorter than llc's code is known.

; RUN: %{best-order:X64}
; X64: addl $5, y(%rip)
; X64: {{^ *}}21 instructions

@y = dso_local global i32 0, align 4
@g0 = dso_local global i32 0, align 4
@g1 = dso_local global i32 0, align 4
@g2 = dso_local global i32 0, align 4
@g3 = dso_local global i32 0, align 4
@g4 = dso_local global i32 0, align 4
@g5 = dso_local global i32 0, align 4
@g6 = dso_local global i32 0, align 4
@g7 = dso_local global i32 0, align 4
@g8 = dso_local global i32 0, align 4
@g9 = dso_local global i32 0, align 4
@g10 = dso_local global i32 0, align 4
@g11 = dso_local global i32 0, align 4
@g12 = dso_local global i32 0, align 4
@g13 = dso_local global i32 0, align 4
@g14 = dso_local global i32 0, align 4
@g15 = dso_local global i32 0, align 4
@g16 = dso_local global i32 0, align 4
@g17 = dso_local global i32 0, align 4
@g18 = dso_local global i32 0, align 4

define void @rmw_across_19_stores() nounwind {
  %a = load i32, ptr @y
  store i32 0, ptr @g0
  store i32 0, ptr @g1
  store i32 0, ptr @g2
  store i32 0, ptr @g3
  store i32 0, ptr @g4
  store i32 0, ptr @g5
  store i32 0, ptr @g6
  store i32 0, ptr @g7
  store i32 0, ptr @g8
  store i32 0, ptr @g9
  store i32 0, ptr @g10
  store i32 0, ptr @g11
  store i32 0, ptr @g12
  store i32 0, ptr @g13
  store i32 0, ptr @g14
  store i32 0, ptr @g15
  store i32 0, ptr @g16
  store i32 0, ptr @g17
  store i32 0, ptr @g18
  %r = add i32 %a, 5
  store i32 %r, ptr @y
  ret void
}
