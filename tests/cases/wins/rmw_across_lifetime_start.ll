; Legal because: An argument cannot point into this frame.
; On x86-64, llc 22 takes 8 instructions.

; RUN: %{best-order:X64}
; X64: addl $5, (%rdi)
; X64: callq use
; X64: {{^ *}}6 instructions

; RUN: %{best-order:S390X}
; S390X: load32 arg0 (by asi)
; S390X: {{^ *}}7 instructions

declare dso_local void @use(ptr) nounwind

define void @rmw_across_lifetime_start(ptr %p) nounwind {
  %s = alloca i32
  %a = load i32, ptr %p
  call void @llvm.lifetime.start.p0(ptr %s)
  %r = add i32 %a, 5
  store i32 %r, ptr %p
  call void @use(ptr %s)
  call void @llvm.lifetime.end.p0(ptr %s)
  ret void
}
