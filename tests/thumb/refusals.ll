; ARM targets other than soft-float, static, little-endian Cortex-M are refused by name.

; DEFINE: %{refuse} = not %chaindag %s -o %t

; RUN: %{refuse} -mtriple=armv7a-none-eabi 2>&1 | FileCheck %s --check-prefix=CORE
; RUN: %{refuse} -mtriple=thumbv7r-none-eabi 2>&1 | FileCheck %s --check-prefix=CORE
; RUN: %{refuse} -mtriple=thumbv8m.main-none-eabi 2>&1 | FileCheck %s --check-prefix=CORE
; RUN: %{refuse} -mtriple=thumbebv7m-none-eabi 2>&1 | FileCheck %s --check-prefix=CORE
; RUN: %{refuse} -mtriple=thumbv7m-apple-darwin 2>&1 | FileCheck %s --check-prefix=CORE
; CORE: error: {{.*}} is not supported: the ARM back end is for little-endian ARMv6-M, ARMv7-M and ARMv7E-M, with ELF

; RUN: %{refuse} -mtriple=thumbv7em-none-eabihf 2>&1 | FileCheck %s --check-prefix=HARD-FLOAT
; HARD-FLOAT: {{.*}}-eabihf is not supported: floats are passed only by the soft-float ABI

; RUN: %{refuse} -mtriple=thumbv7m-none-eabi -relocation-model=pic 2>&1 | FileCheck %s --check-prefix=PIC
; PIC: position-independent code is not supported

; RUN: %{refuse} -mtriple=thumbv7m-none-eabi -mcpu=cortex-a9 2>&1 | FileCheck %s --check-prefix=CPU
; RUN: %{refuse} -mtriple=thumbv7m-none-eabi -mcpu=cortex-m99 2>&1 | FileCheck %s --check-prefix=CPU
; CPU: the CPU 'cortex-{{a9|m99}}' is not supported

; RUN: %{refuse} -mtriple=thumbv7m-none-eabi -mattr=+execute-only 2>&1 | FileCheck %s --check-prefix=FEATURE
; FEATURE: the feature +execute-only is not supported

define void @f() nounwind {
  ret void
}
