// Arithmetic on vectors. Each type here stands for its 256-bit twin too. See forms.td.

defvar IntegerVectors = [v16i8, v8i16, v4i32, v2i64];
defvar AllVectors = IntegerVectors # [v4f32, v2f64];

def YMOVAPSrr : OfOne<Vex256, "movaps", VR256, VR256, [], Reverses> { let Requires = [HasAvx]; }
foreach f = AllForms in let Requires = f.Floats in {
  defvar r = f.Reg;
  defvar types = !foreach(t, AllVectors, AtWidth<f, t>.T);
  def f.Prefix#MOVUPSrm : OfOne<f, "movups", r, addr, !foreach(t, types, (t (load addr:$a)))>;
  def f.Prefix#MOVUPSmr : ToMemory<f, "movups", 0x0f11, r, !foreach(t, types, (store (t r:$v), addr:$m))>;
  def f.Prefix#PZERO : Clearing<f, "pxor", !if(f.IsWide, LowHalf, r), !foreach(t, types, (t vzero))>;
  def f.Prefix#PSELECT : Selecting<f, r, !foreach(t, types, (t (selectcc cond:$cc, EFLAGS, r:$b, r:$a)))>;
}
def : Moves<[VR128], MOVAPSrr, MOVUPSrm, MOVUPSmr>;
def : Moves<[VR256], YMOVAPSrr, YMOVUPSrm, YMOVUPSmr>;

foreach t = AllVectors in {
  def : Pat<(f128 (bitcast (t VR128:$a))), (COPY $a)>;
  def : Pat<(t (bitcast FR128:$a)), (COPY $a)>;
}

class PackedOnly<string mnemonic, list<dag> patterns = [], Form f = Legacy>
    : OfRegisters<f, mnemonic, f.Reg, patterns>;

multiclass Packed<string mnemonic, SDNode op, list<ValueType> types, int latency = 1, Form f = Legacy> {
  defvar r = f.Reg;
  defvar own = !foreach(t, types, AtWidth<f, t>.T);
  let Latency = latency in {
    def rr : PackedOnly<mnemonic, !foreach(t, own, (t (op r:$a, r:$b))), f>;
    let RegisterForm = !cast<Instr>(NAME#"rr") in
    def rm : WithMemory<f, mnemonic, r, !foreach(t, own, (t (op r:$a, (f.Load addr:$m))))>;
  }
}

// The same for operands of another type than the result. The register form has no suffix.
multiclass Mixed<Form f, string mnemonic, SDNode op, ValueType to, ValueType from> {
  defvar r = f.Reg;
  defvar result = AtWidth<f, to>.T;
  defvar t = AtWidth<f, from>.T;
  def NAME : PackedOnly<mnemonic, [(result (op (t r:$a), r:$b))], f>;
  let RegisterForm = !cast<Instr>(NAME) in
  def rm : WithMemory<f, mnemonic, r, [(result (op (t r:$a), (f.Load addr:$m)))]>;
}

multiclass PackedCompare<string mnemonic, Condition cc, ValueType narrow, Form f = Legacy> {
  defvar r = f.Reg;
  defvar t = AtWidth<f, narrow>.T;
  def rr : PackedOnly<mnemonic, [(t (compare_lanes cc, (t r:$a), r:$b))], f>;
  let RegisterForm = !cast<Instr>(NAME#"rr") in
  def rm : WithMemory<f, mnemonic, r, [(t (compare_lanes cc, (t r:$a), (f.Load addr:$m)))]>;
}

let Latency = 4 in
class PackedUnary<string mnemonic, list<dag> patterns = [], Form f = Legacy>
    : OfOne<f, mnemonic, f.Reg, f.Reg, patterns>;

multiclass Lanewise<Form f, string mnemonic, SDNode op, ValueType to, ValueType from = to> {
  defvar result = AtWidth<f, to>.T;
  defvar t = AtWidth<f, from>.T;
  def NAME : PackedUnary<mnemonic, [(result (op (t f.Reg:$a)))], f>;
  let RegisterForm = !cast<Instr>(NAME) in
  def m : OfOne<f, mnemonic, f.Reg, addr, [(result (op (t (f.Load addr:$a))))]>;
}

foreach f = NarrowForms in let Requires = f.Floats in {
  def f.Prefix#MOVD_TO_VECTOR : Transfer<f, "movd", 0x660f6e, 0, VR128, GR32>;
  def f.Prefix#MOVQ_TO_VECTOR : Transfer<f, "movq", !or(Size64, 0x660f6e), 0, VR128, GR64>;
}

// ---- Integers ----

multiclass PackedShift<string mnemonic, SDNode op, ValueType narrow, Form f = Legacy> {
  defvar r = f.Reg;
  defvar t = AtWidth<f, narrow>.T;
  // The opcode for a count in a register, 0xd1 to 0xf3, says both the width and the direction.
  defvar opcode = CodeOf<mnemonic>.Code;
  defvar digit = !shl(!and(!srl(opcode, 4), 3), 1);
  def ri : Combining<f, mnemonic, r, (ins uimm8:$n), "$$$n, ", [(t (op r:$a, (i32 uimm8:$n)))]>,
        Encoded<(SseImm !or(f.Code, Imm8, 0x660f70, !and(opcode, 3)), digit, $dst, $n, $a)>;
  def rr : Combining<f, mnemonic, r, (ins VR128:$b), "$b, ">, Listed<mnemonic, (Sse $dst, $a, $b), f.Code>;
  def : Pat<(t (op r:$a, GR32:$n)),
            (!cast<Instr>(NAME#"rr") $a, (!cast<Instr>(!if(f.IsVex, "V", "")#"MOVD_TO_VECTOR") $n))>;
}

multiclass PackedIntegers<string s, ValueType t, Form f> {
  defvar v = f.Prefix;
  defm v#"PADD"#NAME : Packed<"padd"#s, add, [t], 1, f>;
  defm v#"PSUB"#NAME : Packed<"psub"#s, sub, [t], 1, f>;
  if !le(t.Bits, 16) then {
    defm v#"PADDS"#NAME : Packed<"padds"#s, saddsat, [t], 1, f>;
    defm v#"PADDUS"#NAME : Packed<"paddus"#s, uaddsat, [t], 1, f>;
    defm v#"PSUBS"#NAME : Packed<"psubs"#s, ssubsat, [t], 1, f>;
    defm v#"PSUBUS"#NAME : Packed<"psubus"#s, usubsat, [t], 1, f>;
    defm v#"PAVG"#NAME : Mixed<f, "pavg"#s, uavg, t, t>;
  }
  if !le(t.Bits, 32) then {
    defm v#"PCMPEQ"#NAME : PackedCompare<"pcmpeq"#s, eq, t, f>;
    defm v#"PCMPGT"#NAME : PackedCompare<"pcmpgt"#s, sgt, t, f>;
  }
  if !ge(t.Bits, 16) then {
    defm v#"PSLL"#NAME : PackedShift<"psll"#s, shl_all, t, f>;
    defm v#"PSRL"#NAME : PackedShift<"psrl"#s, srl_all, t, f>;
  }
}

foreach f = AllForms in {
  defvar v = f.Prefix;
  defvar r = f.Reg;
  let Requires = f.Integers in {
    defm v#"PAND" : Packed<"pand", and, IntegerVectors, 1, f>;
    defm v#"POR" : Packed<"por", or, IntegerVectors, 1, f>;
    defm v#"PXOR" : Packed<"pxor", xor, IntegerVectors, 1, f>;
    def v#"PANDN" : PackedOnly<"pandn", !foreach(t, IntegerVectors, (AtWidth<f, t>.T (and_not r:$b, r:$a))), f>;
    defm B : PackedIntegers<"b", v16i8, f>;
    defm W : PackedIntegers<"w", v8i16, f>;
    defm D : PackedIntegers<"d", v4i32, f>;
    defm Q : PackedIntegers<"q", v2i64, f>;
    defm v#"PSRAW" : PackedShift<"psraw", sra_all, v8i16, f>;
    defm v#"PSRAD" : PackedShift<"psrad", sra_all, v4i32, f>;
    defm v#"PMINUB" : Packed<"pminub", umin, [v16i8], 1, f>;
    defm v#"PMAXUB" : Packed<"pmaxub", umax, [v16i8], 1, f>;
    defm v#"PMINSW" : Packed<"pminsw", smin, [v8i16], 1, f>;
    defm v#"PMAXSW" : Packed<"pmaxsw", smax, [v8i16], 1, f>;
    defm v#"PMULLW" : Packed<"pmullw", mul, [v8i16], 4, f>;
    defm v#"PMULHW" : Packed<"pmulhw", mulhs, [v8i16], 4, f>;
    defm v#"PMULHUW" : Packed<"pmulhuw", mulhu, [v8i16], 4, f>;
    defm v#"PMULUDQ" : Packed<"pmuludq", mul_halves, [v2i64], 4, f>;
    let Latency = 4 in {
      defm v#"PMADDWD" : Mixed<f, "pmaddwd", madd_pairs, v4i32, v8i16>;
      def v#"PSADBW" : PackedOnly<"psadbw", [], f>;
    }
  }
  let Requires = f.Integers # [HasSsse3], Latency = 1 in {
    defm v#"PABSB" : Lanewise<f, "pabsb", abs, v16i8>;
    defm v#"PABSW" : Lanewise<f, "pabsw", abs, v8i16>;
    defm v#"PABSD" : Lanewise<f, "pabsd", abs, v4i32>;
  }
  let Requires = f.Integers # [HasSse41] in {
    defm v#"PMINSB" : Packed<"pminsb", smin, [v16i8], 1, f>;
    defm v#"PMAXSB" : Packed<"pmaxsb", smax, [v16i8], 1, f>;
    defm v#"PMINUW" : Packed<"pminuw", umin, [v8i16], 1, f>;
    defm v#"PMAXUW" : Packed<"pmaxuw", umax, [v8i16], 1, f>;
    defm v#"PMINSD" : Packed<"pminsd", smin, [v4i32], 1, f>;
    defm v#"PMAXSD" : Packed<"pmaxsd", smax, [v4i32], 1, f>;
    defm v#"PMINUD" : Packed<"pminud", umin, [v4i32], 1, f>;
    defm v#"PMAXUD" : Packed<"pmaxud", umax, [v4i32], 1, f>;
    defm v#"PMULLD" : Packed<"pmulld", mul, [v4i32], 8, f>;
    defm v#"PMULDQ" : Packed<"pmuldq", smul_halves, [v2i64], 4, f>;
    defm v#"PCMPEQQ" : PackedCompare<"pcmpeqq", eq, v2i64, f>;
  }
  let Requires = f.Integers # [HasSse42] in
  defm v#"PCMPGTQ" : PackedCompare<"pcmpgtq", sgt, v2i64, f>;
}

foreach f = VexForms in let Requires = [HasAvx, HasAvx2] in {
  defm f.Prefix#PSLLVD : Packed<"psllvd", shl, [v4i32], 1, f>;
  defm f.Prefix#PSRLVD : Packed<"psrlvd", srl, [v4i32], 1, f>;
  defm f.Prefix#PSRAVD : Packed<"psravd", sra, [v4i32], 1, f>;
  defm f.Prefix#PSLLVQ : Packed<"psllvq", shl, [v2i64], 1, f>;
  defm f.Prefix#PSRLVQ : Packed<"psrlvq", srl, [v2i64], 1, f>;
}

// ---- Floats ----

// `test` is the immediate that the mnemonic stands for.
multiclass FloatCompare<string name, int test, string s, Condition cc, ValueType mask, ValueType t,
                        Form f = Legacy> {
  defvar r = f.Reg;
  defvar is_symmetric = !or(!eq(!and(test, 3), 0), !eq(!and(test, 3), 3));
  defvar opcode = !or(f.Code, Imm8, !if(is_symmetric, Swaps, 0), CodeOf<"cmp"#s>.Code);
  def rr : Combining<f, "cmp"#name#s, r, (ins r:$b), "$b, ", [(mask (compare_lanes cc, (t r:$a), r:$b))]>,
        Encoded<(SseImm opcode, $dst, $a, test, $b)>;
  let RegisterForm = !cast<Instr>(NAME#"rr") in
  def rm : Combining<f, "cmp"#name#s, r, (ins addr:$m), "$m, ",
                     [(mask (compare_lanes cc, (t r:$a), (f.Load addr:$m)))]>,
        Encoded<(SseImm opcode, $dst, $a, test, $m)>;
}

multiclass PackedFloats<string s, ValueType narrow, ValueType narrow_mask, Form f> {
  defvar v = f.Prefix;
  defvar r = f.Reg;
  defvar t = AtWidth<f, narrow>.T;
  defvar mask = AtWidth<f, narrow_mask>.T;
  let Requires = f.Floats in {
    defm v#"ADD"#NAME : Packed<"add"#s, fadd, [narrow], 3, f>;
    defm v#"SUB"#NAME : Packed<"sub"#s, fsub, [narrow], 3, f>;
    defm v#"MUL"#NAME : Packed<"mul"#s, fmul, [narrow], 4, f>;
    defm v#"DIV"#NAME : Packed<"div"#s, fdiv, [narrow], 12, f>;
    defm v#"SQRT"#NAME : Lanewise<f, "sqrt"#s, fsqrt, narrow>;
    // As their scalar forms do, both give their second operand unless the compare holds.
    def v#"MIN"#NAME : PackedOnly<"min"#s, [
        (t (blend_lanes (mask (compare_lanes folt, r:$a, r:$b)), r:$a, r:$b)),
        (t (blend_lanes (mask (compare_lanes fuge, r:$a, r:$b)), r:$b, r:$a))], f>;
    def v#"MAX"#NAME : PackedOnly<"max"#s, [
        (t (blend_lanes (mask (compare_lanes folt, r:$b, r:$a)), r:$a, r:$b)),
        (t (blend_lanes (mask (compare_lanes fuge, r:$b, r:$a)), r:$b, r:$a))], f>;
    def v#"MOVMSK"#NAME : OfOne<f, "movmsk"#s, GR32, r, [(i32 (sign_bits (mask r:$a)))]>;
    defm v#"CMPEQ"#NAME : FloatCompare<"eq", 0, s, foeq, mask, t, f>;
    defm v#"CMPNE"#NAME : FloatCompare<"neq", 4, s, fune, mask, t, f>;
    defm v#"CMPLT"#NAME : FloatCompare<"lt", 1, s, folt, mask, t, f>;
    defm v#"CMPGE"#NAME : FloatCompare<"nlt", 5, s, fuge, mask, t, f>;
    defm v#"CMPLE"#NAME : FloatCompare<"le", 2, s, fole, mask, t, f>;
    defm v#"CMPGT"#NAME : FloatCompare<"nle", 6, s, fugt, mask, t, f>;
    defm v#"CMPORD"#NAME : FloatCompare<"ord", 7, s, ford, mask, t, f>;
    defm v#"CMPUNO"#NAME : FloatCompare<"unord", 3, s, funo, mask, t, f>;
  }
  let Requires = f.Floats # [HasSse41], Latency = 8 in
  def v#"ROUND"#NAME : OfOneWithControl<f, "round"#s, r, r>;
  defvar round = InForm<f, "ROUND"#NAME>.I;
  def : Pat<(t (ffloor r:$a)), (round $a, 9)>;
  def : Pat<(t (fceil r:$a)), (round $a, 10)>;
  def : Pat<(t (ftrunc r:$a)), (round $a, 11)>;
  def : Pat<(t (frint r:$a)), (round $a, 4)>;
}

foreach f = AllForms in {
  defvar v = f.Prefix;
  defvar doubles = AtWidth<f, v2f64>.T;
  defm PS : PackedFloats<"ps", v4f32, v4i32, f>;
  defm PD : PackedFloats<"pd", v2f64, v2i64, f>;
  let Requires = f.Floats, Latency = 4 in {
    defm v#"CVTDQ2PS" : Lanewise<f, "cvtdq2ps", sint_to_fp, v4f32, v4i32>;
    defm v#"CVTTPS2DQ" : Lanewise<f, "cvttps2dq", fp_to_sint, v4i32, v4f32>;
    def v#"CVTPS2PD" : OfOne<f, "cvtps2pd", f.Reg, VR128, [(doubles (fpextend (v4f32 VR128:$a)))]>;
    def v#"CVTDQ2PD" : OfOne<f, "cvtdq2pd", f.Reg, VR128, [(doubles (sint_to_fp (v4i32 VR128:$a)))]>;
    def v#"CVTPD2PS" : OfOne<f, "cvtpd2ps", VR128, f.Reg, [(v4f32 (fpround (doubles f.Reg:$a)))]>;
    def v#"CVTTPD2DQ" : OfOne<f, "cvttpd2dq", VR128, f.Reg, [(v4i32 (fp_to_sint (doubles f.Reg:$a)))]>;
    def v#"CVTPD2DQ" : OfOne<f, "cvtpd2dq", VR128, f.Reg>;
    foreach name = ["cvtps2dq", "rcpps", "rsqrtps"] in def v#!toupper(name) : PackedUnary<name, [], f>;
  }
}

// ---- Blends ----

def InXmm0 : FixedRegister<XMM0, AllVectors>;
// These take each byte, or each lane, by the top bit of the mask's.
multiclass Blends<string mnemonic, int opcode, int vex_opcode> {
  let Requires = [HasSse41] in
  def NAME : TwoAddress<VR128, (ins VR128:$b, InXmm0:$mask), mnemonic#"\t%xmm0, $b, $dst">,
        Encoded<(ModRm opcode, $dst, $b)>;
  foreach f = VexForms in let Requires = !if(!eq(mnemonic, "pblendvb"), f.Integers, f.Floats) in
  def f.Prefix#NAME : Combining<f, mnemonic, f.Reg, (ins f.Reg:$b, f.Reg:$mask), "$mask, $b, ">,
        Encoded<(VexImm !or(f.Code, vex_opcode), $dst, $a, $mask, $b)>;
}
defm PBLENDVB : Blends<"pblendvb", 0x660f3810, 0x660f3a4c>;
defm BLENDVPS : Blends<"blendvps", 0x660f3814, 0x660f3a4a>;
defm BLENDVPD : Blends<"blendvpd", 0x660f3815, 0x660f3a4b>;

foreach narrow = AllVectors in {
  defvar narrow_mask = !cast<ValueType>("v"#narrow.Lanes#"i"#narrow.Bits);
  def : Pat<(narrow (blend_lanes (narrow_mask VR128:$mask), VR128:$a, VR128:$b)),
            (PORrr (PANDrr $a, $mask), (PANDN $mask, $b))>;
  foreach f = VexForms in
  def : Pat<(AtWidth<f, narrow>.T (blend_lanes (AtWidth<f, narrow_mask>.T f.Reg:$mask), f.Reg:$a, f.Reg:$b)),
            (InForm<f, !if(!lt(narrow.Bits, 32), "PBLENDVB", "BLENDVPS")>.I $b, $a, $mask)>;
}
