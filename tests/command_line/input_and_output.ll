; Text or bitcode, from a file or standard input.
; RUN: rm -rf %t && mkdir %t && cp %s %t/text.ll && llvm-as %s -o %t/bits.bc
; RUN: %chaindag < %s | FileCheck %s
; RUN: %chaindag - -o - < %t/bits.bc | FileCheck %s
; RUN: %python -c "import sys; sys.stdout.buffer.write(sys.stdin.read().replace('\n', '\r\n').encode('utf-8-sig'))" < %s | %chaindag | FileCheck %s

; The output is named after the input.
; RUN: %chaindag %t/text.ll && FileCheck %s < %t/text.s
; RUN: %chaindag %t/bits.bc -filetype=obj && llvm-nm %t/bits.o | FileCheck %s --check-prefix=OBJECT

; RUN: mkdir %t/100%% && %chaindag %s -o %t/100%%/out.s && FileCheck %s < %t/100%%/out.s

; RUN: not %chaindag %t/absent.ll 2>&1 | FileCheck %s --check-prefix=ABSENT
; RUN: not %chaindag %s -o %t/absent/out.s 2>&1 | FileCheck %s --check-prefix=UNWRITABLE

; CHECK: answer:
; CHECK: $42
; OBJECT: T answer
; ABSENT: error: {{.*}}absent.ll: cannot read it
; UNWRITABLE: error: cannot write {{.*}}out.s

target triple = "x86_64-unknown-linux-gnu"

define i32 @answer() {
  ret i32 42
}
