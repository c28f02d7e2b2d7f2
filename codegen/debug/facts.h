// A forward data-flow analysis of what holds on every path: each fact gives a key one value, and a
// join keeps the facts that all its edges agree on.
//
// This also keeps the turns of a loop apart. A fact about a value cannot hold where that value is
// computed, since it does not hold when control first comes there.

#ifndef CHAINDAG_CODEGEN_DEBUG_FACTS_H_
#define CHAINDAG_CODEGEN_DEBUG_FACTS_H_

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "chaindag/dag/dag.h"

namespace chaindag::debug {

using Fact = std::pair<uint32_t, uint32_t>;
using Facts = std::vector<Fact>;  // In order.

// Returns whether it dropped any.
inline bool KeepCommon(Facts& facts, const Facts& others) {
  auto other = others.begin();
  return std::erase_if(facts, [&](const Fact& fact) {
           while (other != others.end() && *other < fact) ++other;
           return other == others.end() || *other != fact;
         }) != 0;
}

// Gives the facts at the start of each block of a Dag or a MachineFunction. `order` begins with the
// entry. `transfer(block, facts)` gives those at the block's end, and may drop some of `facts`.
template <typename Graph, typename Transfer>
IdVector<BlockId, Facts> SolveForward(const Graph& graph, absl::Span<const BlockId> order,
                                      Transfer transfer) {
  enum class State : uint8_t { kUnreached, kChanged, kDone };
  IdVector<BlockId, Facts> at_start(graph.num_blocks());
  IdVector<BlockId, State> states(graph.num_blocks(), State::kUnreached);
  states[order[0]] = State::kChanged;
  for (bool goes_on = true; std::exchange(goes_on, false);) {
    for (const BlockId block : order) {
      if (states[block] != State::kChanged) continue;
      states[block] = State::kDone;
      goes_on = true;
      const Facts at_end = transfer(block, at_start[block]);
      for (const Successor& edge : graph.block(block).successors) {
        const bool is_first = states[edge.block] == State::kUnreached;
        if (is_first) at_start[edge.block] = at_end;
        if (is_first || KeepCommon(at_start[edge.block], at_end))
          states[edge.block] = State::kChanged;
      }
    }
  }
  return at_start;
}

}  // namespace chaindag::debug

#endif  // CHAINDAG_CODEGEN_DEBUG_FACTS_H_
