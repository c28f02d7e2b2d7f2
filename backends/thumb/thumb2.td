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

def t2MOVi : Alu<"mov", (ins imm:$c), "#$c", [(set GPR:$dst, modified:$c)]>;
def t2MVNi : Alu<"mvn", (ins imm:$c), "#$c">;
def : Pat<(i32 not_modified:$c), (t2MVNi (inverted $c))>;

def t2MOVW : Plain<"movw", (ins imm:$c), "#$c", [(set GPR:$dst, uimm16_only:$c)]>;

// ---- Arithmetic ----

class ShiftKind<string name, SDNode op> {
  string Name = name;
  SDNode Op = op;
}
def lsl : ShiftKind<"lsl", shl>;
def lsr : ShiftKind<"lsr", srl>;
def asr : ShiftKind<"asr", sra>;
def ror : ShiftKind<"ror", rotr>;

// The right operand is a register, a constant, or a register that is shifted on the way.
multiclass Flexible<string mnemonic, list<SDNode> ops, list<SDNode> constant_ops = ops> {
  def rr : Alu<mnemonic, (ins GPR:$a, GPR:$b), "$a, $b", !foreach(op, ops, (op GPR:$a, GPR:$b))>;
  def ri : Alu<mnemonic, (ins GPR:$a, imm:$b), "$a, #$b",
               !foreach(op, constant_ops, (op GPR:$a, modified:$b))>;
  foreach shift = [lsl, lsr, asr, ror] in
  def _#shift.Name : Alu<mnemonic, (ins GPR:$a, GPR:$b, imm:$n), "$a, $b, "#shift.Name#" #$n",
                         !foreach(op, [ops[0]], (op GPR:$a, (shift.Op GPR:$b, amount:$n)))>;
}
defm t2ADD : Flexible<"add", [add, addc]>;
defm t2SUB : Flexible<"sub", [sub, subc], [subc]>;
defm t2AND : Flexible<"and", [and]>;
defm t2ORR : Flexible<"orr", [or]>;
defm t2EOR : Flexible<"eor", [xor]>;

// Adding a negative number leaves the same carry as subtracting its magnitude.
foreach op = [add, addc] in foreach kind = [minus8, minus_modified] in
def : Pat<(op GPR:$a, kind:$b), (t2SUBri $a, (negated $b))>;

def t2ADDW : Plain<"addw", (ins GPR:$a, imm:$b), "$a, #$b", [(add GPR:$a, uimm12_only:$b)]>;
def t2SUBW : Plain<"subw", (ins GPR:$a, imm:$b), "$a, #$b">;
def : Pat<(add GPR:$a, minus12_only:$b), (t2SUBW $a, (negated $b))>;
def t2RSB : Alu<"rsb", (ins GPR:$a, imm:$b), "$a, #$b",
                [(sub modified:$b, GPR:$a), (subc modified:$b, GPR:$a)]>;

let Uses = [CPSR] in {
  def t2ADCrr : Alu<"adc", (ins GPR:$a, GPR:$b), "$a, $b", [(adde GPR:$a, GPR:$b, CPSR)]>;
  def t2SBCrr : Alu<"sbc", (ins GPR:$a, GPR:$b), "$a, $b", [(sube GPR:$a, GPR:$b, CPSR)]>;
  def t2ADCri : Alu<"adc", (ins GPR:$a, imm:$b), "$a, #$b", [(adde GPR:$a, modified:$b, CPSR)]>;
  def t2SBCri : Alu<"sbc", (ins GPR:$a, imm:$b), "$a, #$b", [(sube GPR:$a, modified:$b, CPSR)]>;
}

def t2BICrr : Alu<"bic", (ins GPR:$a, GPR:$b), "$a, $b", [(and GPR:$a, (not GPR:$b))]>;
def t2BICri : Alu<"bic", (ins GPR:$a, imm:$b), "$a, #$b">;
def t2ORNri : Alu<"orn", (ins GPR:$a, imm:$b), "$a, #$b">;
def : Pat<(and GPR:$a, not_modified:$b), (t2BICri $a, (inverted $b))>;
def : Pat<(or GPR:$a, not_modified:$b), (t2ORNri $a, (inverted $b))>;
def t2MVN : Alu<"mvn", (ins GPR:$a), "$a", [(not GPR:$a)]>;

foreach shift = [lsl, lsr, asr, ror] in {
  def t2#!toupper(shift.Name)#i : Alu<shift.Name, (ins GPR:$a, imm:$b), "$a, #$b",
                                      [(shift.Op GPR:$a, amount:$b)]>;
  def t2#!toupper(shift.Name)#r : Alu<shift.Name, (ins GPR:$a, GPR:$b), "$a, $b",
                                      [(shift.Op GPR:$a, GPR:$b)]>;
}

// The builder drops a mask that reaches the top of a shifted value, so the field always fits.
def t2UBFX : Plain<"ubfx", (ins GPR:$a, imm:$low, imm:$width), "$a, #$low, #$width">;
def : Pat<(and (srl GPR:$a, amount:$low), low_mask:$m), (t2UBFX $a, $low, (set_bits $m))>;
def : Pat<(and GPR:$a, low_mask:$m), (t2UBFX $a, 0, (set_bits $m))>;
def t2SBFX : Plain<"sbfx", (ins GPR:$a, imm:$width), "$a, #0, #$width",
                   [(sext_inreg GPR:$a, amount:$width)]>;
def t2CLZ : Plain<"clz", (ins GPR:$a), "$a", [(ctlz GPR:$a)]>;
def t2RBIT : Plain<"rbit", (ins GPR:$a), "$a", [(bitreverse GPR:$a)]>;

// Only its 16-bit encoding can set the flags.
def t2MUL : Alu<"mul", (ins GPR:$a, GPR:$b), "$a, $b", [(mul GPR:$a, GPR:$b)]>;
def t2MLA : Plain<"mla", (ins GPR:$a, GPR:$b, GPR:$c), "$a, $b, $c",
                  [(add GPR:$c, (mul GPR:$a, GPR:$b))]>;
def t2MLS : Plain<"mls", (ins GPR:$a, GPR:$b, GPR:$c), "$a, $b, $c",
                  [(sub GPR:$c, (mul GPR:$a, GPR:$b))]>;
def t2UMULL : Wide<(outs GPR:$low, GPR:$high), (ins GPR:$a, GPR:$b), "umull\t$low, $high, $a, $b",
                   [(umul_lohi GPR:$a, GPR:$b)]>;
def t2SMULL : Wide<(outs GPR:$high, GPR:$low), (ins GPR:$a, GPR:$b), "smull\t$low, $high, $a, $b",
                   [(mulhs GPR:$a, GPR:$b)]>;
def t2SDIV : Plain<"sdiv", (ins GPR:$a, GPR:$b), "$a, $b", [(sdiv GPR:$a, GPR:$b)]>;
def t2UDIV : Plain<"udiv", (ins GPR:$a, GPR:$b), "$a, $b", [(udiv GPR:$a, GPR:$b)]>;

// ---- Compares, predication and branches ----

def : Thumb2Pat<(cmp GPR:$a, modified:$b), (CMPri $a, $b)>;
let Requires = [IsThumb2] in {
  def t2CMN : Compare<4, (ins GPR:$a, imm:$b), "cmn\t$a, #$b">;
  def t2TSTri : Compare<4, (ins GPR:$a, imm:$b), "tst\t$a, #$b",
                        [(ucmp (and GPR:$a, modified:$b), 0)]>;
}
def : Pat<(cmp GPR:$a, minus_modified:$b), (t2CMN $a, (negated $b))>;

// `pattern` has a 1 for each member after the first that takes the opposite condition, lowest
// first, and then another 1.
def t2IT : Wide<(outs), (ins cond:$cc, imm:$pattern), "it${pattern:t}\t$cc", [], 2>;

let Uses = [CPSR], IsPredicated = 1, Constraints = "$old = $dst" in {
  def t2MOVCCr : Wide<(outs GPR:$dst), (ins GPR:$old, GPR:$b, cond:$cc), "mov$cc\t$dst, $b",
                      [(selectcc cond:$cc, CPSR, GPR:$b, GPR:$old)], 2>;
  def t2MOVCCi : Wide<(outs GPR:$dst), (ins GPR:$old, imm:$b, cond:$cc), "mov$cc\t$dst, #$b",
                      [(selectcc cond:$cc, CPSR, modified:$b, GPR:$old)]>;
}
let Uses = [CPSR] in
def t2SETCC : Wide<(outs GPR:$dst), (ins cond:$cc),
                   "ite\t$cc\n\tmov$cc\t$dst, #1\n\tmov${cc:inverse}\t$dst, #0",
                   [(setcc cond:$cc, CPSR)], 10>;

// peephole.cc makes the first of these from a compare and a branch. `cc` is eq or ne.
class ZeroBranch<int size, string asm, list<int> reach>
    : Wide<(outs), (ins LowGPR:$a, cond:$cc, bb:$to), asm, [], size> {
  let Defs = [CPSR];
  let Reach = reach;
  let IsTerminator = 1;
}
def t2CBfar : ZeroBranch<8, "cmp\t$a, #0\n\t"#Skipping<"b">.Asm, Anywhere>;
let FarForm = t2CBfar in def t2CBwide : ZeroBranch<6, "cmp\t$a, #0\n\tb$cc\t$to", [-1048000, 1048000]>;
let FarForm = t2CBwide in def t2CBnear : ZeroBranch<4, "cmp\t$a, #0\n\tb$cc\t$to", [-250, 258]>;
let FarForm = t2CBnear in def t2CB : ZeroBranch<2, "cb${cc:z}\t$a, $to", [4, 130]>;

def t2TAILCALL : Wide<(outs), (ins symbol:$f), "b.w\t$f", [(tailcall symbol:$f)]>;
def t2TAILCALLr : Wide<(outs), (ins TailGPR:$f), "bx\t$f", [(tailcall TailGPR:$f)], 2>;

// ---- Atomics. Each loop is one instruction, as a spill inside it could make it fail for ever. ----

class Exclusive<dag inputs, string body, list<dag> patterns = []>
    : Wide<(outs GPR:$old, GPR:$failed, GPR:$new), inputs,
           "9990:"#body#"\n\tcmp\t$failed, #0\n\tbne\t9990b\n9991:", patterns, 24> {
  let Constraints = "@earlyclobber $old, @earlyclobber $failed, @earlyclobber $new";
  let Defs = [CPSR];
}
multiclass Atomics<string s, string node_suffix = ""> {
  defvar read = "\tldrex"#s#"\t$old, [$p]\n\t";
  defvar write = "strex"#s#"\t$failed, ";
  def t2SWAP#NAME : Exclusive<(ins GPR:$p, GPR:$b), read#write#"$b, [$p]",
                              [(!cast<SDNode>("atomic_swap"#node_suffix) GPR:$p, GPR:$b)]>;
  foreach op = [["add", "add", ""], ["and", "and", ""], ["nand", "and", "mvn\t$new, $new\n\t"],
                ["or", "orr", ""], ["xor", "eor", ""]] in
    def t2FETCH_#op[0]#NAME
        : Exclusive<(ins GPR:$p, GPR:$b),
                    read#op[1]#"\t$new, $old, $b\n\t"#op[2]#write#"$new, [$p]",
                    [(!cast<SDNode>("atomic_"#op[0]#node_suffix) GPR:$p, GPR:$b)]>;
  def t2CMPXCHG#NAME : Exclusive<(ins GPR:$p, GPR:$a, GPR:$b),
                                 read#"cmp\t$old, $a\n\tbne\t9991f\n\t"#write#"$b, [$p]">;
}
defm B : Atomics<"b", "_i8">;
defm H : Atomics<"h", "_i16">;
defm W : Atomics<"">;
def : Pat<(cmpxchg_i8 GPR:$p, GPR:$a, GPR:$b), (t2CMPXCHGB $p, (UXTB $a), $b)>;
def : Pat<(cmpxchg_i16 GPR:$p, GPR:$a, GPR:$b), (t2CMPXCHGH $p, (UXTH $a), $b)>;
def : Pat<(cmpxchg GPR:$p, GPR:$a, GPR:$b), (t2CMPXCHGW $p, $a, $b)>;
