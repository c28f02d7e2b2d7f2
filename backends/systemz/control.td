// Branches, calls, and what frames are made of.

defvar ShortReach = [-65536, 65534];

let IsTerminator = 1 in def JG : Op<6, (outs), (ins bb:$to), "$to">;
let Reach = ShortReach, FarForm = JG in def J : Op<4, (outs), (ins bb:$to), "$to", [(br bb:$to)]>;
let Uses = [CC], IsTerminator = 1 in {
  def BRCL : Op<6, (outs), (ins cond:$cc, bb:$to), "$to", [], "jg$cc">;
  let Reach = ShortReach, FarForm = BRCL in
  def BRC : Op<4, (outs), (ins cond:$cc, bb:$to), "$to", [(brcc cond:$cc, CC, bb:$to)], "j$cc">;
}
def BR : Op<2, (outs), (ins ADDR64:$to), "$to", [(brind ADDR64:$to)]>;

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
def CRJ : CompareAndBranch<CR, GR64>;
def CGRJ : CompareAndBranch<CGR, GR64>;
def CLRJ : CompareAndBranch<CLR, GR64>;
def CLGRJ : CompareAndBranch<CLGR, GR64>;
def CIJ : CompareAndBranch<CHI, simm8>;
def CGIJ : CompareAndBranch<CGHI, simm8>;
def CLIJ : CompareAndBranch<CLFI, uimm8>;
def CLGIJ : CompareAndBranch<CLGFI, uimm8>;

let Defs = [R14] in {
  def BRASL : Op<6, (outs), (ins symbol:$f), "%r14, $f@PLT", [(call symbol:$f)]>;
  def BASR : Op<2, (outs), (ins ADDR64:$f), "%r14, $f", [(call ADDR64:$f)]>;
}
def JG_tail : Op<6, (outs), (ins symbol:$f), "$f@PLT", [(tailcall symbol:$f)]>;
def BR_tail : Op<2, (outs), (ins GRTail:$f), "$f", [(tailcall GRTail:$f)]>;
def BR_return : Op<2, (outs), (ins), "%r14", [(ret)]>;
// It lands in its own second half, which is no instruction.
def J_trap : Op<4, (outs), (ins), ".+2", [(trap)]>;

// Calls of a profiler, before the prologue. Each callee preserves all that is live there.
def CALL_MCOUNT : Instr<(outs), (ins symbol:$f),
                        "stg\t%r14, 8(%r15)\n\tbrasl\t%r14, $f@PLT\n\tlg\t%r14, 8(%r15)"> {
  let Size = 18;
}
def BRASL_fentry : Op<6, (outs), (ins symbol:$f), "%r0, $f@PLT">;

// Stack probes.
def MVI_probe : Op<4, (outs), (ins), "0(%r15), 0">;
def PROBE_LOOP : Instr<(outs), (ins GR64:$limit, simm16:$step),
                       "9990:\taghi\t%r15, $step\n\tmvi\t0(%r15), 0\n\tclgrjh\t%r15, $limit, 9990b"> {
  let Defs = [CC];
  let Size = 14;
}

// The registers between the two are implicit operands.
def STMG : Op<6, (outs), (ins GR64:$first, GR64:$last, bd20:$m), "$first, $last, $m">;
def LMG : Op<6, (outs GR64:$first, GR64:$last), (ins bd20:$m), "$first, $last, $m">;

// Where an unwinder finds the caller's frame, and the saved registers.
def CFI_BASE : FrameRule<"def_cfa", GR64>;
def CFI_SAVED : FrameRule<"offset", imm>;
