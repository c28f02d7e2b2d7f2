// Confirms that machine code does to memory what the front end asked for.
//
//   - Each volatile or atomic access, store, call and fence happens once, under its own condition.
//   - Each volatile or atomic access has its own width.
//   - Each pair that the ordering rule binds is still in order.
//   - Each reader of flags sees the writer that it names.
//
// It states the rule a second time, and shares no graph with the stages that it checks.
// CompileOptions::verify_order runs it after every stage. docs/memory-ordering.md has the details.

#ifndef CHAINDAG_CHECK_ORDER_CHECKER_H_
#define CHAINDAG_CHECK_ORDER_CHECKER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "chaindag/alias/oracle.h"
#include "chaindag/dag/dag.h"
#include "chaindag/machine/function.h"

namespace chaindag {

class OrderChecker {
 public:
  enum class Branches : uint8_t {
    kImplied,  // Each block ends in one terminator.
    kPlaced,   // A block has all its jumps, and otherwise falls into the next.
  };

  // The target must outlive it.
  explicit OrderChecker(const Target& target);
  ~OrderChecker();

  // Starts on a function, and checks its nodes and chains against Dag::requests. Without requests
  // the DAG itself is taken as the input. The DAG and the oracle must last until the last Check.
  // `describe` spells a MemOperand::operation for messages.
  absl::Status Begin(const Dag& dag, AliasOracle* oracle = nullptr,
                     std::function<std::string(uint32_t)> describe = {});

  // Call it once the function is scheduled, and after any later pass. The first call notes which
  // flags and condition each branch tests.
  absl::Status Check(const MachineFunction& function, Branches branches = Branches::kImplied);

  // Call it after a Check, and before a pass that lets several paths share an instruction. From
  // then on nothing may be reordered: each path must keep the operations that it has now.
  void Freeze(const MachineFunction& function);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CHECK_ORDER_CHECKER_H_
