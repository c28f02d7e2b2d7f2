; Required: The first byte is read before the volatile store, which may hand the buffer back to a
; device, and the second after it. So the two loads are not combined.

; RUN: %{every-order:X64}
; X64: (%rdi), %
; X64: movb $1, (%rsi)
; X64: 1(%rdi), %

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: load8 arg0
; RISC: store8 arg1 = 1
; RISC: load8 arg0+1

; RUN: %{every-order:S390X}
; S390X: llgc %r{{[0-9]+}}, 0(%r2)
; S390X: store8 arg1 = 1
; S390X: llgc %r{{[0-9]+}}, 1(%r2)

define i16 @loads_around_volatile_write(ptr noalias align 2 dereferenceable(2) %p, ptr noalias %v) nounwind {
  %q = getelementptr inbounds i8, ptr %p, i32 1
  %a = load i8, ptr %p, align 2
  store volatile i8 1, ptr %v
  %b = load i8, ptr %q
  %low = zext i8 %a to i16
  %wide = zext i8 %b to i16
  %high = shl i16 %wide, 8
  %r = or i16 %high, %low
  ret i16 %r
}
