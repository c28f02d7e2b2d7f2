#include "dwarf/global_entries.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "chaindag/emit/dwarf_expression.h"
#include "llvm/BinaryFormat/Dwarf.h"

namespace chaindag::dwarf {
namespace {

using enum llvm::dwarf::LocationAtom;
using Global = DebugInfo::Global;
using Gives = DebugFormula::Gives;

// `parts` are those of one variable, in the order of their bytes.
void Locate(const Module& module, absl::Span<const Global* const> parts, Unit& unit) {
  const Format& format = unit.format();
  std::string bytes;
  DwarfExpression out(bytes);
  std::vector<Unit::Insertion> addresses;
  uint64_t described = 0;
  for (const Global* part : parts) {
    const DebugFormula& formula = part->formula;
    if (formula.first_byte < described) continue;
    if (formula.first_byte > described) out.Piece(formula.first_byte - described);
    if (part->symbol) {
      const bool is_tls = module[part->symbol].tls != Symbol::Tls::kNone;
      out.Op(!is_tls ? DW_OP_addr : format.address_size == 8 ? DW_OP_const8u : DW_OP_const4u);
      addresses.push_back(
          {out.size(),
           {.size = format.address_size, .plus = part->symbol, .is_thread_offset = is_tls}});
      if (is_tls) out.Op(DW_OP_form_tls_address);
    }
    formula.gives == Gives::kBytes ? out.Literal(formula.expression)
                                   : out.Append(formula.expression);
    if (formula.gives == Gives::kAddress) out.Add(formula.first_byte);
    if (formula.gives == Gives::kValue) out.Op(DW_OP_stack_value);
    if (formula.num_bytes == 0) break;
    out.Piece(formula.num_bytes);
    described = uint64_t{formula.first_byte} + formula.num_bytes;
  }
  unit.SetLocation(parts[0]->entry, std::move(bytes), std::move(addresses));
}

}  // namespace

absl::Status LocateGlobals(const Module& module, bool has_thread_offsets, Unit& unit) {
  const DebugInfo& info = module.debug_info;
  std::vector<const Global*> parts;
  for (const Global& global : info.globals) {
    if (!info.entries.Contains(global.entry) ||
        (global.symbol && !module.Contains(global.symbol))) {
      return absl::InvalidArgumentError(
          absl::StrCat("debug_info.globals[", &global - info.globals.data(),
                       "] names an entry or a symbol that does not exist"));
    }
    if (global.symbol ? has_thread_offsets || module[global.symbol].tls == Symbol::Tls::kNone
                      : !global.formula.expression.empty())
      parts.push_back(&global);
  }
  std::ranges::sort(parts, {}, [](const Global* part) {
    return std::tuple(part->entry, part->formula.first_byte, part);
  });
  for (size_t first = 0, last = 0; first < parts.size(); first = last) {
    while (last < parts.size() && parts[last]->entry == parts[first]->entry) ++last;
    Locate(module, {&parts[first], last - first}, unit);
  }
  return absl::OkStatus();
}

}  // namespace chaindag::dwarf
