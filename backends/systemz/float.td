// Binary floating point. An f32 is the leftmost word of its register.

// ---- Moves ----

def LDR : Unary<2, FP64, FP64>;
def VLR : Unary<6, AnyVector, AnyVector>;

multiclass FloatLoad<RegisterClass r>
    : WithLongForm<(outs r:$dst), (ins bdx20:$m), "$dst, $m", [(load bdx20:$m)]>;
multiclass FloatStore<RegisterClass r>
    : WithLongForm<(outs), (ins r:$v, bdx20:$m), "$v, $m", [(store r:$v, bdx20:$m)]>;
defm LE : FloatLoad<FP32>;
defm LD : FloatLoad<FP64>;
defm STE : FloatStore<FP32>;
defm STD : FloatStore<FP64>;
def VL : Op<6, (outs VR128:$dst), (ins bdx12:$m), "$dst, $m", [(load bdx12:$m)]>;
def VST : Store<VR128, bdx12, [(store VR128:$v, bdx12:$m)]>;

def : Moves<[FP32], LDR, LE, STE>;
def : Moves<[FP64], LDR, LD, STD>;
def : Moves<[VR128, AnyVector], VLR, VL, VST>;
defm FP_PAIR : PairMoves<FP128>;

class Zero<int size, RegisterClass r> : Op<size, (outs r:$dst), (ins), "$dst", [(set r:$dst, fzero)]>;
def LZER : Zero<4, FP32>;
def LZDR : Zero<4, FP64>;
def VZERO : Zero<6, VR128>;

def LDGR : Unary<4, FP64, GR64, [(bitcast GR64:$a)]>;
def LGDR : Unary<4, GR64, FP64, [(bitcast FP64:$a)]>;
def VLVGF : Op<6, (outs FP32:$dst), (ins GR32:$a), "${dst:v}, $a, 0", [(bitcast GR32:$a)]>;
def VLGVF : Op<6, (outs GR32:$dst), (ins FP32:$a), "$dst, ${a:v}, 0", [(bitcast FP32:$a)]>;
def VLVGG : Op<6, (outs AnyVector:$dst), (ins GR64:$a, count:$lane), "$dst, $a, $lane">;
def VLGVG : Op<6, (outs GR64:$dst), (ins AnyVector:$a, count:$lane), "$dst, $a, $lane">;

// There is no conditional move for these registers.
class Select<RegisterClass r, string move, int move_size>
    : Instr<(outs r:$dst), (ins r:$a, r:$b, cond:$cc),
            "j${cc:inverse}\t.+"#!add(4, move_size)#"\n\t"#move#"\t$dst, $b",
            [(selectcc cond:$cc, CC, r:$b, r:$a)]> {
  let Constraints = "$a = $dst";
  let Uses = [CC];
  let Size = !add(4, move_size);
}
def SELECT_F32 : Select<FP32, "ldr", 2>;
def SELECT_F64 : Select<FP64, "ldr", 2>;
def SELECT_F128 : Select<VR128, "vlr", 6>;

// ---- f32 and f64 ----

multiclass FloatBinary<RegisterClass r, SDNode op> {
  def R : WithRegister<4, r, op>;
  def "" : Tied<6, r, (ins bdx12:$m), "$m", [(op r:$a, (load bdx12:$m))]>;
}

// `rounding` is 0 for the current mode, 5 towards zero, 6 upwards and 7 downwards.
class Rounded<Operand to, Operand from, int rounding, string flags, list<dag> patterns = []>
    : Op<4, (outs to:$dst), (ins from:$a), "$dst, "#rounding#", $a"#flags, patterns>;

// NAME is the format's letter.
multiclass Format<RegisterClass r> {
  let Defs = [CC] in {
    defm A#NAME#B : FloatBinary<r, fadd>;
    defm S#NAME#B : FloatBinary<r, fsub>;
    def CF#NAME#BR : Rounded<GR32, r, 5, "", [(fp_to_sint r:$a)]>;
    def CG#NAME#BR : Rounded<GR64, r, 5, "", [(fp_to_sint r:$a)]>;
    def CLF#NAME#BR : Rounded<GR32, r, 5, ", 0", [(fp_to_uint r:$a)]>;
    def CLG#NAME#BR : Rounded<GR64, r, 5, ", 0", [(fp_to_uint r:$a)]>;
  }
  defm D#NAME#B : FloatBinary<r, fdiv>;
  def MA#NAME#BR : Tied<4, r, (ins r:$b, r:$c), "$b, $c", [(fma r:$b, r:$c, r:$a)]>;
  def SQ#NAME#BR : Unary<4, r, r, [(fsqrt r:$a)]>;
  def C#NAME#BR : Compare<4, (ins r:$a, r:$b), "$a, $b", [(fcmp r:$a, r:$b)]>;

  let Defs = [CC] in def LT#NAME#BR : Unary<4, r, r>;
  def : Pat<(fcmp r:$a, fzero), (!cast<Instr>("LT"#NAME#"BR") $a)>;

  def C#NAME#FBR : Unary<4, r, GR32, [(sint_to_fp GR32:$a)]>;
  def C#NAME#GBR : Unary<4, r, GR64, [(sint_to_fp GR64:$a)]>;
  def C#NAME#LFBR : Rounded<r, GR32, 0, ", 0", [(uint_to_fp GR32:$a)]>;
  def C#NAME#LGBR : Rounded<r, GR64, 0, ", 0", [(uint_to_fp GR64:$a)]>;

  def FI#NAME#BR : Rounded<r, r, 0, "", [(frint r:$a)]>;
  def FI#NAME#BRA_trunc : Rounded<r, r, 5, ", 4", [(ftrunc r:$a)]>;
  def FI#NAME#BRA_ceil : Rounded<r, r, 6, ", 4", [(fceil r:$a)]>;
  def FI#NAME#BRA_floor : Rounded<r, r, 7, ", 4", [(ffloor r:$a)]>;

  // These touch only the sign, so they serve either format.
  def LCDFR_#NAME : Unary<4, r, r, [(fneg r:$a)]>;
  def LPDFR_#NAME : Unary<4, r, r, [(fabs r:$a)]>;
  def CPSDR_#NAME : Op<4, (outs r:$dst), (ins r:$a, r:$sign), "$dst, $sign, $a",
                       [(fcopysign r:$a, r:$sign)]>;
}
defm E : Format<FP32>;
defm D : Format<FP64>;
defm MEEB : FloatBinary<FP32, fmul>;
defm MDB : FloatBinary<FP64, fmul>;
def LDEBR : Unary<4, FP64, FP32, [(fpextend FP32:$a)]>;
def LEDBR : Unary<4, FP32, FP64, [(fpround FP64:$a)]>;

// ---- f128 ----
//
// Arithmetic is on a pair of floating-point registers, so each pattern unpacks and packs.

def VREPG : Op<6, (outs FP64:$dst), (ins VR128:$a, count:$half), "${dst:v}, $a, $half">;
def VMRHG : Op<6, (outs VR128:$dst), (ins FP128:$a), "$dst, ${a:v}, ${a:V}">;
defvar pair_a = (REG_SEQUENCE FP128, (VREPG $a, 0), high, (VREPG $a, 1), low);
defvar pair_b = (REG_SEQUENCE FP128, (VREPG $b, 0), high, (VREPG $b, 1), low);

let Defs = [CC] in {
  def AXBR : Tied<4, FP128, (ins FP128:$b), "$b">;
  def SXBR : Tied<4, FP128, (ins FP128:$b), "$b">;
  def CFXBR : Rounded<GR32, FP128, 5, "">;
  def CGXBR : Rounded<GR64, FP128, 5, "">;
  def CLFXBR : Rounded<GR32, FP128, 5, ", 0">;
  def CLGXBR : Rounded<GR64, FP128, 5, ", 0">;
}
def MXBR : Tied<4, FP128, (ins FP128:$b), "$b">;
def DXBR : Tied<4, FP128, (ins FP128:$b), "$b">;
def SQXBR : Unary<4, FP128, FP128>;
def CXBR : Compare<4, (ins FP128:$a, FP128:$b), "$a, $b", []>;
def CXFBR : Unary<4, FP128, GR32>;
def CXGBR : Unary<4, FP128, GR64>;
def CXLFBR : Rounded<FP128, GR32, 0, ", 0">;
def CXLGBR : Rounded<FP128, GR64, 0, ", 0">;
def LXEBR : Unary<4, FP128, FP32>;
def LXDBR : Unary<4, FP128, FP64>;
def LEXBR : Unary<4, FP128, FP128>;
def LDXBR : Unary<4, FP128, FP128>;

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
def VN : Bitwise<fand>;
def VO : Bitwise<for>;
def VX : Bitwise<fxor>;
