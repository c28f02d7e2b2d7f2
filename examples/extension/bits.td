// Two instructions that the RISC-V back end lacks. They are those of Zbs and Zbc, which QEMU has.
// RType<funct7, funct3, opcode> is the format, from backends/riscv/encodings.td.

// bset has a pattern, so ordinary C reaches it.
def BSET : Instr<(outs GPR:$d), (ins GPR:$a, GPR:$b), "bset $d, $a, $b",
                 [(word (or GPR:$a, (shl 1, GPR:$b)))]>, RType<0x14, 1, Op>;

// clmul has an intrinsic, which C declares as a function.
def carryless : TargetIntrinsic<"carryless_multiply", [word], [word, word]>;
def CLMUL : Instr<(outs GPR:$d), (ins GPR:$a, GPR:$b), "clmul $d, $a, $b",
                  [(carryless GPR:$a, GPR:$b)]>, RType<0x05, 1, Op>;
def : Timing<"CLMUL", [4]>;

// What --self-test expects of it: the xor of a << i, for each bit i that is set in b.
def : Meaning<(carryless $a, $b),
              [!foldl((mul $a, (and $b, 1)), !range(1, XLen), sum, i,
                      (xor sum, (mul (shl $a, i), (and (srl $b, i), 1))))]>;
