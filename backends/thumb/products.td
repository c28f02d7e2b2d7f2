// Products of 64 bits, and those of halfwords. products.cc makes the nodes.
//
// Nothing here sets Q. So `smlabb` and its kin, which do, are left to their intrinsics.

def signed_product : TargetNode<[i32, i32], [i32, i32]>;  // The high word comes first.
def : Pat<(signed_product GPR:$a, GPR:$b), (t2SMULL $a, $b)>;

def signed_sum : LongSumNode;     // The two words are one number,
def unsigned_sum : LongSumNode;   // as here.
def double_sum : LongSumNode;     // Each is a number of its own.

def t2SMLAL : LongSum<"smlal", 0xfbc, 0, (signed_sum GPR:$a, GPR:$b, GPR:$x, GPR:$y), IsThumb2>;
def t2UMLAL : LongSum<"umlal", 0xfbe, 0, (unsigned_sum GPR:$a, GPR:$b, GPR:$x, GPR:$y), IsThumb2>;
def t2UMAAL : LongSum<"umaal", 0xfbe, 6, (double_sum GPR:$a, GPR:$b, GPR:$x, GPR:$y), HasDsp>;

def bottom_half : PatFrag<(ops node:$x), (sext_inreg node:$x, 16)>;
def top_half : PatFrag<(ops node:$x), (sra node:$x, 16)>;
foreach i = 0...3 in {
  defvar halves = HalfChoices[i];
  defvar left = !if(!lt(i, 2), bottom_half, top_half);
  defvar right = !if(!and(i, 1), top_half, bottom_half);
  def t2SMLAL#!toupper(halves)
      : LongSum<"smlal"#halves, 0xfbc, !add(8, i),
                (signed_sum (left GPR:$a), (right GPR:$b), GPR:$x, GPR:$y), HasDsp>;
  // A product commutes, so one of the two mixed forms does for both.
  if !ne(halves, "tb") then
    def : Pat<(mul (left GPR:$a), (right GPR:$b)), (!cast<Instr>("t2SMUL"#!toupper(halves)) $a, $b)>;
}

def t2SMMLA : Dsp<"smmla", (ins GPR:$a, GPR:$b, GPR:$c), "$a, $b, $c",
                  [(add GPR:$c, (mulhs GPR:$a, GPR:$b)),
                   (add GPR:$c, (signed_product GPR:$a, GPR:$b))]>, Accumulating<0, 0xfb5>;
