; RUN: toy16-cc --verify %s -o - | FileCheck %s
; RUN: toy16-cc --verify --random-schedule=7 %s -o - | FileCheck --check-prefix=RANDOM %s

target triple = "msp430"

; The result is tied to the arm that is kept, so nothing else is needed.
; CHECK-LABEL: smaller:
; CHECK-NEXT: VCMP %v0, %v1
; CHECK-NEXT: WHERELT
; CHECK-NEXT: VMOV %v1, %v0
; CHECK-NEXT: ENDWHERE
; CHECK-NEXT: RET
define <8 x i16> @smaller(<8 x i16> %a, <8 x i16> %b) {
  %c = icmp slt <8 x i16> %b, %a
  %r = select <8 x i1> %c, <8 x i16> %b, <8 x i16> %a
  ret <8 x i16> %r
}

; CHECK-LABEL: arithmetic_in_the_block:
; CHECK-NEXT: VCMP
; CHECK-NEXT: WHERECRY
; CHECK-NEXT: VSUB %v1, %v0, %v0
; CHECK-NEXT: ENDWHERE
define <8 x i16> @arithmetic_in_the_block(<8 x i16> %a, <8 x i16> %b) {
  %c = icmp ugt <8 x i16> %a, %b
  %d = sub <8 x i16> %a, %b
  %r = select <8 x i1> %c, <8 x i16> %d, <8 x i16> %a
  ret <8 x i16> %r
}

; CHECK-LABEL: inverse_swaps_the_arms:
; CHECK-NEXT: VCMP
; CHECK-NEXT: WHEREEQ
; CHECK-NEXT: VMOV %v2, %v0
define <8 x i16> @inverse_swaps_the_arms(<8 x i16> %a, <8 x i16> %b, <8 x i16> %x) {
  %c = icmp ne <8 x i16> %a, %b
  %r = select <8 x i1> %c, <8 x i16> %a, <8 x i16> %x
  ret <8 x i16> %r
}

; Each select needs the other's tied input, and a store lies between them.
; CHECK-LABEL: neighbours_share_a_block:
; CHECK: WHERELT
; CHECK-NEXT: VMOV
; CHECK-NEXT: VMOV
; CHECK-NEXT: ENDWHERE
; CHECK-NOT: WHERE
; CHECK: RET
; RANDOM-LABEL: neighbours_share_a_block:
; RANDOM: ENDWHERE
; RANDOM-NOT: WHERE
; RANDOM: RET
define void @neighbours_share_a_block(ptr %p, ptr %q) {
  %a = load <8 x i16>, ptr %p
  %b = load <8 x i16>, ptr %q
  %c = icmp slt <8 x i16> %a, %b
  %low = select <8 x i1> %c, <8 x i16> %a, <8 x i16> %b
  store <8 x i16> %low, ptr %p
  %high = select <8 x i1> %c, <8 x i16> %b, <8 x i16> %a
  store <8 x i16> %high, ptr %q
  ret void
}
