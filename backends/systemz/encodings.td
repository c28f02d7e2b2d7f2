// The instruction formats, under their names in the Principles of Operation. Each takes the opcode
// and then the operands, and is mixed in after Fields:
//
//     def AGR : Tied<...>, Fields, RRE<0xb908, dst, b>;
//
// An address is always $m. An opcode of 0 gives no encoding, and so leaves the instruction to the
// assembler. That is the default in each multiclass.

// The names that operands have.
class Fields {
  bits<8> dst;
  bits<8> a;
  bits<8> b;
  bits<8> v;
  bits<8> n;
  bits<8> new;
  bits<8> first;
  bits<8> last;
  bits<4> cc;
  bits<4> cc_inverse;
  bits<8> sign;
  bits<8> lane;
  bits<64> c;
}
defvar NoOpcodes = !listsplat(0, 20);

class Bytes2<bits<16> opcode, bits<8> rest> {
  bit HasInst = !ne(opcode, 0);
  bits<16> Inst = {opcode{7-0}, rest};
}
class Bytes4<bits<16> opcode, bits<32> all> {
  bit HasInst = !ne(opcode, 0);
  bits<32> Inst = all;
}
class Bytes6<bits<16> opcode, bits<48> all> {
  bit HasInst = !ne(opcode, 0);
  bits<48> Inst = all;
}
// The opcode's two bytes are the first and the last.
class Enclosed<bits<16> opcode, bits<32> rest> : Bytes6<opcode, {opcode{15-8}, rest, opcode{7-0}}>;

// ---- Registers and constants ----

class RR<bits<16> opcode, bits<8> r1, bits<8> r2> : Bytes2<opcode, {r1{3-0}, r2{3-0}}>;
class RRF<bits<16> opcode, bits<8> r1, bits<8> r2, bits<4> third, bits<4> m4 = 0>
    : Bytes4<opcode, {opcode, third, m4, r1{3-0}, r2{3-0}}>;
class RRE<bits<16> opcode, bits<8> r1, bits<8> r2> : RRF<opcode, r1, r2, 0>;
class RI<bits<16> opcode, bits<8> r1, bits<16> i2>
    : Bytes4<opcode, {opcode{11-4}, r1{3-0}, opcode{3-0}, i2}>;
class RIL<bits<16> opcode, bits<8> r1, bits<32> i2>
    : Bytes6<opcode, {opcode{11-4}, r1{3-0}, opcode{3-0}, i2}>;
// It takes one half of $c, whatever the other is.
class RILHalf<bits<16> opcode, bits<8> r1, bits<32> i2> : RIL<opcode, r1, i2> { bit c_is_part = 1; }
class RIE<bits<16> opcode, bits<8> r1, bits<4> third, bits<16> i2, bits<8> more = 0>
    : Enclosed<opcode, {r1{3-0}, third, i2, more}>;

// ---- Addresses ----

class AddressFields {
  bits<4> m_base;
  bits<4> m_index;
  bits<33> m_offset;
}
// These two are RX, RS and SI, and then RXY, RSY and SIY, which differ only in their second byte.
class With12Bits<bits<16> opcode, bits<8> second>
    : AddressFields, Bytes4<opcode, {opcode{7-0}, second, m_base, m_offset{11-0}}> {
  Immediate m_offset_range = UnsignedImmediate<12>;
}
class With20Bits<bits<16> opcode, bits<8> second>
    : AddressFields, Enclosed<opcode, {second, m_base, m_offset{11-0}, m_offset{19-12}}>;
// The one for an instruction that prints these operands.
class SecondByte<string operands> : Fields, AddressFields {
  bits<8> second = !cond(!eq(operands, "$dst, $m") : {dst{3-0}, m_index},
                         !eq(operands, "$a, $m") : {a{3-0}, m_index},
                         !eq(operands, "$v, $m") : {v{3-0}, m_index},
                         !eq(operands, "$dst, $new, $m") : {dst{3-0}, new{3-0}},
                         true : c{7-0});
  bit c_is_part = !eq(operands, "$m, ${c:b}");
}

class RXY<bits<16> opcode, bits<8> r1> : AddressFields, With20Bits<opcode, {r1{3-0}, m_index}>;
class RSY<bits<16> opcode, bits<8> r1, bits<4> third> : With20Bits<opcode, {r1{3-0}, third}>;
class RXE<bits<16> opcode, bits<8> r1>
    : AddressFields, Enclosed<opcode, {r1{3-0}, m_index, m_base, m_offset{11-0}, 0b00000000}>;
class SIL<bits<16> opcode, bits<16> i2>
    : AddressFields, Bytes6<opcode, {opcode, m_base, m_offset{11-0}, i2}>;

// ---- Vectors. The highest bits of their registers' numbers stand together. ----

class VectorFormat<bits<16> opcode, bits<5> v1, bits<5> v2, bits<16> middle, bit high_v3, bits<4> m>
    : Enclosed<opcode, {v1{3-0}, v2{3-0}, middle, m, v1{4}, v2{4}, high_v3, 0}>;
class VRR<bits<16> opcode, bits<8> v1, bits<8> v2, bits<8> v3 = 0, bits<4> m = 0>
    : VectorFormat<opcode, v1{4-0}, v2{4-0}, {v3{3-0}, 0b000000000000}, v3{4}, m>;
class VRI<bits<16> opcode, bits<8> v1, bits<8> v3, bits<16> i2, bits<4> m>
    : VectorFormat<opcode, v1{4-0}, v3{4-0}, i2, 0, m>;
class VRX<bits<16> opcode, bits<8> v1>
    : AddressFields, VectorFormat<opcode, v1{4-0}, {0, m_index}, {m_base, m_offset{11-0}}, 0, 0>;
// Its address is only the number of a lane, which has 2^m bytes.
class VRS<bits<16> opcode, bits<8> r1, bits<8> r3, bits<8> number, bits<4> m>
    : VRI<opcode, r1, r3, {0b00000000, number}, m>;

// ---- Distances, which count halfwords from the instruction's start ----

class Distance<int width, int variant = 0, string specifier = ""> : Fixup</*is_relative=*/1> {
  let Variant = variant;
  let Llvm = "FK_390_PC"#width#"DBL"#specifier#"+2";
}
// The numbers are those of Variant in hooks.h.
defvar ToSymbol = [Distance<32>, Distance<32, 1, "@GOT">, Distance<32, 2, "@INDNTPOFF">];
def through_plt : Distance<32, 5, "@PLT">, WithVariant<5>;

class NearTarget {
  bits<17> to;
  list<dag> Fixups = [(Distance<16> $to)];
}
class FarTarget {
  bits<33> to;
  list<dag> Fixups = [(Distance<32> $to), (through_plt $to)];
}
class RILAddress<bits<16> opcode, bits<8> r1> : AddressFields, RIL<opcode, r1, m_offset{32-1}> {
  list<dag> Fixups = !foreach(fixup, ToSymbol, (fixup $m));
}

// A register, a symbol, and a number to add to that.
def LarlWithOffset : Format<3>;
