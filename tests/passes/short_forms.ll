; RUN: %chaindag --verify %s -o - | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare void @use(ptr)
declare void @use_number(i32)

; CHECK-LABEL: argument_stays_where_it_is:
; CHECK: movq %rdi, %rbx
; CHECK-NEXT: callq use
; CHECK-NEXT: movq %rbx, %rdi
; CHECK-NEXT: callq use
define void @argument_stays_where_it_is(ptr %p) nounwind {
  call void @use(ptr %p)
  call void @use(ptr %p)
  ret void
}

; CHECK-LABEL: count_sets_the_zero_flag:
; CHECK: movl (%rdi), [[COUNT:%e..]]
; CHECK-NEXT: decl [[COUNT]]
; CHECK-NEXT: movl [[COUNT]], (%rdi)
; CHECK-NEXT: j{{n?e}}
define void @count_sets_the_zero_flag(ptr %p) nounwind {
entry:
  %old = load i32, ptr %p
  %new = add i32 %old, -1
  store i32 %new, ptr %p
  %last = icmp eq i32 %new, 0
  br i1 %last, label %free, label %done
free:
  call void @use(ptr %p)
  br label %done
done:
  ret void
}

; The sum may overflow, so its flags do not give its order.
; CHECK-LABEL: sum_does_not_give_the_sign:
; CHECK: testl
define i1 @sum_does_not_give_the_sign(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %positive = icmp sgt i32 %sum, 0
  ret i1 %positive
}

; CHECK-LABEL: tests_one_byte:
; CHECK: testb $8, (%rdi)
define i1 @tests_one_byte(ptr %p) {
  %word = load i32, ptr %p
  %bit = and i32 %word, 8
  %set = icmp ne i32 %bit, 0
  ret i1 %set
}

; CHECK-LABEL: volatile_keeps_its_width:
; CHECK: testl $8, (%rdi)
define i1 @volatile_keeps_its_width(ptr %p) {
  %word = load volatile i32, ptr %p
  %bit = and i32 %word, 8
  %set = icmp ne i32 %bit, 0
  ret i1 %set
}

; CHECK-LABEL: multiplies_low_halves:
; CHECK-NOT: pand
; CHECK: pshufd
; CHECK-NEXT: pmuludq
; CHECK-NOT: pmuludq
; CHECK: retq
define <2 x i64> @multiplies_low_halves(<2 x i64> %a) {
  %low = and <2 x i64> %a, splat (i64 4294967295)
  %words = bitcast <2 x i64> %a to <4 x i32>
  %odd = and <4 x i32> %words, <i32 0, i32 -1, i32 poison, i32 -1>
  %moved = shufflevector <4 x i32> %odd, <4 x i32> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 0>
  %high = bitcast <4 x i32> %moved to <2 x i64>
  %product = mul <2 x i64> %low, %high
  ret <2 x i64> %product
}

; CHECK-LABEL: multiplies_by_shifting:
; CHECK-NOT: imul
; CHECK: shll $5
define i32 @multiplies_by_shifting(i32 %a) {
  %product = mul i32 %a, 33
  ret i32 %product
}

; CHECK-LABEL: multiplies_for_size:
; CHECK: imull $33
define i32 @multiplies_for_size(i32 %a) optsize {
  %product = mul i32 %a, 33
  ret i32 %product
}

; CHECK-LABEL: root_waits_for_no_other_register:
; CHECK: sqrtsd [[ROOT:%xmm[0-9]+]], [[ROOT]]
define double @root_waits_for_no_other_register(double %unused, double %a) {
  %root = call double @llvm.sqrt.f64(double %a)
  ret double %root
}
