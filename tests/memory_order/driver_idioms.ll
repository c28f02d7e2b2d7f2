; RUN: %chaindag --verify %s -o - | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: polls_a_pin:
; CHECK: testl %esi, (%rdi)
define i1 @polls_a_pin(ptr %port, i32 %mask) {
  %pins = load volatile i32, ptr %port
  %pin = and i32 %pins, %mask
  %high = icmp ne i32 %pin, 0
  ret i1 %high
}

; CHECK-LABEL: ring_is_full:
; CHECK: cmpw (%rdi), %{{[a-z]+}}
define i1 @ring_is_full(ptr %tail, i16 %head) {
  %sum = add i16 %head, 1
  %next = and i16 %sum, 63
  %seen = load volatile i16, ptr %tail
  %full = icmp eq i16 %next, %seen
  ret i1 %full
}

; CHECK-LABEL: wider_mask_is_compared_whole:
; CHECK: movzwl (%rdi)
; CHECK: cmpl
define i1 @wider_mask_is_compared_whole(ptr %p, i32 %x) {
  %masked = and i32 %x, 131071
  %narrow = load i16, ptr %p
  %wide = zext i16 %narrow to i32
  %same = icmp eq i32 %masked, %wide
  ret i1 %same
}

; CHECK-LABEL: highest_bit:
; CHECK: bsrl
; CHECK-NEXT: retq
define i32 @highest_bit(i32 %x) {
  %zeros = call i32 @llvm.ctlz.i32(i32 %x, i1 true)
  %bit = xor i32 %zeros, 31
  ret i32 %bit
}

; CHECK-LABEL: branches_on_each_boolean:
; CHECK-NOT: set
; CHECK: retq
define void @branches_on_each_boolean(i1 zeroext %ok, i32 %left, ptr %device) {
  %more = icmp ugt i32 %left, 4
  %both = and i1 %ok, %more
  br i1 %both, label %send, label %done
send:
  store volatile i32 %left, ptr %device
  br label %done
done:
  ret void
}

; CHECK-LABEL: returns_from_both_arms:
; CHECK-NOT: jmp
; CHECK: retq
; CHECK-NOT: jmp
; CHECK: retq
define void @returns_from_both_arms(i1 %high, ptr %set, ptr %clear) {
  br i1 %high, label %raise, label %lower
raise:
  store volatile i32 1, ptr %set
  br label %done
lower:
  store volatile i32 2, ptr %clear
  br label %done
done:
  ret void
}

; CHECK-LABEL: offset_reaches_an_atomic:
; CHECK: lock cmpxchgl %{{[a-z]+}}, 8(%rdi)
define void @offset_reaches_an_atomic(ptr %server, i32 %level) {
  %peak = getelementptr i8, ptr %server, i64 8
  %seen = load atomic i32, ptr %peak monotonic, align 4
  %is_higher = icmp ult i32 %seen, %level
  br i1 %is_higher, label %raise, label %done
raise:
  cmpxchg ptr %peak, i32 %seen, i32 %level monotonic monotonic
  br label %done
done:
  ret void
}

; CHECK-LABEL: drops_a_reference:
; CHECK: lock subl $1, (%rdi)
; CHECK-NEXT: sete
define i1 @drops_a_reference(ptr %count) {
  %old = atomicrmw sub ptr %count, i32 1 acq_rel
  %last = icmp eq i32 %old, 1
  ret i1 %last
}

; CHECK-LABEL: flags_of_an_atomic_are_never_saved:
; CHECK-NOT: pushf
; CHECK: retq
define i1 @flags_of_an_atomic_are_never_saved(ptr %count, ptr %total) {
  %old = atomicrmw sub ptr %count, i32 1 acq_rel
  %before = atomicrmw add ptr %total, i32 3 acq_rel
  %last = icmp eq i32 %old, 1
  ret i1 %last
}

; CHECK-LABEL: exchange_has_compared:
; CHECK: lock cmpxchgl
; CHECK-NEXT: sete
define i1 @exchange_has_compared(ptr %p, i32 %old, i32 %new) {
  %pair = cmpxchg ptr %p, i32 %old, i32 %new seq_cst seq_cst
  %done = extractvalue { i32, i1 } %pair, 1
  ret i1 %done
}

; CHECK-LABEL: counts_down:
; CHECK: nop
; CHECK: decl
; CHECK-NEXT: jne
define void @counts_down(i32 %turns) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %turns
  call void asm sideeffect "nop", "~{flags}"()
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: returns_what_it_branched_on:
; CHECK-NOT: set
; CHECK: .size
define zeroext i1 @returns_what_it_branched_on(i32 %level, ptr %device) {
  %fits = icmp ult i32 %level, 32
  br i1 %fits, label %send, label %done
send:
  store volatile i32 %level, ptr %device
  br label %done
done:
  ret i1 %fits
}

; CHECK-LABEL: carries_a_second:
; CHECK: cmpl $1000000000, %esi
; CHECK: sbbl $-1,
define i32 @carries_a_second(i32 %seconds, i32 %nanoseconds) {
  %over = icmp ugt i32 %nanoseconds, 999999999
  %one = zext i1 %over to i32
  %sum = add i32 %seconds, %one
  ret i32 %sum
}

; CHECK-LABEL: borrows:
; CHECK: sbbq $0,
; CHECK: adcq $-1,
define i64 @borrows(i64 %n, i32 %a, i32 %b, i32 %c) {
  %below = icmp ult i32 %a, %b
  %first = zext i1 %below to i64
  %less = sub i64 %n, %first
  %not_below = icmp uge i32 %a, %c
  %second = zext i1 %not_below to i64
  %least = sub i64 %less, %second
  ret i64 %least
}
