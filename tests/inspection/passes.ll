; Each pass has one name, under which it is listed, dumped and timed. So has each stage.

; RUN: %chaindag %s -o %t --print-pipeline 2>&1 | tr -d ' ' > %t.listed
; RUN: FileCheck %s --check-prefix=LISTED --match-full-lines < %t.listed
; LISTED: layout
; LISTED-NEXT: redundant-moves
; LISTED-NEXT: thread-jumps
; LISTED: place
; LISTED-NEXT: share-tails

; RUN: %chaindag %s -o %t --time-passes 2>&1 | awk '{ print $NF }' | sed '1,2d; $d' | diff %t.listed -
; RUN: %chaindag %s -o %t --print-after=all 2>&1 | sed -n 's/^\*\*\* After \(.*\) \*\*\*$/\1/p' | sort > %t.dumped
; RUN: sort %t.listed | diff - %t.dumped

; A stage's dump is that of its last pass.
; RUN: %chaindag %s -o %t --print-after=layout 2>&1 | sed 1d > %t.stage
; RUN: %chaindag %s -o %t --print-after=order-blocks 2>&1 | sed 1d | diff %t.stage -

; The constant leaves the loop in `hoist`, and not before.
; RUN: %chaindag %s -o %t --print-after=frequencies,hoist 2>&1 | FileCheck %s
; CHECK: *** After frequencies ***
; CHECK: bb.1
; CHECK: 81985529216486895
; CHECK: *** After hoist ***
; CHECK: 81985529216486895
; CHECK: {{^}}bb.1

; RUN: not %chaindag %s -o %t --print-after=hoisting 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: there is no stage or pass 'hoisting'; choose from build, {{.*}}, hoist,

target triple = "x86_64-unknown-linux-gnu"

define void @fill(ptr %first, ptr %last) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %first, %entry ], [ %next, %loop ]
  store i64 81985529216486895, ptr %at
  %next = getelementptr i64, ptr %at, i64 1
  %is_done = icmp eq ptr %next, %last
  br i1 %is_done, label %exit, label %loop
exit:
  ret void
}
