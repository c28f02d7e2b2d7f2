; RUN: %chaindag --verify %s -o - | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: made_once:
; CHECK: movabsq $81985529216486895
; CHECK: [[LOOP:\.LBB[0-9_]+]]:
; CHECK-NOT: movabsq
; CHECK: j{{[a-z]+}} [[LOOP]]
define i64 @made_once(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %next, %loop ]
  %next = mul i64 %i, 81985529216486895
  %done = icmp ult i64 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %next
}

; It would take a callee-saved register.
; CHECK-LABEL: not_across_a_call:
; CHECK: [[LOOP:\.LBB[0-9_]+]]:
; CHECK: movabsq $81985529216486895
; CHECK: j{{[a-z]+}} [[LOOP]]
define void @not_across_a_call() {
entry:
  br label %loop
loop:
  %i = call i64 @next()
  %product = mul i64 %i, 81985529216486895
  %done = icmp ult i64 %product, 100
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

declare i64 @next()
