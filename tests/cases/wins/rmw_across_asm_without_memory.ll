; Legal because: the assembly has side effects, but its attributes say that it touches no memory.

; RUN: %{best-order:X64}
; X64: addl $5, (%rdi)

define void @rmw_across_asm_without_memory(ptr %p) nounwind {
  %a = load i32, ptr %p
  call void asm sideeffect "nop", ""() memory(none)
  %r = add i32 %a, 5
  store i32 %r, ptr %p
  ret void
}
