; Required: The second read of y stays AFTER the acquire load and must not reuse the first.

; RUN: %{every-order:X64}
; X64-DAG: y(%rip)
; X64-DAG: x(%rip)
; X64: y(%rip)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC-DAG: load32 y
; RISC-DAG: load32 x
; V7M-DAG: dmb sy (after x
; RV-DAG: fence rw, rw (after x
; RISC: load32 y

; RUN: %{every-order:S390X}
; S390X-DAG: load32 y
; S390X-DAG: load32 x
; S390X: load32 y

@x = dso_local global i32 0, align 4
@y = dso_local global i32 0, align 4

define i32 @acquire_load_no_hoist() nounwind {
  %a = load i32, ptr @y
  %b = load atomic i32, ptr @x acquire, align 4
  %c = load i32, ptr @y
  %s = xor i32 %a, %b
  %r = sub i32 %c, %s
  ret i32 %r
}
