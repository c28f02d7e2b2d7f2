include "../tutorial/rv32.td"

// ---- A node ----

// (a << count) + b, for a count from 1 to 3.
def shift_add : TargetNode<[i32], [i32, i32, i32]>;
def small_count : Immediate<1, 3>;
def SHADD : Instr<(outs GR:$dst), (ins GR:$a, small_count:$count, GR:$b),
                  "sh${count}add $dst, $a, $b", [(shift_add GR:$a, small_count:$count, GR:$b)]>;

// Only --self-test needs this.
def : Meaning<(shift_add $a, $count, $b), [(add (shl $a, $count), $b)]>;

// ---- Parts of a constant ----

def hi20 : ConstantBits<12, 20, /*is_signed=*/0, /*bias=*/0x800>;
def lo12 : ConstantBits<0, 12, /*is_signed=*/1>;
def LUI : Instr<(outs GR:$dst), (ins imm:$c), "lui $dst, $c">;
def : Pat<(add GR:$a, imm:$c), (ADDI (ADD $a, (LUI (hi20 $c))), (lo12 $c))>;

// ---- An instruction that is several ----

def T0 : Register<"t0">;
def ABS : Instr<(outs GR:$dst), (ins GR:$a), "", [(abs GR:$a)]> {
  let Expansion = [(SRAI $dst, $a, 31), (XOR T0, $a, $dst), (SUB $dst, T0, $dst)];
}

// ---- Sub-registers ----

def lo : SubRegIndex;
def hi : SubRegIndex;
class Pair<Register low, Register high> : Register<low.AsmName> {
  let SubRegs = [low, high];
  let SubRegIndices = [lo, hi];
}
def A0A1 : Pair<A0, A1>;
def A2A3 : Pair<A2, A3>;
def A4A5 : Pair<A4, A5>;
def A6A7 : Pair<A6, A7>;
def PAIR : RegisterClass<[i64], [A0A1, A2A3, A4A5, A6A7]> { let Types = []; }

def MULPAIR : Instr<(outs PAIR:$dst), (ins GR:$a, GR:$b), ""> {
  let Expansion = [(MUL (EXTRACT_SUBREG $dst, lo), $a, $b),
                   (MULHU (EXTRACT_SUBREG $dst, hi), $a, $b)];
}
def : Pat<(umul_lohi GR:$a, GR:$b), (EXTRACT_SUBREG (MULPAIR $a, $b), lo, hi)>;

def MVPAIR : Instr<(outs PAIR:$dst), (ins PAIR:$src), ""> {
  let Expansion = [(MV (EXTRACT_SUBREG $dst, lo), (EXTRACT_SUBREG $src, lo)),
                   (MV (EXTRACT_SUBREG $dst, hi), (EXTRACT_SUBREG $src, hi))];
}
def LWPAIR : Instr<(outs PAIR:$dst), (ins addr:$m), ""> {
  let Expansion = [(LW (EXTRACT_SUBREG $dst, lo), $m),
                   (LW (EXTRACT_SUBREG $dst, hi), (WithOffset<4> $m))];
}
def SWPAIR : Instr<(outs), (ins PAIR:$src, addr:$m), ""> {
  let Expansion = [(SW (EXTRACT_SUBREG $src, lo), $m),
                   (SW (EXTRACT_SUBREG $src, hi), (WithOffset<4> $m))];
}
def : Moves<[PAIR], MVPAIR, LWPAIR, SWPAIR>;

// ---- An accumulator ----

def AC : RegisterClass<[i32], [A0]>;
def : Moves<[AC], MV, LW, SW>;
def ROL : Instr<(outs AC:$dst), (ins AC:$a, GR:$b), "rol $dst, $a, $b", [(rotl AC:$a, GR:$b)]> {
  let Constraints = "$a = $dst";
}

// ---- For the pass ----

def NOP : Instr<(outs), (ins), "nop">;
