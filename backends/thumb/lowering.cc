// Addresses, the constants that an instruction can hold, built-ins and inline assembly constraints.

#include <bit>

#include "absl/strings/str_cat.h"
#include "hooks.h"

namespace chaindag::thumb {
namespace {

// One byte anywhere in the word, or in every byte or every other one.
bool IsModified(uint32_t word) {
  if (word == 0 || word >> std::countr_zero(word) <= 0xff) return true;
  return word == (word & 0xff) * 0x01010101 || word == (word & 0xff) * 0x00010001 ||
         word == (word & 0xff00) * 0x00010001;
}

}  // namespace

bool FitsNarrowOffset(uint8_t mode, bool from_stack_pointer, int64_t offset) {
  const int64_t size = mode == byte_addr ? 1 : mode == half_addr ? 2 : 4;
  if (mode == signed_addr || offset < 0 || offset % size != 0) return false;
  return from_stack_pointer ? size == 4 && offset <= 1020
                            : mode != frame_addr && offset <= 31 * size;
}

// Linking is static, so every thread-local lies at a fixed distance from the thread pointer.
Value Lowering::GlobalAddress(Builder& builder, SymbolId symbol) const {
  if (builder.dag().module()[symbol].tls == Symbol::Tls::kNone) return builder.SymbolLeaf(symbol);
  const Value thread = builder.Instruction(THREAD_POINTER, i32, {});
  return builder.Add(thread, builder.SymbolLeaf(symbol, 0, kThreadOffset));
}

// Any frame object will do: it only brings the instruction to ResolveFrameAddress.
Value Lowering::ReturnAddress(Builder& builder) const {
  return builder.Instruction(LDRlink, i32, {builder.Alloca(4, 4).address});
}

std::optional<Values> Lowering::Intrinsic(Builder& builder, absl::string_view name,
                                          absl::Span<const Value> arguments) const {
  static constexpr absl::string_view kHints[] = {"nop", "yield", "wfe", "wfi", "sev"};
  const auto barrier = [&](absl::string_view text) {
    return builder.Asm(AsmStatement::Barrier(text));
  };
  if (name == "debugtrap") return barrier("bkpt\t#0");
  if (name == "thread.pointer") return Values{builder.Instruction(THREAD_POINTER, i32, {})};
  if (name == "arm.clrex" && is_thumb2_) return barrier("clrex");
  // The other options of a barrier are reserved, and act as this one.
  if (name == "arm.dmb" || name == "arm.dsb" || name == "arm.isb")
    return barrier(absl::StrCat(name.substr(4), "\tsy"));
  if ((name == "arm.ssat" || name == "arm.usat") && is_thumb2_) {
    if (arguments.size() != 2) {
      builder.Fail(absl::StrCat(name, " takes a value and a constant width"));
      return Values{builder.Undef(i32)};
    }
    return builder.Asm({.text = absl::StrCat(name.substr(4), "\t$0, $2, $1"),
                        .operands = {{.constraints = {"r"}, .is_output = true, .type = i32},
                                     {.constraints = {"r"}, .type = i32, .value = arguments[0]},
                                     {.constraints = {"n"}, .type = i32, .value = arguments[1]}}});
  }
  if (name != "arm.hint" || arguments.size() != 1) return std::nullopt;
  const auto hint = static_cast<uint64_t>(
      builder.dag().AsConstant(builder.PartsOf(arguments[0])[0]).value_or(-1));
  return hint < std::size(kHints) ? std::optional(barrier(kHints[hint])) : std::nullopt;
}

bool Lowering::HasShape(uint8_t shape, int64_t value) const {
  const auto word = static_cast<uint32_t>(value);
  switch (shape) {
    case kModified:
      return IsModified(word);
    case kInvertedModified:
      return IsModified(~word);
    case kNegatedModified:
      return IsModified(-word);
    case kLowMask:
      return word != 0 && std::has_single_bit(word + 1);
    case kHighMask:
      return word != ~0U && std::has_single_bit(-word);
    default:
      return !IsModified(value < 0 ? -word : word);
  }
}

bool Lowering::IsLegalAddress(uint8_t mode, const Address& address) const {
  if (address.symbol || !address.has_base()) return false;
  if (address.index) {
    return address.base && mode != frame_addr && address.offset == 0 &&
           (address.shift == 0 || is_thumb2_);
  }
  if (mode == frame_addr) return static_cast<bool>(address.frame);
  if (address.frame) return is_thumb2_ || mode == word_addr;
  if (is_thumb2_) return address.offset >= -255 && address.offset <= 4095;
  return FitsNarrowOffset(mode, address.stack_pointer, address.offset);
}

// These cores enter a handler as an ordinary function, and all floats are computed by the library.
bool Lowering::Satisfies(absl::string_view name) const {
  return name == "interrupt" || name == "arm_aapcscc" || name == "use-soft-float" ||
         name == "noimplicitfloat";
}

std::string Lowering::SetAndJump(size_t operand, unsigned number, absl::string_view label) const {
  return absl::StrCat("movs\t$", operand, ", #", number, "\n\tb\t", label);
}

std::optional<AsmConstraint> Lowering::ResolveConstraint(absl::string_view code,
                                                         Type /*type*/) const {
  switch (code.size() == 1 ? code[0] : '\0') {
    case 'l':
      return AsmConstraint{LowGPR};
    case 'Q':
      return AsmConstraint{.memory = true};
    case 'I':
      return AsmConstraint::Range(0, 255);
    case 'J':
      return is_thumb2_ ? AsmConstraint::Range(-4095, 4095) : AsmConstraint::Range(-255, -1);
    case 'M':
      return is_thumb2_ ? std::optional(AsmConstraint::Range(0, 32)) : std::nullopt;
    case 'N':
      return AsmConstraint::Range(0, 31);

    default:
      return std::nullopt;
  }
}

std::optional<PhysReg> Lowering::RegisterNamed(const Target& target, absl::string_view name) const {
  static constexpr std::pair<absl::string_view, PhysReg> kAliases[] = {{"sb", R9},
                                                                       {"pc", PhysReg::kNone},
                                                                       {"r15", PhysReg::kNone},
                                                                       {"sl", R10},
                                                                       {"fp", R11},
                                                                       {"ip", R12},
                                                                       {"r13", SP},
                                                                       {"r14", LR}};
  for (const auto& [alias, reg] : kAliases) {
    if (name == alias) return reg;
  }
  return LoweringHooks::RegisterNamed(target, name);
}

}  // namespace chaindag::thumb
