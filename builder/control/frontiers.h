// Finds dominance frontiers without storing them, since together they can have quadratic size.
//
// A block's frontier is where the edges lead that leave the part of the graph that it dominates.
// With the edges in the order of their sources' numbers (see dominators.h), those from that part
// are a range. An edge's key is the number of the source of the last edge before it with the same
// target, or else that of the target's immediate dominator. So an edge in the range has a key below
// the range if it is the first there to reach a block of the frontier. A tree of least keys finds
// each such edge in logarithmic time.

#ifndef CHAINDAG_BUILDER_CONTROL_FRONTIERS_H_
#define CHAINDAG_BUILDER_CONTROL_FRONTIERS_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "control/dominators.h"

namespace chaindag {

class Frontiers {
 public:
  Frontiers(const Dag& dag, const Dominators& dominators);

  // Appends the frontier of a block that runs. It may leave out what it has given since Restore,
  // and finds no edge twice.
  void Take(BlockId block, std::vector<BlockId>& frontier);
  void Restore();
  // From now on, asked about what `scope` dominates, Take gives only blocks that it strictly
  // dominates. Scopes must come in the order of their numbers.
  void Confine(BlockId scope);

 private:
  static constexpr uint32_t kNoKey = UINT32_MAX;

  void SetKey(size_t leaf, uint32_t key);

  const Dominators& dominators_;
  std::vector<BlockId> targets_;      // By edge.
  std::vector<uint32_t> first_edge_;  // By the number of the source.
  // Entry i is the lesser of 2i and 2i + 1. The second half holds the edges' keys.
  std::vector<uint32_t> least_;
  std::vector<std::pair<size_t, uint32_t>> taken_;  // Leaves, and their keys.
  // The edges that Confine has left, after the numbers of their targets' immediate dominators. The
  // least is last.
  std::vector<std::pair<uint32_t, size_t>> by_scope_;
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_CONTROL_FRONTIERS_H_
