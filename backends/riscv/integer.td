// Integer arithmetic: the base set, M, Zba and Zbb.

class Unary<string name, list<dag> patterns = []>
    : Instr<(outs GPR:$d), (ins GPR:$a), name # "\t$d, $a", patterns>;
class Binary<string name, Operand right, list<dag> patterns = []>
    : Instr<(outs GPR:$d), (ins GPR:$a, right:$b), name # "\t$d, $a, $b", patterns>;
class UnaryOn<list<ValueType> types, string name, SDNode op>
    : Unary<name, !foreach(type, types, (type (op GPR:$a)))>;
class BinaryOn<list<ValueType> types, string name, SDNode op, Operand right = GPR>
    : Binary<name, right, !foreach(type, types, (type (op GPR:$a, right:$b)))>;

// The instruction for a whole register, and RV64's for the low half.
multiclass BothWidths<string name, SDNode op, Operand right = GPR, Operand half_right = right> {
  def "" : BinaryOn<Word, name, op, right>;
  def W : BinaryOn<Half, name # "w", op, half_right>;
}

def MV : Unary<"mv">;
def LUI : Instr<(outs GPR:$d), (ins imm:$c), "lui\t$d, $c">;
// The assembler finds the shortest sequence.
def LI : Instr<(outs GPR:$d), (ins imm:$c), "li\t$d, $c",
               !foreach(type, Ints, (set GPR:$d, (type imm:$c)))>;

defm ADD : BothWidths<"add", add>;
defm ADDI : BothWidths<"addi", add, simm12>;
defm SUB : BothWidths<"sub", sub>;
def NEG : Unary<"neg", [(word (neg GPR:$a))]>;
def NEGW : Unary<"negw", !foreach(type, Half, (type (neg GPR:$a)))>;
foreach op = [and, or, xor] in {
  def !toupper(op.Opcode) : BinaryOn<Ints, op.Opcode, op>;
  def !toupper(op.Opcode)#I : BinaryOn<Ints, op.Opcode # "i", op, simm12>;
}

// A shift looks only at the low bits of its amount.
multiclass Shifts<string name, SDNode op> {
  defm "" : BothWidths<name, op>;
  def : Pat<(word (op GPR:$a, (and GPR:$b, !sub(XLen, 1)))), (!cast<Instr>(NAME) $a, $b)>;
  foreach type = Half in
    def : Pat<(type (op GPR:$a, (and GPR:$b, 31))), (!cast<Instr>(NAME # "W") $a, $b)>;
}
defm SLL : Shifts<"sll", shl>;
defm SRL : Shifts<"srl", srl>;
defm SRA : Shifts<"sra", sra>;
defm SLLI : BothWidths<"slli", shl, shamt, uimm5>;
defm SRLI : BothWidths<"srli", srl, shamt, uimm5>;
defm SRAI : BothWidths<"srai", sra, shamt, uimm5>;

// Two shifts cut off either end, with no register for a mask.
def : Pat<(word (and GPR:$a, low_mask:$m)),
          (SRLI (SLLI $a, (leading_zeros $m)), (leading_zeros $m))>;
foreach type = Ints in {
  def : Pat<(type (and GPR:$a, high_mask:$m)),
            (SLLI (SRLI $a, (trailing_zeros $m)), (trailing_zeros $m))>;
  foreach n = [8, 16] in
    def : Pat<(type (sext_inreg GPR:$a, n)), (SRAI (SLLI $a, !sub(XLen, n)), !sub(XLen, n))>;
}

// ---- Compares that give 0 or 1 ----

def SLT : Binary<"slt", GPR>;
def SLTU : Binary<"sltu", GPR>;
def SLTI : Binary<"slti", simm12>;
def SLTIU : Binary<"sltiu", simm12>;
def SEQZ : Unary<"seqz">;
def SNEZ : Unary<"snez">;
def SGTZ : Unary<"sgtz">;

def below_2047 : Immediate<0, 2046>;
def plus_one : WithOffset<1>;

// `test` gives the first condition, and the second is its inverse.
multiclass Sets<Condition holds, Condition fails, dag compare, dag test> {
  def : Pat<(i32 (setcc holds, compare)), test>;
  def : Pat<(i32 (setcc fails, compare)), (XORI test, 1)>;
}
foreach type = Ints in {
  defm : Sets<slt, sge, (scmp (type GPR:$a), GPR:$b), (SLT $a, $b)>;
  defm : Sets<sgt, sle, (scmp (type GPR:$a), GPR:$b), (SLT $b, $a)>;
  defm : Sets<ult, uge, (ucmp (type GPR:$a), GPR:$b), (SLTU $a, $b)>;
  defm : Sets<ugt, ule, (ucmp (type GPR:$a), GPR:$b), (SLTU $b, $a)>;
  defm : Sets<slt, sge, (scmp (type GPR:$a), simm12:$b), (SLTI $a, $b)>;
  defm : Sets<ult, uge, (ucmp (type GPR:$a), simm12:$b), (SLTIU $a, $b)>;
  defm : Sets<sle, sgt, (scmp (type GPR:$a), below_2047:$b), (SLTI $a, (plus_one $b))>;
  defm : Sets<ule, ugt, (ucmp (type GPR:$a), below_2047:$b), (SLTIU $a, (plus_one $b))>;
  def : Pat<(i32 (setcc sgt, (scmp (type GPR:$a), 0))), (SGTZ $a)>;
  foreach condition = [eq, ne] in {
    defvar test = !if(!eq(condition, eq), SEQZ, SNEZ);
    def : Pat<(i32 (setcc condition, (ucmp (type GPR:$a), 0))), (test $a)>;
    def : Pat<(i32 (setcc condition, (ucmp (type GPR:$a), GPR:$b))), (test (XOR $a, $b))>;
    def : Pat<(i32 (setcc condition, (ucmp (type GPR:$a), simm12:$b))), (test (XORI $a, $b))>;
  }
}

// ---- M ----

let Requires = [HasMul], Latency = 3 in {
  defm MUL : BothWidths<"mul", mul>;
  def MULH : BinaryOn<Word, "mulh", mulhs>;
  def MULHU : BinaryOn<Word, "mulhu", mulhu>;
}
let Requires = [HasM], Latency = 16 in {
  defm DIV : BothWidths<"div", sdiv>;
  defm DIVU : BothWidths<"divu", udiv>;
  defm REM : BothWidths<"rem", srem>;
  defm REMU : BothWidths<"remu", urem>;
}

// ---- Zba and Zbb ----

let Requires = [HasZba] in {
  foreach n = 1...3 in {
    def SH#n#ADD : Binary<"sh"#n#"add", GPR, [(word (add (shl GPR:$a, n), GPR:$b))]>;
    def SH#n#ADD_UW : Binary<"sh"#n#"add.uw", GPR,
        !foreach(type, Half, (add (shl (i64 (zext (type GPR:$a))), n), GPR:$b))>;
  }
  def ADD_UW : Binary<"add.uw", GPR,
                      !foreach(type, Half, (add (i64 (zext (type GPR:$a))), GPR:$b))>;
  def ZEXT_W : Unary<"zext.w", !foreach(type, Half, (i64 (zext (type GPR:$a))))>;
}
let Requires = [HasZbb] in {
  def ANDN : Binary<"andn", GPR, !foreach(type, Ints, (type (and GPR:$a, (not GPR:$b))))>;
  def ORN : Binary<"orn", GPR, !foreach(type, Ints, (type (or GPR:$a, (not GPR:$b))))>;
  def XNOR : Binary<"xnor", GPR, !foreach(type, Ints, (type (not (xor GPR:$a, GPR:$b))))>;
  def MIN : BinaryOn<Ints, "min", smin>;
  def MAX : BinaryOn<Ints, "max", smax>;
  def MINU : BinaryOn<Ints, "minu", umin>;
  def MAXU : BinaryOn<Ints, "maxu", umax>;
  defm ROL : Shifts<"rol", rotl>;
  defm ROR : Shifts<"ror", rotr>;
  defm RORI : BothWidths<"rori", rotr, shamt, uimm5>;
  foreach count = [["clz", "ctlz"], ["ctz", "cttz"], ["cpop", "ctpop"]] in {
    def !toupper(count[0]) : UnaryOn<Word, count[0], !cast<SDNode>(count[1])>;
    def !toupper(count[0])#W : UnaryOn<Half, count[0] # "w", !cast<SDNode>(count[1])>;
  }
  def REV8 : UnaryOn<Word, "rev8", bswap>;
  def SEXT_B : Unary<"sext.b", !foreach(type, Ints, (type (sext_inreg GPR:$a, 8)))>;
  def SEXT_H : Unary<"sext.h", !foreach(type, Ints, (type (sext_inreg GPR:$a, 16)))>;
  def ZEXT_H : Unary<"zext.h", !foreach(type, Ints, (type (and GPR:$a, 0xffff)))>;
}

// ---- Between the widths of RV64 ----

def SEXT_W : Unary<"sext.w">;
def never_negative : ProducedBy<i32, [zextloadi8, zextloadi16, setcc, and]>;
if Is64 then {
  def : Pat<(i64 (sext (i32 GPR:$a))), (COPY $a)>;
  def : Pat<(i64 (anyext (i32 GPR:$a))), (COPY $a)>;
  def : Pat<(i64 (zext never_negative:$a)), (COPY $a)>;
  def : Pat<(i64 (zext (i32 GPR:$a))), (SRLI (SLLI $a, 32), 32)>;
  def : Pat<(i32 (trunc (i64 GPR:$a))), (SEXT_W $a)>;
  def : Pat<(i64 (sext_inreg GPR:$a, 32)), (SEXT_W $a)>;

  def : Pat<(i32 (and GPR:$a, 0xffff)), (SRLI (SLLI $a, 48), 48)>;
  def : Pat<(i32 (and GPR:$a, low_mask:$m)),
            (SRLIW (SLLI $a, (leading_zeros $m)), (leading_zeros $m))>;
  foreach n = 1...4 in
    def : Pat<(shl (i64 (zext (i32 GPR:$a))), n), (SRLI (SLLI $a, 32), !sub(32, n))>;
  def : Pat<(i32 (trunc (srl (i64 GPR:$a), 32))), (SRAI $a, 32)>;
  def : Pat<(i32 (trunc (add (i64 GPR:$a), GPR:$b))), (ADDW $a, $b)>;
  def : Pat<(i32 (trunc (sub (i64 GPR:$a), GPR:$b))), (SUBW $a, $b)>;
  def : Pat<(add (i32 (trunc (i64 GPR:$a))), GPR:$b), (ADDW $a, $b)>;
  def : Pat<(add (i32 (trunc (i64 GPR:$a))), simm12:$b), (ADDIW $a, $b)>;
  let Requires = [HasZbb] in def : Pat<(i32 (bswap GPR:$a)), (SRAI (REV8 $a), 32)>;
}
