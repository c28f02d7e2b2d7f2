; One pattern takes both loads. Each instruction must carry its own, or it could pass the store.
; RUN: %chaindag --verify --print-after=isel %s -o /dev/null 2>&1 | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; CHECK-COUNT-2: MOVDrm {{.*}} :: (load 4, align 4){{$}}
define <2 x i32> @pair(ptr %p, ptr %q) nounwind {
  store i8 0, ptr %p
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  %low = insertelement <2 x i32> poison, i32 %a, i32 0
  %both = insertelement <2 x i32> %low, i32 %b, i32 1
  ret <2 x i32> %both
}
