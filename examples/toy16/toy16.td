// toy16: a 16-bit machine with a vector unit. An instruction's destination comes last.

include "chaindag/target/machine.td"

foreach n = 0...11 in def R#n : Register<"%r"#n> { let HWEncoding = n; }
foreach n = 0...7 in def V#n : Register<"%v"#n> { let HWEncoding = n; }
def SP : Register<"%sp"> { let HWEncoding = 12; }
def SR : FlagsRegister<"%sr">;  // Carry, zero, negative and overflow.
def LF : FlagsRegister<"%lf">;  // Equal, less and carry, for each lane.

defvar CallerSaved = [R0, R1, R2, R3, R4, R5];
defvar Preserved = [R6, R7, R8, R9, R10, R11];
def GR : RegisterClass<[i16], CallerSaved # Preserved>;
// The epilogue before a tail call restores all the others.
def TailGR : RegisterClass<[i16], CallerSaved>;
def VR : RegisterClass<[v8i16], [V0, V1, V2, V3, V4, V5, V6, V7]>;

// A register, a symbol, a constant, or any sum of the three.
let NoRegister = 15 in {
  def addr : AddressMode;
  def local : AddressMode { let Roots = [add, frame_address]; }
}

include "encodings.td"
include "scalar.td"
include "vector.td"

def ABI : CallingConv {
  let Arguments = [PassIn<[i16], [R0, R1, R2, R3]>, PassIn<[v8i16], [V0, V1, V2, V3]>];
  let Results = Arguments;
  let CalleeSaved = Preserved;
  let SlotSize = 2;
  let StackAlign = 2;
  // These two are what clang's va_arg expects on msp430.
  let VarArgsOnStack = 1;
  let CallerCopiesAggregates = 1;
}

def Toy16 : Machine {
  let PointerType = i16;
  let StackPointer = SP;
  let Convention = ABI;
  // A subtraction that borrows sets the carry.
  let Conditions = [
    Spelling<eq, "EQ", 1>, Spelling<ne, "NE", 2>,
    Spelling<slt, "LT", 3>, Spelling<sge, "GE", 4>, Spelling<sle, "LE", 5>, Spelling<sgt, "GT", 6>,
    Spelling<ult, "CRY", 7>, Spelling<uge, "NCRY", 8>,
    Spelling<ule, "LS", 9>, Spelling<ugt, "HI", 10>,
    Spelling<carry, "CRY", 7>, Spelling<nocarry, "NCRY", 8>
  ];
  let ComparesByBorrow = 1;
  let MaxInlineStores = 4;
  let LongestInstruction = 6;
}
