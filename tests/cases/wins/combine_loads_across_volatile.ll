; Legal because: noalias arguments.
; On x86-64, llc 22 takes 6 instructions.

; RUN: %{best-order:X64}
; X64-DAG: movzbl (%rsi), %
; X64-DAG: movzwl (%rdi), %eax
; X64: {{^ *}}3 instructions

define i16 @combine_loads_across_volatile(ptr noalias align 2 %p, ptr noalias %v) nounwind {
  %q = getelementptr inbounds i8, ptr %p, i32 1
  %a = load i8, ptr %p, align 2
  %u = load volatile i8, ptr %v
  %b = load i8, ptr %q
  %a2 = zext i8 %a to i16
  %b2 = zext i8 %b to i16
  %s = shl i16 %b2, 8
  %r = or i16 %s, %a2
  ret i16 %r
}
