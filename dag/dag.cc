#include "chaindag/dag/dag.h"

#include <algorithm>
#include <bit>

namespace chaindag {

namespace {

constexpr size_t kLeastTableSize = 256;

uint32_t HashOf(Opcode opcode, Type type, absl::Span<const ValueId> operands, Payload payload) {
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  uint64_t hash = uint64_t{type.raw()} << 8 | static_cast<uint8_t>(opcode);
  if (operands.empty()) hash = (hash * kOdd + payload.ref) * kOdd + payload.imm;
  for (const ValueId operand : operands) hash = hash * kOdd + operand.index();
  return (hash ^ hash >> 32) * kOdd >> 32;
}

}  // namespace

void Dag::NodeTable::Reset() {
  entries.assign(kLeastTableSize, {});
  first = 1;
  size = 0;
}

void Dag::NodeTable::Grow() {
  const size_t old_size = entries.size();
  // The new table is made behind the old, which keeps the storage.
  entries.resize(5 * old_size);
  const absl::Span<Entry> grown = absl::MakeSpan(entries).subspan(old_size);
  for (const Entry entry : absl::MakeConstSpan(entries).first(old_size)) {
    if (entry.node < first) continue;
    size_t index = entry.hash & (grown.size() - 1);
    while (grown[index].node != 0) index = (index + 1) & (grown.size() - 1);
    grown[index] = entry;
  }
  entries.erase(entries.begin(), entries.begin() + static_cast<ptrdiff_t>(old_size));
}

Dag::Dag(Module& module) : module_(module) { Reset(SymbolId()); }

void Dag::Reset(SymbolId function) {
  function_ = function;
  floating_nodes_.Reset();
  block_nodes_.Reset();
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
  exceptions.Clear();
  merged_accesses.clear();
  requests.clear();
  debug_notes.clear();
  debug_operands.clear();
  if (!spellings.nodes.empty()) spellings = {};
  Append(Opcode::kEntryToken, {Type::Chain()}, {}, {}, BlockId());
}

BlockId Dag::AddBlock() { return blocks_.Add({.source = BlockId(blocks_.size())}); }

void Dag::BeginBlock(BlockId block) {
  current_ = block;
  blocks_[block].first = NodeId(nodes_.size());
  block_order_.push_back(block);
  block_nodes_.first = nodes_.size();
  block_nodes_.size = 0;
}

[[gnu::always_inline]] inline NodeId Dag::Append(Opcode opcode, absl::Span<const Type> types,
                                                 absl::Span<const ValueId> operands,
                                                 Payload payload, BlockId block) {
  // It is filled in place. A copy would read wide what was just written narrow, and so stall.
  const NodeId id(nodes_.size());
  Node& node = nodes_.emplace_back();
  node.opcode = opcode;
  node.variant = payload.variant;
  node.num_results = static_cast<uint16_t>(types.size());
  node.num_operands = static_cast<uint32_t>(operands.size());
  node.first_operand = static_cast<uint32_t>(operands_.size());
  node.first_result = ValueId(values_.size());
  node.block = block;
  node.ref = payload.ref;
  node.imm = payload.imm;
  for (const ValueId operand : operands) operands_.push_back(operand);
  for (const Type type : types) values_.emplace_back(id, type);
  return id;
}

// A floating load is known by its address, so `ref` counts only on leaves.
[[gnu::always_inline]] inline NodeId Dag::Number(NodeTable& known, Opcode opcode,
                                                 absl::Span<const Type> types,
                                                 absl::Span<const ValueId> operands,
                                                 Payload payload, BlockId block) {
  if (2 * known.size == known.entries.size()) known.Grow();
  const uint32_t hash = HashOf(opcode, types[0], operands, payload);
  for (size_t index = hash;; ++index) {
    NodeTable::Entry& entry = known.entries[index & (known.entries.size() - 1)];
    if (entry.node < known.first) {
      entry = {hash, static_cast<uint32_t>(nodes_.size())};
      ++known.size;
      return Append(opcode, types, operands, payload, block);
    }
    if (entry.hash != hash) continue;
    const Node& node = nodes_[NodeId(entry.node)];
    if (node.opcode == opcode && node.imm == payload.imm && node.variant == payload.variant &&
        (!operands.empty() || node.ref == payload.ref) && TypeOf(node.first_result) == types[0] &&
        Operands(node) == operands) {
      return NodeId(entry.node);
    }
  }
}

ValueId Dag::Add(Opcode opcode, absl::Span<const Type> types, absl::Span<const ValueId> operands,
                 Payload payload) {
  if (!InfoOf(opcode).has(OpcodeInfo::kUnique | OpcodeInfo::kMemory | OpcodeInfo::kTerminator)) {
    const ValueId value =
        nodes_[Number(block_nodes_, opcode, types, operands, payload, current_)].first_result;
    const bool is_shown = is_intercepted_[static_cast<size_t>(opcode)] && types.size() == 1;
    return is_shown ? replace_(value) : value;
  }
  const NodeId id = Append(opcode, types, operands, payload, current_);
  if (IsTerminator(opcode)) {
    blocks_[current_].terminator = id;
    current_ = BlockId();
  }
  return nodes_[id].first_result;
}

void Dag::Intercept(absl::Span<const Opcode> opcodes, std::function<ValueId(ValueId)> replace) {
  for (const Opcode opcode : opcodes) is_intercepted_[static_cast<size_t>(opcode)] = true;
  replace_ = std::move(replace);
}

ValueId Dag::AddVerbatim(Opcode opcode, absl::Span<const Type> types,
                         absl::Span<const ValueId> operands, Payload payload) {
  if (IsTerminator(opcode)) return Add(opcode, types, operands, payload);
  return nodes_[Append(opcode, types, operands, payload, current_)].first_result;
}

ValueId Dag::Leaf(Opcode opcode, Type type, Payload payload) {
  return nodes_[Number(floating_nodes_, opcode, {type}, {}, payload, BlockId())].first_result;
}

ValueId Dag::FloatingLoad(Type type, ValueId address) {
  const NodeId fresh(nodes_.size());
  const NodeId id = Number(floating_nodes_, Opcode::kLoad, {type, Type::Chain()},
                           {EntryToken(), address}, {}, BlockId());
  if (id == fresh) {
    const auto log2_align = static_cast<uint8_t>(std::countr_zero(type.bytes()));
    nodes_[id].ref =
        AddMemOperand(
            {.reads = true, .invariant = true, .log2_align = log2_align, .size = type.bytes()})
            .index();
  }
  return nodes_[id].first_result;
}

ValueId Dag::FloatingBitcast(Type type, ValueId constant) {
  return nodes_[Number(floating_nodes_, Opcode::kBitcast, {type}, {constant}, {}, BlockId())]
      .first_result;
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

void Dag::DefineAsZero(ValueId undef) {
  const Type type = TypeOf(undef);
  nodes_[NodeOf(undef)].opcode = type.is_vector()  ? Opcode::kVectorZero
                                 : type.is_float() ? Opcode::kFloatZero
                                                   : Opcode::kConstant;
}

void Dag::ReplaceUses(const IdVector<ValueId, ValueId>& replacements) {
  const auto replace = [&](ValueId& value) {
    if (replacements[value]) value = replacements[value];
  };
  for (PhiInput& input : phi_inputs) replace(input.value);
  for (ValueId& operand : operands_) replace(operand);
  for (DebugNote::Operand& operand : debug_operands) replace(operand.value);
  // Patterns look for a constant on the right.
  for (const Node& node : nodes_) {
    if (!Commutes(node.opcode)) continue;
    ValueId* operands = &operands_[node.first_operand];
    if (Is(operands[0], Opcode::kConstant)) std::swap(operands[0], operands[1]);
  }
}

void Dag::DropPhi(ValueId phi) {
  Node& node = nodes_[NodeOf(phi)];
  node.opcode = Opcode::kUndef;
  node.block = BlockId();
}

absl::Span<const ValueId> Dag::DataOperands(const Node& node) const {
  if (node.opcode == Opcode::kTokenFactor) return {};
  absl::Span<const ValueId> operands = Operands(node);
  if (ChainIn(node)) operands.remove_prefix(1);
  if (GlueIn(node)) operands.remove_suffix(1);
  return operands;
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

}  // namespace chaindag
