; Allocas whose lives never overlap share a slot, and no later schedule mixes their accesses.

; RUN: %chaindag %s -o - --verify | FileCheck %s
; RUN: %chaindag %s -o %t --stats 2>&1 | FileCheck %s --check-prefix=STATS
; RUN: %chaindag %s -o %t --post-ra-sched=late --print-after=post-ra-sched 2>&1 \
; RUN:   | FileCheck %s --check-prefix=EDGES
; STATS: {{^ *}}7  shared stack slots

target triple = "x86_64-unknown-linux-gnu"

declare void @use(ptr) nounwind
declare ptr @find(ptr) nounwind
declare i32 @setjmp(ptr) returns_twice

; The slot has the size of the largest and the alignment of the strictest.
; CHECK-LABEL: in_turn:
; CHECK: subq $1016, %rsp
define void @in_turn() {
  %a = alloca [500 x i8], align 16
  %b = alloca [1001 x i8]
  %c = alloca [800 x i8]
  call void @llvm.lifetime.start(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  call void @llvm.lifetime.start(ptr %b)
  call void @use(ptr %b)
  call void @llvm.lifetime.end(ptr %b)
  call void @llvm.lifetime.start(ptr %c)
  call void @use(ptr %c)
  call void @llvm.lifetime.end(ptr %c)
  ret void
}

; A life starts at the first use.
; CHECK-LABEL: declared_early:
; CHECK: subq $1000, %rsp
define void @declared_early() {
  %late = alloca [1000 x i8]
  %early = alloca [1000 x i8]
  call void @llvm.lifetime.start(ptr %late)
  call void @llvm.lifetime.start(ptr %early)
  call void @use(ptr %early)
  call void @llvm.lifetime.end(ptr %early)
  call void @use(ptr %late)
  call void @llvm.lifetime.end(ptr %late)
  ret void
}

; An address that was taken before the start may be used at any time after it.
; CHECK-LABEL: taken_before:
; CHECK: subq $2008, %rsp
define void @taken_before() {
  %kept = alloca [1000 x i8]
  %other = alloca [1000 x i8]
  call void @use(ptr %kept)
  call void @llvm.lifetime.start(ptr %kept)
  call void @llvm.lifetime.start(ptr %other)
  call void @use(ptr %other)
  call void @llvm.lifetime.end(ptr %other)
  call void @llvm.lifetime.end(ptr %kept)
  ret void
}

; Both may be live where the arms join, but never at once.
; CHECK-LABEL: either_arm:
; CHECK: subq $1000, %rsp
define void @either_arm(i1 %which) {
  %a = alloca [1000 x i8]
  %b = alloca [1000 x i8]
  br i1 %which, label %left, label %right
left:
  call void @llvm.lifetime.start(ptr %a)
  call void @use(ptr %a)
  br label %join
right:
  call void @llvm.lifetime.start(ptr %b)
  call void @use(ptr %b)
  br label %join
join:
  ret void
}

; %b lives round the back edge, into the next life of %a.
; CHECK-LABEL: round_the_loop:
; CHECK: subq $2000, %rsp
define void @round_the_loop(i1 %again) {
  %a = alloca [1000 x i8]
  %b = alloca [1000 x i8]
  br label %loop
loop:
  call void @llvm.lifetime.start(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  br label %latch
latch:
  call void @llvm.lifetime.start(ptr %b)
  call void @use(ptr %b)
  br i1 %again, label %loop, label %exit
exit:
  call void @llvm.lifetime.end(ptr %b)
  ret void
}

; CHECK-LABEL: never_started:
; CHECK: subq $2008, %rsp
define void @never_started() {
  %a = alloca [1000 x i8]
  %b = alloca [1000 x i8]
  call void @use(ptr %a)
  call void @llvm.lifetime.start(ptr %b)
  call void @use(ptr %b)
  call void @llvm.lifetime.end(ptr %b)
  call void @llvm.lifetime.end(ptr %a)
  ret void
}

; CHECK-LABEL: returns_twice:
; CHECK: subq $2008, %rsp
define void @returns_twice() {
  %a = alloca [1000 x i8]
  %b = alloca [1000 x i8]
  call void @llvm.lifetime.start(ptr %a)
  call i32 @setjmp(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  call void @llvm.lifetime.start(ptr %b)
  call void @use(ptr %b)
  call void @llvm.lifetime.end(ptr %b)
  ret void
}

; The objects and the types differ, yet the store must wait for the load.
; EDGES-LABEL: function @by_name
; EDGES: [[LOAD:n[0-9]+]]: {{.*}} MOV32rm
; EDGES: MOV32mi {{.*}} [[LOAD]] (memory 0)
define i32 @by_name() {
  %a = alloca i32
  %b = alloca float
  call void @llvm.lifetime.start(ptr %a)
  call void @use(ptr %a)
  %old = load i32, ptr %a, !tbaa !3
  call void @llvm.lifetime.end(ptr %a)
  call void @llvm.lifetime.start(ptr %b)
  store i32 7, ptr %b, !tbaa !4
  call void @use(ptr %b)
  call void @llvm.lifetime.end(ptr %b)
  ret i32 %old
}

; EDGES-LABEL: function @by_pointer
; EDGES: [[LOAD:n[0-9]+]]: {{.*}} MOV32rm
; EDGES: MOV32mi {{.*}} [[LOAD]] (memory 0)
define i32 @by_pointer(i1 %which, ptr %elsewhere) {
  %a = alloca i32
  %b = alloca float
  %to_b = select i1 %which, ptr %b, ptr %elsewhere
  call void @llvm.lifetime.start(ptr %a)
  %to_a = call ptr @find(ptr %a)
  %old = load i32, ptr %to_a, !tbaa !3
  call void @llvm.lifetime.end(ptr %a)
  call void @llvm.lifetime.start(ptr %b)
  store i32 7, ptr %to_b, !tbaa !4
  call void @use(ptr %b)
  call void @llvm.lifetime.end(ptr %b)
  ret i32 %old
}

; An object with a slot of its own keeps its identity.
; EDGES-LABEL: function @apart
; EDGES-NOT: (memory
define i32 @apart() {
  %a = alloca i32
  %b = alloca i32
  %own = alloca i32
  call void @llvm.lifetime.start(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  call void @use(ptr %own)
  %old = load i32, ptr %own
  call void @llvm.lifetime.start(ptr %b)
  store i32 7, ptr %b
  call void @use(ptr %b)
  call void @llvm.lifetime.end(ptr %b)
  ret i32 %old
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
