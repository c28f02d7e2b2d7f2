; Required: p is read on BOTH outcomes. No predicated or branched-around load.

; RUN: %{every-order:X64}
; X64-NOT: {{^[[:space:]]j}}
; X64: {{movl|cmov[a-z]+}} (%rdi), %

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; THUMB-NOT: {{^[[:space:]](b|cb|it)}}
; RV-NOT: {{^[[:space:]]b}}
; RISC: load32 arg0

; RUN: %{every-order:S390X}
; S390X-NOT: {{^[[:space:]](j|c[a-z]*j)}}
; S390X: load32 arg0

define i32 @volatile_select_unconditional(ptr %p, i32 %c) nounwind {
  %a = load volatile i32, ptr %p
  %t = icmp eq i32 %c, 0
  %r = select i1 %t, i32 %a, i32 7
  ret i32 %r
}
