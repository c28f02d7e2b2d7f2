#include "program.h"

#include <algorithm>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "chaindag/dag/status.h"

namespace chaindag::check {
namespace {

using Kind = MemOperand::Kind;

bool IsRequired(const MemOperand& effects) {
  return effects.kind == Kind::kAccess
             ? !effects.is_plain_load()
             : effects.kind == Kind::kCall || effects.kind == Kind::kAsm ||
                   effects.kind == Kind::kFence;
}

std::string Noun(const MemOperand& effects, uint64_t bytes) {
  switch (effects.kind) {
    case Kind::kFence:
      return "fence";
    case Kind::kCall:
      return "call";
    case Kind::kAsm:
      return "inline assembly";
    case Kind::kStack:
      return "use of the stack pointer";
    case Kind::kLifetime:
      return "lifetime marker";
    case Kind::kDivision:
      return "division";
    default:
      break;
  }
  return absl::StrCat(effects.is_volatile ? "volatile " : "", effects.is_atomic() ? "atomic " : "",
                      bytes != 0 ? absl::StrCat(bytes, "-byte ") : "",
                      !effects.writes ? "load"
                      : effects.reads ? "update"
                                      : "store");
}

}  // namespace

absl::Status Program::Read(const Dag& dag, std::function<std::string(uint32_t)> describe) {
  dag_ = &dag;
  describe_ = std::move(describe);
  operations_.assign(dag.mem_operands().size(), {});
  of_node_.assign(dag.num_nodes(), {});
  blocks_.assign(dag.num_blocks(), {});
  for (const MergedAccess& merge : dag.merged_accesses) {
    if (merge.place) of_node_[merge.place] = merge.part;
  }
  auto request = dag.requests.begin();
  for (const NodeId id : of_node_.ids()) {
    while (request != dag.requests.end() && request->end <= id) ++request;
    const bool is_asked = request != dag.requests.end() && request->first <= id;
    CHAINDAG_RETURN_IF_ERROR(ReadNode(id, is_asked ? &*request : nullptr));
  }
  FindShapes();
  FindLandings();
  return absl::OkStatus();
}

absl::Status Program::ReadNode(NodeId id, const Request* request) {
  const Node& node = dag_->node(id);
  if (!node.block) return absl::OkStatus();
  ProgramBlock& block = blocks_[node.block];
  Operation operation = {
      .opcode = node.opcode, .node = id, .block = node.block, .request = request};
  const MemOperandId memory = of_node_[id] ? of_node_[id] : dag_->MemOperandOf(node);
  if (!memory) {
    if (!IsDivision(node.opcode) || !dag_->ChainIn(node)) return absl::OkStatus();
    operation.effects = {
        .kind = Kind::kDivision, .may_trap = true, .block = dag_->block(node.block).source};
    of_node_[id] = operations_.Add(operation);
    if (block.num_divisions++ == 0) block.first_division = of_node_[id].index();
    return absl::OkStatus();
  }
  if (operations_[memory].node) return Fault(Name(memory), " is performed by two nodes");
  operation.effects = dag_->mem_operand(memory);
  operation.is_required = IsRequired(operation.effects);
  operation.is_argument = node.opcode == Opcode::kStore && !operation.effects.block;
  block.num_required += operation.is_required ? 1 : 0;
  operations_[memory] = operation;
  of_node_[id] = memory;
  return absl::OkStatus();
}

// Lowering begins the parts of a front end's block one after another.
void Program::FindShapes() {
  const absl::Span<const BlockId> order = dag_->block_order();
  positions_.resize(blocks_.size());
  for (size_t first = 0, end = 0; first < order.size(); first = end) {
    const BlockId source = dag_->block(order[first]).source;
    for (; end < order.size() && dag_->block(order[end]).source == source; ++end)
      positions_[order[end]] = end - first;
    if (end - first > 1) FindShapes(order.subspan(first, end - first));
  }
}

// A part may be skipped if an edge leaps over it, and may repeat if one leads back over it.
void Program::FindShapes(absl::Span<const BlockId> parts) {
  const auto position = [&](BlockId to) -> size_t {
    const bool stays = to != parts[0] && dag_->block(to).source == dag_->block(parts[0]).source;
    return stays ? positions_[to] : parts.size();
  };
  size_t farthest = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    blocks_[parts[i]].may_be_skipped = farthest > i;
    // What follows an invoke was asked for only if that returns.
    if (i != 0 && dag_->block(parts[i - 1]).invoke &&
        dag_->block(parts[i - 1]).successors[kUnwindEdge].block == parts[i]) {
      continue;
    }
    for (const Successor& edge : dag_->block(parts[i]).successors)
      farthest = std::max(farthest, position(edge.block));
  }
  size_t earliest = parts.size();
  for (size_t i = parts.size(); i-- > 0;) {
    for (const Successor& edge : dag_->block(parts[i]).successors)
      earliest = std::min(earliest, position(edge.block));
    blocks_[parts[i]].may_repeat = earliest <= i;
  }
}

void Program::FindLandings() {
  for (BlockId id : blocks_.ids()) {
    // While a block is on the path it lands on itself, which ends the search in an empty loop.
    for (path_.clear(); !blocks_[id].landing;) {
      blocks_[id].landing = id;
      path_.push_back(id);
      const auto& successors = dag_->block(id).successors;
      if (blocks_[id].num_required == 0 && successors.size() == 1) id = successors[0].block;
    }
    for (const BlockId passed : path_) blocks_[passed].landing = blocks_[id].landing;
  }
}

OperationId Program::FindRequired(BlockId block,
                                  const std::function<bool(OperationId)>& test) const {
  for (const OperationId id : operations_.ids()) {
    if (operations_[id].block == block && operations_[id].is_required && test(id)) return id;
  }
  return {};
}

std::string Program::Name(OperationId id) const {
  const Operation& operation = operations_[id];
  MemOperand effects = operation.effects;
  effects.block = dag_->block(operation.block).source;
  if (operation.opcode == Opcode::kTarget)
    return absl::StrCat("the node ", dag_->NameOf(dag_->node(operation.node)), " in bb.",
                        effects.block.index());
  return Name(effects, effects.size, operation.request);
}

std::string Program::Name(const Request& request) const {
  return Name(request.asked, request.bytes.value_or(0), &request);
}

std::string Program::Name(const MemOperand& effects, uint64_t bytes, const Request* request) const {
  const uint32_t number = request != nullptr ? request->asked.operation : effects.operation;
  const bool is_numbered = number != MemOperand::kNoOperation;
  std::string text = absl::StrCat("the ", Noun(effects, bytes));
  if (is_numbered && describe_) return absl::StrCat(text, " `", describe_(number), "`");
  if (effects.object.kind == MemObject::Kind::kGlobal) {
    absl::StrAppend(&text, " of @",
                    absl::Utf8SafeCEscape(dag_->module().DisplayName(SymbolId(effects.object.id))));
    if (effects.base == MemOperand::kObjectStart && effects.offset != 0)
      absl::StrAppendFormat(&text, "%+d", effects.offset);
  }
  if (is_numbered) absl::StrAppend(&text, " (operation ", number, ")");
  return absl::StrCat(text, " in bb.", effects.block.index());
}

}  // namespace chaindag::check
