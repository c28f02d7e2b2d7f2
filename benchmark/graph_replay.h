// Times the dependence graph apart from the builder that calls it.
//
// One call takes about as long as reading the clock does, so the calls cannot be timed one by one.
// This policy notes them as a function is built, and then makes them again on a graph of its own.

#ifndef CHAINDAG_BENCHMARK_GRAPH_REPLAY_H_
#define CHAINDAG_BENCHMARK_GRAPH_REPLAY_H_

#include <chrono>
#include <cstdint>
#include <memory>
#include <vector>

#include "chaindag/alias/dependence_graph.h"
#include "chaindag/builder/chain_policy.h"

namespace chaindag::bench {

class GraphReplay : public ChainPolicy {
 public:
  void BeginBlock(AliasOracle& oracle) override;
  ValueId ChainFor(Dag& dag, const MemOperand& operation) override;
  void Record(const MemOperand& operation, ValueId chain) override;
  Guards guards() const override { return policy_->guards(); }
  DependenceGraph::Counters counters() const override { return graph_.counters(); }

  // Makes the calls noted since the last time. Their function's oracle must still be there.
  void Replay();
  // Of all replays.
  std::chrono::nanoseconds time() const { return time_; }

 private:
  struct Call {
    enum class Kind : uint8_t { kReset, kPredecessors, kAppend };

    Kind kind = Kind::kReset;
    MemOperand operation;
  };

  // It chains the DAG. It has an oracle of its own, since the function's may remember its answers.
  const std::unique_ptr<ChainPolicy> policy_ = MakeChainPolicy(ChainKind::kAlias);
  BasicOracle basic_oracle_;

  AliasOracle* oracle_ = nullptr;
  std::vector<Call> calls_;
  DependenceGraph graph_;
  std::chrono::nanoseconds time_ = {};
};

}  // namespace chaindag::bench

#endif  // CHAINDAG_BENCHMARK_GRAPH_REPLAY_H_
