; Required: Two symbols, one object: the final y is old y + 5. No fusion below the store to other
; (that gives 6). Dropping the dead middle store first would be fine.

; RUN: %{every-order:X64}
; X64: y(%rip), %
; X64: movl $1, other(%rip)
; X64: movl %{{.*}}, y(%rip)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: load32 y
; RISC: store32 other = 1
; RISC: store32 y

; RUN: %{every-order:S390X}
; S390X: load32 y
; S390X: store32 other = 1
; S390X: store32 y

@y = dso_local global i32 0, align 4
@other = dso_local alias i32, ptr @y

define void @rmw_global_alias() nounwind {
  %a = load i32, ptr @y
  store i32 1, ptr @other
  %r = add i32 %a, 5
  store i32 %r, ptr @y
  ret void
}
