; RUN: %chaindag -mtriple=x86_64-linux-gnu --verify %s -o - | FileCheck %s --check-prefixes=CHECK,X86
; RUN: %chaindag -mtriple=riscv64-linux-gnu --verify %s -o - | FileCheck %s --check-prefixes=CHECK,RISCV
; RUN: %chaindag -mtriple=thumbv7m-none-eabi --verify %s -o - | FileCheck %s --check-prefixes=CHECK,THUMB

declare void @use(ptr)

; The way out that calls nothing saves nothing.
; CHECK-LABEL: early_return:
; X86-NOT: push
; X86: j{{n?e}}
; X86: pushq %rbx
; RISCV-NOT: sp
; RISCV: b{{eq|ne}}
; RISCV: sd ra
; THUMB-NOT: push
; THUMB: {{cbn?z|b(eq|ne)}}
; THUMB: push
define void @early_return(ptr %p) nounwind {
entry:
  %none = icmp eq ptr %p, null
  br i1 %none, label %done, label %work
work:
  call void @use(ptr %p)
  call void @use(ptr %p)
  br label %done
done:
  ret void
}

; CHECK-LABEL: leaf_uses_the_red_zone:
; X86-NOT: sub
; X86: movl %edi, -{{[0-9]+}}(%rsp)
; X86-NEXT: ret
define void @leaf_uses_the_red_zone(i32 %x) nounwind {
  %slot = alloca i32
  store volatile i32 %x, ptr %slot
  ret void
}

; CHECK-LABEL: kernel_has_no_red_zone:
; X86-NOT: -{{[0-9]+}}(%rsp)
; X86: ret
define void @kernel_has_no_red_zone(i32 %x) nounwind noredzone {
  %slot = alloca i32
  store volatile i32 %x, ptr %slot
  ret void
}

; CHECK-LABEL: too_large_for_the_red_zone:
; X86: subq
define void @too_large_for_the_red_zone(i32 %x) nounwind {
  %slot = alloca [40 x i32]
  store volatile i32 %x, ptr %slot
  ret void
}
