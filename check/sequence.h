// Takes operations in the order in which they run, and objects to one that has been overtaken
// against the rule.
//
// Only a pair that has changed places can be at fault. Those that have run wait in heaps, latest in
// the input on top, so a newcomer meets just the ones that overtook it. Operations that may pass
// one another without limit, such as two plain loads, are in heaps that never meet. All others stay
// within a scheduler's window, which makes the work linear.

#ifndef CHAINDAG_CHECK_SEQUENCE_H_
#define CHAINDAG_CHECK_SEQUENCE_H_

#include <array>
#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "chaindag/alias/oracle.h"
#include "chaindag/machine/function.h"
#include "program.h"

namespace chaindag::check {

// A condition on some flags. Without flags, it always holds.
struct Guard {
  VReg flags;
  Cond cond = Cond::kEq;

  Guard Opposite() const { return {flags, Inverse(cond)}; }
  bool operator==(const Guard&) const = default;
};

class Sequence {
 public:
  explicit Sequence(const Program& program) : program_(program) {}

  void BeginFunction(AliasOracle* oracle) { oracle_ = oracle; }
  // `function`, if there is one yet, says which stack objects have come to share memory.
  void BeginBlock(const MachineFunction* function);
  // `step` counts the input's blocks that run before the operation's own, within this block.
  absl::Status Add(OperationId id, uint32_t step = 0, Guard guard = {});

 private:
  enum Heap : uint8_t { kPlainLoads, kVolatileLoads, kDivisions, kArguments, kOthers, kNumHeaps };

  struct Entry {
    uint64_t rank;
    OperationId id;
    Guard guard;
    bool operator<(const Entry& other) const { return rank < other.rank; }
  };

  absl::Status Meet(const Entry& earlier, Heap heap);
  bool MayAlias(OperationId earlier, OperationId later) const;

  const Program& program_;
  AliasOracle* oracle_ = nullptr;
  const MachineFunction* function_ = nullptr;
  std::array<std::vector<Entry>, kNumHeaps> heaps_;
  uint64_t latest_ = 0;
  bool guards_reads_ = false;  // Otherwise plain and volatile loads pass each other without limit.
  std::vector<size_t> work_;
};

}  // namespace chaindag::check

#endif  // CHAINDAG_CHECK_SEQUENCE_H_
