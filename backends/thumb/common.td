// What Thumb-1 and Thumb-2 spell the same. Sizes are those of the wide encodings; sizes.cc knows
// when an instruction is narrow.

// ---- Moves. None of these writes the flags. ----

def MOVr : Op<2, (outs AnyGPR:$dst), (ins AnyGPR:$a), "mov${predicate}\t$dst, $a">,
    As<(AsAnyRegisters 0x4600, $dst, $a)>;

// peephole.cc turns it into something shorter where the flags are dead.
let LiteralReach = 1020 in {
  def LDRconstant : Op<4, (outs GPR:$dst), (ins imm:$c), "ldr${predicate}\t$dst, $c",
                       [(set GPR:$dst, imm:$c)]>, As<(AsLiteralLoad $dst, $c)>;
  def LDRsymbol : Op<4, (outs GPR:$dst), (ins symbol:$c), "ldr${predicate}\t$dst, $c",
                     [(set GPR:$dst, symbol:$c)]>, As<(AsLiteralLoad $dst, $c)>;
}
def : Pat<(i32 tpoff:$c), (LDRsymbol $c)>;
// These stand in for the two above where no pool may be read.
foreach kind = [imm, symbol] in {
  defvar name = "MOV32"#!if(!eq(kind, imm), "constant", "symbol");
  let Requires = [HasBaseline] in
  def name : Op<8, (outs GPR:$dst), (ins kind:$c), "movw\t$dst, #${c:w}\n\tmovt\t$dst, #${c:h}">,
      As<(AsWholeWord $dst, $c)>;
  let Requires = [IsThumb1], Defs = [CPSR] in
  def t1#name : Op<14, (outs GPR:$dst), (ins kind:$c),
                   !foldl("movs\t$dst, #${c:D}", ["C", "B", "A"], text, byte,
                          text#"\n\tlsls\t$dst, $dst, #8\n\tadds\t$dst, #${c:"#byte#"}")>,
      As<(AsWholeWord $dst, $c)>;
}
def ADDframe : Op<4, (outs GPR:$dst), (ins frame_addr:$m), "add${predicate}\t$dst, $m",
                  [(set GPR:$dst, frame_addr:$m)]>, As<(AsFrameAddress $dst, $m)>;
let Constraints = "$a = $dst" in
def ADDany : Op<2, (outs AnyGPR:$dst), (ins AnyGPR:$a, AnyGPR:$b), "add${predicate}\t$dst, $b">,
    As<(AsAnyRegisters 0x4400, $dst, $b)>;

// `opcode` is the first halfword of the wide store.
multiclass Access<string suffix, AddressMode mode, SDNode read, SDNode write, int opcode = -1> {
  def LDR#NAME : Op<4, (outs GPR:$dst), (ins mode:$m), "ldr"#suffix#"${predicate}\t$dst, $m",
                    [(read mode:$m)]>, Coded<opcode, [(AsAccess !or(opcode, 0x10), $dst, $m)]>;
  def STR#NAME : Op<4, (outs), (ins GPR:$v, mode:$m), "str"#suffix#"${predicate}\t$v, $m",
                    [(write GPR:$v, mode:$m)]>, Coded<opcode, [(AsAccess opcode, $v, $m)]>;
}
defm B : Access<"b", byte_addr, zextloadi8, truncstorei8, 0xf800>;
defm H : Access<"h", half_addr, zextloadi16, truncstorei16, 0xf820>;
defm W : Access<"", word_addr, load, store, 0xf840>;
def LDRSB : Op<4, (outs GPR:$dst), (ins signed_addr:$m), "ldrsb${predicate}\t$dst, $m",
               [(sextloadi8 signed_addr:$m)]>, As<(AsAccess 0xf910, $dst, $m)>;
def LDRSH : Op<4, (outs GPR:$dst), (ins signed_addr:$m), "ldrsh${predicate}\t$dst, $m",
               [(sextloadi16 signed_addr:$m)]>, As<(AsAccess 0xf930, $dst, $m)>;

def : Moves<[GPR, LowGPR, AnyGPR, TailGPR, HighGPR], MOVr, LDRW, STRW>;

def MRS : Op<4, (outs GPR:$dst), (ins), "mrs\t$dst, apsr"> {
  let Uses = [CPSR];
  bits<4> dst;
  bits<32> Inst = {0b1000, dst, 0b00000000, 0b1111001111101111};
}
def MSR : Op<4, (outs), (ins GPR:$a), "msr\tapsr_nzcvq, $a"> {
  let Defs = [CPSR];
  bits<4> a;
  bits<32> Inst = {0b1000100000000000, 0b111100111000, a};
}
// That also writes Q, which a saturating instruction may have set since the flags were saved. This
// one keeps Q as it finds it. Thumb-1 has no Q, and backend.cc gives it the plain one.
let Requires = [IsThumb2], Defs = [CPSR, R12] in
def t2RESTORE : Op<20, (outs), (ins LowGPR:$a),
                   "mrs\tr12, apsr\n\teor\tr12, r12, $a\n\tand\tr12, r12, #0x8000000\n\t"
                   "eor\tr12, r12, $a\n\tmsr\tapsr_nzcvq, r12">,
    Steps<[(MRS R12), (AsData OpEor, ?, R12, R12, $a), (AsData OpAnd, ?, R12, R12, 0x8000000),
           (AsData OpEor, ?, R12, R12, $a), (MSR R12)]>;
def : FlagsCopy<CPSR, MRS, t2RESTORE>;

class Unary<string mnemonic, dag pattern>
    : Op<4, (outs GPR:$dst), (ins GPR:$a), mnemonic#"${predicate}\t$dst, $a", [pattern]>;
def UXTB : Unary<"uxtb", (and GPR:$a, 0xff)>, As<(AsUnary 0xb2c0, 0xfa5ff080, $dst, $a)>;
def UXTH : Unary<"uxth", (and GPR:$a, 0xffff)>, As<(AsUnary 0xb280, 0xfa1ff080, $dst, $a)>;
def SXTB : Unary<"sxtb", (sext_inreg GPR:$a, 8)>, As<(AsUnary 0xb240, 0xfa4ff080, $dst, $a)>;
def SXTH : Unary<"sxth", (sext_inreg GPR:$a, 16)>, As<(AsUnary 0xb200, 0xfa0ff080, $dst, $a)>;
def REV : Unary<"rev", (bswap GPR:$a)>, As<(AsUnary 0xba00, 0xfa90f080, $dst, $a)>;

// ---- Compares ----

let Defs = [CPSR] in
class Compare<int size, dag inputs, string asm, list<dag> patterns = []>
    : Op<size, (outs), inputs, asm, patterns>;

def CMPrr : Compare<2, (ins GPR:$a, GPR:$b), "cmp\t$a, $b", [(cmp GPR:$a, GPR:$b)]>,
    As<(AsData OpSub, CPSR, ?, $a, $b)>;
def CMPri : Compare<4, (ins GPR:$a, imm:$b), "cmp\t$a, #$b", [(cmp GPR:$a, uimm8:$b)]>,
    As<(AsData OpSub, CPSR, ?, $a, $b)>;
// Only its zero flag is read, so whatever computed the value can set that instead.
def CMPzero : Compare<4, (ins GPR:$a), "cmp\t$a, #0", [(ucmp GPR:$a, 0)]>, As<(CMPri $a, 0)>;
def TSTrr : Compare<4, (ins GPR:$a, GPR:$b), "tst\t$a, $b", [(ucmp (and GPR:$a, GPR:$b), 0)]>,
    As<(AsData OpAnd, CPSR, ?, $a, $b)>;

// ---- Branches and calls ----

class Branch<int size, string asm, list<int> reach, list<dag> patterns = []>
    : Op<size, (outs), (ins cond:$cc, bb:$to), asm, patterns> {
  let Uses = [CPSR];
  let Reach = reach;
}
class Skipping<string jump> { string Asm = "b${cc:inverse}\t9990f\n\t"#jump#"\t$to\n9990:"; }
defvar Anywhere = [-16777000, 16777000];

defvar SkipUnless = (AsNarrowBranch (opposite $cc), own_end);

// Each architecture has its own longer forms.
multiclass Branches<Feature architecture, string far_jump, string wide, list<int> wide_reach,
                    list<dag> far_steps = [], list<dag> wide_steps = []> {
  let Requires = [architecture] in {
    let Reach = Anywhere in
    def NAME#Bfar : Op<4, (outs), (ins bb:$to), far_jump#"\t$to">, Steps<far_steps>;
    let Reach = [-2044, 2050], FarForm = !cast<Instr>(NAME#"Bfar") in
    def NAME#B : Op<2, (outs), (ins bb:$to), "b\t$to", [(br bb:$to)]>, As<(AsNarrowBranch ?, $to)>;

    def NAME#BCCfar : Branch<6, Skipping<far_jump>.Asm, Anywhere>,
        Steps<!if(!empty(far_steps), far_steps, [SkipUnless] # far_steps)>;
    let FarForm = !cast<Instr>(NAME#"BCCfar") in
    def NAME#BCCwide : Branch<4, wide, wide_reach>, Steps<wide_steps>;
    let FarForm = !cast<Instr>(NAME#"BCCwide") in
    def NAME#BCC : Branch<2, "b$cc\t$to", [-252, 258], [(brcc cond:$cc, CPSR, bb:$to)]>,
        As<(AsNarrowBranch $cc, $to)>;
  }
}
// Only a call reaches far on Thumb-1, so a function that may need one saves its link register.
defm t1 : Branches<IsThumb1, "bl", Skipping<"b">.Asm, [-2042, 2050], [(AsCall $to)],
                   [SkipUnless, (AsNarrowBranch ?, $to)]>;
defm t2 : Branches<IsThumb2, "b.w", "b$cc.w\t$to", [-1048000, 1048000], [(AsWideBranch ?, $to)],
                   [(AsWideBranch $cc, $to)]>;

def BIND : Op<2, (outs), (ins GPR:$to), "mov\tpc, $to", [(brind GPR:$to)]> {
  bits<4> to;
  bits<16> Inst = {0b010001101, to, 0b111};
}

let Requires = [HasNearCalls] in
def BL : Op<4, (outs), (ins symbol:$f), "bl\t$f", [(call symbol:$f)]>, As<(AsCall $f)>;
def BLX : Op<2, (outs), (ins GPR:$f), "blx\t$f", [(call GPR:$f)]>, JumpThrough<0b010001111, 0>;
let IsCall = 1 in {
  def THREAD_POINTER : Op<4, (outs Result:$dst), (ins symbol:$f), "bl\t$f">, As<(AsCall $f)>;
  def THREAD_POINTERr : Op<2, (outs Result:$dst), (ins GPR:$f), "blx\t$f">, As<(BLX $f)>;
}
def RET : Op<2, (outs), (ins), "bx\tlr", [(ret)]>, OneHalf<0x4770>;
def UDF : Op<2, (outs), (ins), "udf\t#254", [(trap)]>, OneHalf<0xdefe>;
def DMB : Op<4, (outs), (ins), "dmb\tsy", [(fence)]>, TwoHalves<0xf3bf, 0x8f5f>;

// ---- Frames. A list has a bit for each register's number. ----

// It becomes a load of the saved link register.
def LDRlink : Op<4, (outs GPR:$dst), (ins word_addr:$m), "">;
// Where a debugger finds the caller's stack pointer, and the saved registers. Both take numbers.
def CFI_BASE : FrameRule<"def_cfa", imm>;
def CFI_SAVED : FrameRule<"offset", imm>;
// The same for ARM's unwind tables.
def UNWIND_SAVE : Instr<(outs), (ins imm:$list), ".save\t${list:l}">;
def UNWIND_VSAVE : Instr<(outs), (ins imm:$count), ".vsave\t${count:d}">;
def UNWIND_PAD : Instr<(outs), (ins imm:$size), ".pad\t#$size">;
def UNWIND_BASE : Instr<(outs), (ins imm:$reg), ".setfp\tr$reg, sp">;
def PUSH : Op<4, (outs), (ins imm:$list), "push\t${list:l}">, As<(AsList 0xb400, $list)>;
def POP : Op<4, (outs), (ins imm:$list), "pop\t${list:l}">, As<(AsList 0xbc00, $list)>;
def ADDsp : Op<4, (outs), (ins imm:$size), "add\tsp, #$size">,
    As<(AsData OpAdd, ?, SP, SP, $size)>;
def SUBsp : Op<4, (outs), (ins imm:$size), "sub\tsp, #$size">,
    As<(AsData OpSub, ?, SP, SP, $size)>;
