// Branches, calls, and what frames are made of.

defvar ShortReach = [-65536, 65534];

let IsTerminator = 1 in def JG : Op<6, (outs), (ins bb:$to), "$to">,
    FarTarget, RIL<0xc04, 15, to{32-1}>;
let Reach = ShortReach, FarForm = JG in def J : Op<4, (outs), (ins bb:$to), "$to", [(br bb:$to)]>,
    NearTarget, RI<0xa74, 15, to{16-1}>;
let Uses = [CC], IsTerminator = 1 in {
  def BRCL : Op<6, (outs), (ins cond:$cc, bb:$to), "$to", [], "jg$cc">,
      Fields, FarTarget, RIL<0xc04, {0b0000, cc}, to{32-1}>;
  let Reach = ShortReach, FarForm = BRCL in
  def BRC : Op<4, (outs), (ins cond:$cc, bb:$to), "$to", [(brcc cond:$cc, CC, bb:$to)], "j$cc">,
      Fields, NearTarget, RI<0xa74, {0b0000, cc}, to{16-1}>;
}
def BR : Op<2, (outs), (ins ADDR64:$to), "$to", [(brind ADDR64:$to)]> {
  bits<4> to;
  bits<16> Inst = {0b000001111111, to};
}

// peephole.cc makes one of these of a compare and the branch that alone reads it. It leaves CC
// alone, but the two into which it is split when its target is far do not.
class CompareAndBranch<Instr compare, Operand second>
    : Op<6, (outs), (ins GR64:$a, second:$b, cond:$cc, bb:$to), "$a, $b, $to", [],
         !tolower(NAME)#"$cc"> {
  let IsTerminator = 1;
  let Defs = [CC];
  let Reach = ShortReach;
  let FarCompare = compare;
  let FarForm = BRCL;
}
// It has no bit for the last condition code, which no compare of integers gives.
class Fused : Fields, NearTarget { bit cc_is_part = 1; }
class WithRegisters<int opcode> : Fused, RIE<opcode, a, b{3-0}, to{16-1}, {cc{3-1}, 0b00000}>;
class WithByte<int opcode> : Fused, RIE<opcode, a, {cc{3-1}, 0}, to{16-1}, b>;
def CRJ : CompareAndBranch<CR, GR64>, WithRegisters<0xec76>;
def CGRJ : CompareAndBranch<CGR, GR64>, WithRegisters<0xec64>;
def CLRJ : CompareAndBranch<CLR, GR64>, WithRegisters<0xec77>;
def CLGRJ : CompareAndBranch<CLGR, GR64>, WithRegisters<0xec65>;
def CIJ : CompareAndBranch<CHI, simm8>, WithByte<0xec7e>;
def CGIJ : CompareAndBranch<CGHI, simm8>, WithByte<0xec7c>;
def CLIJ : CompareAndBranch<CLFI, uimm8>, WithByte<0xec7f>;
def CLGIJ : CompareAndBranch<CLGFI, uimm8>, WithByte<0xec7d>;

// There is no conditional move for floating-point or vector registers.
class Select<RegisterClass r, string move, int move_size>
    : Instr<(outs r:$dst), (ins r:$a, r:$b, cond:$cc),
            "j${cc:inverse}\t.+"#!add(4, move_size)#"\n\t"#move#"\t$dst, $b",
            [(selectcc cond:$cc, CC, r:$b, r:$a)]> {
  let Constraints = "$a = $dst";
  let Uses = [CC];
  let Size = !add(4, move_size);
}
class SkipsMove<Instr move> {
  list<dag> EncodedAs = [(BRC (opposite $cc), !add(4, move.Size)), (move $dst, $b)];
}
def SELECT_F32 : Select<FP32, "ldr", 2>, SkipsMove<LDR>;
def SELECT_F64 : Select<FP64, "ldr", 2>, SkipsMove<LDR>;
def SELECT_F128 : Select<VR128, "vlr", 6>, SkipsMove<VLR>;

let Defs = [R14] in {
  def BRASL : Op<6, (outs), (ins symbol:$f), "%r14, $f@PLT", [(call symbol:$f)]> {
    bits<33> f;
    bits<48> Inst = {0b1100000011100101, f{32-1}};
    let Fixups = [(Distance<32, 0, "@PLT"> $f)];
  }
  def BASR : Op<2, (outs), (ins ADDR64:$f), "%r14, $f", [(call ADDR64:$f)]> {
    bits<4> f;
    bits<16> Inst = {0b000011011110, f};
  }
}
let EncodedAs = [(JG (through_plt $f))] in
def JG_tail : Op<6, (outs), (ins symbol:$f), "$f@PLT", [(tailcall symbol:$f)]>;
let EncodedAs = [(BR $f)] in
def BR_tail : Op<2, (outs), (ins GRTail:$f), "$f", [(tailcall GRTail:$f)]>;
let EncodedAs = [(BR R14)] in def BR_return : Op<2, (outs), (ins), "%r14", [(ret)]>;
// It lands in its own second half, which is no instruction.
let EncodedAs = [(J 2)] in def J_trap : Op<4, (outs), (ins), ".+2", [(trap)]>;

// Calls of a profiler, before the prologue. Each callee preserves all that is live there.
def CALL_MCOUNT : Instr<(outs), (ins symbol:$f),
                        "stg\t%r14, 8(%r15)\n\tbrasl\t%r14, $f@PLT\n\tlg\t%r14, 8(%r15)"> {
  let EncodedAs = [(STG R14, (address_at R15, 8)), (BRASL $f), (LG R14, (address_at R15, 8))];
}
def BRASL_fentry : Op<6, (outs), (ins symbol:$f), "%r0, $f@PLT"> {
  bits<33> f;
  bits<48> Inst = {0b1100000000000101, f{32-1}};
  let Fixups = [(Distance<32, 0, "@PLT"> $f)];
}

// Stack probes.
let EncodedAs = [(MVI 0, (address_at R15, 0))] in
def MVI_probe : Op<4, (outs), (ins), "0(%r15), 0">;
def PROBE_LOOP : Instr<(outs), (ins GR64:$limit, simm16:$step),
                       "9990:\taghi\t%r15, $step\n\tmvi\t0(%r15), 0\n\tclgrjh\t%r15, $limit, 9990b"> {
  let Defs = [CC];
  let EncodedAs = [(AGHI R15, R15, $step), (MVI_probe), (CLGRJ R15, $limit, ugt, own_start)];
}

// The registers between the two are implicit operands.
def STMG : Op<6, (outs), (ins GR64:$first, GR64:$last, bd20:$m), "$first, $last, $m">,
    Fields, RSY<0xeb24, first, last{3-0}>;
def LMG : Op<6, (outs GR64:$first, GR64:$last), (ins bd20:$m), "$first, $last, $m">,
    Fields, RSY<0xeb04, first, last{3-0}>;

// Where an unwinder finds the caller's frame, and the saved registers.
def CFI_BASE : FrameRule<"def_cfa", GR64>;
def CFI_SAVED : FrameRule<"offset", imm>;
