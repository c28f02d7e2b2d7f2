#include "control/exceptions.h"

#include <optional>

#include "absl/strings/str_cat.h"
#include "call_check.h"
#include "calls/calls.h"
#include "request_scope.h"

namespace chaindag {
namespace {

using enum Opcode;

// So small that a pad is cold even in a loop.
constexpr float kUnwindProbability = 1.0F / (1 << 20);

// Nothing, after an error, on a machine without exceptions.
std::optional<ExceptionRegisters> RequireRegisters(DagWriter& writer) {
  const std::optional<ExceptionRegisters> registers = writer.hooks.RegistersAtLandingPad();
  if (!registers) writer.Fail("unsupported: exception handling on this machine");
  return registers;
}

void CheckClause(const CallCheck& check, OperandName name, const Clause& clause) {
  check.Enumerator(name, clause.kind, Clause::Kind::kCleanup)
      .That(clause.kind != Clause::Kind::kCatch || clause.types.size() == 1, name,
            " is a catch, so it needs exactly one type")
      .That(clause.kind != Clause::Kind::kCleanup || clause.types.empty(), name,
            " is a clean-up, which has no types");
}

// Builds the block at which the unwinder arrives.
void Land(Lowering& lowering, BlockId block, const LandingPad& pad) {
  Builder& builder = lowering.builder;
  builder.BeginBlock(block);
  const auto read = [&](PhysReg reg) {
    ValueId no_glue;
    return lowering.Wrap(lowering.CopyFromRegister(reg, builder.pointer_type(), no_glue));
  };
  const ExceptionRegisters registers = lowering.dag.exceptions.registers;
  const Value exception = read(registers.exception);
  const Value selector = builder.Resize(kSext, read(registers.selector), i32);
  // Two invokes in one of the front end's blocks give different inputs, so these go by real edges.
  for (const auto& [phi, value] : {std::pair(pad.exception, exception), {pad.selector, selector}}) {
    const PartList inputs = lowering.parts.Split(value);
    const ValueId* input = inputs.data();
    for (const ValueId part : lowering.parts.Split(phi))
      lowering.dag.phi_inputs.push_back({lowering.dag.block_order().back(), part, *input++});
  }
  lowering.function.blocks[lowering.dag.block_order().back()].leads_to_pad = true;
  builder.Branch(pad.block);
}

void CheckEdgesIntoPads(DagWriter& writer) {
  const Dag& dag = writer.dag;
  for (const BlockId from : dag.block_order()) {
    for (const Successor& edge : dag.block(from).successors) {
      if (writer.function.blocks[from].leads_to_pad || !writer.function.pads.contains(edge.block))
        continue;
      return writer.Fail(absl::StrCat("EndFunction: block ", dag.block(from).source.index(),
                                      " branches to block ", edge.block.index(),
                                      ", a landing pad, which only Invoke may reach"));
    }
  }
}

}  // namespace

LandingPad Builder::AddLandingPad(absl::Span<const Clause> clauses) {
  Lowering& lowering = *lowering_;
  ExceptionInfo& info = lowering.dag.exceptions;
  const CallCheck check(lowering, "AddLandingPad");
  if (check.InFunction()) info.registers = RequireRegisters(lowering).value_or(info.registers);
  check.That(static_cast<bool>(info.personality), "FunctionOptions::personality is not set")
      .That(!clauses.empty(), "clauses is empty, so no exception would stop there");
  for (size_t i = 0; i < clauses.size(); ++i) {
    CheckClause(check, {"clauses[]", i}, clauses[i]);
    for (const SymbolId type : clauses[i].types) {
      if (type) check.KnownSymbol({"a type of clauses[]", i}, type);
    }
  }
  if (!check) return {AddBlock(), Undef(pointer_type()), Undef(i32)};

  const BlockId block = AddBlock();
  const LandingPad pad = {block, lowering.AddPhis(block, pointer_type()),
                          lowering.AddPhis(block, i32)};
  lowering.function.pads[block] = {pad, info.AddClauses({clauses.begin(), clauses.end()})};
  return pad;
}

Value Builder::TypeId(SymbolId type) {
  const CallCheck check(*lowering_, "TypeId");
  check.InFunction();
  if (type) check.KnownSymbol("type", type);
  return check ? Constant(i32, lowering_->dag.exceptions.AddType(type)) : Undef(i32);
}

void Builder::Resume(Value exception) {
  if (!Accept(*lowering_, "Resume").Address("exception", exception)) return;
  if (!RequireRegisters(*lowering_)) return;
  {
    const RequestScope request(*lowering_, [] { return CallRequest({}); });
    const SymbolId personality = dag().exceptions.personality;
    const absl::string_view own =
        personality ? lowering_->hooks.EndOfCleanup(dag().module()[personality].name) : "";
    LibraryCall(*lowering_, own.empty() ? "_Unwind_Resume" : own, Type(),
                own.empty() ? Values{exception} : Values(),
                {.reads = true,
                 .writes = true,
                 .may_trap = true,
                 .may_not_return = true,
                 .synchronizes = true});
  }
  Unreachable();
}

ValueId ChainForInvoke(DagWriter& writer, ValueId call_chain) {
  MemOperand exit = {.kind = MemOperand::Kind::kExit};
  const ValueId exit_chain = writer.ChainFor(exit);
  if (exit_chain == call_chain || exit_chain == Dag::EntryToken()) return call_chain;
  if (call_chain == Dag::EntryToken()) return exit_chain;
  return writer.dag.TokenFactor({call_chain, exit_chain});
}

void ContinueAfterInvoke(Lowering& lowering, ValueId call, BlockId pad) {
  Dag& dag = lowering.dag;
  const BlockId unwound = lowering.AddInnerBlock();
  const BlockId returned = lowering.AddInnerBlock();
  const FunctionState::Pad& known = lowering.function.pads.at(pad);
  Block& block = dag.block(dag.current_block());
  block.invoke = known.clauses;
  block.successors = {{returned, 1 - kUnwindProbability}, {unwound, kUnwindProbability}};
  const ValueId glue = dag.Def(call).result(1);
  dag.Add(kBr, {Type::Chain()}, {call, dag.Leaf(kBlock, Type(), {.ref = returned.index()}), glue});
  Land(lowering, unwound, known.pad);
  lowering.builder.BeginBlock(returned);
}

void FinishExceptions(DagWriter& writer) {
  ExceptionInfo& info = writer.dag.exceptions;
  info.registers = RequireRegisters(writer).value_or(info.registers);
  if (!writer.function.pads.empty()) CheckEdgesIntoPads(writer);
}

}  // namespace chaindag
