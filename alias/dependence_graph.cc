#include "chaindag/alias/dependence_graph.h"

#include <algorithm>
#include <bit>

#include "chaindag/alias/ordering.h"
#include "chaindag/dag/type.h"

namespace chaindag {

void DependenceGraph::Reset(AliasOracle& oracle) {
  oracle_ = &oracle;
  barrier_.reset();
  ClearWindow();
}

void DependenceGraph::ClearWindow() {
  window_.clear();
  objects_.clear();
  special_ = 0;
}

// The operation that finds the window full follows all of it, and so can stand for all of it.
bool DependenceGraph::ClosesWindow(const MemOperand& operation) const {
  using Kind = MemOperand::Kind;
  if (operation.kind == Kind::kDivision || operation.kind == Kind::kExit) return false;
  return IsBarrier(operation) || window_.size() == kWindow;
}

DependenceGraph::Slots DependenceGraph::Candidates(const MemOperand& operation) const {
  if (!operation.is_plain() || ClosesWindow(operation)) return LowBits(window_.size());
  Slots candidates = special_;
  for (const Accesses& accesses : objects_) {
    if (AreDistinctObjects(accesses.object, operation.object)) continue;
    candidates |= accesses.stores | (operation.writes ? accesses.loads : 0);
  }
  return candidates;
}

absl::Span<const DependenceGraph::Handle> DependenceGraph::Predecessors(
    const MemOperand& operation) {
  found_.clear();
  found_ancestors_ = 0;
  if (operation.invariant) return found_;

  const bool closes_window = ClosesWindow(operation);
  unsigned queries = 0;
  for (Slots candidates = Candidates(operation); candidates != 0;) {
    const int slot = std::bit_width(candidates) - 1;
    const Entry& entry = window_[slot];
    const Order order = closes_window ? Order::kAlways : RequiredOrder(entry.operation, operation);
    bool ordered = order != Order::kFree;
    if (order == Order::kIfAliased && queries < kQueriesPerOperation) {
      ++queries;
      ordered = MayAlias(entry.operation, operation, *oracle_);
    }
    if (ordered) {
      found_.push_back(entry.handle);
      found_ancestors_ |= entry.ancestors | Slots{1} << slot;
    }
    candidates &= LowBits(slot) & ~found_ancestors_;
  }
  // Everything in the window follows the barrier already.
  if (found_.empty() && barrier_) found_.push_back(*barrier_);
  std::ranges::reverse(found_);
  counters_.edges += found_.size();
  counters_.oracle_queries += queries;
  return found_;
}

DependenceGraph::Accesses& DependenceGraph::AccessesOf(const MemObject& object) {
  const auto found = std::ranges::find(objects_, object, &Accesses::object);
  return found != objects_.end() ? *found : objects_.emplace_back(Accesses{object});
}

void DependenceGraph::Append(const MemOperand& operation, Handle handle) {
  if (operation.invariant || operation.kind == MemOperand::Kind::kDivision) return;
  if (ClosesWindow(operation) || operation.kind == MemOperand::Kind::kExit) {
    barrier_ = handle;
    ClearWindow();
    return;
  }
  const Slots slot = Slots{1} << window_.size();
  Entry& entry = window_.emplace_back();
  entry.operation = operation;
  entry.handle = handle;
  entry.ancestors = found_ancestors_;
  if (operation.is_plain()) {
    Accesses& accesses = AccessesOf(operation.object);
    (operation.writes ? accesses.stores : accesses.loads) |= slot;
  } else {
    special_ |= slot;
  }
}

}  // namespace chaindag
