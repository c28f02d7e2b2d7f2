// The order in which phi inputs are listed.

#ifndef CHAINDAG_DAG_PHI_ORDER_H_
#define CHAINDAG_DAG_PHI_ORDER_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "chaindag/dag/dag.h"

namespace chaindag {

// Phi inputs, sorted by the block that they come from, then by their phi's block, and then by phi.
class PhiInputsByEdge {
 public:
  void Sort(const Dag& dag, absl::Span<const PhiInput> inputs);

  absl::Span<const PhiInput> all() const { return inputs_; }
  absl::Span<const PhiInput> From(BlockId block) const {
    const uint32_t* const first = &first_[block.index()];
    return {inputs_.data() + first[0], first[1] - first[0]};
  }

 private:
  std::vector<PhiInput> inputs_;
  std::vector<uint32_t> first_;  // By block, and one more.
};

}  // namespace chaindag

#endif  // CHAINDAG_DAG_PHI_ORDER_H_
