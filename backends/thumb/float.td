// The floating-point unit. FPv4 has singles; FPv5 adds rounding and extremes, and may have doubles.

class FloatOp<dag outputs, dag inputs, string asm, list<dag> patterns = []>
    : Op<4, outputs, inputs, asm, patterns> {
  let Requires = [HasFpu];
}

// The lowest bit of each register's number lies apart from the others.
class FloatBits<bits<16> first, bit is_double, bits<2> mode> {
  bits<32> Inst = {0b0000, 0b101, is_double, mode, 0b000000, first};
}
class ResultBits<bits<16> first, bit is_double, bits<2> mode> : FloatBits<first, is_double, mode> {
  bits<5> dst;
  let Inst{31-28} = dst{4-1};
  let Inst{6} = dst{0};
}
class OneFloat<bits<16> first, bit is_double, bit mode> : ResultBits<first, is_double, {mode, 1}> {
  bits<5> b;
  let Inst{19-16} = b{4-1};
  let Inst{21} = b{0};
}
class TwoFloats<bits<16> first, bit is_double, bit mode> : OneFloat<first, is_double, 0> {
  bits<5> a;
  let Inst{3-0} = a{4-1};
  let Inst{23} = a{0};
  let Inst{22} = mode;
}

// ---- Between the core's registers and the unit's ----

class SingleMove<bit to_core> {
  bits<4> r;
  bits<5> s;
  bits<32> Inst = {r, 0b1010, s{0}, 0b0010000, 0b11101110000, to_core, s{4-1}};
}
class DoubleMove<bit to_core> {
  bits<4> low;
  bits<4> high;
  bits<5> d;
  bits<32> Inst = {low, 0b101100, d{0}, 1, d{4-1}, 0b11101100010, to_core, high};
}

def join_words : TargetNode<[f64], [i32, i32]>;
def split_words : TargetNode<[i32, i32], [f64]>;
def : Meaning<(join_words $low, $high), [(bitcast (i64 (pair $low, $high)))]>;
def : Meaning<(split_words $d), [(trunc (i64 (bitcast $d))), (trunc (srl (i64 (bitcast $d)), 32))]>;

def VMOVSR : FloatOp<(outs SPR:$s), (ins GPR:$r), "vmov${predicate}\t$s, $r", [(bitcast GPR:$r)]>,
    SingleMove<0>;
def VMOVRS : FloatOp<(outs GPR:$r), (ins SPR:$s), "vmov${predicate}\t$r, $s", [(bitcast SPR:$s)]>,
    SingleMove<1>;
def VMOVDRR : FloatOp<(outs DPR:$d), (ins GPR:$low, GPR:$high), "vmov${predicate}\t$d, $low, $high">,
    DoubleMove<0>;
def VMOVRRD : FloatOp<(outs GPR:$low, GPR:$high), (ins DPR:$d), "vmov${predicate}\t$low, $high, $d">,
    DoubleMove<1>;
class DoublePat<dag match, dag result> : Pat<match, result> { let Requires = [HasDoubles]; }
def : DoublePat<(join_words GPR:$low, GPR:$high), (VMOVDRR $low, $high)>;
def : DoublePat<(split_words DPR:$d), (VMOVRRD $d)>;

// A compare leaves its answer in FPSCR, and this copies it to where a condition can test it.
let Uses = [FPSCR], Defs = [CPSR] in
def VMRS : FloatOp<(outs), (ins), "vmrs\tAPSR_nzcv, fpscr">, TwoHalves<0xeef1, 0xfa10>;

def VPUSH : FloatOp<(outs), (ins imm:$count), "vpush\t${count:d}">, As<(AsDoubles 0xed2d, $count)>;
def VPOP : FloatOp<(outs), (ins imm:$count), "vpop\t${count:d}">, As<(AsDoubles 0xecbd, $count)>;

// ---- What singles and doubles share ----

// The unit faults on an address that is not aligned to a word.
def aligned_store : SDNode<"store"> { let IsAligned = 1; }

class FloatUnary<string mnemonic, string types, RegisterClass to, RegisterClass from,
                 list<dag> patterns = []>
    : FloatOp<(outs to:$dst), (ins from:$b), mnemonic#"${predicate}"#types#"\t$dst, $b", patterns>;
class FloatBinary<string mnemonic, RegisterClass r, list<dag> patterns>
    : FloatOp<(outs r:$dst), (ins r:$a, r:$b), mnemonic#"\t$dst, $a, $b", patterns>;
class FloatSum<string mnemonic, RegisterClass r, list<dag> patterns>
    : FloatOp<(outs r:$dst), (ins r:$c, r:$a, r:$b), mnemonic#"\t$dst, $a, $b", patterns> {
  let Constraints = "$c = $dst";
}

multiclass Floats<RegisterClass r, bit wide, Feature needs> {
  defvar type = !if(wide, ".f64", ".f32");
  defvar t = "${predicate}"#type;
  defvar product = (fmul r:$a, r:$b);
  let Requires = [needs] in {
    def VMOV#NAME : FloatUnary<"vmov", type, r, r>, OneFloat<0xeeb0, wide, 0>;
    def VLDR#NAME : FloatOp<(outs r:$dst), (ins float_addr:$m), "vldr${predicate}\t$dst, $m",
                            [(alignedload float_addr:$m)]>,
        As<(AsFloatAccess !if(wide, 0xed100b00, 0xed100a00), $dst, $m)>;
    def VSTR#NAME : FloatOp<(outs), (ins r:$v, float_addr:$m), "vstr${predicate}\t$v, $m",
                            [(aligned_store r:$v, float_addr:$m)]>,
        As<(AsFloatAccess !if(wide, 0xed000b00, 0xed000a00), $v, $m)>;
    let Uses = [CPSR], IsPredicated = 1, Constraints = "$old = $dst" in
    def VMOVCC#NAME : FloatOp<(outs r:$dst), (ins r:$old, r:$b, cond:$cc), "vmov$cc"#type#"\t$dst, $b",
                              [(selectcc cond:$cc, CPSR, r:$b, r:$old)]>,
        Steps<[(AsInBlock $cc), (!cast<Instr>("VMOV"#NAME) $dst, $b)]>;

    def VABS#NAME : FloatUnary<"vabs", type, r, r, [(fabs r:$b)]>, OneFloat<0xeeb0, wide, 1>;
    def VNEG#NAME : FloatUnary<"vneg", type, r, r, [(fneg r:$b)]>, OneFloat<0xeeb1, wide, 0>;
    def VSQRT#NAME : FloatUnary<"vsqrt", type, r, r, [(fsqrt r:$b)]>, OneFloat<0xeeb1, wide, 1>;
    def VADD#NAME : FloatBinary<"vadd"#t, r, [(fadd r:$a, r:$b)]>, TwoFloats<0xee30, wide, 0>;
    def VSUB#NAME : FloatBinary<"vsub"#t, r, [(fsub r:$a, r:$b)]>, TwoFloats<0xee30, wide, 1>;
    def VMUL#NAME : FloatBinary<"vmul"#t, r, [product]>, TwoFloats<0xee20, wide, 0>;
    def VNMUL#NAME : FloatBinary<"vnmul"#t, r, [(fneg product)]>, TwoFloats<0xee20, wide, 1>;
    def VDIV#NAME : FloatBinary<"vdiv"#t, r, [(fdiv r:$a, r:$b)]>, TwoFloats<0xee80, wide, 0>;

    // These round the product, and then the sum.
    def VMLA#NAME : FloatSum<"vmla"#t, r, [(fadd r:$c, product)]>, TwoFloats<0xee00, wide, 0>;
    def VMLS#NAME : FloatSum<"vmls"#t, r, [(fsub r:$c, product), (fadd r:$c, (fmul (fneg r:$a), r:$b))]>,
        TwoFloats<0xee00, wide, 1>;
    def VNMLS#NAME : FloatSum<"vnmls"#t, r, [(fsub product, r:$c), (fadd product, (fneg r:$c))]>,
        TwoFloats<0xee10, wide, 0>;
    // These round once.
    def VFMA#NAME : FloatSum<"vfma"#t, r, [(fma r:$a, r:$b, r:$c)]>, TwoFloats<0xeea0, wide, 0>;
    def VFMS#NAME : FloatSum<"vfms"#t, r, [(fma (fneg r:$a), r:$b, r:$c)]>, TwoFloats<0xeea0, wide, 1>;
    def VFNMS#NAME : FloatSum<"vfnms"#t, r, [(fma r:$a, r:$b, (fneg r:$c))]>, TwoFloats<0xee90, wide, 0>;

    // The first input is in the place of a result.
    let Defs = [FPSCR] in {
      def VCMP#NAME : FloatOp<(outs), (ins r:$dst, r:$b), "vcmp"#type#"\t$dst, $b">,
          OneFloat<0xeeb4, wide, 0>;
      def VCMPZ#NAME : FloatOp<(outs), (ins r:$dst), "vcmp"#type#"\t$dst, #0">,
          ResultBits<0xeeb5, wide, 1>;
    }
  }
  def : Moves<[r], !cast<Instr>("VMOV"#NAME), !cast<Instr>("VLDR"#NAME), !cast<Instr>("VSTR"#NAME)>;
  def : Pat<(fcmp r:$a, r:$b), (VMRS (!cast<Instr>("VCMP"#NAME) $a, $b))>;
  def : Pat<(fcmp r:$a, fzero), (VMRS (!cast<Instr>("VCMPZ"#NAME) $a))>;

  // An integer is converted in a single's register. One that is out of range saturates.
  foreach is_signed = [0, 1] in {
    defvar sign = !if(is_signed, "s", "u");
    defvar from = "VFROM"#!toupper(sign)#NAME;
    defvar to = "VTO"#!toupper(sign)#NAME;
    let Requires = [needs] in {
      def from : FloatUnary<"vcvt", type#"."#sign#"32", r, SPR>, OneFloat<0xeeb8, wide, is_signed>;
      def to : FloatUnary<"vcvt", "."#sign#"32"#type, SPR, r>,
          OneFloat<!add(0xeebc, is_signed), wide, 1>;
    }
    defvar convert = !if(is_signed, sint_to_fp, uint_to_fp);
    defvar float = !head(r.Types);
    def : Pat<(float (convert GPR:$a)), (!cast<Instr>(from) (VMOVSR $a))>;
    foreach op = !if(is_signed, [fp_to_sint, fp_to_sint_sat], [fp_to_uint, fp_to_uint_sat]) in
      def : Pat<(i32 (op r:$a)), (VMOVRS (!cast<Instr>(to) $a))>;
  }

  let Requires = [needs, HasFpv5] in {
    def VRINTZ#NAME : FloatUnary<"vrintz", type, r, r, [(ftrunc r:$b)]>, OneFloat<0xeeb6, wide, 1>;
    def VRINTX#NAME : FloatUnary<"vrintx", type, r, r, [(frint r:$b)]>, OneFloat<0xeeb7, wide, 0>;
    // The rest cannot be in an IT block.
    def VRINTP#NAME : FloatOp<(outs r:$dst), (ins r:$b), "vrintp"#type#"\t$dst, $b", [(fceil r:$b)]>,
        OneFloat<0xfeba, wide, 0>;
    def VRINTM#NAME : FloatOp<(outs r:$dst), (ins r:$b), "vrintm"#type#"\t$dst, $b", [(ffloor r:$b)]>,
        OneFloat<0xfebb, wide, 0>;
    def VMAXNM#NAME : FloatBinary<"vmaxnm"#type, r, [(fmaxnum r:$a, r:$b)]>, TwoFloats<0xfe80, wide, 0>;
    def VMINNM#NAME : FloatBinary<"vminnm"#type, r, [(fminnum r:$a, r:$b)]>, TwoFloats<0xfe80, wide, 1>;
  }
}
defm S : Floats<SPR, 0, HasFpu>;
defm D : Floats<DPR, 1, HasDoubles>;

// ---- Singles ----

def VMOVconstant : FloatOp<(outs SPR:$dst), (ins short_float:$c), "vmov${predicate}.f32\t$dst, #${c:f}",
                           [(bitcast (i32 short_float:$c))]>, ResultBits<0xeeb0, 0, 0> {
  bits<32> c;
  bit c_is_part = 1;
  let Inst{3-0} = {c{31}, c{25-23}};
  let Inst{19-16} = c{22-19};
}
let Requires = [HasFpu, HasLiteralPools], LiteralReach = 1020 in
def VLDRconstant : FloatOp<(outs SPR:$dst), (ins imm:$c), "vldr${predicate}\t$dst, $c",
                           [(bitcast (i32 imm:$c))]>, As<(AsFloatLiteral $dst, $c)>;
def : Pat<(f32 (fzero)), (VLDRconstant 0)>;
def : Pat<(f32 (fzero)), (VMOVSR (t2MOVi 0))>;

// Bits that only pass through memory stay in the registers that hold them.
class FloatPat<dag match, dag result> : Pat<match, result> { let Requires = [HasFpu]; }
def : FloatPat<(f32 (load word_addr:$m)), (VMOVSR (LDRW $m))>;
def : FloatPat<(store SPR:$v, word_addr:$m), (STRW (VMOVRS $v), $m)>;
def : FloatPat<(i32 (bitcast (f32 (load word_addr:$m)))), (LDRW $m)>;
def : FloatPat<(f32 (bitcast (i32 (alignedload float_addr:$m)))), (VLDRS $m)>;
def : FloatPat<(store (f32 (bitcast GPR:$v)), word_addr:$m), (STRW $v, $m)>;
def : FloatPat<(aligned_store (i32 (bitcast SPR:$v)), float_addr:$m), (VSTRS $v, $m)>;
def : FloatPat<(store (f32 (fzero)), word_addr:$m), (STRW (t2MOVi 0), $m)>;

// ---- Doubles ----

let Requires = [HasDoubles] in {
  def VWIDEN : FloatUnary<"vcvt", ".f64.f32", DPR, SPR, [(fpextend SPR:$b)]>, OneFloat<0xeeb7, 0, 1>;
  def VNARROW : FloatUnary<"vcvt", ".f32.f64", SPR, DPR, [(fpround DPR:$b)]>, OneFloat<0xeeb7, 1, 1>;

  // For an address that may not be aligned.
  let Constraints = "@earlyclobber $low, @earlyclobber $high" in {
    def VLDRwords : Op<12, (outs DPR:$d, GPR:$low, GPR:$high), (ins GPR:$p),
                       "ldr\t$low, [$p]\n\tldr\t$high, [$p, #4]\n\tvmov\t$d, $low, $high",
                       [(f64 (load GPR:$p))]>,
        Steps<[(LDRW $low, (address_at $p, 0)), (LDRW $high, (address_at $p, 4)),
               (VMOVDRR $d, $low, $high)]>;
    def VSTRwords : Op<12, (outs GPR:$low, GPR:$high), (ins DPR:$d, GPR:$p),
                       "vmov\t$low, $high, $d\n\tstr\t$low, [$p]\n\tstr\t$high, [$p, #4]",
                       [(store DPR:$d, GPR:$p)]>,
        Steps<[(VMOVRRD $low, $high, $d), (STRW $low, (address_at $p, 0)),
               (STRW $high, (address_at $p, 4))]>;
  }
}
def : DoublePat<(f64 (fzero)), (VMOVDRR (t2MOVi 0), (t2MOVi 0))>;
