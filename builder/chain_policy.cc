// The three built-in policies. For a plain load `a`, a volatile load `b` and a store:
//
//     serial:    a ──▶ b ──▶ store
//
//     volatile:  a ──┐
//                    ├─▶ TokenFactor ──▶ store
//                b ──┘
//
//     alias:     as volatile, but the store hangs on `a` only if it may overwrite it, and a later
//                plain load hangs on `b`

#include "chaindag/builder/chain_policy.h"

#include <vector>

namespace chaindag {
namespace {

using Kind = MemOperand::Kind;

// `serial` and `volatile`: loads wait beside the root until something else needs it.
class RootPolicy : public ChainPolicy {
 public:
  explicit RootPolicy(bool volatile_loads_pend) : volatile_loads_pend_(volatile_loads_pend) {}

  void BeginBlock(AliasOracle& /*oracle*/) override { SetRoot(Dag::EntryToken()); }

  ValueId ChainFor(Dag& dag, const MemOperand& operation) override {
    if (operation.invariant) return Dag::EntryToken();
    // The terminator leaves plain loads out, so that an unused one dies. A volatile one must not.
    if (operation.kind == Kind::kExit || IsPendingVolatile(operation)) {
      return Count(volatile_tail_ ? volatile_tail_ : root_);
    }
    if (operation.kind == Kind::kDivision || operation.is_plain_load()) return Count(root_);
    if (volatile_tail_) loads_.push_back(volatile_tail_);
    if (loads_.empty()) return Count(root_);
    counters_.edges += loads_.size();
    return dag.TokenFactor(loads_);
  }

  void Record(const MemOperand& operation, ValueId chain) override {
    if (operation.is_plain_load()) {
      loads_.push_back(chain);
    } else if (IsPendingVolatile(operation)) {
      volatile_tail_ = chain;
    } else {
      SetRoot(chain);
    }
  }

  Guards guards() const override { return volatile_loads_pend_ ? Guards::kWrites : Guards::kAll; }
  DependenceGraph::Counters counters() const override { return counters_; }

 private:
  bool IsPendingVolatile(const MemOperand& operation) const {
    return volatile_loads_pend_ && operation.kind == Kind::kAccess && operation.is_volatile &&
           !operation.writes && !operation.is_atomic();
  }

  void SetRoot(ValueId chain) {
    root_ = chain;
    loads_.clear();
    volatile_tail_ = ValueId();
  }

  ValueId Count(ValueId chain) {
    counters_.edges += chain != Dag::EntryToken() ? 1 : 0;
    return chain;
  }

  const bool volatile_loads_pend_;
  ValueId root_;
  std::vector<ValueId> loads_;
  ValueId volatile_tail_;
  DependenceGraph::Counters counters_;
};

class AliasPolicy : public ChainPolicy {
 public:
  void BeginBlock(AliasOracle& oracle) override { graph_.Reset(oracle); }

  ValueId ChainFor(Dag& dag, const MemOperand& operation) override {
    absl::InlinedVector<ValueId, DependenceGraph::kWindow> chains;
    for (const DependenceGraph::Handle chain : graph_.Predecessors(operation)) {
      chains.emplace_back(chain);
    }
    return dag.TokenFactor(chains);
  }

  void Record(const MemOperand& operation, ValueId chain) override {
    graph_.Append(operation, chain.index());
  }

  Guards guards() const override { return Guards::kAll; }
  DependenceGraph::Counters counters() const override { return graph_.counters(); }

 private:
  DependenceGraph graph_;
};

}  // namespace

std::unique_ptr<ChainPolicy> MakeChainPolicy(ChainKind kind) {
  if (kind == ChainKind::kAlias) return std::make_unique<AliasPolicy>();
  return std::make_unique<RootPolicy>(kind == ChainKind::kVolatile);
}

}  // namespace chaindag
