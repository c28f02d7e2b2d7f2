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

// `bytes` are in the order in which a bit passes through them.
class ShiftLoop<dag outputs, dag inputs, string ties, string first, string rest, list<string> bytes,
                list<dag> patterns>
    : Op<!con(outputs, (outs Byte:$left)), !con(inputs, (ins Byte:$n)),
         "rjmp\t2f\n1:\t" # first # "\t" # !interleave(bytes, "\n\t" # rest # "\t") #
         "\n2:\tdec\t$n\n\tbrpl\t1b", patterns, !add(!size(bytes), 3)> {
  let Constraints = ties # ", $n = $left";
  let Defs = [SREG];
}

multiclass Shifts<SDNode shift, TargetNode wide, string first, string rest, list<string> word,
                  list<string> two_words> {
  def _8k : WithConstant<Byte, imm, (shift Byte:$a, imm:$k)>;
  def _16k : WithConstant<Pair, imm, (shift Pair:$a, imm:$k)>;
  def _32k : Late<(outs Pair:$d, Pair:$e), (ins Pair:$a, Pair:$b, imm:$k),
                  [(wide Pair:$a, Pair:$b, imm:$k)]> {
    let Constraints = "$a = $d, $b = $e";
    let Defs = [SREG];
  }
  def _8 : ShiftLoop<(outs Byte:$d), (ins Byte:$a), "$a = $d", first, rest, ["$d"],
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

defvar upwards = ["${d:lo}", "${d:hi}", "${e:lo}", "${e:hi}"];
defm SHL : Shifts<shl, shl32, "lsl", "rol", upwards[0, 1], upwards>;
defm SRL : Shifts<srl, srl32, "lsr", "ror", upwards[1, 0], upwards[3...0]>;
defm SRA : Shifts<sra, sra32, "asr", "ror", upwards[1, 0], upwards[3...0]>;
