; Required: The code that a large frame needs, in its prologue and for slots too far for an offset,
; leaves a live carry alone. --verify follows the flags through every stage.

; DEFINE: %{options} =
; DEFINE: %{check} = %chaindag --verify %{options} %s -o - | FileCheck %s
; REDEFINE: %{options} = -mtriple=x86_64-pc-linux-gnu --random-schedule=1
; RUN: %{check}
; REDEFINE: %{options} = -mtriple=thumbv7m-none-eabi --random-schedule=1
; RUN: %{check}
; REDEFINE: %{options} = -mtriple=thumbv6m-none-eabi --max-registers=4
; RUN: %{check}
; RUN: %chaindag --verify %{options} %s -o - --random-schedule=1 | FileCheck %s --check-prefix=BETWEEN

; CHECK: adc

; BETWEEN: adcs
; BETWEEN: add r{{[0-9]}}, {{.*}}sp
; BETWEEN: adcs

declare void @use(ptr, ptr, ptr)

define void @flags_across_far_frame(i256 %a) nounwind {
  %below = alloca [70000 x i8]
  %slot = alloca i256, align 8
  %above = alloca [70000 x i8]
  %old = load volatile i256, ptr %slot, align 8
  %sum = add i256 %old, %a
  store volatile i256 %sum, ptr %slot, align 8
  call void @use(ptr %below, ptr %slot, ptr %above)
  ret void
}
