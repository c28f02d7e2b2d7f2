#include "vector/packed_vectors.h"

#include <algorithm>
#include <string>
#include <tuple>

#include "absl/algorithm/container.h"
#include "scalar/scalar.h"

namespace chaindag {
namespace {

using enum Opcode;

bool IsIdentity(const LaneChoice& choice) {
  for (int lane = 0; lane < std::ssize(choice); ++lane) {
    if (choice[lane] >= 0 && choice[lane] != lane) return false;
  }
  return true;
}

}  // namespace

void PackedVectors::Clear() {
  first_lane_.clear();
  lanes_.clear();
  low_halves_.clear();
  low_lanes_.clear();
}

absl::Span<const ValueId> PackedVectors::KnownLanes(ValueId vector) const {
  const auto known = first_lane_.find(vector.index());
  if (known == first_lane_.end()) return {};
  return {lanes_.data() + known->second, lowering_.dag.TypeOf(vector).lanes()};
}

bool PackedVectors::IsConstant(ValueId vector) const {
  return !lowering_.dag.Def(vector).block && !KnownLanes(vector).empty();
}

ValueId PackedVectors::Remember(ValueId vector, const LaneList& lanes) {
  if (first_lane_.try_emplace(vector.index(), lanes_.size()).second)
    lanes_.insert(lanes_.end(), lanes.begin(), lanes.end());
  return vector;
}

std::optional<uint64_t> PackedVectors::BitsOf(ValueId scalar) const {
  const Dag& dag = lowering_.dag;
  const Node& def = dag.Def(scalar);
  if (def.opcode == kConstant) return def.imm;
  if (def.opcode == kFloatZero) return 0;
  if (def.opcode != kLoad || def.block) return std::nullopt;
  const std::vector<Module::PoolEntry>& pool = dag.module().pool();
  const SymbolId symbol = dag.Def(dag.DataOperand(scalar, 0)).symbol();
  const auto entry = std::ranges::lower_bound(pool, symbol, {}, &Module::PoolEntry::symbol);
  if (entry == pool.end() || entry->symbol != symbol) return std::nullopt;
  std::string bytes = entry->bytes;
  if (!lowering_.target.properties().big_endian) std::ranges::reverse(bytes);
  uint64_t bits = 0;
  for (const unsigned char byte : bytes) bits = bits << 8 | byte;
  return bits;
}

ValueId PackedVectors::Constant(Type type, LaneList lanes) {
  absl::InlinedVector<uint64_t, 16> words;
  for (ValueId& lane : lanes) {
    words.push_back(lane ? BitsOf(lane).value_or(0) : 0);
    lane = Parts::Only(lowering_.builder.ConstantBits(type.element(), {words.back()}));
  }
  return Remember(PooledConstant(lowering_, type, words), lanes);
}

ValueId PackedVectors::ConstantAs(ValueId constant, Type type) {
  const unsigned from_bytes = lowering_.dag.TypeOf(constant).element().bytes();
  const unsigned to_bytes = type.element().bytes();
  const auto shift = [&](unsigned byte, unsigned size) {
    return 8 * (lowering_.target.properties().big_endian ? size - 1 - byte % size : byte % size);
  };
  absl::InlinedVector<uint64_t, 16> words(type.lanes());
  for (unsigned byte = 0; byte < type.bytes(); ++byte) {
    const uint64_t bits = BitsOf(KnownLanes(constant)[byte / from_bytes]).value_or(0);
    words[byte / to_bytes] |= (bits >> shift(byte, from_bytes) & 0xff) << shift(byte, to_bytes);
  }
  LaneList lanes;
  for (const uint64_t word : words)
    lanes.push_back(Parts::Only(lowering_.builder.ConstantBits(type.element(), {word})));
  return Constant(type, lanes);
}

ValueId PackedVectors::Half(ValueId vector, unsigned index) {
  Dag& dag = lowering_.dag;
  const Type half = lowering_.target.HalfVector(dag.TypeOf(vector));
  if (dag.Is(vector, kUndef)) return dag.Leaf(kUndef, half);
  if (IsConstant(vector)) {
    const auto lanes = KnownLanes(vector).subspan(size_t{index} * half.lanes(), half.lanes());
    return Constant(half, {lanes.begin(), lanes.end()});
  }
  const ValueId whole = dag.Is(vector, kBitcast) ? dag.DataOperand(vector, 0) : vector;
  if (dag.Is(whole, kConcat)) return Reinterpret(dag.DataOperand(whole, index), half);
  return dag.Add(kExtractHalf, {half}, {vector, lowering_.Count(index)});
}

ValueId PackedVectors::Concat(ValueId low, ValueId high) {
  Dag& dag = lowering_.dag;
  const Type type = Type::Vector(dag.TypeOf(low).element(), 2 * dag.TypeOf(low).lanes());
  const bool is_open = dag.Is(high, kUndef);
  if (is_open && low == high) return dag.Leaf(kUndef, type);
  if (IsConstant(low) && (is_open || IsConstant(high))) {
    LaneList lanes(type.lanes());
    absl::c_copy(KnownLanes(low), lanes.begin());
    absl::c_copy(KnownLanes(high), lanes.begin() + type.lanes() / 2);
    return Constant(type, lanes);
  }
  const auto whole_of = [&](ValueId half, int64_t index) {
    const bool is_it =
        dag.Is(half, kExtractHalf) && dag.AsConstant(dag.DataOperand(half, 1)) == index;
    return is_it ? dag.DataOperand(half, 0) : ValueId();
  };
  if (const ValueId whole = whole_of(low, 0); whole && (is_open || whole_of(high, 1) == whole))
    return whole;
  return dag.Add(kConcat, {type}, {low, high});
}

std::pair<ValueId, int> PackedVectors::SourceOf(ValueId scalar, Type type) const {
  const Dag& dag = lowering_.dag;
  if (!scalar || !dag.Is(scalar, kExtractLane)) return {};
  ValueId source = dag.DataOperand(scalar, 0);
  int64_t lane = dag.Def(dag.DataOperand(scalar, 1)).imm;
  while (dag.TypeOf(source) != type) {
    if (!dag.Is(source, kExtractHalf)) return {};
    lane += dag.Def(dag.DataOperand(source, 1)).imm * dag.TypeOf(source).lanes();
    source = dag.DataOperand(source, 0);
  }
  return {source, static_cast<int>(lane)};
}

ValueId PackedVectors::Shuffle(ValueId a, ValueId b, const LaneChoice& choice) {
  if (IsIdentity(choice)) return a;
  const Value shuffled =
      lowering_.hooks.Shuffle(lowering_.builder, lowering_.Wrap(a), lowering_.Wrap(b), choice);
  return shuffled ? Parts::Only(shuffled) : ValueId();
}

ValueId PackedVectors::Gather(Type type, LaneList& lanes) {
  const int count = static_cast<int>(lanes.size());
  LaneList constants(count);
  for (int i = 0; i < count; ++i) {
    if (lanes[i] && BitsOf(lanes[i])) constants[i] = lanes[i];
  }
  LaneList sources(count);
  LaneChoice places(count);
  ValueId constant;
  for (int i = 0; i < count; ++i) {
    if (constants[i]) {
      if (!constant) constant = Constant(type, constants);
      sources[i] = constant;
      places[i] = i;
    } else {
      std::tie(sources[i], places[i]) = SourceOf(lanes[i], type);
    }
  }

  ValueId gathered;
  LaneChoice held(count, -1);  // Where `gathered` has each lane.
  const auto merge = [&](ValueId other, const LaneChoice& choice) {
    const ValueId merged = Shuffle(gathered, other, choice);
    for (int i = 0; merged && i < count; ++i) held[i] = choice[i] < 0 ? -1 : i;
    if (merged) gathered = merged;
  };
  for (int first = 0; first < count; ++first) {
    const ValueId source = sources[first];
    if (!source) continue;
    LaneChoice choice = held;
    for (int i = first; i < count; ++i) {
      if (sources[i] != source) continue;
      choice[i] = places[i] + (gathered ? count : 0);
      sources[i] = ValueId();
    }
    if (gathered) {
      merge(source, choice);
    } else {
      gathered = source;
      held = choice;
    }
  }
  if (gathered) merge(gathered, LaneChoice(held));
  for (int i = 0; i < count; ++i) {
    if (held[i] == i) lanes[i] = ValueId();
  }
  return gathered;
}

ValueId PackedVectors::Unmasked(ValueId lane) {
  const Dag& dag = lowering_.dag;
  if (!lane || !dag.Is(lane, kExtractLane)) return lane;
  const ValueId masked = dag.DataOperand(lane, 0);
  if (!dag.Is(masked, kAnd) || !IsConstant(dag.DataOperand(masked, 1))) return lane;
  const auto index = static_cast<unsigned>(dag.Def(dag.DataOperand(lane, 1)).imm);
  const ValueId mask = KnownLanes(dag.DataOperand(masked, 1))[index];
  const uint64_t all = LowBits(dag.TypeOf(masked).element_bits());
  const uint64_t kept = static_cast<uint64_t>(dag.Def(mask).imm) & all;
  return kept == 0 ? mask : kept == all ? Unpack(dag.DataOperand(masked, 0), index) : lane;
}

// The nodes that this adds are dead, unless the vector comes to be multiplied at twice the width.
void PackedVectors::NoteZeroPartners(ValueId vector, LaneList lanes) {
  Dag& dag = lowering_.dag;
  // The note serves every user of `vector`, which may be an old node. Those may read a lane that
  // was left open here, or lie where this block's nodes do not reach.
  if (dag.Def(vector).block != dag.current_block() || absl::c_linear_search(lanes, ValueId()))
    return;
  const size_t high = lowering_.target.properties().big_endian ? 0 : 1;
  for (size_t i = high; i < lanes.size(); i += 2) {
    if (dag.AsConstant(Unmasked(lanes[i])) != 0) return;
  }
  const ValueId any = dag.Leaf(kUndef, dag.TypeOf(lanes[high]));
  for (size_t i = 0; i < lanes.size(); ++i) lanes[i] = i % 2 == high ? any : Unmasked(lanes[i]);
  const ValueId low = Pack(dag.TypeOf(vector), lanes);
  low_lanes_.try_emplace(vector.index(), low);
}

ValueId PackedVectors::LowHalves(ValueId vector) {
  if (const auto noted = low_halves_.find(vector.index()); noted != low_halves_.end())
    return noted->second;
  const Dag& dag = lowering_.dag;
  const Type type = dag.TypeOf(vector);
  if (!dag.Is(vector, kBitcast)) return {};
  const ValueId narrow = dag.DataOperand(vector, 0);
  const auto noted = low_lanes_.find(narrow.index());
  if (noted == low_lanes_.end() || dag.TypeOf(narrow).lanes() != 2 * type.lanes()) return {};
  return Reinterpret(noted->second, type);
}

ValueId PackedVectors::PackFromWide(Type type, const LaneList& lanes) {
  const Type wide = lowering_.target.VectorOf(type.element(), 2 * type.lanes());
  if (wide == type) return {};
  ValueId whole;
  LaneChoice choice(wide.lanes(), -1);
  bool has_half[2] = {};
  for (size_t i = 0; i < lanes.size(); ++i) {
    if (!lanes[i]) continue;
    const auto [source, lane] = SourceOf(lanes[i], wide);
    if (!source || (whole && source != whole)) return {};
    whole = source;
    choice[i] = lane;
    has_half[lane / type.lanes()] = true;
  }
  const ValueId shuffled = has_half[0] && has_half[1] ? Shuffle(whole, whole, choice) : ValueId();
  return shuffled ? Half(shuffled, 0) : ValueId();
}

ValueId PackedVectors::PackWide(Type type, const LaneList& lanes) {
  Dag& dag = lowering_.dag;
  const Type half = lowering_.target.HalfVector(type);
  LaneList given = lanes;
  const Type part = lowering_.parts.LayoutOf(type.element()).part;
  absl::c_replace(given, ValueId(), dag.Leaf(kUndef, part));
  const ValueId low = Pack(half, absl::MakeConstSpan(given).first(half.lanes()));
  const ValueId whole = Concat(low, Pack(half, absl::MakeConstSpan(given).last(half.lanes())));
  const bool is_new = dag.Is(whole, kConcat) && dag.Def(whole).block == dag.current_block();
  return is_new ? Remember(whole, lanes) : whole;
}

ValueId PackedVectors::Pack(Type type, absl::Span<const ValueId> given) {
  Dag& dag = lowering_.dag;
  LaneList lanes(type.lanes());
  LaneList defined;
  for (size_t i = 0; i < given.size(); ++i) {
    if (!dag.Is(given[i], kUndef)) defined.push_back(lanes[i] = given[i]);
  }
  if (defined.empty()) return dag.Leaf(kUndef, type);
  if (absl::c_all_of(defined, [&](ValueId lane) { return BitsOf(lane).has_value(); }))
    return Constant(type, lanes);
  if (!Accept(lowering_, "BuildVector")) return dag.Leaf(kUndef, type);

  if (const ValueId vector = PackFromWide(type, lanes)) return vector;
  LaneList missing = lanes;
  ValueId vector = Gather(type, missing);
  if (absl::c_count(missing, ValueId()) == std::ssize(missing)) {
    NoteZeroPartners(vector, lanes);
    return vector;
  }
  if (defined.size() > 1 && absl::c_count(defined, defined[0]) == std::ssize(defined) &&
      lowering_.target.IsLegal(kSplat, type, dag.TypeOf(defined[0]))) {
    return Remember(dag.Add(kSplat, {type}, {defined[0]}), LaneList(type.lanes(), defined[0]));
  }
  if (!lowering_.target.HalfVector(type).is_none()) return PackWide(type, lanes);
  if (!vector) {
    vector = dag.Leaf(kUndef, type);
    absl::c_replace(lanes, ValueId(), dag.Leaf(kUndef, dag.TypeOf(defined[0])));
  }
  for (unsigned i = 0; i < missing.size(); ++i) {
    if (missing[i]) vector = dag.Add(kInsertLane, {type}, {vector, missing[i], lowering_.Count(i)});
  }
  return Remember(vector, lanes);
}

ValueId PackedVectors::Unpack(ValueId vector, unsigned lane) {
  Dag& dag = lowering_.dag;
  const absl::Span<const ValueId> known = KnownLanes(vector);
  if (!known.empty() && known[lane]) return known[lane];
  const Type part = lowering_.parts.LayoutOf(dag.TypeOf(vector).element()).part;
  if (dag.Is(vector, kUndef) || !Accept(lowering_, "Lane")) return dag.Leaf(kUndef, part);
  if (const Type half = lowering_.target.HalfVector(dag.TypeOf(vector)); !half.is_none())
    return Unpack(Half(vector, lane / half.lanes()), lane % half.lanes());
  return dag.Add(kExtractLane, {part}, {vector, lowering_.Count(lane)});
}

ValueId PackedVectors::Reinterpret(ValueId vector, Type type) {
  Dag& dag = lowering_.dag;
  if (dag.Is(vector, kBitcast) && dag.TypeOf(dag.DataOperand(vector, 0)).is_vector())
    vector = dag.DataOperand(vector, 0);
  if (dag.TypeOf(vector) == type) return vector;
  if (dag.Is(vector, kUndef)) return dag.Leaf(kUndef, type);
  if (IsConstant(vector)) return ConstantAs(vector, type);
  return dag.Is(vector, kVectorZero) ? Zero(type) : dag.Add(kBitcast, {type}, {vector});
}

}  // namespace chaindag
