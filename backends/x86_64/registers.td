def sub_8 : SubRegIndex;
def sub_16 : SubRegIndex;
def sub_32 : SubRegIndex;
def sub_xmm : SubRegIndex;

class Widened<string asm, Register part, SubRegIndex index, int dwarf = -1> : Register<asm, dwarf> {
  let SubRegs = [part];
  let SubRegIndices = [index];
}

// The four names of one general register.
multiclass General<string byte, string word, string long, string quad, int dwarf, int number> {
  def NAME#"_8" : Register<"%"#byte>;
  def NAME#"_16" : Widened<"%"#word, !cast<Register>(NAME#"_8"), sub_8>;
  def NAME#"_32" : Widened<"%"#long, !cast<Register>(NAME#"_16"), sub_16>;
  let HWEncoding = number in
  def NAME : Widened<"%"#quad, !cast<Register>(NAME#"_32"), sub_32, dwarf>;
}

defm RAX : General<"al", "ax", "eax", "rax", 0, 0>;
defm RDX : General<"dl", "dx", "edx", "rdx", 1, 2>;
defm RCX : General<"cl", "cx", "ecx", "rcx", 2, 1>;
defm RBX : General<"bl", "bx", "ebx", "rbx", 3, 3>;
defm RSI : General<"sil", "si", "esi", "rsi", 4, 6>;
defm RDI : General<"dil", "di", "edi", "rdi", 5, 7>;
defm RBP : General<"bpl", "bp", "ebp", "rbp", 6, 5>;
defm RSP : General<"spl", "sp", "esp", "rsp", 7, 4>;
foreach n = 8...15 in defm R#n : General<"r"#n#"b", "r"#n#"w", "r"#n#"d", "r"#n, n, n>;

foreach n = 0...15 in def XMM#n : Register<"%xmm"#n, !add(17, n)> { let HWEncoding = n; }

foreach n = 0...15 in let HWEncoding = n in
def YMM#n : Widened<"%ymm"#n, !cast<Register>("XMM"#n), sub_xmm, !add(17, n)>;

// Only the calling convention uses these. See x87.td.
foreach n = 0...1 in def ST#n : Register<"%st("#n#")">;
// An instruction that uses the memory below the stack pointer writes this.
def RED_ZONE : Register<"red zone">;
// A DAG's text may name the upper half of an argument's register. See avx.td.
foreach n = 0...7 in def UPPER#n : Register<"upper"#n>;
defvar UpperHalves = !foreach(n, !range(8), !cast<Register>("UPPER"#n));

def EFLAGS : FlagsRegister<"flags">;

defvar CallerSaved = [RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11];
def GR64 : RegisterClass<[i64], CallerSaved # [RBX, R14, R15, R12, R13, RBP]>;
def GR32 : RegisterView<GR64, sub_32, [i32]>;
def GR16 : RegisterView<GR64, sub_16, [i32]>;
def GR8 : RegisterView<GR64, sub_8, [i32]>;

// The epilogue before a tail call restores all the others.
def GRTail : RegisterClass<[i64], CallerSaved>;
// Those with a high byte, for the "Q" constraint.
def GRLegacy : RegisterClass<[i64, i32], [RAX, RCX, RDX, RBX]>;

defvar Vectors = !foreach(n, !range(16), !cast<Register>("XMM"#n));
def FR32 : RegisterClass<[f32], Vectors>;
def FR64 : RegisterClass<[f64], Vectors>;
// Besides __float128, it carries any 16 bytes that are only moved.
def FR128 : RegisterClass<[f128], Vectors>;
def VR128 : RegisterClass<[v16i8, v8i16, v4i32, v2i64, v4f32, v2f64], Vectors>;

// tables.cc takes these types away from a processor without AVX.
foreach width = [8, 16, 32, 64] in def v#!div(256, width)#i#width : ValueType<0, width, !div(256, width)>;
def v8f32 : ValueType<1, 32, 8>;
def v4f64 : ValueType<1, 64, 4>;
def VR256 : RegisterClass<[v32i8, v16i16, v8i32, v4i64, v8f32, v4f64],
                          !foreach(n, !range(16), !cast<Register>("YMM"#n))>;
def LowHalf : RegisterView<VR256, sub_xmm, VR256.Types>;
