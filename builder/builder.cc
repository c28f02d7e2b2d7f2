// The facade itself: functions, and the calls that belong to none of the folders.

#include "chaindag/builder/builder.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "calls/calls.h"
#include "control/control.h"
#include "memory/memory.h"

namespace chaindag {

Builder::Builder(const Target& target, const LoweringHooks& hooks, Module& module,
                 ChainPolicy& policy)
    : lowering_(std::make_unique<Lowering>(*this, target, hooks, module, policy)) {}

Builder::~Builder() = default;

void Builder::BeginFunction(SymbolId function, const Signature& signature,
                            const FunctionOptions& options) {
  Lowering& lowering = *lowering_;
  lowering.Reset(signature, options);
  lowering.dag.Reset(function);
  lowering.dag.frame.needs_frame_pointer = options.keep_frame_pointer;
  lowering.dag.frame.handler = options.handler;
  if (options.handler != 0 && (!signature.parameters.empty() || !signature.results.empty()))
    Fail("an interrupt handler can have no arguments and no result");
  BeginBlock(AddBlock());
  LowerArguments(lowering);
  if (options.has_canary) PlantCanary(lowering);
}

absl::Status Builder::EndFunction() {
  Dag& dag = lowering_->dag;
  FunctionState& function = lowering_->function;
  if (dag.current_block()) Fail("the last block has no terminator");
  if (dag.num_blocks() == 0) Fail("no function was begun");
  if (dag.frame.handler != 0 && dag.frame.handler > lowering_->hooks.HandlerKinds().size())
    Fail("this back end has no such kind of interrupt handler");
  if (status().ok()) ResolvePhiInputs(*lowering_);
  if (status().ok()) lowering_->freezer.Finish();
  if (status().ok()) function.status = lowering_->hooks.Check(dag, function.options);
  FinishOutgoingArea(*lowering_);
  return status();
}

Value Builder::Argument(size_t index) {
  if (index < lowering_->function.arguments.size()) return lowering_->function.arguments[index];
  Fail(absl::StrCat("the function has no argument ", index));
  return {};
}

void Builder::SetOperation(uint32_t operation) { lowering_->function.operation_number = operation; }

void Builder::SetPosition(PositionId position) {
  if (position && position.index() >= dag().module().debug_info.positions.size())
    return Fail("SetPosition needs one of the module's positions");
  lowering_->dag.SetPosition(position);
}

const absl::Status& Builder::status() const { return lowering_->function.status; }

void Builder::Fail(absl::string_view cause) { lowering_->Fail(cause); }

const Dag& Builder::dag() const { return lowering_->dag; }

const Target& Builder::target() const { return lowering_->target; }

const FunctionOptions& Builder::options() const { return lowering_->function.options; }

PartList Builder::PartsOf(Value value) const { return lowering_->parts.Split(value); }

Value Builder::Instruction(MachineOpcode opcode, Type result, absl::Span<const Value> operands) {
  const InstrDesc& desc = target().instr(opcode);
  const bool fits = target().IsLegal(result) && desc.num_outputs != 0 &&
                    desc.num_outputs + operands.size() == desc.operands.size() &&
                    std::ranges::all_of(operands, Parts::IsSingle);
  if (!lowering_->Accept(fits, "Instruction")) return Undef(result);
  PartList inputs;
  for (const Value operand : operands) inputs.push_back(Parts::Only(operand));
  return lowering_->Wrap(lowering_->dag.Add(Opcode::kMachine, {result}, inputs, {.imm = opcode}));
}

}  // namespace chaindag
