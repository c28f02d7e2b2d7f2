// Thumb-1 arithmetic. It all sets the flags, and most of it overwrites its first input.

class Narrow<dag inputs, string asm, list<dag> patterns = []>
    : Op<2, (outs GPR:$dst, AlwaysS:$s), inputs, asm, patterns> {
  let Requires = [IsThumb1];
  let ResultConditions = [eq, ne];
}
class NarrowTied<string mnemonic, Operand right, string prefix, list<dag> patterns = []>
    : Narrow<(ins GPR:$a, right:$b), mnemonic#"$s\t$dst, "#prefix#"$b", patterns> {
  let Constraints = "$a = $dst";
}
class NarrowBinary<string mnemonic, dag pattern> : NarrowTied<mnemonic, GPR, "", [pattern]>;

// No pattern makes it: a constant must be free to go where flags are live.
def t1MOVi : Narrow<(ins imm:$c), "mov$s\t$dst, #$c">, As<(AsData OpOrr, $s, $dst, ?, $c)>;

def t1ADDrr : Narrow<(ins GPR:$a, GPR:$b), "add$s\t$dst, $a, $b",
                     [(add GPR:$a, GPR:$b), (addc GPR:$a, GPR:$b)]>,
    As<(AsData OpAdd, $s, $dst, $a, $b)>;
def t1SUBrr : Narrow<(ins GPR:$a, GPR:$b), "sub$s\t$dst, $a, $b",
                     [(sub GPR:$a, GPR:$b), (subc GPR:$a, GPR:$b)]>,
    As<(AsData OpSub, $s, $dst, $a, $b)>;
def t1ADDi3 : Narrow<(ins GPR:$a, imm:$b), "add$s\t$dst, $a, #$b",
                     [(add GPR:$a, uimm3:$b), (addc GPR:$a, uimm3:$b)]>,
    As<(AsData OpAdd, $s, $dst, $a, $b)>;
def t1SUBi3 : Narrow<(ins GPR:$a, imm:$b), "sub$s\t$dst, $a, #$b", [(subc GPR:$a, uimm3:$b)]>,
    As<(AsData OpSub, $s, $dst, $a, $b)>;
def t1ADDi8 : NarrowTied<"add", imm, "#", [(add GPR:$a, uimm8:$b), (addc GPR:$a, uimm8:$b)]>,
    As<(AsWithByte 0x3000, $dst, $b)>;
def t1SUBi8 : NarrowTied<"sub", imm, "#", [(subc GPR:$a, uimm8:$b)]>,
    As<(AsWithByte 0x3800, $dst, $b)>;
// Adding a negative number leaves the same carry as subtracting its magnitude.
foreach op = [add, addc] in {
  def : Pat<(op GPR:$a, minus3:$b), (t1SUBi3 $a, (negated $b))>;
  def : Pat<(op GPR:$a, minus8:$b), (t1SUBi8 $a, (negated $b))>;
}
def t1NEG : Narrow<(ins GPR:$a), "rsb$s\t$dst, $a, #0", [(neg GPR:$a), (subc 0, GPR:$a)]>,
    As<(AsData OpRsb, $s, $dst, $a, 0)>;

let Uses = [CPSR] in {
  def t1ADC : NarrowBinary<"adc", (adde GPR:$a, GPR:$b, CPSR)>,
      As<(AsData OpAdc, $s, $dst, $a, $b)>;
  def t1SBC : NarrowBinary<"sbc", (sube GPR:$a, GPR:$b, CPSR)>,
      As<(AsData OpSbc, $s, $dst, $a, $b)>;
}

def t1AND : NarrowBinary<"and", (and GPR:$a, GPR:$b)>, As<(AsData OpAnd, $s, $dst, $a, $b)>;
def t1ORR : NarrowBinary<"orr", (or GPR:$a, GPR:$b)>, As<(AsData OpOrr, $s, $dst, $a, $b)>;
def t1EOR : NarrowBinary<"eor", (xor GPR:$a, GPR:$b)>, As<(AsData OpEor, $s, $dst, $a, $b)>;
def t1BIC : NarrowBinary<"bic", (and GPR:$a, (not GPR:$b))>, As<(AsData OpBic, $s, $dst, $a, $b)>;
def t1MVN : Narrow<(ins GPR:$a), "mvn$s\t$dst, $a", [(not GPR:$a)]>,
    As<(AsData OpOrn, $s, $dst, ?, $a)>;
def t1MUL : Narrow<(ins GPR:$a, GPR:$b), "mul$s\t$dst, $b, $dst", [(mul GPR:$a, GPR:$b)]>,
    As<(AsMultiply $s, $dst, $a, $b)> {
  let Constraints = "$a = $dst";
}

multiclass NarrowShift<string mnemonic, SDNode op, int opcode = -1> {
  def i : Narrow<(ins GPR:$a, imm:$b), mnemonic#"$s\t$dst, $a, #$b", [(op GPR:$a, amount:$b)]>,
      Coded<opcode, [(AsShift opcode, $s, $dst, $a, $b)]>;
  def r : NarrowBinary<mnemonic, (op GPR:$a, GPR:$b)>,
      Coded<opcode, [(AsShift opcode, $s, $dst, $a, $b)]>;
}
defm t1LSL : NarrowShift<"lsl", shl, 0>;
defm t1LSR : NarrowShift<"lsr", srl, 1>;
defm t1ASR : NarrowShift<"asr", sra, 2>;
def t1ROR : NarrowBinary<"ror", (rotr GPR:$a, GPR:$b)>, As<(AsShift 3, $s, $dst, $a, $b)>;

// Two shifts cut off either end, with no register for a mask.
def : Pat<(and GPR:$a, low_mask:$m), (t1LSRi (t1LSLi $a, (leading_zeros $m)), (leading_zeros $m))>;
def : Pat<(and GPR:$a, high_mask:$m),
          (t1LSLi (t1LSRi $a, (trailing_zeros $m)), (trailing_zeros $m))>;
def : Pat<(ucmp (and GPR:$a, low_mask:$m), 0), (t1LSLi $a, (leading_zeros $m))>;

// There is no predication, so these branch.
let Requires = [IsThumb1] in {
  let Uses = [CPSR], Constraints = "$a = $dst" in
  def t1SELECT : Op<4, (outs GPR:$dst), (ins GPR:$a, GPR:$b, cond:$cc),
                    "b${cc:inverse}\t9990f\n\tmov\t$dst, $b\n9990:",
                    [(selectcc cond:$cc, CPSR, GPR:$b, GPR:$a)]>,
      Steps<[SkipUnless, (MOVr $dst, $b)]>;
  let Uses = [CPSR], Defs = [CPSR] in
  def t1SETCC : Op<8, (outs GPR:$dst), (ins cond:$cc),
                   "b$cc\t9990f\n\tmovs\t$dst, #0\n\tb\t9991f\n9990:\tmovs\t$dst, #1\n9991:",
                   [(setcc cond:$cc, CPSR)]>, As<(AsSetIf $dst, $cc)>;
  // Negating carries only out of zero, and so does borrowing one.
  let Defs = [CPSR], Constraints = "@earlyclobber $dst" in
  def t1ISZERO : Op<4, (outs GPR:$dst), (ins GPR:$a), "rsbs\t$dst, $a, #0\n\tadcs\t$dst, $a",
                    [(setcc eq, (ucmp GPR:$a, 0))]>,
      Steps<[(t1NEG $dst, CPSR, $a), (t1ADC $dst, CPSR, $dst, $a)]>;
  let Defs = [CPSR], Constraints = "$a = $dst, @earlyclobber $t" in
  def t1NOTZERO : Op<4, (outs GPR:$dst, GPR:$t), (ins GPR:$a), "subs\t$t, $dst, #1\n\tsbcs\t$dst, $t",
                     [(setcc ne, (ucmp GPR:$a, 0))]>,
      Steps<[(t1SUBi3 $t, CPSR, $dst, 1), (t1SBC $dst, CPSR, $dst, $t)]>;
}
def : Pat<(i32 (setcc eq, (ucmp GPR:$a, GPR:$b))), (t1ISZERO (t1SUBrr $a, $b))>;
def : Pat<(i32 (setcc ne, (ucmp GPR:$a, GPR:$b))), (t1NOTZERO (t1SUBrr $a, $b))>;
def : Pat<(i32 (setcc eq, (ucmp GPR:$a, uimm8:$b))), (t1ISZERO (t1SUBi8 $a, $b))>;
def : Pat<(i32 (setcc ne, (ucmp GPR:$a, uimm8:$b))), (t1NOTZERO (t1SUBi8 $a, $b))>;
