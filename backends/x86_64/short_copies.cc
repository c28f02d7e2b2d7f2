// Copies only the low half of a register where nothing reads the rest, which saves a prefix:
//
//     movq %rdi, %rbx;  ...  cmpl $3, %ebx          movl %edi, %ebx;  ...  cmpl $3, %ebx
//
// The allocator cannot tell, since values of 32 and 64 bits share one class.

#include <cstdint>
#include <utility>
#include <vector>

#include "hooks.h"

namespace chaindag::x86_64 {
namespace {

// A bit for each register whose upper half is needed.
using Wide = uint64_t;

Wide BitOf(const MachineFunction& function, const Operand& operand) {
  return operand.is_physical() ? function.UnitsOf(operand).first_word() : 0;
}

// What the instruction reads all of, if its result is needed.
Wide ReadWhole(const MachineFunction& function, InstrId id) {
  const InstrDesc& desc = function.desc(id);
  const absl::Span<const Operand> operands = function.operands(id);
  if (function.instr(id).opcode < kNumPseudos) return function.Reads(id).first_word();
  Wide read = desc.uses.first_word();
  for (const OperandDesc& input : desc.operands.subspan(desc.num_outputs)) {
    if (input.view != 0 || function.instr(id).opcode == LEA32) continue;
    read |= BitOf(function, operands[input.position]);
    if (input.kind == OperandDesc::Kind::kAddress)
      read |= BitOf(function, operands[input.position + kIndex]);
  }
  for (const Operand& passed : operands.subspan(desc.num_machine_operands)) {
    if (!passed.is_def && (passed.passed_bytes() == 0 || passed.passed_bytes() > 4))
      read |= BitOf(function, passed);
  }
  return read;
}

// Returns what is needed at the block's start. `shorten` sees each copy that may be.
template <typename Shorten>
Wide Walk(const MachineFunction& function, const MachineBlock& block,
          const IdVector<BlockId, Wide>& at_start, Shorten shorten) {
  const Wide stack = function.target().units(RSP).first_word();
  Wide needed = 0;
  for (const Successor& edge : block.successors) needed |= at_start[edge.block];
  for (auto id = block.instrs.rbegin(); id != block.instrs.rend(); ++id) {
    const Instr& instr = function.instr(*id);
    const Wide written = function.Writes(*id).first_word();
    if (instr.opcode == MOV64rr && !instr.pinned && ((needed | stack) & written) == 0) {
      shorten(*id);
    } else {
      needed = (needed & ~written) | ReadWhole(function, *id);
    }
    if (function.IsExit(*id)) needed |= function.CalleeSaved().first_word();
  }
  return needed;
}

}  // namespace

absl::Status ShortenCopies(MachineEditor& editor) {
  // A loop nest deeper than this is left as it is.
  constexpr int kMaxRounds = 12;
  MachineFunction& function = editor.function();
  if (!function.optimize_for_size || function.frame.has_call_that_returns_twice)
    return absl::OkStatus();
  IdVector<BlockId, Wide> at_start(function.num_blocks());
  for (int round = 0; round < kMaxRounds; ++round) {
    std::vector<InstrId> copies;
    bool has_changed = false;
    for (auto id = function.layout.rbegin(); id != function.layout.rend(); ++id) {
      const Wide needed = Walk(function, function.block(*id), at_start,
                               [&](InstrId copy) { copies.push_back(copy); });
      has_changed |= std::exchange(at_start[*id], needed) != needed;
    }
    if (has_changed) continue;
    for (const InstrId copy : copies) function.instr(copy).opcode = MOVZX32rr;
    break;
  }
  return absl::OkStatus();
}

}  // namespace chaindag::x86_64
