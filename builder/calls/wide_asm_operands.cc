#include "calls/wide_asm_operands.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "chaindag/builder/lowering_hooks.h"
#include "vector/vector.h"

namespace chaindag {
namespace {

class WideOperands {
 public:
  WideOperands(Lowering& lowering, const AsmStatement& statement)
      : lowering_(lowering),
        whole_(statement),
        split_(statement),
        parts_(statement.operands.size()) {
    for (size_t index = 0; index < whole_.operands.size(); ++index) {
      parts_[index] = {index};
      if (IsWide(whole_.operands[index])) Split(index);
    }
    split_.text = ReplaceAsmOperands(whole_.text, [&](size_t index, absl::string_view modifier) {
      return Reference(index, modifier);
    });
  }

  const AsmStatement& statement() const { return split_; }

  // From one result for each direct output of statement().
  Values Join(const Values& results) const {
    std::vector<Value> by_operand;
    const Value* next = results.data();
    for (const AsmStatement::Operand& operand : split_.operands)
      by_operand.push_back(operand.is_output && !operand.is_indirect ? *next++ : Value());
    Values joined;
    for (size_t index = 0; index < parts_.size(); ++index) {
      if (!by_operand[index]) continue;
      PartList parts;
      for (const size_t part : parts_[index]) parts.push_back(Parts::Only(by_operand[part]));
      const Type type = whole_.operands[index].type;
      joined.push_back(
          parts.size() == 1
              ? by_operand[index]
              : lowering_.builder.Convert(Opcode::kBitcast,
                                          lowering_.parts.Join(IntegerLike(type), parts), type));
    }
    return joined;
  }

 private:
  // The output that it is tied to, if any.
  std::optional<size_t> TieOf(const AsmStatement::Operand& operand) const {
    size_t output = 0;
    const bool is_tied = operand.constraints.size() == 1 &&
                         absl::SimpleAtoi(operand.constraints[0], &output) &&
                         output < parts_.size();
    return is_tied ? std::optional(output) : std::nullopt;
  }

  // The register that it names, if that is its only constraint.
  PhysReg NamedBy(const AsmStatement::Operand& operand) const {
    absl::string_view name =
        operand.constraints.size() == 1 ? operand.constraints[0] : absl::string_view();
    if (!absl::ConsumePrefix(&name, "{") || !absl::ConsumeSuffix(&name, "}")) return PhysReg::kNone;
    return lowering_.hooks.RegisterNamed(lowering_.target, name).value_or(PhysReg::kNone);
  }

  // The parts of a value in a named register go on in the registers that are defined after it.
  static PhysReg Following(PhysReg first, size_t count) {
    return static_cast<PhysReg>(static_cast<size_t>(first) + count);
  }

  bool IsWide(const AsmStatement::Operand& operand) const {
    if (operand.is_indirect || operand.type.is_vector()) return false;
    const Layout layout = lowering_.parts.LayoutOf(IntegerLike(operand.type));
    if (layout.count == 1) return false;
    if (const std::optional<size_t> output = TieOf(operand))
      return parts_[*output].size() == layout.count;
    const Target& target = lowering_.target;
    if (const PhysReg first = NamedBy(operand); first != PhysReg::kNone) {
      bool fits = true;
      for (size_t i = 0; i < layout.count && fits; ++i) {
        const ClassId own = target.ClassFor(Following(first, i));
        fits = own != ClassId::kNone &&
               std::ranges::count(target.reg_class(own).types, layout.part) != 0;
      }
      return fits;
    }
    const bool is_constant = operand.value && lowering_.builder.AsConstant(operand.value);
    bool has_class = false;
    for (const std::string& code : operand.constraints) {
      if (is_constant && (code == "i" || code == "n")) return false;
      const std::optional<AsmConstraint> own = lowering_.hooks.ResolveConstraint(code, layout.part);
      has_class |= code == "r" ||
                   (own && own->reg_class != ClassId::kNone &&
                    std::ranges::count(target.reg_class(own->reg_class).types, layout.part) != 0);
    }
    return has_class;
  }

  void Split(size_t index) {
    const AsmStatement::Operand& whole = whole_.operands[index];
    const Type bits = IntegerLike(whole.type);
    const Layout layout = lowering_.parts.LayoutOf(bits);
    const PartList values =
        whole.value
            ? lowering_.parts.Split(lowering_.builder.Convert(Opcode::kBitcast, whole.value, bits))
            : PartList();
    for (size_t i = 0; i < layout.count; ++i) {
      if (i != 0) {
        parts_[index].push_back(split_.operands.size());
        split_.operands.push_back(whole);
      }
      AsmStatement::Operand& part = split_.operands[parts_[index][i]];
      part.type = layout.part;
      if (whole.value) part.value = lowering_.Wrap(values[i]);
      if (const std::optional<size_t> output = TieOf(whole)) {
        part.constraints = {absl::StrCat(parts_[*output][i])};
      } else if (const PhysReg first = NamedBy(whole); first != PhysReg::kNone) {
        part.constraints = {
            absl::StrCat("{", lowering_.target.reg(Following(first, i)).asm_name, "}")};
      }
    }
  }

  std::string Reference(size_t index, absl::string_view modifier) {
    if (index < parts_.size() && parts_[index].size() == 1) return "";
    const std::optional<AsmOperandPart> part =
        index < parts_.size() && modifier.size() <= 1
            ? lowering_.hooks.PartOfOperand(modifier.empty() ? '\0' : modifier[0])
            : std::nullopt;
    if (!part || part->index >= parts_[index].size()) {
      lowering_.Fail(absl::StrCat("inline assembly cannot print ${", index,
                                  modifier.empty() ? "" : ":", modifier, "}"));
      return "";
    }
    return absl::StrCat("${", parts_[index][part->index],
                        part->modifier != 0 ? std::string{':', part->modifier} : "", "}");
  }

  Lowering& lowering_;
  const AsmStatement& whole_;
  AsmStatement split_;
  std::vector<std::vector<size_t>> parts_;  // For each operand, those that it has become.
};

}  // namespace

std::string ReplaceAsmOperands(
    absl::string_view text,
    absl::FunctionRef<std::string(size_t index, absl::string_view modifier)> replace) {
  std::string replaced;
  while (!text.empty()) {
    size_t length = text[0] == '$' ? 2 : 1;
    if (absl::StartsWith(text, "${")) {
      length = std::min(text.find('}'), text.size()) + 1;
    } else if (text[0] == '$') {
      length = std::max(length, text.find_first_not_of("0123456789", 1));
    }
    const absl::string_view token = text.substr(0, length);
    text.remove_prefix(token.size());
    const std::pair<absl::string_view, absl::string_view> reference = absl::StrSplit(
        absl::StripSuffix(token.substr(absl::StartsWith(token, "${") ? 2 : 1), "}"), ':');
    size_t index = 0;
    const std::string own =
        absl::SimpleAtoi(reference.first, &index) ? replace(index, reference.second) : "";
    absl::StrAppend(&replaced, own.empty() ? token : own);
  }
  return replaced;
}

Values WithWideOperandsSplit(Lowering& lowering, const AsmStatement& statement,
                             absl::FunctionRef<Values(const AsmStatement&)> lower) {
  if (!lowering.hooks.PartOfOperand('\0')) return lower(statement);
  const WideOperands wide(lowering, statement);
  if (wide.statement().operands.size() > kMaxAsmOperands) {
    lowering.Fail(absl::StrCat("unsupported: inline assembly with so many registers: the limit is ",
                               kMaxAsmOperands));
    return lower(statement);
  }
  return wide.Join(lower(wide.statement()));
}

}  // namespace chaindag
