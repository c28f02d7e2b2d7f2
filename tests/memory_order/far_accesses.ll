; Volatile and atomic accesses that no offset from the stack pointer reaches pass the order checker.

; RUN: %chaindag --verify -mtriple=thumbv6m-none-eabi %s -o - | FileCheck %s
; RUN: %chaindag --verify -mtriple=thumbv6m-none-eabi -O0 %s -o - | FileCheck %s
; RUN: %chaindag --verify -mtriple=thumbv7m-none-eabi %s -o - | FileCheck %s
; RUN: %chaindag --verify -mtriple=thumbv7m-none-eabi -O0 %s -o - | FileCheck %s
; RUN: %chaindag --verify -mtriple=s390x-linux-gnu %s -o - | FileCheck %s
; RUN: %chaindag --verify -mtriple=s390x-linux-gnu -O0 %s -o - | FileCheck %s
; RUN: %chaindag --verify -mtriple=x86_64-linux-gnu %s -o - | FileCheck %s
; RUN: %chaindag --verify -mtriple=x86_64-linux-gnu -O0 %s -o - | FileCheck %s
; CHECK: far:

declare void @use(ptr)

define void @far() {
  %buffer = alloca [1100000 x i8], align 8
  %at2000 = getelementptr i8, ptr %buffer, i32 2000
  %i8.2000 = load volatile i8, ptr %at2000, align 8
  store volatile i8 %i8.2000, ptr %at2000, align 8
  %i16.2000 = load volatile i16, ptr %at2000, align 8
  store volatile i16 %i16.2000, ptr %at2000, align 8
  %i32.2000 = load volatile i32, ptr %at2000, align 8
  store volatile i32 %i32.2000, ptr %at2000, align 8
  %i64.2000 = load volatile i64, ptr %at2000, align 8
  store volatile i64 %i64.2000, ptr %at2000, align 8
  %double.2000 = load volatile double, ptr %at2000, align 8
  store volatile double %double.2000, ptr %at2000, align 8
  %atomic.2000 = load atomic i32, ptr %at2000 acquire, align 4
  store atomic i32 %atomic.2000, ptr %at2000 seq_cst, align 4
  atomicrmw add ptr %at2000, i32 1 monotonic
  %at5000 = getelementptr i8, ptr %buffer, i32 5000
  %i8.5000 = load volatile i8, ptr %at5000, align 8
  store volatile i8 %i8.5000, ptr %at5000, align 8
  %i16.5000 = load volatile i16, ptr %at5000, align 8
  store volatile i16 %i16.5000, ptr %at5000, align 8
  %i32.5000 = load volatile i32, ptr %at5000, align 8
  store volatile i32 %i32.5000, ptr %at5000, align 8
  %i64.5000 = load volatile i64, ptr %at5000, align 8
  store volatile i64 %i64.5000, ptr %at5000, align 8
  %double.5000 = load volatile double, ptr %at5000, align 8
  store volatile double %double.5000, ptr %at5000, align 8
  %atomic.5000 = load atomic i32, ptr %at5000 acquire, align 4
  store atomic i32 %atomic.5000, ptr %at5000 seq_cst, align 4
  atomicrmw add ptr %at5000, i32 1 monotonic
  %at1000000 = getelementptr i8, ptr %buffer, i32 1000000
  %i8.1000000 = load volatile i8, ptr %at1000000, align 8
  store volatile i8 %i8.1000000, ptr %at1000000, align 8
  %i16.1000000 = load volatile i16, ptr %at1000000, align 8
  store volatile i16 %i16.1000000, ptr %at1000000, align 8
  %i32.1000000 = load volatile i32, ptr %at1000000, align 8
  store volatile i32 %i32.1000000, ptr %at1000000, align 8
  %i64.1000000 = load volatile i64, ptr %at1000000, align 8
  store volatile i64 %i64.1000000, ptr %at1000000, align 8
  %double.1000000 = load volatile double, ptr %at1000000, align 8
  store volatile double %double.1000000, ptr %at1000000, align 8
  %atomic.1000000 = load atomic i32, ptr %at1000000 acquire, align 4
  store atomic i32 %atomic.1000000, ptr %at1000000 seq_cst, align 4
  atomicrmw add ptr %at1000000, i32 1 monotonic
  call void @use(ptr %buffer)
  ret void
}
