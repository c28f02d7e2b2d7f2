; Two objects share a slot. The last load of one binds only those stores to the other that reach
; its bytes, and the order checker knows as much.

; DEFINE: %{compile} = %chaindag %s -o - --verify --post-ra-sched=late
; RUN: %{compile} --random-schedule=3 | FileCheck %s
; RUN: %{compile} --random-schedule=5 | FileCheck %s
; RUN: %{compile} --random-schedule=6 | FileCheck %s

; CHECK: call{{.*}} fill
; CHECK: movq [[LOW:[0-9]*\(%rsp\)]], %r
; CHECK: movq $2, [[LOW]]

target triple = "x86_64-unknown-linux-gnu"

declare void @fill(ptr)

define i64 @in_turn() nounwind {
  %a = alloca [16 x i8], align 8
  %b = alloca [16 x i8], align 8
  call void @llvm.lifetime.start(ptr %a)
  call void @fill(ptr %a)
  %v = load i64, ptr %a
  call void @llvm.lifetime.end(ptr %a)
  call void @llvm.lifetime.start(ptr %b)
  %high = getelementptr inbounds i8, ptr %b, i64 8
  store i64 1, ptr %high
  store i64 2, ptr %b
  call void @fill(ptr %b)
  call void @llvm.lifetime.end(ptr %b)
  ret i64 %v
}
