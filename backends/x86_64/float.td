// Scalar floating point.

foreach f = NarrowForms in let Requires = f.Floats in
def f.Prefix#MOVAPSrr : OfOne<f, "movaps", FR128, FR128, [], Reverses>;

multiclass Bits<RegisterClass r, Form f = Legacy> {
  def f.Prefix#ZERO#NAME : Clearing<f, "xorps", r, [(set r:$dst, fzero)]>;
  // These have no memory form, which would read all 16 bytes.
  def f.Prefix#"AND"#NAME : OfRegisters<f, "andps", r, [(fand r:$a, r:$b)]>;
  def f.Prefix#"OR"#NAME : OfRegisters<f, "orps", r, [(for r:$a, r:$b)]>;
  def f.Prefix#"XOR"#NAME : OfRegisters<f, "xorps", r, [(fxor r:$a, r:$b)]>;
  def f.Prefix#SELECT#NAME : Selecting<f, r, [(selectcc cond:$cc, EFLAGS, r:$b, r:$a)]>;
}

multiclass Movable<string move, RegisterClass r> {
  foreach f = NarrowForms in let Requires = f.Floats in {
    defm NAME : Bits<r, f>;
    def f.Prefix#MOV#NAME#rm : OfOne<f, move, r, addr, [(set r:$dst, (load addr:$a))]>;
    def f.Prefix#MOV#NAME#mr : ToMemory<f, move, !or(CodeOf<move>.Code, 1), r, [(store r:$v, addr:$m)]>;
  }
  def : Moves<[r], MOVAPSrr, !cast<Instr>("MOV"#NAME#"rm"), !cast<Instr>("MOV"#NAME#"mr")>;
}
defm SS : Movable<"movss", FR32>;
defm SD : Movable<"movsd", FR64>;
defm PS : Movable<"movups", FR128>;

multiclass FloatBinary<string mnemonic, RegisterClass r, SDNode op, Form f = Legacy> {
  def rr : OfRegisters<f, mnemonic, r, [(op r:$a, r:$b)]>;
  let RegisterForm = !cast<Instr>(NAME#"rr") in
  def rm : WithMemory<f, mnemonic, r, [(op r:$a, (load addr:$m))]>;
}

class Convert<string asm, Operand to, Operand from, SDNode op>
    : Instr<(outs to:$dst), (ins from:$a), asm#"$a, $dst", [(op from:$a)]>;

// It keeps the upper lanes of a register, and so waits for that. Its own input costs no more wait.
class FirstLane<Form f, string mnemonic, Operand to, Operand from, list<dag> patterns, string mode = "">
    : Instr<(outs to:$dst), (ins from:$a),
            f.V # mnemonic # "\t" # mode # !if(f.IsVex, "$a, $a", "$a") # ", $dst", patterns>,
      Listed<mnemonic, (Sse $dst, $a, $a), f.Code>;
class InPlace<Form f, string mnemonic, Operand reg, SDNode op, string mode = "">
    : FirstLane<f, mnemonic, reg, reg, [(op reg:$a)], mode> {
  let Constraints = !if(f.IsVex, "", "$a = $dst");
}
class Round<Form f, string s, Operand reg, int mode, SDNode op>
    : InPlace<f, "round"#s, reg, op, "$$"#mode#", "> {
  let EncodedAs = [(SseImm !or(f.Code, Imm8, CodeOf<"round"#s>.Code), $dst, $a, mode, $a)];
}

// Clearing the register first spares a wait for its upper lanes.
class FromInteger<Form f, string s, Operand to, Width w>
    : Convert<"", to, w.Reg, sint_to_fp>,
      Lines<[Line<f.V#"xorps\t$dst, $dst"#!if(f.IsVex, ", $dst", ""),
                  (Sse !or(f.Code, 0x0f57), $dst, $dst, $dst)>,
             Line<f.V#"cvtsi2"#s#w.Suffix#"\t$a, $dst"#!if(f.IsVex, ", $dst", ""),
                  (Sse !or(f.Code, w.Size, CodeOf<"cvtsi2"#s>.Code), $dst, $dst, $a)>]>;

multiclass Floats<string s, RegisterClass r, Form f> {
  defvar v = f.Prefix;
  let Requires = f.Floats in {
    defm v#"ADD"#NAME : FloatBinary<"add"#s, r, fadd, f>;
    defm v#"SUB"#NAME : FloatBinary<"sub"#s, r, fsub, f>;
    defm v#"MUL"#NAME : FloatBinary<"mul"#s, r, fmul, f>;
    defm v#"DIV"#NAME : FloatBinary<"div"#s, r, fdiv, f>;
    def v#"SQRT"#NAME : InPlace<f, "sqrt"#s, r, fsqrt>;

    // Both give their second operand unless the compare holds, which is C's a < b ? a : b.
    def v#"MIN"#NAME : OfRegisters<f, "min"#s, r, [(selectcc fogt, (fcmp r:$b, r:$a), r:$a, r:$b)]>;
    def v#"MAX"#NAME : OfRegisters<f, "max"#s, r, [(selectcc fogt, (fcmp r:$a, r:$b), r:$a, r:$b)]>;

    def v#"UCOMI"#NAME#rr : Compare<(ins r:$a, r:$b), f.V#"ucomi"#s#"\t$b, $a", [(fcmp r:$a, r:$b)]>,
          Listed<"ucomi"#s, (Sse $a, 0, $b), f.Code>;
    let RegisterForm = InForm<f, "UCOMI"#NAME#"rr">.I in
    def v#"UCOMI"#NAME#rm : Compare<(ins r:$a, addr:$m), f.V#"ucomi"#s#"\t$m, $a",
                                    [(fcmp r:$a, (load addr:$m))]>,
          Listed<"ucomi"#s, (Sse $a, 0, $m), f.Code>;

    def v#"CVT32"#NAME : FromInteger<f, s, r, Long>;
    def v#"CVT64"#NAME : FromInteger<f, s, r, Quad>;
    def v#"CVT"#NAME#"32" : OfOne<f, "cvtt"#s#"2si", GR32, r, [(fp_to_sint r:$a)]>;
    def v#"CVT"#NAME#"64" : OfOne<f, "cvtt"#s#"2si", GR64, r, [(fp_to_sint r:$a)], Size64>;
    // For intrinsics: no node means the same.
    def v#"NEAREST_"#NAME#"32" : OfOne<f, "cvt"#s#"2si", GR32, r>;
    def v#"NEAREST_"#NAME#"64" : OfOne<f, "cvt"#s#"2si", GR64, r, [], Size64>;
  }
  let Requires = f.Floats # [HasSse41] in {
    def v#"FLOOR"#NAME : Round<f, s, r, 9, ffloor>;
    def v#"CEIL"#NAME : Round<f, s, r, 10, fceil>;
    def v#"TRUNC"#NAME : Round<f, s, r, 11, ftrunc>;
    def v#"RINT"#NAME : Round<f, s, r, 4, frint>;
  }
}

foreach f = NarrowForms in {
  defm SS : Floats<"ss", FR32, f>;
  defm SD : Floats<"sd", FR64, f>;
  let Requires = f.Floats in {
    def f.Prefix#RCPSS : FirstLane<f, "rcpss", FR32, FR32, []>;
    def f.Prefix#RSQRTSS : FirstLane<f, "rsqrtss", FR32, FR32, []>;
    def f.Prefix#CVTSS2SD : FirstLane<f, "cvtss2sd", FR64, FR32, [(fpextend FR32:$a)]>;
    def f.Prefix#CVTSD2SS : FirstLane<f, "cvtsd2ss", FR32, FR64, [(fpround FR64:$a)]>;
    def f.Prefix#MOVD_TO_SS : Transfer<f, "movd", 0x660f6e, 0, FR32, GR32, [(bitcast GR32:$a)]>;
    def f.Prefix#MOVD_FROM_SS : Transfer<f, "movd", 0x660f7e, 1, GR32, FR32, [(bitcast FR32:$a)]>;
    def f.Prefix#MOVQ_TO_SD
        : Transfer<f, "movq", !or(Size64, 0x660f6e), 0, FR64, GR64, [(bitcast GR64:$a)]>;
    def f.Prefix#MOVQ_FROM_SD
        : Transfer<f, "movq", !or(Size64, 0x660f7e), 1, GR64, FR64, [(bitcast FR64:$a)]>;
  }
}
