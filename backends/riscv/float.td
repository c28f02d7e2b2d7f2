// F and D.

class FloatOp<dag outputs, dag inputs, string asm, list<dag> patterns = []>
    : Instr<outputs, inputs, asm, patterns> {
  let Latency = 4;
}

// `s` is the suffix of its mnemonics, and `w` that of its loads, stores and moves.
multiclass Floats<ValueType type, string s, string w, Feature needs> {
  defm L : Loads<"fl" # w, [(type (load node:$a))], [needs], FPR>;
  defm S : Stores<"fs" # w, [(store (type node:$v), node:$a)], [needs], FPR>;
  defm SELECT : Selects<FPR, [type], "fmv." # s, [needs]>;
  defvar d = (outs FPR:$d);
  defvar two = (ins FPR:$a, FPR:$b);
  defvar three = (ins FPR:$a, FPR:$b, FPR:$c);
  defvar on_one = "." # s # "\t$d, $a";
  defvar on_two = on_one # ", $b";
  defvar on_three = on_two # ", $c";
  let Requires = [needs] in {
    def MV : Instr<d, (ins FPR:$a), "fmv" # on_one>;
    def ZERO : Instr<d, (ins), "fcvt." # s # ".w\t$d, zero", [(type (fzero))]>;
    foreach op = [fneg, fabs, fsqrt] in
      def !toupper(op.Opcode) : FloatOp<d, (ins FPR:$a), op.Opcode # on_one, [(type (op FPR:$a))]>;
    foreach op = [fadd, fsub, fmul, fdiv] in
      def !toupper(op.Opcode) : FloatOp<d, two, op.Opcode # on_two, [(type (op FPR:$a, FPR:$b))]>;
    def SGNJ : Instr<d, two, "fsgnj" # on_two, [(type (fcopysign FPR:$a, FPR:$b))]>;
    def MIN : FloatOp<d, two, "fmin" # on_two,
                      [(type (fminnum FPR:$a, FPR:$b)), (type (fminimumnum FPR:$a, FPR:$b))]>;
    def MAX : FloatOp<d, two, "fmax" # on_two,
                      [(type (fmaxnum FPR:$a, FPR:$b)), (type (fmaximumnum FPR:$a, FPR:$b))]>;
    def MADD : FloatOp<d, three, "fmadd" # on_three, [(type (fma FPR:$a, FPR:$b, FPR:$c))]>;
    def MSUB : FloatOp<d, three, "fmsub" # on_three, [(type (fma FPR:$a, FPR:$b, (fneg FPR:$c)))]>;
    def NMSUB : FloatOp<d, three, "fnmsub" # on_three,
                        [(type (fma (fneg FPR:$a), FPR:$b, FPR:$c))]>;
    foreach name = ["eq", "lt", "le"] in
      def !toupper(name) : FloatOp<(outs GPR:$d), two, "f" # name # on_two>;

    foreach width = ["w", "l"] in foreach sign = ["s", "u"] in {
      defvar integer = width # !if(!eq(sign, "u"), "u", "");
      defvar types = !if(!eq(width, "w"), [i32], Long);
      defvar to_integer = !cast<SDNode>("fp_to_" # sign # "int");
      defvar to_float = !cast<SDNode>(sign # "int_to_fp");
      def TO_#!toupper(integer)
          : FloatOp<(outs GPR:$d), (ins FPR:$a), "fcvt." # integer # on_one # ", rtz",
                    !foreach(to, types, (to (to_integer (type FPR:$a))))>;
      def FROM_#!toupper(integer)
          : FloatOp<d, (ins GPR:$a), "fcvt." # s # "." # integer # "\t$d, $a",
                    !foreach(from, types, (type (to_float (from GPR:$a))))>;
    }
    defvar alike = !if(!eq(type, f32), [i32], Long);
    def TO_BITS : Instr<(outs GPR:$d), (ins FPR:$a), "fmv.x." # w # "\t$d, $a",
                        !foreach(to, alike, (to (bitcast (type FPR:$a))))>;
    def FROM_BITS : Instr<d, (ins GPR:$a), "fmv." # w # ".x\t$d, $a",
                          !foreach(from, alike, (type (bitcast (from GPR:$a))))>;
  }
}
defm F32 : Floats<f32, "s", "w", HasF>;
defm F64 : Floats<f64, "d", "d", HasD>;
def : Moves<[FPR], F64MV, F64L, F64S>;

let Requires = [HasD] in {
  def FCVT_D_S : FloatOp<(outs FPR:$d), (ins FPR:$a), "fcvt.d.s\t$d, $a",
                         [(f64 (fpextend (f32 FPR:$a)))]>;
  def FCVT_S_D : FloatOp<(outs FPR:$d), (ins FPR:$a), "fcvt.s.d\t$d, $a",
                         [(f32 (fpround (f64 FPR:$a)))]>;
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
