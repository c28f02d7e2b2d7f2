// Loads and stores of several words, which fault unless those are aligned. transfers.cc makes all
// but the copies.

def t2LDRD : Wide<(outs GPR:$a, GPR:$b), (ins float_addr:$m), "ldrd${predicate}\t$a, $b, $m">,
    As<(AsDual 0xe950, $a, $b, $m)>;
def t2STRD : Wide<(outs), (ins GPR:$a, GPR:$b, float_addr:$m), "strd${predicate}\t$a, $b, $m">,
    As<(AsDual 0xe940, $a, $b, $m)>;

// The registers ascend. A narrow form moves its pointer past the words, unless it loads that too.
multiclass Multiple<dag to, dag from, dag listed, string text> {
  def LDM#NAME : Op<4, to, (ins AnyGPR:$p), "ldm${predicate}\t$p, "#text>,
      As<!con((AsMultiple 1, 0, $p), listed)>;
  // Two words have strd.
  if !gt(!size(from), 2) then let Requires = [IsThumb2] in
  def STM#NAME : Op<4, (outs), !con(from, (ins AnyGPR:$p)), "stm${predicate}\t$p, "#text>,
      As<!con((AsMultiple 0, 0, $p), listed)>;
  let Constraints = "$p = $after" in {
    def LDM#NAME#post : Op<2, !con(to, (outs LowGPR:$after)), (ins LowGPR:$p),
                           "ldm${predicate}\t$p!, "#text>, As<!con((AsMultiple 1, 1, $p), listed)>;
    def STM#NAME#post : Op<2, (outs LowGPR:$after), !con(from, (ins LowGPR:$p)),
                           "stm${predicate}\t$p!, "#text>, As<!con((AsMultiple 0, 1, $p), listed)>;
  }
}
defm two : Multiple<(outs GPR:$a, GPR:$b), (ins GPR:$a, GPR:$b), (AsMultiple $a, $b, ?), "{$a, $b}">;
defm three : Multiple<(outs GPR:$a, GPR:$b, GPR:$c), (ins GPR:$a, GPR:$b, GPR:$c),
                      (AsMultiple $a, $b, $c), "{$a, $b, $c}">;

// ---- Copies, through up to three registers that peephole.cc puts in order ----

def aligned_copy : SDNode<"block_copy"> { let IsAligned = 1; }

class Batch<int words> {
  list<string> Names = !filter(name, ["a", "b", "c"], !lt(!find("abc", name), words));
  string List = "{$"#!interleave(Names, ", $")#"}";
  dag Outputs = !dag(outs, !listsplat(LowGPR, words), Names);
  string Constraints = !interleave(!foreach(name, Names, "@earlyclobber $"#name), ", ");
  dag Listed = !con((AsMultiple $a), !if(!gt(words, 1), (AsMultiple $b), (AsMultiple ?)),
                    !if(!gt(words, 2), (AsMultiple $c), (AsMultiple ?)));
  string Asm = "ldm\t$from!, "#List#"\n\tstm\t$to!, "#List;
  list<dag> Steps = [!con((AsMultiple 1, 1, $from), Listed), !con((AsMultiple 0, 1, $to), Listed)];
}
foreach batches = [[1], [2], [3], [2, 2], [3, 2], [3, 3]] in {
  defvar bytes = !mul(4, !foldl(0, batches, sum, words, !add(sum, words)));
  defvar first = Batch<!head(batches)>;
  let Constraints = "$to = $to_end, $from = $from_end, "#first.Constraints in
  def COPY#bytes
      : Op<!mul(4, !size(batches)),
           !con(first.Outputs, (outs LowGPR:$to_end, LowGPR:$from_end)),
           (ins LowGPR:$to, LowGPR:$from),
           !interleave(!foreach(words, batches, Batch<words>.Asm), "\n\t"),
           [(aligned_copy LowGPR:$to, LowGPR:$from, bytes)]>,
        Steps<!foldl([]<dag>, batches, steps, words, steps # Batch<words>.Steps)>;
}
