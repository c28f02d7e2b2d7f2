// The callee's side of the convention: its arguments, variable ones too, and its results.

#include <algorithm>

#include "convention.h"
#include "lowering.h"

namespace chaindag {
namespace {

using enum Opcode;
using Passing = Parameter::Passing;

// A copy with no operands reads the register as the function's entry finds it.
ValueId IncomingRegister(Lowering& lowering, PhysReg reg, Type type) {
  return lowering.dag.Add(kCopyFromReg, {type}, {}, {.imm = static_cast<int64_t>(reg)});
}

Value IncomingArgument(Lowering& lowering, LocationAssigner& assigner, const Parameter& parameter) {
  if (IsByReference(lowering, parameter.type)) {
    const Value copy = IncomingArgument(lowering, assigner, {lowering.target.pointer_type()});
    return lowering.builder.Load(parameter.type, copy, {.align = 1, .dereferenceable = true});
  }
  const Locations locations = assigner.Assign(parameter);
  if (parameter.passing == Passing::kByValue && !IsPointerToCopy(lowering, parameter)) {
    const int64_t first = locations[0].offset;
    const auto size = static_cast<int64_t>(parameter.size);
    const Value copy = IncomingStackAddress(lowering, first, size);
    const Type word = lowering.target.pointer_type();
    for (int64_t offset = 0; offset < std::min(size, -first); offset += word.bytes()) {
      const ValueId piece = IncomingRegister(lowering, assigner.RegisterAt(first + offset), word);
      lowering.builder.Store(lowering.Wrap(piece), lowering.builder.Binary(kAdd, copy, offset));
    }
    return copy;
  }
  PartList pieces;
  for (const auto& [type, reg, offset] : locations) {
    pieces.push_back(reg != PhysReg::kNone
                         ? IncomingRegister(lowering, reg, type)
                         : Parts::Only(lowering.builder.Load(
                               type, IncomingStackAddress(lowering, offset, type.bytes()))));
  }
  if (pieces.size() == 1 && locations[0].reg != PhysReg::kNone)
    AssumeExtended(lowering, parameter, pieces[0]);
  return FromPieces(lowering, parameter.type, pieces);
}

void SaveVarArgs(Lowering& lowering, const LocationAssigner& assigner) {
  VarArgs& state = lowering.var_args;
  state.registers_used = assigner.registers_used();
  state.stack = IncomingStackAddress(lowering, assigner.NextOffset(), 0);
  absl::InlinedVector<Values, 2> registers;
  for (const PassIn& list : ArgumentLists(lowering, lowering.signature)) {
    const Type widest =
        std::ranges::max(list.types, [](Type a, Type b) { return a.bits() < b.bits(); });
    const uint32_t used = state.registers_used[registers.size()];
    Values& values = registers.emplace_back();
    for (const PhysReg reg : list.registers.subspan(used)) {
      values.push_back(lowering.Wrap(IncomingRegister(lowering, reg, widest)));
    }
  }
  state.saved = lowering.hooks.SaveVarArgs(lowering.builder, state, registers);
}

}  // namespace

void LowerArguments(Lowering& lowering) {
  const Signature& signature = lowering.signature;
  if (!lowering.Accept(IsValid(lowering, signature), "BeginFunction")) return;
  LocationAssigner assigner(lowering, ArgumentLists(lowering, signature));
  if (!ResultsFitRegisters(lowering, signature)) {
    lowering.hidden_result = IncomingArgument(lowering, assigner, {lowering.target.pointer_type()});
  }
  for (const Parameter& parameter : signature.parameters) {
    lowering.arguments.push_back(IncomingArgument(lowering, assigner, parameter));
    if (parameter.passing == Passing::kHiddenResult && signature.results.empty()) {
      lowering.hidden_result = lowering.arguments.back();
    }
  }
  lowering.incoming_size = assigner.stack_size();
  if (signature.is_vararg) SaveVarArgs(lowering, assigner);
}

void Builder::Return(absl::Span<const Value> results) {
  Lowering& lowering = *lowering_;
  const Signature& signature = lowering.signature;
  if (!lowering.Accept(Match(signature.results, results), "Return")) return;
  if (lowering.canary) CheckCanary(lowering);
  LocationAssigner assigner(lowering, target().convention().results);
  RegisterCopies copies;
  const auto give = [&](const Parameter& result, Value value) {
    const Locations locations = assigner.Assign(result);
    const PartList pieces = ToPieces(lowering, value, result.passing);
    for (size_t i = 0; i < pieces.size(); ++i) copies.push_back({locations[i].reg, pieces[i]});
  };
  if (lowering.hidden_result) {
    const auto offsets = ResultOffsets(lowering, signature);
    for (size_t i = 0; i < results.size(); ++i) {
      Store(results[i], Binary(kAdd, lowering.hidden_result, offsets[i]), {.align = 1});
    }
    if (target().convention().returns_hidden_pointer)
      give({pointer_type()}, lowering.hidden_result);
  } else {
    for (size_t i = 0; i < results.size(); ++i) give(signature.results[i], results[i]);
  }
  lowering.Terminate(kReturn, {}, {}, copies);
}

void Builder::VaStart(Value list) {
  if (!lowering_->Accept(lowering_->IsPointer(list) && lowering_->signature.is_vararg, "VaStart"))
    return;
  lowering_->hooks.VaStart(*this, lowering_->var_args, list);
}

void Builder::VaCopy(Value to, Value from) {
  const Access access = {.align = pointer_type().bytes()};
  MemCopy(to, from, Constant(pointer_type(), lowering_->hooks.VaListSize(target())), access, access,
          true);
}

Value Builder::VaArg(Value list, Type type) {
  if (!lowering_->Accept(lowering_->IsPointer(list) && IsValueType(type), "VaArg"))
    return Undef(type);
  return lowering_->hooks.VaArg(*this, list, type);
}

}  // namespace chaindag
