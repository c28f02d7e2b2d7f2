// Calls LoweringHooks::Lower and Combine, and holds them to their rules.

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "control/control.h"
#include "custom/custom.h"
#include "lowering.h"

namespace chaindag {

CustomOperations::CustomOperations(Lowering& lowering) : lowering_(lowering) {
  for (const Opcode opcode : lowering.hooks.LoweredOpcodes())
    is_lowered_[static_cast<size_t>(opcode)] = true;
  lowering.dag.Intercept(lowering.hooks.CombinedOpcodes(),
                         [this](ValueId value) { return Combine(value); });
  status_ = Check();
}

absl::Status CustomOperations::Check() const {
  using enum Opcode;
  for (size_t index = 0; index < kNumOpcodes; ++index) {
    const auto opcode = static_cast<Opcode>(index);
    const OpcodeInfo& info = InfoOf(opcode);
    const bool is_asked_for =
        info.has(OpcodeInfo::kBinary | OpcodeInfo::kUnary | OpcodeInfo::kConverts) ||
        opcode == kSetCC || opcode == kSelectCC || opcode == kFma || opcode == kLoad ||
        opcode == kStore;
    if (is_lowered_[index] && !is_asked_for)
      return absl::InvalidArgumentError(absl::StrCat("LoweredOpcodes names ", info.name,
                                                     ", which no call to the builder asks for"));
  }
  for (const Opcode opcode : lowering_.hooks.CombinedOpcodes()) {
    const OpcodeInfo& info = InfoOf(opcode);
    const bool is_pure = !info.has(OpcodeInfo::kLeaf | OpcodeInfo::kUnique | OpcodeInfo::kMemory |
                                   OpcodeInfo::kTerminator | OpcodeInfo::kDivides);
    if (opcode != kTarget && (!is_pure || info.is_variadic() || info.results().size() != 1))
      return absl::InvalidArgumentError(absl::StrCat("CombinedOpcodes names ", info.name,
                                                     ", which is no pure node of one result"));
  }
  return absl::OkStatus();
}

CustomOperations::Key CustomOperations::KeyOf(const DagOperation& operation) {
  const Type first = operation.operands.empty() ? Type() : operation.operands[0].type();
  return {operation.opcode, operation.type, first, operation.node};
}

std::optional<Value> CustomOperations::Lower(const DagOperation& operation) {
  if (absl::c_linear_search(being_lowered_, KeyOf(operation))) return std::nullopt;
  const OperationScope own_accesses(lowering_.function);
  const ExpansionBlocks blocks(lowering_);
  being_lowered_.push_back(KeyOf(operation));
  const std::optional<Value> result = lowering_.hooks.Lower(lowering_.builder, operation);
  being_lowered_.pop_back();

  const Type wanted = operation.opcode == Opcode::kStore ? Type() : operation.type;
  const bool is_open = static_cast<bool>(lowering_.dag.current_block());
  if (result && *result) CallCheck(lowering_, "the back end's Lower").Used("its result", *result);
  if (is_open && !lowering_.function.status.ok())
    return wanted.is_none() ? Value() : lowering_.builder.Undef(wanted);
  if (is_open && (!result || result->type() == wanted)) return result;
  lowering_.Fail(absl::StrCat("the back end's lowering of ", InfoOf(operation.opcode).name, " at ",
                              operation.type.name(),
                              is_open ? " gave a value of another type" : " left no block open"));
  // Whoever asked goes on adding nodes.
  if (!is_open) lowering_.builder.BeginBlock(lowering_.AddBlock());
  return wanted.is_none() ? Value() : lowering_.builder.Undef(wanted);
}

ValueId CustomOperations::Combine(ValueId value) {
  const Dag& dag = lowering_.dag;
  const std::optional<DagOperation> node = lowering_.builder.Definition(lowering_.Wrap(value));
  if (!node || absl::c_linear_search(being_combined_, KeyOf(*node))) return value;
  const BlockId block = dag.current_block();
  const NodeId first(dag.num_nodes());
  being_combined_.push_back(KeyOf(*node));
  const std::optional<Value> result = lowering_.hooks.Combine(lowering_.builder, *node);
  being_combined_.pop_back();

  // Whoever asked for the node may hold flags or a chain, which must stay the latest.
  bool is_pure = dag.current_block() == block;
  for (const NodeId id : IdRange<NodeId>(first.index(), dag.num_nodes()))
    is_pure &= !dag.node(id).block || !dag.ChainOut(dag.node(id));
  if (result && *result) CallCheck(lowering_, "the back end's Combine").Used("its result", *result);
  if (is_pure && !lowering_.function.status.ok()) return value;
  if (is_pure && (!result || result->type() == node->type))
    return result ? Parts::Only(*result) : value;
  lowering_.Fail(absl::StrCat(
      "the back end's combine of ", dag.NameOf(dag.Def(value)), " at ", node->type.name(),
      is_pure ? " gave a value of another type" : " made a block, or a node with a chain"));
  if (!dag.current_block()) lowering_.builder.BeginBlock(lowering_.AddBlock());
  return value;
}

}  // namespace chaindag
