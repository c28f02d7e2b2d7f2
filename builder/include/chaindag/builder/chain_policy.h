// Chain policies: which earlier operations a new one hangs on.

#ifndef CHAINDAG_BUILDER_CHAIN_POLICY_H_
#define CHAINDAG_BUILDER_CHAIN_POLICY_H_

#include <memory>

#include "chaindag/alias/dependence_graph.h"
#include "chaindag/alias/oracle.h"
#include "chaindag/dag/dag.h"

namespace chaindag {

// A policy must keep every pair that the ordering rule binds, except that it chooses how far a
// volatile access guards the others. It may keep more.
class ChainPolicy {
 public:
  virtual ~ChainPolicy() = default;

  virtual void BeginBlock(AliasOracle& oracle) = 0;
  // The input chain for the block's next operation.
  virtual ValueId ChainFor(Dag& dag, const MemOperand& operation) = 0;
  // That operation's output chain. Divisions, invariant loads and terminators have none.
  virtual void Record(const MemOperand& operation, ValueId chain) = 0;

  // What it promises of each volatile access. The order checker holds it to that.
  virtual Guards guards() const { return Guards::kUnstated; }

  // Totals since the policy was made.
  virtual DependenceGraph::Counters counters() const { return {}; }
};

enum class ChainKind : uint8_t {
  kSerial,    // As LLVM: a volatile load follows all earlier loads, and precedes all later ones.
  kVolatile,  // Volatile loads form a pending chain of their own, beside the plain ones.
  kAlias,     // Each operation hangs only on those that the ordering rule names.
};

std::unique_ptr<ChainPolicy> MakeChainPolicy(ChainKind kind);

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_CHAIN_POLICY_H_
