; RUN: %chaindag --verify %s -o - | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: product_waits_for_the_branch:
; CHECK-NOT: imul
; CHECK: j{{n?e}}
; CHECK: imull $77
define i32 @product_waits_for_the_branch(ptr %p, i32 %x) nounwind {
entry:
  %product = mul i32 %x, 77
  %none = icmp eq ptr %p, null
  br i1 %none, label %done, label %use
use:
  store i32 %product, ptr %p
  br label %done
done:
  ret i32 0
}

; CHECK-LABEL: nothing_sinks_into_a_loop:
; CHECK: imull $77
; CHECK: .LBB
; CHECK-NOT: imul
; CHECK: .size
define void @nothing_sinks_into_a_loop(ptr %p, i32 %x) nounwind {
entry:
  %product = mul i32 %x, 77
  br label %loop
loop:
  %seen = load volatile i32, ptr %p
  %rare = icmp eq i32 %seen, 0
  br i1 %rare, label %use, label %loop, !prof !{!"branch_weights", i32 1, i32 1000}
use:
  store volatile i32 %product, ptr %p
  br label %loop
}

declare void @take(i32, ptr)

; CHECK-LABEL: only_a_pointer_is_copied_whole:
; CHECK-DAG: movl %edi, [[NUMBER:%[a-z0-9]+]]
; CHECK-DAG: movq %rsi, [[POINTER:%[a-z0-9]+]]
; CHECK: callq take
; CHECK-DAG: movl [[NUMBER]], %edi
; CHECK-DAG: movq [[POINTER]], %rsi
define void @only_a_pointer_is_copied_whole(i32 %x, ptr %p) nounwind optsize {
  call void @take(i32 %x, ptr %p)
  call void @take(i32 %x, ptr %p)
  ret void
}
