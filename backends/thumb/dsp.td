// Saturation, and the DSP extension. Each instruction is an intrinsic, under LLVM's name.
//
// Some set Q, the flag that remembers saturation, or the GE flags of the four bytes, which `sel`
// reads. A program reads and clears those by assembly, so all such instructions keep their order.

class Intrinsic<string name, int inputs, bit uses_flags>
    : TargetIntrinsic<"arm."#name, [i32], !listsplat(i32, inputs)> {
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
multiclass Saturation<string name, int opcode, Immediate widths, Feature needs> {
  def int_#name : Intrinsic<name, 2, 1>;
  let Requires = [needs] in
  def t2#!toupper(name) : Plain<name, (ins GPR:$a, widths:$width), "#$width, $a",
                                [(!cast<TargetNode>("int_"#name) GPR:$a, widths:$width)]>,
      As<!if(!eq(widths.Min, 0), (AsBitField opcode, $dst, $a, 0, (one_more $width)),
                                 (AsBitField opcode, $dst, $a, 0, $width))>;
}
defm "" : Saturation<"ssat", 0xf300, Immediate<1, 32>, IsThumb2>;
defm "" : Saturation<"usat", 0xf380, Immediate<0, 31>, IsThumb2>;
defm "" : Saturation<"ssat16", 0xf320, Immediate<1, 16>, HasDsp>;
defm "" : Saturation<"usat16", 0xf3a0, Immediate<0, 15>, HasDsp>;

// ---- Two inputs ----

multiclass OfTwo<string name, bits<12> first, bits<4> third, bit uses_flags = 0> {
  def int_#name : Intrinsic<name, 2, uses_flags>;
  def t2#!toupper(name)
      : Dsp<name, (ins GPR:$a, GPR:$b), "$a, $b", [(!cast<TargetNode>("int_"#name) GPR:$a, GPR:$b)]>,
        ThreeRegisters<first, 0xf, third>;
}

// Arithmetic on bytes or halfwords. Its lanes wrap and set GE, or saturate, or are halved.
defvar LaneOperations = ["add8", "add16", "asx", "", "sub8", "sub16", "sax"];
defvar LaneKinds = ["s", "q", "sh", "", "u", "uq", "uh"];
foreach operation = [0, 1, 2, 4, 5, 6] in foreach kind = [0, 1, 2, 4, 5, 6] in
defm "" : OfTwo<!strconcat(LaneKinds[kind], LaneOperations[operation]), !add(0xfa8, operation), kind,
                !eq(!and(kind, 3), 0)>;
defm "" : OfTwo<"sel", 0xfaa, 8, 1>;
defm "" : OfTwo<"sxtab16", 0xfa2, 8>;
defm "" : OfTwo<"uxtab16", 0xfa3, 8>;

// Their encodings have the inputs the other way round.
multiclass Saturating<string name, bits<4> third> {
  def int_#name : Intrinsic<name, 2, 1>;
  def t2#!toupper(name)
      : Dsp<name, (ins GPR:$b, GPR:$a), "$b, $a", [(!cast<TargetNode>("int_"#name) GPR:$b, GPR:$a)]>,
        ThreeRegisters<0xfa8, 0xf, third>;
}
defm "" : Saturating<"qadd", 8>;
defm "" : Saturating<"qsub", 10>;

multiclass Extension<string name, int opcode> {
  def int_#name : Intrinsic<name, 1, 0>;
  def t2#!toupper(name) : Dsp<name, (ins GPR:$a), "$a", [(!cast<TargetNode>("int_"#name) GPR:$a)]>,
      As<(AsUnary 0, opcode, $dst, $a)>;
}
defm "" : Extension<"sxtb16", 0xfa2ff080>;
defm "" : Extension<"uxtb16", 0xfa3ff080>;

// ---- Products ----

// It takes two factors and two more words, and gives the low word and the high.
class LongSumNode : TargetNode<[i32, i32], [i32, i32, i32, i32]>;
class LongSum<string mnemonic, bits<12> first, bits<4> third, dag pattern, Feature needs>
    : Wide<(outs GPR:$low, GPR:$high), (ins GPR:$a, GPR:$b, GPR:$x, GPR:$y),
           mnemonic#"${predicate}\t$low, $high, $a, $b", [pattern]>, LongProduct<first, third> {
  let Requires = [needs];
  let Constraints = "$x = $low, $y = $high";
}

// Each comes alone, and with a third input that is added. An overflow of a signed sum sets Q.
multiclass Product<string alone, string summed, bits<12> first, bits<4> third, bit is_sum = 0> {
  defm "" : OfTwo<alone, first, third, is_sum>;
  def int_#summed : Intrinsic<summed, 3, !ne(alone, "usad8")>;
  def t2#!toupper(summed) : Dsp<summed, (ins GPR:$a, GPR:$b, GPR:$c), "$a, $b, $c",
                                [(!cast<TargetNode>("int_"#summed) GPR:$a, GPR:$b, GPR:$c)]>,
      Accumulating<third, first>;
}
defvar HalfChoices = ["bb", "bt", "tb", "tt"];
foreach i = 0...3 in {
  defvar halves = HalfChoices[i];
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

  // intrinsics.cc splits the 64 bits of these, and finds each node by its name.
  foreach j = 0...1 in {
    defvar name = ["smlald", "smlsld"][j]#x;
    def int_#name : LongSumNode;
    def t2#!toupper(name) : LongSum<name, !add(0xfbc, j), !add(12, i),
                                    (!cast<TargetNode>("int_"#name) GPR:$a, GPR:$b, GPR:$x, GPR:$y), HasDsp>;
  }
}
