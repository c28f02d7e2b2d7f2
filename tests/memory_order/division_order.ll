; A division may trap, so it follows a volatile write. Scheduling after allocation would like to
; start so slow an instruction first.

; DEFINE: %{compile} = %chaindag %s -o - --verify
; RUN: %{compile} -mtriple=x86_64-linux-gnu --post-ra-sched=standard | FileCheck %s
; RUN: %{compile} -mtriple=x86_64-linux-gnu --post-ra-sched=late | FileCheck %s
; RUN: %{compile} -mtriple=thumbv7m-none-eabi --post-ra-sched=late | FileCheck %s
; RUN: %{compile} -mtriple=s390x-linux-gnu --post-ra-sched=late | FileCheck %s

; CHECK: {{^.(mov|st).*[[(]}}
; CHECK: {{^.(mov|st).*[[(]}}
; CHECK: {{^.(divl|udiv|dlr)}}
define i32 @report_then_divide(i32 %a, ptr %device, i32 %b, i32 %report) nounwind {
  store volatile i32 %report, ptr %device
  store volatile i32 %report, ptr %device
  %quotient = udiv i32 %a, %b
  %square = mul i32 %quotient, %quotient
  ret i32 %square
}
