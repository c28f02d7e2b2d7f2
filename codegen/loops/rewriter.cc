#include "loops/rewriter.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace chaindag::loops {

using enum Opcode;

void Rewriter::BeginFunction() {
  editor_.BeginFunction();
  results_.clear();
  foreseen_.assign(1, {});
  first_result_ = NodeId();
  stand_ins_.clear();
}

void Rewriter::Run(const Loop& loop, const Survey& survey, const Plan& plan) {
  MakePreheader(loop);
  added_.clear();
  ValueId tested;
  for (size_t i = 0; i < plan.streams.size(); ++i) {
    const Stream& stream = survey.streams[i];
    if (plan.streams[i].is_pointer()) {
      const Counter& pointer = AddPointer(stream, plan.streams[i]);
      if (i == plan.ending.index) tested = plan.ending.sees_step ? pointer.next : pointer.phi;
    } else if (plan.streams[i].kind == Addressing::Kind::kIndexed) {
      Index(stream, plan.streams[i], survey.counters[stream.counter].phi);
    }
  }
  if (plan.ending.kind != Ending::Kind::kKept) Retest(survey, plan.ending, tested);
  if (plan.ending.foresees_results) ForeseeResults(survey);
  if (dag_.debug_operands.empty()) return;
  for (const Counter& counter : survey.counters) {
    if ((counter.clients & plan.clients) == 0) NoteStandIns(counter);
  }
}

const IdVector<NodeId, NodeId>& Rewriter::EndFunction() {
  if (!results_.empty()) ReplaceResults();
  if (stand_ins_.empty()) return editor_.Finish();
  for (DebugNote::Operand& operand : dag_.debug_operands) {
    if (const auto found = stand_ins_.find(operand.value); found != stand_ins_.end())
      operand.value = found->second;
  }
  return editor_.Finish();
}

// The code before the loop must not run on other paths, such as round an earlier loop.
void Rewriter::MakePreheader(const Loop& loop) {
  loop_ = &loop;
  in_preheader_.clear();
  preheader_ = EndOf(loop_->entry);
  if (dag_.block(loop_->entry).successors.size() == 1) return;
  preheader_ = editor_.SplitEdge(loop_->entry, loop_->header());
  for (const uint32_t index : loop_->inputs) {
    BlockId& from = dag_.phi_inputs[index].from;
    if (from == loop_->entry) from = preheader_.block;
  }
}

// ---- Arithmetic, in the forms that the builder keeps ----

ValueId Rewriter::Constant(uint64_t value) {
  return dag_.Constant(machine_.word, static_cast<int64_t>(value));
}

ValueId Rewriter::Binary(Place place, Opcode opcode, ValueId a, ValueId b) {
  if (place != preheader_) return editor_.Add(place, opcode, machine_.word, {a, b});
  ValueId& known = in_preheader_[{opcode, a, b}];
  if (!known) known = editor_.Add(place, opcode, machine_.word, {a, b});
  return known;
}

ValueId Rewriter::Offset(Place place, ValueId value, uint64_t offset) {
  if (SignExtend(offset, machine_.word.bits()) == 0) return value;
  if (const Node def = dag_.Def(value); def.opcode == kSymbol) {
    const int64_t total = SignExtend(def.imm + offset, machine_.word.bits());
    if (hooks_.FoldsOffset(total))
      return dag_.Leaf(kSymbol, machine_.word, {.imm = total, .ref = def.ref});
  }
  return Binary(place, kAdd, value, Constant(offset));
}

// The factor is neither 0 nor negative.
ValueId Rewriter::Scaled(Place place, ValueId value, uint64_t factor) {
  if (factor == 1) return value;
  return std::has_single_bit(factor) && machine_.has_shifts
             ? Binary(place, kShl, value, Constant(std::countr_zero(factor)))
             : Binary(place, kMul, value, Constant(factor));
}

ValueId Rewriter::Compute(Place place, const Sum& sum) {
  const uint64_t mask = LowBits(machine_.word.bits());
  uint64_t constant = sum.constant;
  ValueId result;
  for (const Opcode opcode : {kAdd, kSub}) {
    for (auto [value, times, factor] : sum.terms) {
      const uint64_t size = std::min(factor & mask, -factor & mask);
      if (size == 0 || (size == (factor & mask)) != (opcode == kAdd)) continue;
      if (times) value = Binary(place, kMul, value, times);
      if (factor == 1 && dag_.Is(value, kSymbol))
        value = Offset(place, value, std::exchange(constant, 0));
      value = Scaled(place, value, size);
      if (!result && opcode == kSub) result = Constant(std::exchange(constant, 0));
      result = result ? Binary(place, opcode, result, value) : value;
    }
  }
  return result ? Offset(place, result, constant) : Constant(constant);
}

// ---- Clients ----

const Counter& Rewriter::AddCounter(const Recurrence& value, Place place_of_step) {
  const ValueId start = Compute(preheader_, value.start);
  const ValueId step = Compute(preheader_, value.step);
  const ValueId phi = editor_.Phi(loop_->header(), machine_.word);
  const ValueId next = Binary(place_of_step, kAdd, phi, step);
  dag_.phi_inputs.push_back({preheader_.block, phi, start});
  dag_.phi_inputs.push_back({loop_->latch(), phi, next});
  return added_.emplace_back(Counter{phi, next, value});
}

// The displacement is added in the access's own block, where the selector is sure to fold it.
void Rewriter::Readdress(const Stream::Access& access, ValueId pointer, uint64_t bias) {
  const ValueId address = Offset(Before(access.node), pointer, access.offset - bias);
  editor_.SetOperand(access.node, dag_.node(access.node).num_operands - 1, address);
}

void Rewriter::Index(const Stream& stream, const Addressing& how, ValueId counter) {
  const ValueId base = Compute(preheader_, how.start);
  for (const Stream::Access& access : stream.accesses) {
    const ValueId index = Scaled(Before(access.node), counter, uint64_t{1} << how.shift);
    Readdress(access, Binary(Before(access.node), kAdd, base, index), how.bias);
  }
}

// The selector joins a step with the access beside it.
const Counter& Rewriter::AddPointer(const Stream& stream, const Addressing& how) {
  const bool steps_first = how.kind == Addressing::Kind::kPreIndexed;
  Place place = steps_first ? Before(stream.accesses.front().node) : EndOf(loop_->latch());
  if (how.kind == Addressing::Kind::kPostIndexed) {
    const NodeId last = stream.accesses.back().node;
    place = {dag_.node(last).block, NodeId(last.index() + 1)};
  }
  const Counter& pointer = AddCounter({how.start, stream.address.step}, place);
  for (const Stream::Access& access : stream.accesses)
    Readdress(access, steps_first ? pointer.next : pointer.phi, how.bias);
  return pointer;
}

void Rewriter::Compare(BlockId block, ValueId a, ValueId b) {
  constexpr size_t kFlagsOperand = 2;  // After the chain and the condition.
  const ValueId flags = editor_.Add(EndOf(block), kCmpU, Type::Flags(), {a, b});
  editor_.SetOperand(dag_.block(block).terminator, kFlagsOperand, flags);
}

void Rewriter::Retest(const Survey& survey, const Ending& ending, ValueId tested) {
  const ExitTest& test = *survey.test;
  if (ending.kind == Ending::Kind::kCountdown) {
    const uint64_t step = test.difference.step.constant;
    const Sum down = {.constant = std::max(step, -step)};
    tested = AddCounter({ending.limit, down}, EndOf(test.block)).next;
    return Compare(test.block, tested, Constant(0));
  }
  if (ending.kind == Ending::Kind::kCounter) tested = survey.counters[ending.index].next;
  Compare(test.block, tested, Compute(preheader_, ending.limit));
}

// What floats is left out, since the builder would have folded it into its users.
void Rewriter::ForeseeResults(const Survey& survey) {
  for (const auto& [value, last] : survey.results) {
    const ValueId foreseen = Compute(preheader_, last);
    if (!dag_.Def(foreseen).block) continue;
    if (results_.empty()) results_.resize(dag_.num_values());
    results_[value] = foreseen_.size();
    foreseen_.push_back({loop_, foreseen});
    first_result_ = std::min(first_result_, dag_.block(loop_->header()).first);
  }
}

// A block that was built before the loop may still use its phis, but not what precedes it.
void Rewriter::ReplaceResults() {
  results_.resize(dag_.num_values());
  const auto follows = [&](const Loop& loop, BlockId id) {
    const Block& block = dag_.block(id);
    const NodeId first = block.first ? block.first : dag_.block(block.successors[0].block).first;
    return first > dag_.block(loop.header()).first && !loops_.Contains(loop, id);
  };
  for (const NodeId id : IdRange<NodeId>(first_result_.index(), dag_.num_nodes())) {
    const Node& node = dag_.node(id);
    for (const ValueId& operand : dag_.Operands(node)) {
      const uint32_t index = results_[operand];
      if (index != 0 && follows(*foreseen_[index].loop, node.block))
        editor_.SetOperand(id, &operand - dag_.Operands(node).data(), foreseen_[index].value);
    }
  }
  for (PhiInput& input : dag_.phi_inputs) {
    const auto& [loop, value] = foreseen_[results_[input.value]];
    if (value && !loops_.Contains(*loop, dag_.Def(input.phi).block)) input.value = value;
  }
}

//     next = add i, -1;  cmp i, 0          next = add i, -1;  cmp next, -1
void Rewriter::FreshenTest(const Loop& loop) {
  const Node& branch = dag_.node(dag_.block(loop.latch()).terminator);
  if (branch.opcode != kBrCC || !IsEquality(dag_.Def(dag_.DataOperands(branch)[0]).cond())) return;
  const ValueId flags = dag_.DataOperands(branch)[1];
  if (!dag_.Is(flags, kCmpU) || !dag_.Is(dag_.DataOperand(flags, 1), kConstant)) return;
  for (const uint32_t index : loop.inputs) {
    const auto [from, phi, next] = dag_.phi_inputs[index];
    if (phi != dag_.DataOperand(flags, 0) || from != loop.latch() || !dag_.Is(next, kAdd) ||
        !loops_.Contains(loop, dag_.Def(next).block) || dag_.DataOperand(next, 0) != phi) {
      continue;
    }
    const std::optional<uint64_t> step = dag_.AsConstant(dag_.DataOperand(next, 1));
    if (!step) return;
    const auto limit = static_cast<int64_t>(*step + dag_.Def(dag_.DataOperand(flags, 1)).imm);
    return Compare(loop.latch(), next, dag_.Constant(dag_.TypeOf(phi), limit));
  }
}

// Nothing uses these nodes, so they become no code. A debugger is told to do their arithmetic.
void Rewriter::NoteStandIns(const Counter& old) {
  for (const Counter& other : added_) {
    const std::optional<int64_t> ratio = Ratio(old.value.step, other.value.step);
    if (!ratio) continue;
    const Sum base = Sum(old.value.start).Add(other.value.start, -*ratio);
    const Place place = EndOf(loop_->latch());
    stand_ins_[old.phi] = Compute(place, Sum(base).Add(Sum::Of(other.phi), *ratio));
    // A counter that trails another takes that one's phi from the latch.
    if (!dag_.Is(old.next, kPhi))
      stand_ins_[old.next] = Compute(place, Sum(base).Add(Sum::Of(other.next), *ratio));
    return;
  }
}

}  // namespace chaindag::loops
