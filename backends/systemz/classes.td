// What most instructions are made from.

// Its mnemonic is its name, up to any underscore.
class Op<int size, dag outputs, dag inputs, string operands, list<dag> patterns = [],
         string mnemonic = ""> : Instr<outputs, inputs, "", patterns> {
  defvar name = !tolower(!substr(NAME, 0, !find(NAME#"_", "_")));
  let Asm = !if(!empty(mnemonic), name, mnemonic)#"\t"#operands;
  let Size = size;
}

// Its first input is also its output.
class Tied<int size, Operand reg, dag inputs, string operands, list<dag> patterns = [],
           string mnemonic = "">
    : Op<size, (outs reg:$dst), !con((ins reg:$a), inputs), "$dst, "#operands, patterns, mnemonic> {
  let Constraints = "$a = $dst";
}

class Unary<int size, Operand to, Operand from, list<dag> patterns = []>
    : Op<size, (outs to:$dst), (ins from:$a), "$dst, $a", patterns>;

// expansion.cc turns it into real instructions once its registers are known.
class Expanded<int size, dag outputs, dag inputs, list<dag> patterns = []>
    : Instr<outputs, inputs, "", patterns> {
  let Size = size;
}

// Many instructions have a displacement of 12 bits, and a twin with 20 whose name ends in Y.
// Patterns select the first with any displacement, and expansion.cc takes the FarForm if it must.
multiclass WithLongForm<dag outputs, dag inputs, string operands, list<dag> patterns,
                        string constraints = "", string register_form = "",
                        list<int> opcodes = NoOpcodes> {
  let Constraints = constraints in {
    def Y : Op<6, outputs, inputs, operands>, SecondByte<operands>, With20Bits<opcodes[1], second>;
    let FarForm = !cast<Instr>(NAME#"Y"),
        RegisterForm = !if(!empty(register_form), ?, !cast<Instr>(register_form)) in
    def "" : Op<4, outputs, inputs, operands, patterns>, SecondByte<operands>,
        With12Bits<opcodes[0], second>;
  }
}
