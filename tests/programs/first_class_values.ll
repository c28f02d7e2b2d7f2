; What other front ends and the optimiser write, but C seldom does: aggregates as values, results
; in more registers than the ABI has, vectors of bits, and the rarer intrinsics.

%record = type { i8, [2 x i32], { double, i1 } }

@format = private constant [9 x i8] c"%s %llx\0A\00"
@aggregates.name = private constant [11 x i8] c"aggregates\00"
@results.name = private constant [8 x i8] c"results\00"
@masks.name = private constant [6 x i8] c"masks\00"
@bits.name = private constant [5 x i8] c"bits\00"
@intrinsics.name = private constant [11 x i8] c"intrinsics\00"
@halves.name = private constant [7 x i8] c"halves\00"
@shuffled = global <4 x i32> zeroinitializer
@stored = global %record { i8 -3, [2 x i32] [i32 5, i32 6], { double, i1 } { double 2.5, i1 true } }

declare i32 @printf(ptr, ...)

define %record @pick(i1 %first, %record %a, %record %b) {
  %picked = select i1 %first, %record %a, %record %b
  ret %record %picked
}

define i64 @aggregates(i64 %x) {
entry:
  %loaded = load %record, ptr @stored
  %low = trunc i64 %x to i32
  %odd = trunc i64 %x to i1
  %changed = insertvalue %record %loaded, i32 %low, 1, 1
  br i1 %odd, label %call, label %join
call:
  %negative = icmp slt i64 %x, 0
  %picked = call %record @pick(i1 %negative, %record %changed, %record zeroinitializer)
  br label %join
join:
  %merged = phi %record [ %changed, %entry ], [ %picked, %call ]
  %frozen = freeze %record %merged
  store %record %frozen, ptr @stored
  %inner = extractvalue %record %frozen, 2
  %real = extractvalue { double, i1 } %inner, 0
  %word = extractvalue %record %frozen, 1, 1
  %real.bits = bitcast double %real to i64
  %word.bits = sext i32 %word to i64
  %result = xor i64 %real.bits, %word.bits
  ret i64 %result
}

define fastcc { i64, i64, i64, i64, i200 } @five(i64 %x) {
  %wide = sext i64 %x to i200
  %square = mul i200 %wide, %wide
  %a = insertvalue { i64, i64, i64, i64, i200 } { i64 1, i64 2, i64 3, i64 4, i200 0 }, i64 %x, 3
  %b = insertvalue { i64, i64, i64, i64, i200 } %a, i200 %square, 4
  ret { i64, i64, i64, i64, i200 } %b
}

define i64 @results(i64 %x) {
  %all = tail call fastcc { i64, i64, i64, i64, i200 } @five(i64 %x)
  %fourth = extractvalue { i64, i64, i64, i64, i200 } %all, 3
  %square = extractvalue { i64, i64, i64, i64, i200 } %all, 4
  %shifted = lshr i200 %square, 70
  %high = trunc i200 %shifted to i64
  %result = add i64 %fourth, %high
  ret i64 %result
}

define i64 @masks(i64 %x) {
  %slot = alloca <8 x i1>
  %bytes = bitcast i64 %x to <8 x i8>
  %negative = icmp slt <8 x i8> %bytes, zeroinitializer
  store <8 x i1> %negative, ptr %slot
  %packed = load volatile i8, ptr %slot
  %rotated = call i8 @llvm.fshl.i8(i8 %packed, i8 %packed, i8 3)
  %mask = bitcast i8 %rotated to <8 x i1>
  %kept = select <8 x i1> %mask, <8 x i8> %bytes, <8 x i8> splat (i8 7)
  %ones = sext <8 x i1> %negative to <8 x i8>
  %sum = add <8 x i8> %kept, %ones
  %three = shufflevector <8 x i8> %sum, <8 x i8> poison, <3 x i32> <i32 7, i32 0, i32 4>
  %three.bits = bitcast <3 x i8> %three to i24
  %extra = zext i24 %three.bits to i64
  %sum.bits = bitcast <8 x i8> %sum to i64
  %result = add i64 %sum.bits, %extra
  ret i64 %result
}

; As a signed number, a set bit is -1.
define i64 @bits(i64 %x) {
  %a = trunc i64 %x to i1
  %b = icmp slt i64 %x, 0
  %less = icmp slt i1 %a, %b
  %sum = add i1 %a, %b
  %most = call i1 @llvm.smax.i1(i1 %sum, i1 %less)
  %real = sitofp i1 %most to double
  %real.bits = bitcast double %real to i64
  %index = getelementptr i32, ptr null, i1 %less
  %offset = ptrtoint ptr %index to i64
  %result = xor i64 %real.bits, %offset
  ret i64 %result
}

define i64 @intrinsics(i64 %x) {
  %real = bitcast i64 %x to double
  %clamped = call i32 @llvm.fptosi.sat.i32.f64(double %real)
  %unsigned = call i64 @llvm.fptoui.sat.i64.f64(double %real)
  %narrow = trunc i64 %x to i48
  %swapped = call i48 @llvm.bswap.i48(i48 %narrow)
  %funnelled = call i48 @llvm.fshr.i48(i48 %swapped, i48 %narrow, i48 %narrow)
  %a = sext i32 %clamped to i64
  %b = sext i48 %funnelled to i64
  %sum = add i64 %a, %b
  %result = xor i64 %sum, %unsigned
  ret i64 %result
}

; Shuffles that change nothing show that two factors' high halves are zero. But one leaves a lane
; open, and the other may not run.
define i64 @halves(i64 %x) {
entry:
  %one = insertelement <2 x i64> splat (i64 u0x123456789abcdef1), i64 %x, i32 0
  store volatile <2 x i64> %one, ptr @shuffled
  %lanes = load volatile <4 x i32>, ptr @shuffled
  %a = and <4 x i32> %lanes, <i32 255, i32 0, i32 -1, i32 0>
  %b = and <4 x i32> %lanes, <i32 -1, i32 0, i32 255, i32 0>
  %open = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 poison, i32 1, i32 2, i32 3>
  store <4 x i32> %open, ptr @shuffled
  %odd = trunc i64 %x to i1
  br i1 %odd, label %sometimes, label %join
sometimes:
  %same = shufflevector <4 x i32> %b, <4 x i32> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  store <4 x i32> %same, ptr @shuffled
  br label %join
join:
  %a.wide = bitcast <4 x i32> %a to <2 x i64>
  %b.wide = bitcast <4 x i32> %b to <2 x i64>
  %product = mul <2 x i64> %a.wide, %b.wide
  %sum = call i64 @llvm.vector.reduce.add.v2i64(<2 x i64> %product)
  ret i64 %sum
}

define void @check(ptr %name, ptr %function) {
entry:
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ %next.turn, %loop ]
  %x = phi i64 [ 1, %entry ], [ %next.x, %loop ]
  %digest = phi i64 [ 0, %entry ], [ %next.digest, %loop ]
  %result = call i64 %function(i64 %x)
  %scaled = mul i64 %digest, 1000003
  %next.digest = add i64 %scaled, %result
  %product = mul i64 %x, 6364136223846793005
  %next.x = add i64 %product, 1442695040888963407
  %next.turn = add i32 %turn, 1
  %more = icmp ult i32 %next.turn, 2000
  br i1 %more, label %loop, label %done
done:
  call i32 (ptr, ...) @printf(ptr @format, ptr %name, i64 %next.digest)
  ret void
}

define i32 @main() {
  call void @check(ptr @aggregates.name, ptr @aggregates)
  call void @check(ptr @results.name, ptr @results)
  call void @check(ptr @masks.name, ptr @masks)
  call void @check(ptr @bits.name, ptr @bits)
  call void @check(ptr @intrinsics.name, ptr @intrinsics)
  call void @check(ptr @halves.name, ptr @halves)
  ret i32 0
}
