// What RV32 and RV64 share, which is all but XLen. Both have the same records, so that one set of
// hooks serves them; an instruction that only RV64 has is left without patterns on RV32.
//
// On RV64 an i32 is legal too, and its register always holds it sign-extended, as the instructions
// that end in `w` leave it. So compares and logic serve both widths, and `trunc` is an instruction.
//
// The tables describe the fullest machine. tables.cc takes out what an ABI or a processor lacks.

include "chaindag/target/machine.td"

def HasMul : Feature<"zmmul">;
def HasM : Feature<"m">;
def HasAmo : Feature<"zaamo">;
def HasReservations : Feature<"zalrsc">;
def HasF : Feature<"f">;
def HasD : Feature<"d">;
def HasZba : Feature<"zba">;
def HasZbb : Feature<"zbb">;
// How a symbol is reached: it lies within 2 GB of address 0, or of the code.
def Absolute : Feature<"absolute">;
def Relative : Feature<"relative">;

defvar Is64 = !eq(XLen, 64);
defvar word = !if(Is64, i64, i32);
// Lists of types, for patterns: a whole register, the low half of one, and either.
defvar Word = [word];
defvar Half = !if(Is64, [i32], []<ValueType>);
defvar Ints = Word # Half;

include "registers.td"
include "encodings.td"
include "integer.td"
include "memory.td"
include "control.td"
include "float.td"

def Abi : CallingConv {
  let Arguments = [PassIn<Ints, Xs<!range(10, 18)>.List>,
                   PassIn<[f32, f64], Fs<!range(10, 18)>.List, /*only_named=*/1>];
  let Results = [PassIn<Ints, [X10, X11]>, PassIn<[f32, f64], [F10, F11]>];
  // A call overwrites ra, so a function that makes one saves it like the rest.
  let CalleeSaved = Xs<[1] # Preserved>.List # Fs<Preserved>.List;
  let SlotSize = !div(XLen, 8);
  let StackAlign = 16;
  let RegistersPrecedeStack = 1;
}

def RiscV : Machine {
  let PointerType = word;
  let StackPointer = X2;
  let Convention = Abi;
  // The last four are the others with their operands swapped. Those of floats are never printed.
  let Conditions = [
    Spelling<eq, "eq", 0>, Spelling<ne, "ne", 1>, Spelling<slt, "lt", 4>, Spelling<sge, "ge", 5>,
    Spelling<ult, "ltu", 6>, Spelling<uge, "geu", 7>, Spelling<sgt, "gt">, Spelling<sle, "le">,
    Spelling<ugt, "gtu">, Spelling<ule, "leu">
  ] # !foreach(condition, [foeq, fune, folt, fuge, fole, fugt, fone, fueq, ford, funo],
               Spelling<condition, !cast<string>(condition)>);
  let MinAtomicUpdateBits = 32;
  let MaxAtomicBits = XLen;
  let MaxScale = 1;
  // The RV64 libgcc multiplies only whole registers.
  let Libcalls = !if(Is64, [Libcall<"__mulsi3", "__muldi3">], []<Libcall>);
}
