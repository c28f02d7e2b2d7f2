; Required: y is read BEFORE the release store, although the globals are distinct.

; RUN: %{every-order:X64}
; X64: y(%rip)
; X64-DAG: movl $1, x(%rip)
; X64-DAG: z(%rip)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: load32 y
; V7M-DAG: dmb sy (after y{{(, z)?}})
; RV-DAG: fence rw, rw (after y{{(, z)?}})
; RISC-DAG: store32 x = 1
; RISC-DAG: store32 z

; RUN: %{every-order:S390X}
; S390X: load32 y
; S390X-DAG: store32 x = 1
; S390X-DAG: store32 z

@x = dso_local global i32 0, align 4
@y = dso_local global i32 0, align 4
@z = dso_local global i32 0, align 4

define void @release_store_no_sink() nounwind {
  %a = load i32, ptr @y
  store atomic i32 1, ptr @x release, align 4
  %r = add i32 %a, 5
  store i32 %r, ptr @z
  ret void
}
