// What the nodes of dsp.td and products.td compute, for --self-test. The flags are left out, and so
// is `sel`, which reads them.

class NodeFor<string name> { TargetNode Node = !cast<TargetNode>("int_"#name); }
defvar A = (i32 $a);
defvar B = (i32 $b);

// A byte or a halfword of `word`, extended to a word.
class Lane<dag word, int width, int index, bit is_signed = 1> {
  defvar down = !if(is_signed, sra, srl);
  dag Value = (down (shl word, !sub(32, !mul(width, !add(index, 1)))), !sub(32, width));
}
class Packed<list<dag> lanes> {
  defvar width = !div(32, !size(lanes));
  dag Value = !foldl((i32 0), !range(lanes), word, i,
                     (or word, (shl (and lanes[i], !sub(!shl(1, width), 1)), !mul(width, i))));
}
// `width` is a tree.
class Clamped<dag value, dag width, bit is_signed> {
  defvar greatest = (sub (shl (i32 1), !if(is_signed, (sub width, 1), width)), 1);
  dag Value = (smax (smin value, greatest), !if(is_signed, (xor greatest, -1), (i32 0)));
}
class OfTwoMeans<string name, dag tree> : Meaning<(NodeFor<name>.Node $a, $b), [tree]>;

foreach is_signed = [0, 1] in {
  defvar sign = !if(is_signed, "s", "u");
  def : OfTwoMeans<sign#"sat", Clamped<A, B, is_signed>.Value>;
  def : OfTwoMeans<sign#"sat16",
                   Packed<!foreach(i, [0, 1], Clamped<Lane<A, 16, i>.Value, B, is_signed>.Value)>.Value>;
  def : Meaning<(NodeFor<sign#"xtb16">.Node $a),
                [Packed<!foreach(i, [0, 2], Lane<A, 8, i, is_signed>.Value)>.Value]>;
  def : OfTwoMeans<sign#"xtab16",
                   Packed<!foreach(i, [0, 1], (add Lane<A, 16, i>.Value,
                                                   Lane<B, 8, !mul(2, i), is_signed>.Value))>.Value>;
}
def : OfTwoMeans<"qadd", (saddsat $a, $b)>;
def : OfTwoMeans<"qsub", (ssubsat $a, $b)>;

// `operation` and `kind` index LaneOperations and LaneKinds. "asx" and "sax" exchange the halves of
// the second input, and treat the low lane the other way.
class LaneResult<int operation, int kind, int index> {
  defvar width = !if(!and(operation, 3), 16, 8);
  defvar exchanges = !eq(!and(operation, 3), 2);
  defvar subtracts = !xor(!ge(operation, 4), !and(exchanges, !eq(index, 0)));
  defvar is_signed = !lt(kind, 4);
  defvar op = !if(subtracts, sub, add);
  defvar exact = (op Lane<A, width, index, is_signed>.Value,
                     Lane<B, width, !xor(index, exchanges), is_signed>.Value);
  dag Value = !cond(!eq(!and(kind, 3), 0): exact,
                    !eq(!and(kind, 3), 1): Clamped<exact, (i32 width), is_signed>.Value,
                    true: (sra exact, 1));
}
foreach operation = [0, 1, 2, 4, 5, 6] in foreach kind = [0, 1, 2, 4, 5, 6] in
def : OfTwoMeans<!strconcat(LaneKinds[kind], LaneOperations[operation]),
                 Packed<!foreach(i, !range(!if(!and(operation, 3), 2, 4)),
                                 LaneResult<operation, kind, i>.Value)>.Value>;

// ---- Products ----

multiclass ProductMeans<string alone, string summed, dag product> {
  def : OfTwoMeans<alone, product>;
  def : Meaning<(NodeFor<summed>.Node $a, $b, $c), [(add product, $c)]>;
}
class LongSumMeans<TargetNode node, dag product, dag addend = (i64 (pair $x, $y))>
    : Meaning<(node $a, $b, $x, $y),
              [(trunc (add product, addend)), (trunc (srl (add product, addend), 32))]>;
class Halves<int left, int right> { dag Product = (mul Lane<A, 16, left>.Value, Lane<B, 16, right>.Value); }

foreach i = 0...3 in {
  defvar halves = HalfChoices[i];
  defm : ProductMeans<"smul"#halves, "smla"#halves, Halves<!srl(i, 1), !and(i, 1)>.Product>;
}
defm : ProductMeans<"usad8", "usada8",
                    !foldl((i32 0), [0, 1, 2, 3], sum, i,
                           (add sum, (abs (sub Lane<A, 8, i, 0>.Value, Lane<B, 8, i, 0>.Value))))>;
foreach i = 0...1 in {
  defvar x = ["", "x"][i];
  defvar half = ["b", "t"][i];
  defvar first = Halves<0, i>.Product;
  defvar second = Halves<1, !sub(1, i)>.Product;
  defm : ProductMeans<"smuad"#x, "smlad"#x, (add first, second)>;
  defm : ProductMeans<"smusd"#x, "smlsd"#x, (sub first, second)>;
  defm : ProductMeans<"smulw"#half, "smlaw"#half, (mulhs $a, (shl Lane<B, 16, i>.Value, 16))>;
  def : LongSumMeans<NodeFor<"smlald"#x>.Node, (add (i64 (sext first)), (i64 (sext second)))>;
  def : LongSumMeans<NodeFor<"smlsld"#x>.Node, (sub (i64 (sext first)), (i64 (sext second)))>;
}

def : Meaning<(signed_product $a, $b), [(mulhs $a, $b), (mul $a, $b)]>;
defvar UnsignedProduct = (mul (i64 (zext $a)), (i64 (zext $b)));
def : LongSumMeans<signed_sum, (mul (i64 (sext $a)), (i64 (sext $b)))>;
def : LongSumMeans<unsigned_sum, UnsignedProduct>;
def : LongSumMeans<double_sum, UnsignedProduct, (add (i64 (zext $x)), (i64 (zext $y)))>;
