// What instructions are encoded with. Most have a 16-bit (narrow) and a 32-bit (wide) encoding, and
// their registers and constants decide between the two. So encoding.cc makes most of the bytes.

class Steps<list<dag> steps> { list<dag> EncodedAs = steps; }
class As<dag step> : Steps<[step]>;
// For a multiclass that may be given no code, and then leaves its instructions to the assembler.
class Coded<int opcode, list<dag> steps> : Steps<!if(!lt(opcode, 0), []<dag>, steps)>;

// An instruction with one encoding, in halfwords as the manual shows them.
class OneHalf<bits<16> half> { bits<16> Inst = half; }
class TwoHalves<bits<16> first, bits<16> second> { bits<32> Inst = {second, first}; }
// Its registers are at bits 16, 12, 8 and 0 of the manual's diagram.
class ThreeRegisters<bits<12> first, bits<4> fixed, bits<4> third> {
  bits<4> dst;
  bits<4> a;
  bits<4> b;
  bits<32> Inst = {fixed, dst, third, b, first, a};
}
class Accumulating<bits<4> third, bits<12> first = 0xfb0> : ThreeRegisters<first, 0, third> {
  bits<4> c;
  let Inst{31-28} = c;
}
class LongProduct<bits<12> first, bits<4> third = 0> {
  bits<4> low;
  bits<4> high;
  bits<4> a;
  bits<4> b;
  bits<32> Inst = {low, high, third, b, first, a};
}
class JumpThrough<bits<9> opcode, bits<3> rest> {
  bits<4> f;
  bits<16> Inst = {opcode, f, rest};
}

// The operations of the wide encodings. Without a result, AND, ADD and SUB are TST, CMN and CMP.
// Without a first input, ORR and ORN are MOV and MVN.
defvar OpAnd = 0;
defvar OpBic = 1;
defvar OpOrr = 2;
defvar OpOrn = 3;
defvar OpEor = 4;
defvar OpAdd = 8;
defvar OpAdc = 10;
defvar OpSbc = 11;
defvar OpSub = 13;
defvar OpRsb = 14;

// `s` is the flags if they are set. `b` may be a constant. `shift` is the Code of a ShiftKind.
def AsData : Format<5>;         // operation, s, dst, a, b
def AsShiftedData : Format<7>;  // operation, s, dst, a, b, shift, amount
def AsShift : Format<5>;        // shift, s, dst, a, b
def AsMultiply : Format<4>;     // s, dst, a, b
def AsMoveInBlock : Format<3>;  // the condition that an IT instruction gives it, dst, b
def AsInBlock : Format<1>;      // such a condition alone, which takes no bytes
def AsAnyRegisters : Format<3>; // narrow opcode, dst, b: either may be a high register
def AsWithByte : Format<3>;     // narrow opcode, dst, constant
def AsPlainConstant : Format<4>;  // first halfword, dst, a, a constant of 12 bits, or 16 without a
def AsBitField : Format<5>;     // first halfword, dst, a, lowest bit, width
def AsUnary : Format<4>;        // narrow opcode or 0, wide opcode, dst, a
def AsFrameAddress : Format<2>; // dst, address
def AsAccess : Format<3>;       // first halfword, register, address
def AsWriteback : Format<5>;    // first halfword, whether the step comes first, register, base, step
def AsDual : Format<4>;         // first halfword, two registers, address
def AsMultiple : Format<6>;     // whether it loads, whether it moves its base, base, up to three registers
def AsLiteralLoad : Format<2>;  // dst, label
def AsWholeWord : Format<2>;    // dst, a constant or a symbol
def AsFloatAccess : Format<3>;  // both halfwords, register, address
def AsFloatLiteral : Format<2>; // dst, label
def AsDoubles : Format<2>;      // first halfword, how many from d8 up
// bytes (plus 8 if it acquires or releases), status or nothing for a load, value, pointer
def AsExclusive : Format<4>;
def AsList : Format<2>;         // narrow opcode, a list or one register
def AsIfThen : Format<2>;       // condition, pattern
// A condition may be absent.
def AsNarrowBranch : Format<2>;  // condition, target
def AsWideBranch : Format<2>;    // condition, target
def AsZeroBranch : Format<3>;    // register, condition, target
def AsSetIf : Format<2>;         // dst, condition: the two moves and branches of t1SETCC
def AsCall : Format<1>;          // target

// LLVM fills in each of these.
class Reaching<int size, string llvm, bit is_relative = 1> : Fixup<is_relative> {
  let Size = size;
  let IsPart = 1;
  let Llvm = llvm;
}
def NarrowLiteral : Reaching<2, "fixup_arm_thumb_cp">;
def WideLiteral : Reaching<4, "fixup_t2_ldst_pcrel_12">;
def NarrowJump : Reaching<2, "fixup_arm_thumb_br">;
def NarrowJumpIf : Reaching<2, "fixup_arm_thumb_bcc">;
def JumpIfZero : Reaching<2, "fixup_arm_thumb_cb">;
def WideJump : Reaching<4, "fixup_t2_uncondbranch">;
def WideJumpIf : Reaching<4, "fixup_t2_condbranch">;
def JumpAndLink : Reaching<4, "fixup_arm_thumb_bl">;
def FloatLiteralWord : Reaching<4, "fixup_t2_pcrel_10">;
def LowerHalf : Reaching<4, "fixup_t2_movw_lo16", 0>;
def UpperHalf : Reaching<4, "fixup_t2_movt_hi16", 0>;
def FirstByte : Reaching<2, "fixup_arm_thumb_lower_0_7", 0>;
def SecondByte : Reaching<2, "fixup_arm_thumb_lower_8_15", 0>;
def ThirdByte : Reaching<2, "fixup_arm_thumb_upper_0_7", 0>;
def FourthByte : Reaching<2, "fixup_arm_thumb_upper_8_15", 0>;
