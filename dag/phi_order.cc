#include "chaindag/dag/phi_order.h"

#include <algorithm>
#include <numeric>

namespace chaindag {

// A counting sort by block leaves only each block's few inputs to compare.
void PhiInputsByEdge::Sort(const Dag& dag, absl::Span<const PhiInput> inputs) {
  first_.assign(dag.num_blocks() + 1, 0);
  inputs_.resize(inputs.size());
  if (inputs.empty()) return;
  for (const PhiInput& input : inputs) ++first_[input.from.index()];
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  for (size_t i = inputs.size(); i-- > 0;) inputs_[--first_[inputs[i].from.index()]] = inputs[i];
  const auto key = [&](const PhiInput& input) {
    return uint64_t{dag.Def(input.phi).block.index()} << 32 | input.phi.index();
  };
  for (size_t block = 0; block < dag.num_blocks(); ++block) {
    if (first_[block + 1] - first_[block] < 2) continue;
    std::ranges::sort(inputs_.begin() + first_[block], inputs_.begin() + first_[block + 1], {},
                      key);
  }
}

}  // namespace chaindag
