; TakeSample from meter.c, with the names that the C gives its values.

target triple = "x86_64-linux-gnu"

define i32 @TakeSample(ptr %device, ptr %count) {
entry:
  %taken = load i32, ptr %count
  %sample = load volatile i32, ptr %device
  %more = add i32 %taken, 1
  store i32 %more, ptr %count
  ret i32 %sample
}
