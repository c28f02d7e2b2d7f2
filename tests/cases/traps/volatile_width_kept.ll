; Required: The update of p stays full width (a fused full-width OR is fine, a byte OR is not). The
; two byte stores stay separate and in order.

; RUN: %{every-order:X64}
; X64: {{orl \$256, \(%rdi\)|movl \(%rdi\), ([^(]|[[:space:]])*movl %[a-z0-9]+, \(%rdi\)}}
; X64: movb $1, (%rsi)
; X64: movb $2, 1(%rsi)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: load32 arg0
; RISC: store32 arg0
; RISC: store8 arg1 = 1
; RISC: store8 arg1+1 = 2

; RUN: %{every-order:S390X}
; S390X: load32 arg0
; S390X: store32 arg0
; S390X: store8 arg1 = 1
; S390X: store8 arg1+1 = 2

define void @volatile_width_kept(ptr %p, ptr align 2 %q) nounwind {
  %a = load volatile i32, ptr %p
  %r = or i32 %a, 256
  store volatile i32 %r, ptr %p
  %q1 = getelementptr inbounds i8, ptr %q, i32 1
  store volatile i8 1, ptr %q, align 2
  store volatile i8 2, ptr %q1
  ret void
}
