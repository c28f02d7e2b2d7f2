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
multiclass BothWidths<string name, SDNode op, bits<7> funct7, bits<3> funct3> {
  def "" : BinaryOn<Word, name, op>, RType<funct7, funct3, Op>;
  def W : BinaryOn<Half, name # "w", op>, RType<funct7, funct3, Op32>;
}

defm ADD : BothWidths<"add", add, 0, 0>;
defm SUB : BothWidths<"sub", sub, 0x20, 0>;
def ADDI : BinaryOn<Word, "addi", add, simm12>, IType<0, OpImm>;
def ADDIW : BinaryOn<Half, "addiw", add, simm12>, IType<0, OpImm32>;
def NEG : Unary<"neg", [(word (neg GPR:$a))]>, Alias<(SUB $d, X0, $a)>;
def NEGW : Unary<"negw", !foreach(type, Half, (type (neg GPR:$a)))>, Alias<(SUBW $d, X0, $a)>;
multiclass Logic<SDNode op, bits<3> funct3> {
  def "" : BinaryOn<Ints, op.Opcode, op>, RType<0, funct3, Op>;
  def I : BinaryOn<Ints, op.Opcode # "i", op, simm12>, IType<funct3, OpImm>;
}
defm AND : Logic<and, 7>;
defm OR : Logic<or, 6>;
defm XOR : Logic<xor, 4>;

def MV : Unary<"mv">, Alias<(ADDI $d, $a, 0)>;
def LUI : Instr<(outs GPR:$d), (ins uimm20:$c), "lui\t$d, $c">, UType<0x37> {
  let Fixups = [(hi $c), (tprel_hi $c)];
}
class Constant<Immediate constant, string asm>
    : Instr<(outs GPR:$d), (ins constant:$c), asm,
            !foreach(type, Ints, (set GPR:$d, (type constant:$c)))>;
def LI : Constant<simm12, "li\t$d, $c">, Alias<(ADDI $d, X0, $c)>;
// constants.cc makes several instructions of it, once it has a register.
def CONSTANT : Constant<imm, "">;
def : Timing<"CONSTANT", [1]>;

// A shift looks only at the low bits of its amount.
multiclass Shifts<string name, SDNode op, bits<7> funct7, bits<3> funct3> {
  defm "" : BothWidths<name, op, funct7, funct3>;
  if !ne(op, rotl) then {
    def I : BinaryOn<Word, name # "i", op, shamt>, ShiftType<funct7, funct3, OpImm>;
    def IW : BinaryOn<Half, name # "iw", op, uimm5>, ShiftType<funct7, funct3, OpImm32>;
  }
  def : Pat<(word (op GPR:$a, (and GPR:$b, !sub(XLen, 1)))), (!cast<Instr>(NAME) $a, $b)>;
  foreach type = Half in
    def : Pat<(type (op GPR:$a, (and GPR:$b, 31))), (!cast<Instr>(NAME # "W") $a, $b)>;
}
defm SLL : Shifts<"sll", shl, 0, 1>;
defm SRL : Shifts<"srl", srl, 0, 5>;
defm SRA : Shifts<"sra", sra, 0x20, 5>;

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

def SLT : Binary<"slt", GPR>, RType<0, 2, Op>;
def SLTU : Binary<"sltu", GPR>, RType<0, 3, Op>;
def SLTI : Binary<"slti", simm12>, IType<2, OpImm>;
def SLTIU : Binary<"sltiu", simm12>, IType<3, OpImm>;
def SEQZ : Unary<"seqz">, Alias<(SLTIU $d, $a, 1)>;
def SNEZ : Unary<"snez">, Alias<(SLTU $d, X0, $a)>;
def SGTZ : Unary<"sgtz">, Alias<(SLT $d, X0, $a)>;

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
  defm MUL : BothWidths<"mul", mul, 1, 0>;
  def MULH : BinaryOn<Word, "mulh", mulhs>, RType<1, 1, Op>;
  def MULHU : BinaryOn<Word, "mulhu", mulhu>, RType<1, 3, Op>;
}
let Requires = [HasM], Latency = 16 in {
  defm DIV : BothWidths<"div", sdiv, 1, 4>;
  defm DIVU : BothWidths<"divu", udiv, 1, 5>;
  defm REM : BothWidths<"rem", srem, 1, 6>;
  defm REMU : BothWidths<"remu", urem, 1, 7>;
}

// ---- Zba and Zbb ----

let Requires = [HasZba] in {
  foreach n = 1...3 in {
    def SH#n#ADD : Binary<"sh"#n#"add", GPR, [(word (add (shl GPR:$a, n), GPR:$b))]>,
          RType<0x10, !mul(2, n), Op>;
    def SH#n#ADD_UW : Binary<"sh"#n#"add.uw", GPR,
        !foreach(type, Half, (add (shl (i64 (zext (type GPR:$a))), n), GPR:$b))>,
          RType<0x10, !mul(2, n), Op32>;
  }
  def ADD_UW : Binary<"add.uw", GPR,
                      !foreach(type, Half, (add (i64 (zext (type GPR:$a))), GPR:$b))>,
        RType<4, 0, Op32>;
  def ZEXT_W : Unary<"zext.w", !foreach(type, Half, (i64 (zext (type GPR:$a))))>,
        Alias<(ADD_UW $d, $a, X0)>;
}
multiclass Counts<string name, SDNode op, bits<5> rs2> {
  def "" : UnaryOn<Word, name, op>, UnaryType<0x30, rs2, 1, OpImm>;
  def W : UnaryOn<Half, name # "w", op>, UnaryType<0x30, rs2, 1, OpImm32>;
}
let Requires = [HasZbb] in {
  def ANDN : Binary<"andn", GPR, !foreach(type, Ints, (type (and GPR:$a, (not GPR:$b))))>,
        RType<0x20, 7, Op>;
  def ORN : Binary<"orn", GPR, !foreach(type, Ints, (type (or GPR:$a, (not GPR:$b))))>,
        RType<0x20, 6, Op>;
  def XNOR : Binary<"xnor", GPR, !foreach(type, Ints, (type (not (xor GPR:$a, GPR:$b))))>,
        RType<0x20, 4, Op>;
  def MIN : BinaryOn<Ints, "min", smin>, RType<5, 4, Op>;
  def MAX : BinaryOn<Ints, "max", smax>, RType<5, 6, Op>;
  def MINU : BinaryOn<Ints, "minu", umin>, RType<5, 5, Op>;
  def MAXU : BinaryOn<Ints, "maxu", umax>, RType<5, 7, Op>;
  defm ROL : Shifts<"rol", rotl, 0x30, 1>;
  defm ROR : Shifts<"ror", rotr, 0x30, 5>;
  defm CLZ : Counts<"clz", ctlz, 0>;
  defm CTZ : Counts<"ctz", cttz, 1>;
  defm CPOP : Counts<"cpop", ctpop, 2>;
  def REV8 : UnaryOn<Word, "rev8", bswap>, UnaryType<!if(Is64, 0x35, 0x34), 0x18, 5, OpImm>;
  def SEXT_B : Unary<"sext.b", !foreach(type, Ints, (type (sext_inreg GPR:$a, 8)))>,
        UnaryType<0x30, 4, 1, OpImm>;
  def SEXT_H : Unary<"sext.h", !foreach(type, Ints, (type (sext_inreg GPR:$a, 16)))>,
        UnaryType<0x30, 5, 1, OpImm>;
  def ZEXT_H : Unary<"zext.h", !foreach(type, Ints, (type (and GPR:$a, 0xffff)))>,
        UnaryType<4, 0, 4, !if(Is64, Op32, Op)>;
}

// ---- Between the widths of RV64 ----

def SEXT_W : Unary<"sext.w">, Alias<(ADDIW $d, $a, 0)>;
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
