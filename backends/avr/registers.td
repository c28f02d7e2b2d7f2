// Registers and operands.
//
// Four registers are never allocated: r0 is scratch within one expansion, r1 holds zero, and Y
// (r29:r28) points at the frame, since the stack pointer cannot be part of an address.

def lo : SubRegIndex;
def hi : SubRegIndex;

foreach i = 0...31 in def R#i : Register<"r"#i, i> { let HWEncoding = i; }
foreach i = !range(0, 32, 2) in def W#i : Register<"r"#i> {
  let SubRegs = [!cast<Register>("R"#i), !cast<Register>("R"#!add(i, 1))];
  let SubRegIndices = [lo, hi];
  // Bits 5 and 6 are its number as a pointer: 3 for X, 2 for Y and 0 for Z.
  let HWEncoding = !or(i, !cond(!eq(i, 26) : 0x60, !eq(i, 28) : 0x40, true : 0));
}
def SP : Register<"SP", 32>;
def SREG : FlagsRegister<"SREG">;

class Bytes<list<int> all> { list<Register> List = !foreach(i, all, !cast<Register>("R"#i)); }
class Words<list<int> all> { list<Register> List = !foreach(i, all, !cast<Register>("W"#i)); }

// The pairs from `first` up to `end`, in order of allocation, and their bytes.
multiclass Classes<int first, int end> {
  defvar order = !filter(i, [24, 18, 20, 22, 26, 30] # !range(16, 0, -2),
                         !and(!ge(i, first), !lt(i, end)));
  def Byte : RegisterClass<[i8], Bytes<!listflatten(!foreach(i, order, [i, !add(i, 1)]))>.List>;
  def Pair : RegisterClass<[i16], Words<order>.List>;
}
defm "" : Classes<2, 32>;
defm Upper : Classes<16, 32>;  // Only these take constants.
defm Middle : Classes<16, 24>;
defm Lower : Classes<2, 16>;
def WordPair : RegisterClass<[i16], [W24, W26, W30]>;  // For adiw and sbiw.
def Pointer : RegisterClass<[i16], [W30, W26]>;
def OnlyZ : RegisterClass<[i16], [W30]>;

foreach i = [22, 24, 25] in def InR#i : FixedRegister<!cast<Register>("R"#i), [i8]>;
foreach i = [18, 22, 24, 26, 30] in def InW#i : FixedRegister<!cast<Register>("W"#i), [i16]>;

def absolute : AddressMode;
def indexed : AddressMode { let BaseRegisters = OnlyZ; }  // Plus up to 62; or the whole frame.
def in_frame : AddressMode { let Roots = [frame_address, add]; }
def code_address : SymbolOperand<1>;

// The addresses of the ports that `in` and `out` reach, without SREG. The first 32 have bits too.
def port : Immediate<0x20, 0x5e>;
def word_port : Immediate<0x20, 0x5d>;
def bit_port : Immediate<0x20, 0x3f>;
def one_bit : SignedImmediate<8> { let Shape = 1; }
def all_but_one_bit : SignedImmediate<8> { let Shape = 2; }

// An instruction, or a few that stay together, of so many words.
class Op<dag outputs, dag inputs, string asm, list<dag> patterns = [], int words = 1>
    : Instr<outputs, inputs, asm, patterns> {
  let Size = !mul(2, words);
}
class Steps<dag outputs, dag inputs, list<dag> steps, list<dag> patterns = []>
    : Instr<outputs, inputs, "", patterns> {
  let Expansion = steps;
}
// Its best form depends on its registers, so peephole.cc has it expanded once those are known.
class Late<dag outputs, dag inputs, list<dag> patterns = []> : Instr<outputs, inputs, "", patterns>;
