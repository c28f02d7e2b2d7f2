// The bytes of the formats in encodings.td. An instruction is narrow wherever LLVM's assembler
// makes its text so. Most narrow encodings reach only r0 to r7, the *low* registers.

#include <bit>
#include <cstdint>
#include <optional>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "chaindag/emit/code_bytes.h"
#include "hooks.h"

namespace chaindag::thumb {
namespace {

using Arguments = absl::Span<const Operand>;

// The numbers are those of encodings.td.
enum Operation : uint8_t {
  kAnd,
  kBic,
  kOrr,
  kOrn,
  kEor,
  kAdd = 8,
  kAdc = 10,
  kSbc,
  kSub = 13,
  kRsb
};
enum Shift : uint8_t { kLsl, kLsr, kAsr, kRor };

constexpr unsigned kSp = 13;
constexpr unsigned kAbsent = 15;
constexpr uint16_t kPush = 0xb400;

bool AreLow(auto... registers) { return ((registers < 8) && ...); }

// The twelve bits that stand for a byte which is rotated or repeated.
std::optional<unsigned> Modified(uint32_t word) {
  if (word <= 0xff) return word;
  if (word == (word & 0xff) * 0x00010001) return 0x100 | (word & 0xff);
  if (word == (word & 0xff00) * 0x00010001) return 0x200 | (word >> 8 & 0xff);
  if (word == (word & 0xff) * 0x01010101) return 0x300 | (word & 0xff);
  const int rotation = std::countl_zero(word) + 8;
  const uint32_t byte = std::rotl(word, rotation);
  return byte <= 0xff ? std::optional(rotation << 7 | (byte & 0x7f)) : std::nullopt;
}

// The narrow encoding of `dst = dst op b`, or 0.
uint16_t TiedCode(unsigned operation) {
  switch (operation) {
    case kAnd:
      return 0x4000;
    case kEor:
      return 0x4040;
    case kAdc:
      return 0x4140;
    case kSbc:
      return 0x4180;
    case kOrr:
      return 0x4300;
    case kBic:
      return 0x4380;
    default:
      return 0;
  }
}

class Encoder {
 public:
  Encoder(CodeBytes& out, const Processor& processor, bool is_in_block)
      : out_(out), processor_(processor), is_in_block_(is_in_block) {}

  void Data(unsigned operation, bool s, unsigned d, unsigned a, const Operand& b) {
    if (!b.is_register()) return DataWithConstant(operation, s, d, a, Constant(b));
    if (const uint16_t narrow = NarrowData(operation, s, d, a, Number(b))) return Narrow(narrow);
    ShiftedData(operation, s, d, a, Number(b), kLsl, 0);
  }

  void ShiftedData(unsigned operation, bool s, unsigned d, unsigned a, unsigned b, unsigned shift,
                   unsigned amount) {
    Wide(0xea00 | operation << 5 | unsigned{s} << 4 | a, Split(amount) | d << 8 | shift << 4 | b);
  }

  void Shifted(unsigned shift, bool s, unsigned d, unsigned a, const Operand& by) {
    const bool may_be_narrow = SuitsNarrow(s) && AreLow(d, a);
    if (!by.is_register()) {
      const unsigned amount = Within(by, 1, 31);
      if (may_be_narrow && shift != kRor) return Narrow(shift << 11 | amount << 6 | a << 3 | d);
      return ShiftedData(kOrr, s, d, kAbsent, a, shift, amount);
    }
    constexpr uint16_t kNarrowCodes[] = {0x4080, 0x40c0, 0x4100, 0x41c0};
    const unsigned b = Number(by);
    if (may_be_narrow && d == a && AreLow(b)) return Narrow(kNarrowCodes[shift] | b << 3 | d);
    Wide(0xfa00 | shift << 5 | unsigned{s} << 4 | a, 0xf000 | d << 8 | b);
  }

  void Multiply(bool s, unsigned d, unsigned a, unsigned b) {
    if (SuitsNarrow(s) && AreLow(a, b) && (d == a || d == b))
      return Narrow(0x4340 | (d == a ? b : a) << 3 | d);
    if (s) out_.Fail("only a narrow multiplication sets the flags");
    Wide(0xfb00 | a, 0xf000 | d << 8 | b);
  }

  void AnyRegisters(uint16_t code, unsigned d, unsigned b) { Narrow(WithAnyRegisters(code, d, b)); }
  void WithByte(uint16_t code, unsigned d, const Operand& byte) {
    if (!AreLow(d)) out_.Fail("it takes only a low register");
    Narrow(code | d << 8 | Within(byte, 0, 255));
  }

  void PlainConstant(uint16_t code, unsigned d, unsigned a, const Operand& constant) {
    const unsigned value = Within(constant, 0, a == kAbsent ? 0xffff : 0xfff);
    if (a != kAbsent) return WithTwelveBits(code | a, d, value);
    Baseline(code | value >> 12 | (value >> 11 & 1) << 10,
             (value >> 8 & 7) << 12 | d << 8 | (value & 0xff));
  }

  // movw and movt, or on ARMv6-M a move and three additions of bytes with shifts between.
  void WholeWord(unsigned d, const Operand& value) {
    const bool is_symbol = value.kind == Operand::Kind::kSymbol;
    const uint32_t word = is_symbol ? 0 : Constant(value);
    if (processor_.has_baseline()) {
      for (const auto& [code, fixup, shift] :
           {std::tuple(0xf240, LowerHalf, 0), std::tuple(0xf2c0, UpperHalf, 16)}) {
        is_symbol ? out_.Refer(fixup, value, Halves(code, d << 8))
                  : PlainConstant(code, d, kAbsent, Imm(word >> shift & 0xffff));
      }
      return;
    }
    int shift = 24;
    for (const FixupId fixup : {FourthByte, ThirdByte, SecondByte, FirstByte}) {
      if (shift != 24) Shifted(kLsl, /*s=*/true, d, d, Imm(8));
      const uint16_t code = shift == 24 ? 0x2000 : 0x3000;
      is_symbol ? out_.Refer(fixup, value, code | d << 8)
                : WithByte(code, d, Imm(word >> shift & 0xff));
      shift -= 8;
    }
  }

  // `code` is both halfwords. A double's number is that of its lower single.
  void FloatAccess(uint32_t code, unsigned t, Arguments address) {
    const int32_t offset = Within(address[kDisplacement], -1020, 1020);
    if (offset % 4 != 0 || !address[kIndex].is_none()) out_.Fail("no address has this form");
    Wide(code >> 16 | (offset >= 0 ? 0x80 : 0) | (t & 1) << 6 | Number(address[kBase]),
         (code & 0xffff) | (t >> 1) << 12 | std::abs(offset) / 4);
  }
  void FloatLiteral(unsigned d, const Operand& label) {
    out_.Refer(FloatLiteralWord, label, Halves(0xed1f | (d & 1) << 6, 0x0a00 | (d >> 1) << 12));
  }
  void Doubles(uint16_t code, const Operand& count) {
    Wide(code, 0x8b00 | 2 * Within(count, 1, 8));
  }

  void BitField(uint16_t code, unsigned d, unsigned a, const Operand& low, const Operand& width) {
    const unsigned lowest = Within(low, 0, 31);
    Wide(code | a, Split(lowest) | d << 8 | (Within(width, 1, 32 - lowest) - 1));
  }

  // Some wide codes name the input twice, and leave its first place 0.
  void Unary(uint16_t narrow, uint32_t wide, unsigned d, unsigned a) {
    if (narrow != 0 && AreLow(d, a)) return Narrow(narrow | a << 3 | d);
    Wide(wide >> 16 | a, (wide & 0xffff) | d << 8 | a);
  }

  // In `code`, bit 8 extends the sign, bits 6 and 5 are the size's logarithm, and bit 4 loads.
  void Access(uint16_t code, unsigned t, Arguments address) {
    const unsigned base = Number(address[kBase]);
    const unsigned size = code >> 5 & 3;
    const bool is_signed = (code & 0x100) != 0;
    const unsigned loads = code >> 4 & 1;
    if (!address[kIndex].is_none()) {
      constexpr uint16_t kPlain[] = {0x5400, 0x5200, 0x5000}, kSigned[] = {0x5600, 0x5e00, 0};
      const unsigned index = Number(address[kIndex]), shift = address[kIndex].detail;
      if (shift > 3 || address[kDisplacement].imm != 0) out_.Fail("no address has this form");
      if (!AreLow(t, base, index) || shift != 0)
        return Wide(code | base, t << 12 | shift << 4 | index);
      return Narrow((is_signed ? kSigned[size] : kPlain[size] | loads << 11) | index << 6 |
                    base << 3 | t);
    }
    const int64_t offset = Within(address[kDisplacement], -255, 4095);
    if (offset < 0) return Wide(code | base, t << 12 | 0xc00 | -offset);
    const unsigned scaled = offset >> size;
    if (AreLow(t) && !is_signed && scaled << size == offset) {
      constexpr uint16_t kCodes[] = {0x7000, 0x8000, 0x6000};
      if (AreLow(base) && scaled < 32)
        return Narrow(kCodes[size] | loads << 11 | scaled << 6 | base << 3 | t);
      if (base == kSp && size == 2 && scaled < 256)
        return Narrow(0x9000 | loads << 11 | t << 8 | scaled);
    }
    Wide(code | 0x80 | base, t << 12 | offset);
  }

  void Writeback(uint16_t code, bool is_first, unsigned t, unsigned base, const Operand& by) {
    const int64_t step = Within(by, -255, 255);
    if (t == base) out_.Fail("an access cannot move the register that it loads or stores");
    Wide(code | base, t << 12 | (is_first ? 0xd00 : 0x900) | (step < 0 ? -step : 0x200 | step));
  }

  void Dual(uint16_t code, unsigned first, unsigned second, Arguments address) {
    const int32_t offset = Within(address[kDisplacement], -1020, 1020);
    if (offset % 4 != 0 || !address[kIndex].is_none()) out_.Fail("no address has this form");
    Wide(code | (offset >= 0 ? 0x80 : 0) | Number(address[kBase]),
         first << 12 | second << 8 | std::abs(offset) / 4);
  }

  void Multiple(bool loads, bool moves_base, unsigned base, Arguments registers) {
    unsigned list = 0;
    for (const Operand& reg : registers) list |= reg.is_none() ? 0 : 1U << Number(reg);
    if (AreLow(base) && list <= 0xff && (moves_base || (loads && (list >> base & 1) != 0)))
      return Narrow(0xc000 | unsigned{loads} << 11 | base << 8 | list);
    if (moves_base) out_.Fail("it takes low registers");
    Wide(0xe880 | unsigned{loads} << 4 | base, list);
  }

  void LiteralLoad(unsigned d, const Operand& label) {
    AreLow(d) ? out_.Refer(NarrowLiteral, label, 0x4800 | d << 8)
              : out_.Refer(WideLiteral, label, Halves(0xf85f, d << 12));
  }

  // `kind` is the number of bytes, plus 8 if it acquires or releases.
  void Exclusive(unsigned kind, unsigned status, unsigned value, unsigned pointer) {
    const unsigned first = (status == kAbsent ? 0xe850 : 0xe840) | pointer;
    if (kind == 4) return Baseline(first, value << 12 | status << 8);
    Baseline(first | 0x80, value << 12 | 0xf40 | (kind & 8) << 4 | (kind & 6) << 3 | status);
  }

  // A narrow push may name lr too, and a narrow pop pc.
  void List(uint16_t code, const Operand& which) {
    const bool pushes = code == kPush;
    const unsigned list = which.is_register() ? 1U << Number(which) : Within(which, 1, 0xffff);
    const unsigned extra = pushes ? 0x4000 : 0x8000;
    if ((list & ~extra) <= 0xff) return Narrow(code | (list > 0xff ? 0x100 : 0) | (list & 0xff));
    if (!std::has_single_bit(list)) return Wide(pushes ? 0xe92d : 0xe8bd, list);
    Wide(pushes ? 0xf84d : 0xf85d, std::countr_zero(list) << 12 | (pushes ? 0xd04 : 0xb04));
  }

  // Each further member has the lowest bit of its condition in the mask, and a 1 follows the last.
  void IfThen(unsigned condition, const Operand& members) {
    unsigned code = 0xbf00 | condition << 4, bit = 8;
    for (unsigned pattern = Within(members, 1, 15); pattern > 1; pattern >>= 1, bit >>= 1)
      code |= ((pattern ^ condition) & 1) * bit;
    Narrow(code | bit);
  }

  void NarrowBranch(unsigned condition, const Operand& to) {
    condition == kAbsent ? out_.Refer(NarrowJump, to, 0xe000)
                         : out_.Refer(NarrowJumpIf, to, 0xd000 | condition << 8);
  }
  void WideBranch(unsigned condition, const Operand& to) {
    condition == kAbsent ? out_.Refer(WideJump, to, Halves(0xf000, 0x9000))
                         : out_.Refer(WideJumpIf, to, Halves(0xf000 | condition << 6, 0x8000));
  }
  void ZeroBranch(unsigned a, unsigned condition, const Operand& to) {
    if (!AreLow(a) || condition > 1) out_.Fail("it takes a low register, and eq or ne");
    out_.Refer(JumpIfZero, to, 0xb100 | condition << 11 | a);
  }
  // Each branch skips a fixed number of halfwords, and holds one less.
  void SetIf(unsigned d, unsigned condition) {
    Narrow(0xd001 | condition << 8);
    WithByte(0x2000, d, Imm(0));
    Narrow(0xe000);
    WithByte(0x2000, d, Imm(1));
  }
  void Call(const Operand& to) { out_.Refer(JumpAndLink, to, Halves(0xf000, 0xd000)); }

  // Of a register or a condition.
  unsigned Number(const Operand& operand) {
    return operand.is_none() ? kAbsent : out_.NumberOf(operand);
  }
  int32_t Within(const Operand& constant, int64_t least, int64_t greatest) {
    if (constant.kind == Operand::Kind::kImmediate && constant.imm >= least &&
        constant.imm <= greatest)
      return static_cast<int32_t>(constant.imm);
    out_.Fail(absl::StrCat("it takes a number from ", least, " to ", greatest));
    return static_cast<int32_t>(least);
  }

 private:
  static uint32_t Halves(unsigned first, unsigned second) { return second << 16 | first; }
  // Five bits, in the two places that a wide encoding has for them.
  static unsigned Split(unsigned amount) { return (amount >> 2) << 12 | (amount & 3) << 6; }
  static uint16_t WithAnyRegisters(uint16_t code, unsigned d, unsigned b) {
    return code | (d & 8) << 4 | b << 3 | (d & 7);
  }

  void Narrow(unsigned code) { out_.Number(code, 2); }
  void Wide(unsigned first, unsigned second) {
    if (!processor_.is_thumb2) out_.Fail("only Thumb-2 has an encoding for these operands");
    Baseline(first, second);
  }
  // A wide instruction that ARMv8-M's baseline has too.
  void Baseline(unsigned first, unsigned second) { out_.Number(Halves(first, second), 4); }
  void WithTwelveBits(unsigned first, unsigned d, unsigned bits) {
    Wide(first | (bits >> 11) << 10, (bits >> 8 & 7) << 12 | d << 8 | (bits & 0xff));
  }
  uint32_t Constant(const Operand& constant) { return Within(constant, INT32_MIN, UINT32_MAX); }

  // Narrow arithmetic sets the flags outside an IT block, and leaves them alone inside one.
  bool SuitsNarrow(bool s) const { return s != is_in_block_; }

  // 0 if there is none.
  uint16_t NarrowData(unsigned operation, bool s, unsigned d, unsigned a, unsigned b) const {
    if (d == kAbsent && operation == kSub)
      return AreLow(a, b) ? 0x4280 | b << 3 | a : WithAnyRegisters(0x4500, a, b);
    if (d == kAbsent) return operation == kAnd && AreLow(a, b) ? 0x4200 | b << 3 | a : 0;
    if (SuitsNarrow(s) && AreLow(d, b)) {
      if (a == kAbsent) return operation == kOrn ? 0x43c0 | b << 3 | d : 0;
      if (AreLow(a) && (operation == kAdd || operation == kSub))
        return (operation == kAdd ? 0x1800 : 0x1a00) | b << 6 | a << 3 | d;
      const bool commutes = operation != kSbc && operation != kBic;
      if (TiedCode(operation) != 0 && AreLow(a) && (d == a || (d == b && commutes)))
        return TiedCode(operation) | (d == a ? b : a) << 3 | d;
    }
    const bool adds_in_place = operation == kAdd && !s && (d == a || d == b);
    return adds_in_place ? WithAnyRegisters(0x4400, d, d == a ? b : a) : 0;
  }

  uint16_t NarrowWithConstant(unsigned operation, bool s, unsigned d, unsigned a,
                              uint32_t b) const {
    const bool adds = operation == kAdd, adds_or_subtracts = adds || operation == kSub;
    if (d == kAbsent) return operation == kSub && AreLow(a) && b <= 255 ? 0x2800 | a << 8 | b : 0;
    if (a == kSp && !s && b % 4 == 0) {
      if (d == kSp && adds_or_subtracts && b <= 508) return (adds ? 0xb000 : 0xb080) | b / 4;
      if (AreLow(d) && adds && b <= 1020) return 0xa800 | d << 8 | b / 4;
    }
    if (!SuitsNarrow(s) || !AreLow(d) || b > 255) return 0;
    if (a == kAbsent) return operation == kOrr ? 0x2000 | d << 8 | b : 0;
    if (!AreLow(a)) return 0;
    if (operation == kRsb && b == 0) return 0x4240 | a << 3 | d;
    if (adds_or_subtracts && b <= 7) return (adds ? 0x1c00 : 0x1e00) | b << 6 | a << 3 | d;
    return adds_or_subtracts && d == a ? (adds ? 0x3000 : 0x3800) | d << 8 | b : 0;
  }

  // False if no encoding holds the constant.
  bool TryWithConstant(unsigned operation, bool s, unsigned d, unsigned a, uint32_t b) {
    const std::optional<unsigned> modified = Modified(b);
    const bool is_plain = !s && d != kAbsent;
    if (const uint16_t narrow = NarrowWithConstant(operation, s, d, a, b)) {
      Narrow(narrow);
    } else if (is_plain && operation == kOrr && a == kAbsent && b > 0xff && b <= 0xffff &&
               processor_.has_baseline()) {
      PlainConstant(0xf240, d, a, Imm(b));
    } else if (modified) {
      WithTwelveBits(0xf000 | operation << 5 | unsigned{s} << 4 | a, d, *modified);
    } else if (is_plain && (operation == kAdd || operation == kSub) && b <= 0xfff) {
      WithTwelveBits((operation == kAdd ? 0xf200 : 0xf2a0) | a, d, b);
    } else {
      return false;
    }
    return true;
  }

  // As in the assembler, the opposite operation may serve with the opposite constant.
  void DataWithConstant(unsigned operation, bool s, unsigned d, unsigned a, uint32_t b) {
    const bool is_sum = operation == kAdd || operation == kSub;
    const unsigned opposite = is_sum ? kAdd + kSub - operation : operation ^ 1;
    // Both ways can hold -1.
    const bool prefers_opposite = is_sum && d != kAbsent && b == UINT32_MAX &&
                                  (!s || NarrowWithConstant(opposite, s, d, a, 1) != 0);
    if (!prefers_opposite && TryWithConstant(operation, s, d, a, b)) return;
    if (is_sum && (d != kAbsent || operation == kSub)) {
      if (TryWithConstant(opposite, s, d, a, -b)) return;
    } else if (operation != kEor && operation != kRsb && d != kAbsent) {
      if (TryWithConstant(opposite, s, d, a, ~b)) return;
    }
    out_.Fail(absl::StrCat("no encoding holds the constant ", static_cast<int32_t>(b)));
  }

  CodeBytes& out_;
  const Processor& processor_;
  bool is_in_block_;
};

}  // namespace

void Emission::Encode(CodeBytes& out, uint8_t format, Arguments arguments) const {
  Encoder encoder(out, processor_, out.predicate.has_value() || format == AsMoveInBlock);
  const auto code = static_cast<uint32_t>(arguments[0].imm);
  const auto number = [&](size_t index) { return encoder.Number(arguments[index]); };
  const auto is_given = [&](size_t index) { return !arguments[index].is_none(); };
  switch (format) {
    case AsData:
      return encoder.Data(code, is_given(1), number(2), number(3), arguments[4]);
    case AsShiftedData:
      return encoder.ShiftedData(code, is_given(1), number(2), number(3), number(4),
                                 encoder.Within(arguments[5], kLsl, kRor),
                                 encoder.Within(arguments[6], 1, 31));
    case AsShift:
      return encoder.Shifted(code & 3, is_given(1), number(2), number(3), arguments[4]);
    case AsMultiply:
      return encoder.Multiply(is_given(0), number(1), number(2), number(3));
    case AsMoveInBlock:
      if (arguments[2].is_register()) return encoder.AnyRegisters(0x4600, number(1), number(2));
      return encoder.Data(kOrr, /*s=*/false, number(1), kAbsent, arguments[2]);
    case AsInBlock:
      return;
    case AsAnyRegisters:
      return encoder.AnyRegisters(code, number(1), number(2));
    case AsWithByte:
      return encoder.WithByte(code, number(1), arguments[2]);
    case AsPlainConstant:
      return encoder.PlainConstant(code, number(1), number(2), arguments[3]);
    case AsBitField:
      return encoder.BitField(code, number(1), number(2), arguments[3], arguments[4]);
    case AsUnary:
      return encoder.Unary(code, arguments[1].imm, number(2), number(3));
    case AsFrameAddress:
      return encoder.Data(kAdd, /*s=*/false, number(0), number(1 + kBase), arguments.back());
    case AsAccess:
      return encoder.Access(code, number(1), arguments.subspan(2));
    case AsWriteback:
      return encoder.Writeback(code, arguments[1].imm != 0, number(2), number(3), arguments[4]);
    case AsDual:
      return encoder.Dual(code, number(1), number(2), arguments.subspan(3));
    case AsMultiple:
      return encoder.Multiple(code != 0, arguments[1].imm != 0, number(2), arguments.subspan(3));
    case AsLiteralLoad:
      return encoder.LiteralLoad(number(0), arguments[1]);
    case AsWholeWord:
      return encoder.WholeWord(number(0), arguments[1]);
    case AsFloatAccess:
      return encoder.FloatAccess(code, number(1), arguments.subspan(2));
    case AsFloatLiteral:
      return encoder.FloatLiteral(number(0), arguments[1]);
    case AsDoubles:
      return encoder.Doubles(code, arguments[1]);
    case AsExclusive:
      return encoder.Exclusive(code, number(1), number(2), number(3));
    case AsList:
      return encoder.List(code, arguments[1]);
    case AsIfThen:
      return encoder.IfThen(number(0), arguments[1]);
    case AsNarrowBranch:
      return encoder.NarrowBranch(number(0), arguments[1]);
    case AsWideBranch:
      return encoder.WideBranch(number(0), arguments[1]);
    case AsZeroBranch:
      return encoder.ZeroBranch(number(0), number(1), arguments[2]);
    case AsSetIf:
      return encoder.SetIf(number(0), number(1));
    default:
      return encoder.Call(arguments[0]);
  }
}

void Emission::PrintEncoded(AsmText& out, absl::string_view bytes) const {
  for (absl::string_view before; bytes.size() >= 2; before = "; ") {
    const uint64_t first = ReadNumber(bytes.data(), 2, /*big_endian=*/false);
    const bool is_wide = first >= 0xe800 && bytes.size() >= 4;
    const uint64_t whole = is_wide ? first << 16 | ReadNumber(&bytes[2], 2, false) : first;
    out << before << (is_wide ? ".inst.w\t0x" : ".inst.n\t0x") << absl::StrCat(absl::Hex(whole));
    bytes.remove_prefix(is_wide ? 4 : 2);
  }
  if (!bytes.empty()) out.Fail("an instruction is made of halfwords");
}

}  // namespace chaindag::thumb
