; Each function and variable can have a section of its own. A function's literals stay in it.

; RUN: %v6m %s -function-sections -data-sections -o - | FileCheck %s
; RUN: %v7m %s -function-sections -data-sections -o - | FileCheck %s

; CHECK:     .section .text.first,"ax",%progbits
; CHECK-NOT: .section
; CHECK:     .long counter
define ptr @first() nounwind {
  ret ptr @counter
}

; CHECK:     .section .text.second,"ax",%progbits
; CHECK-NOT: .section
; CHECK:     .long counter
define ptr @second() nounwind {
  ret ptr @counter
}

; CHECK: .section .ramfunc,"ax",%progbits
; CHECK: placed:
define void @placed() nounwind section ".ramfunc" {
  ret void
}

; CHECK: .section .bss.counter,"aw",%nobits
@counter = global i32 0
