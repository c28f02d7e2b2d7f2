; The intrinsics that choose or rearrange lanes. Each line shows four lanes, or four results.
; RUN: %chaindag --verify -relocation-model=pic %s -filetype=obj -o %t.o
; RUN: clang %t.o -o %t && %t | FileCheck %s --match-full-lines

target triple = "x86_64-unknown-linux-gnu"

@format = private constant [13 x i8] c"%d %d %d %d\0A\00"
@a = global <4 x i32> <i32 1, i32 2, i32 3, i32 4>
@b = global <4 x i32> <i32 5, i32 6, i32 7, i32 8>

declare i32 @printf(ptr, ...)

define void @show(<4 x i32> %v) {
  %x = extractelement <4 x i32> %v, i32 0
  %y = extractelement <4 x i32> %v, i32 1
  %z = extractelement <4 x i32> %v, i32 2
  %w = extractelement <4 x i32> %v, i32 3
  call i32 (ptr, ...) @printf(ptr @format, i32 %x, i32 %y, i32 %z, i32 %w)
  ret void
}

; Of the lanes of @b that equal x or y: the first one's index, and the last one's value.
define void @search(i32 %x, i32 %y) {
  %b = load <4 x i32>, ptr @b
  %x1 = insertelement <4 x i32> poison, i32 %x, i32 0
  %xy = insertelement <4 x i32> %x1, i32 %y, i32 1
  %wanted = shufflevector <4 x i32> %xy, <4 x i32> poison, <4 x i32> <i32 0, i32 0, i32 1, i32 1>
  %mask = icmp eq <4 x i32> %b, %wanted
  %first = call i32 @llvm.experimental.cttz.elts(<4 x i1> %mask, i1 false)
  %last = call i32 @llvm.experimental.vector.extract.last.active(<4 x i32> %b, <4 x i1> %mask, i32 -1)
  call i32 (ptr, ...) @printf(ptr @format, i32 %x, i32 %y, i32 %first, i32 %last)
  ret void
}

define void @active(i8 %base, i8 %limit) {
  %mask = call <4 x i1> @llvm.get.active.lane.mask(i8 %base, i8 %limit)
  %lanes = zext <4 x i1> %mask to <4 x i32>
  call void @show(<4 x i32> %lanes)
  ret void
}

define i32 @main() {
  %a = load <4 x i32>, ptr @a
  %b = load <4 x i32>, ptr @b

  ; CHECK: 6 7 1 7
  call void @search(i32 6, i32 7)
  ; CHECK-NEXT: 0 0 4 -1
  call void @search(i32 0, i32 0)
  ; CHECK-NEXT: 1 1 0 0
  call void @active(i8 253, i8 255)
  ; CHECK-NEXT: 0 0 0 0
  call void @active(i8 254, i8 3)

  ; CHECK-NEXT: 0 1 2 3
  %steps = call <4 x i32> @llvm.stepvector()
  call void @show(<4 x i32> %steps)
  ; CHECK-NEXT: 4 3 2 1
  %reversed = call <4 x i32> @llvm.vector.reverse(<4 x i32> %a)
  call void @show(<4 x i32> %reversed)
  ; CHECK-NEXT: 2 3 4 5
  %left = call <4 x i32> @llvm.vector.splice.left(<4 x i32> %a, <4 x i32> %b, i32 1)
  call void @show(<4 x i32> %left)
  ; CHECK-NEXT: 4 5 6 7
  %right = call <4 x i32> @llvm.vector.splice.right(<4 x i32> %a, <4 x i32> %b, i32 1)
  call void @show(<4 x i32> %right)

  ; CHECK-NEXT: 3 7 4 8
  %mixed = call <8 x i32> @llvm.vector.interleave2(<4 x i32> %a, <4 x i32> %b)
  %upper = call <4 x i32> @llvm.vector.extract(<8 x i32> %mixed, i64 4)
  call void @show(<4 x i32> %upper)
  ; CHECK-NEXT: 1 2 6 8
  %halves = call { <2 x i32>, <2 x i32> } @llvm.vector.deinterleave2(<4 x i32> %b)
  %odd = extractvalue { <2 x i32>, <2 x i32> } %halves, 1
  %inserted = call <4 x i32> @llvm.vector.insert(<4 x i32> %a, <2 x i32> %odd, i64 2)
  call void @show(<4 x i32> %inserted)
  ; CHECK-NEXT: 5 14 9 18
  %sums = call <4 x i32> @llvm.vector.partial.reduce.add(<4 x i32> %a, <8 x i32> %mixed)
  call void @show(<4 x i32> %sums)
  ret i32 0
}
