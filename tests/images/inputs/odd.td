// A big-endian machine whose instructions have 2, 4 or 6 bytes. It builds an address from two
// halves, and its branches are relative. Whoever includes this defines Word.

foreach n = 0...11 in def R#n : Register<"r"#n, n> { let HWEncoding = n; }
def LR : Register<"lr", 14> { let HWEncoding = 14; }
def SP : Register<"sp", 15> { let HWEncoding = 15; }
def PC : Register<"pc", 16>;
def GR : RegisterClass<[Word], [R0, R1, R2, R3, R4, R5, R6, R7, R8, R9, R10, R11]>;

def simm4 : SignedImmediate<4>;
def simm16 : SignedImmediate<16>;
def uimm16 : UnsignedImmediate<16>;
def simm24 : SignedImmediate<24>;
def aligned : Immediate<0, 60> { let Mask = 3; }
def one : Immediate<1, 1>;
let Offsets = simm24, NoRegister = 13 in {
  def addr : AddressMode;
  def local : AddressMode { let Roots = [frame_address]; }
}

class Half<int variant, int shift> : WithVariant<variant>, Fixup {
  let Variant = variant;
  let Shift = shift;
  let IsPart = 1;
}
def high : Half<1, 16>;
def low : Half<2, 0> { let Relocation = 40; }
def LowData : Half<2, 0> { let Size = 2; }
def FromEnd : Fixup</*is_relative=*/1> { let Bias = -2; }

class Short<bits<8> op> { bits<4> d; bits<4> s; bits<16> Inst = {op, d, s}; }
class Long<bits<8> op> { bits<4> d; bits<16> s; bits<32> Inst = {op, d, 0b0000, s}; }
class Access<bits<8> op> {
  bits<4> d; bits<4> m_base; bits<4> m_index; bits<2> m_scale; bits<24> m_offset;
  bits<48> Inst = {op, d, m_base, m_index, 0b00, m_scale, m_offset};
}

let d = 0, s = 0 in def NOP : Instr<(outs), (ins), "nop">, Short<0x01>;
def MOV : Instr<(outs GR:$d), (ins GR:$s), "mov $d, $s">, Short<0x02>;
def LD : Instr<(outs GR:$d), (ins addr:$m), "ld $d, $m", [(load addr:$m)]>, Access<0x03>;
def ST : Instr<(outs), (ins GR:$d, addr:$m), "st $m, $d", [(store GR:$d, addr:$m)]>, Access<0x04>;
def LDB : Instr<(outs GR:$d), (ins addr:$m), "ld.b $d, $m", [(zextloadi8 addr:$m)]>, Access<0x05>;
def STB : Instr<(outs), (ins GR:$d, addr:$m), "st.b $m, $d", [(truncstorei8 GR:$d, addr:$m)]>,
          Access<0x06>;
def LEA : Instr<(outs GR:$d), (ins local:$m), "lea $d, $m", [(set GR:$d, local:$m)]>, Access<0x07>;
def : Moves<[GR], MOV, LD, ST>;

let Constraints = "$a = $d" in
class Binary<string mnemonic, Operand right, list<dag> patterns = []>
    : Instr<(outs GR:$d), (ins GR:$a, right:$s), mnemonic#" $d, $s", patterns>;
defvar Operations = ["add", "sub", "and", "or", "xor", "shl", "srl", "sra", "mul"];
foreach n = 0...8 in
def OP#n : Binary<Operations[n], GR, [(!cast<SDNode>(Operations[n]) GR:$a, GR:$s)]>,
           Short<!add(0x10, n)>;

// One text, two encodings.
def ADDshort : Binary<"add", simm4, [(add GR:$a, simm4:$s)]>, Short<0x20>;
def ADDlong : Binary<"add", simm16, [(add GR:$a, simm16:$s)]>, Long<0x21>;
def LI : Instr<(outs GR:$d), (ins simm16:$s), "mov $d, $s", [(set GR:$d, simm16:$s)]>, Long<0x22>;
let Fixups = [(high $s)] in
def LUI : Instr<(outs GR:$d), (ins uimm16:$s), "lui $d, $s">, Long<0x23>;
let Fixups = [(low $s)] in def ORI : Binary<"or", uimm16>, Long<0x24>;
def word32 : SignedImmediate<32>;
def top : ConstantBits<16, 16>;
def bottom : ConstantBits<0, 16>;
def : Pat<(Word word32:$c), (ORI (LUI (top $c)), (bottom $c))>;
def LA : Instr<(outs GR:$d), (ins symbol:$s), "la $d, $s", [(set GR:$d, symbol:$s)]> {
  let EncodedAs = [(LUI $d, (high $s)), (ORI $d, $d, (low $s))];
}

// These are only for the assembler.
def SUBI : Binary<"sub", Immediate<-7, 8>> { let EncodedAs = [(ADDshort $d, $d, (negated $s))]; }
let s = 0 in def ROTATE : Instr<(outs), (ins GR:$d, one:$n), "rot $d, $n">, Short<0x25>;
let s = 15 in def GETPC : Instr<(outs GR:$d), (ins), "getpc $d">, Short<0x18>;  // As mul $d, sp.
def TRAP : Instr<(outs), (ins aligned:$n), "trap $n"> {
  bits<6> n;
  bits<16> Inst = {0b001001100000, n{5-2}};
}

class Branch<string suffix, list<dag> patterns = []>
    : Instr<(outs), (ins cond:$cc, GR:$a, GR:$b, bb:$to), "b$cc"#suffix#" $a, $b, $to", patterns> {
  bits<4> a; bits<4> b; bits<4> cc;
}
def BRANCHfar : Branch<".far"> {
  bits<29> to;
  bits<48> Inst = {0b00110001, a, b, cc, to{28-1}};
}
def BRANCH : Branch<"", [(brcc cond:$cc, (cmp GR:$a, GR:$b), bb:$to)]> {
  bits<7> to;
  bits<32> Inst = {0b00110000, a, b, cc, 0b000000, to{6-1}};
  let FarForm = BRANCHfar;
}
def SELECT : Instr<(outs GR:$d), (ins cond:$cc, GR:$a, GR:$b, GR:$yes, GR:$no),
                   "b$cc $a, $b, 1f\n\tmov $d, $no\n1:",
                   [(selectcc cond:$cc, (cmp GR:$a, GR:$b), GR:$yes, GR:$no)]> {
  let Constraints = "$yes = $d";
  let EncodedAs = [(BRANCH $cc, $a, $b, own_end), (MOV $d, $no)];
}
def : Pat<(Word (setcc cond:$cc, (cmp GR:$a, GR:$b))), (SELECT $cc, $a, $b, (LI 1), (LI 0))>;

// A hook offers both of these, and the object takes the first that reaches.
def JMPshort : Instr<(outs), (ins bb:$to), "jmp $to"> {
  bits<9> to;
  bits<16> Inst = {0b00110010, to{8-1}};
  let Fixups = [(FromEnd $to)];
}
class Far<bits<8> op> { bits<25> to; bits<32> Inst = {op, to{24-1}}; }
def JMPlong : Instr<(outs), (ins bb:$to), "jmp $to">, Far<0x33>;
def ShortOrLong : Format<1>;
def JMP : Instr<(outs), (ins bb:$to), "jmp $to", [(br bb:$to)]> {
  let EncodedAs = [(ShortOrLong $to)];
  let Size = 4;
}

def Distance : Fixup</*is_relative=*/1>;
let d = 0 in def JMPr : Instr<(outs), (ins GR:$s), "jmp $s", [(brind GR:$s)]>, Short<0x34>;
let Defs = [LR] in {
  let Fixups = [(Distance $to)] in
  def CALL : Instr<(outs), (ins symbol:$to), "call $to", [(call symbol:$to)]>, Far<0x35>;
  let d = 0 in def CALLr : Instr<(outs), (ins GR:$s), "call $s", [(call GR:$s)]>, Short<0x36>;
}
let d = 0, s = 0 in def RET : Instr<(outs), (ins), "ret", [(ret)]>, Short<0x37>;
def SAVED : FrameRule<"offset", GR>;

def ABI : CallingConv {
  let Arguments = [PassIn<[Word], [R0, R1, R2, R3]>];
  let Results = Arguments;
  let CalleeSaved = [R6, R7, R8, R9, R10, R11, LR];
  let SlotSize = !div(Word.Bits, 8);
  let StackAlign = 8;
}

def Odd : Machine {
  let PointerType = Word;
  let BigEndian = 1;
  let StackPointer = SP;
  let Convention = ABI;
  let Conditions = [Spelling<eq, "eq", 0>, Spelling<ne, "ne", 1>, Spelling<slt, "lt", 2>,
                    Spelling<sge, "ge", 3>, Spelling<ult, "lo", 4>, Spelling<uge, "hs", 5>];
  let LongestInstruction = 8;
  let ElfMachine = 0x1234;
  let DataRelocations = [11, 12, 13];
  let ReturnColumn = 14;
}
