// The intrinsics behind <immintrin.h>, up to AVX2, that are one instruction. clang writes most of
// that header as ordinary vector operations, and sse_intrinsics.cc has those on one float.
//
// Each has a name for 128 bits and one for 256, or "" if it lacks one. The types are those for 128.

// An instruction that only an intrinsic has a use for.
multiclass InAllForms<string mnemonic, Feature feature, bit is_float = 0> {
  foreach f = AllForms in let Requires = !if(is_float, f.Floats, f.Integers) # [feature], Latency = 3 in
  def f.Prefix#NAME : PackedOnly<mnemonic, [], f>;
}

class Widths<Form f, list<ValueType> narrow> {
  list<ValueType> Types = !foreach(t, narrow, !if(!eq(t.Lanes, 0), t, AtWidth<f, !if(!eq(t.Lanes, 0), v4i32, t)>.T));
}

// Defines the nodes NAME_128 and NAME_256.
multiclass Nodes<string narrow, string wide, list<ValueType> results, list<ValueType> operands> {
  if !ne(narrow, "") then def _128 : TargetIntrinsic<"x86."#narrow, results, operands>;
  if !ne(wide, "") then
  def _256 : TargetIntrinsic<"x86."#wide, Widths<Vex256, results>.Types, Widths<Vex256, operands>.Types>;
}
// Whether the intrinsic has this form. One that came with AVX has no SSE form.
class Offers<Form f, string narrow, string wide> {
  bit Holds = !and(!ne(!if(f.IsWide, wide, narrow), ""), !or(f.IsVex, !ne(!substr(narrow, 0, 3), "avx")));
}

multiclass Unary<string instruction, string narrow, string wide, ValueType to, ValueType from = to> {
  defm NAME : Nodes<narrow, wide, [to], [from]>;
  foreach f = AllForms in if Offers<f, narrow, wide>.Holds then
  def : Pat<(!cast<TargetNode>(NAME#f.Suffix) f.Reg:$a), (!cast<Instr>(f.Prefix#instruction) $a)>;
}
multiclass Binary<string instruction, string narrow, string wide, ValueType to, ValueType from = to,
                  ValueType second = from, bit folds = 0> {
  defm NAME : Nodes<narrow, wide, [to], [from, second]>;
  foreach f = AllForms in if Offers<f, narrow, wide>.Holds then {
    defvar op = !cast<TargetNode>(NAME#f.Suffix);
    def : Pat<(op f.Reg:$a, f.Reg:$b), (!cast<Instr>(f.Prefix#instruction) $a, $b)>;
    if folds then
    def : Pat<(op f.Reg:$a, (f.Load addr:$m)), (!cast<Instr>(f.Prefix#instruction#"rm") $a, $m)>;
  }
}
multiclass Controlled<string mnemonic, Feature feature, string narrow, string wide, ValueType to,
                      ValueType from = to> {
  defm NAME : Nodes<narrow, wide, [to], [from, from, i8]>;
  foreach f = !if(!eq(wide, ""), NarrowForms, AllForms) in
  let Requires = !if(to.IsFloat, f.Floats, f.Integers) # [feature], Latency = 6 in
  def f.Prefix#!toupper(mnemonic)#"_"#NAME
      : WithControl<f, mnemonic, [(!cast<TargetNode>(NAME#f.Suffix) f.Reg:$a, f.Reg:$b, uimm8:$k)]>;
}

// ---- Integers ----

defm packsswb : Binary<"PACKSSWB", "sse2.packsswb.128", "avx2.packsswb", v16i8, v8i16>;
defm packssdw : Binary<"PACKSSDW", "sse2.packssdw.128", "avx2.packssdw", v8i16, v4i32>;
defm packuswb : Binary<"PACKUSWB", "sse2.packuswb.128", "avx2.packuswb", v16i8, v8i16>;
defm packusdw : Binary<"PACKUSDW", "sse41.packusdw", "avx2.packusdw", v8i16, v4i32>;
defm pmovmskb : Unary<"PMOVMSKB", "sse2.pmovmskb.128", "avx2.pmovmskb", i32, v16i8>;
defm pmaddwd : Binary<"PMADDWD", "sse2.pmadd.wd", "avx2.pmadd.wd", v4i32, v8i16, folds = 1>;
defm psadbw : Binary<"PSADBW", "sse2.psad.bw", "avx2.psad.bw", v2i64, v16i8>;
defm pmulhw : Binary<"PMULHWrr", "sse2.pmulh.w", "avx2.pmulh.w", v8i16>;
defm pmulhuw : Binary<"PMULHUWrr", "sse2.pmulhu.w", "avx2.pmulhu.w", v8i16>;
defm pavgb : Binary<"PAVGB", "sse2.pavg.b", "avx2.pavg.b", v16i8, folds = 1>;
defm pavgw : Binary<"PAVGW", "sse2.pavg.w", "avx2.pavg.w", v8i16, folds = 1>;
defm pshufb : Binary<"PSHUFB", "ssse3.pshuf.b.128", "avx2.pshuf.b", v16i8>;

multiclass OfSsse3<string mnemonic, string name, ValueType to, ValueType from = to> {
  defm !toupper(NAME) : InAllForms<mnemonic, HasSsse3>;
  defm NAME : Binary<!toupper(mnemonic), "ssse3."#name#".128", "avx2."#name, to, from>;
}
foreach name = ["phadd", "phsub"] in {
  defm name#"w" : OfSsse3<name#"w", name#".w", v8i16>;
  defm name#"d" : OfSsse3<name#"d", name#".d", v4i32>;
  defm name#"sw" : OfSsse3<name#"sw", name#".sw", v8i16>;
}
defm psignb : OfSsse3<"psignb", "psign.b", v16i8>;
defm psignw : OfSsse3<"psignw", "psign.w", v8i16>;
defm psignd : OfSsse3<"psignd", "psign.d", v4i32>;
defm pmulhrsw : OfSsse3<"pmulhrsw", "pmul.hr.sw", v8i16>;
defm pmaddubsw : OfSsse3<"pmaddubsw", "pmadd.ub.sw", v8i16, v16i8>;

defm mpsadbw : Controlled<"mpsadbw", HasSse41, "sse41.mpsadbw", "avx2.mpsadbw", v8i16, v16i8>;
defm pclmulqdq : Controlled<"pclmulqdq", HasPclmul, "pclmulqdq", "", v2i64>;
foreach f = NarrowForms in {
  let Requires = f.Floats # [HasSse41] in def f.Prefix#PHMINPOSUW : PackedUnary<"phminposuw", [], f>;
  let Requires = f.Floats # [HasAes], Latency = 4 in {
    foreach name = ["aesenc", "aesenclast", "aesdec", "aesdeclast"] in
    def f.Prefix#!toupper(name) : PackedOnly<name, [], f>;
    def f.Prefix#AESIMC : PackedUnary<"aesimc", [], f>;
    def f.Prefix#AESKEYGENASSIST : OfOneWithControl<f, "aeskeygenassist", VR128, VR128>;
  }
}
defm phminposuw : Unary<"PHMINPOSUW", "sse41.phminposuw", "", v8i16>;
foreach name = ["aesenc", "aesenclast", "aesdec", "aesdeclast"] in
defm name : Binary<!toupper(name), "aesni."#name, "", v2i64>;
defm aesimc : Unary<"AESIMC", "aesni.aesimc", "", v2i64>;
def aeskeygenassist : TargetIntrinsic<"x86.aesni.aeskeygenassist", [v2i64], [v2i64, i8]>;
foreach f = NarrowForms in
def : Pat<(aeskeygenassist VR128:$a, uimm8:$k), (!cast<Instr>(f.Prefix#"AESKEYGENASSIST") $a, $k)>;

// A count beyond the lane's width is no error here, as it is for the ordinary nodes.
multiclass Shifts<string op, string s, ValueType t> {
  defvar instruction = !toupper(op#s);
  def _128 : TargetIntrinsic<"x86.sse2."#op#"."#s, [t], [t, t]>;
  def _256 : TargetIntrinsic<"x86.avx2."#op#"."#s, [AtWidth<Vex256, t>.T], [AtWidth<Vex256, t>.T, t]>;
  defm NAME#"i" : Nodes<"sse2."#op#"i."#s, "avx2."#op#"i."#s, [t], [t, i32]>;
  foreach f = AllForms in {
    defvar by_register = !cast<Instr>(f.Prefix#instruction#"rr");
    defvar by_scalar = !cast<TargetNode>(NAME#"i"#f.Suffix);
    def : Pat<(!cast<TargetNode>(NAME#f.Suffix) f.Reg:$a, VR128:$n), (by_register $a, $n)>;
    def : Pat<(by_scalar f.Reg:$a, uimm8:$n), (!cast<Instr>(f.Prefix#instruction#"ri") $a, $n)>;
    def : Pat<(by_scalar f.Reg:$a, GR32:$n),
              (by_register $a, (!cast<Instr>(!if(f.IsVex, "V", "")#"MOVD_TO_VECTOR") $n))>;
  }
}
foreach op = ["psll", "psrl", "psra"] in {
  defm op#"w" : Shifts<op, "w", v8i16>;
  defm op#"d" : Shifts<op, "d", v4i32>;
  defm op#"vd" : Binary<!toupper(op)#"VDrr", "avx2."#op#"v.d", "avx2."#op#"v.d.256", v4i32>;
  if !ne(op, "psra") then {
    defm op#"q" : Shifts<op, "q", v2i64>;
    defm op#"vq" : Binary<!toupper(op)#"VQrr", "avx2."#op#"v.q", "avx2."#op#"v.q.256", v2i64>;
  }
}

defm permd : Nodes<"", "avx2.permd", [v4i32], [v4i32, v4i32]>;
defm permps : Nodes<"", "avx2.permps", [v4f32], [v4f32, v4i32]>;
foreach op = [permd_256, permps_256] in def : Pat<(op VR256:$a, VR256:$indices), (YPERMD $indices, $a)>;

// ---- Floats ----

multiclass OfFloats<string s, string sse, ValueType t, ValueType mask> {
  defvar S = !toupper(s);
  foreach op = ["min", "max"] in defm op#NAME : Binary<!toupper(op)#S, sse#op#"."#s, "avx."#op#"."#s#".256", t>;
  defm movmsk#NAME : Unary<"MOVMSK"#S, sse#"movmsk."#s, "avx.movmsk."#s#".256", i32, t>;
  foreach op = ["hadd", "hsub", "addsub"] in {
    defm !toupper(op#NAME) : InAllForms<op#s, HasSse3, 1>;
    defm op#NAME : Binary<!toupper(op)#S, "sse3."#op#"."#s, "avx."#op#"."#s#".256", t>;
  }
  foreach f = VexForms in let Requires = f.Floats in
  def f.Prefix#PERMIL#!toupper(NAME) : PackedOnly<"permil"#s, [], f>;
  defm permil#NAME : Binary<"PERMIL"#S, "avx.vpermilvar."#s, "avx.vpermilvar."#s#".256", t, t, mask>;
  defm fmaddsub#NAME : Nodes<"fma.vfmaddsub."#s, "fma.vfmaddsub."#s#".256", [t], [t, t, t]>;
  foreach f = VexForms in
  def f.Prefix#FMADDSUB#!toupper(NAME)
      : Fused<"vfmaddsub231"#s, 0xb6, f.Reg, AtWidth<f, t>.T, f.Reg,
              (!cast<TargetNode>("fmaddsub"#NAME#f.Suffix) f.Reg:$b, f.Reg:$c, f.Reg:$a)>;
}
defm ps : OfFloats<"ps", "sse.", v4f32, v4i32>;
defm pd : OfFloats<"pd", "sse2.", v2f64, v2i64>;

defm rcpps : Unary<"RCPPS", "sse.rcp.ps", "avx.rcp.ps.256", v4f32>;
defm rsqrtps : Unary<"RSQRTPS", "sse.rsqrt.ps", "avx.rsqrt.ps.256", v4f32>;
defm cvttps2dq : Unary<"CVTTPS2DQ", "sse2.cvttps2dq", "avx.cvtt.ps2dq.256", v4i32, v4f32>;
defm dpps : Controlled<"dpps", HasSse41, "sse41.dpps", "avx.dp.ps.256", v4f32>;
defm dppd : Controlled<"dppd", HasSse41, "sse41.dppd", "", v2f64>;
def insertps : TargetIntrinsic<"x86.sse41.insertps", [v4f32], [v4f32, v4f32, i8]>;
foreach f = NarrowForms in def : Pat<(insertps VR128:$a, VR128:$b, uimm8:$k), (!cast<Instr>(f.Prefix#"INSERTPS") $a, $b, $k)>;

multiclass FromDoubles<string instruction, string narrow, string wide, ValueType to> {
  def _128 : TargetIntrinsic<"x86."#narrow, [to], [v2f64]>;
  def _256 : TargetIntrinsic<"x86."#wide, [to], [v4f64]>;
  foreach f = AllForms in def : Pat<(!cast<TargetNode>(NAME#f.Suffix) f.Reg:$a), (!cast<Instr>(f.Prefix#instruction) $a)>;
}
defm cvttpd2dq : FromDoubles<"CVTTPD2DQ", "sse2.cvttpd2dq", "avx.cvtt.pd2dq.256", v4i32>;

// These read the rounding mode, so they stay between the changes to it.
multiclass RoundingNodes<string narrow, string wide, list<ValueType> narrow_operands,
                         list<ValueType> results, list<ValueType> wide_results> {
  let HasSideEffects = 1, ReadsMemory = 0, WritesMemory = 0 in {
    def _128 : TargetIntrinsic<"x86."#narrow, results, narrow_operands>;
    if !ne(wide, "") then
    def _256 : TargetIntrinsic<"x86."#wide, wide_results, Widths<Vex256, narrow_operands>.Types>;
  }
}
defm cvtps2dq : RoundingNodes<"sse2.cvtps2dq", "avx.cvt.ps2dq.256", [v4f32], [v4i32], [v8i32]>;
defm cvtpd2dq : RoundingNodes<"sse2.cvtpd2dq", "avx.cvt.pd2dq.256", [v2f64], [v4i32], [v4i32]>;
defm cvtpd2ps : RoundingNodes<"sse2.cvtpd2ps", "avx.cvt.pd2.ps.256", [v2f64], [v4f32], [v4f32]>;
defm roundps : RoundingNodes<"sse41.round.ps", "avx.round.ps.256", [v4f32, i32], [v4f32], [v8f32]>;
defm roundpd : RoundingNodes<"sse41.round.pd", "avx.round.pd.256", [v2f64, i32], [v2f64], [v4f64]>;
defm roundss : RoundingNodes<"sse41.round.ss", "", [v4f32, v4f32, i32], [v4f32], []>;
defm roundsd : RoundingNodes<"sse41.round.sd", "", [v2f64, v2f64, i32], [v2f64], []>;
defm cvtps2ph : RoundingNodes<"vcvtps2ph.128", "vcvtps2ph.256", [v4f32, i32], [v8i16], [v8i16]>;
foreach f = AllForms in {
  foreach name = ["cvtps2dq", "cvtpd2dq", "cvtpd2ps"] in
  def : Pat<(!cast<TargetNode>(name#f.Suffix) f.Reg:$a), (!cast<Instr>(f.Prefix#!toupper(name)) $a)>;
  foreach name = ["roundps", "roundpd"] in
  def : Pat<(!cast<TargetNode>(name#f.Suffix) f.Reg:$a, uimm8:$k), (!cast<Instr>(f.Prefix#!toupper(name)) $a, $k)>;
}
foreach f = NarrowForms in foreach name = ["roundss", "roundsd"] in let Requires = f.Floats # [HasSse41] in
def f.Prefix#!toupper(name) : WithControl<f, name, [(!cast<TargetNode>(name#f.Suffix) VR128:$a, VR128:$b, uimm8:$k)]>;
foreach f = VexForms in let Requires = [HasAvx, HasF16c] in
def f.Prefix#CVTPS2PH : Instr<(outs VR128:$dst), (ins f.Reg:$a, uimm8:$k), "vcvtps2ph\t$$$k, $a, $dst",
                              [(!cast<TargetNode>("cvtps2ph"#f.Suffix) f.Reg:$a, uimm8:$k)]>,
      Encoded<(VexImm !or(f.Code, 0x660f3a1d), $a, 0, $k, $dst)>;

// halves.cc makes these. 4 rounds as MXCSR says.
foreach f = VexForms in {
  defvar singles = AtWidth<f, v4f32>.T;
  def "from_halves"#f.Suffix : TargetNode<[singles], [v8i16]>;
  def "to_halves"#f.Suffix : TargetNode<[v8i16], [singles]>;
  let Requires = [HasAvx, HasF16c] in
  def f.Prefix#CVTPH2PS : Instr<(outs f.Reg:$dst), (ins VR128:$a), "vcvtph2ps\t$a, $dst",
                                [(!cast<TargetNode>("from_halves"#f.Suffix) VR128:$a)]>,
        Encoded<(Sse !or(f.Code, 0x660f3813), $dst, 0, $a)>;
  def : Pat<(!cast<TargetNode>("to_halves"#f.Suffix) f.Reg:$a), (!cast<Instr>(f.Prefix#"CVTPS2PH") $a, 4)>;
}

// ---- Blends and tests ----

multiclass Blend<string narrow, string wide, ValueType t> {
  defm NAME : Nodes<narrow, wide, [t], [t, t, t]>;
  foreach f = AllForms in
  def : Pat<(!cast<TargetNode>(NAME#f.Suffix) f.Reg:$a, f.Reg:$b, f.Reg:$mask), (!cast<Instr>(f.Prefix#!toupper(NAME)) $a, $b, $mask)>;
}
defm pblendvb : Blend<"sse41.pblendvb", "avx2.pblendvb", v16i8>;
defm blendvps : Blend<"sse41.blendvps", "avx.blendv.ps.256", v4f32>;
defm blendvpd : Blend<"sse41.blendvpd", "avx.blendv.pd.256", v2f64>;

// In each name, @ stands for the flags that it asks about.
multiclass Tests<string mnemonic, list<Form> forms, string narrow, string wide, ValueType t> {
  foreach f = forms in let Requires = f.Floats # [HasSse41] in
  def f.Prefix#!toupper(NAME) : Compare<(ins f.Reg:$a, f.Reg:$b), f.V#mnemonic#"\t$b, $a", []>,
        Listed<mnemonic, (Sse $a, 0, $b), f.Code>;
  foreach flags = ["z", "c", "nzc"] in {
    defvar holds = !cond(!eq(flags, "z") : eq, !eq(flags, "c") : ult, true : ugt);
    defm NAME#flags : Nodes<!subst("@", flags, narrow), !subst("@", flags, wide), [i32], [t, t]>;
    foreach f = forms in
    def : Pat<(!cast<TargetNode>(NAME#flags#f.Suffix) f.Reg:$a, f.Reg:$b), (SETCC holds, (!cast<Instr>(f.Prefix#!toupper(NAME)) $a, $b))>;
  }
}
defm ptest : Tests<"ptest", AllForms, "sse41.ptest@", "avx.ptest@.256", v2i64>;
defm testps : Tests<"testps", VexForms, "avx.vtest@.ps", "avx.vtest@.ps.256", v4f32>;
defm testpd : Tests<"testpd", VexForms, "avx.vtest@.pd", "avx.vtest@.pd.256", v2f64>;

// ---- Strings ----

def InEcx : FixedRegister<RCX, [i32]>;

// The strings end at a zero, or else have their lengths in %eax and %edx.
multiclass Strings<string kind, list<ValueType> operands, dag inputs, dag matched> {
  defvar stem = "pcmp"#kind#"str";
  defvar flags = (ops 7:$a, 2:$c, 0:$o, 8:$s, 4:$z);
  def NAME#"m" : TargetIntrinsic<"x86.sse42."#stem#"m128", [v16i8], operands>;
  foreach flag = ["", "a", "c", "o", "s", "z"] in
  def NAME#"i"#flag : TargetIntrinsic<"x86.sse42."#stem#"i"#flag#"128", [i32], operands>;
  foreach f = NarrowForms in let Requires = f.Floats # [HasSse42], Latency = 10 in {
    foreach result = ["i", "m"] in let Defs = [EFLAGS] in
    def f.Prefix#!toupper(NAME#result)
        : Instr<(outs !if(!eq(result, "i"), InEcx, InXmm0):$dst), inputs, f.V#stem#result#"\t$$$k, $b, $a",
                [!setdagop(matched, !cast<TargetNode>(NAME#result))]>,
          Listed<stem#result, (SseImm $a, 0, $k, $b), !or(f.Code, Imm8)>;
    foreach i = 0...4 in let Defs = [EFLAGS] in
    def f.Prefix#!toupper(NAME#"i"#!getdagname(flags, i))
        : Instr<(outs InEcx:$dst), inputs, "",
                [!setdagop(matched, !cast<TargetNode>(NAME#"i"#!getdagname(flags, i)))]>,
          Lines<[Line<f.V#stem#"i\t$$$k, $b, $a",
                      (SseImm !or(f.Code, Imm8, CodeOf<stem#"i">.Code), $a, 0, $k, $b)>,
                 Line<"set"#!getdagname(flags, i)#"\t%cl", (ModRm !add(0x0f90, !getdagarg<int>(flags, i)), 0, RCX)>,
                 Line<"movzbl\t%cl, %ecx", (ModRm op_movzbl.Code, RCX, RCX)>]>;
  }
}
defm pcmpistr : Strings<"i", [v16i8, v16i8, i8], (ins VR128:$a, VR128:$b, uimm8:$k),
                        (ops VR128:$a, VR128:$b, uimm8:$k)>;
defm pcmpestr : Strings<"e", [v16i8, i32, v16i8, i32, i8], (ins VR128:$a, A32:$m, VR128:$b, D32:$n, uimm8:$k),
                        (ops VR128:$a, A32:$m, VR128:$b, D32:$n, uimm8:$k)>;

// ---- Memory ----

let ReadsMemory = 1 in defm lddqu : Nodes<"sse3.ldu.dq", "avx.ldu.dq.256", [v16i8], [i64]>;
foreach f = AllForms in let Requires = f.Floats # [HasSse3] in
def f.Prefix#LDDQU : OfOne<f, "lddqu", f.Reg, addr, [(!cast<TargetNode>("lddqu"#f.Suffix) addr:$a)]>;

// intrinsics.cc makes these of accesses that are marked `!nontemporal`.
let WritesMemory = 1 in foreach t = [i32, i64, v2i64, v4i64] in
def "stream_"#!cast<string>(t) : TargetNode<[], [t, i64]>;
let ReadsMemory = 1 in foreach t = [v2i64, v4i64] in def "streamed_"#!cast<string>(t) : TargetNode<[t], [i64]>;
foreach w = [Long, Quad] in
def MOVNTI#!toupper(w.Suffix) : Instr<(outs), (ins w.Reg:$v, addr:$m), "movnti"#w.Suffix#"\t$v, $m",
                                      [(!cast<TargetNode>(!if(!eq(w, Long), "stream_i32", "stream_i64")) w.Reg:$v, addr:$m)]>,
      Encoded<(ModRm !or(w.Size, 0x0fc3), $v, $m)>;
foreach f = AllForms in {
  defvar words = !if(f.IsWide, "v4i64", "v2i64");
  let Requires = f.Floats in
  def f.Prefix#MOVNTDQ : ToMemory<f, "movntdq", 0x660fe7, f.Reg,
                                  [(!cast<TargetNode>("stream_"#words) f.Reg:$v, addr:$m)]>;
  let Requires = f.Integers # [HasSse41] in
  def f.Prefix#MOVNTDQA : Transfer<f, "movntdqa", 0x660f382a, 0, f.Reg, addr,
                                   [(!cast<TargetNode>("streamed_"#words) addr:$a)]>;
}

multiclass Masked<string mnemonic, string name, ValueType t, ValueType mask, list<Feature> features> {
  defvar reader = !subst("@", "load", name);
  defvar writer = !subst("@", "store", name);
  let ReadsMemory = 1 in defm NAME#"_load" : Nodes<reader, reader#".256", [t], [i64, mask]>;
  let WritesMemory = 1 in defm NAME#"_store" : Nodes<writer, writer#".256", [], [i64, mask, t]>;
  foreach f = VexForms in let Requires = features in {
    defvar r = f.Reg;
    def f.Prefix#!toupper(NAME)#"rm" : Instr<(outs r:$dst), (ins addr:$m, r:$mask), "v"#mnemonic#"\t$m, $mask, $dst",
                                             [(!cast<TargetNode>(NAME#"_load"#f.Suffix) addr:$m, r:$mask)]>,
          Listed<mnemonic, (Vex $dst, $mask, $m), f.Code>;
    def f.Prefix#!toupper(NAME)#"mr" : Instr<(outs), (ins addr:$m, r:$mask, r:$v), "v"#mnemonic#"\t$v, $mask, $m",
                                             [(!cast<TargetNode>(NAME#"_store"#f.Suffix) addr:$m, r:$mask, r:$v)]>,
          Encoded<(Vex !or(f.Code, CodeOf<mnemonic>.Code, 2), $v, $mask, $m)>;
  }
}
defm maskmovps : Masked<"maskmovps", "avx.mask@.ps", v4f32, v4i32, [HasAvx]>;
defm maskmovpd : Masked<"maskmovpd", "avx.mask@.pd", v2f64, v2i64, [HasAvx]>;
defm pmaskmovd : Masked<"pmaskmovd", "avx2.mask@.d", v4i32, v4i32, [HasAvx, HasAvx2]>;
defm pmaskmovq : Masked<"pmaskmovq", "avx2.mask@.q", v2i64, v2i64, [HasAvx, HasAvx2]>;

// A gather clears its mask, and faults if any two of its three vector registers are the same.
foreach f = VexForms in foreach index = [v4i32, v2i64] in foreach data = [v4i32, v2i64, v4f32, v2f64] in {
  // The one with the wider lanes fills the register.
  defvar t = !if(!lt(data.Bits, index.Bits), data, AtWidth<f, data>.T);
  defvar indices = !if(!lt(index.Bits, data.Bits), index, AtWidth<f, index>.T);
  defvar r = !if(!eq(t, data), VR128, VR256);
  defvar x = !if(!eq(indices, index), VR128, VR256);
  defvar by = !if(!eq(index.Bits, 32), "d", "q");
  defvar what = !if(data.IsFloat, !if(!eq(data.Bits, 32), "ps", "pd"), !if(!eq(data.Bits, 32), "d", "q"));
  defvar name = "gather_" # by # "_" # what # !if(f.IsWide, "_256", "");
  defvar opcode = !or(0x660f3890, !eq(by, "q"), !if(data.IsFloat, 2, 0), !if(!eq(data.Bits, 64), Size64, 0));
  let ReadsMemory = 1 in
  def name : TargetIntrinsic<"x86.avx2." # !subst("_", ".", name), [t], [t, i64, indices, t, i8]>;
  let Requires = [HasAvx, HasAvx2], Latency = 20,
      Constraints = "$a = $dst, $mask = $spent, @earlyclobber $dst, @earlyclobber $spent" in
  def !toupper(name)
      : Instr<(outs r:$dst, r:$spent), (ins r:$a, GR64:$base, x:$index, r:$mask, uimm8:$scale),
              !if(data.IsFloat, "v", "vp") # "gather" # by # what # "\t$spent, ($base,$index,$scale), $dst",
              [(!cast<TargetNode>(name) r:$a, GR64:$base, x:$index, r:$mask, uimm8:$scale)]>,
        Encoded<(Gather !or(f.Code, opcode), $dst, $spent, $base, $index, $scale)>;
}
