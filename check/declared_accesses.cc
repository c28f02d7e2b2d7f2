#include "declared_accesses.h"

#include <algorithm>

#include "program.h"

namespace chaindag::check {
namespace {

// The instruction that takes the matched address, or else the last real one. It may be kNoOpcode.
MachineOpcode Performer(const Pattern& pattern) {
  const auto is_address = [&](const EmitOperand& operand) {
    return operand.kind == EmitOperand::Kind::kMatched &&
           pattern.match[operand.value].kind == MatchStep::Kind::kAddress;
  };
  MachineOpcode last = kNoOpcode;
  MachineOpcode addressed = kNoOpcode;
  for (const EmitStep& step : pattern.emit) {
    if (step.opcode < kNumPseudos) continue;
    last = step.opcode;
    if (std::ranges::any_of(step.inputs, is_address)) addressed = step.opcode;
  }
  return addressed != kNoOpcode ? addressed : last;
}

void Declare(uint32_t& width, uint32_t bytes) {
  width = width == 0 || width == bytes ? bytes : DeclaredAccess::kAmbiguous;
}

}  // namespace

std::vector<DeclaredAccess> FindDeclaredAccesses(const Target& target) {
  const TargetTables& tables = target.tables();
  std::vector<DeclaredAccess> declared(tables.instructions.size());
  for (size_t opcode = 0; opcode < declared.size(); ++opcode) {
    declared[opcode].has_address =
        std::ranges::count(tables.instructions[opcode].operands, OperandDesc::Kind::kAddress,
                           &OperandDesc::kind) != 0;
  }
  for (const Pattern& pattern : tables.patterns) {
    for (const EmitStep& step : pattern.emit) {
      if (step.opcode < declared.size()) declared[step.opcode].is_selected = true;
    }
    const MachineOpcode opcode = Performer(pattern);
    if (opcode == kNoOpcode) continue;
    declared[opcode].divides |= IsDivision(pattern.root);
    for (const MatchStep& step : pattern.match) {
      if (step.kind != MatchStep::Kind::kNode || step.memory_bytes == 0) continue;
      if (step.opcode != Opcode::kStore) Declare(declared[opcode].read, step.memory_bytes);
      if (step.opcode != Opcode::kLoad) Declare(declared[opcode].written, step.memory_bytes);
    }
  }
  return declared;
}

}  // namespace chaindag::check
