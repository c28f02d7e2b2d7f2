// x86-64 under the System V ABI, in AT&T syntax.
//
// i32 and i64 are the legal integers, and share one class of registers. Narrower values are
// promoted, and appear only in the patterns for loads, stores and compares.

include "chaindag/target/machine.td"

def HasPopcnt : Feature<"popcnt">;
def HasLzcnt : Feature<"lzcnt">;
def HasBmi : Feature<"bmi">;
def HasFma : Feature<"fma">;
def HasSse41 : Feature<"sse4.1">;
def HasSse3 : Feature<"sse3">;
def HasSsse3 : Feature<"ssse3">;
def HasSse42 : Feature<"sse4.2">;
def HasCrc32 : Feature<"crc32">;
def HasPclmul : Feature<"pclmul">;
def HasAes : Feature<"aes">;
def HasAvx : Feature<"avx">;
def HasAvx2 : Feature<"avx2">;
def HasF16c : Feature<"f16c">;
def HasBmi2 : Feature<"bmi2">;
def HasMovbe : Feature<"movbe">;
// backend.cc adds this one. It is for long sequences that would otherwise win by covering more.
def LacksSse41 : Feature<"no-sse4.1">;

include "registers.td"
include "encodings.td"
include "operands.td"
include "moves.td"
include "integer.td"
include "bits.td"
include "forms.td"
include "float.td"
include "vector.td"
include "lanes.td"
include "x87.td"
include "avx.td"
include "fma.td"
include "intrinsics.td"
include "control.td"
include "timing.td"

defvar InXmm = [f32, f64, f128] # AllVectors;
defvar VectorArguments = [XMM0, XMM1, XMM2, XMM3, XMM4, XMM5, XMM6, XMM7];

// convention.cc passes 256-bit vectors in the registers that extend those of the second list.
def SystemV : CallingConv {
  let Arguments = [PassIn<[i32, i64], [RDI, RSI, RDX, RCX, R8, R9]>,
                   PassIn<InXmm, VectorArguments>];
  let Results = [PassIn<[i32, i64], [RAX, RDX, RCX]>,
                 PassIn<InXmm, [XMM0, XMM1, XMM2, XMM3]>,
                 PassIn<[f80], [ST0, ST1]>];
  let CalleeSaved = [RBP, R15, R14, R13, R12, RBX];
  let SlotSize = 8;
  let StackAlign = 16;
  let VectorCarrier = f128;
  let VarargCount = RAX;
  let ReturnsHiddenPointer = 1;
}

def X86_64 : Machine {
  let PointerType = i64;
  let StackPointer = RSP;
  let Convention = SystemV;
  let Conditions = [
    Spelling<eq, "e", 4>, Spelling<ne, "ne", 5>,
    Spelling<slt, "l", 12>, Spelling<sge, "ge", 13>, Spelling<sle, "le", 14>, Spelling<sgt, "g", 15>,
    Spelling<ult, "b", 2>, Spelling<uge, "ae", 3>, Spelling<ule, "be", 6>, Spelling<ugt, "a", 7>,
    Spelling<carry, "b", 2>, Spelling<nocarry, "ae", 3>,
    Spelling<overflow, "o", 0>, Spelling<nooverflow, "no", 1>,
    // An unordered compare sets the zero, parity and carry flags.
    Spelling<fueq, "e", 4>, Spelling<fone, "ne", 5>, Spelling<funo, "p", 10>, Spelling<ford, "np", 11>,
    Spelling<fult, "b", 2>, Spelling<foge, "ae", 3>, Spelling<fule, "be", 6>, Spelling<fogt, "a", 7>
  ];
  let ComparesByBorrow = 1;
  let UnalignedAccess = 1;
  let RoundBounds = 16;
  let MaxAtomicBits = 64;
  let TotalStoreOrder = 1;
}
