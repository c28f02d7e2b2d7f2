#include "chaindag/emit/function_writer.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "chaindag/dag/status.h"
#include "chaindag/machine/transform.h"
#include "debug_writer.h"

namespace chaindag {
namespace {

// A loop is aligned if it runs at least this often for each run of its function.
constexpr float kHotLoop = 2;

// A copy may be given a register that is in no class, such as the stack pointer.
PhysReg PartOf(PhysReg whole, SubRegIndex index, const Target& target, AsmText& out) {
  const PhysReg part = target.SubRegister(whole, index);
  if (part == PhysReg::kNone && index != 0) [[unlikely]] {
    out.Fail(absl::StrCat(target.reg(whole).name, " has no part ",
                          target.tables().sub_reg_indices[index],
                          ": if ordinary moves cannot reach it, name others in AccessTo"));
  }
  return part;
}

}  // namespace

absl::Status FunctionWriter::Write(const Options& options, std::vector<Extent>* extents) {
  const FrameTables& tables = options.tables;
  extents_ = extents;
  module_.SwitchCpu(syntax_);
  start_ = out_.text().size();
  const SymbolId symbol = function_.symbol();
  CHAINDAG_RETURN_IF_ERROR(
      module_.BeginFunction(symbol, syntax_.FunctionAlignment(options.optimize_for_size)));
  debug_ = options.position ? &module_.debug() : nullptr;
  if (debug_ != nullptr) debug_->BeginFunction(options.position);
  if (tables.entry != FrameTables::Entry::kNone) {
    syntax_.OpenUnwindEntry(out_, tables.entry == FrameTables::Entry::kUnwinds);
  } else {
    module_.NoteMissingUnwindEntry();
  }
  if (tables.call_frame_information) out_ << "\t.cfi_startproc\n";
  is_written_.assign(function_.num_blocks(), false);
  const std::vector<BlockId>& layout = function_.layout;
  for (size_t i = 0; i < layout.size(); ++i) {
    const MachineBlock& block = function_.block(layout[i]);
    const auto comes_round = [&](BlockId from) {
      return !is_written_[from] &&
             function_.block(from).frequency >= std::max(kHotLoop, block.frequency / 2);
    };
    if (!options.optimize_for_size && std::ranges::any_of(block.predecessors, comes_round)) {
      module_.Align(syntax_.LoopAlignment());
    }
    if (i != 0) {
      WriteLabel(layout[i]);
      out_ << ":\n";
    }
    is_written_[layout[i]] = true;
    CHAINDAG_RETURN_IF_ERROR(WriteBlock(layout[i]));
  }
  // Data may still hold the address of a block that nothing branches to.
  for (const BlockId id : is_written_.ids()) {
    if (!is_written_[id] && function_.block(id).label)
      module_.DefineLabel(function_.block(id).label) << '\n';
  }
  syntax_.EndFunction(out_, function_);
  if (debug_ != nullptr) debug_->EndFunction(symbol);
  out_ << "\t.size\t" << symbol << ", .-" << symbol << '\n';
  if (tables.call_frame_information) out_ << "\t.cfi_endproc\n";
  if (tables.entry != FrameTables::Entry::kNone) syntax_.CloseUnwindEntry(out_);
  WriteJumpTables();
  return out_.status();
}

void FunctionWriter::WriteLabel(BlockId block) {
  out_ << ".LBB" << function_.symbol().index() << '_' << block.index();
}

absl::Status FunctionWriter::WriteBlock(BlockId id) {
  const MachineBlock& block = function_.block(id);
  if (block.label) module_.DefineLabel(block.label) << '\n';
  const absl::Span<const InstrId> instrs = block.instrs;
  const bool has_delay_slots = target_.properties().delay_slot_nop != kNoOpcode;
  for (size_t index = 0; index < instrs.size(); ++index) {
    if (debug_ != nullptr) debug_->BeforeInstr(function_, instrs.subspan(index));
    // A branch goes first, and the fillers that stand before it follow.
    const size_t fillers = has_delay_slots ? CountFillers(instrs.subspan(index)) : 0;
    const InstrId instr = instrs[index + fillers];
    const MachineOpcode opcode = function_.instr(instr).opcode;
    const size_t begin = extents_ != nullptr ? out_.text().size() - start_ : 0;
    if (opcode == kInlineAsm) {
      CHAINDAG_RETURN_IF_ERROR(WriteInlineAsm(instr));
    } else if (opcode == kLabel || opcode == kLiteral) {
      WriteLabelOrLiteral(instr);
    } else {
      WriteInstr(instr, block);
    }
    if (extents_ != nullptr) extents_->push_back({instr, begin, out_.text().size() - start_});
    if (has_delay_slots) {
      WriteDelaySlots(target_.instr(opcode), instrs.subspan(index), fillers, block);
      index += fillers;
    }
    if (debug_ != nullptr && opcode != kInlineAsm && opcode != kLabel && opcode != kLiteral)
      debug_->AfterInstr(function_, instr);
  }
  return absl::OkStatus();
}

void FunctionWriter::WriteLabelOrLiteral(InstrId id) {
  const absl::Span<const Operand> operands = function_.operands(id);
  if (function_.instr(id).opcode == kLabel) {
    module_.DefineLabel(operands[0].symbol()) << '\n';
    return;
  }
  module_.Align(target_.pointer_type().bytes());
  module_.DefineLabel(operands[0].symbol())
      << ModuleWriter::DataDirective(target_.pointer_type().bytes());
  WriteConstant(operands[1]);
  out_ << '\n';
}

// A later pass may have parted fillers from their branch. They are then written where they stand.
size_t FunctionWriter::CountFillers(absl::Span<const InstrId> instrs) const {
  size_t count = 0;
  while (count < instrs.size() && function_.slot_fillers.contains(instrs[count])) ++count;
  return count < instrs.size() && count <= function_.desc(instrs[count]).delay_slots ? count : 0;
}

void FunctionWriter::WriteDelaySlots(const InstrDesc& branch, absl::Span<const InstrId> instrs,
                                     size_t fillers, const MachineBlock& block) {
  for (size_t slot = 0; slot < fillers; ++slot) {
    if (debug_ != nullptr) debug_->BeforeInstr(function_, instrs.subspan(slot + 1));
    const size_t begin = extents_ != nullptr ? out_.text().size() - start_ : 0;
    WriteInstr(instrs[slot], block);
    if (extents_ != nullptr)
      extents_->push_back({instrs[slot], begin, out_.text().size() - start_});
  }
  for (size_t slot = fillers; slot < branch.delay_slots; ++slot)
    WriteInstr(target_.instr(target_.properties().delay_slot_nop), {}, std::nullopt, block);
}

void FunctionWriter::WriteConstant(const Operand& operand) {
  if (operand.kind == Operand::Kind::kSymbol) {
    syntax_.PrintSymbol(out_, operand);
  } else {
    out_ << operand.imm;
  }
}

void FunctionWriter::WriteExpansion(const InstrDesc& pseudo, absl::Span<const Operand> own,
                                    const MachineBlock& block) {
  const auto resolve = [&](const ExpansionOperand& operand) {
    switch (operand.kind) {
      case ExpansionOperand::Kind::kImmediate:
        return Operand::Immediate(operand.value);
      case ExpansionOperand::Kind::kRegister:
        return Operand::Use(static_cast<PhysReg>(operand.value));
      case ExpansionOperand::Kind::kCondition:
        return Operand::Condition(static_cast<Cond>(operand.value));
      case ExpansionOperand::Kind::kOwn:
        break;
    }
    const Operand& whole = own[operand.value];
    if (operand.view != 0) return Operand::Use(PartOf(whole.phys(), operand.view, target_, out_));
    return Transformed(operand.transform, whole, /*bits=*/64);
  };
  for (const ExpansionStep& step : pseudo.expansion) {
    OperandList operands;
    for (const ExpansionOperand& operand : step.operands) operands.push_back(resolve(operand));
    WriteInstr(target_.instr(step.opcode), operands, std::nullopt, block);
    WriteDelaySlots(target_.instr(step.opcode), {}, 0, block);
  }
}

void FunctionWriter::WriteInstr(const InstrDesc& desc, absl::Span<const Operand> operands,
                                std::optional<Cond> predicate, const MachineBlock& block) {
  if (desc.assembly.empty()) return WriteExpansion(desc, operands, block);
  if (!absl::StartsWith(desc.assembly[0].text, ".")) ++instructions_;
  out_ << '\t';
  for (const AsmPiece& piece : desc.assembly) {
    out_ << piece.text;
    if (predicate && piece.predicate) out_ << target_.spelling(*predicate);
    if (piece.operand == kNoIndex) continue;
    const OperandDesc& declared = desc.operands[piece.operand];
    const Operand& operand = operands[declared.position];
    if (piece.modifier != 0) {
      syntax_.PrintModified(out_, operand, piece.modifier);
      continue;
    }
    switch (declared.kind) {
      case OperandDesc::Kind::kRegister:
      case OperandDesc::Kind::kFixedRegister:
        out_ << PartOf(operand.phys(), piece.view, target_, out_);
        break;
      case OperandDesc::Kind::kOptionalDef:
        if (!operand.is_none()) out_ << declared.suffix;
        break;
      case OperandDesc::Kind::kImmediate:
      case OperandDesc::Kind::kSymbol:
        WriteConstant(operand);
        break;
      case OperandDesc::Kind::kAddress:
        syntax_.PrintAddress(out_, declared.mode,
                             operands.subspan(declared.position, kAddressOperands));
        break;

      case OperandDesc::Kind::kCondition:
        out_ << target_.spelling(piece.inverse ? Inverse(operand.cond()) : operand.cond());
        break;
      case OperandDesc::Kind::kBlock:
        if (operand.kind == Operand::Kind::kSuccessor) {
          WriteLabel(block.successors[operand.id].block);
        } else {
          WriteConstant(operand);
        }
        break;
    }
  }
  out_ << '\n';
}

// `reference` is "0", "0:m" or ":uid".
absl::Status FunctionWriter::WriteAsmOperand(InstrId id, absl::string_view reference) {
  const auto bad = [&] {
    return absl::InvalidArgumentError(
        absl::StrCat("inline assembly cannot print ${", reference, "}"));
  };
  const std::pair<absl::string_view, absl::string_view> parts = absl::StrSplit(reference, ':');
  const auto& [number, modifier] = parts;
  if (number.empty()) {
    if (modifier == "uid") {
      out_ << asm_statement_;
    } else if (modifier == "comment" || modifier == "private") {
      out_ << (modifier == "comment" ? syntax_.CommentPrefix() : ".L");
    } else {
      return bad();
    }
    return absl::OkStatus();
  }
  const InlineAsm& block = function_.asm_blocks[function_.operands(id)[0].imm];
  size_t index = 0;
  if (!absl::SimpleAtoi(number, &index) || index >= block.operands.size() || modifier.size() > 1)
    return bad();
  const Operand address[] = {function_.operands(id)[kFirstAsmOperand + index], Operand(),
                             Operand::Immediate(0)};
  const bool is_memory = block.operands[index].kind == InlineAsm::Operand::Kind::kMemory;
  const bool printed =
      syntax_.PrintAsmOperand(out_, {address, is_memory ? size_t{kAddressOperands} : 1},
                              block.operands[index].type, modifier.empty() ? '\0' : modifier[0]);
  return printed ? absl::OkStatus() : bad();
}

absl::Status FunctionWriter::WriteInlineAsm(InstrId id) {
  absl::string_view rest = function_.asm_blocks[function_.operands(id)[0].imm].text;
  asm_statement_ = module_.NumberAsmStatement();
  out_ << '\t';
  while (!rest.empty()) {
    const size_t dollar = std::min(rest.find('$'), rest.size());
    out_ << rest.substr(0, dollar);
    rest.remove_prefix(dollar);
    if (absl::ConsumePrefix(&rest, "$$")) {
      out_ << '$';
    } else if (absl::ConsumePrefix(&rest, "$")) {
      const bool braced = absl::ConsumePrefix(&rest, "{");
      const size_t end =
          std::min(braced ? rest.find('}') : rest.find_first_not_of("0123456789"), rest.size());
      CHAINDAG_RETURN_IF_ERROR(WriteAsmOperand(id, rest.substr(0, end)));
      rest = rest.substr(std::min(end + (braced ? 1 : 0), rest.size()));
    }
  }
  out_ << '\n';
  return absl::OkStatus();
}

void FunctionWriter::WriteJumpTables() {
  for (const BlockId id : function_.layout) {
    const MachineBlock& block = function_.block(id);
    if (!block.jump_table) continue;
    const JumpTable& table = function_.jump_tables[*block.jump_table];
    const uint32_t size = table.relative ? 4 : target_.pointer_type().bytes();
    const absl::string_view word = syntax_.CodeAddressOperator();
    module_.EnterTableSection(function_.symbol());
    module_.Align(size);
    module_.DefineLabel(table.symbol) << '\n';
    for (const uint32_t entry : table.entries) {
      out_ << ModuleWriter::DataDirective(size);
      if (!word.empty()) out_ << word << '(';
      WriteLabel(block.successors[entry].block);
      if (table.relative) out_ << '-' << table.symbol;
      out_ << (word.empty() ? "\n" : ")\n");
    }
  }
}

}  // namespace chaindag
