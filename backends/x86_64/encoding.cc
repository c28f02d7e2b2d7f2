// The bytes of the formats in encodings.td.
//
//     [prefixes] [REX] opcode [ModRM [SIB] [displacement]] [immediate]
//
// A VEX prefix takes the place of all before the opcode's last byte, and names one more register.
//
// Where an instruction has several encodings, it gets the one that LLVM's assembler gives its text.

#include <bit>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "chaindag/emit/code_bytes.h"
#include "hooks.h"

namespace chaindag::x86_64 {
namespace {

using Arguments = absl::Span<const Operand>;

// What a code holds above its opcode.
enum Flag : uint64_t {
  kSize16 = 1ULL << 32,
  kSize64 = 1ULL << 33,
  kByteReg = 1ULL << 34,
  kByteRm = 1ULL << 35,
  kImm8 = 1ULL << 36,
  kLock = 1ULL << 37,
  kInFs = 1ULL << 38,
  kSize256 = 1ULL << 39,
  kAsVex = 1ULL << 40,
  kSwaps = 1ULL << 41,
  kReverses = 1ULL << 42,
};

// The bits of a REX prefix. kRexAlone alone makes registers 4 to 7 the low bytes of %rsp to %rdi.
enum Rex : uint8_t { kRexB = 1, kRexX = 2, kRexR = 4, kRexW = 8, kRexAlone = 0x40 };
// The top two bits of a ModRM byte.
enum Mode : uint8_t { kNoDisplacement, kDisplacement8, kDisplacement32, kInRegister };
// As the low bits of a base, these two mean other things.
constexpr unsigned kHasSib = 4;
constexpr unsigned kNoBase = 5;
constexpr unsigned kNoIndexRegister = 4;
constexpr uint8_t kEscape = 0x0f;

bool FitsIn(int64_t value, unsigned bits) { return value == SignExtend(value, bits); }
bool IsNumber(const Operand& operand) { return operand.kind == Operand::Kind::kImmediate; }

class Encoder {
 public:
  Encoder(CodeBytes& out, uint64_t code) : out_(out), code_(code) {}

  void Bytes() {
    for (unsigned left = NumBytes(Opcode()); left > 0; --left)
      out_.Byte(Opcode() >> 8 * (left - 1));
  }

  void ModRm(const Operand& reg, Arguments rm, unsigned immediate_size = 0) {
    const unsigned number = Field(reg);
    const uint8_t rex = RexOf(number, rm) | (reg.is_physical() ? RexOfByte(kByteReg, number) : 0);
    Start(rex);
    Operands(number, rm, immediate_size, rex != 0);
  }

  void ModRmImm(const Operand& reg, Operand immediate, Arguments rm) {
    constexpr uint8_t kArithmetic = 0x80, kMultiply = 0x68, kShift = 0xc0, kTest = 0xf6;
    const uint32_t family = Opcode() & ~1U;  // The lowest bit tells a byte from the other sizes.
    unsigned size = ImmediateSize();
    const bool is_number = IsNumber(immediate);
    if (family == kShift && is_number && immediate.imm == 1) {
      code_ += 0x10;
      return ModRm(reg, rm);
    }
    if ((family == kArithmetic || family == kMultiply) && size > 1 && is_number &&
        Fits(immediate.imm, size) && FitsIn(SignExtend(immediate.imm, 8 * size), 8)) {
      immediate.imm = SignExtend(immediate.imm, 8);
      code_ += 2;
      size = 1;
    } else if ((family == kArithmetic || family == kTest) && rm.size() == 1 &&
               rm[0].is_physical() && rm[0].phys() == RAX) {
      code_ += (family == kTest ? 0xa8 : 8 * Field(reg) + 4) - uint64_t{family};
      Start(Has(kSize64) ? kRexW : 0);
      return Immediate(immediate, size);
    }
    ModRm(reg, rm, size);
    Immediate(immediate, size);
  }

  void InOpcode(const Operand& reg) {
    const unsigned number = out_.NumberOf(reg);
    code_ += number & 7;
    Start((Has(kSize64) ? kRexW : 0) | (number >= 8 ? kRexB : 0));
  }

  void InOpcodeImm(const Operand& reg, const Operand& immediate) {
    InOpcode(reg);
    Immediate(immediate, Has(kSize64) ? 8 : 4);
  }

  // An immediate that is a register is a fourth operand.
  void Vex(const Operand& reg, const Operand& source, Arguments rm, const Operand* immediate) {
    unsigned number = Field(reg);
    unsigned second = Field(source);
    Operand moved;
    if (rm.size() == 1 && out_.NumberOf(rm[0]) >= 8) {
      if (Has(kSwaps) && second < 8) {
        second = out_.NumberOf(rm[0]);
        moved = source;
      } else if (Has(kReverses) && number < 8) {
        ++code_;
        number = out_.NumberOf(rm[0]);
        moved = reg;
      }
      if (!moved.is_none()) rm = {&moved, 1};
    }
    StartVex(RexOf(number, rm), second);
    Operands(number, rm, immediate != nullptr ? 1 : 0, /*has_rex=*/false);
    if (immediate == nullptr) return;
    immediate->is_physical() ? out_.Byte(out_.NumberOf(*immediate) << 4) : Immediate(*immediate, 1);
  }

  void Sse(const Operand& reg, const Operand& source, Arguments rm, const Operand* immediate) {
    if (Has(kAsVex)) return Vex(reg, source, rm, immediate);
    ModRm(reg, rm, immediate != nullptr ? 1 : 0);
    if (immediate != nullptr) Immediate(*immediate, 1);
  }

  // The operands are a register, the mask, a base, a vector of indices, and their scale.
  void Gather(Arguments operands) {
    const unsigned number = out_.NumberOf(operands[0]);
    const unsigned base = out_.NumberOf(operands[2]);
    const unsigned index = out_.NumberOf(operands[3]);
    const auto scale = static_cast<uint64_t>(operands[4].imm);
    if (!std::has_single_bit(scale) || scale > 8) out_.Fail("a gather's scale is 1, 2, 4 or 8");
    StartVex(RexOf(number, operands.subspan(2, 1)) | (index >= 8 ? kRexX : 0),
             out_.NumberOf(operands[1]));
    Triple((base & 7) == kNoBase ? kDisplacement8 : kNoDisplacement, number, kHasSib);
    Triple(std::countr_zero(scale), index, base);
    if ((base & 7) == kNoBase) out_.Byte(0);
  }

 private:
  static unsigned NumBytes(uint32_t opcode) { return (std::bit_width(opcode | 1U) + 7) / 8; }
  uint32_t Opcode() const { return static_cast<uint32_t>(code_); }
  bool Has(Flag flag) const { return (code_ & flag) != 0; }
  unsigned Field(const Operand& reg) { return IsNumber(reg) ? reg.imm & 7 : out_.NumberOf(reg); }

  unsigned ImmediateSize() const { return Has(kImm8) || Has(kByteRm) ? 1 : Has(kSize16) ? 2 : 4; }
  // A 64-bit operation extends the sign of its four bytes. Others take either reading.
  bool Fits(int64_t value, unsigned size) const {
    return FitsIn(value, 8 * size) ||
           ((size != 4 || !Has(kSize64)) && value >= 0 && FitsIn(value >> 1, 8 * size));
  }

  uint8_t RexOfByte(Flag flag, unsigned number) const {
    return Has(flag) && number >= 4 ? kRexAlone : 0;
  }
  uint8_t RexOf(unsigned reg, Arguments rm) {
    const uint8_t rex = (Has(kSize64) ? kRexW : 0) | (reg >= 8 ? kRexR : 0);
    if (rm.size() == 1) {
      const unsigned number = out_.NumberOf(rm[0]);
      return rex | (number >= 8 ? kRexB : 0) | RexOfByte(kByteRm, number);
    }
    const auto is_high = [&](const Operand& part) {
      return !part.is_none() && out_.NumberOf(part) >= 8;
    };
    return rex | (is_high(rm[kBase]) ? kRexB : 0) | (is_high(rm[kIndex]) ? kRexX : 0);
  }

  // All up to the end of the opcode. A prefix that is part of that comes before REX.
  void Start(uint8_t rex) {
    if (Has(kInFs)) out_.Byte(0x64);
    if (Has(kSize16)) out_.Byte(0x66);
    if (Has(kLock)) out_.Byte(0xf0);
    unsigned left = NumBytes(Opcode());
    if (left > 1 && Opcode() >> 8 * (left - 1) != kEscape) out_.Byte(Opcode() >> 8 * --left);
    if (rex != 0) out_.Byte(kRexAlone | rex);
    while (left > 0) out_.Byte(Opcode() >> 8 * --left);
  }

  // The same with a VEX prefix, which has a short form for the first map of opcodes.
  void StartVex(unsigned rex, unsigned source) {
    const uint32_t escapes = Opcode() >> 8;
    const unsigned map = (escapes & 0xffff) == 0x0f38 ? 2 : (escapes & 0xffff) == 0x0f3a ? 3 : 1;
    if (map == 1 && (escapes & 0xff) != kEscape) out_.Fail("Vex takes no such opcode");
    const unsigned prefix = escapes >> (map == 1 ? 8 : 16);
    const unsigned implied = prefix == 0x66 ? 1 : prefix == 0xf3 ? 2 : prefix == 0xf2 ? 3 : 0;
    const unsigned last = (~source & 15) << 3 | (Has(kSize256) ? 4 : 0) | implied;
    if (map == 1 && (rex & (kRexW | kRexX | kRexB)) == 0) {
      out_.Byte(0xc5);
      out_.Byte((~rex & kRexR) << 5 | last);
    } else {
      out_.Byte(0xc4);
      out_.Byte((~rex & 7) << 5 | map);
      out_.Byte((rex & kRexW) << 4 | last);
    }
    out_.Byte(Opcode());
  }

  // A ModRM byte, or a SIB byte.
  void Triple(unsigned top, unsigned middle, unsigned low) {
    out_.Byte(top << 6 | (middle & 7) << 3 | (low & 7));
  }

  void Operands(unsigned reg, Arguments rm, unsigned immediate_size, bool has_rex) {
    if (rm.size() == 1) return Triple(kInRegister, reg, out_.NumberOf(rm[0]));
    const Operand& displacement = rm[kDisplacement];
    const bool has_base = !rm[kBase].is_none();
    const bool has_index = !rm[kIndex].is_none();
    if (!has_base && !has_index && !IsNumber(displacement)) {
      Triple(kNoDisplacement, reg, kNoBase);
      return RelativeDisplacement(displacement, reg, immediate_size, has_rex);
    }
    const unsigned base = has_base ? out_.NumberOf(rm[kBase]) & 7 : kNoBase;
    const bool is_short = has_base && IsNumber(displacement) && FitsIn(displacement.imm, 8);
    const bool is_absent = is_short && displacement.imm == 0 && base != kNoBase;
    const Mode mode = !has_base || is_absent ? kNoDisplacement
                      : is_short             ? kDisplacement8
                                             : kDisplacement32;
    if (has_base && !has_index && base != kHasSib) {
      Triple(mode, reg, base);
    } else {
      const unsigned index = has_index ? out_.NumberOf(rm[kIndex]) : kNoIndexRegister;
      if (has_index && (index == kNoIndexRegister || rm[kIndex].detail > 3))
        out_.Fail("no address has this index");
      Triple(mode, reg, kHasSib);
      Triple(has_index ? rm[kIndex].detail : 0, index, base);
    }
    if (is_short && !is_absent) out_.Byte(displacement.imm);
    if (!is_short) Signed32Bits(displacement);
  }

  void Signed32Bits(const Operand& constant) {
    if (IsNumber(constant)) {
      if (!FitsIn(constant.imm, 32))
        out_.Fail(absl::StrCat(constant.imm, " does not fit in 4 bytes"));
      return out_.Number(constant.imm, 4);
    }
    if (constant.detail != kAddress && constant.detail != kThreadOffset) return RefuseVariant();
    out_.Refer(constant.detail == kAddress ? Signed32 : ThreadOffset, constant);
  }

  // The linker can rewrite a move, a test, a call, a jump, or arithmetic into a register.
  bool MayBeRewritten(unsigned reg) const {
    const bool is_branch = Opcode() == 0xff && (reg == 2 || reg == 4);
    return !Has(kSize16) && (is_branch || Opcode() == 0x8b || Opcode() == 0x8d ||
                             Opcode() == 0x85 || (Opcode() & ~0x38U) == 0x03);
  }

  // It counts from the end of the instruction.
  void RelativeDisplacement(Operand symbol, unsigned reg, unsigned immediate_size, bool has_rex) {
    const bool is_relaxed = symbol.imm == 0 && MayBeRewritten(reg);
    symbol.imm -= immediate_size;
    switch (symbol.detail) {
      case kAddress:
        return out_.Refer(Relative32, symbol);
      case kGotEntry:
        return out_.Refer(!is_relaxed ? Got : has_rex ? GotRelaxedRex : GotRelaxed, symbol);
      case kThreadGotEntry:
        return out_.Refer(ThreadGot, symbol);
      case kTlsDescriptor:
        return out_.Refer(TlsDescriptor, symbol);
      default:
        return RefuseVariant();
    }
  }

  void Immediate(const Operand& immediate, unsigned size) {
    if (IsNumber(immediate)) {
      if (!Fits(immediate.imm, size))
        out_.Fail(absl::StrCat(immediate.imm, " does not fit in ", size, " bytes"));
      return out_.Number(immediate.imm, size);
    }
    if (size == 4 && Has(kSize64)) return Signed32Bits(immediate);
    if (size < 4 || immediate.detail != kAddress) return RefuseVariant();
    out_.Refer(size == 4 ? Unsigned32 : Absolute64, immediate);
  }

  void RefuseVariant() { out_.Fail("no relocation suits this use of a symbol"); }

  CodeBytes& out_;
  uint64_t code_;
};

void Branch(CodeBytes& out, uint32_t opcode, FixupId fixup, const Operand& target) {
  if (target.detail != kAddress) out.Fail("no relocation suits this use of a symbol");
  Encoder(out, opcode).Bytes();
  // Only the very start of a function has an entry in the PLT.
  out.Refer(fixup == Near32 && target.imm != 0 ? Relative32 : fixup, target);
}

}  // namespace

void Emission::Encode(CodeBytes& out, uint8_t format, Arguments arguments) const {
  const Operand& first = arguments[0];
  Encoder encoder(out, first.imm);
  switch (format) {
    case Bytes:
      return encoder.Bytes();
    case ModRm:
      return encoder.ModRm(arguments[1], arguments.subspan(2));
    case ModRmImm:
      return encoder.ModRmImm(arguments[1], arguments[2], arguments.subspan(3));
    case ModRmIf:
      return Encoder(out, first.imm + out.NumberOf(arguments[1]))
          .ModRm(arguments[2], arguments.subspan(3));
    case InOpcode:
      return encoder.InOpcode(arguments[1]);
    case InOpcodeImm:
      return encoder.InOpcodeImm(arguments[1], arguments[2]);
    case Vex:
      return encoder.Vex(arguments[1], arguments[2], arguments.subspan(3), nullptr);
    case VexImm:
      return encoder.Vex(arguments[1], arguments[2], arguments.subspan(4), &arguments[3]);
    case Sse:
      return encoder.Sse(arguments[1], arguments[2], arguments.subspan(3), nullptr);
    case SseImm:
      return encoder.Sse(arguments[1], arguments[2], arguments.subspan(4), &arguments[3]);
    case Gather:
      return encoder.Gather(arguments.subspan(1));
    case Call:
      return Branch(out, 0xe8, Near32, first);
    case Jump:
      Branch(out, 0xeb, Near8, first);
      out.Otherwise();
      return Branch(out, 0xe9, Near32, first);
    default:
      Branch(out, 0x70 + out.NumberOf(first), Near8, arguments[1]);
      if (format == SkipIf) return;
      out.Otherwise();
      return Branch(out, 0x0f80 + out.NumberOf(first), Near32, arguments[1]);
  }
}

}  // namespace chaindag::x86_64
