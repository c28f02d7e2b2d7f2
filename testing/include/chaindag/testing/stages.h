// The pipeline's first stages for one function, run one at a time, with all their results in view.

#ifndef CHAINDAG_TESTING_STAGES_H_
#define CHAINDAG_TESTING_STAGES_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <variant>
#include <vector>

#include "chaindag/builder/builder.h"
#include "chaindag/check/order_checker.h"
#include "chaindag/codegen/backend.h"
#include "chaindag/isel/selector.h"
#include "chaindag/regalloc/allocator.h"
#include "chaindag/sched/scheduler.h"
#include "chaindag/testing/interpreter.h"

namespace chaindag::testing {

// A 16-bit machine with eight registers, flags, and an add that folds only plain loads.
// docs/experiments.md lists its instructions.
const Backend& TestBackend();

// All that it points to must outlive the stages.
struct StageOptions {
  const Backend* backend = &TestBackend();
  const Target* target = nullptr;  // A variation on the back end's own, with its instructions.
  ChainKind chain = ChainKind::kAlias;
  ChainPolicy* chain_policy = nullptr;  // In place of `chain`.
  AliasOracle* oracle = nullptr;
  SchedulePriority* priority = nullptr;
  // By default the function takes four words, which are as wide as pointers, and returns one.
  std::optional<Signature> signature;
  FunctionOptions function;
  // Runs the order checker after each stage. An experiment that means to break the ordering rule
  // clears it.
  bool verify_order = true;
};

// A node: by the value that it computes, by its id, or by its name in a parsed DAG. For a value in
// several parts, the node of the lowest.
using NodeName = std::variant<Value, NodeId, std::string>;

class Stages;

// What the matchers take. Each prints as its own part, and then the whole function.
struct NodeView {
  const Stages* stages;
  NodeId id;
};
struct ChainView {
  const Stages* stages;
  NodeId user;
};
struct CodeView {
  const Stages* stages;
};
std::ostream& operator<<(std::ostream& out, const NodeView& view);
std::ostream& operator<<(std::ostream& out, const ChainView& view);
std::ostream& operator<<(std::ostream& out, const CodeView& view);

// Each stage verifies its result, and that memory operations are still in order.
class Stages {
  const StageOptions options_;
  const std::unique_ptr<ChainPolicy> built_in_policy_;

 public:
  // Begins a function named "f".
  explicit Stages(const StageOptions& options = {});

  // ---- Building ----

  // The address of a new variable of eight words.
  Value Global(absl::string_view name);
  MemObject ObjectOf(Value global) const {
    return {MemObject::Kind::kGlobal, dag.Def(builder.PartsOf(global)[0]).ref};
  }
  // As the builder's, but it returns the store's node: the last, if there are several.
  NodeId Store(Value value, Value address, const Access& access = {});
  // Calls "callee", a function of one word that returns one.
  Value Call(Value argument, const CallEffects& effects = {});
  // Ends the last block with a return, and the function with it.
  absl::Status Return(Value result = {});
  // Replaces the function with one in the DAG's text form.
  absl::Status Parse(absl::string_view text);

  // ---- The later stages ----

  // Selects and schedules. It starts from the DAG each time.
  absl::Status Select(ScheduleOptions options = {});
  absl::Status Allocate(uint32_t max_registers = 0);
  // Runs one of the back end's own passes, after Select or after Allocate.
  absl::Status RunPass(absl::string_view name);
  absl::StatusOr<BitsList> Interpret(const BitsList& arguments = {},
                                     const RunOptions& options = {}) {
    return interpreter.Run(dag, arguments, options);
  }

  // ---- Results ----

  // A name that no node has fails the test, and gives the entry token.
  NodeId Find(const NodeName& name) const;
  // The newest node with this opcode, such as the call or the return.
  NodeId Last(Opcode opcode) const;
  NodeView NodeOf(const NodeName& name) const { return {this, Find(name)}; }
  // The chain that the node hangs on.
  ChainView ChainOf(const NodeName& name) const { return {this, Find(name)}; }
  CodeView Code() const { return {this}; }

  // The names of the machine instructions in a block, or in all, without the pseudos.
  std::vector<std::string> Instructions(BlockId only = {}) const;
  // The machine code's memory operations, in its order.
  std::vector<MemOperand> Accesses() const;
  // The interpreter's latest trace, as Event::Describe words it.
  std::vector<std::string> Trace() const;
  // The DAG, and the machine code if there is any.
  std::string Dump() const;

  const Target& target;
  const Type word = target.pointer_type();
  Module module;
  Builder builder;
  const Dag& dag = builder.dag();
  MachineFunction function{target, module};
  Interpreter interpreter{target, module};
  Selector::Counters selection;
  RegisterAllocator::Counters allocation;

 private:
  absl::Status CheckChains();
  absl::Status CheckCode(absl::string_view stage);

  OrderChecker order_{target};
  SymbolId callee_;
  bool is_allocated_ = false;
};

}  // namespace chaindag::testing

#endif  // CHAINDAG_TESTING_STAGES_H_
