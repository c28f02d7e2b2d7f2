// Calls.
//
// A call is a run of glued nodes, so that nothing comes between it and its registers:
//
//     stores of stack arguments ──chain──┐
//     CopyToReg ═ CopyToReg ═══════════ call ═ CopyFromReg

#include <algorithm>
#include <bit>

#include "convention.h"
#include "lowering.h"
#include "request_scope.h"

namespace chaindag {
namespace {

using enum Opcode;
using Passing = Parameter::Passing;

// The arguments of one call, sorted by where they go.
class OutgoingCall {
 public:
  OutgoingCall(Lowering& lowering, const Signature& signature, absl::Span<const Value> arguments)
      : lowering_(lowering),
        builder_(lowering.builder),
        signature_(signature),
        assigner_(lowering, ArgumentLists(lowering, signature)) {
    const CallingConv& convention = lowering.target.convention();
    if (!ResultsFitRegisters(lowering, signature)) {
      result_memory_ =
          builder_.Alloca(ResultOffsets(lowering, signature).back(), convention.stack_align)
              .address;
      Place({result_memory_.type()}, result_memory_);
    }
    for (size_t i = 0; i < arguments.size(); ++i) Place(signature.parameters[i], arguments[i]);
    if (signature.is_vararg && convention.vararg_count != PhysReg::kNone) {
      const Value count = builder_.Constant(lowering.c_int(), assigner_.registers_used().back());
      registers_.push_back({convention.vararg_count, Parts::Only(count)});
    }
  }

  // The epilogue would take back an argument in a register that callees preserve.
  bool NeedsFrame() const {
    const Target& target = lowering_.target;
    const auto is_preserved = [&](const RegisterCopy& copy) {
      return (target.units(copy.reg) & target.callee_saved_units()) != 0;
    };
    return assigner_.stack_size() > lowering_.incoming_size || result_memory_ ||
           std::ranges::any_of(registers_, is_preserved);
  }

  // Its stack arguments take the place of this function's, once nothing reads those any more.
  void EmitTailCall(ValueId callee) {
    lowering_.operation_number = MemOperand::kNoOperation;
    // An aggregate may lie where another is going, so each first moves out of the way.
    const auto is_in_place = [&](const ByValue& copy) { return IsInPlace(copy); };
    by_value_.erase(std::ranges::remove_if(by_value_, is_in_place).begin(), by_value_.end());
    for (ByValue& copy : by_value_) copy.source = CopyToFrame(copy.parameter, copy.source);
    if (!stack_.empty() || !by_value_.empty())
      builder_.Fence(Ordering::kSeqCst, /*same_thread=*/true);
    for (const auto& [parameter, source, offset] : by_value_) {
      const auto size = static_cast<int64_t>(parameter.size);
      const Access access = {
          .align = std::min(parameter.align, lowering_.target.convention().slot_size)};
      builder_.MemCopy(IncomingStackAddress(lowering_, offset, size), source,
                       builder_.Constant(source.type(), size), access, access);
    }
    for (const auto& [piece, offset] : stack_) {
      const Value value = lowering_.Wrap(piece);
      builder_.Store(value, IncomingStackAddress(lowering_, offset, value.type().bytes()));
    }
    if (lowering_.canary) CheckCanary(lowering_);
    lowering_.Terminate(kTailCall, {callee}, {}, registers_);
  }

  Values Emit(ValueId callee, MemOperand effects) {
    Dag& dag = lowering_.dag;
    dag.frame.outgoing_size = std::max(dag.frame.outgoing_size, assigner_.stack_size());
    dag.frame.outgoing_align = std::max(dag.frame.outgoing_align, assigner_.stack_align());
    dag.frame.has_call_that_returns_twice |= effects.returns_twice;
    effects.kind = MemOperand::Kind::kCall;
    effects.synchronizes |= result_memory_ || passes_copy_;
    if (!by_value_.empty()) CopyByValue();
    PartList operands = {StoreStackPieces(lowering_.ChainFor(effects)), callee};
    if (const ValueId glue = lowering_.CopyToRegisters(registers_)) operands.push_back(glue);
    const ValueId chain = dag.Add(kCall, {Type::Chain(), Type::Glue()}, operands,
                                  {.ref = dag.AddMemOperand(effects).index()});
    lowering_.policy.Record(effects, chain);
    return result_memory_ ? LoadResults() : CopyResults(dag.Def(chain).result(1));
  }

 private:
  struct StackPiece {
    ValueId value;
    int64_t offset;
  };
  struct ByValue {
    Parameter parameter;
    Value source;
    int64_t offset;
  };

  // Whether it is one of this function's own arguments, which a tail call wants where it is.
  bool IsInPlace(const ByValue& copy) const {
    const Node& source = lowering_.dag.Def(Parts::Only(copy.source));
    if (source.opcode != kFrameIndex) return false;
    const FrameObject& object = lowering_.dag.frame.objects[source.frame()];
    return object.kind == FrameObject::Kind::kIncomingArgument && object.offset == copy.offset;
  }

  // Its first words may go in registers.
  void PlaceByValue(Parameter parameter, Value source, int64_t offset) {
    const uint32_t slot = lowering_.target.convention().slot_size;
    const uint32_t number = std::exchange(lowering_.operation_number, MemOperand::kNoOperation);
    for (; offset < 0 && parameter.size != 0; offset += slot) {
      const uint64_t bytes = std::min<uint64_t>(slot, parameter.size);
      parameter.align = std::clamp(parameter.align, 1U, slot);
      const Value word =
          builder_.Load(Type::Integer(8 * bytes), source, {.align = parameter.align});
      registers_.push_back({assigner_.RegisterAt(offset), Parts::Only(word)});
      source = builder_.Binary(kAdd, source, slot);
      parameter.size -= bytes;
    }
    lowering_.operation_number = number;
    if (parameter.size != 0) by_value_.push_back({parameter, source, offset});
  }

  Value CopyToFrame(const Parameter& parameter, Value source) {
    const uint32_t number = std::exchange(lowering_.operation_number, MemOperand::kNoOperation);
    const Access access = {.align = std::max(parameter.align, 1U)};
    const Value copy = builder_.Alloca(parameter.size, access.align).address;
    const Value size = builder_.Constant(copy.type(), static_cast<int64_t>(parameter.size));
    builder_.MemCopy(copy, source, size, access, access);
    lowering_.operation_number = number;
    passes_copy_ = true;
    return copy;
  }

  Value StoreInFrame(Value value) {
    const uint32_t number = std::exchange(lowering_.operation_number, MemOperand::kNoOperation);
    const Access access = {.align = lowering_.target.convention().stack_align};
    const Value copy = builder_.Alloca(value.type().bytes(), access.align).address;
    builder_.Store(value, copy, access);
    lowering_.operation_number = number;
    passes_copy_ = true;
    return copy;
  }

  void Place(const Parameter& parameter, Value value) {
    if (IsByReference(lowering_, parameter.type))
      return Place({builder_.pointer_type()}, StoreInFrame(value));
    const Locations locations = assigner_.Assign(parameter);
    if (IsPointerToCopy(lowering_, parameter)) {
      value = CopyToFrame(parameter, value);
    } else if (parameter.passing == Passing::kByValue) {
      return PlaceByValue(parameter, value, locations[0].offset);
    }
    const PartList pieces = ToPieces(lowering_, value, parameter.passing);
    for (size_t i = 0; i < pieces.size(); ++i) {
      if (locations[i].reg != PhysReg::kNone) {
        registers_.push_back({locations[i].reg, pieces[i]});
      } else {
        stack_.push_back({pieces[i], locations[i].offset});
      }
    }
  }

  // Where the first argument on the stack goes, once `chain` has happened.
  Value OutgoingArea(ValueId chain) {
    const auto stack_pointer = static_cast<int64_t>(lowering_.target.properties().stack_pointer);
    const Value bottom = lowering_.Wrap(lowering_.dag.Add(kCopyFromReg, {builder_.pointer_type()},
                                                          {chain}, {.imm = stack_pointer}));
    return builder_.Binary(kAdd, bottom, lowering_.target.convention().callee_area);
  }

  // The copies are ordinary accesses, which two markers keep between this call and the one before.
  void CopyByValue() {
    const uint32_t number = std::exchange(lowering_.operation_number, MemOperand::kNoOperation);
    const auto mark = [&] {
      return lowering_.Chained(kMarker, {.kind = MemOperand::Kind::kStack}, {}, {});
    };
    const Value area = OutgoingArea(mark());
    const uint32_t stack_align = lowering_.target.convention().stack_align;
    for (const auto& [parameter, source, offset] : by_value_) {
      const Access access = {.align = std::min(parameter.align, stack_align)};
      const Value size = builder_.Constant(area.type(), static_cast<int64_t>(parameter.size));
      builder_.MemCopy(builder_.Binary(kAdd, area, offset), source, size, access, access);
    }
    mark();
    lowering_.operation_number = number;
  }

  // They hang on the call's own chain, which follows every earlier call. So call sequences never
  // overlap, and the policy need not hear of these stores.
  ValueId StoreStackPieces(ValueId chain) {
    if (stack_.empty()) return chain;
    Dag& dag = lowering_.dag;
    const Value area = OutgoingArea(chain);
    PartList stores;
    for (const auto& [value, offset] : stack_) {
      const Value address = builder_.Binary(kAdd, area, offset);
      MemOperand store = DescribeAccess(
          lowering_, address, dag.TypeOf(value).bytes(),
          {.align = lowering_.target.convention().slot_size, .dereferenceable = true});
      store.writes = true;
      stores.push_back(dag.Add(kStore, {Type::Chain()}, {chain, value, Parts::Only(address)},
                               {.ref = dag.AddMemOperand(store).index()}));
    }
    return dag.TokenFactor(stores);
  }

  Values CopyResults(ValueId glue) {
    LocationAssigner assigner(lowering_, lowering_.target.convention().results);
    absl::InlinedVector<PartList, 1> pieces;
    for (const Parameter& result : signature_.results) {
      PartList& list = pieces.emplace_back();
      for (const Location& location : assigner.Assign(result)) {
        list.push_back(lowering_.CopyFromRegister(location.reg, location.type, glue));
      }
      if (lowering_.target.convention().extends_to_slot) AssumeExtended(lowering_, result, list[0]);
    }
    Values results;
    for (size_t i = 0; i < pieces.size(); ++i) {
      results.push_back(FromPieces(lowering_, signature_.results[i].type, pieces[i]));
    }
    return results;
  }

  Values LoadResults() {
    const auto offsets = ResultOffsets(lowering_, signature_);
    Values results;
    for (const Parameter& result : signature_.results) {
      const Value address = builder_.Binary(kAdd, result_memory_, offsets[results.size()]);
      results.push_back(builder_.Load(result.type, address, {.align = 1}));
    }
    return results;
  }

  Lowering& lowering_;
  Builder& builder_;
  const Signature& signature_;
  LocationAssigner assigner_;
  Value result_memory_;
  bool passes_copy_ = false;
  RegisterCopies registers_;
  absl::InlinedVector<StackPiece, 4> stack_;
  absl::InlinedVector<ByValue, 1> by_value_;
};

// None after an error.
ValueId CheckedCallee(Lowering& lowering, Builder::Callee callee, const Signature& signature,
                      absl::Span<const Value> arguments) {
  const bool fits = (callee.symbol || lowering.IsPointer(callee.address)) &&
                    IsValid(lowering, signature) && Match(signature.parameters, arguments);
  if (!lowering.Accept(fits, "Call")) return {};
  return Parts::Only(callee.symbol ? lowering.builder.SymbolLeaf(callee.symbol) : callee.address);
}

}  // namespace

absl::string_view ModeName(Type type) {
  static constexpr absl::string_view kIntegers[] = {"qi", "hi", "si", "di", "ti"};
  if (type.is_float()) {
    return type == f16 ? "hf" : type == f32 ? "sf" : type == f64 ? "df" : type == f80 ? "xf" : "tf";
  }
  return kIntegers[std::countr_zero(type.bytes())];
}

Value LibraryCall(Lowering& lowering, absl::string_view name, Type result,
                  absl::Span<const Value> arguments, MemOperand effects) {
  Signature signature;
  // Wherever a convention extends them, such functions take an int and never an unsigned one.
  for (const Value argument : arguments) {
    const bool extends =
        lowering.target.convention().extends_to_slot && argument.type() == lowering.c_int();
    signature.parameters.push_back(
        {argument.type(), extends ? Passing::kSignExtended : Passing::kDirect});
  }
  if (!result.is_none()) signature.results.push_back({result});
  const SymbolId function =
      lowering.dag.module().LibraryFunction(lowering.target.LibcallName(name));
  const ValueId callee = CheckedCallee(
      lowering,
      lowering.options.avoid_plt ? Builder::Callee(lowering.builder.GlobalAddress(function))
                                 : function,
      signature, arguments);
  if (!callee) return result.is_none() ? Value() : lowering.builder.Undef(result);
  const Values results = OutgoingCall(lowering, signature, arguments).Emit(callee, effects);
  return results.empty() ? Value() : results[0];
}

Values DivisionCall(Lowering& lowering, absl::string_view name, Value a, Value b) {
  const Signature signature = {.parameters = {{a.type()}, {a.type()}},
                               .results = {{a.type()}, {a.type()}}};
  const SymbolId function =
      lowering.dag.module().LibraryFunction(lowering.target.LibcallName(name));
  const ValueId callee = Parts::Only(lowering.builder.SymbolLeaf(function));
  return OutgoingCall(lowering, signature, {a, b}).Emit(callee, {.may_trap = true});
}

Values Builder::Call(Callee callee, const Signature& signature, absl::Span<const Value> arguments,
                     const CallEffects& effects) {
  const ValueId address = CheckedCallee(*lowering_, callee, signature, arguments);
  if (!address) {
    Values undefined;
    for (const Parameter& result : signature.results) undefined.push_back(Undef(result.type));
    return undefined;
  }
  const RequestScope request(*lowering_, [&] { return CallRequest(effects); });
  return OutgoingCall(*lowering_, signature, arguments)
      .Emit(address, {.reads = effects.reads,
                      .writes = effects.writes,
                      .may_trap = true,
                      .may_not_return = effects.may_not_return,
                      .synchronizes = effects.synchronizes && (effects.reads || effects.writes),
                      .returns_twice = effects.returns_twice});
}

bool Builder::TryTailCall(Callee callee, const Signature& signature,
                          absl::Span<const Value> arguments) {
  const ValueId address = CheckedCallee(*lowering_, callee, signature, arguments);
  if (!address || !target().IsLegal(kTailCall, Type(), pointer_type())) return false;
  // The callee must hand back the hidden pointer that this function owes its caller.
  Value passed_on;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (IsPointerToCopy(*lowering_, signature.parameters[i]) ||
        IsByReference(*lowering_, arguments[i].type()))
      return false;
    if (signature.parameters[i].passing == Passing::kHiddenResult) passed_on = arguments[i];
  }
  if (lowering_->hidden_result && lowering_->hidden_result != passed_on) return false;
  OutgoingCall call(*lowering_, signature, arguments);
  if (call.NeedsFrame()) return false;
  call.EmitTailCall(address);
  return true;
}

std::optional<Values> Builder::Intrinsic(absl::string_view name,
                                         absl::Span<const Value> arguments) {
  return lowering_->hooks.Intrinsic(*this, name, arguments);
}

}  // namespace chaindag
