// The DAG as text and as a Graphviz drawing.

#ifndef CHAINDAG_DAG_PRINT_H_
#define CHAINDAG_DAG_PRINT_H_

#include <functional>
#include <string>

#include "absl/strings/string_view.h"
#include "chaindag/dag/dag.h"

namespace chaindag {

// Names that only a target knows. Without them a dump shows numbers.
struct TargetNames {
  std::function<absl::string_view(PhysReg)> reg;
  std::function<absl::string_view(unsigned)> instruction;
  std::function<absl::string_view(ClassId)> reg_class;
  std::function<UnitMask(PhysReg)> units;
  // How many of each the functions above know.
  unsigned num_regs = 0;
  unsigned num_instructions = 0;
  unsigned num_classes = 0;
  Type pointer_type;
  absl::Span<const TargetNodeDesc> nodes;
};

// ParseDag reads every version up to this one. PrintDag names the earliest that holds the function.
inline constexpr unsigned kDagTextVersion = 2;

// One node a line, with leaves in place:  t7: i16 = add t5, Constant:i16<1>
std::string PrintDag(const Dag& dag, const TargetNames& names = {});
// The same line, without the details that follow it there.
std::string PrintNode(const Dag& dag, NodeId id, const TargetNames& names = {});
// Such as "volatile load 4, align 4, @x+8".
std::string PrintMemOperand(const Module& module, const MemOperand& operand);

// One cluster for each block. Chains are dashed blue, glue bold red, and flags green.
std::string PrintDot(const Dag& dag, const TargetNames& names = {});

}  // namespace chaindag

#endif  // CHAINDAG_DAG_PRINT_H_
