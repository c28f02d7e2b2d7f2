#include "chaindag/dag/dag.h"

#include <algorithm>
#include <bit>

namespace chaindag {

Dag::Dag(Module& module)
    : module_(module),
      floating_nodes_(0, NodeHash{this}, NodeEqual{this}),
      block_nodes_(0, NodeHash{this}, NodeEqual{this}) {
  Reset(SymbolId());
}

void Dag::Reset(SymbolId function) {
  function_ = function;
  floating_nodes_.clear();
  block_nodes_.clear();
  nodes_.clear();
  values_.clear();
  operands_.clear();
  mem_operands_.clear();
  blocks_.clear();
  block_order_.clear();
  current_ = BlockId();
  positions_.clear();
  position_ = PositionId();
  frame.objects.clear();
  frame = Frame{.objects = std::move(frame.objects)};
  phi_inputs.clear();
  jump_tables.clear();
  asm_blocks.clear();
  merged_accesses.clear();
  requests.clear();
  if (!spellings.nodes.empty()) spellings = {};
  Append(Opcode::kEntryToken, {Type::Chain()}, {}, {}, BlockId());
}

BlockId Dag::AddBlock() { return blocks_.Add({.source = BlockId(blocks_.size())}); }

void Dag::BeginBlock(BlockId block) {
  current_ = block;
  blocks_[block].first = NodeId(nodes_.size());
  block_order_.push_back(block);
  block_nodes_.clear();
}

NodeId Dag::Append(Opcode opcode, absl::Span<const Type> types, absl::Span<const ValueId> operands,
                   Payload payload, BlockId block) {
  const NodeId id = nodes_.Add({.opcode = opcode,
                                .variant = payload.variant,
                                .num_results = static_cast<uint16_t>(types.size()),
                                .num_operands = static_cast<uint32_t>(operands.size()),
                                .first_operand = static_cast<uint32_t>(operands_.size()),
                                .first_result = ValueId(values_.size()),
                                .block = block,
                                .ref = payload.ref,
                                .imm = payload.imm});
  for (const ValueId operand : operands) operands_.push_back(operand);
  for (const Type type : types) values_.push_back({id, type});
  return id;
}

NodeId Dag::Number(NodeSet& known) {
  const auto [found, is_new] = known.insert(NodeId(nodes_.size() - 1));
  if (!is_new) {
    operands_.resize(nodes_.back().first_operand);
    values_.resize(nodes_.back().first_result.index());
    nodes_.pop_back();
  }
  return *found;
}

ValueId Dag::Add(Opcode opcode, absl::Span<const Type> types, absl::Span<const ValueId> operands,
                 Payload payload) {
  NodeId id = Append(opcode, types, operands, payload, current_);
  if (InfoOf(opcode).property < OpcodeInfo::kUnique) {
    id = Number(block_nodes_);
  } else if (IsTerminator(opcode)) {
    blocks_[current_].terminator = id;
    current_ = BlockId();
  }
  return nodes_[id].first_result;
}

ValueId Dag::AddVerbatim(Opcode opcode, absl::Span<const Type> types,
                         absl::Span<const ValueId> operands, Payload payload) {
  if (IsTerminator(opcode)) return Add(opcode, types, operands, payload);
  return nodes_[Append(opcode, types, operands, payload, current_)].first_result;
}

ValueId Dag::Leaf(Opcode opcode, Type type, Payload payload) {
  Append(opcode, {type}, {}, payload, BlockId());
  return nodes_[Number(floating_nodes_)].first_result;
}

ValueId Dag::FloatingLoad(Type type, ValueId address) {
  const NodeId fresh =
      Append(Opcode::kLoad, {type, Type::Chain()}, {EntryToken(), address}, {}, BlockId());
  const NodeId id = Number(floating_nodes_);
  if (id == fresh) {
    const auto log2_align = static_cast<uint8_t>(std::countr_zero(type.bytes()));
    nodes_[id].ref =
        AddMemOperand(
            {.reads = true, .invariant = true, .log2_align = log2_align, .size = type.bytes()})
            .index();
  }
  return nodes_[id].first_result;
}

ValueId Dag::Phi(BlockId block, Type type) {
  return nodes_[Append(Opcode::kPhi, {type}, {}, {}, block)].first_result;
}

ValueId Dag::TokenFactor(absl::Span<const ValueId> chains) {
  if (chains.size() <= 1) return chains.empty() ? EntryToken() : chains[0];
  return Add(Opcode::kTokenFactor, {Type::Chain()}, chains);
}

void Dag::DropStore(NodeId store) {
  Node& node = nodes_[store];
  node.opcode = Opcode::kTokenFactor;
  node.num_operands = 1;
  node.ref = Payload().ref;
}

ValueId Dag::Placeholder(Type type) {
  // No rule looks into a symbol that is absent from the module.
  return nodes_[Append(Opcode::kSymbol, {type}, {}, {.variant = UINT8_MAX}, BlockId())]
      .first_result;
}

void Dag::ResolvePlaceholder(ValueId placeholder, int64_t value) {
  Node& leaf = nodes_[NodeOf(placeholder)];
  leaf.opcode = Opcode::kConstant;
  leaf.variant = 0;
  leaf.imm = value;
}

absl::Span<const ValueId> Dag::DataOperands(const Node& node) const {
  if (node.opcode == Opcode::kTokenFactor) return {};
  absl::Span<const ValueId> operands = Operands(node);
  if (ChainIn(node)) operands.remove_prefix(1);
  if (GlueIn(node)) operands.remove_suffix(1);
  return operands;
}

ValueId Dag::ChainIn(const Node& node) const {
  if (node.num_operands == 0) return {};
  const ValueId first = operands_[node.first_operand];
  return TypeOf(first).is_chain() ? first : ValueId();
}

ValueId Dag::GlueIn(const Node& node) const {
  if (node.num_operands == 0) return {};
  const ValueId last = Operands(node).back();
  return TypeOf(last).is_glue() ? last : ValueId();
}

ValueId Dag::ChainOut(const Node& node) const {
  for (const ValueId result : node.results()) {
    if (TypeOf(result).is_chain()) return result;
  }
  return {};
}

bool Dag::Reaches(ValueId earlier, ValueId later) const {
  const uint32_t first = NodeOf(earlier).index();
  const uint32_t last = NodeOf(later).index();
  if (first >= last) return false;
  std::vector<bool> needed(last + 1);
  needed[last] = true;
  for (uint32_t index = last; index > first; --index) {
    if (!needed[index]) continue;
    for (const ValueId operand : Operands(nodes_[NodeId(index)])) {
      needed[NodeOf(operand).index()] = true;
    }
  }
  return needed[first];
}

// A floating load is known by its address, so `ref` counts only on leaves.
size_t Dag::NodeHash::operator()(NodeId id) const {
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  const Node& node = dag->nodes_[id];
  uint64_t hash =
      uint64_t{dag->TypeOf(node.first_result).raw()} << 8 | static_cast<uint8_t>(node.opcode);
  if (node.num_operands == 0) hash = (hash * kOdd + node.ref) * kOdd + node.imm;
  for (const ValueId operand : dag->Operands(node)) hash = hash * kOdd + operand.index();
  hash *= kOdd;
  return hash ^ hash >> 32;
}

bool Dag::NodeEqual::operator()(NodeId a, NodeId b) const {
  const Node& x = dag->nodes_[a];
  const Node& y = dag->nodes_[b];
  return x.opcode == y.opcode && x.imm == y.imm && x.variant == y.variant &&
         (x.num_operands != 0 || x.ref == y.ref) &&
         dag->TypeOf(x.first_result) == dag->TypeOf(y.first_result) &&
         dag->Operands(x) == dag->Operands(y);
}

}  // namespace chaindag
