// The pipeline's first stages for one function, run one at a time, with all their results in view.

#ifndef CHAINDAG_TESTS_TEST_MACHINE_STAGES_H_
#define CHAINDAG_TESTS_TEST_MACHINE_STAGES_H_

#include <memory>
#include <string>
#include <vector>

#include "chaindag/builder/builder.h"
#include "chaindag/isel/selector.h"
#include "chaindag/regalloc/allocator.h"
#include "chaindag/sched/scheduler.h"
#include "test_backend.h"

namespace chaindag::test_machine {

inline constexpr ChainKind kChainKinds[] = {ChainKind::kSerial, ChainKind::kVolatile,
                                            ChainKind::kAlias};

inline std::string NameOf(ChainKind kind) {
  return kind == ChainKind::kSerial     ? "Serial"
         : kind == ChainKind::kVolatile ? "Volatile"
                                        : "Alias";
}

// Each stage verifies its result.
class Stages {
 public:
  // The function takes four words and returns one. `target` has the test machine's instructions.
  explicit Stages(ChainKind chain = ChainKind::kAlias, const FunctionOptions& options = {},
                  const Target& target = TestTarget());

  // The address of a new variable of eight words.
  Value Global(absl::string_view name);
  MemObject ObjectOf(Value global) const {
    return {MemObject::Kind::kGlobal, dag.Def(builder.PartsOf(global)[0]).ref};
  }
  // Calls a function of one word that returns one.
  Value Call(Value argument, const CallEffects& effects = {});

  // Ends the last block with a return, and the function with it.
  absl::Status Return(Value result);
  // Selects and schedules. It starts from the DAG each time.
  absl::Status Select(ScheduleOptions options = {});
  absl::Status Allocate(uint32_t max_registers = 0);

  // The names of the machine instructions in a block, or in all, without the pseudos.
  std::vector<std::string> Instructions(BlockId only = {}) const;
  // The machine code's memory operations, in its order.
  std::vector<MemOperand> Accesses() const;

  Module module;
  const std::unique_ptr<ChainPolicy> policy;
  Builder builder;
  const Dag& dag = builder.dag();
  MachineFunction function;
  Selector::Counters selection;
  RegisterAllocator::Counters allocation;

 private:
  SymbolId callee_;
};

}  // namespace chaindag::test_machine

#endif  // CHAINDAG_TESTS_TEST_MACHINE_STAGES_H_
