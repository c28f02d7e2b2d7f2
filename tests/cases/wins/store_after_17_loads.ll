; Legal because: All distinct globals.
; llc 22 takes 77 instructions on v6-M and 85 on v7-M. The bounds here are 54 and 72.

; RUN: %{best-order:V6M}
; RUN: %{best-order:V7M}
; THUMB: store32 x
; V6M: {{^ *([1-4][0-9]|5[0-4])}} instructions
; V7M: {{^ *([1-6][0-9]|7[0-2])}} instructions

@x = dso_local global i32 0, align 4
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

define void @store_after_17_loads() nounwind {
  %a = load i32, ptr @y
  %l0 = load i32, ptr @g0
  %l1 = load i32, ptr @g1
  %l2 = load i32, ptr @g2
  %l3 = load i32, ptr @g3
  %l4 = load i32, ptr @g4
  %l5 = load i32, ptr @g5
  %l6 = load i32, ptr @g6
  %l7 = load i32, ptr @g7
  %l8 = load i32, ptr @g8
  %l9 = load i32, ptr @g9
  %l10 = load i32, ptr @g10
  %l11 = load i32, ptr @g11
  %l12 = load i32, ptr @g12
  %l13 = load i32, ptr @g13
  %l14 = load i32, ptr @g14
  %l15 = load i32, ptr @g15
  %s1 = xor i32 %l0, %l1
  %s2 = xor i32 %s1, %l2
  %s3 = xor i32 %s2, %l3
  %s4 = xor i32 %s3, %l4
  %s5 = xor i32 %s4, %l5
  %s6 = xor i32 %s5, %l6
  %s7 = xor i32 %s6, %l7
  %s8 = xor i32 %s7, %l8
  %s9 = xor i32 %s8, %l9
  %s10 = xor i32 %s9, %l10
  %s11 = xor i32 %s10, %l11
  %s12 = xor i32 %s11, %l12
  %s13 = xor i32 %s12, %l13
  %s14 = xor i32 %s13, %l14
  %s15 = xor i32 %s14, %l15
  store i32 %s15, ptr @x
  %r = add i32 %a, 5
  store i32 %r, ptr @y
  ret void
}
