// The AVR cores of the ATmega family, with avr-gcc's ABI.

include "chaindag/target/machine.td"

def HasMul : Feature<"mul">;
def Flash : AddressSpace<1, ".progmem.data"> { let HoldsJumpTables = 1; }

include "registers.td"
include "encodings.td"
include "moves.td"
include "integer.td"
include "shifts.td"
include "control.td"

defm : RegisterPairs<Pair, Byte, lo, hi>;

// convention.cc decides which of these registers an argument gets.
def Abi : CallingConv {
  let Arguments = [PassIn<[i8], Bytes<!range(8, 26)>.List>,
                   PassIn<[i16], Words<!range(8, 26, 2)>.List>];
  let CalleeSaved = Bytes<!range(2, 18) # [28, 29]>.List;
  let SlotSize = 1;
  let StackAlign = 1;
  let VarArgsOnStack = 1;
  let CalleeArea = 1;  // The stack pointer names the first free byte.
}

def Avr : Machine {
  let PointerType = i16;
  let StackPointer = SP;
  let AddressRegisters = Pointer;
  let Convention = Abi;
  // Bits 0 to 2 of a number name the flag, and bit 3 says that it is clear. In a test of one bit,
  // bit 4 says that the condition holds if that is clear.
  let Conditions = [Spelling<eq, "eq", 0x11>, Spelling<ne, "ne", 0x09>, Spelling<slt, "lt", 0x04>,
                    Spelling<sge, "ge", 0x1c>, Spelling<ult, "lo", 0x10>, Spelling<uge, "sh", 0x18>,
                    Spelling<carry, "cs", 0x10>, Spelling<nocarry, "cc", 0x18>,
                    Spelling<overflow, "vs", 0x13>, Spelling<nooverflow, "vc", 0x1b>];
  let ComparesByBorrow = 1;
  let UnalignedAccess = 1;
  let MaxAtomicBits = 16;
  let TotalStoreOrder = 1;
  let MaxInlineStores = 4;
  let MaxScale = 1;
  let LoadLatency = 0;
  let Libcalls = [Libcall<"divmodsi", "__divmodsi4">, Libcall<"udivmodsi", "__udivmodsi4">] #
                 !foreach(name, ["mulsi", "muldi", "divdi", "udivdi", "moddi", "umoddi"],
                          Libcall<"__" # name # "3", "__" # name # "3">);
}
