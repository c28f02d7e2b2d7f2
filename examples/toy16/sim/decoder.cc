#include "decoder.h"

#include <cstddef>
#include <iterator>

namespace toy16::sim {
namespace {

using enum Op;

constexpr int kConditionalMove = 3;
constexpr int kVector = 7;
constexpr int kVectorRegisters = 8;

// What the two fields of an operation hold: r a register, v a vector register, m an address,
// i a constant, c a condition, and - nothing. The mode chooses among several.
struct Fields {
  const char* source;
  const char* destination;
};
constexpr Fields kAny = {"rim", "rm"};
// By Op.
// clang-format off
constexpr Fields kFields[] = {
    {"", ""}, kAny, kAny, {"m", "r"}, {"-", "r"}, {"r", "-"},
    {"rm", "r"}, {"rm", "r"}, {"rm", "r"}, kAny, kAny, kAny, kAny, kAny, kAny, kAny, kAny, kAny,
    kAny, kAny, kAny, kAny, {"-", "r"}, {"c", "r"}, {"ri", "c"}, {"ri", "-"}, {"-", "-"},
    {"v", "v"}, {"m", "v"}, {"v", "m"}, {"r", "v"}, {"-", "v"}, {"v", "r"}, {"r", "v"}, {"v", "v"},
    {"c", "-"}, {"-", "-"}, {"v", "v"}};
// clang-format on
static_assert(std::size(kFields) == static_cast<size_t>(kVectorArithmetic) + 1);

class Decoder {
 public:
  explicit Decoder(const uint8_t* bytes) : bytes_(bytes) {}

  std::optional<Instruction> Run() {
    const int mode = bytes_[1] >> 5;
    int op = bytes_[1] & 31;
    if (mode == kConditionalMove) {
      if (op == 0 || !ReadCondition(op)) return std::nullopt;
      op = static_cast<int>(kMov);
    }
    if (mode == kVector) op += static_cast<int>(kVectorMov);
    if (op > static_cast<int>(mode == kVector ? kVectorArithmetic : kReturn)) return std::nullopt;
    made_.op = static_cast<Op>(op);

    const Fields& fields = kFields[op];
    const auto choose = [&](const char* kinds, int place) -> char {
      if (mode == kVector || (place == 0 && kinds[0] != 'm')) return kinds[0];
      while (*kinds != 0 && *kinds != "rim"[place]) ++kinds;
      return *kinds;
    };
    const int places = mode == kConditionalMove ? 0 : mode;
    if (!Read(choose(fields.source, places % 4), bytes_[0] >> 4, made_.source) ||
        !Read(choose(fields.destination, places / 4 * 2), bytes_[0] & 15, made_.destination) ||
        !ReadThird())
      return std::nullopt;
    return made_;
  }

 private:
  uint16_t NextWord() {
    made_.size += 2;
    return bytes_[made_.size - 2] | bytes_[made_.size - 1] << 8;
  }

  bool ReadCondition(int number) {
    made_.condition = static_cast<Condition>(number);
    return made_.condition <= Condition::kHi;
  }

  bool Read(char kind, int field, Operand& operand) {
    switch (kind) {
      case 'r':
      case 'v':
        operand = {Operand::kRegister, field};
        return kind == 'r' ? field <= kStackPointer : field < kVectorRegisters;
      case 'm':
        operand = {Operand::kMemory, field, NextWord()};
        return field <= kStackPointer || field == kNoRegister;
      case 'i':
        operand.value = NextWord();
        return field == 0;
      case 'c':
        return ReadCondition(field);
      default:
        return kind == '-' && field == 0;
    }
  }

  bool ReadThird() {
    if (made_.op == kWhere) {
      const Condition when = made_.condition;
      return when == Condition::kEq || when == Condition::kLt || when == Condition::kCry;
    }
    if (made_.op != kGetLane && made_.op != kPutLane && made_.op != kVectorArithmetic) return true;
    const uint16_t word = NextWord();
    const Op op = made_.lane_op = static_cast<Op>(word >> 8);
    made_.third = word & 0xff;
    return made_.third < kVectorRegisters &&
           (made_.op != kVectorArithmetic
                ? op == kNone
                : op == kAddLow || op == kSub || (op >= kAnd && op <= kMul));
  }

  const uint8_t* bytes_;
  Instruction made_;
};

}  // namespace

std::optional<Instruction> Decode(const uint8_t* bytes) { return Decoder(bytes).Run(); }

}  // namespace toy16::sim
