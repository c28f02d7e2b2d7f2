; RUN: %chaindag --verify -mtriple=x86_64-linux-gnu %s -o - | FileCheck %s
; RUN: %chaindag --verify -mtriple=thumbv6m-none-eabi %s -o - | FileCheck %s
; RUN: %chaindag --verify -mtriple=thumbv7m-none-eabi %s -o - | FileCheck %s
; RUN: %chaindag --verify -mtriple=s390x-linux-gnu --post-ra-sched=standard %s -o - | FileCheck %s

declare void @first()
declare void @second()
declare i32 @ask()
declare void @act()

; Both arms go on to the same call, branch and further call.
; CHECK-LABEL: region:
; CHECK-COUNT-1: ask
; CHECK-NOT: ask
; CHECK: .size region
define void @region(i32 %which) optsize nounwind {
entry:
  %is_first = icmp eq i32 %which, 0
  br i1 %is_first, label %a, label %b
a:
  call void @first()
  %a.answer = call i32 @ask()
  %a.yes = icmp eq i32 %a.answer, 5
  br i1 %a.yes, label %a.act, label %done
a.act:
  call void @act()
  br label %done
b:
  call void @second()
  %b.answer = call i32 @ask()
  %b.yes = icmp eq i32 %b.answer, 5
  br i1 %b.yes, label %b.act, label %done
b.act:
  call void @act()
  br label %done
done:
  ret void
}

; Sharing costs a jump, so code that is not to be small keeps both calls.
; CHECK-LABEL: fast:
; CHECK-COUNT-2: act
define void @fast(i32 %which) nounwind {
entry:
  %is_first = icmp eq i32 %which, 0
  br i1 %is_first, label %a, label %b
a:
  call void @first()
  call void @act()
  br label %done
b:
  call void @second()
  call void @act()
  br label %done
done:
  ret void
}

; Two edges give the phi the same constant, and one block makes it for both.
; CHECK-LABEL: twins:
; CHECK: 77
; CHECK-NOT: {{[$# ]}}77
define i32 @twins() nounwind {
entry:
  %one = call i32 @ask()
  %one.fails = icmp eq i32 %one, 0
  br i1 %one.fails, label %done, label %again
again:
  %two = call i32 @ask()
  %two.fails = icmp eq i32 %two, 0
  br i1 %two.fails, label %done, label %last
last:
  %three = call i32 @ask()
  br label %done
done:
  %result = phi i32 [ 77, %entry ], [ 77, %again ], [ %three, %last ]
  ret i32 %result
}

; Whoever asks for nomerge wants to tell from the return address which call it was.
; CHECK-LABEL: kept_apart:
; CHECK-COUNT-2: {{[[:space:]]}}fail
define void @kept_apart(i32 %which) optsize nounwind {
entry:
  %is_first = icmp eq i32 %which, 0
  br i1 %is_first, label %a, label %b
a:
  call void @first()
  call void @act()
  call void @fail() nomerge
  unreachable
b:
  call void @second()
  call void @act()
  call void @fail() nomerge
  unreachable
}
declare void @fail() noreturn
