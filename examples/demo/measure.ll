target triple = "x86_64-linux-gnu"

define i32 @measure(ptr %offset, ptr %device, ptr noalias %count) nounwind {
  %zero = load i32, ptr %offset
  %sample = load volatile i32, ptr %device
  %pair = call {i32, i1} @llvm.usub.with.overflow.i32(i32 %sample, i32 %zero)
  %taken = load i32, ptr %count
  %more = add i32 %taken, 1
  store i32 %more, ptr %count
  %level = extractvalue {i32, i1} %pair, 0
  %borrow = extractvalue {i32, i1} %pair, 1
  %result = select i1 %borrow, i32 0, i32 %level
  ret i32 %result
}
