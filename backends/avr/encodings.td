// The machine's instructions as bits: op_add is `add`. They are never printed or selected. The
// other files name them in the steps of an EncodedAs.

class As<list<dag> steps> { list<dag> EncodedAs = steps; }
class Word<bits<16> word> { bits<16> Inst = word; }
class Code<string mnemonic, bits<16> word> {
  string Name = "op_" # mnemonic;
  bits<16> Bits = word;
}
// The step with that mnemonic, and the arguments of `like`.
class Step<string mnemonic, dag like> { dag Dag = !setdagop(like, !cast<Instr>("op_" # mnemonic)); }

class Reloc<string name, bit is_relative = 0, int variant = 0> : Fixup<is_relative> {
  let Bias = !if(is_relative, -2, 0);
  let Variant = variant;  // The numbers are those of hooks.h.
  let IsPart = !ne(variant, 0);
  let Llvm = "fixup_" # name;
}
defvar symbol_bytes = [Reloc<"lo8_ldi", 0, 4>, Reloc<"lo8_ldi_gs", 0, 5>, Reloc<"lo8_ldi_neg", 0, 6>,
    Reloc<"hi8_ldi", 0, 8>, Reloc<"hi8_ldi_gs", 0, 9>, Reloc<"hi8_ldi_neg", 0, 10>];

class Real<dag inputs, list<dag> fixups = []> : Instr<(outs), inputs, ""> {
  bits<5> d;  bits<7> r;  bits<23> k;  bits<3> b;  bits<5> cc;  bits<7> a_base;  bits<16> a_offset;
  bit cc_is_part = 1;
  let Fixups = fixups;
}
defvar uimm3 = UnsignedImmediate<3>;
defvar uimm5 = UnsignedImmediate<5>;
defvar uimm6 = UnsignedImmediate<6>;

// ---- Arithmetic and moves ----

foreach op = [Code<"cpc", 0x0400>, Code<"sbc", 0x0800>, Code<"add", 0x0c00>, Code<"cp", 0x1400>,
              Code<"sub", 0x1800>, Code<"adc", 0x1c00>, Code<"and", 0x2000>, Code<"eor", 0x2400>,
              Code<"or", 0x2800>, Code<"mov", 0x2c00>, Code<"mul", 0x9c00>] in
  def op.Name : Real<(ins Byte:$d, Byte:$r)>, Word<{op.Bits{15-10}, r{4}, d, r{3-0}}>;
foreach op = [Code<"cpi", 0x3000>, Code<"sbci", 0x4000>, Code<"subi", 0x5000>, Code<"ori", 0x6000>,
              Code<"andi", 0x7000>, Code<"ldi", 0xe000>] in
  def op.Name : Real<(ins UpperByte:$d, imm:$k), !foreach(fixup, symbol_bytes, (fixup $k))>,
                Word<{op.Bits{15-12}, k{7-4}, d{3-0}, k{3-0}}> { bit k_is_part = 1; }
foreach op = [Code<"com", 0x9400>, Code<"neg", 0x9401>, Code<"swap", 0x9402>, Code<"inc", 0x9403>,
              Code<"asr", 0x9405>, Code<"lsr", 0x9406>, Code<"ror", 0x9407>, Code<"dec", 0x940a>,
              Code<"lpm", 0x9004>, Code<"lpm_inc", 0x9005>, Code<"pop", 0x900f>,
              Code<"push", 0x920f>] in
  def op.Name : Real<(ins Byte:$d)>, Word<{op.Bits{15-9}, d, op.Bits{3-0}}>;
foreach op = [Code<"adiw", 0x9600>, Code<"sbiw", 0x9700>] in
  def op.Name : Real<(ins WordPair:$d, uimm6:$k)>, Word<{op.Bits{15-8}, k{5-4}, d{2-1}, k{3-0}}>;
def op_movw : Real<(ins Pair:$d, Pair:$r)>, Word<{0b00000001, d{4-1}, r{4-1}}>;
def op_lsl : Real<(ins Byte:$d)>, As<[(op_add $d, $d)]>;
def op_rol : Real<(ins Byte:$d)>, As<[(op_adc $d, $d)]>;
def op_sbci_high : Real<(ins UpperByte:$d, imm:$k)>, As<[(op_sbci $d, (ConstantBits<8, 8> $k))]>;

// ---- Memory and ports. In a store too, $d is the value. ----

foreach op = [Code<"ld_inc", 0x9001>, Code<"ld_dec", 0x9002>, Code<"st_inc", 0x9201>,
              Code<"st_dec", 0x9202>] in
  def op.Name : Real<(ins Byte:$d, Pointer:$r)>, Word<{op.Bits{15-9}, d, r{6-5}, op.Bits{1-0}}>;
foreach op = [Code<"ldd", 0x8000>, Code<"std", 0x8200>] in
  def op.Name : Real<(ins Byte:$d, indexed:$a)>,
      Word<{0b10, a_offset{5}, 0, a_offset{4-3}, op.Bits{9}, d, a_base{6}, a_offset{2-0}}> {
    bit a_base_is_part = 1;  // It may be Y, which is in no class.
    Immediate a_offset_range = uimm6;
  }
foreach op = [Code<"lds", 0x9000>, Code<"sts", 0x9200>] in
  def op.Name : Real<(ins Byte:$d, absolute:$a), [(Reloc<"16+2"> $a)]> {
    bits<32> Inst = {a_offset, op.Bits{15-9}, d, 0b0000};
    bit a_offset_is_part = 1;
  }
foreach op = [Code<"in", 0xb000>, Code<"out", 0xb800>] in
  def op.Name : Real<(ins Byte:$d, uimm6:$k)>, Word<{op.Bits{15-11}, k{5-4}, d, k{3-0}}>;
def op_cli : Real<(ins)>, Word<0x94f8>;
defvar to_port = WithOffset<-32>;
defvar save_flags = (op_in R0, 0x3f);
defvar restore_flags = (op_out R0, 0x3f);

// ---- Single bits ----

foreach op = [Code<"bld", 0xf800>, Code<"bst", 0xfa00>] in
  def op.Name : Real<(ins Byte:$d, uimm3:$b)>, Word<{op.Bits{15-9}, d, 0, b}>;
foreach op = [Code<"cbi", 0x9800>, Code<"sbi", 0x9a00>] in
  def op.Name : Real<(ins uimm5:$k, uimm3:$b)>, Word<{op.Bits{15-8}, k{4-0}, b}>;
def op_cbi_mask : Real<(ins uimm5:$k, imm:$b)>, As<[(op_cbi $k, (trailing_zeros $b))]>;
// Each skips the next instruction unless the condition holds of the bit.
def op_sbrx : Real<(ins cond:$cc, Byte:$d, uimm3:$b)>, Word<{0b111111, cc{4}, d, 0, b}>;
def op_sbix : Real<(ins cond:$cc, uimm5:$k, uimm3:$b)>, Word<{0b100110, cc{4}, 1, k{4-0}, b}>;

// ---- Branches and calls ----

let Fixups = [(Reloc<"7_pcrel", 1> $k)] in {
  def op_br : Real<(ins cond:$cc, symbol:$k)>, Word<{0b11110, cc{3}, k{7-1}, cc{2-0}}>;
  def op_brpl : Real<(ins symbol:$k)>, Word<{0b111101, k{7-1}, 0b010}>;
}
foreach op = [Code<"rjmp", 0xc000>, Code<"rcall", 0xd000>] in
  def op.Name : Real<(ins symbol:$k), [(Reloc<"13_pcrel", 1> $k)]>, Word<{op.Bits{15-12}, k{12-1}}>;
foreach op = [Code<"jmp", 0x940c>, Code<"call", 0x940e>] in
  def op.Name : Real<(ins symbol:$k), [(Reloc<"call"> $k)]> {
    bits<32> Inst = {k{16-1}, op.Bits{15-9}, k{22-18}, op.Bits{3-1}, k{17}};
  }
// Whichever of the two the device has for any distance.
def FarJump : Format<1>;
def FarCall : Format<1>;
