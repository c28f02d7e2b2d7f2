#include "chaindag/machine/instr_sink.h"

namespace chaindag {

void MarkAsDeclared(MachineFunction& function, InstrId id) {
  const InstrDesc& desc = function.desc(id);
  for (size_t i = 0; i < desc.operands.size(); ++i) {
    Operand& operand = function.operands(id)[desc.operands[i].position];
    if (!operand.is_register()) continue;
    operand.is_def = i < desc.num_outputs;
    operand.is_early_clobber = desc.operands[i].early_clobber;
    operand.is_tied = desc.operands[i].tied_to != kNoIndex;
    operand.detail = operand.is_tied ? desc.operands[i].tied_to : 0;
  }
}

void InstrSink::Add(MachineOpcode opcode, absl::Span<const Operand> operands) {
  const InstrId id = function_.AddInstr(opcode, operands);
  MarkAsDeclared(function_, id);
  out_.push_back(id);
}

}  // namespace chaindag
