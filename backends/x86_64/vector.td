// Arithmetic on 128-bit vectors, in SSE2. An operand in memory must be aligned.

defvar IntegerVectors = [v16i8, v8i16, v4i32, v2i64];
defvar AllVectors = IntegerVectors # [v4f32, v2f64];

def MOVUPSrm : Instr<(outs VR128:$dst), (ins addr:$m), "movups\t$m, $dst",
                     !foreach(t, AllVectors, (t (load addr:$m)))>,
      Encoded<(ModRm 0x0f10, $dst, $m)>;
def MOVUPSmr : Instr<(outs), (ins VR128:$v, addr:$m), "movups\t$v, $m",
                     !foreach(t, AllVectors, (store (t VR128:$v), addr:$m))>,
      Encoded<(ModRm 0x0f11, $v, $m)>;
def : Moves<[VR128], MOVAPSrr, MOVUPSrm, MOVUPSmr>;
def PZERO : Instr<(outs VR128:$dst), (ins), "pxor\t$dst, $dst", !foreach(t, AllVectors, (t vzero))>,
      Listed<"pxor", (ModRm $dst, $dst)>;

foreach t = AllVectors in {
  def : Pat<(f128 (bitcast (t VR128:$a))), (COPY $a)>;
  def : Pat<(t (bitcast FR128:$a)), (COPY $a)>;
}

let Uses = [EFLAGS] in
def PSELECT : TwoAddress<VR128, (ins VR128:$b, cond:$cc), SkippedMove,
                         !foreach(t, AllVectors,
                                  (t (selectcc cond:$cc, EFLAGS, VR128:$b, VR128:$a)))>, SkipsMove;

class PackedOnly<string mnemonic, list<dag> patterns = []>
    : TwoAddress<VR128, (ins VR128:$b), mnemonic#"\t$b, $dst", patterns>,
          Listed<mnemonic, (ModRm $dst, $b)>;

multiclass Packed<string mnemonic, SDNode op, list<ValueType> types, int latency = 1> {
  let Latency = latency in {
    def rr : PackedOnly<mnemonic, !foreach(t, types, (t (op VR128:$a, VR128:$b)))>;
    let RegisterForm = !cast<Instr>(NAME#"rr") in
    def rm : TwoAddress<VR128, (ins addr:$m), mnemonic#"\t$m, $dst",
                        !foreach(t, types, (t (op VR128:$a, (alignedload addr:$m))))>,
          Listed<mnemonic, (ModRm $dst, $m)>;
  }
}

multiclass PackedCompare<string mnemonic, Condition cc, ValueType t> {
  def rr : PackedOnly<mnemonic, [(t (compare_lanes cc, (t VR128:$a), VR128:$b))]>;
  let RegisterForm = !cast<Instr>(NAME#"rr") in
  def rm : TwoAddress<VR128, (ins addr:$m), mnemonic#"\t$m, $dst",
                      [(t (compare_lanes cc, (t VR128:$a), (alignedload addr:$m)))]>,
        Listed<mnemonic, (ModRm $dst, $m)>;
}

class PackedUnary<string mnemonic, list<dag> patterns = []>
    : Instr<(outs VR128:$dst), (ins VR128:$a), mnemonic#"\t$a, $dst", patterns>,
          Listed<mnemonic, (ModRm $dst, $a)> {
  let Latency = 4;
}

def MOVD_TO_VECTOR : Instr<(outs VR128:$dst), (ins GR32:$x), "movd\t$x, $dst">,
      Encoded<(ModRm 0x660f6e, $dst, $x)>;
def MOVQ_TO_VECTOR : Instr<(outs VR128:$dst), (ins GR64:$x), "movq\t$x, $dst">,
      Encoded<(ModRm !or(Size64, 0x660f6e), $dst, $x)>;

// ---- Integers ----

defm PAND : Packed<"pand", and, IntegerVectors>;
defm POR : Packed<"por", or, IntegerVectors>;
defm PXOR : Packed<"pxor", xor, IntegerVectors>;

multiclass PackedShift<string mnemonic, SDNode op, ValueType t> {
  // The opcode for a count in a register, 0xd1 to 0xf3, says both the width and the direction.
  defvar opcode = CodeOf<mnemonic>.Code;
  defvar digit = !shl(!and(!srl(opcode, 4), 3), 1);
  def ri : TwoAddress<VR128, (ins uimm8:$n), mnemonic#"\t$$$n, $dst",
                      [(t (op VR128:$a, (i32 uimm8:$n)))]>,
        Encoded<(ModRmImm !or(Imm8, 0x660f70, !and(opcode, 3)), digit, $n, $dst)>;
  def rr : PackedOnly<mnemonic>;
  def : Pat<(t (op VR128:$a, GR32:$n)), (!cast<Instr>(NAME#"rr") $a, (MOVD_TO_VECTOR $n))>;
}

multiclass PackedIntegers<string s, ValueType t> {
  defm PADD#NAME : Packed<"padd"#s, add, [t]>;
  defm PSUB#NAME : Packed<"psub"#s, sub, [t]>;
  if !le(t.Bits, 16) then {
    defm PADDS#NAME : Packed<"padds"#s, saddsat, [t]>;
    defm PADDUS#NAME : Packed<"paddus"#s, uaddsat, [t]>;
    defm PSUBS#NAME : Packed<"psubs"#s, ssubsat, [t]>;
    defm PSUBUS#NAME : Packed<"psubus"#s, usubsat, [t]>;
    def PAVG#NAME : PackedOnly<"pavg"#s>;
  }
  if !le(t.Bits, 32) then {
    defm PCMPEQ#NAME : PackedCompare<"pcmpeq"#s, eq, t>;
    defm PCMPGT#NAME : PackedCompare<"pcmpgt"#s, sgt, t>;
  }
  if !ge(t.Bits, 16) then {
    defm PSLL#NAME : PackedShift<"psll"#s, shl_all, t>;
    defm PSRL#NAME : PackedShift<"psrl"#s, srl_all, t>;
  }
}
defm B : PackedIntegers<"b", v16i8>;
defm W : PackedIntegers<"w", v8i16>;
defm D : PackedIntegers<"d", v4i32>;
defm Q : PackedIntegers<"q", v2i64>;
defm PSRAW : PackedShift<"psraw", sra_all, v8i16>;
defm PSRAD : PackedShift<"psrad", sra_all, v4i32>;

defm PMINUB : Packed<"pminub", umin, [v16i8]>;
defm PMAXUB : Packed<"pmaxub", umax, [v16i8]>;
defm PMINSW : Packed<"pminsw", smin, [v8i16]>;
defm PMAXSW : Packed<"pmaxsw", smax, [v8i16]>;
defm PMULLW : Packed<"pmullw", mul, [v8i16], 4>;
defm PMULHW : Packed<"pmulhw", mulhs, [v8i16], 4>;
defm PMULHUW : Packed<"pmulhuw", mulhu, [v8i16], 4>;
defm PMULUDQ : Packed<"pmuludq", mul_halves, [v2i64], 4>;
let Requires = [HasSse41] in {
  defm PMINSD : Packed<"pminsd", smin, [v4i32]>;
  defm PMAXSD : Packed<"pmaxsd", smax, [v4i32]>;
  defm PMINUD : Packed<"pminud", umin, [v4i32]>;
  defm PMAXUD : Packed<"pmaxud", umax, [v4i32]>;
  defm PMULLD : Packed<"pmulld", mul, [v4i32], 8>;
}
let Latency = 4 in {
  def PMADDWD : PackedOnly<"pmaddwd">;
  def PSADBW : PackedOnly<"psadbw">;
}

// ---- Floats ----

// `test` is the immediate that the mnemonic stands for.
multiclass FloatCompare<string name, int test, string s, Condition cc, ValueType mask, ValueType t> {
  defvar opcode = !or(Imm8, CodeOf<"cmp"#s>.Code);
  def rr : PackedOnly<"cmp"#name#s, [(mask (compare_lanes cc, (t VR128:$a), VR128:$b))]>,
        Encoded<(ModRmImm opcode, $dst, test, $b)>;
  let RegisterForm = !cast<Instr>(NAME#"rr") in
  def rm : TwoAddress<VR128, (ins addr:$m), "cmp"#name#s#"\t$m, $dst",
                      [(mask (compare_lanes cc, (t VR128:$a), (alignedload addr:$m)))]>,
        Encoded<(ModRmImm opcode, $dst, test, $m)>;
}

multiclass PackedFloats<string s, ValueType t, ValueType mask> {
  defm ADD#NAME : Packed<"add"#s, fadd, [t], 3>;
  defm SUB#NAME : Packed<"sub"#s, fsub, [t], 3>;
  defm MUL#NAME : Packed<"mul"#s, fmul, [t], 4>;
  defm DIV#NAME : Packed<"div"#s, fdiv, [t], 12>;
  def SQRT#NAME : PackedUnary<"sqrt"#s, [(t (fsqrt VR128:$a))]>;
  def MIN#NAME : PackedOnly<"min"#s>;
  def MAX#NAME : PackedOnly<"max"#s>;
  def MOVMSK#NAME : Instr<(outs GR32:$dst), (ins VR128:$a), "movmsk"#s#"\t$a, $dst">,
        Listed<"movmsk"#s, (ModRm $dst, $a)>;
  defm CMPEQ#NAME : FloatCompare<"eq", 0, s, foeq, mask, t>;
  defm CMPNE#NAME : FloatCompare<"neq", 4, s, fune, mask, t>;
  defm CMPLT#NAME : FloatCompare<"lt", 1, s, folt, mask, t>;
  defm CMPGE#NAME : FloatCompare<"nlt", 5, s, fuge, mask, t>;
  defm CMPLE#NAME : FloatCompare<"le", 2, s, fole, mask, t>;
  defm CMPGT#NAME : FloatCompare<"nle", 6, s, fugt, mask, t>;
  defm CMPORD#NAME : FloatCompare<"ord", 7, s, ford, mask, t>;
  defm CMPUNO#NAME : FloatCompare<"unord", 3, s, funo, mask, t>;
}
defm PS : PackedFloats<"ps", v4f32, v4i32>;
defm PD : PackedFloats<"pd", v2f64, v2i64>;

def CVTDQ2PS : PackedUnary<"cvtdq2ps", [(v4f32 (sint_to_fp (v4i32 VR128:$a)))]>;
def CVTTPS2DQ : PackedUnary<"cvttps2dq", [(v4i32 (fp_to_sint (v4f32 VR128:$a)))]>;
foreach name = ["cvtps2dq", "cvtpd2dq", "cvttpd2dq", "cvtpd2ps", "rcpps", "rsqrtps"] in
def !toupper(name) : PackedUnary<name>;
