; A compare and a carry are made before a dynamic allocation, and read after it.
@format = private constant [13 x i8] c"%ld %ld %ld\0A\00"
declare i32 @printf(ptr, ...)

define void @around(i64 %a, i64 %b, i64 %size) noinline "probe-stack"="inline-asm" {
  %fixed = alloca [50000 x i8]
  %less = icmp slt i64 %a, %b
  %sum = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %a, i64 %b)
  %before = select i1 %less, i64 %a, i64 %b
  %dynamic = alloca i8, i64 %size
  %after = select i1 %less, i64 %b, i64 %a
  %carry = extractvalue {i64, i1} %sum, 1
  %carried = zext i1 %carry to i64
  store volatile i8 0, ptr %fixed
  store volatile i8 0, ptr %dynamic
  call i32 (ptr, ...) @printf(ptr @format, i64 %before, i64 %after, i64 %carried)
  ret void
}

define i32 @main() {
  call void @around(i64 1, i64 2, i64 30000)
  call void @around(i64 5, i64 -3, i64 30000)
  call void @around(i64 -3, i64 2, i64 1)
  ret i32 0
}

!llvm.module.flags = !{!0, !1}
!1 = !{i32 1, !"target-abi", !"lp64d"}  ; Only RISC-V reads it.
!0 = !{i32 8, !"PIC Level", i32 2}
