#include "function_writer.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "chaindag/dag/status.h"

namespace chaindag {
namespace {

// A loop is aligned if it runs at least this often for each run of its function.
constexpr float kHotLoop = 2;

}  // namespace

absl::Status FunctionWriter::Write(const FunctionOptions& options) {
  start_ = out_.text().size();
  const SymbolId symbol = function_.symbol();
  CHAINDAG_RETURN_IF_ERROR(
      module_.BeginFunction(symbol, hooks_.FunctionAlignment(options.optimize_for_size)));
  if (options.unwind_tables) out_ << "\t.cfi_startproc\n";
  is_written_.assign(function_.num_blocks(), false);
  const std::vector<BlockId>& layout = function_.layout;
  for (size_t i = 0; i < layout.size(); ++i) {
    const MachineBlock& block = function_.block(layout[i]);
    const auto comes_round = [&](BlockId from) {
      return !is_written_[from] &&
             function_.block(from).frequency >= std::max(kHotLoop, block.frequency / 2);
    };
    if (!options.optimize_for_size && std::ranges::any_of(block.predecessors, comes_round)) {
      module_.Align(hooks_.LoopAlignment());
    }
    if (i != 0) {
      WriteLabel(layout[i]);
      out_ << ":\n";
    }
    is_written_[layout[i]] = true;
    CHAINDAG_RETURN_IF_ERROR(
        WriteBlock(layout[i], i + 1 < layout.size() ? layout[i + 1] : BlockId()));
  }
  // Data may still hold the address of a block that nothing branches to.
  for (const BlockId id : is_written_.ids()) {
    if (!is_written_[id] && function_.block(id).label) out_ << function_.block(id).label << ":\n";
  }
  out_ << "\t.size\t" << symbol << ", .-" << symbol << '\n';
  if (options.unwind_tables) out_ << "\t.cfi_endproc\n";
  WriteJumpTables();
  return absl::OkStatus();
}

void FunctionWriter::WriteLabel(BlockId block) {
  out_ << ".LBB" << function_.symbol().index() << '_' << block.index();
}

absl::Status FunctionWriter::WriteBlock(BlockId id, BlockId next) {
  const MachineBlock& block = function_.block(id);
  if (block.label) out_ << block.label << ":\n";
  for (const InstrId instr : absl::MakeConstSpan(block.instrs).first(block.instrs.size() - 1)) {
    if (function_.instr(instr).opcode == kInlineAsm) {
      CHAINDAG_RETURN_IF_ERROR(WriteInlineAsm(instr));
    } else {
      WriteInstr(function_.instr(instr).opcode, function_.operands(instr));
    }
  }
  WriteTerminator(id, next);
  return absl::OkStatus();
}

void FunctionWriter::WriteTerminator(BlockId id, BlockId next) {
  const MachineBlock& block = function_.block(id);
  const InstrId terminator = block.instrs.back();
  const absl::Span<Operand> operands = function_.operands(terminator);
  if (!function_.HasDirectBranch(id))
    return WriteInstr(function_.instr(terminator).opcode, operands);
  Successor taken = block.successors.front();
  Successor other = block.successors.back();
  if (taken.block != other.block) {
    auto* condition = std::ranges::find(operands, Operand::Kind::kCondition, &Operand::kind);
    const bool turns =
        taken.block == next || (other.block != next && other.probability > taken.probability);
    if (turns && condition != operands.end()) {
      *condition = Operand::Condition(Inverse(condition->cond()));
      std::swap(taken, other);
    }
    WriteInstr(function_.instr(terminator).opcode, operands, taken.block);
  }
  if (other.block != next) WriteInstr(target_.jump(), {Operand::Successor(0)}, other.block);
}

void FunctionWriter::WriteInstr(MachineOpcode opcode, absl::Span<const Operand> operands,
                                BlockId target) {
  const InstrDesc& desc = target_.instr(opcode);
  if (desc.assembly.empty()) return;
  if (!absl::StartsWith(desc.assembly[0].text, ".")) ++instructions_;
  out_ << '\t';
  for (const AsmPiece& piece : desc.assembly) {
    out_ << piece.text;
    if (piece.operand == kNoIndex) continue;
    const OperandDesc& declared = desc.operands[piece.operand];
    const Operand& operand = operands[declared.position];
    switch (declared.kind) {
      case OperandDesc::Kind::kRegister:
      case OperandDesc::Kind::kFixedRegister:
        out_ << target_.SubRegister(operand.phys(), piece.view);
        break;
      case OperandDesc::Kind::kOptionalDef:
        if (!operand.is_none()) out_ << declared.suffix;
        break;
      case OperandDesc::Kind::kImmediate:
        out_ << operand.imm;
        break;
      case OperandDesc::Kind::kAddress:
        hooks_.PrintAddress(out_, declared.mode,
                            operands.subspan(declared.position, kAddressOperands));
        break;
      case OperandDesc::Kind::kSymbol:
        hooks_.PrintSymbol(out_, operand);
        break;
      case OperandDesc::Kind::kCondition:
        out_ << target_.spelling(piece.inverse ? Inverse(operand.cond()) : operand.cond());
        break;
      case OperandDesc::Kind::kBlock:
        WriteLabel(target);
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
      out_ << asm_blocks_;
    } else if (modifier == "comment" || modifier == "private") {
      out_ << (modifier == "comment" ? hooks_.CommentPrefix() : ".L");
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
      hooks_.PrintAsmOperand(out_, {address, is_memory ? size_t{kAddressOperands} : 1},
                             block.operands[index].type, modifier.empty() ? '\0' : modifier[0]);
  return printed ? absl::OkStatus() : bad();
}

absl::Status FunctionWriter::WriteInlineAsm(InstrId id) {
  absl::string_view rest = function_.asm_blocks[function_.operands(id)[0].imm].text;
  ++asm_blocks_;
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
    module_.EnterTableSection(function_.symbol());
    module_.Align(size);
    out_ << table.symbol << ":\n";
    for (const uint32_t entry : table.entries) {
      out_ << ModuleWriter::DataDirective(size);
      WriteLabel(block.successors[entry].block);
      if (table.relative) out_ << '-' << table.symbol;
      out_ << '\n';
    }
  }
}

}  // namespace chaindag
