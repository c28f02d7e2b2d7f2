// The formats of instructions. Each begins with one word, and any constants follow it: the source's
// first. A format names the source $s and the destination $d.
//
//     15    13 12        8 7       4 3       0
//     |  mode | operation |    s    |    d    |

// The modes. The first six say where the two operands are.
defvar RegisterToRegister = 0;
defvar ConstantToRegister = 1;
defvar MemoryToRegister = 2;
defvar RegisterToMemory = 4;
defvar ConstantToMemory = 5;
defvar MemoryToMemory = 6;
defvar ConditionalMove = 3;  // The operation is the condition.
defvar Vector = 7;

// The operations.
defvar Mov = 1;
defvar MovByte = 2;
defvar Lea = 3;
defvar GetFlags = 4;
defvar PutFlags = 5;
defvar AddLow = 6;
defvar AddCarryLow = 7;
defvar AddHigh = 8;
defvar Sub = 9;
defvar SubBorrow = 10;
defvar Cmp = 11;
defvar And = 12;
defvar Or = 13;
defvar Xor = 14;
defvar Shl = 15;
defvar Shr = 16;
defvar Sar = 17;
defvar Mul = 18;
defvar MulHigh = 19;
defvar DivSigned = 20;
defvar DivUnsigned = 21;
defvar SignExtend = 22;
defvar Set = 23;   // s is a condition.
defvar Jump = 24;  // d is a condition, or 0 for always.
defvar Call = 25;
defvar Return = 26;

// Those of the mode Vector.
defvar VMov = 0;
defvar VLoad = 1;
defvar VStore = 2;
defvar VSplat = 3;
defvar VClear = 4;
defvar VGet = 5;
defvar VPut = 6;
defvar VCmp = 7;
defvar VWhere = 8;  // s is a condition.
defvar VEndWhere = 9;
defvar VLanewise = 10;

// R is a register, I a constant or a symbol, and M memory. The source comes first.
class RR<bits<5> op, bits<3> mode = RegisterToRegister> {
  bits<4> s;
  bits<4> d;
  bits<16> Inst = {mode, op, s, d};
}
class IR<bits<5> op, bits<3> mode = ConstantToRegister> {
  bits<16> s;
  bits<4> d;
  bits<32> Inst = {s, mode, op, 0b0000, d};
}
class MR<bits<5> op, bits<3> mode = MemoryToRegister> {
  bits<4> s_base;
  bits<16> s_offset;
  bits<4> d;
  bits<32> Inst = {s_offset, mode, op, s_base, d};
}
class RM<bits<5> op, bits<3> mode = RegisterToMemory> {
  bits<4> s;
  bits<4> d_base;
  bits<16> d_offset;
  bits<32> Inst = {d_offset, mode, op, s, d_base};
}
class IM<bits<5> op, bits<3> mode = ConstantToMemory> {
  bits<16> s;
  bits<4> d_base;
  bits<16> d_offset;
  bits<48> Inst = {d_offset, s, mode, op, 0b0000, d_base};
}
class MM<bits<5> op, bits<3> mode = MemoryToMemory> {
  bits<4> s_base;
  bits<16> s_offset;
  bits<4> d_base;
  bits<16> d_offset;
  bits<48> Inst = {d_offset, s_offset, mode, op, s_base, d_base};
}

class CMovFormat<bits<3> mode = ConditionalMove> {
  bits<5> cc;
  bits<4> s;
  bits<4> d;
  bits<16> Inst = {mode, cc, s, d};
}
class LaneFormat<bits<5> op, bits<3> mode = Vector> {
  bits<3> lane;
  bits<4> s;
  bits<4> d;
  bits<32> Inst = {0b0000000000000, lane, mode, op, s, d};
}
// Its second word has the scalar operation for each lane, and the left operand.
class LanewiseFormat<bits<8> scalar, bits<5> op = VLanewise, bits<3> mode = Vector> {
  bits<8> a;
  bits<4> s;
  bits<4> d;
  bits<32> Inst = {scalar, a, mode, op, s, d};
}

// A jump holds its target's address, and not the distance to it.
def Absolute : Fixup;
