#include "chaindag/machine/print.h"

#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "chaindag/dag/print.h"

namespace chaindag {
namespace {

std::string SymbolText(const MachineFunction& function, SymbolId symbol) {
  return absl::StrCat("@",
                      symbol ? absl::Utf8SafeCEscape(function.module().DisplayName(symbol)) : "");
}

std::string RegisterText(const MachineFunction& function, const Operand& operand) {
  const Target& target = function.target();
  std::string text = operand.is_virtual() ? absl::StrCat("%", operand.id)
                                          : absl::StrCat("$", target.reg(operand.phys()).name);
  if (operand.sub_reg != 0) {
    absl::StrAppend(&text, ".", target.tables().sub_reg_indices[operand.sub_reg]);
  }
  if (operand.is_virtual() && operand.is_def) {
    absl::StrAppend(&text, ":", target.reg_class(function.vreg_classes[operand.vreg()]).name);
  }
  if (operand.is_tied) {
    text += "(tied)";
  } else if (!operand.is_implicit && operand.scale() != 1) {
    absl::StrAppend(&text, "*", operand.scale());
  }
  if (operand.is_early_clobber) text.insert(0, "early-clobber ");
  if (operand.is_implicit) text.insert(0, operand.is_def ? "implicit-def " : "implicit ");
  return text;
}

std::string OperandText(const MachineFunction& function, const Operand& operand) {
  switch (operand.kind) {
    case Operand::Kind::kNone:
      return "noreg";
    case Operand::Kind::kVirtual:
    case Operand::Kind::kPhysical:
      return RegisterText(function, operand);
    case Operand::Kind::kImmediate:
      return absl::StrCat(operand.imm);
    case Operand::Kind::kSymbol:
      return absl::StrCat(
          SymbolText(function, operand.symbol()),
          operand.imm != 0 ? absl::StrFormat("%+d", operand.imm) : "",
          operand.detail != 0 ? absl::StrCat("(variant ", operand.detail, ")") : "");
    case Operand::Kind::kFrame:
      return absl::StrCat("frame.", operand.id);
    case Operand::Kind::kCondition:
      return std::string(NameOf(operand.cond()));
    case Operand::Kind::kSuccessor:
      break;
  }
  return absl::StrCat("successor.", operand.id);
}

}  // namespace

std::string PrintInstr(const MachineFunction& function, InstrId id) {
  std::vector<std::string> outputs;
  std::vector<std::string> inputs;
  for (const Operand& operand : function.operands(id)) {
    (operand.is_def && inputs.empty() && !operand.is_implicit ? outputs : inputs)
        .push_back(OperandText(function, operand));
  }
  if (function.instr(id).opcode == kInlineAsm) {
    const InlineAsm& block = function.asm_blocks[function.operands(id)[0].imm];
    inputs.insert(inputs.begin() + kFirstAsmOperand,
                  absl::StrCat("clobbers(", block.clobbers.ToHex(), ")"));
  }
  std::string text =
      absl::StrCat(absl::StrJoin(outputs, ", "), outputs.empty() ? "" : " = ",
                   function.desc(id).name, inputs.empty() ? "" : " ", absl::StrJoin(inputs, ", "));
  const Instr& instr = function.instr(id);
  if (instr.predicate) absl::StrAppend(&text, " if ", NameOf(*instr.predicate));
  if (instr.bundle_size != 0) absl::StrAppend(&text, " heads ", instr.bundle_size);
  if (function.slot_fillers.contains(id)) text += " in delay slot";
  const char* separator = " :: (";
  for (const MemOperandId memory : function.instr(id).memory) {
    if (!memory) continue;
    absl::StrAppend(&text, separator,
                    PrintMemOperand(function.module(), function.mem_operands[memory]), ")");
    separator = ", (";
  }
  return text;
}

std::string PrintFunction(const MachineFunction& function) {
  std::string text = absl::StrCat("function ", SymbolText(function, function.symbol()), "\n");
  for (const BlockId id : function.layout) {
    const MachineBlock& block = function.block(id);
    absl::StrAppend(&text, "bb.", id.index(), ":");
    const char* separator = " -> ";
    for (const Successor& successor : block.successors) {
      absl::StrAppend(&text, separator, "bb.", successor.block.index());
      separator = ", ";
    }
    if (block.invoke) text += " if it throws";
    absl::StrAppendFormat(&text, "  ; frequency %.3g\n", block.frequency);
    for (const InstrId instr : block.instrs)
      absl::StrAppend(&text, "  ", PrintInstr(function, instr), "\n");
    for (const PhiMove& move : block.phi_moves) {
      absl::StrAppend(&text, "  phi %", move.to.index(), " = %", move.from.index(), " into bb.",
                      block.successors[move.successor].block.index(), "\n");
    }
  }
  return text;
}

std::string PrintSelected(const MachineFunction& function, const SelectedBlock& selected) {
  std::vector<std::vector<std::string>> follows(selected.units.size());
  for (const SelectedBlock::OrderEdge& edge : selected.order) {
    follows[edge.after].push_back(absl::StrCat("u", edge.before));
  }
  std::string text = absl::StrCat("bb.", selected.block.index(), ":\n");
  for (const InstrId copy : selected.live_in_copies) {
    absl::StrAppend(&text, "  in: ", PrintInstr(function, copy), "\n");
  }
  for (size_t index = 0; index < selected.units.size(); ++index) {
    std::vector<std::string> lines;
    for (const InstrId instr : selected.InstrsOf(selected.units[index])) {
      lines.push_back(PrintInstr(function, instr));
    }
    absl::StrAppend(
        &text, "  u", index, ": ", lines.empty() ? "TokenFactor" : absl::StrJoin(lines, "\n      "),
        follows[index].empty() ? "" : "  ; after ", absl::StrJoin(follows[index], ", "), "\n");
  }
  return text;
}

}  // namespace chaindag
