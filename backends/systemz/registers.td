def sub_32 : SubRegIndex;
def high : SubRegIndex;
def low : SubRegIndex;

foreach n = 0...15 in let HWEncoding = n in {
  def R#n#_32 : Register<"%r"#n>;
  def R#n : Register<"%r"#n, n> {
    let SubRegs = [!cast<Register>("R"#n#"_32")];
    let SubRegIndices = [sub_32];
  }
}

// Each is the leftmost half of the vector register with its number.
defvar FloatDwarfNumbers = [16, 20, 17, 21, 18, 22, 19, 23, 24, 28, 25, 29, 26, 30, 27, 31];
foreach n = 0...15 in let HWEncoding = n in def F#n : Register<"%f"#n, FloatDwarfNumbers[n]>;
foreach n = 16...31 in let HWEncoding = n in def V#n : Register<"%v"#n>;

// An instruction names a pair by its first register.
class Pair<string prefix, int first, int second> : Register<"%"#!tolower(prefix)#first> {
  let SubRegs = [!cast<Register>(prefix#first), !cast<Register>(prefix#second)];
  let SubRegIndices = [high, low];
  let HWEncoding = first;
}
foreach n = [0, 2, 4, 6, 8, 10, 12] in def R#n#Q : Pair<"R", n, !add(n, 1)>;
foreach n = [0, 1, 4, 5, 8, 9, 12, 13] in def F#n#Q : Pair<"F", n, !add(n, 2)>;

def CC : FlagsRegister<"cc">;

// One instruction saves the registers from the lowest that is used, so those go from the top.
defvar Addressing = [R1, R2, R3, R4, R5, R14, R13, R12, R11, R10, R9, R8, R7, R6];
def GR64 : RegisterClass<[i64], [R0] # Addressing>;
def GR32 : RegisterView<GR64, sub_32, [i32]>;
// In an address or a shift count, r0 means none.
def ADDR64 : RegisterClass<[i64], Addressing>;
def ADDR32 : RegisterView<ADDR64, sub_32, [i32]>;
// The epilogue before a tail call restores all the others.
def GRTail : RegisterClass<[i64], [R1, R2, R3, R4, R5]>;

// v23 is left out: it keeps a general register while that reaches far into the frame.
defvar Vectors = [V16, V17, V18, V19, V20, V21, V22, V24, V25, V26, V27, V28, V29, V30, V31];
defvar Floats = !foreach(n, !range(16), !cast<Register>("F"#n));
def VR128 : RegisterClass<[f128], Vectors>;
def FP32 : RegisterClass<[f32], Floats>;
def FP64 : RegisterClass<[f64], Floats>;

// These hold no type of their own, and exist only inside patterns and copies.
let Types = []<ValueType> in {
  def GR128 : RegisterClass<[i128], [R0Q, R2Q, R4Q, R12Q, R10Q, R8Q, R6Q]>;
  def FP128 : RegisterClass<[f128], [F0Q, F1Q, F4Q, F5Q, F8Q, F9Q, F12Q, F13Q]>;
  def AnyVector : RegisterClass<[f128], Vectors # [V23] # Floats>;
}
