// Moving the lanes of vectors. shuffles.cc chooses among the shuffles.

foreach name = ["packsswb", "packssdw", "packuswb", "punpcklbw", "punpckhbw", "punpcklwd",
                "punpckhwd", "punpckldq", "punpckhdq", "punpcklqdq", "punpckhqdq"] in
def !toupper(name) : PackedOnly<name>;
def MERGESS : PackedOnly<"movss">;
def MERGESD : PackedOnly<"movsd">;

class Permute<string mnemonic, Operand to = VR128, Operand from = VR128>
    : Instr<(outs to:$dst), (ins from:$a, imm:$order), mnemonic#"\t$$$order, $a, $dst">,
          Listed<mnemonic, (ModRmImm $dst, $order, $a), Imm8>;
def PSHUFD : Permute<"pshufd">;
def PSHUFLW : Permute<"pshuflw">;
def PSHUFHW : Permute<"pshufhw">;
def SHUFPS : TwoAddress<VR128, (ins VR128:$b, imm:$order), "shufps\t$$$order, $b, $dst">,
      Encoded<(ModRmImm !or(Imm8, 0x0fc6), $dst, $order, $b)>;
def PSRLDQ : TwoAddress<VR128, (ins imm:$bytes), "psrldq\t$$$bytes, $dst">,
      Encoded<(ModRmImm !or(Imm8, 0x660f73), 3, $bytes, $dst)>;
def PSLLDQ : TwoAddress<VR128, (ins imm:$bytes), "pslldq\t$$$bytes, $dst">,
      Encoded<(ModRmImm !or(Imm8, 0x660f73), 7, $bytes, $dst)>;
def PMOVMSKB : Instr<(outs GR32:$dst), (ins VR128:$a), "pmovmskb\t$a, $dst">,
      Encoded<(ModRm 0x660fd7, $dst, $a)>;

// A scalar float is spilled at its own width, so a plain copy cannot make a vector of it, or back.
class Reclass<Operand to, Operand from> : Instr<(outs to:$dst), (ins from:$a), "movaps\t$a, $dst">,
      Listed<"movaps", (ModRm $dst, $a)>;
def SS_TO_VECTOR : Reclass<VR128, FR32>;
def SD_TO_VECTOR : Reclass<VR128, FR64>;
def SS_FROM_VECTOR : Reclass<FR32, VR128>;
def SD_FROM_VECTOR : Reclass<FR64, VR128>;
def MOVD_FROM_VECTOR : Instr<(outs GR32:$dst), (ins VR128:$a), "movd\t$a, $dst">,
      Encoded<(ModRm 0x660f7e, $a, $dst)>;
def MOVQ_FROM_VECTOR : Instr<(outs GR64:$dst), (ins VR128:$a), "movq\t$a, $dst">,
      Encoded<(ModRm !or(Size64, 0x660f7e), $a, $dst)>;

def put : PatFrag<(ops node:$v, node:$x, node:$lane), (insert_lane node:$v, node:$x, (i32 node:$lane))>;
def get : PatFrag<(ops node:$v, node:$lane), (extract_lane node:$v, (i32 node:$lane))>;

// ---- Lanes of 32 and 64 bits ----

def MOVDrm : Instr<(outs VR128:$dst), (ins addr:$m), "movd\t$m, $dst">,
      Encoded<(ModRm 0x660f6e, $dst, $m)>;
def MOVQrm : Instr<(outs VR128:$dst), (ins addr:$m), "movq\t$m, $dst">,
      Encoded<(ModRm 0xf30f7e, $dst, $m)>;
def MOVDmr : Instr<(outs), (ins VR128:$v, addr:$m), "movd\t$v, $m">,
      Encoded<(ModRm 0x660f7e, $v, $m)>;
def MOVQmr : Instr<(outs), (ins VR128:$v, addr:$m), "movq\t$v, $m">,
      Encoded<(ModRm 0x660fd6, $v, $m)>;

// A vector of type `t`, whose lanes are scalars in `r`. `enter` and `leave` move its first lane.
multiclass WideLanes<ValueType t, ValueType scalar, Operand r, Instr enter, Instr leave> {
  defvar is_long = !eq(t.Bits, 32);
  defvar read = !if(is_long, MOVDrm, MOVQrm);
  defvar write = !if(is_long, MOVDmr, MOVQmr);
  defvar merge = !if(is_long, MERGESS, MERGESD);
  defvar everywhere = !if(is_long, 0, 0x44);
  def : Pat<(t (put undef, r:$x, 0)), (enter $x)>;
  def : Pat<(t (put undef, (scalar (load addr:$m)), 0)), (read $m)>;
  def : Pat<(t (put VR128:$v, r:$x, 0)), (merge $v, (enter $x))>;
  def : Pat<(t (splat r:$x)), (PSHUFD (enter $x), everywhere)>;
  def : Pat<(scalar (get (t VR128:$v), 0)), (leave $v)>;
  def : Pat<(store (scalar (get (t VR128:$v), 0)), addr:$m), (write $v, $m)>;
  if is_long then {
    def : Pat<(scalar (get (t VR128:$v), uimm8:$lane)), (leave (PSHUFD $v, $lane))>;
    def : Pat<(t (put VR128:$v, r:$x, 1)), (SHUFPS (PUNPCKLQDQ (enter $x), $v), $v, 0xe2)>;
    def : Pat<(t (put VR128:$v, r:$x, 2)), (SHUFPS $v, (SHUFPS (enter $x), $v, 0xf0), 0x84)>;
    def : Pat<(t (put VR128:$v, r:$x, 3)), (SHUFPS $v, (SHUFPS (enter $x), $v, 0xa0), 0x24)>;
    def : Pat<(t (put (put undef, r:$x, 0), r:$y, 1)), (PUNPCKLDQ (enter $x), (enter $y))>;
    def : Pat<(t (put (put VR128:$v, r:$x, 2), r:$y, 3)),
              (PUNPCKLQDQ $v, (PUNPCKLDQ (enter $x), (enter $y)))>;
  } else {
    def : Pat<(scalar (get (t VR128:$v), 1)), (leave (PSHUFD $v, 0xee))>;
    def : Pat<(t (put VR128:$v, r:$x, 1)), (PUNPCKLQDQ $v, (enter $x))>;
  }
}
defm : WideLanes<v4i32, i32, GR32, MOVD_TO_VECTOR, MOVD_FROM_VECTOR>;
defm : WideLanes<v2i64, i64, GR64, MOVQ_TO_VECTOR, MOVQ_FROM_VECTOR>;
defm : WideLanes<v4f32, f32, FR32, SS_TO_VECTOR, SS_FROM_VECTOR>;
defm : WideLanes<v2f64, f64, FR64, SD_TO_VECTOR, SD_FROM_VECTOR>;

// ---- Lanes of 16 bits, and those of 8 by way of them ----

def PEXTRW : Instr<(outs GR32:$dst), (ins VR128:$v, uimm8:$lane), "pextrw\t$$$lane, $v, $dst",
                   [(i32 (get (v8i16 VR128:$v), uimm8:$lane))]>,
      Encoded<(ModRmImm !or(Imm8, 0x660fc5), $dst, $lane, $v)>;
def PINSRW : TwoAddress<VR128, (ins GR32:$x, uimm8:$lane), "pinsrw\t$$$lane, $x, $dst",
                        [(v8i16 (put VR128:$a, GR32:$x, uimm8:$lane))]>,
      Encoded<(ModRmImm !or(Imm8, 0x660fc4), $dst, $lane, $x)>;
def : Pat<(v8i16 (put undef, GR32:$x, 0)), (MOVD_TO_VECTOR $x)>;
def : Pat<(v16i8 (put undef, GR32:$x, 0)), (MOVD_TO_VECTOR $x)>;
def : Pat<(v8i16 (splat GR32:$x)), (PSHUFD (PSHUFLW (MOVD_TO_VECTOR $x), 0), 0)>;
def : Pat<(v16i8 (splat GR32:$x)),
          (PSHUFD (MOVD_TO_VECTOR (IMUL_32ri (MOVZX8rr $x), 0x01010101)), 0)>;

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

// The even lanes and the odd ones are multiplied apart.
def : Pat<(v4i32 (mul VR128:$a, VR128:$b)),
          (PUNPCKLDQ (PSHUFD (PMULUDQrr $a, $b), 0xe8),
                     (PSHUFD (PMULUDQrr (PSHUFD $a, 0xf5), (PSHUFD $b, 0xf5)), 0xe8))>;
