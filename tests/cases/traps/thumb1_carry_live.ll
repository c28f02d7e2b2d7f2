; Required: Nothing that writes C may sit between the adds and the adcs. The constant 1280 takes
; movs + lsls on v6-M, and lsls writes C; so does the unrelated shift.

; RUN: %{every-order:X64}
; X64-DAG: movabsq $5497558138881,
; X64-DAG: movl %{{.*}}, (%rdx)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; THUMB-DAG: adc{{.*}} (carry from adds {{.*}}#1)
; THUMB-DAG: store32 arg3

define i64 @thumb1_carry_live(i64 %n, i32 %m, ptr %p) nounwind {
  %r = add i64 %n, 5497558138881
  %s = shl i32 %m, 3
  store i32 %s, ptr %p
  ret i64 %r
}
