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

// For A: AR, A, AY and ARK on 32 bits, and AGR, AG and AGRK on 64.
multiclass Arithmetic<SDNode op> {
  def RK : Distinct<4, GR64>;
  def GRK : Distinct<4, GR64>;
  let UntiedForm = !cast<Instr>(NAME#"RK") in def R : WithRegister<2, GR32, op>;
  let UntiedForm = !cast<Instr>(NAME#"GRK") in def GR : WithRegister<4, GR64, op>;
  defm "" : WithLongForm<(outs GR32:$dst), (ins GR32:$a, bdx20:$m), "$dst, $m",
                         [(op GR32:$a, (load bdx20:$m))], "$a = $dst", NAME#"R">;
  def G : WithMemory<GR64, op, !cast<Instr>(NAME#"GR")>;
}

// The second operand has 32 bits, and the first 64.
multiclass Widening<SDNode op, SDNode extend> {
  def R : Tied<4, GR64, (ins GR32:$b), "$b", [(op GR64:$a, (extend GR32:$b))]>;
  let RegisterForm = !cast<Instr>(NAME#"R") in
  def "" : Tied<6, GR64, (ins bdx20:$m), "$m", [(op GR64:$a, (extend (i32 (load bdx20:$m))))]>;
}

multiclass WithCarry<SDNode op> {
  let Uses = [CC] in {
    def R : Tied<4, GR64, (ins GR64:$b), "$b", [(op GR64:$a, GR64:$b, CC)]>;
    let RegisterForm = !cast<Instr>(NAME#"R") in
    def "" : Tied<6, GR64, (ins bdx20:$m), "$m", [(op GR64:$a, (load bdx20:$m), CC)]>;
  }
}

// Load, operation and store in one.
class AddToMemory<ValueType type>
    : Op<6, (outs), (ins bd20:$m, simm8:$c), "$m, $c",
         [(store (add (load bd20:$m), (type simm8:$c)), bd20:$m)]>;
multiclass OnByte<SDNode op>
    : WithLongForm<(outs), (ins bd20:$m, imm:$c), "$m, ${c:b}",
                   [(truncstorei8 (op (zextloadi8 bd20:$m), (i32 imm:$c)), bd20:$m)]>;

let Defs = [CC] in {
  defm A : Arithmetic<add>;
  defm S : Arithmetic<sub>;
  defm AL : Arithmetic<addc>;
  defm SL : Arithmetic<subc>;
  defm N : Arithmetic<and>;
  defm O : Arithmetic<or>;
  defm X : Arithmetic<xor>;
  defm AGF : Widening<add, sext>;
  defm SGF : Widening<sub, sext>;
  defm ALGF : Widening<add, zext>;
  defm SLGF : Widening<sub, zext>;
  defm ALCG : WithCarry<adde>;
  defm SLBG : WithCarry<sube>;

  def AHIK : Distinct<6, simm16>;
  def AGHIK : Distinct<6, simm16>;
  let UntiedForm = AHIK in def AHI : WithConstant<4, GR32, add, simm16>;
  let UntiedForm = AGHIK in def AGHI : WithConstant<4, GR64, add, simm16>;
  def AFI : WithConstant<6, GR32, add, imm>;
  def AGFI : WithConstant<6, GR64, add, simm32>;
  def ALFI : WithConstant<6, GR32, addc, imm, "${c:l}">;
  def ALGFI : WithConstant<6, GR64, addc, uimm32>;
  def AIH : WithConstant<6, GR64, add, high_word, "${c:H}">;
  def ASI : AddToMemory<i32>;
  def AGSI : AddToMemory<i64>;

  def NILF : WithConstant<6, GR32, and, imm, "${c:l}">;
  def OILF : WithConstant<6, GR32, or, imm, "${c:l}">;
  def XILF : WithConstant<6, GR32, xor, imm, "${c:l}">;
  def NIHF : WithConstant<6, GR64, and, keeps_low_word, "${c:h}">;
  def OIHF : WithConstant<6, GR64, or, high_word, "${c:h}">;
  def XIHF : WithConstant<6, GR64, xor, high_word, "${c:h}">;
  defm NI : OnByte<and>;
  defm OI : OnByte<or>;
  defm XI : OnByte<xor>;

  def LCR : Unary<2, GR32, GR32, [(neg GR32:$a)]>;
  def LCGR : Unary<4, GR64, GR64, [(neg GR64:$a)]>;
  def LPR : Unary<2, GR32, GR32, [(abs GR32:$a)]>;
  def LPGR : Unary<4, GR64, GR64, [(abs GR64:$a)]>;
}
def : Pat<(and GR64:$a, keeps_high_word:$c), (NILF $a, $c)>;
def : Pat<(add GR64:$a, uimm32:$c), (ALGFI $a, $c)>;
def : Pat<(or GR64:$a, uimm32:$c), (OILF $a, $c)>;
def : Pat<(xor GR64:$a, uimm32:$c), (XILF $a, $c)>;

// ---- Multiplication and division ----

def MSR : WithRegister<4, GR32, mul>;
def MSGR : WithRegister<4, GR64, mul>;
defm MS : WithLongForm<(outs GR32:$dst), (ins GR32:$a, bdx20:$m), "$dst, $m",
                       [(mul GR32:$a, (load bdx20:$m))], "$a = $dst", "MSR">;
def MSG : WithMemory<GR64, mul, MSGR>;
defm MSGF : Widening<mul, sext>;
def MHI : WithConstant<4, GR32, mul, simm16>;
def MGHI : WithConstant<4, GR64, mul, simm16>;
def MSFI : WithConstant<6, GR32, mul, imm>;
def MSGFI : WithConstant<6, GR64, mul, simm32>;

// These work on a pair. A product's low half and a quotient come in the odd register.
foreach name = ["MLGR", "DSGR", "DSGFR", "DLGR", "DLR"] in
def name : Tied<4, GR128, (ins GR64:$b), "$b">;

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

multiclass Shift<Operand reg, Operand amount, SDNode op> {
  let Defs = !if(!eq(op, sra), [CC], []<FlagsRegister>) in {
    def "" : Op<6, (outs reg:$dst), (ins reg:$a, count:$n), "$dst, $a, $n", [(op reg:$a, count:$n)]>;
    def _by : Op<6, (outs reg:$dst), (ins reg:$a, amount:$n), "$dst, $a, 0($n)",
                 [(op reg:$a, reg:$n), (op reg:$a, (and reg:$n, keeps6))]>;
  }
  if !eq(reg, GR64) then {
    def : Pat<(op GR64:$a, (zext GR32:$n)), (!cast<Instr>(NAME#"_by") $a, $n)>;
    def : Pat<(op GR64:$a, (zext (and GR32:$n, keeps6))), (!cast<Instr>(NAME#"_by") $a, $n)>;
  }
}
defm SLLK : Shift<GR32, ADDR32, shl>;
defm SLLG : Shift<GR64, ADDR64, shl>;
defm SRLK : Shift<GR32, ADDR32, srl>;
defm SRLG : Shift<GR64, ADDR64, srl>;
defm RLL : Shift<GR32, ADDR32, rotl>;
defm RLLG : Shift<GR64, ADDR64, rotl>;
defm SRAK : Shift<GR32, ADDR32, sra>;
defm SRAG : Shift<GR64, ADDR64, sra>;

// Each negative operand makes the unsigned product's high half too large by the other.
def : Pat<(mulhs GR64:$a, GR64:$b),
          (SGR (EXTRACT_SUBREG product, high),
               (AGR (NGR (SRAG $a, 63), $b), (NGR (SRAG $b, 63), $a)))>;

// ---- Fields ----

// Rotates, keeps the bits from $first to $last, counted from the left, and clears the rest.
def RISBGN : Op<6, (outs GR64:$dst), (ins GR64:$a, count:$first, count:$last, count:$n),
                "$dst, $a, $first, 128+$last, $n">;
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

def LRVR : Unary<4, GR32, GR32, [(bswap GR32:$a)]>;
def LRVGR : Unary<4, GR64, GR64, [(bswap GR64:$a)]>;
let Defs = [CC] in {
  def FLOGR : Unary<4, GR128, GR64>;
  def POPCNT : Unary<4, GR64, GR64>;  // Of each byte.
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

multiclass Compares<SDNode op, SDNode extend> {
  def R : Compare<2, (ins GR32:$a, GR32:$b), "$a, $b", [(op GR32:$a, GR32:$b)]>;
  def GR : Compare<4, (ins GR64:$a, GR64:$b), "$a, $b", [(op GR64:$a, GR64:$b)]>;
  let Defs = [CC] in
  defm "" : WithLongForm<(outs), (ins GR32:$a, bdx20:$m), "$a, $m",
                         [(op GR32:$a, (load bdx20:$m))], "", NAME#"R">;
  let RegisterForm = !cast<Instr>(NAME#"GR") in
  def G : Compare<6, (ins GR64:$a, bdx20:$m), "$a, $m", [(op GR64:$a, (load bdx20:$m))]>;
  def GF : Compare<6, (ins GR64:$a, bdx20:$m), "$a, $m",
                   [(op GR64:$a, (extend (i32 (load bdx20:$m))))]>;
}
defm C : Compares<scmp, sext>;
defm CL : Compares<ucmp, zext>;

def CHI : CompareConstant<4, GR32, scmp, simm16>;
def CGHI : CompareConstant<4, GR64, scmp, simm16>;
def CFI : CompareConstant<6, GR32, scmp, imm>;
def CGFI : CompareConstant<6, GR64, scmp, simm32>;
def CLFI : CompareConstant<6, GR32, ucmp, imm, "${c:l}">;
def CLGFI : CompareConstant<6, GR64, ucmp, uimm32>;

def CHHSI : CompareStored<scmp, (i32 (sextloadi16 bd12:$m)), simm16>;
def CHSI : CompareStored<scmp, (i32 (load bd12:$m)), simm16>;
def CGHSI : CompareStored<scmp, (i64 (load bd12:$m)), simm16>;
def CLHHSI : CompareStored<ucmp, (i32 (zextloadi16 bd12:$m)), uimm16>;
def CLFHSI : CompareStored<ucmp, (i32 (load bd12:$m)), uimm16>;
def CLGHSI : CompareStored<ucmp, (i64 (load bd12:$m)), uimm16>;

// An unsigned compare with zero is only ever tested for equality, which a test under a mask gives.
class Test<Immediate mask, string printed>
    : Compare<4, (ins GR64:$a, mask:$c), "$a, "#printed, [(ucmp (and GR32:$a, mask:$c), 0)]>;
def TMLL : Test<uimm16, "$c">;
def TMLH : Test<second_halfword, "${c:W}">;
def : Pat<(ucmp (and GR64:$a, uimm16:$c), 0), (TMLL $a, $c)>;

let Defs = [CC] in {
  defm CLI : WithLongForm<(outs), (ins bd20:$m, uimm8:$c), "$m, $c",
                          [(ucmp (i32 (zextloadi8 bd20:$m)), uimm8:$c)]>;
  defm TM : WithLongForm<(outs), (ins bd20:$m, uimm8:$c), "$m, $c",
                         [(ucmp (and (i32 (zextloadi8 bd20:$m)), uimm8:$c), 0)]>;
}

// It becomes a TMY of the one byte that matters, of so many.
let Defs = [CC] in def TEST_BYTE : Expanded<6, (outs), (ins bd20:$m, imm:$c, imm:$bytes)>;
let IsPlain = 1, MemoryBytes = 2 in def nvzextloadi16 : SDNode<"load">;
def : Pat<(ucmp (and (i32 (nvzextloadi16 bd20:$m)), within_byte:$c), 0), (TEST_BYTE $m, $c, 2)>;
def : Pat<(ucmp (and (i32 (nvload bd20:$m)), within_byte:$c), 0), (TEST_BYTE $m, $c, 4)>;
def : Pat<(ucmp (and (i64 (nvload bd20:$m)), within_byte:$c), 0), (TEST_BYTE $m, $c, 8)>;

// ---- Load on condition ----

multiclass Conditional<Operand reg> {
  defvar name = !tolower(NAME);
  let Uses = [CC] in {
    def R : Tied<4, reg, (ins reg:$b, cond:$cc), "$b", [(selectcc cond:$cc, CC, reg:$b, reg:$a)],
                 name#"r$cc">;
    def HI : Tied<6, reg, (ins simm16:$c, cond:$cc), "$c",
                  [(selectcc cond:$cc, CC, simm16:$c, reg:$a)], name#"hi$cc">;
    def HI_unless : Tied<6, reg, (ins simm16:$c, cond:$cc), "$c",
                         [(selectcc cond:$cc, CC, reg:$a, simm16:$c)], name#"hi${cc:inverse}">;
    // It need not read unless the condition holds, so no volatile load may fold.
    def "" : Tied<6, reg, (ins bd20:$m, cond:$cc), "$m",
                  [(selectcc cond:$cc, CC, (nvload bd20:$m), reg:$a)], name#"$cc">;
  }
}
defm LOC : Conditional<GR32>;
defm LOCG : Conditional<GR64>;
def : Pat<(i32 (setcc cond:$cc, CC)), (LOCGHI (LGHI 0), 1, $cc)>;
