// Checks the code after tail sharing, against a record of it from just before.
//
//     bb.1:  store x (1);  ret              bb.1:  jump bb.2
//     bb.2:  store x (2);  ret              bb.2:  store x (1 or 2);  ret
//
// A shared instruction performs a different operation of the input on each path, so the tracer
// cannot name it. But nothing is reordered any more, so it is enough to walk both versions in step:
// each path must meet the same operations and branches as it did.

#ifndef CHAINDAG_CHECK_REPLAY_H_
#define CHAINDAG_CHECK_REPLAY_H_

#include <cstdint>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "branches.h"
#include "chaindag/machine/function.h"
#include "declared_accesses.h"

namespace chaindag::check {

class Replay {
 public:
  explicit Replay(const Target& target) : declared_(FindDeclaredAccesses(target)) {}

  void Record(const MachineFunction& function);
  absl::Status Check(const MachineFunction& function, bool is_placed);

 private:
  struct Range {
    uint32_t begin = 0;
    uint32_t end = 0;
  };
  struct Recorded {
    Range operations;
    Range successors;
    Branch branch;
  };
  // In the code as it is now.
  struct Place {
    BlockId block;
    uint32_t index = 0;
  };

  bool IsOperation(InstrId id) const;
  bool AreAlike(InstrId a, InstrId b) const;
  // Moves on to the next operation and returns it, or stops at a choice or an exit with none.
  InstrId Advance(Place& place) const;
  absl::Status Follow(BlockId recorded, Place place);
  void Enter(BlockId recorded, Place place);

  const std::vector<DeclaredAccess> declared_;
  const MachineFunction* function_ = nullptr;
  BlockId entry_;
  IdVector<BlockId, Recorded> blocks_;
  std::vector<InstrId> operations_;
  std::vector<BlockId> successors_;
  absl::flat_hash_set<std::tuple<BlockId, BlockId, uint32_t>> seen_;
  std::vector<std::pair<BlockId, Place>> work_;
};

}  // namespace chaindag::check

#endif  // CHAINDAG_CHECK_REPLAY_H_
