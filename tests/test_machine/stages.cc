#include "stages.h"

#include "chaindag/dag/status.h"
#include "chaindag/dag/verify.h"
#include "chaindag/machine/flow.h"
#include "chaindag/machine/verify.h"

namespace chaindag::test_machine {

Stages::Stages(ChainKind chain, const FunctionOptions& options, const Target& target)
    : policy(MakeChainPolicy(chain)),
      builder(target, TestBackend().lowering(), module, *policy),
      function(target, module),
      callee_(module.Add({.name = "callee", .kind = Symbol::Kind::kFunction})) {
  builder.BeginFunction(module.Add({.name = "f", .kind = Symbol::Kind::kFunction}),
                        {.parameters = {{i16}, {i16}, {i16}, {i16}}, .results = {{i16}}}, options);
}

Value Stages::Global(absl::string_view name) {
  return builder.GlobalAddress(module.Add({.name = std::string(name), .align = 2, .size = 16}));
}

Value Stages::Call(Value argument, const CallEffects& effects) {
  return builder.Call(callee_, {.parameters = {{i16}}, .results = {{i16}}}, {argument}, effects)[0];
}

absl::Status Stages::Return(Value result) {
  builder.Return({result});
  CHAINDAG_RETURN_IF_ERROR(builder.EndFunction());
  return VerifyDag(dag);
}

absl::Status Stages::Select(ScheduleOptions options) {
  Selector selector(dag, function, TestBackend().selection());
  Scheduler scheduler(function.target(), options);
  SelectedBlock selected;
  selector.BeginFunction();
  for (auto block = dag.block_order().rbegin(); block != dag.block_order().rend(); ++block) {
    CHAINDAG_RETURN_IF_ERROR(selector.Select(*block, selected));
    CHAINDAG_RETURN_IF_ERROR(scheduler.Run(function, selected));
  }
  selection = selector.counters();
  FlowEstimator(function).Run();
  return VerifyMachineFunction(function, MachineForm::kSsa);
}

absl::Status Stages::Allocate(uint32_t max_registers) {
  RegisterAllocator allocator(function, {.max_registers = max_registers, .check = true});
  CHAINDAG_RETURN_IF_ERROR(allocator.Run());
  allocation = allocator.counters();
  return VerifyMachineFunction(function, MachineForm::kAllocated);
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

}  // namespace chaindag::test_machine
