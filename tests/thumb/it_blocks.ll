; On Thumb-2, selects and short branches become IT blocks. Where a join holds two `nop`s, they keep
; layout from copying it into the arms.

; RUN: %v7m %s -o - | FileCheck %s

; CHECK-LABEL: one_select:
; CHECK:      cmp r2, r3
; CHECK-NEXT: it {{lt|ge}}
; CHECK-NEXT: mov{{lt|ge}}
; CHECK-NOT:  {{^[[:space:]]it}}
define i32 @one_select(i32 %a, i32 %b, i32 %x, i32 %y) nounwind {
  %less = icmp slt i32 %x, %y
  %r = select i1 %less, i32 %a, i32 %b
  ret i32 %r
}

; CHECK-LABEL: neighbours_share_a_block:
; CHECK:      it{{[te]}} {{eq|ne}}
; CHECK-NEXT: mov{{eq|ne}}
; CHECK-NEXT: mov{{eq|ne}}
; CHECK-NOT:  {{^[[:space:]]it}}
define i64 @neighbours_share_a_block(i64 %a, i64 %b, i32 %x) nounwind {
  %zero = icmp eq i32 %x, 0
  %r = select i1 %zero, i64 %a, i64 %b
  ret i64 %r
}

; CHECK-LABEL: triangle:
; CHECK:      it eq
; CHECK-NEXT: streq r1, [r0]
; CHECK:      str r2, [r0, #4]
define void @triangle(ptr %p, i32 %a, i32 %b) nounwind {
  %same = icmp eq i32 %a, %b
  br i1 %same, label %then, label %join
then:
  store volatile i32 %a, ptr %p
  br label %join
join:
  %q = getelementptr i32, ptr %p, i32 1
  store volatile i32 %b, ptr %q
  call void asm sideeffect "nop", ""()
  call void asm sideeffect "nop", ""()
  ret void
}

; CHECK-LABEL: diamond:
; CHECK:     ite {{eq|ne}}
; CHECK-DAG: streq r2, [r0]
; CHECK-DAG: strne r3, [r1]
define void @diamond(ptr %p, ptr %q, i32 %a, i32 %b) nounwind {
  %same = icmp eq i32 %a, %b
  br i1 %same, label %then, label %else
then:
  store volatile i32 %a, ptr %p
  br label %join
else:
  store volatile i32 %b, ptr %q
  br label %join
join:
  call void asm sideeffect "nop", ""()
  call void asm sideeffect "nop", ""()
  ret void
}

; CHECK-LABEL: unconditional_volatile_load_stays_outside:
; CHECK-NOT: {{^[[:space:]]it}}
; CHECK:     ldr {{r[0-9]+}}, [r0]
; CHECK:     it {{eq|ne}}
; CHECK-NOT: ldr
define i32 @unconditional_volatile_load_stays_outside(ptr %p, i32 %a, i32 %b) nounwind {
  %device = load volatile i32, ptr %p
  %same = icmp eq i32 %a, %b
  %r = select i1 %same, i32 %device, i32 %a
  ret i32 %r
}
