; Required: Both bytes are read before the store. One load of both must not follow it, and the low
; byte, which has a user of its own after the store, must not lose its place.

; RUN: %{every-order:X64}
; X64-COUNT-2: movzbl {{1?}}(%rdi), %
; X64: movb $0, (%rsi)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC-COUNT-2: load8 arg0
; RISC: store8 arg1 = 0

define i32 @combined_load_stays_alive(ptr %p, ptr %q) nounwind {
  %next = getelementptr inbounds i8, ptr %p, i32 1
  %low = load i8, ptr %p
  %high = load i8, ptr %next
  store i8 0, ptr %q
  %a = zext i8 %low to i32
  %b = zext i8 %high to i32
  %shifted = shl i32 %b, 8
  %both = or i32 %shifted, %a
  %r = mul i32 %both, %a
  ret i32 %r
}
