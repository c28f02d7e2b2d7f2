// Thumb-2. Arithmetic leaves the flags alone unless they are read, so it may sit between an ADDS
// and its ADC. After allocation, peephole.cc sets the S bit where that buys a 16-bit encoding.

class Wide<dag outputs, dag inputs, string asm, list<dag> patterns = [], int size = 4>
    : Op<size, outputs, inputs, asm, patterns> {
  let Requires = [IsThumb2];
}
class Alu<string mnemonic, dag inputs, string sources, list<dag> patterns = []>
    : Wide<(outs GPR:$dst, MaybeS:$s), inputs, mnemonic#"$s${predicate}\t$dst, "#sources, patterns> {
  let ResultConditions = [eq, ne];
}
class Plain<string mnemonic, dag inputs, string sources, list<dag> patterns = []>
    : Wide<(outs GPR:$dst), inputs, mnemonic#"${predicate}\t$dst, "#sources, patterns>;
class Thumb2Pat<dag match, dag result> : Pat<match, result> { let Requires = [IsThumb2]; }

// ---- Constants ----

def t2MOVi : Alu<"mov", (ins imm:$c), "#$c", [(set GPR:$dst, modified:$c)]>,
    As<(AsData OpOrr, $s, $dst, ?, $c)>;
def t2MVNi : Alu<"mvn", (ins imm:$c), "#$c">, As<(AsData OpOrn, $s, $dst, ?, $c)>;
def : Pat<(i32 not_modified:$c), (t2MVNi (inverted $c))>;

let Requires = [HasBaseline] in
def t2MOVW : Plain<"movw", (ins imm:$c), "#$c", [(set GPR:$dst, uimm16_only:$c)]>,
    As<(AsPlainConstant 0xf240, $dst, ?, $c)>;

// ---- Arithmetic ----

class ShiftKind<string name, SDNode op, int opcode = -1> {
  string Name = name;
  SDNode Op = op;
  int Code = opcode;
}
def lsl : ShiftKind<"lsl", shl, 0>;
def lsr : ShiftKind<"lsr", srl, 1>;
def asr : ShiftKind<"asr", sra, 2>;
def ror : ShiftKind<"ror", rotr, 3>;

// The right operand is a register, a constant, or a register that is shifted on the way.
multiclass Flexible<string mnemonic, list<SDNode> ops, list<SDNode> constant_ops = ops,
                    int opcode = -1> {
  def rr : Alu<mnemonic, (ins GPR:$a, GPR:$b), "$a, $b", !foreach(op, ops, (op GPR:$a, GPR:$b))>,
      Coded<opcode, [(AsData opcode, $s, $dst, $a, $b)]>;
  def ri : Alu<mnemonic, (ins GPR:$a, imm:$b), "$a, #$b",
               !foreach(op, constant_ops, (op GPR:$a, modified:$b))>,
      Coded<opcode, [(AsData opcode, $s, $dst, $a, $b)]>;
  foreach shift = [lsl, lsr, asr, ror] in
  def _#shift.Name : Alu<mnemonic, (ins GPR:$a, GPR:$b, imm:$n), "$a, $b, "#shift.Name#" #$n",
                         !foreach(op, [ops[0]], (op GPR:$a, (shift.Op GPR:$b, amount:$n)))>,
      Coded<opcode, [(AsShiftedData opcode, $s, $dst, $a, $b, shift.Code, $n)]>;
}
defm t2ADD : Flexible<"add", [add, addc], opcode = OpAdd>;
defm t2SUB : Flexible<"sub", [sub, subc], [subc], OpSub>;
defm t2AND : Flexible<"and", [and], opcode = OpAnd>;
defm t2ORR : Flexible<"orr", [or], opcode = OpOrr>;
defm t2EOR : Flexible<"eor", [xor], opcode = OpEor>;

// Adding a negative number leaves the same carry as subtracting its magnitude.
foreach op = [add, addc] in foreach kind = [minus8, minus_modified] in
def : Pat<(op GPR:$a, kind:$b), (t2SUBri $a, (negated $b))>;

def t2ADDW : Plain<"addw", (ins GPR:$a, imm:$b), "$a, #$b", [(add GPR:$a, uimm12_only:$b)]>,
    As<(AsPlainConstant 0xf200, $dst, $a, $b)>;
def t2SUBW : Plain<"subw", (ins GPR:$a, imm:$b), "$a, #$b">,
    As<(AsPlainConstant 0xf2a0, $dst, $a, $b)>;
def : Pat<(add GPR:$a, minus12_only:$b), (t2SUBW $a, (negated $b))>;
def t2RSB : Alu<"rsb", (ins GPR:$a, imm:$b), "$a, #$b",
                [(sub modified:$b, GPR:$a), (subc modified:$b, GPR:$a)]>,
    As<(AsData OpRsb, $s, $dst, $a, $b)>;

let Uses = [CPSR] in {
  def t2ADCrr : Alu<"adc", (ins GPR:$a, GPR:$b), "$a, $b", [(adde GPR:$a, GPR:$b, CPSR)]>,
      As<(AsData OpAdc, $s, $dst, $a, $b)>;
  def t2SBCrr : Alu<"sbc", (ins GPR:$a, GPR:$b), "$a, $b", [(sube GPR:$a, GPR:$b, CPSR)]>,
      As<(AsData OpSbc, $s, $dst, $a, $b)>;
  def t2ADCri : Alu<"adc", (ins GPR:$a, imm:$b), "$a, #$b", [(adde GPR:$a, modified:$b, CPSR)]>,
      As<(AsData OpAdc, $s, $dst, $a, $b)>;
  def t2SBCri : Alu<"sbc", (ins GPR:$a, imm:$b), "$a, #$b", [(sube GPR:$a, modified:$b, CPSR)]>,
      As<(AsData OpSbc, $s, $dst, $a, $b)>;
}

def t2BICrr : Alu<"bic", (ins GPR:$a, GPR:$b), "$a, $b", [(and GPR:$a, (not GPR:$b))]>,
    As<(AsData OpBic, $s, $dst, $a, $b)>;
def t2BICri : Alu<"bic", (ins GPR:$a, imm:$b), "$a, #$b">, As<(AsData OpBic, $s, $dst, $a, $b)>;
def t2ORNri : Alu<"orn", (ins GPR:$a, imm:$b), "$a, #$b">, As<(AsData OpOrn, $s, $dst, $a, $b)>;
def : Pat<(and GPR:$a, not_modified:$b), (t2BICri $a, (inverted $b))>;
def : Pat<(or GPR:$a, not_modified:$b), (t2ORNri $a, (inverted $b))>;
def t2MVN : Alu<"mvn", (ins GPR:$a), "$a", [(not GPR:$a)]>, As<(AsData OpOrn, $s, $dst, ?, $a)>;

foreach shift = [lsl, lsr, asr, ror] in {
  def t2#!toupper(shift.Name)#i : Alu<shift.Name, (ins GPR:$a, imm:$b), "$a, #$b",
                                      [(shift.Op GPR:$a, amount:$b)]>,
      As<(AsShift shift.Code, $s, $dst, $a, $b)>;
  def t2#!toupper(shift.Name)#r : Alu<shift.Name, (ins GPR:$a, GPR:$b), "$a, $b",
                                      [(shift.Op GPR:$a, GPR:$b)]>,
      As<(AsShift shift.Code, $s, $dst, $a, $b)>;
}

// The builder drops a mask that reaches the top of a shifted value, so the field always fits.
def t2UBFX : Plain<"ubfx", (ins GPR:$a, imm:$low, imm:$width), "$a, #$low, #$width">,
    As<(AsBitField 0xf3c0, $dst, $a, $low, $width)>;
def : Pat<(and (srl GPR:$a, amount:$low), low_mask:$m), (t2UBFX $a, $low, (set_bits $m))>;
def : Pat<(and GPR:$a, low_mask:$m), (t2UBFX $a, 0, (set_bits $m))>;
def t2SBFX : Plain<"sbfx", (ins GPR:$a, imm:$width), "$a, #0, #$width",
                   [(sext_inreg GPR:$a, amount:$width)]>,
    As<(AsBitField 0xf340, $dst, $a, 0, $width)>;
def t2CLZ : Plain<"clz", (ins GPR:$a), "$a", [(ctlz GPR:$a)]>,
    As<(AsUnary 0, 0xfab0f080, $dst, $a)>;
def t2RBIT : Plain<"rbit", (ins GPR:$a), "$a", [(bitreverse GPR:$a)]>,
    As<(AsUnary 0, 0xfa90f0a0, $dst, $a)>;

// Only its 16-bit encoding can set the flags.
def t2MUL : Alu<"mul", (ins GPR:$a, GPR:$b), "$a, $b", [(mul GPR:$a, GPR:$b)]>,
    As<(AsMultiply $s, $dst, $a, $b)>;
def t2MLA : Plain<"mla", (ins GPR:$a, GPR:$b, GPR:$c), "$a, $b, $c",
                  [(add GPR:$c, (mul GPR:$a, GPR:$b))]>, Accumulating<0>;
def t2MLS : Plain<"mls", (ins GPR:$a, GPR:$b, GPR:$c), "$a, $b, $c",
                  [(sub GPR:$c, (mul GPR:$a, GPR:$b))]>, Accumulating<1>;
def t2UMULL : Wide<(outs GPR:$low, GPR:$high), (ins GPR:$a, GPR:$b), "umull\t$low, $high, $a, $b",
                   [(umul_lohi GPR:$a, GPR:$b)]>, LongProduct<0xfba>;
def t2SMULL : Wide<(outs GPR:$high, GPR:$low), (ins GPR:$a, GPR:$b), "smull\t$low, $high, $a, $b",
                   [(mulhs GPR:$a, GPR:$b)]>, LongProduct<0xfb8>;
let Requires = [HasBaseline] in {
  def t2SDIV : Plain<"sdiv", (ins GPR:$a, GPR:$b), "$a, $b", [(sdiv GPR:$a, GPR:$b)]>,
      ThreeRegisters<0xfb9, 0xf, 0xf>;
  def t2UDIV : Plain<"udiv", (ins GPR:$a, GPR:$b), "$a, $b", [(udiv GPR:$a, GPR:$b)]>,
      ThreeRegisters<0xfbb, 0xf, 0xf>;
}

// ---- Compares, predication and branches ----

def : Thumb2Pat<(cmp GPR:$a, modified:$b), (CMPri $a, $b)>;
let Requires = [IsThumb2] in {
  def t2CMN : Compare<4, (ins GPR:$a, imm:$b), "cmn\t$a, #$b">,
      As<(AsData OpAdd, CPSR, ?, $a, $b)>;
  def t2TSTri : Compare<4, (ins GPR:$a, imm:$b), "tst\t$a, #$b",
                        [(ucmp (and GPR:$a, modified:$b), 0)]>,
      As<(AsData OpAnd, CPSR, ?, $a, $b)>;
}
def : Pat<(cmp GPR:$a, minus_modified:$b), (t2CMN $a, (negated $b))>;

// `pattern` has a 1 for each member after the first that takes the opposite condition, lowest
// first, and then another 1.
def t2IT : Wide<(outs), (ins cond:$cc, imm:$pattern), "it${pattern:t}\t$cc", [], 2>,
    As<(AsIfThen $cc, $pattern)>;

let Uses = [CPSR], IsPredicated = 1, Constraints = "$old = $dst" in {
  def t2MOVCCr : Wide<(outs GPR:$dst), (ins GPR:$old, GPR:$b, cond:$cc), "mov$cc\t$dst, $b",
                      [(selectcc cond:$cc, CPSR, GPR:$b, GPR:$old)], 2>,
      As<(AsMoveInBlock $cc, $dst, $b)>;
  def t2MOVCCi : Wide<(outs GPR:$dst), (ins GPR:$old, imm:$b, cond:$cc), "mov$cc\t$dst, #$b",
                      [(selectcc cond:$cc, CPSR, modified:$b, GPR:$old)]>,
      As<(AsMoveInBlock $cc, $dst, $b)>;
}
let Uses = [CPSR] in
def t2SETCC : Wide<(outs GPR:$dst), (ins cond:$cc),
                   "ite\t$cc\n\tmov$cc\t$dst, #1\n\tmov${cc:inverse}\t$dst, #0",
                   [(setcc cond:$cc, CPSR)], 10>,
    Steps<[(t2IT $cc, 3), (AsMoveInBlock $cc, $dst, 1), (AsMoveInBlock (opposite $cc), $dst, 0)]>;

// peephole.cc makes the first of these from a compare and a branch. `cc` is eq or ne.
class ZeroBranch<int size, string asm, list<int> reach>
    : Wide<(outs), (ins LowGPR:$a, cond:$cc, bb:$to), asm, [], size> {
  let Defs = [CPSR];
  let Reach = reach;
  let IsTerminator = 1;
}
defvar TestZero = (AsData OpSub, CPSR, ?, $a, 0);
def t2CBfar : ZeroBranch<8, "cmp\t$a, #0\n\t"#Skipping<"b.w">.Asm, Anywhere>,
    Steps<[TestZero, (t2BCCfar $cc, $to)]>;
let FarForm = t2CBfar in
def t2CBwide : ZeroBranch<6, "cmp\t$a, #0\n\tb$cc.w\t$to", [-1048000, 1048000]>,
    Steps<[TestZero, (t2BCCwide $cc, $to)]>;
let FarForm = t2CBwide in
def t2CBnear : ZeroBranch<4, "cmp\t$a, #0\n\tb$cc\t$to", [-250, 258]>,
    Steps<[TestZero, (t2BCC $cc, $to)]>;
let FarForm = t2CBnear in
def t2CB : ZeroBranch<2, "cb${cc:z}\t$a, $to", [4, 130]>,
    As<(AsZeroBranch $a, $cc, $to)>;

let Requires = [IsThumb2, HasNearCalls] in
def t2TAILCALL : Wide<(outs), (ins symbol:$f), "b.w\t$f", [(tailcall symbol:$f)]>,
    As<(AsWideBranch ?, $f)>;
def t2TAILCALLr : Wide<(outs), (ins TailGPR:$f), "bx\t$f", [(tailcall TailGPR:$f)], 2>,
    JumpThrough<0b010001110, 0>;
