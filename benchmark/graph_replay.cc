#include "graph_replay.h"

namespace chaindag::bench {

void GraphReplay::BeginBlock(AliasOracle& oracle) {
  oracle_ = &oracle;
  calls_.push_back({Call::Kind::kReset});
  policy_->BeginBlock(basic_oracle_);
}

ValueId GraphReplay::ChainFor(Dag& dag, const MemOperand& operation) {
  calls_.push_back({Call::Kind::kPredecessors, operation});
  return policy_->ChainFor(dag, operation);
}

void GraphReplay::Record(const MemOperand& operation, ValueId chain) {
  calls_.push_back({Call::Kind::kAppend, operation});
  policy_->Record(operation, chain);
}

void GraphReplay::Replay() {
  const auto start = std::chrono::steady_clock::now();
  DependenceGraph::Handle next = 0;
  for (const Call& call : calls_) {
    switch (call.kind) {
      case Call::Kind::kReset:
        graph_.Reset(*oracle_);
        break;
      case Call::Kind::kPredecessors:
        graph_.Predecessors(call.operation);
        break;
      case Call::Kind::kAppend:
        graph_.Append(call.operation, next++);
        break;
    }
  }
  time_ += std::chrono::steady_clock::now() - start;
  calls_.clear();
}

}  // namespace chaindag::bench
