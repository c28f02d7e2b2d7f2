// A kind of node that a back end declares for itself. Its opcode is kTarget, and `imm` says which.

#ifndef CHAINDAG_DAG_TARGET_NODE_H_
#define CHAINDAG_DAG_TARGET_NODE_H_

#include <cstdint>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "chaindag/dag/mem_operand.h"
#include "chaindag/dag/type.h"

namespace chaindag {

// An index into a machine's target nodes. The generated header has a constant for each.
enum class TargetNodeId : uint16_t {};

// machine.td documents the fields, under TargetNode.
struct TargetNodeDesc {
  absl::string_view name;
  absl::string_view intrinsic;  // Empty unless front ends can ask for it by name.
  // Without the chain. In each, the flags come last.
  absl::Span<const Type> results;
  absl::Span<const Type> operands;
  bool commutes = false;
  bool has_side_effects = false;
  bool reads = false;
  bool writes = false;
  bool is_barrier = false;
  absl::Span<const Type> arguments;  // The operands as declared, before narrow ones are extended.

  // Whether it takes a place in the memory order. If not, it is value-numbered.
  bool is_chained() const { return has_side_effects || reads || writes || is_barrier; }
  // The ordering rule treats it as it does inline assembly with the same effects.
  MemOperand effects() const {
    return {.kind = MemOperand::Kind::kAsm,
            .reads = reads,
            .writes = writes,
            .is_volatile = has_side_effects,
            .may_trap = reads || writes,
            .synchronizes = is_barrier};
  }
};

}  // namespace chaindag

#endif  // CHAINDAG_DAG_TARGET_NODE_H_
