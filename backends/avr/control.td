// Branches, calls and selects. ${x:r} prints an "r" on a device that is too small to have `jmp` and
// `call`, where the relative forms wrap around all of its flash.

def JMP : Op<(outs), (ins bb:$to), "${to:r}jmp\t$to", [], 2>, As<[(FarJump $to)]>;
def RJMP : Op<(outs), (ins bb:$to), "rjmp\t$to", [(br bb:$to)]>, As<[(op_rjmp $to)]> {
  let Reach = [-4094, 4096];
  let FarForm = JMP;
}

// One instruction decides whether to skip a jump.
defvar unless_cc = (op_br (opposite $cc), own_end);
multiclass Skip<dag inputs, string test, string after, dag step, list<dag> patterns = []> {
  def far : Op<(outs), inputs, test # "\n\t${to:r}jmp\t$to" # after, [], 3>,
      As<[step, (FarJump $to)]>;
  def "" : Op<(outs), inputs, test # "\n\trjmp\t$to" # after, patterns, 2>,
      As<[step, (op_rjmp $to)]> {
    let Reach = [-4092, 4098];
    let FarForm = !cast<Instr>(NAME # "far");
  }
}

let Uses = [SREG] in {
  defm BRover : Skip<(ins cond:$cc, bb:$to), "br${cc:inverse}\t1f", "\n1:", unless_cc>;
  def BR : Op<(outs), (ins cond:$cc, bb:$to), "br$cc\t$to", [(brcc cond:$cc, SREG, bb:$to)]>,
      As<[(op_br $cc, $to)]> {
    let Reach = [-126, 128];
    let FarForm = BRover;
  }
}
defm SBR : Skip<(ins cond:$cc, Byte:$a, one_bit:$k, bb:$to), "sbr${cc:s}\t$a, ${k:b}", "",
                (op_sbrx $cc, $a, (trailing_zeros $k)),
                [(brcc cond:$cc, (ucmp (and Byte:$a, one_bit:$k), 0), bb:$to)]>;
def port_byte : PatFrag<(ops node:$a), (i8 (load (i16 node:$a)))>;
defm SBIS : Skip<(ins cond:$cc, bit_port:$a, one_bit:$k, bb:$to), "sbi${cc:s}\t${a:i}, ${k:b}", "",
                 (op_sbix $cc, (to_port $a), (trailing_zeros $k)),
                 [(brcc cond:$cc, (ucmp (and (port_byte bit_port:$a), one_bit:$k), 0), bb:$to)]>;
def : Pat<(brcc cond:$cc, (scmp (port_byte bit_port:$a), 0), bb:$to), (SBIS $cc, $a, -128, $to)>;

def IJMP : Op<(outs), (ins InW30:$to), "ijmp", [(brind InW30:$to)]>, Word<0x9409>;
def RET : Op<(outs), (ins), "ret", [(ret)]>, Word<0x9508>;
def RETI : Op<(outs), (ins), "reti">, Word<0x9518> { let IsTerminator = 1; }
let Defs = [R0], Uses = [R1, SP] in {
  def CALL : Op<(outs), (ins symbol:$to), "${to:r}call\t$to", [(call symbol:$to)], 2>,
      As<[(FarCall $to)]>;
  def ICALL : Op<(outs), (ins InW30:$to), "icall", [(call InW30:$to)]>, Word<0x9509>;
}
def TAILJMP : Op<(outs), (ins symbol:$to), "${to:r}jmp\t$to", [(tailcall symbol:$to)], 2>,
    As<[(FarJump $to)]>;
def TAILIJMP : Op<(outs), (ins InW30:$to), "ijmp", [(tailcall InW30:$to)]>, Word<0x9409>;

// ---- Selects: a branch over a move ----

class Select<RegisterClass value, Operand chosen, string move, list<dag> patterns = [], int n = 1>
    : Op<(outs value:$d), (ins value:$no, chosen:$yes, cond:$cc),
         !if(!empty(move), "", "br${cc:inverse}\t1f\n\t" # move # "\n1:"), patterns, !add(n, 1)> {
  let Constraints = "$no = $d";
  let Uses = [SREG];
}
multiclass Selects<RegisterClass reg, string move> {
  def "" : Select<reg, reg, move # "\t$d, $yes", [(selectcc cond:$cc, SREG, reg:$yes, reg:$no)]>,
      As<[unless_cc, Step<move, (ops $d, $yes)>.Dag]>;
  // These two are expanded late. The second takes its constant unless the condition holds.
  def k : Select<reg, imm, "", [(selectcc cond:$cc, SREG, imm:$yes, reg:$no)]>;
  def unless : Select<reg, imm, "", [(selectcc cond:$cc, SREG, reg:$no, imm:$yes)]>;
}
defm SELECT8 : Selects<Byte, "mov">;
defm SELECT16 : Selects<Pair, "movw">;
def SELECTI : Select<UpperByte, imm, "ldi\t$d, $yes">, As<[unless_cc, (op_ldi $d, $yes)]>;
// LLVM's assembler takes no minus sign straight after lo8.
def SELECTIW
    : Select<UpperPair, imm, "ldi\t${d:lo}, lo8(0+$yes)\n\tldi\t${d:hi}, hi8(0+$yes)", [], 2>,
    As<[unless_cc, (op_ldi (lo $d), $yes), (op_ldi (hi $d), (ConstantBits<8, 8> $yes))]>;
def : Pat<(i8 (setcc cond:$cc, SREG)), (SELECT8k (SET8 0), 1, $cc)>;
