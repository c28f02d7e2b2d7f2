// The facade itself: functions, and the calls that belong to none of the folders.

#include "chaindag/builder/builder.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "absl/algorithm/container.h"
#include "calls/calls.h"
#include "calls/profiler.h"
#include "control/control.h"
#include "control/exceptions.h"
#include "memory/memory.h"

namespace chaindag {
namespace {

void CheckBeginning(Lowering& lowering, SymbolId function) {
  const FunctionOptions& options = lowering.function.options;
  const Signature& signature = lowering.function.signature;
  const Module& module = lowering.dag.module();
  const CallCheck check(lowering, "BeginFunction");
  if (!check.KnownSymbol("function", function)) return;
  const Symbol& symbol = module[function];
  check
      .That(symbol.kind == Symbol::Kind::kFunction, "the kind of @", absl::string_view(symbol.name),
            " is not kFunction")
      .Alignment("the symbol's align", symbol.align, /*may_be_zero=*/true)
      .That(!options.position || options.position.index() < module.debug_info.positions.size(),
            "options.position is no position of the module");
  if (options.personality) {
    check.KnownSymbol("options.personality", options.personality)
        .That(options.unwind_tables != false, "options.personality needs unwind_tables");
    if (check) lowering.dag.exceptions.personality = options.personality;
  }
  if (options.handler != 0 && (!signature.parameters.empty() || !signature.results.empty()))
    lowering.Fail("an interrupt handler can have no arguments and no result");
}

// Gives each phi its inputs, those of variables too, and checks that values reach their uses.
void CompleteSsa(Lowering& lowering) {
  const FunctionState& function = lowering.function;
  ResolvePhiInputs(lowering);
  const bool checks = !function.options.assume_valid_ssa;
  if (!function.status.ok() || !(checks || lowering.variables.has_placeholders())) return;
  const Dominators dominators(lowering.dag);
  if (checks) CheckDominance(lowering, dominators);
  if (function.status.ok() && lowering.variables.has_placeholders())
    PlacePhis(lowering, dominators);
}

bool Holds(const Target& target, const OperandDesc& operand, Type type) {
  return operand.kind != OperandDesc::Kind::kRegister ||
         absl::c_linear_search(target.reg_class(operand.reg_class).types, type);
}

void CheckInput(const CallCheck& check, const DagWriter& writer, const InstrDesc& desc,
                size_t index, Value value) {
  using Kind = OperandDesc::Kind;
  const OperandName name("operands[]", index);
  if (!check.Operand(name, value)) return;
  const OperandDesc& input = desc.operands[desc.num_outputs + index];
  const ValueId part = writer.parts.Split(value)[0];
  check
      .That(Parts::IsSingle(value) && Holds(writer.target, input, writer.dag.TypeOf(part)), name,
            " has type ", value.type(), ", which that register of ", desc.name, " does not hold")
      .That(input.kind != Kind::kImmediate || writer.dag.Is(part, Opcode::kConstant), name, " of ",
            desc.name, " must be a constant")
      .That(input.kind != Kind::kSymbol || writer.dag.Is(part, Opcode::kSymbol), name, " of ",
            desc.name, " must be from SymbolLeaf")
      .That(input.kind != Kind::kCondition && input.kind != Kind::kBlock, name, " of ", desc.name,
            " is no value");
}

// Whether the instruction, by itself, stands for a node that takes part in the memory order.
bool ShowsEffect(const Target& target, const Pattern& pattern, MachineOpcode opcode) {
  return pattern.emit.size() == 1 && pattern.emit[0].opcode == opcode &&
         absl::c_any_of(pattern.match, [&](const MatchStep& step) {
           if (step.kind != MatchStep::Kind::kNode) return false;
           return step.opcode == Opcode::kTarget ? target.tables().nodes[step.min].is_chained()
                                                 : IsMemory(step.opcode);
         });
}

constexpr bool MayHaveEffect(size_t opcode) {
  return IsMemory(static_cast<Opcode>(opcode)) || static_cast<Opcode>(opcode) == Opcode::kTarget;
}
constexpr auto kOpcodesWithEffects = [] {
  constexpr auto kAll = std::views::iota(size_t{0}, size_t{kNumOpcodes});
  std::array<Opcode, std::ranges::count_if(kAll, MayHaveEffect)> opcodes = {};
  size_t count = 0;
  for (const size_t opcode : kAll) {
    if (MayHaveEffect(opcode)) opcodes[count++] = static_cast<Opcode>(opcode);
  }
  return opcodes;
}();

// No instruction declares that, so its patterns and the Moves must tell. Only one with an address
// can hide a load deep in a pattern, which spares the others a search of them all.
bool HasMemoryEffect(const Target& target, MachineOpcode opcode, Type result) {
  const auto shows = [&](const Pattern& pattern) { return ShowsEffect(target, pattern, opcode); };
  const auto operands = target.instr(opcode).operands;
  if (std::ranges::count(operands, OperandDesc::Kind::kAddress, &OperandDesc::kind) != 0) {
    return absl::c_any_of(target.tables().patterns, shows) ||
           std::ranges::count(target.tables().classes, opcode, &RegisterClassDesc::load) != 0;
  }
  for (const Opcode root : kOpcodesWithEffects) {
    for (const Pattern* pattern : target.PatternsFor(root, result)) {
      if (shows(*pattern)) return true;
    }
  }
  return false;
}

// The node has no chain, so it may be moved, merged with its like or dropped.
void CheckPure(const CallCheck& check, const Target& target, MachineOpcode opcode, Type result) {
  const InstrDesc& desc = target.instr(opcode);
  const UnitMask stack_pointer = target.units(target.properties().stack_pointer);
  const char* remedy = ", so it needs a TargetNode and a pattern";
  check.That((desc.uses & target.flags_units()) == 0, desc.name, " reads flags", remedy)
      .That(desc.is_call || (desc.own_defs & stack_pointer) == 0, desc.name,
            " changes the stack pointer", remedy)
      .That(!HasMemoryEffect(target, opcode, result), desc.name,
            " accesses memory or has another effect", remedy);
}

}  // namespace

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
  CheckBeginning(lowering, function);
  BeginBlock(AddBlock());
  LowerArguments(lowering);
  if (options.profiler.function && status().ok()) CallProfiler(lowering);
  if (options.has_canary && status().ok()) PlantCanary(lowering);
}

absl::Status Builder::EndFunction() {
  Dag& dag = lowering_->dag;
  FunctionState& function = lowering_->function;
  const CallCheck check(*lowering_, "EndFunction");
  check.That(!dag.block_order().empty(), "no function was begun");
  if (!std::exchange(function.is_open, false)) return status();
  check.That(!dag.current_block(), "block ", current_block().index(), " has no terminator");
  for (const BlockId block : function.labelled_blocks) {
    check.That(static_cast<bool>(dag.block(block).first), "block ", block.index(),
               " has a label, but was never built");
  }
  if (dag.frame.handler != 0 && dag.frame.handler > lowering_->hooks.HandlerKinds().size())
    Fail("this back end has no such kind of interrupt handler");
  if (status().ok() && dag.exceptions.personality) FinishExceptions(*lowering_);
  if (status().ok()) CompleteSsa(*lowering_);
  if (status().ok()) lowering_->freezer.Finish();
  if (status().ok()) function.status = lowering_->hooks.Check(dag, function.options);
  FinishOutgoingArea(*lowering_);
  return status();
}

Value Builder::Argument(size_t index) {
  const std::vector<Value>& arguments = lowering_->function.arguments;
  if (index < arguments.size()) return arguments[index];
  CallCheck(*lowering_, "Argument")
      .That(false, "index is ", index, ", expected less than ", arguments.size());
  return {};
}

void Builder::SetOperation(uint32_t operation) { lowering_->function.operation_number = operation; }

void Builder::SetPosition(PositionId position) {
  if (position && position.index() >= dag().module().debug_info.positions.size())
    return Fail("SetPosition: position is no position of the module");
  lowering_->dag.SetPosition(position);
}

const absl::Status& Builder::status() const { return lowering_->function.status; }

void Builder::Fail(absl::string_view cause) { lowering_->Fail(cause); }

const Dag& Builder::dag() const { return lowering_->dag; }

Dag& Builder::finished_dag() { return lowering_->dag; }

const Target& Builder::target() const { return lowering_->target; }

const FunctionOptions& Builder::options() const { return lowering_->function.options; }

PartList Builder::PartsOf(Value value) const {
  if (lowering_->parts.Owns(value)) return lowering_->parts.Split(value);
  if (value) CallCheck(*lowering_, "PartsOf").Owned("value", value);
  return {Dag::EntryToken()};
}

Value Builder::Instruction(MachineOpcode opcode, Type result, absl::Span<const Value> operands) {
  const CallCheck check = Accept(*lowering_, "Instruction");
  if (!check.That(opcode >= kNumPseudos && opcode < target().tables().instructions.size(),
                  "opcode is no instruction of this machine")) {
    return Undef(result);
  }
  const InstrDesc& desc = target().instr(opcode);
  const size_t num_inputs = desc.operands.size() - desc.num_outputs;
  check.That(desc.num_outputs != 0 && !desc.is_terminator, desc.name, " computes no value")
      .That(operands.size() == num_inputs, "the number of operands is ", operands.size(), ", and ",
            desc.name, " takes ", num_inputs);
  if (!check) return Undef(result);
  check.That(target().IsLegal(result) && Holds(target(), desc.operands[0], result), "result is ",
             result, ", which ", desc.name, " does not give");
  for (size_t i = 0; i < num_inputs; ++i) CheckInput(check, *lowering_, desc, i, operands[i]);
  if (check) CheckPure(check, target(), opcode, result);
  if (!check) return Undef(result);
  PartList inputs;
  for (const Value operand : operands) inputs.push_back(Parts::Only(operand));
  return lowering_->Wrap(lowering_->dag.Add(Opcode::kMachine, {result}, inputs, {.imm = opcode}));
}

}  // namespace chaindag
