; RUN: %chaindag --verify < %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare dso_local i32 @number()
declare dso_local i8 @byte()

; CHECK-LABEL: shared_return:
; CHECK: jmp{{q?}} number
define i32 @shared_return(i1 %c) {
entry:
  br i1 %c, label %ask, label %done
ask:
  %n = tail call i32 @number()
  br label %done
done:
  %result = phi i32 [ 0, %entry ], [ %n, %ask ]
  ret i32 %result
}

; CHECK-LABEL: must_extend:
; CHECK: call{{q?}} byte
define zeroext i8 @must_extend() {
  %b = tail call i8 @byte()
  ret i8 %b
}

; CHECK-LABEL: must_return_hidden_pointer:
; CHECK: call{{q?}} number
define void @must_return_hidden_pointer(ptr sret(i32) %result) {
  tail call i32 @number()
  ret void
}
