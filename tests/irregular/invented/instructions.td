// The instructions of the invented machines, which machine.s implements as macros. The first operand
// is the destination. The including file defines FLAGS, and `addr`, the address mode of programs'
// loads and stores.

def slot : AddressMode;  // Only for spills and saved registers.
def sum : AddressMode { let Roots = [frame_address]; }

multiclass Binaries<list<SDNode> ops, string w, RegisterClass any, RegisterClass acc> {
  foreach op = ops in {
    defvar name = !toupper(!cast<string>(op));
    let Constraints = "$a = $d", Defs = [FLAGS] in
    def NAME#name : Instr<(outs acc:$d), (ins acc:$a, any:$b), name#w#" $d, $b", [(op acc:$a, any:$b)]>;
  }
}

multiclass Carries<string w, RegisterClass any, RegisterClass acc> {
  defm "" : Binaries<[addc, subc], w, any, acc>;
  foreach op = [adde, sube] in {
    defvar name = !toupper(!cast<string>(op));
    let Constraints = "$a = $d", Defs = [FLAGS], Uses = [FLAGS] in
    def NAME#name : Instr<(outs acc:$d), (ins acc:$a, any:$b), name#w#" $d, $b",
                          [(op acc:$a, any:$b, FLAGS)]>;
  }
}

// Moves, compares and selects of one width. Most work on `acc`, which may be all of `any`.
multiclass Transfers<string w, RegisterClass any, RegisterClass acc> {
  def MOV : Instr<(outs any:$d), (ins any:$s), "MOV"#w#" $d, $s">;
  def FILL : Instr<(outs any:$d), (ins slot:$m), "LD"#w#" $d, $m">;
  def SAVE : Instr<(outs), (ins any:$v, slot:$m), "ST"#w#" $v, $m">;
  def LI : Instr<(outs any:$d), (ins imm:$c), "LI"#w#" $d, $c", [(set any:$d, imm:$c)]>;
  def LD : Instr<(outs acc:$d), (ins addr:$m), "LD"#w#" $d, $m", [(load addr:$m)]>;
  def ST : Instr<(outs), (ins acc:$v, addr:$m), "ST"#w#" $v, $m", [(store acc:$v, addr:$m)]>;

  let Defs = [FLAGS] in
  def CMP : Instr<(outs), (ins acc:$a, any:$b), "CMP"#w#" $a, $b", [(cmp acc:$a, any:$b)]>;
  let Uses = [FLAGS] in
  def SET : Instr<(outs acc:$d), (ins cond:$cc), "SET"#w#" $d, $cc", [(setcc cond:$cc, FLAGS)]>;
  let Constraints = "$a = $d", Uses = [FLAGS] in
  def PICK : Instr<(outs acc:$d), (ins acc:$a, any:$b, cond:$cc), "PICK"#w#" $d, $b, $cc",
                   [(selectcc cond:$cc, FLAGS, any:$b, acc:$a)]>;
}
multiclass Width<string w, RegisterClass any, RegisterClass acc> : Transfers<w, any, acc> {
  defm "" : Binaries<[add, sub, mul, and, or, xor, shl, srl, sra], w, any, acc>;
}

// Those for the pointer's width alone.
multiclass Addresses<string w, RegisterClass any> {
  def LA : Instr<(outs any:$d), (ins symbol:$s), "LI"#w#" $d, $s", [(set any:$d, symbol:$s)]>;
  def LEA : Instr<(outs any:$d), (ins sum:$m), "LEA $d, $m", [(set any:$d, sum:$m)]>;
  def CALLI : Instr<(outs), (ins any:$f), "CALLI $f", [(call any:$f)]>;
}
multiclass Word<string w, RegisterClass any, RegisterClass acc> : Addresses<w, any> {
  defm "" : Binaries<[mulhu], "", any, acc>;
  defm "" : Carries<w, any, acc>;
}

// A call pushes nothing on the data stack, and writes no link register.
def CALL : Instr<(outs), (ins symbol:$f), "CALL $f", [(call symbol:$f)]>;
def RET : Instr<(outs), (ins), "RET", [(ret)]>;
def JMP : Instr<(outs), (ins bb:$to), "JMP $to", [(br bb:$to)]>;
let Uses = [FLAGS] in
def JIF : Instr<(outs), (ins cond:$cc, bb:$to), "JIF $cc, $to", [(brcc cond:$cc, FLAGS, bb:$to)]>;

defvar Spellings = [
  Spelling<eq, "e">, Spelling<ne, "ne">, Spelling<slt, "l">, Spelling<sge, "ge">,
  Spelling<ult, "b">, Spelling<uge, "ae">, Spelling<carry, "c">, Spelling<nocarry, "nc">
];
