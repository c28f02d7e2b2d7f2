#include "chaindag/testing/stages.h"

#include "absl/strings/str_cat.h"
#include "chaindag/dag/print.h"
#include "chaindag/dag/status.h"
#include "chaindag/dag/verify.h"
#include "chaindag/machine/flow.h"
#include "chaindag/machine/print.h"
#include "chaindag/machine/verify.h"
#include "gtest/gtest.h"

namespace chaindag::testing {
namespace {

absl::Status OutOfOrderAfter(absl::string_view stage, const absl::Status& fault) {
  if (fault.ok()) return fault;
  return absl::InternalError(absl::StrCat("after ", stage, ": ", fault.message(),
                                          "\nIf that is meant, clear StageOptions::verify_order."));
}

}  // namespace

Stages::Stages(const StageOptions& options)
    : options_(options),
      built_in_policy_(MakeChainPolicy(options.chain)),
      target(options.target != nullptr ? *options.target : options.backend->target()),
      builder(target, options.backend->lowering(), module,
              options.chain_policy != nullptr ? *options.chain_policy : *built_in_policy_),
      callee_(module.LibraryFunction("callee")) {
  FunctionOptions function_options = options.function;
  if (options.oracle != nullptr) function_options.oracle = options.oracle;
  function_options.record_requests |= options.verify_order;
  const Signature four_words = {.parameters = {{word}, {word}, {word}, {word}},
                                .results = {{word}}};
  builder.BeginFunction(module.LibraryFunction("f"), options.signature.value_or(four_words),
                        function_options);
}

Value Stages::Global(absl::string_view name) {
  return builder.GlobalAddress(module.Add({.name = std::string(name),
                                           .dso_local = true,
                                           .align = word.bytes(),
                                           .size = uint64_t{8} * word.bytes()}));
}

NodeId Stages::Store(Value value, Value address, const Access& access) {
  const size_t first = dag.num_nodes();
  builder.Store(value, address, access);
  // An atomic store may be another opcode, and be followed by a fence.
  for (size_t index = dag.num_nodes(); index-- > first;) {
    const MemOperandId operation = dag.MemOperandOf(dag.node(NodeId(index)));
    if (operation && dag.mem_operand(operation).writes) return NodeId(index);
  }
  ADD_FAILURE() << "no store was built: " << builder.status();
  return NodeId(0);
}

Value Stages::Call(Value argument, const CallEffects& effects) {
  const Signature signature = {.parameters = {{word}}, .results = {{word}}};
  return builder.Call(callee_, signature, {argument}, effects)[0];
}

absl::Status Stages::Return(Value result) {
  builder.Return({&result, result ? size_t{1} : 0});
  CHAINDAG_RETURN_IF_ERROR(builder.EndFunction());
  // The builder keeps the error, for Select to give again.
  if (const absl::Status valid = VerifyDag(dag); !valid.ok()) builder.Fail(valid.message());
  CHAINDAG_RETURN_IF_ERROR(builder.status());
  return CheckChains();
}

absl::Status Stages::CheckChains() {
  if (!options_.verify_order) return absl::OkStatus();
  const FunctionOptions& built = builder.options();
  AliasOracle* oracle = options_.oracle != nullptr ? options_.oracle : built.oracle;
  return OutOfOrderAfter("build", order_.Begin(dag, oracle, built.describe_operation));
}

absl::Status Stages::CheckCode(absl::string_view stage) {
  CHAINDAG_RETURN_IF_ERROR(
      VerifyMachineFunction(function, is_allocated_ ? MachineForm::kAllocated : MachineForm::kSsa));
  return options_.verify_order ? OutOfOrderAfter(stage, order_.Check(function)) : absl::OkStatus();
}

absl::Status Stages::Parse(absl::string_view text) {
  function.Reset(SymbolId());
  CHAINDAG_RETURN_IF_ERROR(builder.ParseFunction(text));
  return CheckChains();
}

absl::Status Stages::Select(ScheduleOptions options) {
  CHAINDAG_RETURN_IF_ERROR(builder.status());
  if (dag.current_block()) return absl::FailedPreconditionError("Return must come before Select");
  CHAINDAG_RETURN_IF_ERROR(CheckChains());  // The checker too starts from the DAG each time.
  if (options.priority == nullptr && !options.random_seed) options.priority = options_.priority;
  Selector selector(dag, function, options_.backend->selection());
  Scheduler scheduler(function.target(), options);
  SelectedBlock selected;
  selector.BeginFunction();
  for (auto block = dag.block_order().rbegin(); block != dag.block_order().rend(); ++block) {
    CHAINDAG_RETURN_IF_ERROR(selector.Select(*block, selected));
    CHAINDAG_RETURN_IF_ERROR(scheduler.Run(function, selected));
  }
  selection = selector.counters();
  is_allocated_ = false;
  FlowEstimator(function).Run();
  return CheckCode("sched");
}

absl::Status Stages::Allocate(uint32_t max_registers) {
  if (function.layout.empty()) return absl::FailedPreconditionError("Select must come first");
  RegisterAllocator allocator(function, {.max_registers = max_registers, .check = true});
  CHAINDAG_RETURN_IF_ERROR(allocator.Run());
  allocation = allocator.counters();
  is_allocated_ = true;
  return CheckCode("regalloc");
}

absl::Status Stages::RunPass(absl::string_view name) {
  if (function.layout.empty()) return absl::FailedPreconditionError("Select must come first");
  for (const MachinePass& pass : options_.backend->passes()) {
    if (pass.name != name) continue;
    CHAINDAG_RETURN_IF_ERROR(pass.RunOn(function));
    return CheckCode(name);
  }
  return absl::NotFoundError(absl::StrCat("the back end has no pass '", name, "'"));
}

NodeId Stages::Find(const NodeName& name) const {
  if (const auto* value = std::get_if<Value>(&name)) {
    // A value of another function, such as one that Parse has replaced, has no parts here.
    const ValueId part = builder.PartsOf(*value)[0];
    if (part != Dag::EntryToken()) return dag.NodeOf(part);
  } else if (const auto* id = std::get_if<NodeId>(&name)) {
    if (id->index() < dag.num_nodes()) return *id;
  } else {
    for (const NodeId each : dag.spellings.nodes.ids()) {
      if (dag.spellings.nodes[each] == std::get<std::string>(name)) return each;
    }
  }
  const auto* text = std::get_if<std::string>(&name);
  ADD_FAILURE() << "there is no node " << (text != nullptr ? *text : "for that value") << " in\n"
                << Dump();
  return NodeId(0);
}

NodeId Stages::Last(Opcode opcode) const {
  for (size_t index = dag.num_nodes(); index-- > 0;) {
    if (dag.node(NodeId(index)).opcode == opcode) return NodeId(index);
  }
  ADD_FAILURE() << "there is no " << InfoOf(opcode).name << " in\n" << Dump();
  return NodeId(0);
}

std::vector<std::string> Stages::Instructions(BlockId only) const {
  std::vector<std::string> names;
  for (const BlockId block : function.layout) {
    if (only && block != only) continue;
    for (const InstrId id : function.block(block).instrs) {
      if (function.instr(id).opcode >= kNumPseudos) names.emplace_back(function.desc(id).name);
    }
  }
  return names;
}

std::vector<MemOperand> Stages::Accesses() const {
  std::vector<MemOperand> accesses;
  for (const BlockId block : function.layout) {
    for (const InstrId id : function.block(block).instrs) {
      for (const MemOperandId access : function.instr(id).memory) {
        if (access) accesses.push_back(function.mem_operands[access]);
      }
    }
  }
  return accesses;
}

std::vector<std::string> Stages::Trace() const {
  std::vector<std::string> lines;
  for (const Event& event : interpreter.trace()) lines.push_back(event.Describe());
  return lines;
}

std::string Stages::Dump() const {
  return absl::StrCat(PrintDag(dag, target.names()),
                      function.layout.empty() ? "" : absl::StrCat("\n", PrintFunction(function)));
}

}  // namespace chaindag::testing
