; Copies some words, of which there is at least one, and returns their checksum.
target triple = "x86_64-pc-linux-gnu"

define i32 @checksum(ptr %to, ptr %from, i64 %count) nounwind {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %mixed, %loop ]
  %source = getelementptr inbounds i32, ptr %from, i64 %i
  %word = load i32, ptr %source
  %target = getelementptr inbounds i32, ptr %to, i64 %i
  store i32 %word, ptr %target
  %scaled = mul i32 %sum, 31
  %mixed = xor i32 %scaled, %word
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %exit, label %loop

exit:
  ret i32 %mixed
}
