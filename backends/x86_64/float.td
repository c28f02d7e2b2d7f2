// Scalar floating point, in SSE2.

def MOVAPSrr : Instr<(outs FR128:$dst), (ins FR128:$src), "movaps\t$src, $dst">;

multiclass Bits<RegisterClass r> {
  def ZERO#NAME : Instr<(outs r:$dst), (ins), "xorps\t$dst, $dst", [(set r:$dst, fzero)]>;

  // These have no memory form, which would read all 16 bytes.
  def AND#NAME : TwoAddress<r, (ins r:$b), "andps\t$b, $dst", [(fand r:$a, r:$b)]>;
  def OR#NAME : TwoAddress<r, (ins r:$b), "orps\t$b, $dst", [(for r:$a, r:$b)]>;
  def XOR#NAME : TwoAddress<r, (ins r:$b), "xorps\t$b, $dst", [(fxor r:$a, r:$b)]>;

  // There is no conditional move for these registers.
  let Uses = [EFLAGS] in
  def SELECT#NAME : TwoAddress<r, (ins r:$b, cond:$cc),
                               "j${cc:inverse}\t9990f\n\tmovaps\t$b, $dst\n9990:",
                               [(selectcc cond:$cc, EFLAGS, r:$b, r:$a)]>;
}

multiclass Movable<string move, RegisterClass r> : Bits<r> {
  def MOV#NAME#rm : Load<move, r, (load addr:$m)>;
  def MOV#NAME#mr : Instr<(outs), (ins r:$v, addr:$m), move#"\t$v, $m", [(store r:$v, addr:$m)]>;
  def : Moves<[r], MOVAPSrr, !cast<Instr>("MOV"#NAME#"rm"), !cast<Instr>("MOV"#NAME#"mr")>;
}
defm SS : Movable<"movss", FR32>;
defm SD : Movable<"movsd", FR64>;
defm PS : Movable<"movups", FR128>;

multiclass FloatBinary<string mnemonic, RegisterClass r, SDNode op> {
  def rr : TwoAddress<r, (ins r:$b), mnemonic#"\t$b, $dst", [(op r:$a, r:$b)]>;
  let RegisterForm = !cast<Instr>(NAME#"rr") in
  def rm : TwoAddress<r, (ins addr:$m), mnemonic#"\t$m, $dst", [(op r:$a, (load addr:$m))]>;
}

class Convert<string asm, Operand to, Operand from, SDNode op>
    : Instr<(outs to:$dst), (ins from:$a), asm#"$a, $dst", [(op from:$a)]>;

// It keeps the upper lanes, so with another register as its result it would wait for that too.
class InPlace<string asm, Operand reg, SDNode op>
    : TwoAddress<reg, (ins), asm#"$dst, $dst", [(op reg:$a)]>;

// For intrinsics: no node means the same.
class Unmatched<string mnemonic, Operand to, Operand from>
    : Instr<(outs to:$dst), (ins from:$a), mnemonic#"\t$a, $dst">;

multiclass Floats<string s, RegisterClass r> {
  defm ADD#NAME : FloatBinary<"add"#s, r, fadd>;
  defm SUB#NAME : FloatBinary<"sub"#s, r, fsub>;
  defm MUL#NAME : FloatBinary<"mul"#s, r, fmul>;
  defm DIV#NAME : FloatBinary<"div"#s, r, fdiv>;
  def SQRT#NAME : InPlace<"sqrt"#s#"\t", r, fsqrt>;

  // Both give their second operand unless the compare holds, which is C's a < b ? a : b.
  def MIN#NAME : TwoAddress<r, (ins r:$b), "min"#s#"\t$b, $dst",
                            [(selectcc fogt, (fcmp r:$b, r:$a), r:$a, r:$b)]>;
  def MAX#NAME : TwoAddress<r, (ins r:$b), "max"#s#"\t$b, $dst",
                            [(selectcc fogt, (fcmp r:$a, r:$b), r:$a, r:$b)]>;

  def UCOMI#NAME#rr : Compare<(ins r:$a, r:$b), "ucomi"#s#"\t$b, $a", [(fcmp r:$a, r:$b)]>;
  let RegisterForm = !cast<Instr>("UCOMI"#NAME#"rr") in
  def UCOMI#NAME#rm : Compare<(ins r:$a, addr:$m), "ucomi"#s#"\t$m, $a",
                              [(fcmp r:$a, (load addr:$m))]>;

  // Clearing the register first spares a wait for its upper lanes.
  def CVT32#NAME : Convert<"xorps\t$dst, $dst\n\tcvtsi2"#s#"l\t", r, GR32, sint_to_fp>;
  def CVT64#NAME : Convert<"xorps\t$dst, $dst\n\tcvtsi2"#s#"q\t", r, GR64, sint_to_fp>;
  def CVT#NAME#"32" : Convert<"cvtt"#s#"2si\t", GR32, r, fp_to_sint>;
  def CVT#NAME#"64" : Convert<"cvtt"#s#"2si\t", GR64, r, fp_to_sint>;
  def NEAREST_#NAME#"32" : Unmatched<"cvt"#s#"2si", GR32, r>;
  def NEAREST_#NAME#"64" : Unmatched<"cvt"#s#"2si", GR64, r>;

  let Requires = [HasSse41] in {
    def FLOOR#NAME : InPlace<"round"#s#"\t$$9, ", r, ffloor>;
    def CEIL#NAME : InPlace<"round"#s#"\t$$10, ", r, fceil>;
    def TRUNC#NAME : InPlace<"round"#s#"\t$$11, ", r, ftrunc>;
    def RINT#NAME : InPlace<"round"#s#"\t$$4, ", r, frint>;
  }
}
defm SS : Floats<"ss", FR32>;
defm SD : Floats<"sd", FR64>;

def RCPSS : Unmatched<"rcpss", FR32, FR32>;
def RSQRTSS : Unmatched<"rsqrtss", FR32, FR32>;
def CVTSS2SD : Convert<"cvtss2sd\t", FR64, FR32, fpextend>;
def CVTSD2SS : Convert<"cvtsd2ss\t", FR32, FR64, fpround>;
def MOVD_TO_SS : Convert<"movd\t", FR32, GR32, bitcast>;
def MOVD_FROM_SS : Convert<"movd\t", GR32, FR32, bitcast>;
def MOVQ_TO_SD : Convert<"movq\t", FR64, GR64, bitcast>;
def MOVQ_FROM_SD : Convert<"movq\t", GR64, FR64, bitcast>;
