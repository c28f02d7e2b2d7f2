// The second half of a survey: what the loop spends as it stands, and for whom.

#include <algorithm>
#include <utility>

#include "loops/survey.h"

namespace chaindag::loops {
namespace {

using enum Opcode;

// So that weighing a plan takes bounded time. Any more count as needed by all.
constexpr size_t kMaxExpenses = 64;
constexpr size_t kMaxResults = 8;

}  // namespace

// Each value is passed at most once for each client.
void Survey::Need(ValueId value, Clients clients) {
  for (work_ = {value}; !work_.empty();) {
    const ValueId next = work_.back();
    work_.pop_back();
    const Node& def = dag_.Def(next);
    if (def.opcode == kConstant) continue;
    Entry& entry = EntryOf(next);
    if ((entry.clients & clients) == clients) continue;
    entry.clients |= clients;
    if (entry.next) {
      work_.push_back(entry.next);
    } else if (entry.recurrence != kNone) {
      work_.push_back(dag_.Operands(def)[0]);
      work_.push_back(dag_.Operands(def)[1]);
    }
  }
}

// It foresees what the selector's address matcher will leave in registers.
void Survey::NeedAddress(NodeId access, Clients client) {
  const auto constant_of = [&](ValueId value, Opcode opcode) {
    return dag_.Is(value, opcode) && Moving(value) != nullptr
               ? dag_.AsConstant(dag_.DataOperand(value, 1))
               : std::nullopt;
  };
  const auto absorb_offset = [&](ValueId& value, AddressShape& shape, unsigned shift) {
    const std::optional<int64_t> constant = constant_of(value, kAdd);
    const uint64_t offset = shape.offset + (static_cast<uint64_t>(constant.value_or(0)) << shift);
    if (!constant || !machine_.Takes(access, {offset, shape.index_shift})) return;
    shape.offset = offset;
    value = dag_.DataOperand(value, 0);
  };
  ValueId base = dag_.Operands(dag_.node(access)).back();
  AddressShape shape;
  absorb_offset(base, shape, 0);
  if (!dag_.Is(base, kAdd) || Moving(base) == nullptr || !machine_.Takes(access, {shape.offset, 0}))
    return Need(base, client);
  ValueId index = dag_.DataOperand(base, 1);
  base = dag_.DataOperand(base, 0);
  if (constant_of(base, kShl)) std::swap(base, index);
  shape.index_shift = 0;
  if (const std::optional<int64_t> shift = constant_of(index, kShl);
      shift && machine_.Takes(access, {shape.offset, *shift})) {
    shape.index_shift = *shift;
    index = dag_.DataOperand(index, 0);
  }
  absorb_offset(index, shape, *shape.index_shift);
  absorb_offset(base, shape, 0);
  Need(base, client);
  Need(index, client);
}

// Where the test is the only way out, it says how many iterations there are.
bool Survey::AddResult(const Entry& entry) {
  if (!test || num_exits != 1 || results.size() == kMaxResults) return false;
  const auto& [start, step] = recurrences_[entry.recurrence];
  const std::optional<int64_t> ratio = Ratio(step, test->difference.step);
  if (!ratio) return false;
  Sum last = Sum(start).Add(test->difference.start, -*ratio);
  if (last.terms.empty()) return false;
  results.push_back({entry.value, std::move(last)});
  return true;
}

// As though no iteration left the loop.
void Survey::WeighBlocks() {
  for (const BlockId id : loop_->blocks) weights_[id] = for_size_ || id == loop_->header() ? 1 : 0;
  for (const BlockId id : loop_->blocks) {
    if (for_size_ || id == loop_->latch()) break;
    const auto share_of = [&](const Successor& edge) {
      constexpr float kLeast = 1e-3F;
      return loops_.Contains(*loop_, edge.block) ? std::max(edge.probability, kLeast) : 0;
    };
    float total = 0;
    for (const Successor& edge : dag_.block(id).successors) total += share_of(edge);
    for (const Successor& edge : dag_.block(id).successors) {
      if (share_of(edge) != 0) weights_[edge.block] += weights_[id] * share_of(edge) / total;
    }
  }
}

Expense Survey::ExpenseOf(const Entry& entry) const {
  const Node& def = dag_.Def(entry.value);
  // Where registers are short, what floats is made again.
  if (!def.block) return {entry.clients, 0, 1, 0};
  if (def.opcode == kPhi && def.block == loop_->header()) {
    // One that trails another is a copy in each iteration.
    const bool is_copy = entry.next && counters[entry.counter].phi != entry.value;
    return {entry.next ? entry.clients : kAllElse, is_copy ? 1.0F : 0, 1, 1};
  }
  if (!IsInside(entry.value)) return {entry.clients, 0, 0, 1};
  // A product is slow, or needs its constant in a register.
  return {entry.clients, weights_[def.block] * (def.opcode == kMul ? 2.0F : 1)};
}

void Survey::ListExpenses() {
  for (size_t i = 0, count = entries_.size(); i < count; ++i) {
    const Entry& entry = entries_[i];
    const bool moves = entry.recurrence != kNone;
    if (entry.other_uses != 0 || (moves && feeds_phi_[entry.value])) {
      Need(entry.value, kAllElse);
    } else if (moves && uses_[entry.value] > entry.known_uses) {
      Need(entry.value, AddResult(entry) ? kKeptResults : kAllElse);
    }
  }
  for (size_t i = 0; i < streams.size(); ++i) {
    for (const Stream::Access& access : streams[i].accesses)
      NeedAddress(access.node, KeptStream(i));
    Need(counters[streams[i].counter].phi, IndexedStream(i));
  }
  if (test) {
    const ValueId flags = dag_.DataOperands(dag_.node(dag_.block(test->block).terminator))[1];
    for (const ValueId side : dag_.Operands(dag_.Def(flags))) Need(side, kKeptTest);
    for (size_t i = 0; i < std::min(counters.size(), kMaxTestedCounters); ++i)
      Need(counters[i].next, TestOf(i));
  }
  for (Counter& counter : counters) counter.clients = EntryOf(counter.phi).clients;

  WeighBlocks();
  expenses.assign(1, {.clients = kAllElse});
  for (const Entry& entry : entries_) {
    const Expense own = ExpenseOf(entry);
    if (own.clients == 0) continue;
    auto total = std::ranges::find(expenses, own.clients, &Expense::clients);
    if ((own.clients & kAllElse) != 0 ||
        (total == expenses.end() && expenses.size() == kMaxExpenses))
      total = expenses.begin();
    if (total == expenses.end()) total = expenses.insert(total, {.clients = own.clients});
    total->instructions += own.instructions;
    total->setup += own.setup;
    total->registers += own.registers;
  }
}

}  // namespace chaindag::loops
