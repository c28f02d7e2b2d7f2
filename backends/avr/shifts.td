// The machine shifts one byte by one bit. A shift by a constant is expanded once its registers are
// known, and any other is a loop within one instruction.

let ResultConditions = [eq, ne] in {
  def LSL : Unary<"lsl">;
  def LSR : Unary<"lsr">;
  def ASR : Unary<"asr">;
}
let Uses = [SREG] in {
  def ROL : Unary<"rol">;
  def ROR : Unary<"ror">;
}
def SWAP : Unary<"swap", [(rotl Byte:$a, 4)]> { let Defs = []; }

defvar byte_names = ["${d:lo}", "${d:hi}", "${e:lo}", "${e:hi}", "$d"];
defvar byte_steps = [(ops (lo $d)), (ops (hi $d)), (ops (lo $e)), (ops (hi $e)), (ops $d)];
// `bytes` are places in those lists, in the order in which a bit passes through them.
class ShiftLoop<dag outputs, dag inputs, string ties, string first, string rest, list<int> bytes,
                list<dag> patterns>
    : Op<!con(outputs, (outs Byte:$left)), !con(inputs, (ins Byte:$n)),
         "rjmp\t2f\n1:\t" # first # "\t" # !interleave(byte_names[bytes,], "\n\t" # rest # "\t") #
         "\n2:\tdec\t$n\n\tbrpl\t1b", patterns, !add(!size(bytes), 3)>,
      As<[(op_rjmp (WithOffset<-4> own_end))] #
         !foreach(i, bytes, Step<!if(!eq(i, bytes[0]), first, rest), byte_steps[i]>.Dag) #
         [(op_dec $n), (op_brpl (WithOffset<2> own_start))]> {
  let Constraints = ties # ", $n = $left";
  let Defs = [SREG];
}

multiclass Shifts<SDNode shift, TargetNode wide, string first, string rest, list<int> word,
                  list<int> two_words> {
  def _8k : WithConstant<Byte, imm, (shift Byte:$a, imm:$k)>;
  def _16k : WithConstant<Pair, imm, (shift Pair:$a, imm:$k)>;
  def _32k : Late<(outs Pair:$d, Pair:$e), (ins Pair:$a, Pair:$b, imm:$k),
                  [(wide Pair:$a, Pair:$b, imm:$k)]> {
    let Constraints = "$a = $d, $b = $e";
    let Defs = [SREG];
  }
  def _8 : ShiftLoop<(outs Byte:$d), (ins Byte:$a), "$a = $d", first, rest, [4],
                     [(shift Byte:$a, Byte:$n)]>;
  def _16 : ShiftLoop<(outs Pair:$d), (ins Pair:$a), "$a = $d", first, rest, word,
                      [(shift Pair:$a, (zext Byte:$n))]>;
  def _32 : ShiftLoop<(outs Pair:$d, Pair:$e), (ins Pair:$a, Pair:$b), "$a = $d, $b = $e", first,
                      rest, two_words, [(wide Pair:$a, Pair:$b, Byte:$n)]>;
  def : Pat<(shift Pair:$a, Pair:$n), (!cast<Instr>(NAME # "_16") $a, (EXTRACT_SUBREG $n, lo))>;
  defvar whole = (shift (i32 (pair $a, $b)), (i32 (zext $n)));
  def : Meaning<(wide $a, $b, $n), [(trunc whole), (trunc (srl whole, 16))]>;
}

// Each takes the two words of an i32, and an amount.
foreach name = ["shl32", "srl32", "sra32"] in def name : TargetNode<[i16, i16], [i16, i16, i8]>;

defm SHL : Shifts<shl, shl32, "lsl", "rol", [0, 1], [0, 1, 2, 3]>;
defm SRL : Shifts<srl, srl32, "lsr", "ror", [1, 0], [3, 2, 1, 0]>;
defm SRA : Shifts<sra, sra32, "asr", "ror", [1, 0], [3, 2, 1, 0]>;
