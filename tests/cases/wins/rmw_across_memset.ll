; Legal because: buf and y are distinct objects.

; RUN: %{best-order:S390X}
; S390X-DAG: xc 0(200,
; S390X-DAG: load32 y (by asi)
; S390X: {{^ *}}5 instructions

@y = dso_local global i32 0, align 4
@buf = dso_local global [200 x i8] zeroinitializer

define void @rmw_across_memset() nounwind {
  %a = load i32, ptr @y
  call void @llvm.memset.p0.i32(ptr @buf, i8 0, i32 200, i1 false)
  %r = add i32 %a, 5
  store i32 %r, ptr @y
  ret void
}
