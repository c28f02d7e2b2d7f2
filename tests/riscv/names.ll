; A name with a dollar, as a C++ lambda has, can be called from assembly.

; RUN: %chaindag -mtriple=riscv64-linux-gnu %s -o - | llvm-mc -triple=riscv64 -filetype=obj -o %t.o
; RUN: llvm-readelf -r %t.o | FileCheck %s
; CHECK: R_RISCV_CALL_PLT {{.*}} _ZN3$_0D2Ev
; CHECK: R_RISCV_CALL_PLT {{.*}} a$b

declare void @"_ZN3$_0D2Ev"()
declare void @"a$b"()

define void @f() {
  call void @"_ZN3$_0D2Ev"()
  tail call void @"a$b"()
  ret void
}
