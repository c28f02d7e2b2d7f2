// Registers and operands.

defvar Names = [
  "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
  "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"
];
foreach n = 0...31 in def X#n : Register<Names[n], n> { let HWEncoding = n; }
foreach n = 0...31 in {
  defvar name = !cond(!lt(n, 8) : "t" # n, !lt(n, 28) : Names[n], true : "t" # !sub(n, 20));
  def F#n : Register<"f" # name, !add(n, 32)> { let HWEncoding = n; }
}

class Xs<list<int> numbers> { list<Register> List = !foreach(n, numbers, !cast<Register>("X"#n)); }
class Fs<list<int> numbers> { list<Register> List = !foreach(n, numbers, !cast<Register>("F"#n)); }

// Those from 8 to 15 come first in each group, since most 16-bit encodings reach no others.
defvar Preserved = [8, 9] # !range(18, 28);
defvar Temporaries = !range(10, 18) # [6, 7] # !range(28, 32);
defvar FloatOrder = !range(15, 9, -1) # !range(0, 8) # [16, 17] # !range(28, 32) # Preserved;

def GPR : RegisterClass<Ints, Xs<Temporaries # [5] # Preserved>.List>;
// A jump through t0 is taken for a return, and an epilogue may use that register too.
def JumpGPR : RegisterClass<Word, Xs<Temporaries # Preserved>.List>;
def TailGPR : RegisterClass<Word, Xs<Temporaries>.List>;
def ShortGPR : RegisterClass<Ints, Xs<!range(10, 16) # [8, 9]>.List>;
def FPR : RegisterClass<[f64, f32], Fs<FloatOrder>.List>;

def simm12 : SignedImmediate<12>;
def uimm20 : UnsignedImmediate<20>;
def uimm5 : UnsignedImmediate<5>;
def shamt : Immediate<0, !sub(XLen, 1)>;
// The numbers are those of Shape in hooks.h.
let Shape = 1 in def low_mask : Immediate<4095, imm.Max>;
let Shape = 2 in def high_mask : Immediate<imm.Min, -4096>;
let Shape = 3 in def one_bit : Immediate<2048, imm.Max>;

let Offsets = simm12, NoRegister = 0 in {
  def addr : AddressMode;    // A register and 12 bits, or anywhere in the frame.
  def global : AddressMode;  // A symbol and an offset.
  def in_frame : AddressMode { let Roots = [frame_address, add]; }
}
