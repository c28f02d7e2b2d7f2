; What the RISC-V back end lacks is refused by name.

; DEFINE: %{refuse} = not %chaindag %s -mtriple=riscv32 -o %t

; RUN: %{refuse} -mattr=+f,+save-restore 2>&1 | FileCheck %s --check-prefix=FEATURE
; FEATURE: the feature +save-restore is not supported

; RUN: %{refuse} -mattr=+f,+reserve-x10 2>&1 | FileCheck %s --check-prefix=RESERVED
; RESERVED: reserving x10 is not supported

; RUN: %{refuse} -mcpu=sifive-u74 2>&1 | FileCheck %s --check-prefix=CPU
; CPU: 'sifive-u74' is no RV32 processor

; RUN: %{refuse} 2>&1 | FileCheck %s --check-prefix=ABI
; ABI: the ABI 'ilp32f' does not suit rv32i

; RUN: %{refuse} -mattr=+f 2>&1 | FileCheck %s --check-prefix=HANDLER
; HANDLER: unsupported: the attribute "interrupt"

define void @f() "interrupt"="rnmi" {
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"target-abi", !"ilp32f"}
