// The first half of a survey: counters, recurrences, streams and the exit test.

#include "loops/survey.h"

#include <algorithm>

namespace chaindag::loops {
namespace {

using enum Opcode;

// These bound the work for each node.
constexpr size_t kMaxPhis = 32;
constexpr size_t kMaxTerms = 4;
constexpr size_t kMaxSymbols = 16;
constexpr int kMaxSteps = 16;

// It is dead if only its chain is used.
bool IsPlainLoad(const Dag& dag, const Node& node) {
  return node.opcode == kLoad && dag.mem_operand(dag.MemOperandOf(node)).is_plain();
}

}  // namespace

// Users are younger than their operands, so one backward sweep leaves dead nodes out.
void Survey::BeginFunction(NodeId first, bool for_size) {
  for_size_ = for_size;
  uses_.assign(dag_.num_values(), 0);
  indices_.resize(dag_.num_values());
  weights_.resize(dag_.num_blocks());
  feeds_phi_.assign(dag_.num_values(), false);
  for (const PhiInput& input : dag_.phi_inputs) {
    ++uses_[input.value];
    if (loops_.JoinsInside(dag_.Def(input.phi).block)) feeds_phi_[input.value] = true;
  }
  for (const BlockId block : dag_.block_order())
    ++uses_[dag_.node(dag_.block(block).terminator).first_result];
  for (size_t index = dag_.num_nodes(); index-- > first.index();) {
    const Node& node = dag_.node(NodeId(index));
    if (node.num_operands == 0) continue;
    absl::Span<const ValueId> operands = dag_.Operands(node);
    if (uses_[node.first_result] == 0) {
      if (node.num_results == 1) continue;
      if (IsPlainLoad(dag_, node)) operands = operands.first(1);
    }
    for (const ValueId operand : operands) ++uses_[operand];
  }
}

bool Survey::Run(const Loop& loop) {
  loop_ = &loop;
  entries_.clear();
  recurrences_.clear();
  symbols_.clear();
  counters.clear();
  streams.clear();
  test.reset();
  results.clear();
  has_calls = false;
  num_exits = num_nodes = 0;
  FindCounters();
  if (counters.empty()) return false;
  for (const BlockId id : loop.blocks) {
    const Block& block = dag_.block(id);
    for (const NodeId node : IdRange<NodeId>(block.first.index(), block.terminator.index())) {
      if (dag_.IsIn(node, id)) Visit(node);
    }
    for (const Successor& edge : block.successors)
      num_exits += loops_.Contains(loop, edge.block) ? 0 : 1;
  }
  FindTest(loop.latch());
  if (!test) FindTest(loop.header());
  if (streams.empty() && !test) return false;
  ListExpenses();
  return true;
}

// ---- Values ----

Survey::Entry* Survey::Moving(ValueId value) {
  const uint32_t index = indices_[value];
  if (index >= entries_.size()) return nullptr;
  Entry& entry = entries_[index];
  return entry.value == value && entry.recurrence != kNone ? &entry : nullptr;
}

Survey::Entry& Survey::EntryOf(ValueId value) {
  uint32_t& index = indices_[value];
  if (index >= entries_.size() || entries_[index].value != value) {
    index = entries_.size();
    entries_.push_back({value});
  }
  return entries_[index];
}

std::optional<Sum> Survey::Invariant(ValueId value) {
  const Node& def = dag_.Def(value);
  if (def.opcode == kConstant) return Sum{.constant = static_cast<uint64_t>(def.imm)};
  if (def.opcode == kUndef || def.variant != 0) return std::nullopt;
  if (def.opcode == kSymbol) {
    const auto is_same = [&](ValueId leaf) { return dag_.Def(leaf).ref == def.ref; };
    const auto known = std::ranges::find_if(symbols_, is_same);
    const ValueId leaf = known != symbols_.end() ? *known : value;
    if (known == symbols_.end() && symbols_.size() < kMaxSymbols) symbols_.push_back(value);
    return Sum{{{leaf}}, static_cast<uint64_t>(def.imm) - dag_.Def(leaf).imm};
  }
  if (!def.block) return Sum::Of(value);
  if (IsInside(value) || dag_.NodeOf(value) > dag_.block(loop_->entry).terminator)
    return std::nullopt;
  // Going past an addition from further away would keep its operand alive.
  if (def.opcode == kAdd) {
    const ValueId base = dag_.DataOperand(value, 0);
    const std::optional<int64_t> offset = dag_.AsConstant(dag_.DataOperand(value, 1));
    if (offset &&
        (dag_.Is(base, kFrameIndex) || (def.block == loop_->entry && dag_.Def(base).block)))
      return Sum{{{base}}, static_cast<uint64_t>(*offset)};
  }
  return Sum::Of(value);
}

bool Survey::Accumulate(Recurrence& total, ValueId value, uint64_t factor) {
  if (const std::optional<int64_t> constant = dag_.AsConstant(value)) {
    total.start.constant += *constant * factor;
  } else if (const Entry* entry = Moving(value)) {
    total.start.Add(recurrences_[entry->recurrence].start, factor);
    total.step.Add(recurrences_[entry->recurrence].step, factor);
  } else if (const std::optional<Sum> invariant = Invariant(value)) {
    total.start.Add(*invariant, factor);
  } else {
    return false;
  }
  return true;
}

// ---- Counters ----

ValueId Survey::TraceSteps(ValueId value, Sum& steps) {
  for (int depth = 0; depth < kMaxSteps && IsInside(value); ++depth) {
    const Opcode opcode = dag_.Def(value).opcode;
    if (opcode != kAdd && opcode != kSub) break;
    const unsigned moving = opcode == kAdd && !IsInside(dag_.DataOperand(value, 0)) ? 1 : 0;
    const std::optional<Sum> step = Invariant(dag_.DataOperand(value, 1 - moving));
    if (!step) break;
    steps.Add(*step, opcode == kAdd ? 1 : -1);
    value = dag_.DataOperand(value, moving);
  }
  return value;
}

void Survey::AddCounter(ValueId phi, ValueId next, Recurrence value, size_t leader) {
  if (value.step.is_zero() || value.step.terms.size() > kMaxTerms) return;
  ++EntryOf(next).known_uses;
  --EntryOf(next).other_uses;
  Entry& entry = EntryOf(phi);
  entry.recurrence = recurrences_.size();
  entry.counter = leader;
  entry.next = next;
  recurrences_.push_back(value);
  counters.push_back({phi, next, std::move(value)});
}

// A phi may also trail a counter by an iteration, as `last` does after `last = i++`.
void Survey::FindCounters() {
  struct Trailer {
    ValueId phi, next, leader;
    Sum start, distance;
  };
  absl::InlinedVector<Trailer, 2> trailers;
  if (loop_->inputs.size() > 2 * kMaxPhis) return;
  for (const uint32_t index : loop_->inputs) {
    const auto [from, phi, next] = dag_.phi_inputs[index];
    if (from != loop_->latch() || dag_.TypeOf(phi) != machine_.word || uses_[phi] == 0) continue;
    EntryOf(phi);
    if (dag_.Def(next).block) ++EntryOf(next).other_uses;
    Sum steps;
    const ValueId source = TraceSteps(next, steps);
    if (!dag_.Is(source, kPhi) || dag_.Def(source).block != loop_->header()) continue;
    const uint32_t* first = std::ranges::find_if(loop_->inputs, [&](uint32_t other) {
      return other != index && dag_.phi_inputs[other].phi == dag_.phi_inputs[index].phi;
    });
    std::optional<Sum> start = Invariant(dag_.phi_inputs[*first].value);
    if (!start) continue;
    if (source == phi) {
      AddCounter(phi, next, {*std::move(start), std::move(steps)}, counters.size());
    } else {
      trailers.push_back({phi, next, source, *std::move(start), std::move(steps)});
    }
  }
  for (Trailer& trailer : trailers) {
    const Entry* leader = Moving(trailer.leader);
    if (leader == nullptr) continue;
    const auto& [start, step] = recurrences_[leader->recurrence];
    if (trailer.distance.Add(start).Add(step, -1).Add(trailer.start, -1).is_zero())
      AddCounter(trailer.phi, trailer.next, {trailer.start, step}, leader->counter);
  }
}

// ---- The loop's body ----

inline void Survey::Visit(NodeId id) {
  const Node& node = dag_.node(id);
  const Opcode opcode = node.opcode;
  if (uses_[node.first_result] == 0 && (node.num_results == 1 || IsPlainLoad(dag_, node))) return;
  ++num_nodes;
  absl::Span<const ValueId> operands = dag_.Operands(node);
  if (opcode == kAdd || opcode == kSub || opcode == kShl || opcode == kMul) {
    if (dag_.TypeOf(node.first_result) != machine_.word || AddArithmetic(node)) return;
  } else if (opcode == kLoad || opcode == kStore) {
    if (AddToStream(id, operands.back())) operands.remove_suffix(1);
  } else if (opcode == kCall) {
    has_calls = true;
  }
  for (const ValueId operand : operands) {
    if (dag_.TypeOf(operand) != machine_.word) continue;
    const BlockId home = dag_.Def(operand).block;
    if (home && (Moving(operand) != nullptr || !loops_.Contains(*loop_, home)))
      ++EntryOf(operand).other_uses;
  }
}

bool Survey::AddArithmetic(const Node& node) {
  uint32_t counter = kNone;
  for (const ValueId operand : dag_.Operands(node)) {
    if (const Entry* entry = Moving(operand)) {
      counter = std::min(counter, entry->counter);
    } else if (IsInside(operand)) {
      return false;
    }
  }
  if (!Derive(node.opcode, dag_.Operands(node)[0], dag_.Operands(node)[1],
              recurrences_.emplace_back())) {
    recurrences_.pop_back();
    return false;
  }
  for (const ValueId operand : dag_.Operands(node)) {
    if (Entry* entry = Moving(operand)) ++entry->known_uses;
  }
  Entry& entry = EntryOf(node.first_result);
  entry.recurrence = recurrences_.size() - 1;
  entry.counter = counter;
  return true;
}

bool Survey::Derive(Opcode opcode, ValueId left, ValueId right, Recurrence& result) {
  if (opcode == kAdd || opcode == kSub) {
    return Accumulate(result, left, 1) && Accumulate(result, right, opcode == kAdd ? 1 : -1) &&
           result.start.terms.size() <= kMaxTerms && result.step.terms.size() <= kMaxTerms;
  }
  if (const std::optional<uint64_t> constant = dag_.AsConstant(right)) {
    if (opcode == kMul) return Accumulate(result, left, *constant);
    return *constant < machine_.word.bits() && Accumulate(result, left, uint64_t{1} << *constant);
  }
  if (IsInside(right)) std::swap(left, right);
  return opcode == kMul && Invariant(right) && Accumulate(result, left, 1) &&
         result.start.MultiplyBy(right) && result.step.MultiplyBy(right);
}

bool Survey::AddToStream(NodeId access, ValueId address) {
  Entry* entry = Moving(address);
  if (entry == nullptr) return false;
  const Recurrence& own = recurrences_[entry->recurrence];
  if (own.step.is_zero()) return false;
  const auto offset_in = [&](const Stream& stream) {
    return own.start.constant - stream.address.start.constant;
  };
  auto stream = std::ranges::find_if(streams, [&](const Stream& each) {
    const auto& [start, step] = each.address;
    return step.constant == own.step.constant && start.IsNear(own.start) && step.IsNear(own.step) &&
           (machine_.Takes(access, {offset_in(each)}) ||
            machine_.Takes(access, {-offset_in(each)}));
  });
  if (stream == streams.end()) {
    if (streams.size() == kMaxStreams) return false;
    stream = streams.insert(stream, {own, entry->counter});
  }
  stream->accesses.push_back({access, offset_in(*stream)});
  ++entry->known_uses;
  return true;
}

void Survey::FindTest(BlockId id) {
  const Block& block = dag_.block(id);
  const Node& branch = dag_.node(block.terminator);
  if (branch.opcode != kBrCC) return;
  const Cond cond = dag_.Def(dag_.DataOperands(branch)[0]).cond();
  const ValueId flags = dag_.DataOperands(branch)[1];
  if (!IsEquality(cond) || !dag_.Is(flags, kCmpU) || uses_[flags] != 1 ||
      loops_.Contains(*loop_, block.successors[cond == Cond::kEq ? 0 : 1].block)) {
    return;
  }
  const ValueId sides[] = {dag_.DataOperand(flags, 0), dag_.DataOperand(flags, 1)};
  Recurrence difference;
  if (dag_.TypeOf(sides[0]) != machine_.word || !Accumulate(difference, sides[0], 1) ||
      !Accumulate(difference, sides[1], -1) || !difference.step.AsStep()) {
    return;
  }
  test = {id, std::move(difference), dag_.AsConstant(sides[1]) == 0};
  for (const ValueId side : sides) {
    if (!dag_.Def(side).block) continue;
    ++EntryOf(side).known_uses;
    --EntryOf(side).other_uses;
  }
  test->is_stale = id == loop_->latch() && dag_.Is(sides[0], kPhi) && IsInside(sides[0]);
}

}  // namespace chaindag::loops
