// ---- Constants ----
//
// ${x:b} and ${x:l} print the lowest 8 and 32 bits, ${x:W} bits 16 to 31 and ${x:h} the highest 32,
// without a sign, and ${x:H} the highest 32 with one. ${x:v} prints a floating-point register as its
// vector register, and ${x:V} the second of a pair so.

def simm8 : SignedImmediate<8>;
def uimm8 : UnsignedImmediate<8>;
def simm16 : SignedImmediate<16>;
def uimm16 : UnsignedImmediate<16>;
def simm32 : SignedImmediate<32>;
def uimm32 : UnsignedImmediate<32>;
def count : UnsignedImmediate<6>;

class Masked<int mask, int match, int min = imm.Min, int max = imm.Max> : Immediate<min, max> {
  let Mask = mask;
  let Match = match;
}
def even32 : Masked<1, 0, -1073741824, 1073741824>;
def second_halfword : Masked<0xffff, 0, simm32.Min, simm32.Max>;
def high_word : Masked<0xffffffff, 0>;
def keeps_low_word : Masked<0xffffffff, 0xffffffff>;
def keeps_high_word : Immediate<-4294967296, -1>;
// It keeps all the bits of a shift count that the machine reads.
def keeps6 : Masked<63, 63>;

// The numbers are those of Shape in hooks.h.
let Shape = 2 in def within_byte : Immediate<imm.Min, imm.Max>;
// One run of set bits.
let Shape = 1 in {
  def run : Immediate<imm.Min, imm.Max>;
  def positive_run : Immediate<1, imm.Max>;
}

// The instructions for these clear the high half of an i32's register.
def cleared32 : ProducedBy<i32, [load, setcc]>;

// ---- Addresses ----

// A base, perhaps an index, and a displacement of 20 bits with a sign or of 12 without.
class Displaced<Immediate offsets> : AddressMode {
  let Offsets = offsets;
  let NoRegister = 0;
}
def bdx20 : Displaced<SignedImmediate<20>>;
def bdx12 : Displaced<UnsignedImmediate<12>>;
def bd20 : Displaced<SignedImmediate<20>>;
def bd12 : Displaced<UnsignedImmediate<12>>;
// For an instruction on two blocks. It prints only its displacement, and ${m:r} prints its base.
def block12 : Displaced<UnsignedImmediate<12>>;
// The first of those, as arithmetic.
def sum : Displaced<SignedImmediate<20>> { let Roots = [add, frame_address]; }
// A symbol's distance from the instruction. The access must be aligned to so many bytes.
foreach bytes = [2, 4, 8] in def relative#bytes : AddressMode { let Offsets = even32; }

// The numbers are those of Variant in hooks.h.
def got_entry : SymbolOperand<1>;
def thread_got_entry : SymbolOperand<2>;
