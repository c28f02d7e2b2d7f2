; A store to a variable names it, and takes no pointer register.
; RUN: %chaindag -mtriple=avr --verify %s -o - | FileCheck %s --implicit-check-not=std

@byte = global i8 0
@word = global i16 0

; CHECK-LABEL: set:
; CHECK-DAG: sts byte, r24
; CHECK-DAG: sts word+1, r23
; CHECK-DAG: sts word, r22
define void @set(i8 %b, i16 %w) {
  store i8 %b, ptr @byte
  store i16 %w, ptr @word
  ret void
}

; CHECK-LABEL: clear:
; CHECK-DAG: sts byte, r1
; CHECK-DAG: sts word+1, r1
; CHECK-DAG: sts word, r1
define void @clear() {
  store i8 0, ptr @byte
  store i16 0, ptr @word
  ret void
}
