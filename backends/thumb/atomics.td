// Atomic accesses. Each loop is one instruction, as a spill inside it could make it fail for ever.

// The node for an access of so many bytes. An ordered one needs no barrier.
class Sized<SDNode node, int bytes, bit is_ordered> : SDNode<node.Opcode> {
  let MemoryBytes = bytes;
  let IsOrdered = is_ordered;
}

class Exclusive<dag inputs, string body, list<dag> patterns = []>
    : Op<24, (outs GPR:$old, GPR:$failed, GPR:$new), inputs,
         "9990:"#body#"\n\tcmp\t$failed, #0\n\tbne\t9990b\n9991:", patterns> {
  let Constraints = "@earlyclobber $old, @earlyclobber $failed, @earlyclobber $new";
  let Defs = [CPSR];
}
// The steps of such a loop, of which the last in `body` is the store.
class Retried<int kind, list<dag> body>
    : Steps<[(AsExclusive kind, ?, $old, $p)] # body #
            [(CMPzero $failed), (AsNarrowBranch ne, own_start)]>;

// How a loop makes its new value. Thumb-1 must start from a copy of the old one.
class Update<string name, SDNode node, string mnemonic, int operation, bit inverts = 0> {
  string Name = name;
  SDNode Node = node;
  string Wide = mnemonic#"\t$new, $old, $b\n\t"#!if(inverts, "mvn\t$new, $new\n\t", "");
  list<dag> WideSteps = [(AsData operation, ?, $new, $old, $b)] #
                        !if(inverts, [(AsData OpOrn, ?, $new, ?, $new)], []<dag>);
  string Narrow = "mov\t$new, $old\n\t"#mnemonic#"s\t$new, $new, $b\n\t"#
                  !if(inverts, "mvns\t$new, $new\n\t", "");
  list<dag> NarrowSteps = [(MOVr $new, $old), (AsData operation, CPSR, $new, $new, $b)] #
                          !if(inverts, [(AsData OpOrn, CPSR, $new, ?, $new)], []<dag>);
}
defvar Updates = [Update<"add", atomic_add, "add", OpAdd>, Update<"and", atomic_and, "and", OpAnd>,
                  Update<"nand", atomic_nand, "and", OpAnd, 1>, Update<"or", atomic_or, "orr", OpOrr>,
                  Update<"xor", atomic_xor, "eor", OpEor>];

// `s` is the suffix of the mnemonics.
multiclass AtomicLoops<string s, int bytes, bit is_ordered> {
  defvar needs = !if(is_ordered, HasAcquireRelease, HasBaseline);
  defvar kind = !add(bytes, !if(is_ordered, 8, 0));
  defvar read = !if(is_ordered, "\tldaex", "\tldrex")#s#"\t$old, [$p]\n\t";
  defvar write = !if(is_ordered, "stlex", "strex")#s#"\t$failed, ";
  defvar store_b = (AsExclusive kind, $failed, $b, $p);
  defvar store_new = (AsExclusive kind, $failed, $new, $p);
  let Requires = [needs] in {
    def t2SWAP#NAME : Exclusive<(ins GPR:$p, GPR:$b), read#write#"$b, [$p]",
                                [(Sized<atomic_swap, bytes, is_ordered> GPR:$p, GPR:$b)]>,
        Retried<kind, [store_b]>;
    def t2CMPXCHG#NAME : Exclusive<(ins GPR:$p, GPR:$a, GPR:$b),
                                   read#"cmp\t$old, $a\n\tbne\t9991f\n\t"#write#"$b, [$p]">,
        Retried<kind, [(CMPrr $old, $a), (AsNarrowBranch ne, own_end), store_b]>;
  }
  defvar exchange = !cast<Instr>("t2CMPXCHG"#NAME);
  def : Pat<(Sized<cmpxchg, bytes, is_ordered> GPR:$p, GPR:$a, GPR:$b),
            !cond(!eq(bytes, 1) : (exchange $p, (UXTB $a), $b),
                  !eq(bytes, 2) : (exchange $p, (UXTH $a), $b), true : (exchange $p, $a, $b))>;
  foreach op = Updates in {
    defvar pattern = (Sized<op.Node, bytes, is_ordered> GPR:$p, GPR:$b);
    let Requires = [needs, IsThumb1] in
    def t1FETCH_#op.Name#NAME
        : Exclusive<(ins GPR:$p, GPR:$b), read#op.Narrow#write#"$new, [$p]", [pattern]>,
          Retried<kind, op.NarrowSteps # [store_new]>;
    let Requires = [needs, IsThumb2] in
    def t2FETCH_#op.Name#NAME
        : Exclusive<(ins GPR:$p, GPR:$b), read#op.Wide#write#"$new, [$p]", [pattern]>,
          Retried<kind, op.WideSteps # [store_new]>;
  }
}

class OrderedAccess<bits<12> first, int bytes> {
  bits<4> v;
  bits<4> p;
  bits<32> Inst = {v, 0b111110, !eq(bytes, 4), !eq(bytes, 2), 0b1111, first, p};
  list<Feature> Requires = [HasAcquireRelease];
}

multiclass Atomics<string s, int bytes> {
  defm NAME : AtomicLoops<s, bytes, 0>;
  defm NAME#ordered : AtomicLoops<s, bytes, 1>;
  def LDA#NAME : Op<4, (outs GPR:$v), (ins GPR:$p), "lda"#s#"${predicate}\t$v, [$p]",
                    [(set GPR:$v, (Sized<load, bytes, 1> GPR:$p))]>, OrderedAccess<0xe8d, bytes>;
  def STL#NAME : Op<4, (outs), (ins GPR:$v, GPR:$p), "stl"#s#"${predicate}\t$v, [$p]",
                    [(Sized<store, bytes, 1> GPR:$v, GPR:$p)]>, OrderedAccess<0xe8c, bytes>;
}
defm B : Atomics<"b", 1>;
defm H : Atomics<"h", 2>;
defm W : Atomics<"", 4>;
