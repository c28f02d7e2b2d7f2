// z/Architecture on z13, under the s390x ELF ABI.
//
// i32 and i64 are the legal integers, and share one class of registers: an i32 is a register's low
// half, and most instructions on it leave the high half alone. f128 lives in a vector register,
// which also carries vector arguments and any 16 bytes that are only moved.

include "chaindag/target/machine.td"

include "registers.td"
include "operands.td"
include "encodings.td"
include "classes.td"
include "moves.td"
include "integer.td"
include "float.td"
include "control.td"
include "z13.td"

defvar InRegisters = [PassIn<[f32, f64], [F0, F2, F4, F6]>,
                      PassIn<[f128], [V24, V26, V28, V30, V25, V27, V29, V31], /*only_named=*/1>];

def ELF : CallingConv {
  let Arguments = [PassIn<[i32, i64], [R2, R3, R4, R5, R6]>] # InRegisters;
  let Results = [PassIn<[i32, i64], [R2, R3, R4, R5]>] # InRegisters;
  // A call overwrites r14, so a function that makes one saves it like the rest.
  let CalleeSaved = [R6, R7, R8, R9, R10, R11, R12, R13, R14,
                     F8, F9, F10, F11, F12, F13, F14, F15];
  let SlotSize = 8;
  let StackAlign = 8;
  let VectorCarrier = f128;
  let CalleeArea = 160;
  let CallerCopiesAggregates = 1;
  let ExtendsToSlot = 1;
}

def SystemZ : Machine {
  let PointerType = i64;
  let BigEndian = 1;
  let StackPointer = R15;
  let AddressRegisters = ADDR64;
  let Convention = ELF;
  // A compare leaves 0 for equal, 1 for low, 2 for high and 3 for unordered. A logical addition
  // leaves 2 or 3 for a carry, and a logical subtraction 1 for a borrow. A condition's number has a
  // bit for each, from the highest.
  let Conditions = [
    Spelling<eq, "e", 8>, Spelling<ne, "ne", 7>,
    Spelling<slt, "l", 4>, Spelling<sge, "nl", 11>, Spelling<sle, "nh", 13>, Spelling<sgt, "h", 2>,
    Spelling<ult, "l", 4>, Spelling<uge, "nl", 11>, Spelling<ule, "nh", 13>, Spelling<ugt, "h", 2>,
    Spelling<carry, "nle", 3>, Spelling<nocarry, "le", 12>,
    Spelling<foeq, "e", 8>, Spelling<fune, "ne", 7>,
    Spelling<fone, "lh", 6>, Spelling<fueq, "nlh", 9>,
    Spelling<folt, "l", 4>, Spelling<fuge, "nl", 11>,
    Spelling<fole, "le", 12>, Spelling<fugt, "nle", 3>,
    Spelling<fogt, "h", 2>, Spelling<fule, "nh", 13>,
    Spelling<foge, "he", 10>, Spelling<fult, "nhe", 5>,
    Spelling<ford, "no", 14>, Spelling<funo, "o", 1>
  ];
  let UnalignedAccess = 1;
  let RoundBounds = 16;
  let MinAtomicUpdateBits = 32;
  let MaxAtomicBits = 64;
  let TotalStoreOrder = 1;
  let MaxInlineStores = 6;
  let LongestInstruction = 6;
}
