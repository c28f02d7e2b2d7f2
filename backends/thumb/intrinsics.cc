// The built-in functions that dsp.td does not declare. Each is one statement of assembly.

#include <algorithm>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "hooks.h"

namespace chaindag::thumb {
namespace {

using AsmOperand = AsmStatement::Operand;

AsmOperand Result() { return {.constraints = {"r"}, .is_output = true, .type = i32}; }
AsmOperand Input(Value value) { return {.constraints = {"r"}, .type = i32, .value = value}; }

// It stays in order with every access.
Values Ordered(Builder& builder, absl::string_view text, std::vector<AsmOperand> operands = {}) {
  AsmStatement statement = AsmStatement::Barrier(text);
  statement.operands = std::move(operands);
  return builder.Asm(statement);
}

std::optional<Values> Hint(Builder& builder, absl::Span<const Value> arguments) {
  static constexpr absl::string_view kHints[] = {"nop", "yield", "wfe", "wfi", "sev"};
  if (arguments.size() != 1) return std::nullopt;
  const auto hint = static_cast<uint64_t>(builder.AsConstant(arguments[0]).value_or(-1));
  return hint < std::size(kHints) ? std::optional(Ordered(builder, kHints[hint])) : std::nullopt;
}

// The arguments are the value of a store, the address, and the number of bytes.
std::optional<Values> Exclusive(Builder& builder, absl::string_view mnemonic,
                                absl::Span<const Value> arguments) {
  const bool stores = absl::StartsWith(mnemonic, "st");
  if (arguments.size() != (stores ? 3 : 2)) return std::nullopt;
  const int64_t bytes = builder.AsConstant(arguments.back()).value_or(0);
  if (bytes != 1 && bytes != 2 && bytes != 4) return std::nullopt;
  const std::string sized = absl::StrCat(mnemonic, bytes == 1 ? "b" : bytes == 2 ? "h" : "");
  if (!stores) return Ordered(builder, sized + "\t$0, [$1]", {Result(), Input(arguments[0])});
  AsmOperand status = Result();
  status.early_clobber = true;
  return Ordered(builder, sized + "\t$0, $1, [$2]",
                 {status, Input(arguments[0]), Input(arguments[1])});
}

bool IsSpecialRegister(const Processor& processor, absl::string_view name, bool writes) {
  const auto is_in = [&](std::initializer_list<absl::string_view> names) {
    return std::ranges::count(names, name) != 0;
  };
  // A write may name the flags that it changes.
  const bool names_flags =
      writes && (absl::ConsumeSuffix(&name, "_nzcvq") ||
                 (processor.has_dsp &&
                  (absl::ConsumeSuffix(&name, "_g") || absl::ConsumeSuffix(&name, "_nzcvqg"))));
  if (is_in({"apsr", "iapsr", "eapsr", "xpsr"})) return true;
  if (names_flags) return false;
  if (is_in({"ipsr", "epsr", "iepsr"}) || (processor.is_thumb2 && name == "basepri_max") ||
      (processor.is_v8 && name == "sp_ns"))
    return true;
  if (processor.is_v8) absl::ConsumeSuffix(&name, "_ns");
  return is_in({"msp", "psp", "primask", "control"}) ||
         (processor.is_thumb2 && is_in({"basepri", "faultmask"})) ||
         (processor.is_v8 && is_in({"msplim", "psplim"}));
}

std::optional<Values> ReadRegister(Builder& builder, const Processor& processor,
                                   absl::string_view name) {
  if (name == "sp") return Values{builder.StackSave()};
  if (name == "fpscr" && processor.has_fpu())
    return Ordered(builder, "vmrs\t$0, fpscr", {Result()});
  if (!IsSpecialRegister(processor, name, /*writes=*/false)) return std::nullopt;
  return Ordered(builder, absl::StrCat("mrs\t$0, ", name), {Result()});
}

std::optional<Values> WriteRegister(Builder& builder, const Processor& processor,
                                    absl::string_view name, Value value) {
  if (name == "sp") return Ordered(builder, "mov\tsp, $0", {Input(value)});
  if (name == "fpscr" && processor.has_fpu())
    return Ordered(builder, "vmsr\tfpscr, $0", {Input(value)});
  if (!IsSpecialRegister(processor, name, /*writes=*/true)) return std::nullopt;
  return Ordered(builder, absl::StrCat("msr\t", name, ", $0"), {Input(value)});
}

// These add to 64 bits, which their nodes take and give as two words.
std::optional<Values> DualSum(Builder& builder, absl::string_view name,
                              absl::Span<const Value> arguments) {
  const std::optional<TargetNodeId> node = builder.target().FindNode(absl::StrCat("int_", name));
  if (!node || arguments.size() != 3 || arguments[2].type() != i64) return std::nullopt;
  const Values sum = WordsOf(builder, arguments[2]);
  return builder.TargetNode(*node, {arguments[0], arguments[1], sum[0], sum[1]});
}

}  // namespace

std::optional<Values> Lowering::Intrinsic(Builder& builder, absl::string_view name,
                                          absl::Span<const Value> arguments) const {
  if (name == "debugtrap") return Ordered(builder, "bkpt\t#0");
  if (name == "thread.pointer") return Values{ThreadPointer(builder)};
  if (name == "get.rounding" && processor_.has_fpu()) {
    // FPSCR numbers the four modes from one further round than FLT_ROUNDS does.
    const Value mode =
        builder.Binary(Opcode::kSrl, Ordered(builder, "vmrs\t$0, fpscr", {Result()})[0], 22);
    return Values{builder.Binary(Opcode::kAnd, builder.Add(mode, 1), 3)};
  }
  if (name == "arm.get.fpscr") name = "read_register.fpscr";
  if (name == "arm.set.fpscr") name = "write_register.fpscr";
  if (arguments.empty() && absl::ConsumePrefix(&name, "read_register."))
    return ReadRegister(builder, processor_, name);
  if (arguments.size() == 1 && absl::ConsumePrefix(&name, "write_register."))
    return WriteRegister(builder, processor_, name, arguments[0]);
  if (!absl::ConsumePrefix(&name, "arm.")) return std::nullopt;
  if (name == "hint") return Hint(builder, arguments);
  // The other options of a barrier are reserved, and act as this one.
  if (name == "dmb" || name == "dsb" || name == "isb")
    return Ordered(builder, absl::StrCat(name, "\tsy"));
  if (name == "clrex" && processor_.has_baseline()) return Ordered(builder, name);
  if (((name == "ldrex" || name == "strex") && processor_.has_baseline()) ||
      ((name == "ldaex" || name == "stlex") && processor_.is_v8))
    return Exclusive(builder, name, arguments);
  return processor_.has_dsp ? DualSum(builder, name, arguments) : std::nullopt;
}

}  // namespace chaindag::thumb
