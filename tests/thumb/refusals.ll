; ARM targets other than static, little-endian Cortex-M are refused by name.

; DEFINE: %{refuse} = not %chaindag %s -o %t

; RUN: %{refuse} -mtriple=armv7a-none-eabi 2>&1 | FileCheck %s --check-prefix=CORE
; RUN: %{refuse} -mtriple=thumbv7r-none-eabi 2>&1 | FileCheck %s --check-prefix=CORE
; RUN: %{refuse} -mtriple=thumbv8.1m.main-none-eabi 2>&1 | FileCheck %s --check-prefix=CORE
; RUN: %{refuse} -mtriple=thumbebv7m-none-eabi 2>&1 | FileCheck %s --check-prefix=CORE
; RUN: %{refuse} -mtriple=thumbv7m-apple-darwin 2>&1 | FileCheck %s --check-prefix=CORE
; CORE: error: {{.*}} is not supported: the ARM back end is for little-endian ARMv6-M, ARMv7-M, ARMv7E-M and ARMv8-M, with ELF

; RUN: %{refuse} -mtriple=thumbv7em-none-eabihf -mattr=+vfp4 2>&1 | FileCheck %s --check-prefix=UNIT
; UNIT: this floating-point unit is not supported: Cortex-M has fpv4-sp-d16, fpv5-sp-d16 or fpv5-d16

; RUN: %{refuse} -mtriple=thumbv7m-none-eabi -relocation-model=pic 2>&1 | FileCheck %s --check-prefix=PIC
; PIC: position-independent code is not supported

; RUN: %{refuse} -mtriple=thumbv7m-none-eabi -mcpu=cortex-a9 2>&1 | FileCheck %s --check-prefix=CPU
; RUN: %{refuse} -mtriple=thumbv7m-none-eabi -mcpu=cortex-m99 2>&1 | FileCheck %s --check-prefix=CPU
; CPU: the CPU 'cortex-{{a9|m99}}' is not supported

; RUN: %{refuse} -mtriple=thumbv7m-none-eabi -mattr=+reserve-r9 2>&1 | FileCheck %s --check-prefix=FEATURE
; FEATURE: the feature +reserve-r9 is not supported

define void @f() nounwind {
  ret void
}
