; RUN: %chaindag --help | FileCheck %s --check-prefix=HELP --implicit-check-not=--color
; HELP: --chain=
; RUN: %chaindag --version | FileCheck %s --check-prefix=VERSION
; VERSION: chaindag {{[0-9.]+}} (LLVM 22

; RUN: %chaindag %s -o %t --time-passes 2>&1 | FileCheck %s --check-prefix=TIME
; TIME: read
; TIME: verify
; TIME: isel
; TIME: total
; RUN: %chaindag %s -o %t --stats 2>&1 | FileCheck %s --check-prefix=STATS
; STATS: {{[1-9][0-9]*  [a-z]}}
; RUN: %chaindag %s -o %t --print-after=build 2>&1 | FileCheck %s --check-prefix=DAG
; DAG: load
; RUN: %chaindag %s -o %t --print-dot 2>&1 | FileCheck %s --check-prefix=DOT
; DOT: digraph

; RUN: %chaindag < %s --verify --random-schedule=1 --max-registers=4 | FileCheck %s --check-prefix=STATIC
; STATIC-DAG: own(%rip)
; STATIC-DAG: shared@GOTPCREL(%rip)
; RUN: %chaindag < %s -relocation-model=pic | FileCheck %s --check-prefix=PIC
; PIC-DAG: own@GOTPCREL(%rip)
; PIC-DAG: shared@GOTPCREL(%rip)
; RUN: %chaindag < %s -function-sections -data-sections | FileCheck %s --check-prefix=SECTIONS
; SECTIONS: .text.sum
; SECTIONS: .data.own

; RUN: not %chaindag < %s -O4 2>&1 | FileCheck %s --check-prefix=LEVEL
; LEVEL: error: the optimisation level must be
; RUN: not %chaindag < %s --print-after=lunch 2>&1 | FileCheck %s --check-prefix=STAGE
; STAGE: error: {{.*}}there is no stage or pass 'lunch'; choose from build,
; RUN: not %chaindag < %s -mtriple=sparc-linux 2>&1 | FileCheck %s --check-prefix=TRIPLE
; TRIPLE: error: <stdin>: no back end for the triple 'sparc-unknown-linux'

target triple = "x86_64-unknown-linux-gnu"

@own = dso_local global i32 1
@shared = global i32 2

define i32 @sum() {
  %a = load i32, ptr @own
  %b = load i32, ptr @shared
  %sum = add i32 %a, %b
  ret i32 %sum
}
