// The formats of the instruction set, and its relocations. A format names the registers $d, $a, $b
// and $c, in the order of rd, rs1, rs2 and rs3. encoding.cc compresses what it can.

// The major opcodes.
defvar Load = 0x03;
defvar LoadFp = 0x07;
defvar OpImm = 0x13;
defvar OpImm32 = 0x1b;
defvar Store = 0x23;
defvar StoreFp = 0x27;
defvar Amo = 0x2f;
defvar Op = 0x33;
defvar Op32 = 0x3b;
defvar OpFp = 0x53;

// ---- Parts of an address. Each is a transform of a symbol, and the fixup for the result. ----

class Part<int variant, string llvm, bit is_relative = 0, bit is_relaxable = 1>
    : WithVariant<variant>, Fixup<is_relative> {
  let Variant = variant;
  let IsPart = 1;
  let Llvm = llvm;
  let IsRelaxable = is_relaxable;
}
def hi : Part<1, "fixup_riscv_hi20">;
def lo : Part<2, "fixup_riscv_lo12_i">;
def store_lo : Part<2, "fixup_riscv_lo12_s">;
def pcrel_hi : Part<3, "fixup_riscv_pcrel_hi20", 1>;
// These two are of the label of the auipc.
def pcrel_lo : Part<4, "fixup_riscv_pcrel_lo12_i%", 1>;
def store_pcrel_lo : Part<4, "fixup_riscv_pcrel_lo12_s%", 1>;
def got_hi : Part<5, "R_RISCV_GOT_HI20">;
def tls_gd_hi : Part<6, "R_RISCV_TLS_GD_HI20", is_relaxable = 0>;
def tls_ie_hi : Part<7, "R_RISCV_TLS_GOT_HI20", is_relaxable = 0>;
def tprel_hi : Part<8, "R_RISCV_TPREL_HI20">;
def tprel_lo : Part<9, "R_RISCV_TPREL_LO12_I">;
def TprelAdd : Part<0, "R_RISCV_TPREL_ADD"> { let Size = 4; }
def call_plt : Part<0, "fixup_riscv_call_plt", 1>;

class Distance<string llvm> : Fixup</*is_relative=*/1> { let Llvm = llvm; let IsRelaxable = 1; }

// ---- Formats ----

class Word32<bits<7> opcode> {
  bits<32> Inst;
  let Inst{6-0} = opcode;
  assert !eq(opcode{1-0}, 3), "the lowest two bits of a major opcode must be set";
}
class WithResult<bits<3> funct3, bits<7> opcode> : Word32<opcode> {
  bits<5> d;
  bits<5> a;
  let Inst{19-7} = {a, funct3, d};
}
class RType<bits<7> funct7, bits<3> funct3, bits<7> opcode> : WithResult<funct3, opcode> {
  bits<5> b;
  let Inst{31-20} = {funct7, b};
}
class R4Type<bits<2> funct2, bits<3> funct3, bits<7> opcode> : WithResult<funct3, opcode> {
  bits<5> b;
  bits<5> c;
  let Inst{31-20} = {c, funct2, b};
}
// An RType whose rs2 is fixed too.
class UnaryType<bits<7> funct7, bits<5> rs2, bits<3> funct3, bits<7> opcode>
    : WithResult<funct3, opcode> {
  let Inst{31-20} = {funct7, rs2};
}
class IType<bits<3> funct3, bits<7> opcode> : WithResult<funct3, opcode> {
  bits<12> b;
  let Inst{31-20} = b;
  list<dag> Fixups = [(lo $b), (pcrel_lo $b), (tprel_lo $b)];
}
class ShiftType<bits<7> funct7, bits<3> funct3, bits<7> opcode> : WithResult<funct3, opcode> {
  bits<6> b;
  let Inst{31-20} = {funct7{6-1}, b};
}
class UType<bits<7> opcode> : Word32<opcode> {
  bits<5> d;
  bits<20> c;
  let Inst{31-7} = {c, d};
}
// In these two $a is an address, and $v is what is stored.
class LoadType<bits<3> funct3, bits<7> opcode> : Word32<opcode> {
  bits<5> d;
  bits<5> a_base;
  bits<12> a_offset;
  let Inst{31-7} = {a_offset, a_base, funct3, d};
  list<dag> Fixups = [(lo $a), (pcrel_lo $a), (tprel_lo $a)];
}
class StoreType<bits<3> funct3, bits<7> opcode> : Word32<opcode> {
  bits<5> v;
  bits<5> a_base;
  bits<12> a_offset;
  let Inst{31-7} = {a_offset{11-5}, v, a_base, funct3, a_offset{4-0}};
  list<dag> Fixups = [(store_lo $a), (store_pcrel_lo $a)];
}
class Fixed<bits<32> word> { bits<32> Inst = word; }
class Steps<list<dag> steps> { list<dag> EncodedAs = steps; }
class Alias<dag step> : Steps<[step]>;

// ---- What only other encodings are made of ----

class Piece<dag outputs, dag inputs> : Instr<outputs, inputs, "">;

def AUIPC : Piece<(outs GPR:$d), (ins uimm20:$c)>, UType<0x17> {
  let Fixups = [(pcrel_hi $c), (got_hi $c), (tls_gd_hi $c), (tls_ie_hi $c)];
}
def JALR_any : Piece<(outs GPR:$d), (ins GPR:$a, simm12:$b)>, IType<0, 0x67>;
// An auipc and a jalr, which have one relocation. LLVM splits the distance between them.
def FAR_JUMP : Piece<(outs GPR:$d), (ins GPR:$t, symbol:$f)> {
  bits<5> d;
  bits<5> t;
  bits<20> f;
  bits<64> Inst = {0b000000000000, t, 0b000, d, 0b1100111, f, t, 0b0010111};
  let Fixups = [(call_plt $f)];
}
def BRANCH_32 : Piece<(outs), (ins cond:$cc, GPR:$a, GPR:$b, bb:$to)> {
  bits<3> cc;
  bits<5> a;
  bits<5> b;
  bits<13> to;
  bits<32> Inst = {to{12}, to{10-5}, b, a, cc, to{4-1}, to{11}, 0b1100011};
  let Fixups = [(Distance<"fixup_riscv_branch"> $to)];
}
foreach form = [0, 1] in
def BRANCH_16_#!if(form, "NE", "EQ") : Piece<(outs), (ins ShortGPR:$a, bb:$to)> {
  bit differs = form;
  bits<3> a;
  bits<9> to;
  bits<16> Inst = {0b11, differs, to{8}, to{4-3}, a, to{7-6}, to{2-1}, to{5}, 0b01};
  let Fixups = [(Distance<"fixup_riscv_rvc_branch"> $to)];
}
def JUMP_32 : Piece<(outs), (ins bb:$to)> {
  bits<21> to;
  bits<32> Inst = {to{20}, to{10-1}, to{11}, to{19-12}, 0b00000, 0b1101111};
  let Fixups = [(Distance<"fixup_riscv_jal"> $to)];
}
def JUMP_16 : Piece<(outs), (ins bb:$to)> {
  bits<12> to;
  bits<16> Inst = {0b101, to{11}, to{4}, to{9-8}, to{10}, to{6}, to{7}, to{3-1}, to{5}, 0b01};
  let Fixups = [(Distance<"fixup_riscv_rvc_jump"> $to)];
}

// encoding.cc makes these. It offers the five above in turn, from the shortest.
def AnyBranch : Format<4>;  // condition, register, register, target
def AnyJump : Format<1>;    // target
def AddThreadPointer : Format<2>;  // register, symbol: an add that the linker may drop
