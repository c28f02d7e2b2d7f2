#include "chaindag/dag/source_map.h"

#include <algorithm>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace chaindag {
namespace {

std::string SymbolText(const Dag& dag, SymbolId symbol, int64_t offset) {
  return absl::StrCat("@", symbol ? absl::Utf8SafeCEscape(dag.module().DisplayName(symbol)) : "",
                      offset != 0 ? absl::StrFormat("%+d", offset) : "");
}

}  // namespace

void SourceMap::Clear() {
  lines_.clear();
  origins_.clear();
  block_names_.clear();
  noted_nodes_ = 0;
}

void SourceMap::NoteNodes(SourceLineId line, const Dag& dag) {
  origins_.resize(std::max(origins_.size(), dag.num_nodes()));
  for (; noted_nodes_ < dag.num_nodes(); ++noted_nodes_) {
    const NodeId id(static_cast<uint32_t>(noted_nodes_));
    if (!IsLeaf(dag.node(id).opcode)) origins_[id].maker = line;
  }
}

void SourceMap::NoteValue(SourceLineId line, NodeId node) {
  origins_.resize(std::max<size_t>(origins_.size(), node.index() + 1));
  std::vector<SourceLineId>& values = origins_[node].values;
  if (values.empty() || values.back() != line) values.push_back(line);
}

void SourceMap::NameBlock(BlockId block, std::string name, SourceLineId label) {
  if (!block) return;
  block_names_.resize(std::max<size_t>(block_names_.size(), block.index() + 1));
  block_names_[block] = std::move(name);
  if (label) lines_[label].block = block;
}

void SourceMap::Renumber(const IdVector<NodeId, NodeId>& new_ids) {
  if (new_ids.empty()) return;
  IdVector<NodeId, Origin> origins(new_ids.size());
  for (const NodeId id : origins_.ids()) origins[new_ids[id]] = std::move(origins_[id]);
  origins_ = std::move(origins);
}

absl::Span<const SourceLineId> SourceMap::LinesOf(NodeId id) const {
  if (id.index() >= origins_.size()) return {};
  const Origin& origin = origins_[id];
  if (!origin.values.empty()) return origin.values;
  return {&origin.maker, origin.maker ? size_t{1} : 0};
}

std::string SourceMap::NameOf(NodeId id) const {
  const absl::Span<const SourceLineId> lines = LinesOf(id);
  return lines.empty() ? "" : lines_[lines[0]].name;
}

std::string SourceMap::ValueName(NodeId id) const {
  return id.index() < origins_.size() && !origins_[id].values.empty() ? NameOf(id) : "";
}

// What an access touches or a call calls, if that has a name.
std::string SourceMap::LocationOf(const Dag& dag, const Node& node) const {
  const absl::Span<const ValueId> operands = dag.DataOperands(node);
  const bool is_call = node.opcode == Opcode::kCall || node.opcode == Opcode::kTailCall;
  const MemOperandId memory = dag.MemOperandOf(node);
  const bool is_access = memory && dag.mem_operand(memory).kind == MemOperand::Kind::kAccess;
  if (operands.empty() || (!is_call && !is_access)) return "";
  if (is_access) {
    const MemOperand& access = dag.mem_operand(memory);
    if (access.object.kind == MemObject::Kind::kGlobal && access.base == MemOperand::kObjectStart) {
      return SymbolText(dag, SymbolId(access.object.id), access.offset);
    }
    if (node.opcode != Opcode::kLoad && node.opcode != Opcode::kStore) return "";
  }
  const ValueId address = is_call ? operands.front() : operands.back();
  const Node& def = dag.Def(address);
  if (def.opcode == Opcode::kSymbol) return SymbolText(dag, def.symbol(), def.imm);
  return ValueName(dag.NodeOf(address));
}

std::string SourceMap::BlockName(const Dag& dag, BlockId id) const {
  if (id.index() >= dag.num_blocks()) return "";  // A pass has added it.
  const BlockId whole = dag.block(id).source;
  return whole.index() < block_names_.size() ? block_names_[whole] : "";
}

std::string SourceMap::Describe(const Dag& dag, BlockId id) const {
  const std::string name = BlockName(dag, id);
  if (name.empty()) return absl::StrCat("bb.", id.index());
  return absl::StrCat("bb.", id.index(), dag.block(id).source == id ? " (" : " (in ", name, ")");
}

std::string SourceMap::Describe(const Dag& dag, NodeId id) const {
  const Node& node = dag.node(id);
  if (node.opcode == Opcode::kConstant) return absl::StrCat(node.imm);
  if (node.opcode == Opcode::kSymbol) return SymbolText(dag, node.symbol(), node.imm);
  if (node.opcode == Opcode::kCondition) return std::string(chaindag::NameOf(node.cond()));
  if (node.opcode == Opcode::kBlock) return Describe(dag, BlockId(node.ref));
  std::string text(dag.NameOf(node));
  if (node.opcode == Opcode::kTokenFactor) return text;
  if (const MemOperandId memory = dag.MemOperandOf(node);
      memory && dag.mem_operand(memory).kind == MemOperand::Kind::kAccess) {
    if (dag.mem_operand(memory).is_atomic()) text.insert(0, "atomic ");
    if (dag.mem_operand(memory).is_volatile) text.insert(0, "volatile ");
  }
  if (const std::string name = NameOf(id); !name.empty()) absl::StrAppend(&text, " ", name);
  if (const std::string location = LocationOf(dag, node); !location.empty()) {
    const bool reads = node.opcode == Opcode::kLoad;
    absl::StrAppend(&text, reads ? " from " : " to ", location);
  }
  return text;
}

}  // namespace chaindag
