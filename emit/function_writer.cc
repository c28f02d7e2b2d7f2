#include "chaindag/emit/function_writer.h"

#include <algorithm>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "chaindag/dag/status.h"
#include "dwarf/debug_writer.h"
#include "exception_table.h"
#include "operands.h"

namespace chaindag {
namespace {

// A loop is aligned if it runs at least this often for each run of its function.
constexpr float kHotLoop = 2;
// But not if the padding would run more often than this, for each run of the loop's first block.
constexpr float kMaxPaddingShare = 0.2F;

}  // namespace

absl::Status FunctionWriter::Write(const Options& options, std::vector<Extent>* extents) {
  const FrameTables& tables = options.tables;
  extents_ = extents;
  module_.SwitchCpu(target_, syntax_);
  start_ = out_.Text().size();
  const SymbolId symbol = function_.symbol();
  CHAINDAG_RETURN_IF_ERROR(module_.BeginFunction(
      symbol, syntax_.FunctionAlignment(options.optimize_for_size), options.prefix));
  out_.BeginFunction(function_);
  debug_ = options.position ? &module_.debug() : nullptr;
  if (debug_ != nullptr)
    debug_->BeginFunction(function_, syntax_, options.position, options.variables);
  if (tables.entry != FrameTables::Entry::kNone) {
    syntax_.OpenUnwindEntry(out_.Text(), tables.entry == FrameTables::Entry::kUnwinds);
  } else {
    module_.NoteMissingUnwindEntry();
  }
  if (tables.call_frame_information) out_.BeginFrame();
  std::unique_ptr<ExceptionTable> exceptions;
  if (function_.exceptions.personality) {
    if (!tables.unwinds())
      return absl::InvalidArgumentError("a function with a personality needs unwind tables");
    exceptions = std::make_unique<ExceptionTable>(function_, syntax_, module_);
  }
  is_written_.assign(function_.num_blocks(), false);
  const std::vector<BlockId>& layout = function_.layout;
  for (size_t i = 0; i < layout.size(); ++i) {
    const MachineBlock& block = function_.block(layout[i]);
    const auto comes_round = [&](BlockId from) {
      return !is_written_[from] &&
             function_.block(from).frequency >= std::max(kHotLoop, block.frequency / 2);
    };
    const auto often_falls_in = [&](const Successor& edge) {
      return edge.block == layout[i] &&
             function_.block(layout[i - 1]).frequency * edge.probability >
                 kMaxPaddingShare * block.frequency;
    };
    if (!options.optimize_for_size && std::ranges::any_of(block.predecessors, comes_round) &&
        (i == 0 ||
         std::ranges::none_of(function_.block(layout[i - 1]).successors, often_falls_in))) {
      out_.Align(syntax_.LoopAlignment());
    }
    if (i != 0) out_.Define(layout[i]);
    const auto jumps_here = [&](BlockId from) { return i == 0 || from != layout[i - 1]; };
    if (debug_ != nullptr && std::ranges::any_of(block.predecessors, jumps_here))
      debug_->NoteJumpTarget();
    is_written_[layout[i]] = true;
    CHAINDAG_RETURN_IF_ERROR(WriteBlock(layout[i], exceptions.get()));
  }
  // Data may still hold the address of a block that nothing branches to.
  for (const BlockId id : is_written_.ids()) {
    if (!is_written_[id] && function_.block(id).label)
      module_.DefineLabel(function_.block(id).label);
  }
  if (exceptions != nullptr) exceptions->EndCode();
  syntax_.EndFunction(out_.Text(), function_);
  if (debug_ != nullptr) debug_->EndFunction(symbol);
  out_.SetSize(symbol, std::nullopt);
  if (tables.call_frame_information) out_.EndFrame();
  if (exceptions != nullptr) exceptions->Write();
  if (tables.entry != FrameTables::Entry::kNone) syntax_.CloseUnwindEntry(out_.Text());
  WriteJumpTables();
  return out_.status();
}

absl::Status FunctionWriter::WriteBlock(BlockId id, ExceptionTable* exceptions) {
  const MachineBlock& block = function_.block(id);
  if (block.label) module_.DefineLabel(block.label);
  const absl::Span<const InstrId> instrs = block.instrs;
  const bool has_delay_slots = target_.properties().delay_slot_nop != kNoOpcode;
  for (size_t index = 0; index < instrs.size(); ++index) {
    if (debug_ != nullptr) debug_->BeforeInstr(function_, instrs.subspan(index));
    // A branch goes first, and the fillers that stand before it follow.
    const size_t fillers = has_delay_slots ? CountFillers(instrs.subspan(index)) : 0;
    const InstrId instr = instrs[index + fillers];
    const MachineOpcode opcode = function_.instr(instr).opcode;
    if (exceptions != nullptr) exceptions->BeforeInstr(block, instr);
    const size_t begin = TextOffset();
    if (opcode == kInlineAsm) {
      CHAINDAG_RETURN_IF_ERROR(WriteInlineAsm(instr));
    } else if (opcode == kLabel || opcode == kLiteral) {
      WriteLabelOrLiteral(instr);
    } else {
      WriteInstr(instr, block);
    }
    if (extents_ != nullptr) extents_->push_back({instr, begin, TextOffset()});
    if (has_delay_slots) {
      WriteDelaySlots(target_.instr(opcode), instrs.subspan(index), fillers, block);
      index += fillers;
    }
    if (exceptions != nullptr) exceptions->AfterInstr(instr);
    if (debug_ != nullptr && opcode != kInlineAsm && opcode != kLabel && opcode != kLiteral)
      debug_->AfterInstr(function_, instr);
  }
  return absl::OkStatus();
}

void FunctionWriter::WriteLabelOrLiteral(InstrId id) {
  const absl::Span<const Operand> operands = function_.operands(id);
  if (function_.instr(id).opcode == kLabel) return module_.DefineLabel(operands[0].symbol());
  const uint32_t size = target_.pointer_type().bytes();
  const Operand& value = operands[1];
  out_.Align(size);
  module_.DefineLabel(operands[0].symbol());
  if (value.kind != Operand::Kind::kSymbol) return out_.Number(value.imm, size);
  out_.Refer({.size = size, .plus = value.symbol(), .addend = value.imm, .variant = value.detail});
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
    const size_t begin = TextOffset();
    WriteInstr(instrs[slot], block);
    if (extents_ != nullptr) extents_->push_back({instrs[slot], begin, TextOffset()});
  }
  for (size_t slot = fillers; slot < branch.delay_slots; ++slot)
    WriteInstr(target_.properties().delay_slot_nop, {}, std::nullopt, block);
}

void FunctionWriter::WriteExpansion(const InstrDesc& pseudo, absl::Span<const Operand> own,
                                    const MachineBlock& block) {
  for (const ExpansionStep& step : pseudo.expansion) {
    OperandList operands;
    for (const ExpansionOperand& operand : step.operands) {
      operands.push_back(Resolve(operand, own, target_));
      if (operand.view != 0 && operands.back().is_none())
        out_.Text().Fail(MissingPart(target_, own[operand.value].phys(), operand.view));
    }
    WriteInstr(step.opcode, operands, std::nullopt, block);
    WriteDelaySlots(target_.instr(step.opcode), {}, 0, block);
  }
}

void FunctionWriter::WriteInstr(MachineOpcode opcode, absl::Span<const Operand> operands,
                                std::optional<Cond> predicate, const MachineBlock& block) {
  if (is_ordinary_[opcode] == 0) {
    const InstrDesc& desc = target_.instr(opcode);
    if (desc.assembly.empty()) return WriteExpansion(desc, operands, block);
    if (desc.frame_rule != FrameRule::kNone)
      return out_.DescribeFrame(desc.frame_rule, operands[0], operands[1].imm);
    is_ordinary_[opcode] = absl::StartsWith(desc.assembly[0].text, ".") ? 0 : 1;
  }
  instructions_ += is_ordinary_[opcode];
  out_.Instruction({opcode, operands, predicate, block.successors});
}

// `reference` is "0", "0:m" or ":uid".
absl::Status FunctionWriter::WriteAsmOperand(AsmText& text, InstrId id,
                                             absl::string_view reference) {
  const auto bad = [&] {
    return absl::InvalidArgumentError(
        absl::StrCat("inline assembly cannot print ${", reference, "}"));
  };
  const std::pair<absl::string_view, absl::string_view> parts = absl::StrSplit(reference, ':');
  const auto& [number, modifier] = parts;
  if (number.empty()) {
    if (modifier == "uid") {
      text << asm_statement_;
    } else if (modifier == "comment" || modifier == "private") {
      text << (modifier == "comment" ? syntax_.CommentPrefix() : ".L");
    } else {
      return bad();
    }
    return absl::OkStatus();
  }
  const InlineAsm& block = function_.asm_blocks[function_.operands(id)[0].imm];
  size_t index = 0;
  if (!absl::SimpleAtoi(number, &index) || index >= block.operands.size() || modifier.size() > 1)
    return bad();
  const Operand& own = function_.operands(id)[kFirstAsmOperand + index];
  const Operand address[] = {own, Operand(), Operand::Immediate(0)};
  using enum InlineAsm::Operand::Kind;
  const auto kind = block.operands[index].kind;
  const absl::Span<const Operand> operand =
      kind == kInFrame ? function_.operands(id).subspan(own.imm, kAddressOperands)
                       : absl::MakeConstSpan(address, kind == kMemory ? kAddressOperands : 1);
  const bool printed = syntax_.PrintAsmOperand(text, operand, block.operands[index].type,
                                               modifier.empty() ? '\0' : modifier[0]);
  return printed ? absl::OkStatus() : bad();
}

absl::Status FunctionWriter::WriteInlineAsm(InstrId id) {
  absl::string_view rest = function_.asm_blocks[function_.operands(id)[0].imm].text;
  asm_statement_ = module_.NumberAsmStatement();
  if (rest.empty()) return absl::OkStatus();
  AsmText& text = out_.Text() << '\t';
  while (!rest.empty()) {
    const size_t dollar = std::min(rest.find('$'), rest.size());
    text << rest.substr(0, dollar);
    rest.remove_prefix(dollar);
    if (absl::ConsumePrefix(&rest, "$$")) {
      text << '$';
    } else if (absl::ConsumePrefix(&rest, "$")) {
      const bool braced = absl::ConsumePrefix(&rest, "{");
      const size_t end =
          std::min(braced ? rest.find('}') : rest.find_first_not_of("0123456789"), rest.size());
      CHAINDAG_RETURN_IF_ERROR(WriteAsmOperand(text, id, rest.substr(0, end)));
      rest = rest.substr(std::min(end + (braced ? 1 : 0), rest.size()));
    }
  }
  text << '\n';
  return absl::OkStatus();
}

void FunctionWriter::WriteJumpTables() {
  for (const BlockId id : function_.layout) {
    const MachineBlock& block = function_.block(id);
    if (!block.jump_table) continue;
    const JumpTable& table = function_.jump_tables[*block.jump_table];
    const uint32_t size = table.relative ? 4 : target_.pointer_type().bytes();
    Reference reference = {.size = size, .counts_words = syntax_.CodeWordSize() != 1};
    if (table.relative) reference.minus = table.symbol;
    module_.EnterTableSection(function_.symbol());
    out_.Align(size);
    module_.DefineLabel(table.symbol);
    for (const uint32_t entry : table.entries) {
      reference.plus = block.successors[entry].block;
      out_.Refer(reference);
    }
  }
}

}  // namespace chaindag
