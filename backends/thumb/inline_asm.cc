// The constraints and the register names of inline assembly.

#include <algorithm>
#include <bit>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "hooks.h"

namespace chaindag::thumb {
namespace {

AsmConstraint Accepting(bool (*accepts)(int64_t)) { return {.accepts = accepts}; }

std::optional<AsmConstraint> Thumb1Constant(char code) {
  switch (code) {
    case 'I':
      return AsmConstraint::Range(0, 255);
    case 'J':
      return AsmConstraint::Range(-255, -1);
    case 'K':
      return Accepting([](int64_t value) {
        const auto word = static_cast<uint32_t>(value);
        return word != 0 && word >> std::countr_zero(word) <= 0xff;
      });
    case 'L':
      return AsmConstraint::Range(-7, 7);
    case 'M':
      return Accepting([](int64_t value) { return value % 4 == 0 && value >= 0 && value <= 1020; });
    case 'O':
      return Accepting([](int64_t value) { return value % 4 == 0 && std::abs(value) <= 508; });
    default:
      return std::nullopt;
  }
}

std::optional<AsmConstraint> Thumb2Constant(char code) {
  switch (code) {
    case 'I':
      return Accepting([](int64_t value) { return IsModified(value); });
    case 'J':
      return AsmConstraint::Range(-4095, 4095);
    case 'K':
      return Accepting([](int64_t value) { return IsModified(~value); });
    case 'L':
      return Accepting([](int64_t value) { return IsModified(-static_cast<uint32_t>(value)); });
    case 'M':
      return Accepting([](int64_t value) {
        return (value >= 0 && value <= 32) || std::has_single_bit(static_cast<uint32_t>(value));
      });
    default:
      return std::nullopt;
  }
}

// None for state that the compiler does not track.
std::optional<PhysReg> AliasOf(absl::string_view name) {
  constexpr PhysReg kNone = PhysReg::kNone;
  static constexpr std::pair<absl::string_view, PhysReg> kAliases[] = {
      {"sb", R9},  {"sl", R10},   {"fp", R11},    {"ip", R12},     {"r13", SP},
      {"r14", LR}, {"pc", kNone}, {"r15", kNone}, {"vfpcc", kNone}};
  for (const auto& [alias, reg] : kAliases) {
    if (name == alias) return reg;
  }
  return std::nullopt;
}

bool HasConstraint(const AsmStatement::Operand& operand, absl::string_view code) {
  return std::ranges::count(operand.constraints, code) != 0;
}

// A 64-bit operand must be in an even register and the next, since `ldrd %0, [%1]` names only the
// first. There is no class of such pairs, so each operand gets a pair that the statement leaves
// free.
void ChoosePairs(const Processor& processor, AsmStatement& statement) {
  const auto is_wide = [](const AsmStatement::Operand& operand) {
    return !operand.is_indirect && !operand.type.is_vector() && operand.type.bytes() == 8;
  };
  if (std::ranges::none_of(statement.operands, is_wide)) return;
  uint32_t taken = 0;
  const auto take = [&](absl::string_view name, uint32_t registers) {
    const PhysReg alias = AliasOf(name).value_or(PhysReg::kNone);
    for (int number = 0; number <= NumberOf(R12); ++number) {
      if (name == absl::StrCat("r", number) ||
          (alias != PhysReg::kNone && NumberOf(alias) == number))
        taken |= registers << number;
    }
  };
  for (const std::string& name : statement.clobbers) take(name, 1);
  for (const AsmStatement::Operand& operand : statement.operands) {
    for (const std::string& code : operand.constraints) {
      if (absl::StartsWith(code, "{"))
        take(code.substr(1, code.size() - 2), is_wide(operand) ? 3 : 1);
    }
  }
  // An output may share an input's pair, unless it is written early or an input is tied to it.
  const bool has_tie = std::ranges::any_of(statement.operands, [](const auto& operand) {
    return !operand.constraints.empty() && absl::ascii_isdigit(operand.constraints[0][0]);
  });
  uint32_t by_outputs = taken;
  uint32_t by_inputs = taken;
  for (AsmStatement::Operand& operand : statement.operands) {
    const bool is_low = HasConstraint(operand, "l");
    if (!is_wide(operand) || !(is_low || HasConstraint(operand, "r"))) continue;
    // r7 may be the frame pointer.
    constexpr int kFirsts[] = {0, 2, 4, 8, 10};
    const auto choices = absl::MakeSpan(kFirsts, is_low || !processor.is_thumb2 ? 3 : 5);
    const bool is_read = !operand.is_output || operand.early_clobber || has_tie;
    const uint32_t busy = (operand.is_output ? by_outputs : 0) | (is_read ? by_inputs : 0);
    const auto* free =
        std::ranges::find_if(choices, [&](int first) { return (busy >> first & 3) == 0; });
    operand.constraints = {free != choices.end() ? absl::StrCat("{r", *free, "}")
                                                 : "a free pair of registers"};
    if (free == choices.end()) continue;
    if (operand.is_output) by_outputs |= 3U << *free;
    if (is_read) by_inputs |= 3U << *free;
  }
}

}  // namespace

std::string Lowering::SetAndJump(size_t operand, unsigned number, absl::string_view label) const {
  return absl::StrCat("movs\t$", operand, ", #", number, "\n\tb\t", label);
}

void Lowering::AdjustAsm(AsmStatement& statement) const {
  const std::string text = absl::AsciiStrToLower(statement.text);
  const auto mentions = [&](absl::string_view word) { return absl::StrContains(text, word); };
  statement.stands_alone |= mentions("fpscr") || IsHalfOfExclusivePair(text);
  ChoosePairs(processor_, statement);
  // These take no offset, or move the stack pointer, or print an operand's base.
  constexpr absl::string_view kNeedBareAddress[] = {"ldrex", "strex", "lda", "stl",
                                                    "push",  "pop",   "sp",  ":m}"};
  if (std::ranges::none_of(kNeedBareAddress, mentions)) return;
  for (AsmStatement::Operand& operand : statement.operands)
    std::ranges::replace(operand.constraints, std::string("m"), std::string("Q"));
}

std::optional<AsmConstraint> Lowering::ResolveConstraint(absl::string_view code, Type type) const {
  switch (code.size() == 1 ? code[0] : '\0') {
    case 'l':
      return AsmConstraint{LowGPR};
    case 'h':
      return AsmConstraint{HighGPR};
    case 't':
    case 'w':
      if (!processor_.has_fpu()) return std::nullopt;
      return AsmConstraint{type.bytes() == 8 ? DPR : SPR};
    case 'Q':
      return AsmConstraint{.memory = true};
    case 'N':
      return AsmConstraint::Range(0, 31);
    case 'j':
      if (!processor_.has_baseline()) return std::nullopt;
      return AsmConstraint::Range(0, 0xffff);
    case '\0':
      return std::nullopt;
    default:
      return processor_.is_thumb2 ? Thumb2Constant(code[0]) : Thumb1Constant(code[0]);
  }
}

// Every instruction that takes a word reaches 1,020 bytes. The frame puts its smallest objects
// nearest the stack pointer, after spills and outgoing arguments, for which half of that is left.
bool Lowering::ReachesFromStackPointer(const Frame& frame, FrameId object, int64_t offset,
                                       Type type) const {
  constexpr int64_t kRoom = 512;
  const FrameObject& own = frame.objects[object];
  const bool is_words = type.bytes() % 4 == 0 && own.align >= 4 && offset % 4 == 0;
  if (own.kind == FrameObject::Kind::kIncomingArgument || type.is_none() || offset < 0 ||
      !(is_words || (processor_.is_thumb2 && type.bytes() < 4)) ||
      // Thumb-1 would then count from r7, which reaches less far.
      (frame.has_dynamic_allocation && !processor_.is_thumb2))
    return false;
  for (const FrameObject& other : frame.objects) {
    if (&other != &own && other.size <= own.size) offset += AlignUp(other.size, other.align);
    if (offset > kRoom) return false;
  }
  return true;
}

std::optional<AsmOperandPart> Lowering::PartOfOperand(char modifier) const {
  if (modifier == '\0' || modifier == 'Q') return AsmOperandPart{0};
  if (modifier == 'R' || modifier == 'H') return AsmOperandPart{1};
  return std::nullopt;
}

std::optional<PhysReg> Lowering::RegisterNamed(const Target& target, absl::string_view name) const {
  if (const std::optional<PhysReg> reg = AliasOf(name)) return reg;
  return LoweringHooks::RegisterNamed(target, name);
}

}  // namespace chaindag::thumb
