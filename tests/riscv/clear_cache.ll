; On Linux, only the kernel can make every core see new code.

; RUN: %chaindag -mtriple=riscv64-linux-gnu %s -o - | FileCheck %s --check-prefix=LINUX
; LINUX: li a2, 0
; LINUX: call __riscv_flush_icache
; RUN: %chaindag -mtriple=riscv32-unknown-elf %s -o - | FileCheck %s --check-prefix=BARE
; BARE: call __clear_cache

define void @flush(ptr %begin, ptr %end) {
  call void @llvm.clear_cache(ptr %begin, ptr %end)
  ret void
}
