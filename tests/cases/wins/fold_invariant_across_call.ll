; Legal because: The value is invariant and a global stays dereferenceable.
; On x86-64, llc 22 takes 6 instructions.

; RUN: %{best-order:X64}
; X64: callq get
; X64-NEXT: subl y(%rip), %eax
; X64: {{^ *}}5 instructions

@y = dso_local global i32 0, align 4
declare dso_local i32 @get() nounwind

define i32 @fold_invariant_across_call() nounwind {
  %a = load i32, ptr @y, !invariant.load !6
  %b = call i32 @get()
  %r = sub i32 %b, %a
  ret i32 %r
}

!6 = !{}
