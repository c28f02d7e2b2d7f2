// F and D.

class FloatOp<dag outputs, dag inputs, string asm, list<dag> patterns = []>
    : Instr<outputs, inputs, asm, patterns> {
  let Latency = 4;
}

class OnFloats<bits<5> funct5, bits<2> fmt, bits<3> mode> : RType<{funct5, fmt}, mode, OpFp>;
class OnFloat<bits<5> funct5, bits<2> fmt, bits<5> rs2, bits<3> mode>
    : UnaryType<{funct5, fmt}, rs2, mode, OpFp>;
class WithItself<string binary> : Alias<(!cast<Instr>(binary) $d, $a, $a)>;

// As the rounding mode: that which fcsr holds, and towards zero.
defvar Dynamic = 7;
defvar Truncating = 1;

// `s` is the suffix of its mnemonics, and `w` that of its loads, stores and moves.
multiclass Floats<ValueType type, string s, string w, Feature needs> {
  defvar fmt = !if(!eq(type, f64), 1, 0);
  defvar result = (outs FPR:$d);
  defvar two = (ins FPR:$a, FPR:$b);
  defvar three = (ins FPR:$a, FPR:$b, FPR:$c);
  defvar on_one = "." # s # "\t$d, $a";
  defvar on_two = on_one # ", $b";
  defvar on_three = on_two # ", $c";
  defm L : Loads<"fl" # w, !add(2, fmt), [(type (load node:$a))], [needs], FPR>;
  defm S : Stores<"fs" # w, !add(2, fmt), [(store (type node:$v), node:$a)], [needs], FPR>;
  let Requires = [needs] in {
    def SGNJ : Instr<result, two, "fsgnj" # on_two, [(type (fcopysign FPR:$a, FPR:$b))]>,
        OnFloats<4, fmt, 0>;
    def SGNJN : Piece<result, two>, OnFloats<4, fmt, 1>;
    def SGNJX : Piece<result, two>, OnFloats<4, fmt, 2>;
    def MV : Instr<result, (ins FPR:$a), "fmv" # on_one>, WithItself<NAME # "SGNJ">;
    def FNEG : FloatOp<result, (ins FPR:$a), "fneg" # on_one, [(type (fneg FPR:$a))]>,
        WithItself<NAME # "SGNJN">;
    def FABS : FloatOp<result, (ins FPR:$a), "fabs" # on_one, [(type (fabs FPR:$a))]>,
        WithItself<NAME # "SGNJX">;
    def FSQRT : FloatOp<result, (ins FPR:$a), "fsqrt" # on_one, [(type (fsqrt FPR:$a))]>,
        OnFloat<11, fmt, 0, Dynamic>;
    foreach i = 0...3 in {
      defvar op = [fadd, fsub, fmul, fdiv][i];
      def !toupper(op.Opcode)
          : FloatOp<result, two, op.Opcode # on_two, [(type (op FPR:$a, FPR:$b))]>,
            OnFloats<i, fmt, Dynamic>;
    }
    def MIN : FloatOp<result, two, "fmin" # on_two,
                      [(type (fminnum FPR:$a, FPR:$b)), (type (fminimumnum FPR:$a, FPR:$b))]>,
        OnFloats<5, fmt, 0>;
    def MAX : FloatOp<result, two, "fmax" # on_two,
                      [(type (fmaxnum FPR:$a, FPR:$b)), (type (fmaximumnum FPR:$a, FPR:$b))]>,
        OnFloats<5, fmt, 1>;
    def MADD : FloatOp<result, three, "fmadd" # on_three, [(type (fma FPR:$a, FPR:$b, FPR:$c))]>,
        R4Type<fmt, Dynamic, 0x43>;
    def MSUB : FloatOp<result, three, "fmsub" # on_three,
                       [(type (fma FPR:$a, FPR:$b, (fneg FPR:$c)))]>, R4Type<fmt, Dynamic, 0x47>;
    def NMSUB : FloatOp<result, three, "fnmsub" # on_three,
                        [(type (fma (fneg FPR:$a), FPR:$b, FPR:$c))]>, R4Type<fmt, Dynamic, 0x4b>;
    foreach i = 0...2 in {
      defvar name = ["le", "lt", "eq"][i];
      def !toupper(name) : FloatOp<(outs GPR:$d), two, "f" # name # on_two>, OnFloats<20, fmt, i>;
    }

    foreach i = 0...3 in {
      defvar integer = ["w", "wu", "l", "lu"][i];
      defvar sign = !if(!and(i, 1), "u", "s");
      defvar types = !if(!lt(i, 2), [i32], Long);
      defvar to_integer = !cast<SDNode>("fp_to_" # sign # "int");
      defvar to_float = !cast<SDNode>(sign # "int_to_fp");
      def TO_#!toupper(integer)
          : FloatOp<(outs GPR:$d), (ins FPR:$a), "fcvt." # integer # on_one # ", rtz",
                    !foreach(to, types, (to (to_integer (type FPR:$a))))>,
            OnFloat<24, fmt, i, Truncating>;
      // A double holds any word exactly, so that conversion has no rounding mode.
      def FROM_#!toupper(integer)
          : FloatOp<result, (ins GPR:$a), "fcvt." # s # "." # integer # "\t$d, $a",
                    !foreach(from, types, (type (to_float (from GPR:$a))))>,
            OnFloat<26, fmt, i, !if(!and(fmt, !lt(i, 2)), 0, Dynamic)>;
    }
    def ZERO : Instr<result, (ins), "fcvt." # s # ".w\t$d, zero", [(type (fzero))]>,
        Alias<(!cast<Instr>(NAME # "FROM_W") $d, X0)>;
    defvar alike = !if(!eq(type, f32), [i32], Long);
    def TO_BITS : Instr<(outs GPR:$d), (ins FPR:$a), "fmv.x." # w # "\t$d, $a",
                        !foreach(to, alike, (to (bitcast (type FPR:$a))))>, OnFloat<28, fmt, 0, 0>;
    def FROM_BITS : Instr<result, (ins GPR:$a), "fmv." # w # ".x\t$d, $a",
                          !foreach(from, alike, (type (bitcast (from GPR:$a))))>,
        OnFloat<30, fmt, 0, 0>;
  }
}
defm F32 : Floats<f32, "s", "w", HasF>;
defm F64 : Floats<f64, "d", "d", HasD>;
defm F32SELECT : Selects<FPR, [f32], F32MV, [HasF]>;
defm F64SELECT : Selects<FPR, [f64], F64MV, [HasD]>;
def : Moves<[FPR], F64MV, F64L, F64S>;

let Requires = [HasD] in {
  def FCVT_D_S : FloatOp<(outs FPR:$d), (ins FPR:$a), "fcvt.d.s\t$d, $a",
                         [(f64 (fpextend (f32 FPR:$a)))]>, OnFloat<8, 1, 0, 0>;
  def FCVT_S_D : FloatOp<(outs FPR:$d), (ins FPR:$a), "fcvt.s.d\t$d, $a",
                         [(f32 (fpround (f64 FPR:$a)))]>, OnFloat<8, 0, 1, Dynamic>;
}

// A compare gives 0 or 1 in an integer register, which a branch or a select then tests.
multiclass Tests<ValueType type, Condition holds, Condition fails, dag test> {
  defvar compare = (fcmp (type FPR:$a), FPR:$b);
  defm : Sets<holds, fails, compare, test>;
  foreach condition = [holds, fails] in {
    defvar asked = !if(!eq(condition, holds), ne, eq);
    def : Pat<(brcc condition, compare, bb:$to), (BRANCHZ asked, test, $to)>;
    foreach result = Ints in
      def : Pat<(result (selectcc condition, compare, GPR:$yes, GPR:$no)),
                (SELECTZ $no, $yes, asked, test)>;
    defvar select = (selectcc condition, compare, FPR:$yes, FPR:$no);
    def : Pat<(f32 select), (F32SELECTZ $no, $yes, asked, test)>;
    def : Pat<(f64 select), (F64SELECTZ $no, $yes, asked, test)>;
  }
}
multiclass Compares<ValueType type, Instr equal, Instr less, Instr at_most> {
  defm : Tests<type, foeq, fune, (equal $a, $b)>;
  defm : Tests<type, folt, fuge, (less $a, $b)>;
  defm : Tests<type, fole, fugt, (at_most $a, $b)>;
  defm : Tests<type, fone, fueq, (OR (less $a, $b), (less $b, $a))>;
  defm : Tests<type, ford, funo, (AND (equal $a, $a), (equal $b, $b))>;
}
defm : Compares<f32, F32EQ, F32LT, F32LE>;
defm : Compares<f64, F64EQ, F64LT, F64LE>;
