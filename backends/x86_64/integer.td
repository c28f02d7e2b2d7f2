// Integer arithmetic and compares.

// All arithmetic sets the zero flag from its result. Logic also clears the carry and the overflow,
// exactly as a test does.
defvar ZeroOnly = [eq, ne];
defvar LikeTest = [eq, ne, slt, sge, sle, sgt, ult, uge, ule, ugt];

// ---- Two operands ----

// The forms of the eight operations that share a group of opcodes, by where the result goes.
class ToRm<string name, Width w, dag operands, int flags = 0>
    : Encoded<!con((ModRm !or(w.Code, flags, !shl(CodeOf<name>.Code, 3))), operands)>;
class ToReg<string name, Width w, dag operands> : ToRm<name, w, operands, 2>;
class WithConstant<string name, Width w, dag operands, int flags = 0>
    : Encoded<!con((ModRmImm !or(w.Code, flags, 0x80), CodeOf<name>.Code), operands)>;

// `ops` are the nodes that the instruction computes: addc is an add whose flags are read.
multiclass RegisterForms<string name, Width w, list<SDNode> ops, list<SDNode> constant_ops> {
  defvar asm = name#w.Suffix;
  def rr : TwoAddress<w.Reg, (ins w.Reg:$b), asm#"\t$b, $dst",
                      !foreach(op, ops, (op w.Reg:$a, w.Reg:$b))>, ToRm<name, w, (ModRm $b, $dst)>;
  def ri : TwoAddress<w.Reg, (ins w.Imm:$b), asm#"\t$$$b, $dst",
                      !foreach(op, constant_ops, (op w.Reg:$a, w.Imm:$b))>,
        WithConstant<name, w, (ModRmImm $b, $dst)>;
  let RegisterForm = !cast<Instr>(NAME#"rr") in
  def rm : TwoAddress<w.Reg, (ins addr:$m), asm#"\t$m, $dst",
                      !foreach(op, ops, (op w.Reg:$a, (load addr:$m)))>,
        ToReg<name, w, (ModRm $dst, $m)>;
}

// Load, operation and store in one.
multiclass MemoryForms<string name, Width w, ValueType type, SDNode op, bit takes_constant> {
  defvar asm = name#w.Suffix;
  def mr : Instr<(outs), (ins addr:$m, w.Reg:$b), asm#"\t$b, $m",
                 [(w.Store (op (w.Load addr:$m), w.Reg:$b), addr:$m)]>,
        ToRm<name, w, (ModRm $b, $m)>;
  if takes_constant then
  def mi : Instr<(outs), (ins addr:$m, w.Imm:$b), asm#"\t$$$b, $m",
                 [(w.Store (op (w.Load addr:$m), (type w.Imm:$b)), addr:$m)]>,
        WithConstant<name, w, (ModRmImm $b, $m)>;
}

multiclass Arithmetic<string name, list<Condition> tested, list<SDNode> ops,
                      list<SDNode> constant_ops = ops> {
  defvar takes_constant = !eq(constant_ops[0], ops[0]);
  let ResultConditions = tested in {
    defm "32" : RegisterForms<name, Long, ops, constant_ops>;
    defm "64" : RegisterForms<name, Quad, ops, constant_ops>;
  }
  defm "8" : MemoryForms<name, Byte, i32, ops[0], takes_constant>;
  defm "16" : MemoryForms<name, Word, i32, ops[0], takes_constant>;
  defm "32" : MemoryForms<name, Long, i32, ops[0], takes_constant>;
  defm "64" : MemoryForms<name, Quad, i64, ops[0], takes_constant>;
}

multiclass WithCarry<string name, Width w, SDNode op> {
  let Uses = [EFLAGS] in {
    def rr : TwoAddress<w.Reg, (ins w.Reg:$b), name#w.Suffix#"\t$b, $dst",
                        [(op w.Reg:$a, w.Reg:$b, EFLAGS)]>, ToRm<name, w, (ModRm $b, $dst)>;
    def ri : TwoAddress<w.Reg, (ins w.Imm:$b), name#w.Suffix#"\t$$$b, $dst",
                        [(op w.Reg:$a, w.Imm:$b, EFLAGS)]>,
          WithConstant<name, w, (ModRmImm $b, $dst)>;
    let RegisterForm = !cast<Instr>(NAME#"rr") in
    def rm : TwoAddress<w.Reg, (ins addr:$m), name#w.Suffix#"\t$m, $dst",
                        [(op w.Reg:$a, (load addr:$m), EFLAGS)]>, ToReg<name, w, (ModRm $dst, $m)>;
  }
}

let Defs = [EFLAGS] in {
  defm ADD : Arithmetic<"add", ZeroOnly, [add, addc]>;
  defm SUB : Arithmetic<"sub", ZeroOnly, [sub, subc], [subc]>;
  defm AND : Arithmetic<"and", LikeTest, [and]>;
  defm OR : Arithmetic<"or", LikeTest, [or]>;
  defm XOR : Arithmetic<"xor", LikeTest, [xor]>;
  defm ADC32 : WithCarry<"adc", Long, adde>;
  defm ADC64 : WithCarry<"adc", Quad, adde>;
  defm SBB32 : WithCarry<"sbb", Long, sube>;
  defm SBB64 : WithCarry<"sbb", Quad, sube>;
}

// A condition that is the carry, or its inverse, is counted without being made a value.
multiclass CountCarry<SDNode op, Condition condition, string name, int constant> {
  def : Pat<(op GR32:$a, (setcc condition, EFLAGS)), (!cast<Instr>(name#"32ri") $a, constant)>;
  def : Pat<(op GR64:$a, (zext (i32 (setcc condition, EFLAGS)))),
            (!cast<Instr>(name#"64ri") $a, constant)>;
}
defm : CountCarry<add, ult, "ADC", 0>;
defm : CountCarry<add, uge, "SBB", -1>;
defm : CountCarry<sub, ult, "SBB", 0>;
defm : CountCarry<sub, uge, "ADC", -1>;

// peephole.cc makes these, where the carry is not read.
multiclass CountByOne<string name> {
  defvar widths = [Byte, Word, Long, Quad];
  foreach w = [Long, Quad] in let ResultConditions = ZeroOnly in
  def NAME#!if(!eq(w, Long), "32r", "64r") : TwoAddress<w.Reg, (ins), name#w.Suffix#"\t$dst">,
        Encoded<(ModRm !or(w.Code, 0xfe), CodeOf<name>.Code, $dst)>;
  foreach i = 0...3 in
  def NAME#!shl(8, i)#"m" : Instr<(outs), (ins addr:$m), name#!substr("bwlq", i, 1)#"\t$m">,
        Encoded<(ModRm !or(widths[i].Code, 0xfe), CodeOf<name>.Code, $m)>;
}
let Defs = [EFLAGS] in {
  defm INC : CountByOne<"inc">;
  defm DEC : CountByOne<"dec">;
}

def mask32 : Immediate<0, 0xfffffffe>;
def : Pat<(and GR64:$a, mask32:$c), (AND32ri $a, $c)>;

// ---- The rest, at each width ----

multiclass Shift<string name, Width w, SDNode op, Immediate keeps, list<Condition> tested = []> {
  defvar asm = name#w.Suffix;
  let Defs = [EFLAGS] in {
    let ResultConditions = tested in
    def ri : TwoAddress<w.Reg, (ins uimm8:$n), asm#"\t$$$n, $dst", [(op w.Reg:$a, uimm8:$n)]>,
          Encoded<(ModRmImm !or(w.Code, Imm8, 0xc0), CodeOf<name>.Code, $n, $dst)>;
    def rc : TwoAddress<w.Reg, (ins Count:$n), asm#"\t%cl, $dst",
                        [(op w.Reg:$a, w.Reg:$n), (op w.Reg:$a, (and w.Reg:$n, keeps))]>,
          Encoded<(ModRm !or(w.Code, 0xd2), CodeOf<name>.Code, $dst)>;
  }
  if !eq(w, Quad) then {
    def : Pat<(op GR64:$a, (zext GR32:$n)), (!cast<Instr>(NAME#"rc") $a, $n)>;
    def : Pat<(op GR64:$a, (zext (and GR32:$n, keeps))), (!cast<Instr>(NAME#"rc") $a, $n)>;
  }
}

class CountBits<string mnemonic, Operand reg, list<dag> patterns, list<Feature> features = []>
    : Instr<(outs reg:$dst), (ins reg:$a), mnemonic#"\t$a, $dst", patterns> {
  let Requires = features;
}

class Counted<Width w, int opcode> : Encoded<(ModRm !or(w.Size, opcode), $dst, $a)>;

// The dividend's upper half is written before the divisor is read.
class Divide<Line prepare, string name, int digit, Width w, Operand low, Operand high, SDNode op>
    : Instr<(outs low:$q, high:$r), (ins low:$a, w.Reg:$b), "", [(op low:$a, w.Reg:$b)]>,
      Lines<[prepare, Line<name#w.Suffix#"\t$b", (ModRm !or(w.Code, 0xf6), digit, $b)>]> {
  let Constraints = "@earlyclobber $r";
}

multiclass Integers<Width w, Immediate keeps, Operand low, Operand high, Line spread_sign> {
  defvar s = w.Suffix;
  defvar r = w.Reg;
  defm SHL#NAME : Shift<"shl", w, shl, keeps, ZeroOnly>;
  defm SHR#NAME : Shift<"shr", w, srl, keeps, ZeroOnly>;
  defm SAR#NAME : Shift<"sar", w, sra, keeps, ZeroOnly>;
  defm ROL#NAME : Shift<"rol", w, rotl, keeps>;
  defm ROR#NAME : Shift<"ror", w, rotr, keeps>;

  let Defs = [EFLAGS] in {
    let ResultConditions = ZeroOnly in
    def NEG#NAME : TwoAddress<r, (ins), "neg"#s#"\t$dst", [(neg r:$a)]>,
          Encoded<(ModRm !or(w.Code, 0xf6), 3, $dst)>;

    def IMUL#NAME#rr : TwoAddress<r, (ins r:$b), "imul"#s#"\t$b, $dst", [(mul r:$a, r:$b)]>,
          Encoded<(ModRm !or(w.Size, 0x0faf), $dst, $b)>;
    let RegisterForm = !cast<Instr>("IMUL"#NAME#"rr") in
    def IMUL#NAME#rm : TwoAddress<r, (ins addr:$m), "imul"#s#"\t$m, $dst",
                                  [(mul r:$a, (load addr:$m))]>,
          Encoded<(ModRm !or(w.Size, 0x0faf), $dst, $m)>;
    def IMUL#NAME#ri : Instr<(outs r:$dst), (ins r:$a, simm32:$c), "imul"#s#"\t$$$c, $a, $dst",
                             [(mul r:$a, simm32:$c)]>,
          Encoded<(ModRmImm !or(w.Size, 0x69), $dst, $c, $a)>;
    let RegisterForm = !cast<Instr>("IMUL"#NAME#"ri") in
    def IMUL#NAME#mi : Instr<(outs r:$dst), (ins addr:$m, simm32:$c), "imul"#s#"\t$$$c, $m, $dst",
                             [(mul (load addr:$m), simm32:$c)]>,
          Encoded<(ModRmImm !or(w.Size, 0x69), $dst, $c, $m)>;
    def IDIV#NAME : Divide<spread_sign, "idiv", 7, w, low, high, sdivrem>;
    def DIV#NAME : Divide<Line<"xorl\t%edx, %edx", (Bytes 0x31d2)>, "div", 6, w, low, high,
                          udivrem>;

    def POPCNT#NAME : CountBits<"popcnt"#s, r, [(ctpop r:$a)], [HasPopcnt]>, Counted<w, 0xf30fb8>;
    def LZCNT#NAME : CountBits<"lzcnt"#s, r, [(ctlz r:$a), (ctlz_nonzero r:$a)], [HasLzcnt]>,
          Counted<w, 0xf30fbd>;
    def TZCNT#NAME : CountBits<"tzcnt"#s, r, [(cttz r:$a)], [HasBmi]>, Counted<w, 0xf30fbc>;
    // With the prefix it is tzcnt where the CPU has that, which is faster.
    def BSF#NAME : CountBits<"rep bsf"#s, r, [(cttz_nonzero r:$a)]>, Counted<w, 0xf30fbc>;
    def BSR#NAME : CountBits<"bsr"#s, r, []>, Counted<w, 0x0fbd>;
  }
  def NOT#NAME : TwoAddress<r, (ins), "not"#s#"\t$dst", [(not r:$a)]>,
        Encoded<(ModRm !or(w.Code, 0xf6), 2, $dst)>;
  def BSWAP#NAME : TwoAddress<r, (ins), "bswap"#s#"\t$dst", [(bswap r:$a)]>,
        Encoded<(InOpcode !or(w.Size, 0x0fc8), $dst)>;

  let Uses = [EFLAGS] in {
    def CMOV#NAME#rr : TwoAddress<r, (ins r:$b, cond:$cc), "cmov${cc}"#s#"\t$b, $dst",
                                  [(selectcc cond:$cc, EFLAGS, r:$b, r:$a)]>,
          Encoded<(ModRmIf !or(w.Size, 0x0f40), $cc, $dst, $b)>;
    // It reads its operand whichever way the condition goes, so a volatile load may fold too.
    let RegisterForm = !cast<Instr>("CMOV"#NAME#"rr") in
    def CMOV#NAME#rm : TwoAddress<r, (ins addr:$m, cond:$cc), "cmov${cc}"#s#"\t$m, $dst",
                                  [(selectcc cond:$cc, EFLAGS, (load addr:$m), r:$a)]>,
          Encoded<(ModRmIf !or(w.Size, 0x0f40), $cc, $dst, $m)>;
  }
}
defm _32 : Integers<Long, keeps5, A32, D32, Line<"cltd", (Bytes 0x99)>>;
defm _64 : Integers<Quad, keeps6, A64, D64, Line<"cqto", (Bytes 0x4899)>>;

def past_scale : Immediate<4, 63>;
// A product by 2^n + 1, and a term. The shift comes last, so that it may overwrite its operand.
foreach w = [Long, Quad] in {
  defvar size = !if(!eq(w, Long), "32", "64");
  defvar sum = !cast<Instr>("ADD"#size#"rr");
  def : Pat<(add (add (shl w.Reg:$a, past_scale:$n), w.Reg:$a), w.Reg:$b),
            (sum (sum $b, $a), (!cast<Instr>("SHL_"#size#"ri") $a, $n))>;
}

let Defs = [EFLAGS] in
def SWAP16 : TwoAddress<GR16, (ins), "rolw\t$$8, $dst">,
      Encoded<(ModRmImm !or(Word.Code, Imm8, 0xc0), op_rol.Code, 8, $dst)>;
def : Pat<(srl (bswap (i32 (zextloadi16 addr:$m))), 16), (SWAP16 (MOVZX16rm $m))>;

def : Pat<(ctlz_nonzero GR32:$a), (XOR32ri (BSR_32 $a), 31)>;
def : Pat<(ctlz_nonzero GR64:$a), (XOR64ri (BSR_64 $a), 63)>;
// The number of the highest bit. On some processors that have lzcnt, bsr is slow.
let Requires = [HasLzcnt] in {
  def : Pat<(xor (ctlz_nonzero GR32:$a), 31), (XOR32ri (LZCNT_32 $a), 31)>;
  def : Pat<(xor (ctlz_nonzero GR64:$a), 63), (XOR64ri (LZCNT_64 $a), 63)>;
}
def : Pat<(xor (ctlz_nonzero GR32:$a), 31), (BSR_32 $a)>;
def : Pat<(xor (ctlz_nonzero GR64:$a), 63), (BSR_64 $a)>;

let Defs = [EFLAGS] in {
  def MUL64 : Instr<(outs A64:$low, D64:$high), (ins A64:$a, GR64:$b), "mulq\t$b",
                    [(umul_lohi A64:$a, GR64:$b)]>, Encoded<(ModRm !or(Size64, 0xf7), 4, $b)>;
  def IMUL64 : Instr<(outs D64:$high, A64:$low), (ins A64:$a, GR64:$b), "imulq\t$b",
                     [(mulhs A64:$a, GR64:$b)]>, Encoded<(ModRm !or(Size64, 0xf7), 5, $b)>;
}

// ---- Compares ----

let Defs = [EFLAGS] in
class Compare<dag inputs, string asm, list<dag> patterns> : Instr<(outs), inputs, asm, patterns>;

multiclass Compares<Width w, ValueType type> {
  defvar s = w.Suffix;
  defvar r = w.Reg;
  def CMP#NAME#rr : Compare<(ins r:$a, r:$b), "cmp"#s#"\t$b, $a", [(cmp r:$a, r:$b)]>,
        ToRm<"cmp", w, (ModRm $b, $a)>;
  def CMP#NAME#ri : Compare<(ins r:$a, simm32:$b), "cmp"#s#"\t$$$b, $a", [(cmp r:$a, simm32:$b)]>,
        WithConstant<"cmp", w, (ModRmImm $b, $a)>;
  let RegisterForm = !cast<Instr>("CMP"#NAME#"rr") in {
    def CMP#NAME#rm : Compare<(ins r:$a, addr:$m), "cmp"#s#"\t$m, $a",
                              [(cmp r:$a, (load addr:$m))]>, ToReg<"cmp", w, (ModRm $a, $m)>;
    def CMP#NAME#mr : Compare<(ins addr:$m, r:$b), "cmp"#s#"\t$b, $m",
                              [(cmp (load addr:$m), r:$b)]>, ToRm<"cmp", w, (ModRm $b, $m)>;
  }
  let RegisterForm = !cast<Instr>("CMP"#NAME#"ri") in
  def CMP#NAME#mi : Compare<(ins addr:$m, simm32:$b), "cmp"#s#"\t$$$b, $m",
                            [(cmp (type (load addr:$m)), simm32:$b)]>,
        WithConstant<"cmp", w, (ModRmImm $b, $m)>;

  def TEST#NAME#"r" : Compare<(ins r:$a), "test"#s#"\t$a, $a", [(cmp r:$a, 0)]>,
        Encoded<(ModRm !or(w.Code, 0x84), $a, $a)>;
  def TEST#NAME#rr : Compare<(ins r:$a, r:$b), "test"#s#"\t$b, $a", [(cmp (and r:$a, r:$b), 0)]>,
        Encoded<(ModRm !or(w.Code, 0x84), $b, $a)>;
  let RegisterForm = !cast<Instr>("TEST"#NAME#"rr") in
  def TEST#NAME#rm : Compare<(ins r:$a, addr:$m), "test"#s#"\t$a, $m",
                             [(cmp (and r:$a, (load addr:$m)), 0)]>,
        Encoded<(ModRm !or(w.Code, 0x84), $a, $m)>;
  def TEST#NAME#ri : Compare<(ins r:$a, simm32:$b), "test"#s#"\t$$$b, $a",
                             [(cmp (and r:$a, simm32:$b), 0)]>,
        Encoded<(ModRmImm !or(w.Code, 0xf6), 0, $b, $a)>;
  let RegisterForm = !cast<Instr>("TEST"#NAME#"ri") in
  def TEST#NAME#mi : Compare<(ins addr:$m, simm32:$b), "test"#s#"\t$$$b, $m",
                             [(cmp (and (type (load addr:$m)), simm32:$b), 0)]>,
        Encoded<(ModRmImm !or(w.Code, 0xf6), 0, $b, $m)>;
}
defm _32 : Compares<Long, i32>;
defm _64 : Compares<Quad, i64>;

// A narrow compare gives the order that its operands have when extended the matching way.
def CMP_8ri : Compare<(ins GR8:$a, imm8:$b), "cmpb\t$$$b, $a",
                      [(ucmp (and GR32:$a, 0xff), uimm8:$b), (scmp (sext_inreg GR32:$a, 8), simm8:$b)]>,
      WithConstant<"cmp", Byte, (ModRmImm $b, $a)>;
def CMP_8mi : Compare<(ins addr:$m, imm8:$b), "cmpb\t$$$b, $m",
                      [(ucmp (i32 (zextloadi8 addr:$m)), uimm8:$b),
                       (scmp (i32 (sextloadi8 addr:$m)), simm8:$b)]>,
      WithConstant<"cmp", Byte, (ModRmImm $b, $m)>;
def CMP_8rr : Compare<(ins GR8:$a, GR8:$b), "cmpb\t$b, $a",
                      [(ucmp (and GR32:$a, 0xff), (and GR32:$b, 0xff))]>,
      ToRm<"cmp", Byte, (ModRm $b, $a)>;
multiclass NarrowCompares<Width w, ProducedBy narrow, int mask> {
  def rm : Compare<(ins w.Reg:$a, addr:$m), "cmp"#w.Suffix#"\t$m, $a",
                   [(ucmp narrow:$a, (w.Load addr:$m)),
                    (ucmp (and GR32:$a, mask), (w.Load addr:$m))]>, ToReg<"cmp", w, (ModRm $a, $m)>;
  def mr : Compare<(ins addr:$m, w.Reg:$b), "cmp"#w.Suffix#"\t$b, $m",
                   [(ucmp (w.Load addr:$m), narrow:$b),
                    (ucmp (w.Load addr:$m), (and GR32:$b, mask))]>, ToRm<"cmp", w, (ModRm $b, $m)>;
}
defm CMP_8 : NarrowCompares<Byte, narrow8, 0xff>;
defm CMP_16 : NarrowCompares<Word, narrow16, 0xffff>;
def CMP_16rr : Compare<(ins GR16:$a, GR16:$b), "cmpw\t$b, $a",
                       [(ucmp (and GR32:$a, 0xffff), (and GR32:$b, 0xffff)),
                        (scmp (sext_inreg GR32:$a, 16), (sext_inreg GR32:$b, 16))]>,
      ToRm<"cmp", Word, (ModRm $b, $a)>;
def CMP_16mi : Compare<(ins addr:$m, simm8:$b), "cmpw\t$$$b, $m",
                       [(ucmp (i32 (zextloadi16 addr:$m)), uimm7:$b),
                        (scmp (i32 (sextloadi16 addr:$m)), simm8:$b)]>,
      WithConstant<"cmp", Word, (ModRmImm $b, $m)>;
def TEST_8ri : Compare<(ins GR8:$a, uimm8:$b), "testb\t$$$b, $a",
                       [(ucmp (and GR32:$a, uimm8:$b), 0), (ucmp (and GR64:$a, uimm8:$b), 0)]>,
      Encoded<(ModRmImm !or(Byte.Code, 0xf6), 0, $b, $a)>;
def TEST_8mi : Compare<(ins addr:$m, uimm8:$b), "testb\t$$$b, $m",
                       [(ucmp (and (i32 (zextloadi8 addr:$m)), uimm8:$b), 0)]>,
      Encoded<(ModRmImm !or(Byte.Code, 0xf6), 0, $b, $m)>;
// It reads only the lowest byte of a word, as it may not of a volatile one.
def TEST_lowmi : Compare<(ins addr:$m, uimm8:$b), "testb\t$$$b, $m",
                         [(ucmp (and (i32 (nvload addr:$m)), uimm8:$b), 0),
                          (ucmp (and (i64 (nvload addr:$m)), uimm8:$b), 0)]>,
      Encoded<(ModRmImm !or(Byte.Code, 0xf6), 0, $b, $m)>;
def uimm31 : UnsignedImmediate<31>;
def : Pat<(ucmp (and GR64:$a, uimm31:$b), 0), (TEST_32ri $a, $b)>;

let Uses = [EFLAGS] in
def SETCC : Instr<(outs GR32:$dst), (ins cond:$cc), "", [(setcc cond:$cc, EFLAGS)]>,
    Lines<[Line<"set$cc\t${dst:sub_8}", (ModRmIf !or(ByteRm, 0x0f90), $cc, 0, $dst)>,
           Line<"movzbl\t${dst:sub_8}, $dst", (ModRm op_movzbl.Code, $dst, $dst)>]>;
