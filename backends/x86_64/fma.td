// Fused multiplication. Each instruction overwrites one input: the addend in the form 231, and a
// factor in the form 213. negations.cc makes the nodes that take a negated operand.

let Latency = 4, Requires = [HasFma] in
class Fused<string mnemonic, int opcode, RegisterClass r, ValueType t, Operand last, dag pattern>
    : TwoAddress<r, (ins r:$b, last:$c), mnemonic#"\t$c, $b, $dst", [(t pattern)]>,
      Encoded<(Vex !or(0x660f3800, opcode, !eq(t.Lanes, 0), !if(!eq(t.Bits, 64), Size64, 0),
                       !if(!eq(r, VR256), Size256, 0)), $dst, $b, $c)>;

// `node` holds the operator, which takes the two factors and then the addend.
multiclass FusedForms<string name, string s, int opcode, RegisterClass r, ValueType t, dag node> {
  def NAME : Fused<"vf"#name#"231"#s, opcode, r, t, r, (!getdagop(node) r:$b, r:$c, r:$a)>;
  let RegisterForm = !cast<Instr>(NAME) in
  def m : Fused<"vf"#name#"231"#s, opcode, r, t, addr, (!getdagop(node) r:$b, (load addr:$c), r:$a)>;
  def "213" : Fused<"vf"#name#"213"#s, !sub(opcode, 0x10), r, t, r, (!getdagop(node) r:$a, r:$b, r:$c)> {
    let Patterns = []<dag>;
  }
  let RegisterForm = !cast<Instr>(NAME#"213") in
  def "213m" : Fused<"vf"#name#"213"#s, !sub(opcode, 0x10), r, t, addr,
                     (!getdagop(node) r:$a, r:$b, (load addr:$c))>;
}

let Commutes = 1 in class FusedNode<ValueType t> : TargetNode<[t], [t, t, t]>;

foreach t = [f32, f64, v4f32, v2f64, v8f32, v4f64] in {
  defvar r = !cond(!eq(t, f32) : FR32, !eq(t, f64) : FR64, !eq(!mul(t.Lanes, t.Bits), 128) : VR128, true : VR256);
  defvar s = !if(!eq(t.Lanes, 0), "s", "p") # !if(!eq(t.Bits, 32), "s", "d");
  defvar y = !if(!eq(r, VR256), "Y", "");
  foreach name = ["fmsub_", "fnmadd_", "fnmsub_"] in def name#t : FusedNode<t>;
  defvar minus = !cast<TargetNode>("fmsub_"#t);
  defvar negated = !cast<TargetNode>("fnmadd_"#t);
  defvar both = !cast<TargetNode>("fnmsub_"#t);
  def : Meaning<(minus $a, $b, $c), [(t (fma $a, $b, (fneg $c)))]>;
  def : Meaning<(negated $a, $b, $c), [(t (fma (fneg $a), $b, $c))]>;
  def : Meaning<(both $a, $b, $c), [(t (fma (fneg $a), $b, (fneg $c)))]>;
  defm y#"FMADD"#!toupper(s) : FusedForms<"madd", s, 0xb8, r, t, (fma)>;
  defm y#"FMSUB"#!toupper(s) : FusedForms<"msub", s, 0xba, r, t, (minus)>;
  defm y#"FNMADD"#!toupper(s) : FusedForms<"nmadd", s, 0xbc, r, t, (negated)>;
  defm y#"FNMSUB"#!toupper(s) : FusedForms<"nmsub", s, 0xbe, r, t, (both)>;
}
