; The links of a carry chain are not glued, yet nothing that writes the flags comes between them.

; RUN: %chaindag --print-after=build %s -o %t 2>&1 | FileCheck %s --check-prefix=DAG
; DAG-NOT: glue = {{addc|adde}}
; DAG: i16,flags = addc
; DAG: i16,flags = adde

; RUN: %chaindag --verify %s -o - | FileCheck %s
; RUN: %chaindag --verify --random-schedule=1 --post-ra-sched=late %s -o - | FileCheck %s
; RUN: %chaindag --verify --random-schedule=2 --max-registers=4 %s -o - | FileCheck %s
; CHECK: add r
; CHECK-NOT: {{eor|sub|inc|dec|cp|lsl|adiw|sbiw}}
; CHECK: adc r
; CHECK-NOT: {{eor|sub|inc|dec|cp|lsl|adiw|sbiw}}
; CHECK: adc r
; CHECK-NOT: {{eor|sub|inc|dec|cp|lsl|adiw|sbiw}}
; CHECK: adc r

target triple = "avr"

@a = global i8 0
@b = global i8 0

define i32 @sum(i32 %x, i32 %y, i8 %p, i8 %q) {
  %sum = add i32 %x, %y
  %mixed = xor i8 %p, %q
  %apart = sub i8 %p, %q
  store i8 %mixed, ptr @a
  store i8 %apart, ptr @b
  ret i32 %sum
}
