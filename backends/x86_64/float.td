// Scalar floating point, in SSE2.

def MOVAPSrr : Instr<(outs FR128:$dst), (ins FR128:$src), "movaps\t$src, $dst">,
      Encoded<(ModRm 0x0f28, $dst, $src)>;

defvar SkippedMove = "j${cc:inverse}\t9990f\n\tmovaps\t$b, $dst\n9990:";
class SkipsMove { list<dag> EncodedAs = [(SkipIf (opposite $cc), own_end), (MOVAPSrr $dst, $b)]; }

multiclass Bits<RegisterClass r> {
  def ZERO#NAME : Instr<(outs r:$dst), (ins), "xorps\t$dst, $dst", [(set r:$dst, fzero)]>,
        Encoded<(ModRm 0x0f57, $dst, $dst)>;

  // These have no memory form, which would read all 16 bytes.
  def AND#NAME : TwoAddress<r, (ins r:$b), "andps\t$b, $dst", [(fand r:$a, r:$b)]>,
        Encoded<(ModRm 0x0f54, $dst, $b)>;
  def OR#NAME : TwoAddress<r, (ins r:$b), "orps\t$b, $dst", [(for r:$a, r:$b)]>,
        Encoded<(ModRm 0x0f56, $dst, $b)>;
  def XOR#NAME : TwoAddress<r, (ins r:$b), "xorps\t$b, $dst", [(fxor r:$a, r:$b)]>,
        Encoded<(ModRm 0x0f57, $dst, $b)>;

  // There is no conditional move for these registers.
  let Uses = [EFLAGS] in
  def SELECT#NAME : TwoAddress<r, (ins r:$b, cond:$cc),
                               SkippedMove, [(selectcc cond:$cc, EFLAGS, r:$b, r:$a)]>, SkipsMove;
}

multiclass Movable<string move, RegisterClass r> : Bits<r> {
  def MOV#NAME#rm : Load<move, r, (load addr:$m)>;
  def MOV#NAME#mr : Instr<(outs), (ins r:$v, addr:$m), move#"\t$v, $m", [(store r:$v, addr:$m)]>,
        Listed<move, (ModRm $v, $m), /*flags=*/1>;
  def : Moves<[r], MOVAPSrr, !cast<Instr>("MOV"#NAME#"rm"), !cast<Instr>("MOV"#NAME#"mr")>;
}
defm SS : Movable<"movss", FR32>;
defm SD : Movable<"movsd", FR64>;
defm PS : Movable<"movups", FR128>;

multiclass FloatBinary<string mnemonic, RegisterClass r, SDNode op> {
  def rr : TwoAddress<r, (ins r:$b), mnemonic#"\t$b, $dst", [(op r:$a, r:$b)]>,
        Listed<mnemonic, (ModRm $dst, $b)>;
  let RegisterForm = !cast<Instr>(NAME#"rr") in
  def rm : TwoAddress<r, (ins addr:$m), mnemonic#"\t$m, $dst", [(op r:$a, (load addr:$m))]>,
        Listed<mnemonic, (ModRm $dst, $m)>;
}

class Convert<string asm, Operand to, Operand from, SDNode op>
    : Instr<(outs to:$dst), (ins from:$a), asm#"$a, $dst", [(op from:$a)]>;

// It keeps the upper lanes, so with another register as its result it would wait for that too.
class InPlace<string asm, Operand reg, SDNode op>
    : TwoAddress<reg, (ins), asm#"$dst, $dst", [(op reg:$a)]>;

// Clearing the register first spares a wait for its upper lanes.
class FromInteger<string s, Operand to, Width w>
    : Convert<"", to, w.Reg, sint_to_fp>,
      Lines<[Line<"xorps\t$dst, $dst", (ModRm 0x0f57, $dst, $dst)>,
             Line<"cvtsi2"#s#w.Suffix#"\t$a, $dst",
                  (ModRm !or(w.Size, CodeOf<"cvtsi2"#s>.Code), $dst, $a)>]>;

class Round<string s, Operand reg, int mode, SDNode op>
    : InPlace<"round"#s#"\t$$"#mode#", ", reg, op>,
      Listed<"round"#s, (ModRmImm $dst, mode, $dst), Imm8>;

// For intrinsics: no node means the same.
class Unmatched<string mnemonic, Operand to, Operand from>
    : Instr<(outs to:$dst), (ins from:$a), mnemonic#"\t$a, $dst">,
      Listed<mnemonic, (ModRm $dst, $a), !if(!eq(to, GR64), Size64, 0)>;

multiclass Floats<string s, RegisterClass r> {
  defm ADD#NAME : FloatBinary<"add"#s, r, fadd>;
  defm SUB#NAME : FloatBinary<"sub"#s, r, fsub>;
  defm MUL#NAME : FloatBinary<"mul"#s, r, fmul>;
  defm DIV#NAME : FloatBinary<"div"#s, r, fdiv>;
  def SQRT#NAME : InPlace<"sqrt"#s#"\t", r, fsqrt>, Listed<"sqrt"#s, (ModRm $dst, $dst)>;

  // Both give their second operand unless the compare holds, which is C's a < b ? a : b.
  def MIN#NAME : TwoAddress<r, (ins r:$b), "min"#s#"\t$b, $dst",
                            [(selectcc fogt, (fcmp r:$b, r:$a), r:$a, r:$b)]>,
        Listed<"min"#s, (ModRm $dst, $b)>;
  def MAX#NAME : TwoAddress<r, (ins r:$b), "max"#s#"\t$b, $dst",
                            [(selectcc fogt, (fcmp r:$a, r:$b), r:$a, r:$b)]>,
        Listed<"max"#s, (ModRm $dst, $b)>;

  def UCOMI#NAME#rr : Compare<(ins r:$a, r:$b), "ucomi"#s#"\t$b, $a", [(fcmp r:$a, r:$b)]>,
        Listed<"ucomi"#s, (ModRm $a, $b)>;
  let RegisterForm = !cast<Instr>("UCOMI"#NAME#"rr") in
  def UCOMI#NAME#rm : Compare<(ins r:$a, addr:$m), "ucomi"#s#"\t$m, $a",
                              [(fcmp r:$a, (load addr:$m))]>, Listed<"ucomi"#s, (ModRm $a, $m)>;

  def CVT32#NAME : FromInteger<s, r, Long>;
  def CVT64#NAME : FromInteger<s, r, Quad>;
  def CVT#NAME#"32" : Convert<"cvtt"#s#"2si\t", GR32, r, fp_to_sint>,
        Listed<"cvtt"#s#"2si", (ModRm $dst, $a)>;
  def CVT#NAME#"64" : Convert<"cvtt"#s#"2si\t", GR64, r, fp_to_sint>,
        Listed<"cvtt"#s#"2si", (ModRm $dst, $a), Size64>;
  def NEAREST_#NAME#"32" : Unmatched<"cvt"#s#"2si", GR32, r>;
  def NEAREST_#NAME#"64" : Unmatched<"cvt"#s#"2si", GR64, r>;

  let Requires = [HasSse41] in {
    def FLOOR#NAME : Round<s, r, 9, ffloor>;
    def CEIL#NAME : Round<s, r, 10, fceil>;
    def TRUNC#NAME : Round<s, r, 11, ftrunc>;
    def RINT#NAME : Round<s, r, 4, frint>;
  }
}
defm SS : Floats<"ss", FR32>;
defm SD : Floats<"sd", FR64>;

def RCPSS : Unmatched<"rcpss", FR32, FR32>;
def RSQRTSS : Unmatched<"rsqrtss", FR32, FR32>;
def CVTSS2SD : Convert<"cvtss2sd\t", FR64, FR32, fpextend>, Listed<"cvtss2sd", (ModRm $dst, $a)>;
def CVTSD2SS : Convert<"cvtsd2ss\t", FR32, FR64, fpround>, Listed<"cvtsd2ss", (ModRm $dst, $a)>;
def MOVD_TO_SS : Convert<"movd\t", FR32, GR32, bitcast>, Encoded<(ModRm 0x660f6e, $dst, $a)>;
def MOVD_FROM_SS : Convert<"movd\t", GR32, FR32, bitcast>, Encoded<(ModRm 0x660f7e, $a, $dst)>;
def MOVQ_TO_SD : Convert<"movq\t", FR64, GR64, bitcast>,
      Encoded<(ModRm !or(Size64, 0x660f6e), $dst, $a)>;
def MOVQ_FROM_SD : Convert<"movq\t", GR64, FR64, bitcast>,
      Encoded<(ModRm !or(Size64, 0x660f7e), $a, $dst)>;
