def addr : AddressMode;
// The same forms, as arithmetic.
def lea : AddressMode { let Roots = [add, shl, mul, symbol_address, frame_address]; }

// The numbers are those of Variant in hooks.h.
def tpoff : SymbolOperand<3>;
def tlsgd : SymbolOperand<4>;

def simm8 : SignedImmediate<8>;
def uimm7 : UnsignedImmediate<7>;
def uimm8 : UnsignedImmediate<8>;
def imm8 : Immediate<-128, 255>;
def imm16 : Immediate<-32768, 65535>;
def simm32 : SignedImmediate<32>;
def uimm32 : UnsignedImmediate<32>;

// Masks that keep all the bits of a shift count that the machine reads.
let Mask = 31, Match = 31 in def keeps5 : Immediate<0, 0x7fffffff>;
let Mask = 63, Match = 63 in def keeps6 : Immediate<0, 0x7fffffff>;

// An instruction with a 32-bit result clears the upper half of its register.
def cleared32 : ProducedBy<i32, [
  add, sub, mul, and, or, xor, shl, srl, sra, rotl, rotr, sdivrem, udivrem, bswap, ctpop, ctlz,
  cttz, ctlz_nonzero, cttz_nonzero, sext_inreg, setcc, selectcc, load, extract_lane, sign_bits]>;

def narrow8 : ProducedBy<i32, [zextloadi8, and]>;
def narrow16 : ProducedBy<i32, [zextloadi16, and]>;

foreach type = [i32, i64] in {
  def A#type.Bits : FixedRegister<RAX, [type]>;
  def D#type.Bits : FixedRegister<RDX, [type]>;
}
def Count : FixedRegister<RCX, [i32, i64]>;

// All that changes with an instruction's width.
class Width<string suffix, Operand reg, Operand constant, SDNode read = load, SDNode write = store> {
  string Suffix = suffix;
  Operand Reg = reg;
  Operand Imm = constant;
  SDNode Load = read;
  SDNode Store = write;
  // The flags of its codes, and the same with the bit by which many opcodes say that it is no byte.
  int Size = !cond(!eq(suffix, "b") : !or(ByteReg, ByteRm), !eq(suffix, "w") : Size16,
                   !eq(suffix, "l") : 0, true : Size64);
  int Code = !or(Size, !ne(suffix, "b"));
}
def Byte : Width<"b", GR8, imm8, zextloadi8, truncstorei8>;
def Word : Width<"w", GR16, imm16, zextloadi16, truncstorei16>;
def Long : Width<"l", GR32, simm32>;
def Quad : Width<"q", GR64, simm32>;

// An instruction whose first input is also its output.
class TwoAddress<Operand reg, dag inputs, string asm, list<dag> patterns = []>
    : Instr<(outs reg:$dst), !con((ins reg:$a), inputs), asm, patterns> {
  let Constraints = "$a = $dst";
}
