// Branches, selects and calls. A branch that cannot reach is lengthened as the object is made.

def J : Instr<(outs), (ins bb:$to), "j\t$to", [(br bb:$to)]>, Alias<(AnyJump $to)>;
def JR : Instr<(outs), (ins JumpGPR:$to), "jr\t$to", [(brind JumpGPR:$to)]>,
      Alias<(JALR_any X0, $to, 0)>;
def BRANCH : Instr<(outs), (ins cond:$cc, GPR:$a, GPR:$b, bb:$to), "b$cc\t$a, $b, $to",
                   !foreach(type, Ints, (brcc cond:$cc, (cmp (type GPR:$a), GPR:$b), bb:$to))>,
      Alias<(AnyBranch $cc, $a, $b, $to)>;
def BRANCHZ : Instr<(outs), (ins cond:$cc, GPR:$a, bb:$to), "b$cc\t$a, zero, $to",
                    !foreach(type, Ints, (brcc cond:$cc, (cmp (type GPR:$a), 0), bb:$to))>,
      Alias<(AnyBranch $cc, $a, X0, $to)>;

foreach type = Ints in {
  def : Pat<(brcc sgt, (scmp (type GPR:$a), -1), bb:$to), (BRANCHZ sge, $a, $to)>;
  def : Pat<(brcc sle, (scmp (type GPR:$a), -1), bb:$to), (BRANCHZ slt, $a, $to)>;
  def : Pat<(brcc slt, (scmp (type GPR:$a), 1), bb:$to), (BRANCHZ sle, $a, $to)>;
  def : Pat<(brcc sge, (scmp (type GPR:$a), 1), bb:$to), (BRANCHZ sgt, $a, $to)>;
  // A bit that andi cannot reach is shifted into the sign.
  defvar shift = !if(!eq(type, word), SLLI, SLLIW);
  defvar test = (ucmp (type (and GPR:$a, one_bit:$m)), 0);
  def : Pat<(brcc eq, test, bb:$to), (BRANCHZ sge, (shift $a, (leading_zeros $m)), $to)>;
  def : Pat<(brcc ne, test, bb:$to), (BRANCHZ slt, (shift $a, (leading_zeros $m)), $to)>;
}

// A select is a branch over a move.
multiclass Selects<RegisterClass value, list<ValueType> types, Instr copy,
                   list<Feature> needs = []> {
  defvar rest = ", 9990f\n\t" # !subst("$a", "$yes", copy.Asm) # "\n9990:";
  let Constraints = "$no = $d", Requires = needs in {
    def "" : Instr<(outs value:$d), (ins value:$no, value:$yes, cond:$cc, GPR:$a, GPR:$b),
                   "b${cc:inverse}\t$a, $b" # rest>,
          Steps<[(AnyBranch (opposite $cc), $a, $b, own_end), (copy $d, $yes)]>;
    def Z : Instr<(outs value:$d), (ins value:$no, value:$yes, cond:$cc, GPR:$a),
                  "b${cc:inverse}\t$a, zero" # rest>,
          Steps<[(AnyBranch (opposite $cc), $a, X0, own_end), (copy $d, $yes)]>;
  }
  foreach result = types in foreach type = Ints in {
    def : Pat<(result (selectcc cond:$cc, (cmp (type GPR:$a), GPR:$b), value:$yes, value:$no)),
              (!cast<Instr>(NAME) $no, $yes, $cc, $a, $b)>;
    def : Pat<(result (selectcc cond:$cc, (cmp (type GPR:$a), 0), value:$yes, value:$no)),
              (!cast<Instr>(NAME # "Z") $no, $yes, $cc, $a)>;
  }
}
defm SELECT : Selects<GPR, Ints, MV>;

let Defs = [X1] in {
  def CALL : Instr<(outs), (ins symbol:$f), "call\t$f", [(call symbol:$f)]>,
        Alias<(FAR_JUMP X1, X1, $f)>;
  def JALR : Instr<(outs), (ins JumpGPR:$f), "jalr\t$f", [(call JumpGPR:$f)]>,
        Alias<(JALR_any X1, $f, 0)>;
}
def TAIL : Instr<(outs), (ins symbol:$f), "tail\t$f", [(tailcall symbol:$f)]>,
      Alias<(FAR_JUMP X0, X6, $f)>;
def JR_tail : Instr<(outs), (ins TailGPR:$f), "jr\t$f", [(tailcall TailGPR:$f)]>,
      Alias<(JALR_any X0, $f, 0)>;
def RET : Instr<(outs), (ins), "ret", [(ret)]>, Alias<(JALR_any X0, X1, 0)>;
let IsTerminator = 1 in {
  def MRET : Instr<(outs), (ins), "mret">, Fixed<0x30200073>;
  def SRET : Instr<(outs), (ins), "sret">, Fixed<0x10200073>;
}
def UNIMP : Instr<(outs), (ins), "unimp", [(trap)]>, Fixed<0xc0001073>;

// Stack probes.
def PROBE : Instr<(outs), (ins), "sb\tzero, 0(sp)">, Alias<(SB X0, (address_at X2, 0))>;
def PROBE_LOOP : Instr<(outs), (ins GPR:$limit, simm12:$step),
                       "9990:\taddi\tsp, sp, $step\n\tsb\tzero, 0(sp)\n\tbne\tsp, $limit, 9990b">,
      Steps<[(ADDI X2, X2, $step), (PROBE), (AnyBranch ne, X2, $limit, own_start)]>;

// Where an unwinder finds the caller's frame, and the saved registers.
def CFI_BASE : FrameRule<"def_cfa", GPR>;
def CFI_SAVED : FrameRule<"offset", imm>;
