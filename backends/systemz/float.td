// Binary floating point. An f32 is the leftmost word of its register.

// ---- Moves ----

def LDR : Unary<2, FP64, FP64>, Fields, RR<0x28, dst, a>;
def VLR : Unary<6, AnyVector, AnyVector>, Fields, VRR<0xe756, dst, a>;

multiclass FloatLoad<RegisterClass r, list<int> opcodes = NoOpcodes>
    : WithLongForm<(outs r:$dst), (ins bdx20:$m), "$dst, $m", [(load bdx20:$m)], "", "", opcodes>;
multiclass FloatStore<RegisterClass r, list<int> opcodes = NoOpcodes>
    : WithLongForm<(outs), (ins r:$v, bdx20:$m), "$v, $m", [(store r:$v, bdx20:$m)], "", "",
                   opcodes>;
defm LE : FloatLoad<FP32, [0x78, 0xed64]>;
defm LD : FloatLoad<FP64, [0x68, 0xed65]>;
defm STE : FloatStore<FP32, [0x70, 0xed66]>;
defm STD : FloatStore<FP64, [0x60, 0xed67]>;
def VL : Op<6, (outs VR128:$dst), (ins bdx12:$m), "$dst, $m", [(load bdx12:$m)]>,
    Fields, VRX<0xe706, dst>;
def VST : Store<VR128, bdx12, [(store VR128:$v, bdx12:$m)]>, Fields, VRX<0xe70e, v>;

def : Moves<[FP32], LDR, LE, STE>;
def : Moves<[FP64], LDR, LD, STD>;
def : Moves<[VR128, AnyVector], VLR, VL, VST>;
defm FP_PAIR : PairMoves<FP128>;

class Zero<int size, RegisterClass r> : Op<size, (outs r:$dst), (ins), "$dst", [(set r:$dst, fzero)]>;
def LZER : Zero<4, FP32>, Fields, RRE<0xb374, dst, 0>;
def LZDR : Zero<4, FP64>, Fields, RRE<0xb375, dst, 0>;
def VZERO : Zero<6, VR128>, Fields, VRR<0xe744, dst, 0>;

def LDGR : Unary<4, FP64, GR64, [(bitcast GR64:$a)]>, Fields, RRE<0xb3c1, dst, a>;
def LGDR : Unary<4, GR64, FP64, [(bitcast FP64:$a)]>, Fields, RRE<0xb3cd, dst, a>;
def VLVGF : Op<6, (outs FP32:$dst), (ins GR32:$a), "${dst:v}, $a, 0", [(bitcast GR32:$a)]>,
    Fields, VRS<0xe722, dst, a, 0, 2>;
def VLGVF : Op<6, (outs GR32:$dst), (ins FP32:$a), "$dst, ${a:v}, 0", [(bitcast FP32:$a)]>,
    Fields, VRS<0xe721, dst, a, 0, 2>;
def VLVGG : Op<6, (outs AnyVector:$dst), (ins GR64:$a, count:$lane), "$dst, $a, $lane">,
    Fields, VRS<0xe722, dst, a, lane, 3>;
def VLGVG : Op<6, (outs GR64:$dst), (ins AnyVector:$a, count:$lane), "$dst, $a, $lane">,
    Fields, VRS<0xe721, dst, a, lane, 3>;

// ---- f32 and f64 ----

// The opcodes end in the same byte.
multiclass FloatBinary<RegisterClass r, SDNode op, int opcode = 0> {
  def R : WithRegister<4, r, op>, Fields, RRE<opcode, dst, b>;
  def "" : Tied<6, r, (ins bdx12:$m), "$m", [(op r:$a, (load bdx12:$m))]>,
      Fields, RXE<!if(opcode, !or(0xed00, !and(opcode, 0xff)), 0), dst>;
}

// `rounding` is 0 for the current mode, 5 towards zero, 6 upwards and 7 downwards.
class Rounded<Operand to, Operand from, int rounding, string flags, list<dag> patterns = []>
    : Op<4, (outs to:$dst), (ins from:$a), "$dst, "#rounding#", $a"#flags, patterns>;
class Converts<int opcode, int rounding = 0, int flags = 0>
    : Fields, RRF<opcode, dst, a, rounding, flags>;

// NAME is the format's letter. The opcodes are in the order of the instructions.
multiclass Format<RegisterClass r, list<int> opcodes = NoOpcodes> {
  let Defs = [CC] in {
    defm A#NAME#B : FloatBinary<r, fadd, opcodes[0]>;
    defm S#NAME#B : FloatBinary<r, fsub, opcodes[1]>;
    def CF#NAME#BR : Rounded<GR32, r, 5, "", [(fp_to_sint r:$a)]>, Converts<opcodes[2], 5>;
    def CG#NAME#BR : Rounded<GR64, r, 5, "", [(fp_to_sint r:$a)]>, Converts<opcodes[3], 5>;
    def CLF#NAME#BR : Rounded<GR32, r, 5, ", 0", [(fp_to_uint r:$a)]>, Converts<opcodes[4], 5>;
    def CLG#NAME#BR : Rounded<GR64, r, 5, ", 0", [(fp_to_uint r:$a)]>, Converts<opcodes[5], 5>;
  }
  defm D#NAME#B : FloatBinary<r, fdiv, opcodes[6]>;
  def MA#NAME#BR : Tied<4, r, (ins r:$b, r:$c), "$b, $c", [(fma r:$b, r:$c, r:$a)]>,
      Fields, RRF<opcodes[7], b, c{7-0}, dst{3-0}>;
  def SQ#NAME#BR : Unary<4, r, r, [(fsqrt r:$a)]>, Converts<opcodes[8]>;
  def C#NAME#BR : Compare<4, (ins r:$a, r:$b), "$a, $b", [(fcmp r:$a, r:$b)]>,
      Fields, RRE<opcodes[9], a, b>;

  let Defs = [CC] in def LT#NAME#BR : Unary<4, r, r>, Converts<opcodes[10]>;
  def : Pat<(fcmp r:$a, fzero), (!cast<Instr>("LT"#NAME#"BR") $a)>;

  def C#NAME#FBR : Unary<4, r, GR32, [(sint_to_fp GR32:$a)]>, Converts<opcodes[11]>;
  def C#NAME#GBR : Unary<4, r, GR64, [(sint_to_fp GR64:$a)]>, Converts<opcodes[12]>;
  def C#NAME#LFBR : Rounded<r, GR32, 0, ", 0", [(uint_to_fp GR32:$a)]>, Converts<opcodes[13]>;
  def C#NAME#LGBR : Rounded<r, GR64, 0, ", 0", [(uint_to_fp GR64:$a)]>, Converts<opcodes[14]>;

  def FI#NAME#BR : Rounded<r, r, 0, "", [(frint r:$a)]>, Converts<opcodes[15]>;
  def FI#NAME#BRA_trunc : Rounded<r, r, 5, ", 4", [(ftrunc r:$a)]>, Converts<opcodes[15], 5, 4>;
  def FI#NAME#BRA_ceil : Rounded<r, r, 6, ", 4", [(fceil r:$a)]>, Converts<opcodes[15], 6, 4>;
  def FI#NAME#BRA_floor : Rounded<r, r, 7, ", 4", [(ffloor r:$a)]>, Converts<opcodes[15], 7, 4>;

  // These touch only the sign, so they serve either format.
  def LCDFR_#NAME : Unary<4, r, r, [(fneg r:$a)]>, Converts<0xb373>;
  def LPDFR_#NAME : Unary<4, r, r, [(fabs r:$a)]>, Converts<0xb370>;
  def CPSDR_#NAME : Op<4, (outs r:$dst), (ins r:$a, r:$sign), "$dst, $sign, $a",
                       [(fcopysign r:$a, r:$sign)]>, Fields, RRF<0xb372, dst, a, sign{3-0}>;
}
defm E : Format<FP32, [0xb30a, 0xb30b, 0xb398, 0xb3a8, 0xb39c, 0xb3ac, 0xb30d, 0xb30e,
                       0xb314, 0xb309, 0xb302, 0xb394, 0xb3a4, 0xb390, 0xb3a0, 0xb357]>;
defm D : Format<FP64, [0xb31a, 0xb31b, 0xb399, 0xb3a9, 0xb39d, 0xb3ad, 0xb31d, 0xb31e,
                       0xb315, 0xb319, 0xb312, 0xb395, 0xb3a5, 0xb391, 0xb3a1, 0xb35f]>;
defm MEEB : FloatBinary<FP32, fmul, 0xb317>;
defm MDB : FloatBinary<FP64, fmul, 0xb31c>;
def LDEBR : Unary<4, FP64, FP32, [(fpextend FP32:$a)]>, Converts<0xb304>;
def LEDBR : Unary<4, FP32, FP64, [(fpround FP64:$a)]>, Converts<0xb344>;

// ---- f128 ----
//
// Arithmetic is on a pair of floating-point registers, so each pattern unpacks and packs.

def VREPG : Op<6, (outs FP64:$dst), (ins VR128:$a, count:$lane), "${dst:v}, $a, $lane">,
    Fields, VRI<0xe74d, dst, a, {0b00000000, lane}, 3>;
def VMRHG : Op<6, (outs VR128:$dst), (ins FP128:$a), "$dst, ${a:v}, ${a:V}">,
    Fields, VRR<0xe761, dst, a, {a{7-2}, 1, a{0}}, 3>;
defvar pair_a = (REG_SEQUENCE FP128, (VREPG $a, 0), high, (VREPG $a, 1), low);
defvar pair_b = (REG_SEQUENCE FP128, (VREPG $b, 0), high, (VREPG $b, 1), low);

let Defs = [CC] in {
  def AXBR : Tied<4, FP128, (ins FP128:$b), "$b">, Fields, RRE<0xb34a, dst, b>;
  def SXBR : Tied<4, FP128, (ins FP128:$b), "$b">, Fields, RRE<0xb34b, dst, b>;
  def CFXBR : Rounded<GR32, FP128, 5, "">, Converts<0xb39a, 5>;
  def CGXBR : Rounded<GR64, FP128, 5, "">, Converts<0xb3aa, 5>;
  def CLFXBR : Rounded<GR32, FP128, 5, ", 0">, Converts<0xb39e, 5>;
  def CLGXBR : Rounded<GR64, FP128, 5, ", 0">, Converts<0xb3ae, 5>;
}
def MXBR : Tied<4, FP128, (ins FP128:$b), "$b">, Fields, RRE<0xb34c, dst, b>;
def DXBR : Tied<4, FP128, (ins FP128:$b), "$b">, Fields, RRE<0xb34d, dst, b>;
def SQXBR : Unary<4, FP128, FP128>, Converts<0xb316>;
def CXBR : Compare<4, (ins FP128:$a, FP128:$b), "$a, $b", []>, Fields, RRE<0xb349, a, b>;
def CXFBR : Unary<4, FP128, GR32>, Converts<0xb396>;
def CXGBR : Unary<4, FP128, GR64>, Converts<0xb3a6>;
def CXLFBR : Rounded<FP128, GR32, 0, ", 0">, Converts<0xb392>;
def CXLGBR : Rounded<FP128, GR64, 0, ", 0">, Converts<0xb3a2>;
def LXEBR : Unary<4, FP128, FP32>, Converts<0xb306>;
def LXDBR : Unary<4, FP128, FP64>, Converts<0xb305>;
def LEXBR : Unary<4, FP128, FP128>, Converts<0xb346>;
def LDXBR : Unary<4, FP128, FP128>, Converts<0xb345>;

class ExtendedArithmetic<SDNode op, Instr instr>
    : Pat<(op VR128:$a, VR128:$b), (VMRHG (instr pair_a, pair_b))>;
def : ExtendedArithmetic<fadd, AXBR>;
def : ExtendedArithmetic<fsub, SXBR>;
def : ExtendedArithmetic<fmul, MXBR>;
def : ExtendedArithmetic<fdiv, DXBR>;
def : Pat<(fsqrt VR128:$a), (VMRHG (SQXBR pair_a))>;
def : Pat<(fcmp VR128:$a, VR128:$b), (CXBR pair_a, pair_b)>;

def : Pat<(fp_to_sint VR128:$a), (CFXBR pair_a)>;
def : Pat<(fp_to_sint VR128:$a), (CGXBR pair_a)>;
def : Pat<(fp_to_uint VR128:$a), (CLFXBR pair_a)>;
def : Pat<(fp_to_uint VR128:$a), (CLGXBR pair_a)>;
def : Pat<(sint_to_fp GR32:$a), (VMRHG (CXFBR $a))>;
def : Pat<(sint_to_fp GR64:$a), (VMRHG (CXGBR $a))>;
def : Pat<(uint_to_fp GR32:$a), (VMRHG (CXLFBR $a))>;
def : Pat<(uint_to_fp GR64:$a), (VMRHG (CXLGBR $a))>;
def : Pat<(fpextend FP32:$a), (VMRHG (LXEBR $a))>;
def : Pat<(fpextend FP64:$a), (VMRHG (LXDBR $a))>;
def : Pat<(f32 (fpround VR128:$a)), (EXTRACT_SUBREG (LEXBR pair_a), high)>;
def : Pat<(f64 (fpround VR128:$a)), (EXTRACT_SUBREG (LDXBR pair_a), high)>;

class Bitwise<SDNode op>
    : Op<6, (outs VR128:$dst), (ins VR128:$a, VR128:$b), "$dst, $a, $b", [(op VR128:$a, VR128:$b)]>;
def VN : Bitwise<fand>, Fields, VRR<0xe768, dst, a, b>;
def VO : Bitwise<for>, Fields, VRR<0xe76a, dst, a, b>;
def VX : Bitwise<fxor>, Fields, VRR<0xe76d, dst, a, b>;
