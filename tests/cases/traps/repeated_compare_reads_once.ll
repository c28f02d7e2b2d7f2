; Required: The load has one user, the compare, but the compare is needed on both sides of an
; addition that overwrites the flags. Repeating it must not repeat the load.

; RUN: %{every-order:X64}
; X64: (%rdi)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: load32 arg0

define i32 @repeated_compare_reads_once(ptr %p, i32 %a, i32 %b, i32 %c) nounwind {
  %x = load volatile i32, ptr %p
  %less = icmp slt i32 %x, %a
  %first = select i1 %less, i32 %b, i32 %c
  %product = mul i32 %first, %c
  %second = select i1 %less, i32 %product, i32 %a
  ret i32 %second
}
