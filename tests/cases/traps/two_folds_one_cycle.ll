; Required: At most one of %a and %b folds into its subtract. Each fold is legal alone; together
; they make a cycle.

; RUN: %{every-order:X64}
; X64-LABEL: two_folds_one_cycle:
; X64-NOT: {{subl [xy](.|[[:space:]])*subl [xy]}}
; X64: retq

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC-DAG: load32 x (access 1)
; RISC-DAG: store32 x = 1 (access 2)
; RISC-DAG: load32 x (access 3)
; RISC-DAG: load32 y (access 1)
; RISC-DAG: store32 y = 2 (access 2)
; RISC-DAG: load32 y (access 3)

; RUN: %{every-order:S390X}
; S390X-DAG: load32 x
; S390X-DAG: load32 y
; S390X-DAG: store32 x = 1
; S390X-DAG: store32 y = 2
; S390X-DAG: load32 x
; S390X-DAG: load32 y
; RUN: %chaindag -mtriple=s390x-linux-gnu %s -o %t.s --stats 2>&1 | FileCheck --check-prefix=FOLDS %s
; FOLDS: {{^ *}}1 folded loads

@x = dso_local global [8 x i32] zeroinitializer
@y = dso_local global [8 x i32] zeroinitializer

define i32 @two_folds_one_cycle(i64 %i, i64 %j, i64 %k) nounwind {
  %xi = getelementptr inbounds i32, ptr @x, i64 %i
  %xj = getelementptr inbounds i32, ptr @x, i64 %j
  %xk = getelementptr inbounds i32, ptr @x, i64 %k
  %yi = getelementptr inbounds i32, ptr @y, i64 %i
  %yj = getelementptr inbounds i32, ptr @y, i64 %j
  %yk = getelementptr inbounds i32, ptr @y, i64 %k
  %a = load i32, ptr %xi
  store i32 1, ptr %xj
  %c = load i32, ptr %xk
  %b = load i32, ptr %yi
  store i32 2, ptr %yj
  %d = load i32, ptr %yk
  %s = sub i32 %c, %b
  %t = sub i32 %d, %a
  %r = xor i32 %s, %t
  ret i32 %r
}
