; Required: Each store overwrites part of the one before, so all three stay in order, though they
; differ in width and offset.

; RUN: %{every-order:X64}
; X64: movl %{{.*}}, (%rdi)
; X64: movw %{{.*}}, 2(%rdi)
; X64: movb %{{.*}}, 3(%rdi)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: store32 arg0 =
; RISC: store16 arg0+2 =
; RISC: store8 arg0+3 =

define void @overlapping_stores(ptr %p, i32 %word, i16 %half, i8 %byte) nounwind {
  %at2 = getelementptr inbounds i8, ptr %p, i32 2
  %at3 = getelementptr inbounds i8, ptr %p, i32 3
  %slow = mul i32 %word, %word
  store i32 %slow, ptr %p
  store i16 %half, ptr %at2
  store i8 %byte, ptr %at3
  ret void
}
