// What both architectures spell the same. Sizes are those of the wide encodings; SizeOf knows when
// the assembler picks a narrow one.

// ---- Moves. None of these writes the flags. ----

def MOVr : Op<2, (outs AnyGPR:$dst), (ins AnyGPR:$a), "mov${predicate}\t$dst, $a">;

// peephole.cc turns it into something shorter where the flags are dead.
let LiteralReach = 1020 in {
  def LDRconstant : Op<4, (outs GPR:$dst), (ins imm:$c), "ldr${predicate}\t$dst, $c",
                       [(set GPR:$dst, imm:$c)]>;
  def LDRsymbol : Op<4, (outs GPR:$dst), (ins symbol:$c), "ldr${predicate}\t$dst, $c",
                     [(set GPR:$dst, symbol:$c)]>;
}
def : Pat<(i32 tpoff:$c), (LDRsymbol $c)>;
def ADDframe : Op<4, (outs GPR:$dst), (ins frame_addr:$m), "add${predicate}\t$dst, $m",
                  [(set GPR:$dst, frame_addr:$m)]>;
let Constraints = "$a = $dst" in
def ADDany : Op<2, (outs AnyGPR:$dst), (ins AnyGPR:$a, AnyGPR:$b), "add${predicate}\t$dst, $b">;

multiclass Access<string suffix, AddressMode mode, SDNode read, SDNode write> {
  def LDR#NAME : Op<4, (outs GPR:$dst), (ins mode:$m), "ldr"#suffix#"${predicate}\t$dst, $m",
                    [(read mode:$m)]>;
  def STR#NAME : Op<4, (outs), (ins GPR:$v, mode:$m), "str"#suffix#"${predicate}\t$v, $m",
                    [(write GPR:$v, mode:$m)]>;
  // For a frame object that no offset reaches. It borrows a register, since none may be free.
  let LiteralReach = 1020 in
  def STR#NAME#far : Op<14, (outs), (ins GPR:$v, GPR:$t, GPR:$base, imm:$offset),
                        "push\t{$t}\n\tldr\t$t, $offset\n\tadd\t$t, $base\n\t"
                        "str"#suffix#"\t$v, [$t]\n\tpop\t{$t}">;
}
defm B : Access<"b", byte_addr, zextloadi8, truncstorei8>;
defm H : Access<"h", half_addr, zextloadi16, truncstorei16>;
defm W : Access<"", word_addr, load, store>;
def LDRSB : Op<4, (outs GPR:$dst), (ins signed_addr:$m), "ldrsb${predicate}\t$dst, $m",
               [(sextloadi8 signed_addr:$m)]>;
def LDRSH : Op<4, (outs GPR:$dst), (ins signed_addr:$m), "ldrsh${predicate}\t$dst, $m",
               [(sextloadi16 signed_addr:$m)]>;

def : Moves<[GPR, LowGPR, AnyGPR, TailGPR], MOVr, LDRW, STRW>;

def MRS : Op<4, (outs GPR:$dst), (ins), "mrs\t$dst, apsr"> { let Uses = [CPSR]; }
def MSR : Op<4, (outs), (ins GPR:$a), "msr\tapsr_nzcvq, $a"> { let Defs = [CPSR]; }
def : FlagsCopy<CPSR, MRS, MSR>;

class Unary<string mnemonic, dag pattern>
    : Op<4, (outs GPR:$dst), (ins GPR:$a), mnemonic#"${predicate}\t$dst, $a", [pattern]>;
def UXTB : Unary<"uxtb", (and GPR:$a, 0xff)>;
def UXTH : Unary<"uxth", (and GPR:$a, 0xffff)>;
def SXTB : Unary<"sxtb", (sext_inreg GPR:$a, 8)>;
def SXTH : Unary<"sxth", (sext_inreg GPR:$a, 16)>;
def REV : Unary<"rev", (bswap GPR:$a)>;

// ---- Compares ----

let Defs = [CPSR] in
class Compare<int size, dag inputs, string asm, list<dag> patterns = []>
    : Op<size, (outs), inputs, asm, patterns>;

def CMPrr : Compare<2, (ins GPR:$a, GPR:$b), "cmp\t$a, $b", [(cmp GPR:$a, GPR:$b)]>;
def CMPri : Compare<4, (ins GPR:$a, imm:$b), "cmp\t$a, #$b", [(cmp GPR:$a, uimm8:$b)]>;
// Only its zero flag is read, so whatever computed the value can set that instead.
def CMPzero : Compare<4, (ins GPR:$a), "cmp\t$a, #0", [(ucmp GPR:$a, 0)]>;
def TSTrr : Compare<4, (ins GPR:$a, GPR:$b), "tst\t$a, $b", [(ucmp (and GPR:$a, GPR:$b), 0)]>;

// ---- Branches and calls ----

class Branch<int size, string asm, list<int> reach, list<dag> patterns = []>
    : Op<size, (outs), (ins cond:$cc, bb:$to), asm, patterns> {
  let Uses = [CPSR];
  let Reach = reach;
}
class Skipping<string jump> { string Asm = "b${cc:inverse}\t9990f\n\t"#jump#"\t$to\n9990:"; }
defvar Anywhere = [-16777000, 16777000];

// Each architecture has its own longer forms.
multiclass Branches<Feature architecture, string far_jump, string wide, list<int> wide_reach> {
  let Requires = [architecture] in {
    let Reach = Anywhere in def NAME#Bfar : Op<4, (outs), (ins bb:$to), far_jump#"\t$to">;
    let Reach = [-2044, 2050], FarForm = !cast<Instr>(NAME#"Bfar") in
    def NAME#B : Op<2, (outs), (ins bb:$to), "b\t$to", [(br bb:$to)]>;

    def NAME#BCCfar : Branch<6, Skipping<far_jump>.Asm, Anywhere>;
    let FarForm = !cast<Instr>(NAME#"BCCfar") in def NAME#BCCwide : Branch<4, wide, wide_reach>;
    let FarForm = !cast<Instr>(NAME#"BCCwide") in
    def NAME#BCC : Branch<2, "b$cc\t$to", [-252, 258], [(brcc cond:$cc, CPSR, bb:$to)]>;
  }
}
// Only a call reaches far on Thumb-1, so a function that may need one saves its link register.
defm t1 : Branches<IsThumb1, "bl", Skipping<"b">.Asm, [-2042, 2050]>;
defm t2 : Branches<IsThumb2, "b", "b$cc\t$to", [-1048000, 1048000]>;

def BIND : Op<2, (outs), (ins GPR:$to), "mov\tpc, $to", [(brind GPR:$to)]>;

def BL : Op<4, (outs), (ins symbol:$f), "bl\t$f", [(call symbol:$f)]>;
def BLX : Op<2, (outs), (ins GPR:$f), "blx\t$f", [(call GPR:$f)]>;
let IsCall = 1 in def THREAD_POINTER : Op<4, (outs Result:$dst), (ins), "bl\t__aeabi_read_tp">;
def RET : Op<2, (outs), (ins), "bx\tlr", [(ret)]>;
def UDF : Op<2, (outs), (ins), "udf\t#254", [(trap)]>;
def DMB : Op<4, (outs), (ins), "dmb\tsy", [(fence)]>;

// ---- Frames. A list has a bit for each register's number. ----

// It becomes a load of the saved link register.
def LDRlink : Op<4, (outs GPR:$dst), (ins word_addr:$m), "">;
// Where a debugger finds the caller's stack pointer, and the saved registers. Both take numbers.
def CFI_BASE : FrameRule<"def_cfa", imm>;
def CFI_SAVED : FrameRule<"offset", imm>;
// The same for ARM's unwind tables.
def UNWIND_SAVE : Instr<(outs), (ins imm:$list), ".save\t${list:l}">;
def UNWIND_PAD : Instr<(outs), (ins imm:$size), ".pad\t#$size">;
def UNWIND_BASE : Instr<(outs), (ins imm:$reg), ".setfp\tr$reg, sp">;
def PUSH : Op<4, (outs), (ins imm:$list), "push\t${list:l}">;
def POP : Op<4, (outs), (ins imm:$list), "pop\t${list:l}">;
def ADDsp : Op<4, (outs), (ins imm:$size), "add\tsp, #$size">;
def SUBsp : Op<4, (outs), (ins imm:$size), "sub\tsp, #$size">;
