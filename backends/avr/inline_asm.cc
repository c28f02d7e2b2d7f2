// The constraints of inline assembly, and the one built-in function that avr-libc's headers call.

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "hooks.h"

namespace chaindag::avr {
namespace {

constexpr absl::string_view kDelay = "__builtin_avr_delay_cycles";

// Takes exactly so many cycles. With a counter of n bytes, loading it takes n, each turn of the
// loop n + 2, and the last turn one less.
AsmStatement Delay(uint64_t cycles) {
  constexpr uint64_t kShortestLoop = 6;
  AsmStatement delay = AsmStatement::Barrier("");
  if (cycles >= kShortestLoop) {
    uint64_t bytes = 1;
    while ((cycles + 1 - bytes) / (bytes + 2) > LowBits(8 * bytes)) ++bytes;
    const uint64_t turns = (cycles + 1 - bytes) / (bytes + 2);
    std::string loop = "1:";
    for (uint64_t i = 0; i < bytes; ++i) {
      delay.operands.push_back({.constraints = {"d"}, .is_output = true, .type = i8});
      absl::StrAppend(&delay.text, "\tldi\t$", i, ", ", turns >> 8 * i & 0xff, "\n");
      absl::StrAppend(&loop, i == 0 ? "\tsubi\t$" : "\tsbci\t$", i, i == 0 ? ", 1\n" : ", 0\n");
    }
    absl::StrAppend(&delay.text, loop, "\tbrne\t1b\n");
    cycles -= bytes + turns * (bytes + 2) - 1;
  }
  for (; cycles >= 2; cycles -= 2) delay.text += "\trjmp\t1f\n1:\n";
  if (cycles == 1) delay.text += "\tnop";
  return delay;
}

}  // namespace

bool Lowering::IsIntrinsic(absl::string_view name) const { return name == kDelay; }

std::optional<Values> Lowering::Intrinsic(Builder& builder, absl::string_view name,
                                          absl::Span<const Value> arguments) const {
  if (name != kDelay) return std::nullopt;
  const std::optional<int64_t> cycles = arguments.size() == 1 && arguments[0].type() == i32
                                            ? builder.AsConstant(arguments[0])
                                            : std::nullopt;
  if (cycles) {
    builder.Asm(Delay(static_cast<uint32_t>(*cycles)));
  } else {
    builder.Fail(absl::StrCat(kDelay, " needs a constant, and so do _delay_ms and _delay_us"));
  }
  return Values();
}

// clang turns the "p" of avr-libc's pgm_get_far_address into "r". Only a constant has such bytes.
void Lowering::AdjustAsm(AsmStatement& statement) const {
  for (size_t i = 0; i < statement.operands.size(); ++i) {
    if (absl::StrContains(statement.text, absl::StrCat("hh8($", i, ")")))
      statement.operands[i].constraints = {"i"};
  }
}

// Only upper registers take a constant, so it goes through r31, which may be the operand.
std::string Lowering::SetAndJump(size_t operand, unsigned number, absl::string_view label) const {
  return absl::StrCat("mov\tr0, r31\n\tldi\tr31, ", number,
                      "\n\tpush\tr31\n\tmov\tr31, r0\n\tpop\t$", operand, "\n\trjmp\t", label);
}

std::optional<AsmConstraint> Lowering::ResolveConstraint(absl::string_view code, Type type) const {
  const auto by_width = [&](ClassId byte, ClassId pair) {
    return AsmConstraint{.reg_class = type.bits() <= 8 ? byte : pair};
  };
  // clang-format off
  switch (code.size() == 1 ? code[0] : '\0') {
    case 'a': return by_width(MiddleByte, MiddlePair);
    case 'd': return by_width(UpperByte, UpperPair);
    case 'l': return by_width(LowerByte, LowerPair);
    case 'w': return AsmConstraint{.reg_class = WordPair};
    case 'e': return AsmConstraint{.reg_class = Pointer};
    case 'b': return AsmConstraint{.reg_class = OnlyZ};
    case 'x': return AsmConstraint{.reg = W26};
    case 'z': return AsmConstraint{.reg = W30};
    case 'I': return AsmConstraint::Range(0, 63);
    case 'J': return AsmConstraint::Range(-63, 0);
    case 'K': return AsmConstraint::Range(2, 2);
    case 'L': return AsmConstraint::Range(0, 0);
    case 'M': return AsmConstraint::Range(type == i8 ? -128 : 0, 255);
    case 'N': return AsmConstraint::Range(-1, -1);
    case 'O': return AsmConstraint::Range(8, 24);
    case 'P': return AsmConstraint::Range(1, 1);
    case 'R': return AsmConstraint::Range(-6, 5);
    default:  return std::nullopt;
  }
  // clang-format on
}

// A to H are the bytes of an operand.
std::optional<AsmOperandPart> Lowering::PartOfOperand(char modifier) const {
  if (modifier == '\0') return AsmOperandPart();
  if (modifier < 'A' || modifier > 'H') return std::nullopt;
  const unsigned byte = modifier - 'A';
  return AsmOperandPart{byte / 2, byte % 2 == 0 ? 'A' : 'B'};
}

}  // namespace chaindag::avr
