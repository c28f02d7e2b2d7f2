; Legal because: The callee touches no memory.
; On x86-64, llc 22 takes 7 instructions.

; RUN: %{best-order:X64}
; X64: callq pure
; X64-NEXT: addl %eax, y(%rip)
; X64: {{^ *}}5 instructions

@y = dso_local global i32 0, align 4
declare dso_local i32 @pure(i32) nounwind willreturn nosync memory(none)

define void @rmw_across_pure_call(i32 %n) nounwind {
  %a = load i32, ptr @y
  %b = call i32 @pure(i32 %n)
  %r = add i32 %b, %a
  store i32 %r, ptr @y
  ret void
}
