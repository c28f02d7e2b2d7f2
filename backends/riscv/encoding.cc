// The forms of branches, and the 16-bit instructions of C and Zcb. Both are chosen as LLVM's
// assembler chooses them for the same text.

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "chaindag/emit/code_bytes.h"
#include "hooks.h"

namespace chaindag::riscv {
namespace {

// Most 16-bit instructions reach only these eight registers.
bool IsShort(unsigned reg) { return reg >= 8 && reg < 16; }

// Puts these bits of the value side by side, from bit `top` downwards.
uint32_t Spread(int32_t value, unsigned top, std::initializer_list<int> bits) {
  uint32_t spread = 0;
  for (const int bit : bits) spread |= (value >> bit & 1U) << top--;
  return spread;
}

// A 32-bit instruction, taken apart. Each method gives its 16-bit form, or nothing.
class Compressor {
 public:
  using Result = std::optional<uint32_t>;

  Compressor(const Processor& processor, uint32_t word) : processor_(processor), word_(word) {}

  Result Run() const {
    constexpr uint32_t kUnimp = 0xc0001073;
    switch (word_ & 0x7f) {
      case 0x03:
      case 0x07:
        return Access(/*stores=*/false, rd_, immediate_);
      case 0x23:
      case 0x27:
        return Access(/*stores=*/true, rs2_, (immediate_ & ~31) | static_cast<int32_t>(rd_));
      case 0x13:
        return funct3_ == 0 ? AddImmediate() : OtherImmediate();
      case 0x1b:
        if (funct3_ != 0 || rd_ == 0 || !Fits(immediate_, 6) || (rs1_ != rd_ && rs1_ != 0))
          return {};
        return WithImmediate(rs1_ == 0 ? 0x4001 : 0x2001, immediate_);
      case 0x33:
      case 0x3b:
        return OnRegisters();
      case 0x37: {
        const int32_t upper = static_cast<int32_t>(word_) >> 12;
        return rd_ != 0 && rd_ != 2 && upper != 0 && Fits(upper, 6) ? WithImmediate(0x6001, upper)
                                                                    : Result();
      }
      case 0x67:
        return immediate_ == 0 && funct3_ == 0 && rd_ <= 1 && rs1_ != 0
                   ? 0x8002 | rd_ << 12 | rs1_ << 7
                   : Result();
      default:
        return word_ == kUnimp ? 0 : Result();
    }
  }

 private:
  static bool Fits(int32_t value, unsigned bits) { return value == SignExtend(value, bits); }
  uint32_t WithImmediate(uint32_t bits, int32_t value) const {
    return bits | Spread(value, 12, {5}) | rd_ << 7 | (value & 31U) << 2;
  }
  // Those that have a short register as both operand and result. Its upper bits are left out.
  static uint32_t InPlace(uint32_t bits, unsigned reg) { return (bits & ~0x380U) | (reg & 7) << 7; }

  Result AddImmediate() const {
    if (rd_ == 0) return rs1_ == 0 && immediate_ == 0 ? 1 : Result();
    if (rs1_ == 2 && IsShort(rd_) && immediate_ != 0 && (immediate_ & ~0x3fc) == 0)
      return Spread(immediate_, 12, {5, 4, 9, 8, 7, 6, 2, 3}) | (rd_ & 7) << 2;
    if (rs1_ == 0) return Fits(immediate_, 6) ? WithImmediate(0x4001, immediate_) : Result();
    if (immediate_ == 0) return 0x8002 | rd_ << 7 | rs1_ << 2;
    if (rd_ != rs1_) return {};
    if (Fits(immediate_, 6)) return WithImmediate(0x0001, immediate_);
    if (rd_ != 2 || immediate_ % 16 != 0 || !Fits(immediate_, 10)) return {};
    return 0x6101 | Spread(immediate_, 12, {9}) | Spread(immediate_, 6, {4, 6, 8, 7, 5});
  }

  Result OtherImmediate() const {
    const int32_t amount = immediate_ & 63;
    const int32_t kind = immediate_ >> 6;
    if (rd_ != rs1_ || rd_ == 0) return {};
    if (funct3_ == 1 && kind == 0 && amount != 0) return WithImmediate(0x0002, amount);
    if (!IsShort(rd_)) return {};
    const auto in_place = [&](uint32_t bits) {
      return bits | InPlace(WithImmediate(0, immediate_) & ~0xc00U, rd_);
    };
    if (funct3_ == 5 && (kind == 0 || kind == 0x10) && amount != 0)
      return in_place(kind == 0 ? 0x8001 : 0x8401);
    if (funct3_ == 7 && Fits(immediate_, 6)) return in_place(0x8801);
    // The rest are andi 255, xori -1, sext.b and sext.h.
    const uint32_t bits = funct3_ == 7 && immediate_ == 255     ? 0x9c61
                          : funct3_ == 4 && immediate_ == -1    ? 0x9c75
                          : funct3_ == 1 && immediate_ == 0x604 ? 0x9c65
                          : funct3_ == 1 && immediate_ == 0x605 ? 0x9c6d
                                                                : 0;
    return bits != 0 && processor_.has_zcb ? InPlace(bits, rd_) : Result();
  }

  Result OnRegisters() const {
    struct Form {
      uint32_t operation;  // The word without its registers.
      uint32_t bits;
      bool commutes = false;
      bool is_in_zcb = false;
    };
    constexpr uint32_t kAdd = 0x33;
    // sub, xor, or, and, subw, addw and mul.
    constexpr Form kForms[] = {{0x40000033, 0x8c01},
                               {0x00004033, 0x8c21, true},
                               {0x00006033, 0x8c41, true},
                               {0x00007033, 0x8c61, true},
                               {0x4000003b, 0x9c01},
                               {0x0000003b, 0x9c21, true},
                               {0x02000033, 0x9c41, true, true}};
    const uint32_t zero_extend_half = processor_.word_bytes == 8 ? 0x0800403b : 0x08004033;
    const uint32_t operation = word_ & 0xfe00707f;
    const unsigned other = rd_ == rs1_ ? rs2_ : rs1_;
    if (operation == kAdd && rd_ != 0 && (rs1_ == 0) != (rs2_ == 0))
      return 0x8002 | rd_ << 7 | (rs1_ | rs2_) << 2;
    if (rd_ != rs1_ && rd_ != rs2_) return {};
    if (operation == kAdd)
      return rd_ != 0 && other != 0 ? 0x9002 | rd_ << 7 | other << 2 : Result();
    if (!IsShort(rd_)) return {};
    // zext.w and zext.h.
    if (rs2_ == 0 && processor_.has_zcb &&
        (operation == 0x0800003b || operation == zero_extend_half))
      return InPlace(operation == zero_extend_half ? 0x9c69 : 0x9c71, rd_);
    for (const Form& form : kForms) {
      if (form.operation == operation && IsShort(other) && (rd_ == rs1_ || form.commutes) &&
          (!form.is_in_zcb || processor_.has_zcb))
        return InPlace(form.bits, rd_) | (other & 7) << 2;
    }
    return {};
  }

  Result Access(bool stores, unsigned reg, int32_t offset) const {
    const bool is_float = (word_ & 4) != 0;
    const bool is_double = funct3_ == 3;
    const uint32_t registers = (rs1_ & 7) << 7 | (reg & 7) << 2;
    const bool is_short = IsShort(rs1_) && IsShort(reg);
    if (funct3_ != 2 && !is_double)
      return is_short && !is_float ? NarrowAccess(stores, registers, offset) : Result();
    if (is_float ? !(is_double ? processor_.has_zcd : processor_.has_zcf)
                 : is_double && processor_.word_bytes == 4)
      return {};
    const int32_t size = is_double ? 8 : 4;
    const uint32_t bits = ((stores ? 4 : 0) | (is_float == is_double ? (is_float ? 1 : 2) : 3))
                          << 13;
    if (offset < 0 || offset % size != 0) return {};
    if (is_short && offset < 32 * size) {
      return bits | registers | Spread(offset, 12, {5, 4, 3}) |
             Spread(offset, 6, {is_double ? 7 : 2, 6});
    }
    if (rs1_ != 2 || offset >= 64 * size || (reg == 0 && !stores && !is_float)) return {};
    // From the stack pointer. The bits that its size leaves 0 hold the highest.
    const int32_t folded = (offset & 63) | offset >> 6;
    return bits | 2 | (stores ? folded << 7 | reg << 2 : WithImmediate(0, folded));
  }

  // lbu, lhu, lh, sb and sh.
  Result NarrowAccess(bool stores, uint32_t registers, int32_t offset) const {
    const bool is_byte = funct3_ == (stores ? 0 : 4);
    const bool is_half = funct3_ == 1 || (funct3_ == 5 && !stores);
    if (!processor_.has_zcb || (!is_byte && !is_half) || (offset & ~(is_byte ? 3 : 2)) != 0)
      return {};
    return 0x8000 | (stores ? 0x800 : 0) | (is_half ? 0x400 : 0) |
           (funct3_ == 1 && !stores ? 0x40 : 0) | registers | Spread(offset, 6, {0, 1});
  }

  const Processor& processor_;
  const uint32_t word_;
  const unsigned rd_ = word_ >> 7 & 31;
  const unsigned funct3_ = word_ >> 12 & 7;
  const unsigned rs1_ = word_ >> 15 & 31;
  const unsigned rs2_ = word_ >> 20 & 31;
  const int32_t immediate_ = static_cast<int32_t>(word_) >> 20;
};

//     c.beqz a0, to     or     beq a0, zero, to     or     c.bnez a0, 1f;  j to;  1:
void AddBranch(CodeBytes& out, Cond cond, Operand a, Operand b, const Operand& to,
               bool compresses) {
  const bool is_equality = IsOneOf(cond, Cond::kEq, Cond::kNe);
  if (IsOneOf(cond, Cond::kSgt, Cond::kSle, Cond::kUgt, Cond::kUle)) {
    cond = Swapped(cond);
    std::swap(a, b);
  }
  const Operand& tested = b.phys() == X0 ? a : b;
  const bool is_short = compresses && is_equality && (a.phys() == X0 || b.phys() == X0) &&
                        IsShort(out.NumberOf(tested));
  const auto add = [&](bool as_short, Cond test, const Operand& target) {
    if (!as_short) return out.Add(BRANCH_32, {Operand::Condition(test), a, b, target});
    out.Add(test == Cond::kEq ? BRANCH_16_EQ : BRANCH_16_NE, {tested, target});
  };
  add(is_short, cond, to);
  if (to.kind == Operand::Kind::kSuccessor && to.id >= CodeBytes::kOwnStart) return;
  out.Otherwise();
  if (is_short) {
    add(false, cond, to);
    out.Otherwise();
  }
  add(is_short, Inverse(cond), Imm(is_short ? 6 : 8));
  out.Add(JUMP_32, {to});
}

}  // namespace

uint32_t Emission::Compress(uint64_t& bits, uint32_t size) const {
  const Compressor::Result compressed =
      processor_.has_zca && size == 4 ? Compressor(processor_, bits).Run() : std::nullopt;
  bits = compressed.value_or(bits);
  return compressed ? 2 : size;
}

void Emission::Encode(CodeBytes& out, uint8_t format, absl::Span<const Operand> arguments) const {
  if (format == AnyBranch) {
    if (arguments[0].kind != Operand::Kind::kCondition) return out.Fail("a condition is expected");
    return AddBranch(out, arguments[0].cond(), arguments[1], arguments[2], arguments[3],
                     processor_.has_zca);
  }
  if (format == AddThreadPointer) {
    constexpr uint32_t kAddTp = 0x00400033;
    const uint32_t reg = out.NumberOf(arguments[0]);
    return out.Refer(TprelAdd, arguments[1], kAddTp | reg << 15 | reg << 7);
  }
  if (processor_.has_zca) {
    out.Add(JUMP_16, arguments);
    out.Otherwise();
  }
  out.Add(JUMP_32, arguments);
}

// As .insn, it stays code to a disassembler. The lowest bits of an instruction give its length.
void Emission::PrintEncoded(AsmText& out, absl::string_view bytes) const {
  for (absl::string_view before; !bytes.empty(); before = "; ") {
    const uint32_t size = (bytes[0] & 3) != 3 ? 2 : 4;
    if ((bytes[0] & 0x1f) == 0x1f || bytes.size() < size)
      return EmissionHooks::PrintEncoded(out << before, bytes);
    out << before << ".insn\t" << size << ", 0x"
        << absl::StrCat(absl::Hex(ReadNumber(bytes.data(), size, /*big_endian=*/false)));
    bytes.remove_prefix(size);
  }
}

}  // namespace chaindag::riscv
