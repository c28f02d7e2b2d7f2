// The callee's side of the convention: its arguments, variable ones too, and its results.

#include <algorithm>
#include <utility>

#include "calls/assigned_signature.h"
#include "calls/calls.h"
#include "calls/preserved_registers.h"
#include "memory/memory.h"

namespace chaindag {
namespace {

using enum Opcode;
using Passing = Parameter::Passing;

// A copy with no operands reads the register as the function's entry finds it.
ValueId IncomingRegister(Lowering& lowering, PhysReg reg, Type type) {
  return lowering.dag.Add(kCopyFromReg, {type}, {}, {.imm = static_cast<int64_t>(reg)});
}

ValueId IncomingPart(Lowering& lowering, const Location& location) {
  const auto& [type, reg, offset] = location;
  if (reg != PhysReg::kNone) return IncomingRegister(lowering, reg, type);
  return Parts::Only(
      lowering.builder.Load(type, IncomingStackAddress(lowering, offset, type.bytes())));
}

// The address of an aggregate by value. The words that came in registers are stored to complete it.
Value IncomingBytes(Lowering& lowering, const Parameter& parameter,
                    absl::Span<const Location> locations) {
  const int64_t first = locations[0].offset;
  const Value copy = IncomingStackAddress(lowering, first, static_cast<int64_t>(parameter.size));
  for (const Location& word : locations.first(locations.size() - 1)) {
    const Value value = lowering.Wrap(IncomingPart(lowering, word));
    lowering.builder.Store(value, lowering.builder.Binary(kAdd, copy, word.offset - first));
  }
  return copy;
}

Value IncomingPiece(Lowering& lowering, const Parameter& parameter, const ValuePiece& piece,
                    absl::Span<const Location> locations) {
  const bool is_by_value = parameter.passing == Passing::kByValue;
  if (piece.by_reference) {
    const Value copy = lowering.Wrap(IncomingPart(lowering, locations[0]));
    if (is_by_value) return copy;
    return lowering.builder.Load(piece.widened, copy, {.align = 1, .dereferenceable = true});
  }
  if (is_by_value) return IncomingBytes(lowering, parameter, locations);
  PartList parts;
  for (const Location& location : locations) parts.push_back(IncomingPart(lowering, location));
  if (parts.size() == 1 && locations[0].reg != PhysReg::kNone)
    AssumeExtended(lowering, parameter, parts[0]);
  return FromParts(lowering, piece, parts);
}

Value IncomingArgument(Lowering& lowering, PieceCursor& cursor, const Parameter& parameter) {
  Values pieces;
  cursor.ForEachPiece(parameter.type, [&](const ValuePiece& piece, unsigned /*first_lane*/,
                                          absl::Span<const Location> locations) {
    pieces.push_back(IncomingPiece(lowering, parameter, piece, locations));
  });
  return Reassemble(lowering, parameter.type, pieces);
}

// Hands the back end the argument registers that the named arguments left.
void SaveVarArgs(Lowering& lowering, const CallAssignment& named) {
  const CallingConv& table = lowering.target.convention();
  VarArgs& state = lowering.function.var_args;
  state.registers_used.assign(table.arguments.size(), 0);
  absl::InlinedVector<Values, 2> registers;
  for (const PassIn& list : ArgumentLists(lowering.target, lowering.function.signature)) {
    const Type widest =
        std::ranges::max(list.types, [](Type a, Type b) { return a.bits() < b.bits(); });
    const uint32_t used = state.registers_used[registers.size()] = named.CountUsed(list.registers);
    Values& values = registers.emplace_back();
    for (const PhysReg reg : list.registers.subspan(used)) {
      values.push_back(lowering.Wrap(IncomingRegister(lowering, reg, widest)));
    }
  }
  int64_t offset = named.stack_size();
  if (table.registers_precede_stack && !registers.empty())
    offset -= static_cast<int64_t>(registers[0].size() * table.slot_size);
  state.stack = IncomingStackAddress(lowering, offset, 0);
  state.saved = lowering.hooks.SaveVarArgs(lowering.builder, state, registers);
}

RegisterCopies ResultCopies(Lowering& lowering, absl::Span<const Parameter> results,
                            absl::Span<const Value> values) {
  CallAssignment assignment(lowering.target, lowering.function.signature);
  AssignResults(lowering, results, assignment);
  PieceCursor cursor(assignment);
  RegisterCopies copies;
  for (size_t i = 0; i < results.size(); ++i) {
    const Passing passing = results[i].passing;
    cursor.ForEachPiece(results[i].type, [&](const ValuePiece& piece, unsigned first_lane,
                                             absl::Span<const Location> locations) {
      const Value widened = Widen(lowering, values[i], first_lane, piece, passing);
      const PartList parts = ToParts(lowering, widened, piece, passing);
      for (size_t part = 0; part < parts.size(); ++part)
        copies.push_back({locations[part].reg, parts[part]});
    });
  }
  return copies;
}

}  // namespace

void LowerArguments(Lowering& lowering) {
  const Signature& signature = lowering.function.signature;
  const CallCheck check = Accept(lowering, "BeginFunction");
  CheckSignature(check, lowering, signature);
  if (!check) return;
  const AssignedSignature assigned(lowering, signature);
  if (!assigned.ok()) {
    for (const Parameter& parameter : signature.parameters)
      lowering.function.arguments.push_back(lowering.builder.Undef(parameter.type));
    return;
  }
  lowering.dag.frame.callee_saved = OwnCalleeSaved(lowering, assigned);
  PieceCursor cursor(assigned.arguments());
  if (assigned.returns_in_memory())
    lowering.function.hidden_result =
        IncomingArgument(lowering, cursor, {lowering.target.pointer_type()});
  for (const Parameter& parameter : signature.parameters) {
    lowering.function.arguments.push_back(IncomingArgument(lowering, cursor, parameter));
    if (parameter.passing == Passing::kHiddenResult && signature.results.empty()) {
      lowering.function.hidden_result = lowering.function.arguments.back();
    }
  }
  lowering.function.incoming_size = assigned.arguments().stack_size();
  if (std::cmp_greater(lowering.function.incoming_size, kMaxObjectSize))
    lowering.Fail("unsupported: so many bytes of arguments: the limit is 1.5 GiB");
  if (signature.is_vararg) SaveVarArgs(lowering, assigned.arguments());
}

void Builder::Return(absl::Span<const Value> results) {
  Lowering& lowering = *lowering_;
  const Signature& signature = lowering.function.signature;
  const CallCheck check = Accept(lowering, "Return");
  CheckValues(check, "results", "results[]", signature.results, results);
  if (!check) return;
  if (lowering.function.canary) CheckCanary(lowering);
  if (!check) return;
  RegisterCopies copies;
  if (lowering.function.hidden_result) {
    const auto offsets = ResultOffsets(target(), signature);
    for (size_t i = 0; i < results.size(); ++i) {
      Store(results[i], Binary(kAdd, lowering.function.hidden_result, offsets[i]), {.align = 1});
    }
    if (target().convention().returns_hidden_pointer)
      copies =
          ResultCopies(lowering, {Parameter{pointer_type()}}, {lowering.function.hidden_result});
  } else {
    copies = ResultCopies(lowering, signature.results, results);
  }
  lowering.Terminate(kReturn, {}, {}, copies);
}

void Builder::VaStart(Value list) {
  if (!Accept(*lowering_, "VaStart")
           .Address("list", list)
           .That(lowering_->function.signature.is_vararg, "the function has no variable arguments"))
    return;
  lowering_->hooks.VaStart(*this, lowering_->function.var_args, list);
}

void Builder::VaCopy(Value to, Value from) {
  if (!Accept(*lowering_, "VaCopy").Address("to", to).Address("from", from)) return;
  const Access access = {.align = pointer_type().bytes()};
  MemCopy(to, from, Constant(pointer_type(), lowering_->hooks.VaListSize(target())), access, access,
          true);
}

Value Builder::VaArg(Value list, Type type) {
  if (!Accept(*lowering_, "VaArg").Address("list", list).ValueType("type", type))
    return Undef(type);
  return lowering_->hooks.VaArg(*this, list, type);
}

}  // namespace chaindag
