// An instruction on vector registers has up to three forms, which are described together:
//
//     PADDDrr     paddd   %xmm1, %xmm0            SSE. It overwrites its first input.
//     VPADDDrr    vpaddd  %xmm2, %xmm1, %xmm0     AVX. An operand in memory need not be aligned.
//     YPADDDrr    vpaddd  %ymm2, %ymm1, %ymm0     The same on 256 bits.
//
// The names differ only in their prefix. By that, tables.cc finds the SSE forms that a processor
// with AVX must not use, and shuffles.cc the form that it wants.

class Form<string prefix, RegisterClass reg, int opcode, list<Feature> floats, list<Feature> integers> {
  string Prefix = prefix;
  RegisterClass Reg = reg;
  bit IsVex = !ne(opcode, 0);
  bit IsWide = !eq(reg, VR256);
  int Code = opcode;
  string Suffix = !if(IsWide, "_256", "_128");  // Of an intrinsic's node.
  string V = !if(IsVex, "v", "");
  SDNode Load = !if(IsVex, load, alignedload);
  // What its instructions need besides their own features.
  list<Feature> Floats = floats;
  list<Feature> Integers = integers;
}
def Legacy : Form<"", VR128, 0, [], []>;
def Vex128 : Form<"V", VR128, AsVex, [HasAvx], [HasAvx]>;
def Vex256 : Form<"Y", VR256, !or(AsVex, Size256), [HasAvx], [HasAvx, HasAvx2]>;
defvar NarrowForms = [Legacy, Vex128];
defvar VexForms = [Vex128, Vex256];
defvar AllForms = [Legacy, Vex128, Vex256];

// The instruction of this name in a form, and the type that takes the place of a 128-bit one there.
class InForm<Form f, string name> { Instr I = !cast<Instr>(f.Prefix # name); }
class AtWidth<Form f, ValueType t> {
  ValueType T = !cast<ValueType>("v" # !mul(t.Lanes, !if(f.IsWide, 2, 1)) # !if(t.IsFloat, "f", "i") # t.Bits);
}

// `rest` are the inputs after $a, and `text` prints them.
class Combining<Form f, string mnemonic, Operand reg, dag rest, string text, list<dag> patterns = []>
    : Instr<(outs reg:$dst), !con((ins reg:$a), rest),
            f.V # mnemonic # "\t" # text # !if(f.IsVex, "$a, ", "") # "$dst", patterns> {
  let Constraints = !if(f.IsVex, "", "$a = $dst");
}
class OfRegisters<Form f, string mnemonic, Operand reg, list<dag> patterns = [], int flags = 0>
    : Combining<f, mnemonic, reg, (ins reg:$b), "$b, ", patterns>,
      Listed<mnemonic, (Sse $dst, $a, $b), !or(f.Code, flags)>;
class WithMemory<Form f, string mnemonic, Operand reg, list<dag> patterns = []>
    : Combining<f, mnemonic, reg, (ins addr:$m), "$m, ", patterns>,
      Listed<mnemonic, (Sse $dst, $a, $m), f.Code>;
class WithControl<Form f, string mnemonic, list<dag> patterns = [], Operand second = f.Reg>
    : Combining<f, mnemonic, f.Reg, (ins second:$b, imm:$k), "$$$k, $b, ", patterns>,
      Listed<mnemonic, (SseImm $dst, $a, $k, $b), !or(f.Code, Imm8)>;

// These have one source, which may be an address.
class OfOne<Form f, string mnemonic, Operand to, Operand from, list<dag> patterns = [], int flags = 0>
    : Instr<(outs to:$dst), (ins from:$a), f.V # mnemonic # "\t$a, $dst", patterns>,
      Listed<mnemonic, (Sse $dst, 0, $a), !or(f.Code, flags)>;
class OfOneWithControl<Form f, string mnemonic, Operand to, Operand from, list<dag> patterns = []>
    : Instr<(outs to:$dst), (ins from:$a, imm:$k), f.V # mnemonic # "\t$$$k, $a, $dst", patterns>,
      Listed<mnemonic, (SseImm $dst, 0, $k, $a), !or(f.Code, Imm8)>;

// A move whose opcode depends on its direction. `out` says that the vector register is its source.
class Transfer<Form f, string mnemonic, int opcode, bit out, Operand to, Operand from, list<dag> patterns = []>
    : Instr<(outs to:$dst), (ins from:$a), f.V # mnemonic # "\t$a, $dst", patterns>,
      Encoded<!if(out, (Sse !or(f.Code, opcode), $a, 0, $dst), (Sse !or(f.Code, opcode), $dst, 0, $a))>;
class ToMemory<Form f, string mnemonic, int opcode, Operand reg, list<dag> patterns = []>
    : Instr<(outs), (ins reg:$v, addr:$m), f.V # mnemonic # "\t$v, $m", patterns>,
      Encoded<(Sse !or(f.Code, opcode), $v, 0, $m)>;
class Clearing<Form f, string mnemonic, Operand reg, list<dag> patterns>
    : Instr<(outs reg:$dst), (ins), f.V # mnemonic # "\t$dst, $dst" # !if(f.IsVex, ", $dst", ""), patterns>,
      Listed<mnemonic, (Sse $dst, $dst, $dst), !and(f.Code, AsVex)>;

// There is no conditional move for these registers.
let Uses = [EFLAGS] in
class Selecting<Form f, Operand reg, list<dag> patterns>
    : TwoAddress<reg, (ins reg:$b, cond:$cc),
                 "j${cc:inverse}\t9990f\n\t" # f.V # "movaps\t$b, $dst\n9990:", patterns> {
  list<dag> EncodedAs = [(SkipIf (opposite $cc), own_end),
                         (Sse !or(f.Code, Reverses, op_movaps.Code), $dst, 0, $b)];
}
