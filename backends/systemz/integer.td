// Integer arithmetic and compares.

// ---- Two operands ----

class WithRegister<int size, Operand reg, SDNode op>
    : Tied<size, reg, (ins reg:$b), "$b", [(op reg:$a, reg:$b)]>;
class WithConstant<int size, Operand reg, SDNode op, Immediate range, string printed = "$c">
    : Tied<size, reg, (ins range:$c), printed, [(op reg:$a, range:$c)]>;
class WithMemory<Operand reg, SDNode op, Instruction register_form>
    : Tied<6, reg, (ins bdx20:$m), "$m", [(op reg:$a, (load bdx20:$m))]> {
  let RegisterForm = register_form;
}
// peephole.cc makes one of these of a copy and the instruction without the K.
class Distinct<int size, Operand second>
    : Op<size, (outs GR64:$dst), (ins GR64:$a, second:$b), "$dst, $a, $b">;
class AddsConstant<bits<16> opcode> {
  bits<4> dst;
  bits<4> a;
  bits<16> b;
  bits<48> Inst = {opcode{15-8}, dst, a, b, 0b00000000, opcode{7-0}};
}

// The opcodes are those of AR, AGR, ARK, AGRK, A, AY and AG, if NAME is A. G stands for 64 bits.
multiclass Arithmetic<SDNode op, list<int> opcodes = NoOpcodes> {
  def RK : Distinct<4, GR64>, Fields, RRF<opcodes[2], dst, a, b{3-0}>;
  def GRK : Distinct<4, GR64>, Fields, RRF<opcodes[3], dst, a, b{3-0}>;
  let UntiedForm = !cast<Instr>(NAME#"RK") in
  def R : WithRegister<2, GR32, op>, Fields, RR<opcodes[0], dst, b>;
  let UntiedForm = !cast<Instr>(NAME#"GRK") in
  def GR : WithRegister<4, GR64, op>, Fields, RRE<opcodes[1], dst, b>;
  defm "" : WithLongForm<(outs GR32:$dst), (ins GR32:$a, bdx20:$m), "$dst, $m",
                         [(op GR32:$a, (load bdx20:$m))], "$a = $dst", NAME#"R", opcodes[4, 5]>;
  def G : WithMemory<GR64, op, !cast<Instr>(NAME#"GR")>, Fields, RXY<opcodes[6], dst>;
}

// The second operand has 32 bits, and the first 64.
multiclass Widening<SDNode op, SDNode extend, list<int> opcodes = NoOpcodes> {
  def R : Tied<4, GR64, (ins GR32:$b), "$b", [(op GR64:$a, (extend GR32:$b))]>,
      Fields, RRE<opcodes[0], dst, b>;
  let RegisterForm = !cast<Instr>(NAME#"R") in
  def "" : Tied<6, GR64, (ins bdx20:$m), "$m", [(op GR64:$a, (extend (i32 (load bdx20:$m))))]>,
      Fields, RXY<opcodes[1], dst>;
}

multiclass WithCarry<SDNode op, list<int> opcodes = NoOpcodes> {
  let Uses = [CC] in {
    def R : Tied<4, GR64, (ins GR64:$b), "$b", [(op GR64:$a, GR64:$b, CC)]>,
        Fields, RRE<opcodes[0], dst, b>;
    let RegisterForm = !cast<Instr>(NAME#"R") in
    def "" : Tied<6, GR64, (ins bdx20:$m), "$m", [(op GR64:$a, (load bdx20:$m), CC)]>,
        Fields, RXY<opcodes[1], dst>;
  }
}

// Load, operation and store in one.
class AddToMemory<ValueType type>
    : Op<6, (outs), (ins bd20:$m, simm8:$c), "$m, $c",
         [(store (add (load bd20:$m), (type simm8:$c)), bd20:$m)]>;
multiclass OnByte<SDNode op, list<int> opcodes = NoOpcodes>
    : WithLongForm<(outs), (ins bd20:$m, imm:$c), "$m, ${c:b}",
                   [(truncstorei8 (op (zextloadi8 bd20:$m), (i32 imm:$c)), bd20:$m)], "", "",
                   opcodes>;

let Defs = [CC] in {
  defm A : Arithmetic<add, [0x1a, 0xb908, 0xb9f8, 0xb9e8, 0x5a, 0xe35a, 0xe308]>;
  defm S : Arithmetic<sub, [0x1b, 0xb909, 0xb9f9, 0xb9e9, 0x5b, 0xe35b, 0xe309]>;
  defm AL : Arithmetic<addc, [0x1e, 0xb90a, 0xb9fa, 0xb9ea, 0x5e, 0xe35e, 0xe30a]>;
  defm SL : Arithmetic<subc, [0x1f, 0xb90b, 0xb9fb, 0xb9eb, 0x5f, 0xe35f, 0xe30b]>;
  defm N : Arithmetic<and, [0x14, 0xb980, 0xb9f4, 0xb9e4, 0x54, 0xe354, 0xe380]>;
  defm O : Arithmetic<or, [0x16, 0xb981, 0xb9f6, 0xb9e6, 0x56, 0xe356, 0xe381]>;
  defm X : Arithmetic<xor, [0x17, 0xb982, 0xb9f7, 0xb9e7, 0x57, 0xe357, 0xe382]>;
  defm AGF : Widening<add, sext, [0xb918, 0xe318]>;
  defm SGF : Widening<sub, sext, [0xb919, 0xe319]>;
  defm ALGF : Widening<add, zext, [0xb91a, 0xe31a]>;
  defm SLGF : Widening<sub, zext, [0xb91b, 0xe31b]>;
  defm ALCG : WithCarry<adde, [0xb988, 0xe388]>;
  defm SLBG : WithCarry<sube, [0xb989, 0xe389]>;

  def AHIK : Distinct<6, simm16>, AddsConstant<0xecd8>;
  def AGHIK : Distinct<6, simm16>, AddsConstant<0xecd9>;
  let UntiedForm = AHIK in def AHI : WithConstant<4, GR32, add, simm16>,
      Fields, RI<0xa7a, dst, c{15-0}>;
  let UntiedForm = AGHIK in def AGHI : WithConstant<4, GR64, add, simm16>,
      Fields, RI<0xa7b, dst, c{15-0}>;
  def AFI : WithConstant<6, GR32, add, imm>, Fields, RILHalf<0xc29, dst, c{31-0}>;
  def AGFI : WithConstant<6, GR64, add, simm32>, Fields, RIL<0xc28, dst, c{31-0}>;
  def ALFI : WithConstant<6, GR32, addc, imm, "${c:l}">, Fields, RILHalf<0xc2b, dst, c{31-0}>;
  def ALGFI : WithConstant<6, GR64, addc, uimm32>, Fields, RIL<0xc2a, dst, c{31-0}>;
  def AIH : WithConstant<6, GR64, add, high_word, "${c:H}">, Fields, RILHalf<0xcc8, dst, c{63-32}>;
  def ASI : AddToMemory<i32>, Fields, With20Bits<0xeb6a, c{7-0}>;
  def AGSI : AddToMemory<i64>, Fields, With20Bits<0xeb7a, c{7-0}>;

  def NILF : WithConstant<6, GR32, and, imm, "${c:l}">, Fields, RILHalf<0xc0b, dst, c{31-0}>;
  def OILF : WithConstant<6, GR32, or, imm, "${c:l}">, Fields, RILHalf<0xc0d, dst, c{31-0}>;
  def XILF : WithConstant<6, GR32, xor, imm, "${c:l}">, Fields, RILHalf<0xc07, dst, c{31-0}>;
  def NIHF : WithConstant<6, GR64, and, keeps_low_word, "${c:h}">,
      Fields, RILHalf<0xc0a, dst, c{63-32}>;
  def OIHF : WithConstant<6, GR64, or, high_word, "${c:h}">, Fields, RILHalf<0xc0c, dst, c{63-32}>;
  def XIHF : WithConstant<6, GR64, xor, high_word, "${c:h}">, Fields, RILHalf<0xc06, dst, c{63-32}>;
  defm NI : OnByte<and, [0x94, 0xeb54]>;
  defm OI : OnByte<or, [0x96, 0xeb56]>;
  defm XI : OnByte<xor, [0x97, 0xeb57]>;

  def LCR : Unary<2, GR32, GR32, [(neg GR32:$a)]>, Fields, RR<0x13, dst, a>;
  def LCGR : Unary<4, GR64, GR64, [(neg GR64:$a)]>, Fields, RRE<0xb903, dst, a>;
  def LPR : Unary<2, GR32, GR32, [(abs GR32:$a)]>, Fields, RR<0x10, dst, a>;
  def LPGR : Unary<4, GR64, GR64, [(abs GR64:$a)]>, Fields, RRE<0xb900, dst, a>;
}
def : Pat<(and GR64:$a, keeps_high_word:$c), (NILF $a, $c)>;
def : Pat<(add GR64:$a, uimm32:$c), (ALGFI $a, $c)>;
def : Pat<(or GR64:$a, uimm32:$c), (OILF $a, $c)>;
def : Pat<(xor GR64:$a, uimm32:$c), (XILF $a, $c)>;

// ---- Multiplication and division ----

def MSR : WithRegister<4, GR32, mul>, Fields, RRE<0xb252, dst, b>;
def MSGR : WithRegister<4, GR64, mul>, Fields, RRE<0xb90c, dst, b>;
defm MS : WithLongForm<(outs GR32:$dst), (ins GR32:$a, bdx20:$m), "$dst, $m",
                       [(mul GR32:$a, (load bdx20:$m))], "$a = $dst", "MSR", [0x71, 0xe351]>;
def MSG : WithMemory<GR64, mul, MSGR>, Fields, RXY<0xe30c, dst>;
defm MSGF : Widening<mul, sext, [0xb91c, 0xe31c]>;
def MHI : WithConstant<4, GR32, mul, simm16>, Fields, RI<0xa7c, dst, c{15-0}>;
def MGHI : WithConstant<4, GR64, mul, simm16>, Fields, RI<0xa7d, dst, c{15-0}>;
def MSFI : WithConstant<6, GR32, mul, imm>, Fields, RILHalf<0xc21, dst, c{31-0}>;
def MSGFI : WithConstant<6, GR64, mul, simm32>, Fields, RIL<0xc20, dst, c{31-0}>;

// These work on a pair. A product's low half and a quotient come in the odd register.
class OnPair<int opcode> : Tied<4, GR128, (ins GR64:$b), "$b">, Fields, RRE<opcode, dst, b>;
def MLGR : OnPair<0xb986>;
def DSGR : OnPair<0xb90d>;
def DSGFR : OnPair<0xb91d>;
def DLGR : OnPair<0xb987>;
def DLR : OnPair<0xb997>;

defvar product = (MLGR (REG_SEQUENCE GR128, $a, low), $b);
defvar zero_and_a = (REG_SEQUENCE GR128, $a, low, (LGHI 0), high);
def : Pat<(umul_lohi GR64:$a, GR64:$b), (EXTRACT_SUBREG product, low, high)>;
def : Pat<(sdivrem GR64:$a, GR64:$b),
          (EXTRACT_SUBREG (DSGR (REG_SEQUENCE GR128, $a, low), $b), low, high)>;
def : Pat<(sdivrem GR32:$a, GR32:$b),
          (EXTRACT_SUBREG (DSGFR (REG_SEQUENCE GR128, (LGFR $a), low), $b), low, high)>;
def : Pat<(udivrem GR64:$a, GR64:$b), (EXTRACT_SUBREG (DLGR zero_and_a, $b), low, high)>;
def : Pat<(udivrem GR32:$a, GR32:$b), (EXTRACT_SUBREG (DLR zero_and_a, $b), low, high)>;

// ---- Shifts ----

// The amount is written as an address.
class ShiftBy<bits<16> opcode, bits<8> r1, bits<8> r3, bits<4> base, bits<8> offset>
    : Enclosed<opcode, {r1{3-0}, r3{3-0}, base, 0b0000, offset, 0b00000000}>;
multiclass Shift<Operand reg, Operand amount, SDNode op, int opcode = 0> {
  let Defs = !if(!eq(op, sra), [CC], []<FlagsRegister>) in {
    def "" : Op<6, (outs reg:$dst), (ins reg:$a, count:$n), "$dst, $a, $n", [(op reg:$a, count:$n)]>,
        Fields, ShiftBy<opcode, dst, a, 0, n>;
    def _by : Op<6, (outs reg:$dst), (ins reg:$a, amount:$n), "$dst, $a, 0($n)",
                 [(op reg:$a, reg:$n), (op reg:$a, (and reg:$n, keeps6))]>,
        Fields, ShiftBy<opcode, dst, a, n{3-0}, 0>;
  }
  if !eq(reg, GR64) then {
    def : Pat<(op GR64:$a, (zext GR32:$n)), (!cast<Instr>(NAME#"_by") $a, $n)>;
    def : Pat<(op GR64:$a, (zext (and GR32:$n, keeps6))), (!cast<Instr>(NAME#"_by") $a, $n)>;
  }
}
defm SLLK : Shift<GR32, ADDR32, shl, 0xebdf>;
defm SLLG : Shift<GR64, ADDR64, shl, 0xeb0d>;
defm SRLK : Shift<GR32, ADDR32, srl, 0xebde>;
defm SRLG : Shift<GR64, ADDR64, srl, 0xeb0c>;
defm RLL : Shift<GR32, ADDR32, rotl, 0xeb1d>;
defm RLLG : Shift<GR64, ADDR64, rotl, 0xeb1c>;
defm SRAK : Shift<GR32, ADDR32, sra, 0xebdc>;
defm SRAG : Shift<GR64, ADDR64, sra, 0xeb0a>;

// Each negative operand makes the unsigned product's high half too large by the other.
def : Pat<(mulhs GR64:$a, GR64:$b),
          (SGR (EXTRACT_SUBREG product, high),
               (AGR (NGR (SRAG $a, 63), $b), (NGR (SRAG $b, 63), $a)))>;

// ---- Fields ----

// Rotates, keeps the bits from $first to $last, counted from the left, and clears the rest.
def RISBGN : Op<6, (outs GR64:$dst), (ins GR64:$a, count:$first, count:$last, count:$n),
                "$dst, $a, $first, 128+$last, $n">,
    Fields, RIE<0xec59, dst, a{3-0}, {first, 1, last{6-0}}, n>;
// ((a & before) << n) & after, where a negative n shifts right. It becomes one RISBGN.
def FIELD : Expanded<6, (outs GR64:$dst), (ins GR64:$a, imm:$before, imm:$n, imm:$after)>;

foreach reg = [GR32, GR64] in {
  defvar all = !if(!eq(reg, GR32), 0xffffffff, -1);
  def : Pat<(and reg:$a, run:$m), (FIELD $a, -1, 0, $m)>;
  def : Pat<(and (shl reg:$a, count:$n), run:$m), (FIELD $a, -1, $n, $m)>;
  def : Pat<(and (srl reg:$a, count:$n), run:$m), (FIELD $a, all, (negated $n), $m)>;
  def : Pat<(shl (and reg:$a, run:$m), count:$n), (FIELD $a, $m, $n, -1)>;
  def : Pat<(srl (and reg:$a, positive_run:$m), count:$n), (FIELD $a, $m, (negated $n), -1)>;
}
def : Pat<(i64 (zext (and GR32:$a, run:$m))), (FIELD $a, 0xffffffff, 0, $m)>;
def : Pat<(i64 (zext (shl GR32:$a, count:$n))), (FIELD $a, -1, $n, 0xffffffff)>;
def : Pat<(i64 (zext (srl GR32:$a, count:$n))), (FIELD $a, 0xffffffff, (negated $n), -1)>;
def : Pat<(i64 (zext (and (srl GR32:$a, count:$n), run:$m))),
          (FIELD $a, 0xffffffff, (negated $n), $m)>;
def : Pat<(i64 (shl (zext GR32:$a), count:$n)), (FIELD $a, 0xffffffff, $n, -1)>;
def : Pat<(i64 (shl (zext (and GR32:$a, positive_run:$m)), count:$n)), (FIELD $a, $m, $n, -1)>;
def : Pat<(i32 (and (trunc (srl GR64:$a, count:$n)), run:$m)), (FIELD $a, -1, (negated $n), $m)>;

// ---- Counting and swapping ----

def LRVR : Unary<4, GR32, GR32, [(bswap GR32:$a)]>, Fields, RRE<0xb91f, dst, a>;
def LRVGR : Unary<4, GR64, GR64, [(bswap GR64:$a)]>, Fields, RRE<0xb90f, dst, a>;
let Defs = [CC] in {
  def FLOGR : Unary<4, GR128, GR64>, Fields, RRE<0xb983, dst, a>;
  def POPCNT : Unary<4, GR64, GR64>, Fields, RRE<0xb9e1, dst, a>;  // Of each byte.
}
def : Pat<(ctlz GR64:$a), (EXTRACT_SUBREG (FLOGR $a), high)>;
def : Pat<(ctlz GR32:$a), (AHI (EXTRACT_SUBREG (FLOGR (LLGFR $a)), high), -32)>;
def : Pat<(cttz_nonzero GR64:$a), (XILF (EXTRACT_SUBREG (FLOGR (NGR (LCGR $a), $a)), high), 63)>;
def : Pat<(cttz_nonzero GR32:$a), (XILF (EXTRACT_SUBREG (FLOGR (NGR (LCGR $a), $a)), high), 63)>;
def : Pat<(ctpop GR64:$a), (SRLG (MSGR (POPCNT $a), (WIDE_CONSTANT 0x0101010101010101)), 56)>;
def : Pat<(ctpop GR32:$a), (SRLK (MSFI (POPCNT $a), 0x01010101), 24)>;

// ---- Compares ----

let Defs = [CC] in
class Compare<int size, dag inputs, string operands, list<dag> patterns>
    : Op<size, (outs), inputs, operands, patterns>;
class CompareConstant<int size, Operand reg, SDNode op, Immediate range, string printed = "$c">
    : Compare<size, (ins reg:$a, range:$c), "$a, "#printed, [(op reg:$a, range:$c)]>;
class CompareStored<SDNode op, dag read, Immediate range>
    : Compare<6, (ins bd12:$m, range:$c), "$m, $c", [(op read, range:$c)]>;

// The opcodes are those of CR, CGR, C, CY, CG and CGF, if NAME is C.
multiclass Compares<SDNode op, SDNode extend, list<int> opcodes = NoOpcodes> {
  def R : Compare<2, (ins GR32:$a, GR32:$b), "$a, $b", [(op GR32:$a, GR32:$b)]>,
      Fields, RR<opcodes[0], a, b>;
  def GR : Compare<4, (ins GR64:$a, GR64:$b), "$a, $b", [(op GR64:$a, GR64:$b)]>,
      Fields, RRE<opcodes[1], a, b>;
  let Defs = [CC] in
  defm "" : WithLongForm<(outs), (ins GR32:$a, bdx20:$m), "$a, $m",
                         [(op GR32:$a, (load bdx20:$m))], "", NAME#"R", opcodes[2, 3]>;
  let RegisterForm = !cast<Instr>(NAME#"GR") in
  def G : Compare<6, (ins GR64:$a, bdx20:$m), "$a, $m", [(op GR64:$a, (load bdx20:$m))]>,
      Fields, RXY<opcodes[4], a>;
  def GF : Compare<6, (ins GR64:$a, bdx20:$m), "$a, $m",
                   [(op GR64:$a, (extend (i32 (load bdx20:$m))))]>, Fields, RXY<opcodes[5], a>;
}
defm C : Compares<scmp, sext, [0x19, 0xb920, 0x59, 0xe359, 0xe320, 0xe330]>;
defm CL : Compares<ucmp, zext, [0x15, 0xb921, 0x55, 0xe355, 0xe321, 0xe331]>;

def CHI : CompareConstant<4, GR32, scmp, simm16>, Fields, RI<0xa7e, a, c{15-0}>;
def CGHI : CompareConstant<4, GR64, scmp, simm16>, Fields, RI<0xa7f, a, c{15-0}>;
def CFI : CompareConstant<6, GR32, scmp, imm>, Fields, RILHalf<0xc2d, a, c{31-0}>;
def CGFI : CompareConstant<6, GR64, scmp, simm32>, Fields, RIL<0xc2c, a, c{31-0}>;
def CLFI : CompareConstant<6, GR32, ucmp, imm, "${c:l}">, Fields, RILHalf<0xc2f, a, c{31-0}>;
def CLGFI : CompareConstant<6, GR64, ucmp, uimm32>, Fields, RIL<0xc2e, a, c{31-0}>;

def CHHSI : CompareStored<scmp, (i32 (sextloadi16 bd12:$m)), simm16>, Fields, SIL<0xe554, c{15-0}>;
def CHSI : CompareStored<scmp, (i32 (load bd12:$m)), simm16>, Fields, SIL<0xe55c, c{15-0}>;
def CGHSI : CompareStored<scmp, (i64 (load bd12:$m)), simm16>, Fields, SIL<0xe558, c{15-0}>;
def CLHHSI : CompareStored<ucmp, (i32 (zextloadi16 bd12:$m)), uimm16>, Fields, SIL<0xe555, c{15-0}>;
def CLFHSI : CompareStored<ucmp, (i32 (load bd12:$m)), uimm16>, Fields, SIL<0xe55d, c{15-0}>;
def CLGHSI : CompareStored<ucmp, (i64 (load bd12:$m)), uimm16>, Fields, SIL<0xe559, c{15-0}>;

// An unsigned compare with zero is only ever tested for equality, which a test under a mask gives.
class Test<Immediate mask, string printed>
    : Compare<4, (ins GR64:$a, mask:$c), "$a, "#printed, [(ucmp (and GR32:$a, mask:$c), 0)]>;
def TMLL : Test<uimm16, "$c">, Fields, RI<0xa71, a, c{15-0}>;
def TMLH : Test<second_halfword, "${c:W}">, Fields, RI<0xa70, a, c{31-16}>;
def : Pat<(ucmp (and GR64:$a, uimm16:$c), 0), (TMLL $a, $c)>;

// Testing the two bits that hold the code gives that code again.
let Uses = [CC] in def IPM : Op<4, (outs GR64:$dst), (ins), "$dst">, Fields, RRE<0xb222, dst, 0>;
let Defs = [CC], EncodedAs = [(TMLH $a, 0x30000000)] in
def TMLH_restore : Op<4, (outs), (ins GR64:$a), "$a, 0x3000">;
def : FlagsCopy<CC, IPM, TMLH_restore>;

let Defs = [CC] in {
  defm CLI : WithLongForm<(outs), (ins bd20:$m, uimm8:$c), "$m, $c",
                          [(ucmp (i32 (zextloadi8 bd20:$m)), uimm8:$c)], opcodes = [0x95, 0xeb55]>;
  defm TM : WithLongForm<(outs), (ins bd20:$m, uimm8:$c), "$m, $c",
                         [(ucmp (and (i32 (zextloadi8 bd20:$m)), uimm8:$c), 0)],
                         opcodes = [0x91, 0xeb51]>;
}

// It becomes a TMY of the one byte that matters, of so many.
let Defs = [CC] in def TEST_BYTE : Expanded<6, (outs), (ins bd20:$m, imm:$c, imm:$bytes)>;
let IsPlain = 1, MemoryBytes = 2 in def nvzextloadi16 : SDNode<"load">;
def : Pat<(ucmp (and (i32 (nvzextloadi16 bd20:$m)), within_byte:$c), 0), (TEST_BYTE $m, $c, 2)>;
def : Pat<(ucmp (and (i32 (nvload bd20:$m)), within_byte:$c), 0), (TEST_BYTE $m, $c, 4)>;
def : Pat<(ucmp (and (i64 (nvload bd20:$m)), within_byte:$c), 0), (TEST_BYTE $m, $c, 8)>;

// ---- Load on condition ----

multiclass Conditional<Operand reg, list<int> opcodes = NoOpcodes> {
  defvar name = !tolower(NAME);
  let Uses = [CC] in {
    def R : Tied<4, reg, (ins reg:$b, cond:$cc), "$b", [(selectcc cond:$cc, CC, reg:$b, reg:$a)],
                 name#"r$cc">, Fields, RRF<opcodes[0], dst, b, cc>;
    def HI : Tied<6, reg, (ins simm16:$c, cond:$cc), "$c",
                  [(selectcc cond:$cc, CC, simm16:$c, reg:$a)], name#"hi$cc">,
        Fields, RIE<opcodes[1], dst, cc, c{15-0}>;
    def HI_unless : Tied<6, reg, (ins simm16:$c, cond:$cc), "$c",
                         [(selectcc cond:$cc, CC, reg:$a, simm16:$c)], name#"hi${cc:inverse}">,
        Fields, RIE<opcodes[1], dst, cc_inverse, c{15-0}>;
    // It need not read unless the condition holds, so no volatile load may fold.
    def "" : Tied<6, reg, (ins bd20:$m, cond:$cc), "$m",
                  [(selectcc cond:$cc, CC, (nvload bd20:$m), reg:$a)], name#"$cc">,
        Fields, RSY<opcodes[2], dst, cc>;
  }
}
defm LOC : Conditional<GR32, [0xb9f2, 0xec42, 0xebf2]>;
defm LOCG : Conditional<GR64, [0xb9e2, 0xec46, 0xebe2]>;
def : Pat<(i32 (setcc cond:$cc, CC)), (LOCGHI (LGHI 0), 1, $cc)>;
