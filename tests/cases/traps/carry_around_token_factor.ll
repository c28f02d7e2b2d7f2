; Required: The addition's low half is stored, a load follows that store, and the high half needs
; both that load and the carry. Were the two halves one unit, it would lie on a cycle.

; RUN: %{every-order:X64}
; X64: movl %{{.*}}, (%rdi)
; X64: (%rsi), %

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: store32 arg0
; RISC: load32 arg1

define i32 @carry_around_token_factor(ptr %p, ptr %q, i32 %a, i32 %b) nounwind {
  %sum = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %low = extractvalue {i32, i1} %sum, 0
  %carry = extractvalue {i32, i1} %sum, 1
  store i32 %low, ptr %p
  %high = load i32, ptr %q
  %one = zext i1 %carry to i32
  %r = add i32 %high, %one
  ret i32 %r
}
