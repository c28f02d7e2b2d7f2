// Two instructions that the RISC-V back end lacks, written as their fields so that no assembler
// need know them. They are those of Zbs and Zbc.

// bset: a pattern, so ordinary C reaches it.
def BSET : Instr<(outs GPR:$d), (ins GPR:$a, GPR:$b), ".insn r OP, 1, 0x14, $d, $a, $b",
                 [(word (or GPR:$a, (shl 1, GPR:$b)))]>;

// clmul: an intrinsic, which C declares as a function.
def carryless : TargetIntrinsic<"carryless_multiply", [word], [word, word]>;
def CLMUL : Instr<(outs GPR:$d), (ins GPR:$a, GPR:$b), ".insn r OP, 1, 0x05, $d, $a, $b",
                  [(carryless GPR:$a, GPR:$b)]> {
  let Latency = 2;
}
