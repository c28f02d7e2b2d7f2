#include "dag_writer.h"

namespace chaindag {

DagWriter::DagWriter(const Target& machine, const LoweringHooks& machine_hooks, Module& module,
                     ChainPolicy& chain_policy)
    : target(machine),
      hooks(machine_hooks),
      policy(chain_policy),
      dag(module),
      parts(machine),
      nodes(dag, machine, machine_hooks) {
  dag.target_nodes = machine.tables().nodes;
}

void DagWriter::Fail(absl::string_view cause) {
  if (function.status.ok()) function.status = absl::InvalidArgumentError(cause);
}

std::optional<int64_t> DagWriter::AsConstant(Value value) const {
  if (!Parts::IsSingle(value)) return std::nullopt;
  const std::optional<int64_t> constant = dag.AsConstant(Parts::Only(value));
  return constant ? std::optional(SignExtend(*constant, value.type().bits())) : std::nullopt;
}

PartList DagWriter::ExtendedParts(Opcode extension, Value value) {
  PartList list = parts.Split(value);
  if (value.type() == i1 && extension == Opcode::kZext) return list;
  const unsigned below = dag.TypeOf(list[0]).bits() * (list.size() - 1);
  list.back() = nodes.ExtendInRegister(extension, list.back(), value.type().bits() - below);
  return list;
}

Value DagWriter::Filled(Opcode extension, Value value) {
  const Type filled = parts.LayoutOf(value.type()).filled();
  return filled == value.type() ? value : parts.Join(filled, ExtendedParts(extension, value));
}

Value DagWriter::Narrowed(Value value, Type type) {
  if (type != i1) return Parts::Retype(value, type);
  return parts.Single(i1, nodes.Binary(Opcode::kAnd, Parts::Only(value), 1));
}

ValueId DagWriter::ChainFor(MemOperand& operation) {
  operation.block = dag.block(dag.current_block()).source;
  operation.operation = function.operation_number;
  if (operation.is_volatile) operation.guards = policy.guards();
  const ValueId chain = policy.ChainFor(dag, operation);
  if (chain.index() < dag.num_values() && dag.TypeOf(chain) == Type::Chain()) [[likely]]
    return chain;
  Fail(
      "ChainPolicy::ChainFor returned no chain of this function; an operation that follows nothing "
      "takes Dag::EntryToken()");
  return Dag::EntryToken();
}

ValueId DagWriter::Chained(Opcode opcode, MemOperand operation, absl::Span<const Type> results,
                           absl::Span<const ValueId> operands, int64_t imm) {
  PartList inputs = {ChainFor(operation)};
  for (const ValueId operand : operands) inputs.push_back(operand);
  absl::InlinedVector<Type, 3> types(results.begin(), results.end());
  types.push_back(Type::Chain());
  const ValueId first = dag.AddVerbatim(opcode, types, inputs,
                                        {.imm = imm, .ref = dag.AddMemOperand(operation).index()});
  if (!operation.invariant) policy.Record(operation, ValueId(first.index() + results.size()));
  return first;
}

ValueId DagWriter::CopyToRegisters(absl::Span<const RegisterCopy> copies) {
  ValueId glue;
  for (const auto& [reg, value] : copies) {
    const ValueId operands[] = {value, glue};
    glue = dag.Add(Opcode::kCopyToReg, {Type::Glue()}, {operands, glue ? 2U : 1U},
                   {.imm = static_cast<int64_t>(reg)});
  }
  return glue;
}

ValueId DagWriter::CopyFromRegister(PhysReg reg, Type type, ValueId& glue) {
  if (!glue) return dag.Add(Opcode::kCopyFromReg, {type}, {}, {.imm = static_cast<int64_t>(reg)});
  const ValueId value = dag.Add(Opcode::kCopyFromReg, {type, Type::Glue()}, {glue},
                                {.imm = static_cast<int64_t>(reg)});
  glue = dag.Def(value).result(1);
  return value;
}

void DagWriter::Terminate(Opcode opcode, absl::Span<const ValueId> operands,
                          absl::Span<const Successor> successors,
                          absl::Span<const RegisterCopy> copies) {
  MemOperand exit = {.kind = MemOperand::Kind::kExit};
  PartList inputs = {ChainFor(exit)};
  for (const ValueId operand : operands) inputs.push_back(operand);
  if (const ValueId glue = CopyToRegisters(copies)) inputs.push_back(glue);
  dag.block(dag.current_block()).successors.assign(successors.begin(), successors.end());
  dag.Add(opcode, {Type::Chain()}, inputs);
}

BlockId DagWriter::AddBlock() {
  const BlockId block = dag.AddBlock();
  function.blocks.Add({.name = block});
  if (function.expansion_depth != 0)
    dag.block(block).source = dag.block(dag.block_order().back()).source;
  return block;
}

Value DagWriter::AddPhis(BlockId block, Type type) {
  const Layout layout = parts.LayoutOf(type);
  PartList phis(layout.count);
  for (ValueId& phi : phis) {
    phi = dag.Phi(block, layout.part);
    if (type.element() == i1) nodes.known().AssumeZeroExtended(phi, 1);
  }
  return parts.Join(type, phis);
}

BlockId DagWriter::AddInnerBlock() {
  const BlockId last = dag.block_order().back();
  const BlockId block = AddBlock();
  dag.block(block).source = dag.block(last).source;
  function.blocks[block].name = function.blocks[last].name;
  return block;
}

}  // namespace chaindag
