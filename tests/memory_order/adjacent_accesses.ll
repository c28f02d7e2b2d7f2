; What merging makes of each machine's byte order and alignment.

; RUN: %chaindag -mtriple=x86_64-linux-gnu --verify %s -o - | FileCheck %s --check-prefix=X64
; RUN: %chaindag -mtriple=s390x-linux-gnu --verify %s -o - | FileCheck %s --check-prefix=S390X
; RUN: %chaindag -mtriple=thumbv7m-none-eabi --verify %s -o - | FileCheck %s --check-prefix=V7M
; RUN: %chaindag -mtriple=thumbv6m-none-eabi --verify %s -o - | FileCheck %s --check-prefix=V6M

; X64-LABEL: read_big_endian:
; X64: movl (%rdi), %eax
; X64-NEXT: bswapl %eax
; S390X-LABEL: read_big_endian:
; S390X: llgf %r2, 0(%r2)
; S390X-NEXT: br %r14
; V7M-LABEL: read_big_endian:
; V7M: ldr r0, [r0]
; V7M: rev r0, r0
; V6M-LABEL: read_big_endian:
; V6M-COUNT-4: ldrb
define i64 @read_big_endian(ptr %p) nounwind {
  %p1 = getelementptr i8, ptr %p, i32 1
  %p2 = getelementptr i8, ptr %p, i32 2
  %p3 = getelementptr i8, ptr %p, i32 3
  %b0 = load i8, ptr %p
  %b1 = load i8, ptr %p1
  %b2 = load i8, ptr %p2
  %b3 = load i8, ptr %p3
  %w0 = zext i8 %b0 to i64
  %w1 = zext i8 %b1 to i64
  %w2 = zext i8 %b2 to i64
  %w3 = zext i8 %b3 to i64
  %s0 = shl i64 %w0, 24
  %s1 = shl i64 %w1, 16
  %s2 = shl i64 %w2, 8
  %two = or disjoint i64 %s0, %s1
  %three = or disjoint i64 %two, %s2
  %four = or i64 %three, %w3
  ret i64 %four
}

; X64-LABEL: write_little_endian:
; X64: movl %esi, (%rdi)
; S390X-LABEL: write_little_endian:
; S390X: strv %r3, 0(%r2)
; V7M-LABEL: write_little_endian:
; V7M: str r1, [r0]
; V6M-LABEL: write_little_endian:
; V6M-COUNT-2: strh
define void @write_little_endian(ptr %p, i32 %x) nounwind {
  %p1 = getelementptr i8, ptr %p, i32 1
  %p2 = getelementptr i8, ptr %p, i32 2
  %p3 = getelementptr i8, ptr %p, i32 3
  %s1 = lshr i32 %x, 8
  %s2 = lshr i32 %x, 16
  %s3 = ashr i32 %x, 24
  %b0 = trunc i32 %x to i8
  %b1 = trunc i32 %s1 to i8
  %b2 = trunc i32 %s2 to i8
  %b3 = trunc i32 %s3 to i8
  store i8 %b0, ptr %p, align 2
  store i8 %b1, ptr %p1
  store i8 %b2, ptr %p2, align 2
  store i8 %b3, ptr %p3
  ret void
}

; X64-LABEL: initialise:
; X64-DAG: movups %xmm0, (%rdi)
; X64-DAG: movl $67305985, 16(%rdi)
; X64-NOT: mov
define void @initialise(ptr %p) nounwind {
  %p4 = getelementptr i8, ptr %p, i32 4
  %p8 = getelementptr i8, ptr %p, i32 8
  %p16 = getelementptr i8, ptr %p, i32 16
  store i64 0, ptr %p8
  store i32 0, ptr %p
  store float 0.0, ptr %p4
  store <4 x i8> <i8 1, i8 2, i8 3, i8 4>, ptr %p16
  ret void
}
