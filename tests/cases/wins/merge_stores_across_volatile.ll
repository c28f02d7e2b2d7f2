; Legal because: noalias arguments; a plain store moves below a volatile one.
; On x86-64, llc 22 takes 4 instructions.

; RUN: %{best-order:X64}
; X64: movb $1, (%rsi)
; X64-NEXT: movw $513, (%rdi)
; X64: {{^ *}}3 instructions

define void @merge_stores_across_volatile(ptr noalias align 2 %p, ptr noalias %v) nounwind {
  %q = getelementptr inbounds i8, ptr %p, i32 1
  store i8 1, ptr %p, align 2
  store volatile i8 1, ptr %v
  store i8 2, ptr %q
  ret void
}
