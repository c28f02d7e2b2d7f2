// Saturation, and the DSP extension. Each instruction is an intrinsic, under LLVM's name.
//
// Some set Q, the flag that remembers saturation, or the GE flags of the four bytes, which `sel`
// reads. A program reads and clears those by assembly, so all such instructions keep their order.

class Intrinsic<string name, list<ValueType> operands, bit uses_flags>
    : TargetIntrinsic<"arm."#name, [i32], operands> {
  let HasSideEffects = uses_flags;
  let ReadsMemory = 0;
  let WritesMemory = 0;
}
class Dsp<string mnemonic, dag inputs, string sources, list<dag> patterns>
    : Plain<mnemonic, inputs, sources, patterns> {
  let Requires = [HasDsp];
}

// ---- Saturation to so many bits ----

def one_more : WithOffset<1>;
multiclass Saturation<string mnemonic, int opcode, Immediate widths, Feature needs> {
  let Requires = [needs] in
  def NAME : Plain<mnemonic, (ins GPR:$a, widths:$width), "#$width, $a",
                   [(Intrinsic<mnemonic, [i32, i32], 1> GPR:$a, widths:$width)]>,
      As<!if(!eq(widths.Min, 0), (AsBitField opcode, $dst, $a, 0, (one_more $width)),
                                 (AsBitField opcode, $dst, $a, 0, $width))>;
}
defm t2SSAT : Saturation<"ssat", 0xf300, Immediate<1, 32>, IsThumb2>;
defm t2USAT : Saturation<"usat", 0xf380, Immediate<0, 31>, IsThumb2>;
defm t2SSAT16 : Saturation<"ssat16", 0xf320, Immediate<1, 16>, HasDsp>;
defm t2USAT16 : Saturation<"usat16", 0xf3a0, Immediate<0, 15>, HasDsp>;

// ---- Two inputs ----

class OfTwo<string name, bits<12> first, bits<4> third, bit uses_flags = 0>
    : Dsp<name, (ins GPR:$a, GPR:$b), "$a, $b",
          [(Intrinsic<name, [i32, i32], uses_flags> GPR:$a, GPR:$b)]>,
      ThreeRegisters<first, 0xf, third>;

// Arithmetic on bytes or halfwords. Its lanes wrap and set GE, or saturate, or are halved.
foreach operation = 0...6 in foreach kind = 0...6 in {
  defvar suffix = ["add8", "add16", "asx", "", "sub8", "sub16", "sax"][operation];
  defvar prefix = ["s", "q", "sh", "", "u", "uq", "uh"][kind];
  if !not(!or(!empty(suffix), !empty(prefix))) then
    def t2#!toupper(prefix#suffix)
        : OfTwo<prefix#suffix, !add(0xfa8, operation), kind, !eq(!and(kind, 3), 0)>;
}
def t2SEL : OfTwo<"sel", 0xfaa, 8, 1>;
def t2SXTAB16 : OfTwo<"sxtab16", 0xfa2, 8>;
def t2UXTAB16 : OfTwo<"uxtab16", 0xfa3, 8>;

// Their encodings have the inputs the other way round.
class Saturating<string name, bits<4> third>
    : Dsp<name, (ins GPR:$b, GPR:$a), "$b, $a", [(Intrinsic<name, [i32, i32], 1> GPR:$b, GPR:$a)]>,
      ThreeRegisters<0xfa8, 0xf, third>;
def t2QADD : Saturating<"qadd", 8>;
def t2QSUB : Saturating<"qsub", 10>;

class Extension<string name, int opcode>
    : Dsp<name, (ins GPR:$a), "$a", [(Intrinsic<name, [i32], 0> GPR:$a)]>,
      As<(AsUnary 0, opcode, $dst, $a)>;
def t2SXTB16 : Extension<"sxtb16", 0xfa2ff080>;
def t2UXTB16 : Extension<"uxtb16", 0xfa3ff080>;

// ---- Products ----

// Each comes alone, and with a third input that is added. An overflow of a signed sum sets Q.
multiclass Product<string alone, string summed, bits<12> first, bits<4> third, bit is_sum = 0> {
  def t2#!toupper(alone)#NAME : OfTwo<alone, first, third, is_sum>;
  def t2#!toupper(summed)#NAME
      : Dsp<summed, (ins GPR:$a, GPR:$b, GPR:$c), "$a, $b, $c",
            [(Intrinsic<summed, [i32, i32, i32], !ne(alone, "usad8")> GPR:$a, GPR:$b, GPR:$c)]>,
        Accumulating<third, first>;
}
foreach i = 0...3 in {
  defvar halves = ["bb", "bt", "tb", "tt"][i];
  defm "" : Product<"smul"#halves, "smla"#halves, 0xfb1, i>;
}
defm "" : Product<"usad8", "usada8", 0xfb7, 0>;

// With an x, the halves of the second input change places.
foreach i = 0...1 in {
  defvar x = ["", "x"][i];
  defvar half = ["b", "t"][i];
  defm "" : Product<"smuad"#x, "smlad"#x, 0xfb2, i, /*is_sum=*/1>;
  defm "" : Product<"smulw"#half, "smlaw"#half, 0xfb3, i>;
  defm "" : Product<"smusd"#x, "smlsd"#x, 0xfb4, i>;

  // These add to two words. intrinsics.cc finds each node by its name.
  foreach j = 0...1 in {
    defvar name = ["smlald", "smlsld"][j]#x;
    def long_#name : TargetNode<[i32, i32], [i32, i32, i32, i32]>;
    let Requires = [HasDsp], Constraints = "$old_low = $low, $old_high = $high" in
    def t2#!toupper(name)
        : Wide<(outs GPR:$low, GPR:$high), (ins GPR:$a, GPR:$b, GPR:$old_low, GPR:$old_high),
               name#"\t$low, $high, $a, $b",
               [(!cast<TargetNode>("long_"#name) GPR:$a, GPR:$b, GPR:$old_low, GPR:$old_high)]>,
          LongProduct<!add(0xfbc, j), !add(12, i)>;
  }
}
