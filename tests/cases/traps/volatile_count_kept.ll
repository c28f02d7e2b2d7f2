; Required: Two reads, then two writes. No dead-load removal, CSE, dead-store removal or removal of
; a store of the value just read.

; RUN: %{every-order:X64}
; X64: movl (%rdi), %
; X64: movl (%rdi), [[VALUE:%[a-z0-9]+]]
; X64: movl [[VALUE]], (%rdi)
; X64: movl [[VALUE]], (%rdi)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: load32 arg0
; RISC: load32 arg0
; RISC: store32 arg0 = value2
; RISC: store32 arg0 = value2

; RUN: %{every-order:S390X}
; S390X: load32 arg0
; S390X: load32 arg0
; S390X: store32 arg0
; S390X: store32 arg0

define void @volatile_count_kept(ptr %p) nounwind {
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %p
  store volatile i32 %b, ptr %p
  store volatile i32 %b, ptr %p
  ret void
}
