; Required: The high word is read first. Its RMW must not fuse: its carry input depends on the low
; read, which is chained after it. The low word may fuse.

; RUN: %{every-order:X64}
; X64: movl 4(%rdi), %
; X64: (%rdi), %
; X64-DAG: movl %{{.*}}, (%rdi)
; X64-DAG: movl %{{.*}}, 4(%rdi)

; RUN: %{every-order:V6M}
; RUN: %{every-order:V7M}
; RUN: %{every-order:RV32}
; RUN: %{every-order:RV64}
; RISC: load32 arg0+4
; RISC: load32 arg0 (
; RISC-DAG: store32 arg0 =
; RISC-DAG: store32 arg0+4 =

; RUN: %{every-order:S390X}
; S390X: load32 arg0+4
; S390X: load32 arg0 (
; S390X-DAG: store32 arg0 =
; S390X-DAG: store32 arg0+4 =

define void @fold_cycle_through_carry(ptr %p) nounwind {
  %h = getelementptr inbounds i32, ptr %p, i32 1
  %b = load volatile i32, ptr %h
  %a = load volatile i32, ptr %p
  %o = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %a, i32 9)
  %lo = extractvalue {i32, i1} %o, 0
  %c = extractvalue {i32, i1} %o, 1
  %z = zext i1 %c to i32
  %hi = add i32 %b, %z
  store i32 %lo, ptr %p
  store i32 %hi, ptr %h
  ret void
}
