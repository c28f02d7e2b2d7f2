// The Cortex-M architectures, in unified syntax. ARMv6-M and ARMv8-M's baseline are Thumb-1, with a
// few more instructions in the latter. ARMv7-M and ARMv8-M's mainline are Thumb-2.
//
// The tables describe the fullest core. backend.cc takes out what a processor lacks: it cuts GPR
// down to the low registers on Thumb-1, and leaves floats without a class where there is no unit.

include "chaindag/target/machine.td"

def IsThumb1 : Feature<"thumb1">;
def IsThumb2 : Feature<"thumb2">;
def HasBaseline : Feature<"baseline">;  // All but ARMv6-M.
def HasAcquireRelease : Feature<"acquire-release">;
def HasDsp : Feature<"dsp">;
def HasFpu : Feature<"fpu">;
def HasFpv5 : Feature<"fpv5">;
def HasDoubles : Feature<"doubles">;
def IsDualIssue : Feature<"dual-issue">;
def HasLiteralPools : Feature<"literal-pools">;
def HasNearCalls : Feature<"near-calls">;

foreach n = 0...12 in def R#n : Register<"r"#n, n> { let HWEncoding = n; }
def SP : Register<"sp", 13> { let HWEncoding = 13; }
def LR : Register<"lr", 14> { let HWEncoding = 14; }
def CPSR : FlagsRegister<"apsr">;
def FPSCR : FlagsRegister<"fpscr">;

def low_single : SubRegIndex;
def high_single : SubRegIndex;
class Singles<list<int> numbers> { list<Register> List = !foreach(n, numbers, !cast<Register>("S"#n)); }
class Doubles<list<int> numbers> { list<Register> List = !foreach(n, numbers, !cast<Register>("D"#n)); }
foreach n = 0...31 in def S#n : Register<"s"#n, !add(64, n)> { let HWEncoding = n; }
// An encoding places a double's number as it would that of its lower single.
foreach n = 0...15 in def D#n : Register<"d"#n, !add(256, n)> {
  let SubRegs = Singles<[!mul(2, n), !add(!mul(2, n), 1)]>.List;
  let SubRegIndices = [low_single, high_single];
  let HWEncoding = !mul(2, n);
}

// Low registers come first: they have the 16-bit encodings, and saving one more costs no code.
defvar Low = [R0, R1, R2, R3, R4, R5, R6, R7];
defvar All = Low # [R12, LR, R8, R9, R10, R11];
def GPR : RegisterClass<[i32], All>;
def LowGPR : RegisterClass<[i32], Low>;
def AnyGPR : RegisterClass<[i32], All>;
// The epilogue before a tail call restores all the others.
def TailGPR : RegisterClass<[i32], [R0, R1, R2, R3, R12]>;
def HighGPR : RegisterClass<[i32], [R12, LR, R8, R9, R10, R11]>;
def SPR : RegisterClass<[f32], Singles<!range(32)>.List>;
def DPR : RegisterClass<[f64], Doubles<!range(16)>.List>;

// The S bit. Thumb-1 has it nearly always, and Thumb-2 only where the flags are read.
def AlwaysS : OptionalDef<CPSR, 1>;
def MaybeS : OptionalDef<CPSR, 0>;

def byte_addr : AddressMode;
def half_addr : AddressMode;
def word_addr : AddressMode;
def signed_addr : AddressMode;
def float_addr : AddressMode;
def frame_addr : AddressMode { let Roots = [add, frame_address]; }

// The number is that of Variant in hooks.h.
def tpoff : SymbolOperand<1>;
def Result : FixedRegister<R0, [i32]>;

// The numbers are those of Shape in hooks.h.
class Shaped<int shape> : SignedImmediate<32> { let Shape = shape; }
def modified : Shaped<1>;  // A byte, rotated or repeated.
def not_modified : Shaped<2>;
def minus_modified : Shaped<3>;
def low_mask : Shaped<4>;
def high_mask : Shaped<5>;
// For the plain 12-bit and 16-bit forms, which have no short encoding to fall back on.
let Shape = 6 in {
  def uimm12_only : UnsignedImmediate<12>;
  def uimm16_only : UnsignedImmediate<16>;
  def minus12_only : Immediate<-4095, -256>;
}
def short_float : Shaped<7>;  // The bits of a float that vmov holds.

def uimm3 : UnsignedImmediate<3>;
def uimm8 : UnsignedImmediate<8>;
def minus3 : Immediate<-7, -1>;
def minus8 : Immediate<-255, -1>;
def amount : Immediate<1, 31>;

class Op<int size, dag outputs, dag inputs, string asm, list<dag> patterns = []>
    : Instr<outputs, inputs, asm, patterns> {
  let Size = size;
}

include "encodings.td"
include "common.td"
include "thumb1.td"
include "thumb2.td"
include "atomics.td"
include "dsp.td"
include "float.td"
include "products.td"
include "meanings.td"
include "transfers.td"
include "timing.td"
include "writeback.td"

def AAPCS : CallingConv {
  let Arguments = [PassIn<[i32], [R0, R1, R2, R3]>, PassIn<[f32], Singles<!range(16)>.List>,
                   PassIn<[f64], Doubles<!range(8)>.List>];
  let Results = Arguments;
  let CalleeSaved = [R4, R5, R6, R7, R8, R9, R10, R11] # Doubles<!range(8, 16)>.List;
  let SlotSize = 4;
  let StackAlign = 8;
  let VectorCarrier = i64;
  let RegistersPrecedeStack = 1;
}

// The run-time ABI's names for what works on one kind of float.
class FloatCalls<string mode, string p> {
  list<Libcall> Calls =
    !foreach(op, ["add", "sub", "mul", "div"], Libcall<"__"#op#mode#"3", "__aeabi_"#p#op>) #
    !foreach(op, ["eq", "lt", "le", "gt", "ge"], Libcall<"is"#op#mode, "__aeabi_"#p#"cmp"#op>) # [
    Libcall<"isunord"#mode, "__aeabi_"#p#"cmpun">,
    Libcall<"__fix"#mode#"si", "__aeabi_"#p#"2iz">,
    Libcall<"__fixuns"#mode#"si", "__aeabi_"#p#"2uiz">,
    Libcall<"__fix"#mode#"di", "__aeabi_"#p#"2lz">,
    Libcall<"__fixuns"#mode#"di", "__aeabi_"#p#"2ulz">,
    Libcall<"__floatsi"#mode, "__aeabi_i2"#p>,
    Libcall<"__floatunsi"#mode, "__aeabi_ui2"#p>,
    Libcall<"__floatdi"#mode, "__aeabi_l2"#p>,
    Libcall<"__floatundi"#mode, "__aeabi_ul2"#p>
  ];
}

def Thumb : Machine {
  let PointerType = i32;
  let StackPointer = SP;
  let Convention = AAPCS;
  let Conditions = [
    Spelling<eq, "eq", 0>, Spelling<ne, "ne", 1>,
    Spelling<slt, "lt", 11>, Spelling<sge, "ge", 10>,
    Spelling<sle, "le", 13>, Spelling<sgt, "gt", 12>,
    Spelling<ult, "lo", 3>, Spelling<uge, "hs", 2>,
    Spelling<ule, "ls", 9>, Spelling<ugt, "hi", 8>,
    Spelling<carry, "cs", 2>, Spelling<nocarry, "cc", 3>,
    Spelling<overflow, "vs", 6>, Spelling<nooverflow, "vc", 7>,
    Spelling<foeq, "eq", 0>, Spelling<fune, "ne", 1>,
    Spelling<folt, "mi", 4>, Spelling<fuge, "pl", 5>,
    Spelling<fole, "ls", 9>, Spelling<fugt, "hi", 8>,
    Spelling<fogt, "gt", 12>, Spelling<fule, "le", 13>,
    Spelling<foge, "ge", 10>, Spelling<fult, "lt", 11>,
    Spelling<ford, "vc", 7>, Spelling<funo, "vs", 6>
  ];
  let ComparesByBorrow = 1;
  let UnalignedAccess = 1;
  let RoundBounds = 16;
  let MaxAtomicBits = 32;
  let MaxInlineStores = 6;
  let Libcalls = FloatCalls<"sf", "f">.Calls # FloatCalls<"df", "d">.Calls # [
    Libcall<"__extendsfdf2", "__aeabi_f2d">, Libcall<"__truncdfsf2", "__aeabi_d2f">,
    Libcall<"__divsi3", "__aeabi_idiv">, Libcall<"__udivsi3", "__aeabi_uidiv">,
    Libcall<"divmodsi", "__aeabi_idivmod">, Libcall<"udivmodsi", "__aeabi_uidivmod">,
    Libcall<"divmoddi", "__aeabi_ldivmod">, Libcall<"udivmoddi", "__aeabi_uldivmod">,
    Libcall<"__muldi3", "__aeabi_lmul">, Libcall<"__ashldi3", "__aeabi_llsl">,
    Libcall<"__lshrdi3", "__aeabi_llsr">, Libcall<"__ashrdi3", "__aeabi_lasr">
  ];
}
