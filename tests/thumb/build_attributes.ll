; An object says which core it needs, and how it aligns the stack.

; RUN: %v6m %s -filetype=obj -o - | llvm-readobj -A - | FileCheck %s -DARCH=v6S-M -DISA=Thumb-1 -DUNALIGNED='Not Permitted'
; RUN: %v7m %s -filetype=obj -o - | llvm-readobj -A - | FileCheck %s -DARCH=v7 -DISA=Thumb-2 -DUNALIGNED=v6-style
; RUN: %v7m %s -mcpu=cortex-m4 -mattr=+strict-align -filetype=obj -o - | llvm-readobj -A - \
; RUN:   | FileCheck %s -DARCH=v7E-M -DISA=Thumb-2 -DUNALIGNED='Not Permitted'

; CHECK:      TagName: CPU_arch
; CHECK-NEXT: Description: ARM [[ARCH]]{{$}}
; CHECK:      TagName: CPU_arch_profile
; CHECK-NEXT: Description: Microcontroller
; CHECK:      TagName: THUMB_ISA_use
; CHECK-NEXT: Description: [[ISA]]
; CHECK:      TagName: ABI_align_needed
; CHECK-NEXT: Description: 8-byte alignment
; CHECK:      TagName: ABI_align_preserved
; CHECK-NEXT: Description: 8-byte data alignment
; CHECK:      TagName: CPU_unaligned_access
; CHECK-NEXT: Description: [[UNALIGNED]]

define void @f() nounwind {
  ret void
}
