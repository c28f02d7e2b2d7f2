// Moving the lanes of vectors, and changing their width. shuffles.cc chooses among the shuffles.
// On 256 bits, each of these works within the two halves.

foreach f = AllForms in {
  defvar v = f.Prefix;
  defvar r = f.Reg;
  let Requires = f.Integers in {
    foreach name = ["packsswb", "packssdw", "packuswb", "punpcklbw", "punpckhbw", "punpcklwd",
                    "punpckhwd", "punpckldq", "punpckhdq", "punpcklqdq", "punpckhqdq"] in
    def v#!toupper(name) : PackedOnly<name, [], f>;
    foreach name = ["pshufd", "pshuflw", "pshufhw"] in def v#!toupper(name) : OfOneWithControl<f, name, r, r>;
    def v#"SHUFPS" : WithControl<f, "shufps">;
    def v#"PSRLDQ" : Combining<f, "psrldq", r, (ins imm:$bytes), "$$$bytes, ">,
          Encoded<(SseImm !or(f.Code, Imm8, 0x660f73), 3, $dst, $bytes, $a)>;
    def v#"PSLLDQ" : Combining<f, "pslldq", r, (ins imm:$bytes), "$$$bytes, ">,
          Encoded<(SseImm !or(f.Code, Imm8, 0x660f73), 7, $dst, $bytes, $a)>;
    def v#"PMOVMSKB" : OfOne<f, "pmovmskb", GR32, r, [(i32 (sign_bits (AtWidth<f, v16i8>.T r:$a)))]>;
  }
  let Requires = f.Integers # [HasSsse3] in {
    def v#"PSHUFB" : PackedOnly<"pshufb", [], f>;
    def v#"PALIGNR" : WithControl<f, "palignr">;
  }
  let Requires = f.Integers # [HasSse41] in {
    def v#"PACKUSDW" : PackedOnly<"packusdw", [], f>;
    def v#"PBLENDW" : WithControl<f, "pblendw">;
  }
}

// A scalar float is spilled at its own width, so a plain copy cannot make a vector of it, or back.
class Reclass<Operand to, Operand from, Form f = Legacy> : OfOne<f, "movaps", to, from, [], Reverses>;

foreach f = NarrowForms in let Requires = f.Floats in {
  defvar v = f.Prefix;
  def v#"MERGESS" : OfRegisters<f, "movss", VR128, [], Reverses>;
  def v#"MERGESD" : OfRegisters<f, "movsd", VR128, [], Reverses>;
  def v#"SS_TO_VECTOR" : Reclass<VR128, FR32, f>;
  def v#"SD_TO_VECTOR" : Reclass<VR128, FR64, f>;
  def v#"SS_FROM_VECTOR" : Reclass<FR32, VR128, f>;
  def v#"SD_FROM_VECTOR" : Reclass<FR64, VR128, f>;
  def v#"MOVD_FROM_VECTOR" : Transfer<f, "movd", 0x660f7e, 1, GR32, VR128>;
  def v#"MOVQ_FROM_VECTOR" : Transfer<f, "movq", !or(Size64, 0x660f7e), 1, GR64, VR128>;
  def v#"MOVDrm" : Transfer<f, "movd", 0x660f6e, 0, VR128, addr>;
  def v#"MOVQrm" : Transfer<f, "movq", 0xf30f7e, 0, VR128, addr>;
  def v#"MOVDmr" : ToMemory<f, "movd", 0x660f7e, VR128>;
  def v#"MOVQmr" : ToMemory<f, "movq", 0x660fd6, VR128>;
}

def put : PatFrag<(ops node:$v, node:$x, node:$lane), (insert_lane node:$v, node:$x, (i32 node:$lane))>;
def get : PatFrag<(ops node:$v, node:$lane), (extract_lane node:$v, (i32 node:$lane))>;

// ---- One lane, in or out ----

class Insert<Form f, string mnemonic, Operand from, dag pattern>
    : Combining<f, mnemonic, VR128, (ins from:$x, uimm8:$lane), "$$$lane, $x, ", [pattern]>,
      Listed<mnemonic, (SseImm $dst, $a, $lane, $x), !or(f.Code, Imm8)>;
multiclass Inserts<Form f, string mnemonic, ValueType t, Operand r, SDNode read> {
  defvar scalar = !head(!if(!eq(r, GR64), GR64.Types, GR32.Types));
  def NAME : Insert<f, mnemonic, r, (t (put VR128:$a, r:$x, uimm8:$lane))>;
  def m : Insert<f, mnemonic, addr, (t (put VR128:$a, (scalar (read addr:$x)), uimm8:$lane))>;
}

multiclass Extracts<Form f, string mnemonic, ValueType t, Operand r, SDNode write> {
  defvar scalar = !head(!if(!eq(r, GR64), GR64.Types, GR32.Types));
  def NAME : Instr<(outs r:$dst), (ins VR128:$v, uimm8:$lane), f.V#mnemonic#"\t$$$lane, $v, $dst",
                   [(scalar (get (t VR128:$v), uimm8:$lane))]>,
        Listed<mnemonic, (SseImm $v, 0, $lane, $dst), !or(f.Code, Imm8)>;
  def m : Instr<(outs), (ins VR128:$v, uimm8:$lane, addr:$m), f.V#mnemonic#"\t$$$lane, $v, $m",
                [(write (scalar (get (t VR128:$v), uimm8:$lane)), addr:$m)]>,
        Listed<mnemonic, (SseImm $v, 0, $lane, $m), !or(f.Code, Imm8)>;
}

foreach f = NarrowForms in {
  defvar v = f.Prefix;
  let Requires = f.Floats in {
    def v#"PEXTRW" : Instr<(outs GR32:$dst), (ins VR128:$v, uimm8:$lane), f.V#"pextrw\t$$$lane, $v, $dst",
                           [(i32 (get (v8i16 VR128:$v), uimm8:$lane))]>,
          Encoded<(SseImm !or(f.Code, Imm8, 0x660fc5), $dst, 0, $lane, $v)>;
    defm v#"PINSRW" : Inserts<f, "pinsrw", v8i16, GR32, zextloadi16>;
  }
  let Requires = f.Floats # [HasSse41] in {
    defm v#"PINSRB" : Inserts<f, "pinsrb", v16i8, GR32, zextloadi8>;
    defm v#"PINSRD" : Inserts<f, "pinsrd", v4i32, GR32, load>;
    defm v#"PINSRQ" : Inserts<f, "pinsrq", v2i64, GR64, load>;
    defm v#"PEXTRB" : Extracts<f, "pextrb", v16i8, GR32, truncstorei8>;
    defm v#"PEXTRD" : Extracts<f, "pextrd", v4i32, GR32, store>;
    defm v#"PEXTRQ" : Extracts<f, "pextrq", v2i64, GR64, store>;
    def v#"INSERTPS" : WithControl<f, "insertps">;
    def v#"INSERTPSm" : WithControl<f, "insertps", [], addr>;
    foreach lane = 1...3 in {
      def : Pat<(v4f32 (put VR128:$v, FR32:$x, lane)),
                (InForm<f, "INSERTPS">.I $v, (InForm<f, "SS_TO_VECTOR">.I $x), !shl(lane, 4))>;
      def : Pat<(v4f32 (put VR128:$v, (f32 (load addr:$m)), lane)),
                (InForm<f, "INSERTPSm">.I $v, $m, !shl(lane, 4))>;
    }
  }
}

// A vector of type `t`, whose lanes are scalars in `r`. `enter` and `leave` move its first lane.
multiclass WideLanes<ValueType t, ValueType scalar, Operand r, Instr enter, Instr leave, Form f = Legacy> {
  defvar is_long = !eq(t.Bits, 32);
  defvar read = InForm<f, !if(is_long, "MOVDrm", "MOVQrm")>.I;
  defvar write = InForm<f, !if(is_long, "MOVDmr", "MOVQmr")>.I;
  defvar merge = InForm<f, !if(is_long, "MERGESS", "MERGESD")>.I;
  defvar permute = InForm<f, "PSHUFD">.I;
  def : Pat<(t (put undef, r:$x, 0)), (enter $x)>;
  def : Pat<(t (put undef, (scalar (load addr:$m)), 0)), (read $m)>;
  def : Pat<(t (put vzero, (scalar (load addr:$m)), 0)), (read $m)>;
  if !not(t.IsFloat) then def : Pat<(t (put vzero, r:$x, 0)), (enter $x)>;
  def : Pat<(t (splat r:$x)), (permute (enter $x), !if(is_long, 0, 0x44))>;
  def : Pat<(scalar (get (t VR128:$v), 0)), (leave $v)>;
  def : Pat<(store (scalar (get (t VR128:$v), 0)), addr:$m), (write $v, $m)>;
  // SSE4.1 has an instruction for any lane of integers, and AVX implies it.
  if !or(t.IsFloat, !not(f.IsVex)) then let Requires = !if(t.IsFloat, []<Feature>, [LacksSse41]) in {
    def : Pat<(t (put VR128:$v, r:$x, 0)), (merge $v, (enter $x))>;
    if is_long then {
      def : Pat<(scalar (get (t VR128:$v), uimm8:$lane)), (leave (permute $v, $lane))>;
    } else {
      def : Pat<(scalar (get (t VR128:$v), 1)), (leave (permute $v, 0xee))>;
      def : Pat<(t (put VR128:$v, r:$x, 1)), (InForm<f, "PUNPCKLQDQ">.I $v, (enter $x))>;
    }
  }
  if !and(is_long, !not(f.IsVex)) then let Requires = [LacksSse41] in {
    def : Pat<(t (put VR128:$v, r:$x, 1)), (SHUFPS (PUNPCKLQDQ (enter $x), $v), $v, 0xe2)>;
    def : Pat<(t (put VR128:$v, r:$x, 2)), (SHUFPS $v, (SHUFPS (enter $x), $v, 0xf0), 0x84)>;
    def : Pat<(t (put VR128:$v, r:$x, 3)), (SHUFPS $v, (SHUFPS (enter $x), $v, 0xa0), 0x24)>;
    def : Pat<(t (put (put undef, r:$x, 0), r:$y, 1)), (PUNPCKLDQ (enter $x), (enter $y))>;
    def : Pat<(t (put (put VR128:$v, r:$x, 2), r:$y, 3)),
              (PUNPCKLQDQ $v, (PUNPCKLDQ (enter $x), (enter $y)))>;
    def : Pat<(t (put (put undef, (scalar (load addr:$m)), 0), (scalar (load addr:$n)), 1)),
              (PUNPCKLDQ (read $m), (read $n))>;
    def : Pat<(t (put (put VR128:$v, (scalar (load addr:$m)), 2), (scalar (load addr:$n)), 3)),
              (PUNPCKLQDQ $v, (PUNPCKLDQ (read $m), (read $n)))>;
  }
}

foreach f = NarrowForms in {
  defvar enter = InForm<f, "MOVD_TO_VECTOR">.I;
  defvar permute = InForm<f, "PSHUFD">.I;
  defm : WideLanes<v4i32, i32, GR32, enter, InForm<f, "MOVD_FROM_VECTOR">.I, f>;
  defm : WideLanes<v2i64, i64, GR64, InForm<f, "MOVQ_TO_VECTOR">.I, InForm<f, "MOVQ_FROM_VECTOR">.I, f>;
  defm : WideLanes<v4f32, f32, FR32, InForm<f, "SS_TO_VECTOR">.I, InForm<f, "SS_FROM_VECTOR">.I, f>;
  defm : WideLanes<v2f64, f64, FR64, InForm<f, "SD_TO_VECTOR">.I, InForm<f, "SD_FROM_VECTOR">.I, f>;
  def : Pat<(v8i16 (put undef, GR32:$x, 0)), (enter $x)>;
  def : Pat<(v16i8 (put undef, GR32:$x, 0)), (enter $x)>;
  def : Pat<(v8i16 (splat GR32:$x)), (permute (InForm<f, "PSHUFLW">.I (enter $x), 0), 0)>;
  def : Pat<(v16i8 (splat GR32:$x)), (permute (enter (IMUL_32ri (MOVZX8rr $x), 0x01010101)), 0)>;
}

// ---- What SSE2 must do without the later instructions ----

let Requires = [LacksSse41] in {
  // Lanes of 8 bits go by way of those of 16.
  foreach word = 0...7 in {
    defvar low = !mul(2, word);
    defvar high = !add(low, 1);
    def : Pat<(i32 (get (v16i8 VR128:$v), low)), (MOVZX8rr (PEXTRW $v, word))>;
    def : Pat<(i32 (get (v16i8 VR128:$v), high)), (SHR_32ri (PEXTRW $v, word), 8)>;
    def : Pat<(v16i8 (put VR128:$v, GR32:$x, low)),
              (PINSRW $v, (OR32rr (AND32ri (PEXTRW $v, word), 0xff00), (MOVZX8rr $x)), word)>;
    def : Pat<(v16i8 (put VR128:$v, GR32:$y, high)),
              (PINSRW $v, (OR32rr (SHL_32ri $y, 8), (MOVZX8rr (PEXTRW $v, word))), word)>;
    def : Pat<(v16i8 (put (put VR128:$v, GR32:$x, low), GR32:$y, high)),
              (PINSRW $v, (OR32rr (SHL_32ri $y, 8), (MOVZX8rr $x)), word)>;
  }

  // The odd lanes are multiplied first, so that the even ones may overwrite an operand.
  def : Pat<(v4i32 (mul VR128:$a, VR128:$b)),
            (PSHUFD (SHUFPS (PMULUDQrr (PSHUFD $a, 0xf5), (PSHUFD $b, 0xf5)), (PMULUDQrr $a, $b), 0x88),
                    0x72)>;
  def : Pat<(v2i64 (compare_lanes eq, (v2i64 VR128:$a), VR128:$b)),
            (PANDrr (PSHUFD (PCMPEQDrr $a, $b), 0xb1), (PCMPEQDrr $a, $b))>;
}
// Where the upper halves are equal, a subtraction leaves the answer in them.
def : Pat<(v2i64 (compare_lanes sgt, (v2i64 VR128:$a), VR128:$b)),
          (PSHUFD (PORrr (PANDrr (PCMPEQDrr $a, $b), (PSUBQrr $b, $a)), (PCMPGTDrr $a, $b)), 0xf5)>;

// ---- Other widths ----

// It loads only the bytes that it extends. The builder puts fewer than 16 into the first lane.
multiclass Extension<Form f, string mnemonic, SDNode op, ValueType from, ValueType narrow> {
  defvar t = AtWidth<f, narrow>.T;
  defvar size = !mul(t.Lanes, from.Bits);
  defvar holder = !if(!eq(size, 32), v4i32, v2i64);
  defvar scalar = !if(!eq(size, 32), i32, i64);
  defvar loaded = !if(!eq(size, 128), (from (load addr:$a)),
                      (from (bitcast (holder (put undef, (scalar (load addr:$a)), 0)))));
  def rr : OfOne<f, mnemonic, f.Reg, VR128, [(t (op (from VR128:$a)))]>;
  if !ge(size, 32) then def rm : OfOne<f, mnemonic, f.Reg, addr, [(t (op loaded))]>;
}

foreach f = AllForms in foreach from = 0...2 in foreach into = 1...3 in if !lt(from, into) then {
  defvar s = !substr("bwdq", from, 1) # !substr("bwdq", into, 1);
  let Requires = f.Integers # [HasSse41] in {
    defm f.Prefix#PMOVSX#!toupper(s) : Extension<f, "pmovsx"#s, sext, IntegerVectors[from], IntegerVectors[into]>;
    defm f.Prefix#PMOVZX#!toupper(s) : Extension<f, "pmovzx"#s, zext, IntegerVectors[from], IntegerVectors[into]>;
  }
}

foreach f = NarrowForms in {
  def : Pat<(v16i8 (spack (v8i16 VR128:$a), VR128:$b)), (InForm<f, "PACKSSWB">.I $a, $b)>;
  def : Pat<(v16i8 (upack (v8i16 VR128:$a), VR128:$b)), (InForm<f, "PACKUSWB">.I $a, $b)>;
  def : Pat<(v8i16 (spack (v4i32 VR128:$a), VR128:$b)), (InForm<f, "PACKSSDW">.I $a, $b)>;
  def : Pat<(v8i16 (upack (v4i32 VR128:$a), VR128:$b)), (InForm<f, "PACKUSDW">.I $a, $b)>;
}
