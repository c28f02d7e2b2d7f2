; Legal because: A plain load may sink below an acquire load.
; On x86-64, llc 22 takes 5 instructions.

; RUN: %{best-order:X64}
; X64: movl x(%rip), %eax
; X64-NEXT: addl $5, y(%rip)
; X64: {{^ *}}3 instructions

; RUN: %{best-order:S390X}
; S390X: load32 y (by asi)
; S390X: {{^ *}}4 instructions

@x = dso_local global i32 0, align 4
@y = dso_local global i32 0, align 4

define i32 @rmw_across_acquire_load() nounwind {
  %a = load i32, ptr @y
  %b = load atomic i32, ptr @x acquire, align 4
  %r = add i32 %a, 5
  store i32 %r, ptr @y
  ret i32 %b
}
