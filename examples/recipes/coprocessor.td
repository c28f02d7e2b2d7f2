def mac : TargetIntrinsic<"multiply_accumulate", [i32], [i32, i32, i32]>;
def MAC : Instr<(outs GR:$sum), (ins GR:$start, GR:$a, GR:$b), "mac $sum, $a, $b",
                [(mac GR:$start, GR:$a, GR:$b)]> {
  let Constraints = "$start = $sum";
}

def pop : TargetIntrinsic<"queue_pop", [i32], []> { let HasSideEffects = 1; }
def POP : Instr<(outs GR:$dst), (ins), "qpop $dst", [(pop)]>;
