#include "hazards.h"

#include <algorithm>

#include "systemz.td.h"

namespace chaindag::systemz {
namespace {

using Kind = OperandDesc::Kind;

constexpr int kGroup = 3;

// The fields of the encoding count, whether or not they name a register. A tied input has none.
bool HasFourRegisters(const InstrDesc& desc) {
  // Even an address has as many operands as fields.
  if (desc.num_machine_operands < 4) return false;
  int registers = 0;
  for (const OperandDesc& operand : desc.operands) {
    if (operand.kind == Kind::kRegister && operand.tied_to == kNoIndex) ++registers;
    if (operand.kind != Kind::kAddress) continue;
    const bool has_index = operand.mode == bdx12 || operand.mode == bdx20 || operand.mode == sum;
    registers += has_index ? 2 : 1;
  }
  return registers >= 4;
}

bool IsConditional(const InstrDesc& desc) {
  return std::ranges::count(desc.operands, Kind::kCondition, &OperandDesc::kind) != 0;
}

}  // namespace

void DecoderGroups::Reset() {
  used_ = 0;
  has_four_registers_ = false;
}

int DecoderGroups::Cost(const MachineFunction& function, InstrId id) const {
  const TimingDesc& timing = function.target().timing(function.instr(id).opcode);
  if (timing.begins_group) return used_ == 0 ? -1 : kGroup - used_;
  if (timing.ends_group) {
    const int left = kGroup - used_ - timing.slots;
    return left > 0 ? left : -1;
  }
  return used_ == kGroup - 1 && HasFourRegisters(function.desc(id)) ? 1 : 0;
}

// A conditional branch counts as not taken: only that path goes on to the next instruction.
void DecoderGroups::Issue(const MachineFunction& function, InstrId id) {
  const InstrDesc& desc = function.desc(id);
  const TimingDesc& timing = function.target().timing(function.instr(id).opcode);
  if (timing.slots == 0) return;
  const bool has_four_registers = HasFourRegisters(desc);
  if (timing.begins_group || (has_four_registers && used_ == kGroup - 1)) Reset();
  used_ += timing.slots;
  has_four_registers_ |= has_four_registers;
  const bool branch_ends_it = desc.is_terminator && (used_ == 2 || !IsConditional(desc));
  if (used_ >= (has_four_registers_ ? kGroup - 1 : kGroup) || timing.ends_group || branch_ends_it) {
    Reset();
  }
}

}  // namespace chaindag::systemz
