#include "memory/store_merging.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/algorithm/container.h"
#include "dag_writer.h"

namespace chaindag {
namespace {

using enum Opcode;

constexpr size_t kRemembered = 16;
constexpr unsigned kMaxDepth = 6;
// A guess at the constants that one instruction can make, on any machine.
constexpr unsigned kShortConstantBits = 16;

// Returns (source, shift), where the low `bits` bits of `value` are those of `source >> shift`.
// It stays within the block, since a value from further back would have to live longer.
std::pair<ValueId, uint32_t> SourceOf(DagWriter& writer, ValueId value, unsigned bits) {
  const Dag& dag = writer.dag;
  uint32_t shift = 0;
  for (unsigned depth = 0; depth < kMaxDepth; ++depth) {
    const Node& node = dag.Def(value);
    if (node.block != dag.current_block()) break;
    const auto operand = [&](unsigned index) { return dag.DataOperand(value, index); };
    const uint64_t wanted = LowBits(bits) << shift;
    ValueId inner;
    uint32_t lowered = 0;
    if (node.opcode == kTrunc || node.opcode == kZext || node.opcode == kSext ||
        node.opcode == kAnyExt) {
      inner = operand(0);
    } else if ((node.opcode == kSrl || node.opcode == kSra) && dag.Is(operand(1), kConstant)) {
      inner = operand(0);
      lowered = dag.Def(operand(1)).imm;
    } else if (node.opcode == kAnd && (wanted & ~dag.AsConstant(operand(1)).value_or(0)) == 0) {
      inner = operand(0);
    } else if (node.opcode == kOr) {  // As from a shift of an integer with several parts.
      for (const unsigned side : {0U, 1U}) {
        if ((writer.nodes.known().MaybeOnes(operand(side)) & wanted) == 0)
          inner = operand(1 - side);
      }
    }
    if (!inner || shift + lowered + bits > dag.TypeOf(inner).bits()) break;
    value = inner;
    shift += lowered;
  }
  return {value, shift};
}

bool StoresImmediate(const Target& target, uint32_t bytes, int64_t value) {
  return absl::c_any_of(target.PatternsFor(kStore, Type()), [&](const Pattern* pattern) {
    const MatchStep& stored = pattern->match[1];
    return pattern->match[0].memory_bytes == bytes && stored.kind == MatchStep::Kind::kImmediate &&
           stored.min <= value && value <= stored.max;
  });
}

}  // namespace

void StoreMerger::Add(NodeId node) {
  const std::optional<Store> store = Describe(node);
  if (!store) return;
  const Stores run = RunAround(*store);
  if (recent_.size() == kRemembered) recent_.erase(recent_.begin());
  recent_.push_back(*store);
  if (run.size() == 1) return;

  // The widest access that the new store is in, and that some of the run fill exactly.
  const size_t own = std::ranges::find(run, node, &Store::node) - run.begin();
  for (uint32_t bytes = 2 * writer_.widest_integer().bytes(); bytes > store->bytes; bytes /= 2) {
    for (size_t first = 0; first <= own; ++first) {
      size_t end = first;
      uint32_t covered = 0;
      while (end < run.size() && covered < bytes) covered += run[end++].bytes;
      if (covered == bytes && end > own && Merge({&run[first], end - first}, bytes)) return;
    }
  }
}

std::optional<StoreMerger::Store> StoreMerger::Describe(NodeId node) {
  const Dag& dag = writer_.dag;
  const MemOperandId id = dag.MemOperandOf(dag.node(node));
  const MemOperand& operand = dag.mem_operand(id);
  const ValueId value = dag.DataOperands(dag.node(node))[0];
  const uint32_t word = writer_.widest_integer().bytes();
  if (operand.size > word) return std::nullopt;
  Store store;
  store.node = node;
  store.offset = operand.offset;
  store.bytes = operand.size;
  store.operand = id;
  if (dag.Is(value, kConstant) || dag.Is(value, kFloatZero)) {
    store.constant = dag.Def(value).imm & LowBits(8 * store.bytes);
  } else if (store.bytes < word && IsScalarInteger(dag.TypeOf(value))) {
    std::tie(store.source, store.shift) = SourceOf(writer_, value, 8 * store.bytes);
  } else {
    return std::nullopt;
  }
  // Only zeros grow beyond a word.
  return store.bytes < word || store.constant == 0 ? std::optional(store) : std::nullopt;
}

StoreMerger::Stores StoreMerger::RunAround(const Store& store) const {
  const Dag& dag = writer_.dag;
  const auto adjoin = [](const Store& low, const Store& high) {
    return static_cast<uint64_t>(high.offset) - static_cast<uint64_t>(low.offset) == low.bytes;
  };
  Stores run = {store};
  // Of two stores to one place, only the later can be merged.
  for (size_t left = recent_.size(); left-- > 0;) {
    const Store& other = recent_[left];
    const bool precedes = adjoin(other, run.front());
    if ((!precedes && !adjoin(run.back(), other)) || other.source != store.source ||
        !ShareBase(dag.mem_operand(other.operand), dag.mem_operand(store.operand))) {
      continue;
    }
    run.insert(precedes ? run.begin() : run.end(), other);
    left = recent_.size();  // The run has grown, so search again.
  }
  return run;
}

bool StoreMerger::Merge(absl::Span<const Store> stores, uint32_t bytes) {
  const Type type = TypeFor(bytes);
  if (type.is_none()) return false;
  const absl::InlinedVector<NarrowAccess, 8> run(stores.begin(), stores.end());
  Store merged = stores[0];
  merged.bytes = bytes;
  for (const Store& store : stores.subspan(1)) merged.count += store.count;
  if (merged.source) {
    const std::optional<Placing> placing = PlacingOf(run, writer_.target.properties().big_endian);
    if (!placing || (placing->swapped && !writer_.IsLegal(kByteSwap, type))) return false;
    merged.shift = placing->shift;
    merged.swapped = placing->swapped;
  } else if (!JoinConstants(stores, merged)) {
    return false;
  }
  const std::optional<MemOperand> wide = Widen(writer_, run);
  if (!wide) return false;

  const Dag& dag = writer_.dag;
  merged.node = dag.NodeOf(BuildWide(writer_, run, *wide, type, ValueOf(merged, type)));
  merged.operand = dag.MemOperandOf(dag.node(merged.node));
  std::erase_if(recent_, [&](const Store& store) { return dag.node(store.node).opcode != kStore; });
  if (type.is_integer()) recent_.push_back(merged);
  return true;
}

bool StoreMerger::JoinConstants(absl::Span<const Store> stores, Store& merged) const {
  const auto are_all = [&](uint64_t value) {
    return absl::c_all_of(stores, [&](const Store& store) { return store.constant == value; });
  };
  if (are_all(0)) return true;
  if (merged.bytes > writer_.widest_integer().bytes()) return false;
  merged.constant = 0;
  unsigned before = 0;
  for (const Store& store : stores) {
    const unsigned after = merged.bytes - before - store.bytes;
    merged.constant |= store.constant
                       << 8 * (writer_.target.properties().big_endian ? after : before);
    before += store.bytes;
  }
  // Merging three stores always gains. Merging two gains only if the new constant is cheap: the
  // store takes it as an immediate, or it is short and replaces two different constants.
  const int64_t value = SignExtend(merged.constant, 8 * merged.bytes);
  const bool is_short = value == SignExtend(value, kShortConstantBits) ||
                        merged.constant <= LowBits(kShortConstantBits);
  return merged.count > 2 || (is_short && !are_all(stores[0].constant)) ||
         StoresImmediate(writer_.target, merged.bytes, value);
}

Type StoreMerger::TypeFor(uint32_t bytes) const {
  if (bytes <= writer_.widest_integer().bytes())
    return writer_.parts.LayoutOf(Type::Integer(8 * bytes)).part;
  const Type carrier = writer_.target.convention().vector_carrier;
  const bool has_zero = carrier.bytes() == bytes && writer_.IsLegal(carrier) &&
                        writer_.target.IsLegal(kFloatZero, carrier, Type());
  return has_zero ? carrier : Type();
}

ValueId StoreMerger::ValueOf(const Store& merged, Type type) {
  Dag& dag = writer_.dag;
  const unsigned bits = 8 * merged.bytes;
  if (type.is_float()) return dag.Leaf(kFloatZero, type);
  if (!merged.source) return dag.Constant(type, SignExtend(merged.constant, bits));
  Simplifier& nodes = writer_.nodes;
  const ValueId piece =
      nodes.Resize(kAnyExt, nodes.Binary(kSrl, merged.source, merged.shift), type);
  if (!merged.swapped) return piece;
  return nodes.Binary(kSrl, dag.Add(kByteSwap, {type}, {piece}), type.bits() - bits);
}

}  // namespace chaindag
