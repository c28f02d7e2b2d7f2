; On z13, relaxing a far compare-and-branch frees its compare, which only a late pass can move.

; RUN: %chaindag %s -o - --verify | FileCheck %s --check-prefixes=CHECK,LATE
; RUN: %chaindag %s -o - --verify --post-ra-sched=standard | FileCheck %s --check-prefixes=CHECK,STANDARD
; RUN: %chaindag %s -o %t -filetype=obj --print-pipeline 2>&1 | FileCheck %s --check-prefix=PIPELINE
; PIPELINE-NOT: post-ra-sched
; PIPELINE: place
; PIPELINE: relax-branches
; PIPELINE-NEXT: post-ra-sched
; PIPELINE-NEXT: emit

target triple = "s390x-unknown-linux-gnu"

; The division takes a group of its own. The compare fills the one before it.
; CHECK-LABEL: far:
; LATE: c{{l?}}gr
; LATE: dsgr
; LATE: stg
; LATE-NEXT: jg{{n?e}}
; STANDARD: dsgr
; STANDARD: stg
; STANDARD-NEXT: c{{l?}}gr
; STANDARD-NEXT: jg{{n?e}}
define void @far(i64 %a, i64 %b, ptr %p) nounwind {
  %quotient = sdiv i64 %a, %b
  store i64 %quotient, ptr %p
  %address = ptrtoint ptr %p to i64
  %skip = icmp eq i64 %b, %address
  br i1 %skip, label %exit, label %long
long:
  call void asm sideeffect ".space 70000", ""()
  br label %exit
exit:
  store volatile i64 1, ptr %p
  ret void
}

; CHECK-LABEL: near:
; CHECK: stg
; CHECK-NEXT: c{{l?}}grj
define void @near(i64 %a, i64 %b, ptr %p) nounwind {
  %quotient = sdiv i64 %a, %b
  store i64 %quotient, ptr %p
  %address = ptrtoint ptr %p to i64
  %skip = icmp eq i64 %b, %address
  br i1 %skip, label %exit, label %short
short:
  call void asm sideeffect ".space 70", ""()
  br label %exit
exit:
  store volatile i64 1, ptr %p
  ret void
}
