// toy16: a 16-bit machine with a vector unit. An instruction's destination comes last.

include "chaindag/target/machine.td"

foreach n = 0...11 in def R#n : Register<"%r"#n>;
foreach n = 0...7 in def V#n : Register<"%v"#n>;
def SP : Register<"%sp">;
def SR : FlagsRegister<"%sr">;  // Carry, zero, negative and overflow.
def LF : FlagsRegister<"%lf">;  // Equal, less and carry, for each lane.

defvar CallerSaved = [R0, R1, R2, R3, R4, R5];
defvar Preserved = [R6, R7, R8, R9, R10, R11];
def GR : RegisterClass<[i16], CallerSaved # Preserved>;
// The epilogue before a tail call restores all the others.
def TailGR : RegisterClass<[i16], CallerSaved>;
def VR : RegisterClass<[v8i16], [V0, V1, V2, V3, V4, V5, V6, V7]>;

// A register, a symbol, a constant, or any sum of the three.
def addr : AddressMode;
def local : AddressMode { let Roots = [add, frame_address]; }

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
    Spelling<eq, "EQ">, Spelling<ne, "NE">,
    Spelling<slt, "LT">, Spelling<sge, "GE">, Spelling<sle, "LE">, Spelling<sgt, "GT">,
    Spelling<ult, "CRY">, Spelling<uge, "NCRY">, Spelling<ule, "LS">, Spelling<ugt, "HI">,
    Spelling<carry, "CRY">, Spelling<nocarry, "NCRY">
  ];
  let ComparesByBorrow = 1;
  let MaxInlineStores = 4;
}
