#include "memory/adjacent_accesses.h"

#include <algorithm>
#include <bit>
#include <bitset>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "dag_writer.h"

namespace chaindag {
namespace {

// An access sinks past so many nodes at most, which bounds the work for each.
constexpr uint32_t kReach = 256;

const MemOperand& OperandOf(const Dag& dag, const NarrowAccess& access) {
  return dag.mem_operand(dag.MemOperandOf(dag.node(access.node)));
}

// Whether the rule plainly leaves the two unordered, though a policy may have chained them.
bool AreIndependent(const MemOperand& wide, const MemOperand& other) {
  return other.is_plain() &&
         ((!wide.writes && !other.writes) || CompareLocations(wide, other) == Overlap::kNo);
}

bool MaySink(const Dag& dag, absl::Span<const NarrowAccess> run, const MemOperand& wide) {
  const uint32_t oldest = std::ranges::min(run, {}, &NarrowAccess::node).node.index();
  if (dag.num_nodes() - oldest > kReach) return false;
  std::bitset<kReach> follows;  // The nodes of the run, and those chained after it.
  for (const NarrowAccess& access : run) follows[access.node.index() - oldest] = true;
  const auto leads_from_run = [&](ValueId operand) {
    const uint32_t index = dag.NodeOf(operand).index();
    return dag.TypeOf(operand).is_chain() && index >= oldest && follows[index - oldest];
  };
  for (const NodeId id : IdRange<NodeId>(oldest, dag.num_nodes())) {
    const Node& node = dag.node(id);
    if (follows[id.index() - oldest] || absl::c_none_of(dag.Operands(node), leads_from_run))
      continue;
    follows[id.index() - oldest] = true;
    if (node.opcode == Opcode::kTokenFactor) continue;
    const MemOperandId other = dag.MemOperandOf(node);
    if (!other || !AreIndependent(wide, dag.mem_operand(other))) return false;
  }
  return true;
}

// Records, for the order checker, which accesses `whole` replaces, those merged earlier included.
// The list stays sorted by `whole`.
void ListParts(Dag& dag, absl::Span<const NarrowAccess> run, MemOperandId whole) {
  std::vector<MergedAccess>& merged = dag.merged_accesses;
  for (const NarrowAccess& access : run) {
    const MemOperandId part = dag.MemOperandOf(dag.node(access.node));
    size_t index =
        std::ranges::lower_bound(merged, part, {}, &MergedAccess::whole) - merged.begin();
    for (; index < merged.size() && merged[index].whole == part; ++index)
      merged.push_back({merged[index].part, whole, merged[index].place});
    merged.push_back({part, whole, access.node});
  }
}

}  // namespace

std::optional<Placing> PlacingOf(absl::Span<const NarrowAccess> run, bool big_endian) {
  const bool descends = run.front().shift > run.back().shift;
  const bool swapped = descends != big_endian;
  for (size_t i = 0; i < run.size(); ++i) {
    if (run[i].bytes > 1 && run[i].swapped != swapped) return std::nullopt;
    if (i == 0) continue;
    const NarrowAccess& low = run[descends ? i : i - 1];
    const NarrowAccess& high = run[descends ? i - 1 : i];
    if (high.shift != low.shift + 8 * low.bytes) return std::nullopt;
  }
  return Placing{(descends ? run.back() : run.front()).shift, swapped};
}

std::optional<MemOperand> Widen(const DagWriter& writer, absl::Span<const NarrowAccess> run) {
  MemOperand wide = OperandOf(writer.dag, run[0]);
  for (const NarrowAccess& access : run.subspan(1)) {
    const MemOperand& part = OperandOf(writer.dag, access);
    const int log2_align = std::min<int>(part.log2_align, std::countr_zero(wide.size));
    wide.log2_align = std::max<int>(wide.log2_align, log2_align);
    wide.size += part.size;
    wide.may_trap |= part.may_trap;
    wide.invariant &= part.invariant;
    // What an oracle knows of one operation does not hold for the bytes of another.
    if (part.operation != wide.operation) wide.operation = MemOperand::kNoOperation;
  }
  if (!writer.target.HasAccess(wide.writes, wide.size, wide.address_space)) return std::nullopt;
  if (!writer.target.properties().unaligned_access && wide.align() < wide.size) return std::nullopt;
  return MaySink(writer.dag, run, wide) ? std::optional(wide) : std::nullopt;
}

ValueId BuildWide(DagWriter& writer, absl::Span<const NarrowAccess> run, const MemOperand& wide,
                  Type type, ValueId value) {
  Dag& dag = writer.dag;
  const ValueId address = dag.Operands(dag.node(run[0].node)).back();
  const OperationScope scope(writer.function, wide.operation);
  const ValueId made = value ? writer.Chained(Opcode::kStore, wide, {}, {value, address})
                             : writer.Chained(Opcode::kLoad, wide, {type}, {address});
  ListParts(dag, run, dag.MemOperandOf(dag.Def(made)));
  // A narrow load dies by itself, unless something else uses it.
  if (value) {
    for (const NarrowAccess& access : run) dag.DropStore(access.node);
  }
  return made;
}

}  // namespace chaindag
