// Arithmetic and compares. Each link of a carry chain is an instruction of its own, on a byte or on
// a pair, and the scheduler keeps other writers of the flags from between them.

class InPlace<RegisterClass reg, dag more, string asm, list<dag> patterns, int words = 1>
    : Op<(outs reg:$d), !con((ins reg:$a), more), asm, patterns, words> {
  let Constraints = "$a = $d";
  let Defs = [SREG];
}
class Unary<string name, list<dag> patterns = []> : InPlace<Byte, (ins), name # "\t$d", patterns>,
    As<[Step<name, (ops $d)>.Dag]>;
class Binary<string name, RegisterClass first, Operand second, list<dag> patterns = []>
    : InPlace<first, (ins second:$b), name # "\t$d, $b", patterns>,
      As<[Step<name, (ops $d, $b)>.Dag]>;
// The same on both bytes of a pair.
class OnPairs<Instr low, Instr high, list<dag> patterns>
    : Steps<(outs Pair:$d), (ins Pair:$a, Pair:$b),
            [(low (EXTRACT_SUBREG $d, lo), (EXTRACT_SUBREG $a, lo), (EXTRACT_SUBREG $b, lo)),
             (high (EXTRACT_SUBREG $d, hi), (EXTRACT_SUBREG $a, hi), (EXTRACT_SUBREG $b, hi))],
            patterns> {
  let Constraints = "$a = $d";
}
// With no text, these are Late.
class WithConstant<RegisterClass value, Operand constant, dag pattern>
    : InPlace<value, (ins constant:$k), "", [pattern], 0>;

let ResultConditions = [eq, ne] in {
  def ADD : Binary<"add", Byte, Byte, [(add Byte:$a, Byte:$b), (addc Byte:$a, Byte:$b)]>;
  def SUB : Binary<"sub", Byte, Byte, [(sub Byte:$a, Byte:$b), (subc Byte:$a, Byte:$b)]>;
  def AND : Binary<"and", Byte, Byte, [(and Byte:$a, Byte:$b)]>;
  def OR : Binary<"or", Byte, Byte, [(or Byte:$a, Byte:$b)]>;
  def EOR : Binary<"eor", Byte, Byte, [(xor Byte:$a, Byte:$b)]>;
  def SUBI : Binary<"subi", UpperByte, imm>;
  def ANDI : Binary<"andi", UpperByte, imm>;
  def ORI : Binary<"ori", UpperByte, imm>;
  def ADIW : Binary<"adiw", WordPair, uimm6>;
  def SBIW : Binary<"sbiw", WordPair, uimm6>;
  def INC : Unary<"inc", [(add Byte:$a, 1)]>;
  def DEC : Unary<"dec", [(add Byte:$a, -1)]>;
  def COM : Unary<"com", [(not Byte:$a)]>;
  def NEG : Unary<"neg", [(neg Byte:$a)]>;
}
def SUBIs : Binary<"subi", UpperByte, symbol>;
let Uses = [SREG] in {
  def ADC : Binary<"adc", Byte, Byte>;
  def SBC : Binary<"sbc", Byte, Byte>;
  def SBCI : Binary<"sbci", UpperByte, imm>;
  def SBCIs : Binary<"sbci", UpperByte, symbol>;
}

def ADD16 : OnPairs<ADD, ADC, [(add Pair:$a, Pair:$b), (addc Pair:$a, Pair:$b)]>;
def SUB16 : OnPairs<SUB, SBC, [(sub Pair:$a, Pair:$b), (subc Pair:$a, Pair:$b)]> {
  let Defs = [SREG];
  let ResultConditions = [eq, ne];
}
def ADC16 : OnPairs<ADC, ADC, [(adde Pair:$a, Pair:$b, SREG)]>;
def SBC16 : OnPairs<SBC, SBC, [(sube Pair:$a, Pair:$b, SREG)]>;
def AND16 : OnPairs<AND, AND, [(and Pair:$a, Pair:$b)]>;
def OR16 : OnPairs<OR, OR, [(or Pair:$a, Pair:$b)]>;
def EOR16 : OnPairs<EOR, EOR, [(xor Pair:$a, Pair:$b)]>;

class OnPair<string asm, list<dag> patterns, int n> : InPlace<Pair, (ins), asm, patterns, n>;
def COM16 : OnPair<"com\t${d:lo}\n\tcom\t${d:hi}", [(not Pair:$a)], 2>,
    As<[(op_com (lo $d)), (op_com (hi $d))]>;
def NEG16 : OnPair<"neg\t${d:hi}\n\tneg\t${d:lo}\n\tsbc\t${d:hi}, r1", [(neg Pair:$a)], 3>,
    As<[(op_neg (hi $d)), (op_neg (lo $d)), (op_sbc (hi $d), R1)]> {
  let Uses = [R1];
}
def ADC16zero : OnPair<"adc\t${d:lo}, r1\n\tadc\t${d:hi}, r1", [(adde Pair:$a, 0, SREG)], 2>,
    As<[(op_adc (lo $d), R1), (op_adc (hi $d), R1)]> {
  let Uses = [SREG, R1];
}
def SEXT : OnPair<"mov\t${d:hi}, ${d:lo}\n\tlsl\t${d:hi}\n\tsbc\t${d:hi}, ${d:hi}", [], 3>,
    As<[(op_mov (hi $d), (lo $d)), (op_lsl (hi $d)), (op_sbc (hi $d), (hi $d))]>;
def : Pat<(i16 (sext Byte:$a)), (SEXT (REG_SEQUENCE Pair, $a, lo))>;

def ADD8k : WithConstant<Byte, imm, (add Byte:$a, imm:$k)>;
def AND8k : WithConstant<Byte, imm, (and Byte:$a, imm:$k)>;
def OR8k : WithConstant<Byte, imm, (or Byte:$a, imm:$k)>;
def ADD16k : WithConstant<Pair, imm, (add Pair:$a, imm:$k)>;
def ADD16s : WithConstant<Pair, symbol, (add Pair:$a, symbol:$k)>;
def AND16k : WithConstant<Pair, imm, (and Pair:$a, imm:$k)>;
def OR16k : WithConstant<Pair, imm, (or Pair:$a, imm:$k)>;
def SUB16k : WithConstant<Pair, imm, (subc Pair:$a, imm:$k)>;
def SBC16k : WithConstant<Pair, imm, (sube Pair:$a, imm:$k, SREG)> { let Uses = [SREG]; }

// ---- Products, which arrive in r1:r0 ----

class Product<RegisterClass result, dag inputs, string asm, list<dag> patterns, list<dag> steps>
    : Op<(outs result:$d), inputs, asm # "\n\tclr\tr1", patterns, !add(!size(steps), 1)>,
      As<steps # [(op_eor R1, R1)]> {
  let Defs = [SREG, W0];
  let Requires = [HasMul];
}
def MUL8 : Product<Byte, (ins Byte:$a, Byte:$b), "mul\t$a, $b\n\tmov\t$d, r0",
                   [(mul Byte:$a, Byte:$b)], [(op_mul $a, $b), (op_mov $d, R0)]>;
def MUL8x8 : Product<Pair, (ins Byte:$a, Byte:$b), "mul\t$a, $b\n\tmovw\t$d, r0",
                     [(mul (i16 (zext Byte:$a)), (zext Byte:$b))],
                     [(op_mul $a, $b), (op_movw $d, W0)]>;
let Constraints = "@earlyclobber $d" in {
  def MUL16x8 : Product<Pair, (ins Pair:$a, Byte:$b),
                        "mul\t${a:lo}, $b\n\tmovw\t$d, r0\n\tmul\t${a:hi}, $b\n\tadd\t${d:hi}, r0",
                        [(mul Pair:$a, (zext Byte:$b))],
                        [(op_mul (lo $a), $b), (op_movw $d, W0),
                         (op_mul (hi $a), $b), (op_add (hi $d), R0)]>;
  def MUL16 : Product<Pair, (ins Pair:$a, Pair:$b),
                      "mul\t${a:lo}, ${b:lo}\n\tmovw\t$d, r0\n\tmul\t${a:hi}, ${b:lo}\n\t"
                      "add\t${d:hi}, r0\n\tmul\t${a:lo}, ${b:hi}\n\tadd\t${d:hi}, r0",
                      [(mul Pair:$a, Pair:$b)],
                      [(op_mul (lo $a), (lo $b)), (op_movw $d, W0), (op_mul (hi $a), (lo $b)),
                       (op_add (hi $d), R0), (op_mul (lo $a), (hi $b)), (op_add (hi $d), R0)]>;
}
def byte_constant : UnsignedImmediate<8>;
def : Pat<(mul (i16 (zext Byte:$a)), byte_constant:$k), (MUL8x8 $a, (SET8 $k))>;
def : Pat<(mul Pair:$a, byte_constant:$k), (MUL16x8 $a, (SET8 $k))>;

// ---- Routines of libgcc that take registers of their own, and leave the rest alone ----

// It has no encoding, since no operand names the routine.
class Routine<string name, dag outputs, dag inputs, dag pattern, list<Register> clobbers>
    : Op<outputs, inputs, "${a:r}call\t" # name, [pattern], 2> {
  let Defs = [SREG, R0] # clobbers;
  let Uses = [R1];
}
foreach sign = ["u", "s"] in {
  defvar divide = !cast<SDNode>(sign # "divrem");
  defvar name = !if(!eq(sign, "u"), "__udivmod", "__divmod");
  def !toupper(sign)#DIV8 : Routine<name # "qi4", (outs InR24:$q, InR25:$r),
      (ins InR24:$a, InR22:$b), (divide InR24:$a, InR22:$b), [W22]>;
  def !toupper(sign)#DIV16 : Routine<name # "hi4", (outs InW22:$q, InW24:$r),
      (ins InW24:$a, InW22:$b), (divide InW24:$a, InW22:$b), [R21, W26]>;
}
def MUL16x16 : Routine<"__umulhisi3", (outs InW22:$low, InW24:$high), (ins InW26:$a, InW18:$b),
                       (umul_lohi InW26:$a, InW18:$b), [R1]> {
  let Requires = [HasMul];
}
foreach count = [["ctlz_nonzero", "clz"], ["cttz_nonzero", "ctz"], ["ctpop", "popcount"]] in
  def !toupper(count[1]) : Routine<"__" # count[1] # "hi2", (outs InW24:$d), (ins InW24:$a),
                                   (!cast<SDNode>(count[0]) InW24:$a), [R26]>;

// ---- Compares ----

// The first two words of a wider compare, and each further two. `cpc` keeps track of equality too.
def compare_first : TargetNode<[], [i16, i16]> { let GivesFlags = 1; }
let GivesFlags = 1, TakesFlags = 1 in def compare_more : TargetNode<[], [i16, i16]>;
def : Meaning<(compare_first $a, $b), [(scmp $a, $b)]>;
def : Meaning<(compare_more $a, $b, $flags), [(sube $a, $b, $flags)]>;
def compare_words : PatFrags<(ops node:$a, node:$b),
                             [(cmp node:$a, node:$b), (compare_first node:$a, node:$b)]>;

class ComparePairs<Instr low, dag pattern>
    : Steps<(outs), (ins Pair:$a, Pair:$b),
            [(low (EXTRACT_SUBREG $a, lo), (EXTRACT_SUBREG $b, lo)),
             (!cast<Instr>("CPC") (EXTRACT_SUBREG $a, hi), (EXTRACT_SUBREG $b, hi))], [pattern]>;

let Defs = [SREG] in {
  def CP : Op<(outs), (ins Byte:$a, Byte:$b), "cp\t$a, $b", [(cmp Byte:$a, Byte:$b)]>,
      As<[(op_cp $a, $b)]>;
  def CPI : Op<(outs), (ins UpperByte:$a, imm:$k), "cpi\t$a, $k">, As<[(op_cpi $a, $k)]>;
  def CP8k : Late<(outs), (ins Byte:$a, imm:$k), [(cmp Byte:$a, imm:$k)]>;
  def CP16k : Late<(outs), (ins Pair:$a, imm:$k), [(compare_words Pair:$a, imm:$k)]>;
  // Only equality is asked of these two.
  def TEST8 : Late<(outs), (ins Byte:$a), [(ucmp Byte:$a, 0)]>;
  def TEST16 : Late<(outs), (ins Pair:$a), [(ucmp Pair:$a, 0)]>;
  let Uses = [SREG] in {
    def CPC : Op<(outs), (ins Byte:$a, Byte:$b), "cpc\t$a, $b">, As<[(op_cpc $a, $b)]>;
    def CPC16k : Late<(outs), (ins Pair:$a, imm:$k), [(compare_more Pair:$a, imm:$k, SREG)]>;
  }
}
def CP16 : ComparePairs<CP, (compare_words Pair:$a, Pair:$b)>;
def CPC16 : ComparePairs<CPC, (compare_more Pair:$a, Pair:$b, SREG)>;
// There is no "greater", so x > 0 has become 0 < x, and x < 0 needs only the sign.
def SIGN16 : Steps<(outs), (ins Pair:$a), [(CP (EXTRACT_SUBREG $a, hi), R1)], [(scmp Pair:$a, 0)]>;
def POSITIVE8 : Steps<(outs), (ins Byte:$a), [(CP R1, $a)], [(scmp 0, Byte:$a)]>;
def POSITIVE16 : Steps<(outs), (ins Pair:$a),
                       [(CP R1, (EXTRACT_SUBREG $a, lo)), (CPC R1, (EXTRACT_SUBREG $a, hi))],
                       [(scmp 0, Pair:$a)]>;
