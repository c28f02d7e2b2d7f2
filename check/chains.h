// Looks for a chain that the builder left out, which the scheduler might happen not to exploit.
//
// It runs each block in the most hostile order that the chains allow: of the nodes that are ready,
// always the newest.

#ifndef CHAINDAG_CHECK_CHAINS_H_
#define CHAINDAG_CHECK_CHAINS_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "merges.h"
#include "program.h"
#include "sequence.h"

namespace chaindag::check {

class ChainChecker {
 public:
  absl::Status Check(const Program& program, Sequence& sequence);

 private:
  static constexpr uint32_t kEnd = UINT32_MAX;

  struct NodeState {
    uint32_t waits_for = 0;
    uint32_t first_user = kEnd;
  };
  struct User {
    NodeId node;
    uint32_t next;
  };

  void Link(const Program& program, BlockId block);
  absl::Status Run(const Program& program, Sequence& sequence);
  absl::Status Perform(const Program& program, OperationId id, Sequence& sequence) const;

  Merges merges_;
  IdVector<NodeId, NodeState> nodes_;
  std::vector<User> users_;
  std::vector<NodeId> ready_;  // A heap.
};

}  // namespace chaindag::check

#endif  // CHAINDAG_CHECK_CHAINS_H_
