// Calls.
//
// A call is a run of glued nodes, so that nothing comes between it and its registers:
//
//     stores of stack arguments ──chain──┐
//     CopyToReg ═ CopyToReg ═══════════ call ═ CopyFromReg

#include "calls/calls.h"

#include <algorithm>
#include <bit>

#include "calls/assigned_signature.h"
#include "calls/preserved_registers.h"
#include "control/exceptions.h"
#include "memory/memory.h"
#include "request_scope.h"

namespace chaindag {
namespace {

using enum Opcode;
using Passing = Parameter::Passing;

// The arguments of one call, sorted by where they go.
class OutgoingCall {
 public:
  OutgoingCall(Lowering& lowering, const AssignedSignature& assigned,
               absl::Span<const Value> arguments)
      : lowering_(lowering),
        builder_(lowering.builder),
        assigned_(assigned),
        signature_(assigned.arguments().signature()),
        cursor_(assigned.arguments()) {
    const CallingConv& table = lowering.target.convention();
    if (assigned.returns_in_memory()) {
      const uint32_t align = std::max(table.stack_align, assigned.results().result_align());
      result_memory_ = builder_.Alloca(ResultOffsets(lowering.target, signature_).back(), align);
      Place({builder_.pointer_type()}, result_memory_.address);
    }
    for (size_t i = 0; i < arguments.size(); ++i) Place(signature_.parameters[i], arguments[i]);
    if (signature_.is_vararg && table.vararg_count != PhysReg::kNone) {
      const uint32_t used = assigned.arguments().CountUsed(table.arguments.back().registers);
      registers_.push_back(
          {table.vararg_count, Parts::Only(builder_.Constant(lowering.c_int(), used))});
    }
  }

  // Its stack arguments take the place of this function's, once nothing reads those any more.
  void EmitTailCall(ValueId callee) {
    const OperationScope own_accesses(lowering_.function);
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
    for (const auto& [part, offset] : stack_) {
      const Value value = lowering_.Wrap(part);
      builder_.Store(value, IncomingStackAddress(lowering_, offset, value.type().bytes()));
    }
    if (lowering_.function.canary) CheckCanary(lowering_);
    lowering_.Terminate(kTailCall, {callee}, {}, registers_);
  }

  // With a `pad` it is an invoke.
  Values Emit(ValueId callee, MemOperand effects, BlockId pad) {
    Dag& dag = lowering_.dag;
    dag.frame.outgoing_size = std::max(dag.frame.outgoing_size, assigned_.arguments().stack_size());
    dag.frame.outgoing_align =
        std::max(dag.frame.outgoing_align, assigned_.arguments().stack_align());
    dag.frame.has_call_that_returns_twice |= effects.returns_twice;
    effects.kind = MemOperand::Kind::kCall;
    if (!signature_.convention.empty())
      effects.clobbers = NumberClobbers(lowering_, assigned_, /*is_invoke=*/static_cast<bool>(pad));
    effects.synchronizes |= assigned_.returns_in_memory() || passes_copy_;
    if (!by_value_.empty()) CopyByValue();
    ValueId before = lowering_.ChainFor(effects);
    if (pad) before = ChainForInvoke(lowering_, before);
    PartList operands = {StoreStackParts(before), callee};
    if (const ValueId glue = lowering_.CopyToRegisters(registers_)) operands.push_back(glue);
    const ValueId chain = dag.Add(kCall, {Type::Chain(), Type::Glue()}, operands,
                                  {.ref = dag.AddMemOperand(effects).index()});
    pad ? ContinueAfterInvoke(lowering_, chain, pad) : lowering_.policy.Record(effects, chain);
    if (assigned_.returns_in_memory()) return LoadResults();
    return CopyResults(pad ? ValueId() : dag.Def(chain).result(1));
  }

 private:
  struct StackPart {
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
  void PlaceByValue(Parameter parameter, Value source, absl::Span<const Location> locations) {
    const OperationScope own_accesses(lowering_.function);
    for (const Location& location : locations.first(locations.size() - 1)) {
      const uint32_t word_size = location.type.bytes();
      const uint64_t bytes = std::min<uint64_t>(word_size, parameter.size);
      if (bytes == 0) break;
      parameter.align = std::clamp(parameter.align, 1U, word_size);
      const Value word =
          builder_.Load(Type::Integer(8 * bytes), source, {.align = parameter.align});
      registers_.push_back({location.reg, Parts::Only(word)});
      source = builder_.Binary(kAdd, source, word_size);
      parameter.size -= bytes;
    }
    if (parameter.size != 0) by_value_.push_back({parameter, source, locations.back().offset});
  }

  Value CopyToFrame(const Parameter& parameter, Value source) {
    const OperationScope own_accesses(lowering_.function);
    const Access access = {.align = std::max(parameter.align, 1U)};
    const Value copy = builder_.Alloca(parameter.size, access.align).address;
    const Value size = builder_.Constant(copy.type(), static_cast<int64_t>(parameter.size));
    builder_.MemCopy(copy, source, size, access, access);
    passes_copy_ = true;
    return copy;
  }

  Value StoreInFrame(Value value) {
    const OperationScope own_accesses(lowering_.function);
    const Access access = {.align = lowering_.target.convention().stack_align};
    const Value copy = builder_.Alloca(value.type().bytes(), access.align).address;
    builder_.Store(value, copy, access);
    passes_copy_ = true;
    return copy;
  }

  void Place(const Parameter& parameter, Value value) {
    const bool is_by_value = parameter.passing == Passing::kByValue;
    cursor_.ForEachPiece(parameter.type, [&](const ValuePiece& piece, unsigned first_lane,
                                             absl::Span<const Location> locations) {
      if (is_by_value && !piece.by_reference) return PlaceByValue(parameter, value, locations);
      const Value widened = Widen(lowering_, value, first_lane, piece, parameter.passing);
      if (piece.by_reference) {
        const Value copy = is_by_value ? CopyToFrame(parameter, value) : StoreInFrame(widened);
        return PlacePart(Parts::Only(copy), locations[0]);
      }
      const PartList parts = ToParts(lowering_, widened, piece, parameter.passing);
      for (size_t i = 0; i < parts.size(); ++i) PlacePart(parts[i], locations[i]);
    });
  }

  void PlacePart(ValueId part, const Location& location) {
    if (location.reg != PhysReg::kNone) {
      registers_.push_back({location.reg, part});
    } else {
      PlaceOnStack(part, location.offset);
    }
  }

  // A pair goes half by half on a machine that has no store of its width.
  void PlaceOnStack(ValueId part, int64_t offset) {
    const Target& target = lowering_.target;
    const Type type = lowering_.dag.TypeOf(part);
    const Type half = target.HalfOf(type);
    if (half.is_none() || target.HasAccess(/*writes=*/true, type.bytes(), 0))
      return stack_.push_back({part, offset});
    ValueId first = part;
    ValueId second = lowering_.nodes.Binary(kSrl, part, half.bits());
    if (target.properties().big_endian) std::swap(first, second);
    PlaceOnStack(lowering_.nodes.Resize(kAnyExt, first, half), offset);
    PlaceOnStack(lowering_.nodes.Resize(kAnyExt, second, half), offset + half.bytes());
  }

  // Not by Builder::Add, for which a back end might end the block while a chain is in hand.
  Value Past(Value address, int64_t offset) {
    return lowering_.Wrap(lowering_.nodes.Binary(kAdd, Parts::Only(address), offset));
  }

  // Where the first argument on the stack goes, once `chain` has happened.
  Value OutgoingArea(ValueId chain) {
    const auto stack_pointer = static_cast<int64_t>(lowering_.target.properties().stack_pointer);
    const Value bottom = lowering_.Wrap(lowering_.dag.Add(kCopyFromReg, {builder_.pointer_type()},
                                                          {chain}, {.imm = stack_pointer}));
    return Past(bottom, lowering_.target.convention().callee_area);
  }

  // The copies are ordinary accesses, which two markers keep between this call and the one before.
  void CopyByValue() {
    const OperationScope own_accesses(lowering_.function);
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
  }

  // They hang on the call's own chain, which follows every earlier call. So call sequences never
  // overlap, and the policy need not hear of these stores.
  ValueId StoreStackParts(ValueId chain) {
    if (stack_.empty()) return chain;
    Dag& dag = lowering_.dag;
    const Value area = OutgoingArea(chain);
    PartList stores;
    for (const auto& [value, offset] : stack_) {
      const Value address = Past(area, offset);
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
    // The copies come first, because nothing may interrupt their run.
    PartList parts;
    for (const Location& location : assigned_.results().locations())
      parts.push_back(lowering_.CopyFromRegister(location.reg, location.type, glue));
    const ValueId* next = parts.data();
    PieceCursor cursor(assigned_.results());
    Values results;
    for (const Parameter& result : signature_.results) {
      Values pieces;
      cursor.ForEachPiece(result.type, [&](const ValuePiece& piece, unsigned /*first_lane*/,
                                           absl::Span<const Location> locations) {
        if (locations.size() == 1 && lowering_.target.convention().extends_to_slot)
          AssumeExtended(lowering_, result, *next);
        pieces.push_back(FromParts(lowering_, piece, {next, next + locations.size()}));
        next += locations.size();
      });
      results.push_back(Reassemble(lowering_, result.type, pieces));
    }
    return results;
  }

  Values LoadResults() {
    const auto offsets = ResultOffsets(lowering_.target, signature_);
    Values results;
    for (const Parameter& result : signature_.results) {
      const Value address = builder_.Binary(kAdd, result_memory_.address, offsets[results.size()]);
      results.push_back(
          builder_.Load(result.type, address, {.align = 1, .object = result_memory_.object}));
    }
    return results;
  }

  Lowering& lowering_;
  Builder& builder_;
  const AssignedSignature& assigned_;
  const Signature& signature_;
  PieceCursor cursor_;
  Builder::StackObject result_memory_;
  bool passes_copy_ = false;
  RegisterCopies registers_;
  absl::InlinedVector<StackPart, 4> stack_;
  absl::InlinedVector<ByValue, 1> by_value_;
};

// None after an error.
ValueId CheckedCallee(Lowering& lowering, const char* call, Builder::Callee callee,
                      const Signature& signature, absl::Span<const Value> arguments) {
  const CallCheck check = Accept(lowering, call);
  if (callee.address) {
    check.Address("callee", callee.address);
  } else {
    check.KnownSymbol("callee", callee.symbol);
  }
  CheckSignature(check, lowering, signature);
  CheckValues(check, "arguments", "arguments[]", signature.parameters, arguments);
  if (!check) return {};
  return Parts::Only(callee.address ? callee.address : lowering.builder.SymbolLeaf(callee.symbol));
}

// Its results are undefined after an error, which a `callee` of none stands for.
Values EmitCall(Lowering& lowering, ValueId callee, const Signature& signature,
                absl::Span<const Value> arguments, const MemOperand& effects, BlockId pad = {}) {
  if (callee) {
    const AssignedSignature assigned(lowering, signature);
    if (assigned.ok())
      return OutgoingCall(lowering, assigned, arguments).Emit(callee, effects, pad);
  }
  Values undefined;
  for (const Parameter& result : signature.results)
    undefined.push_back(lowering.builder.Undef(result.type));
  return undefined;
}

// One that the front end asked for.
Values EmitRequestedCall(Lowering& lowering, ValueId callee, const Signature& signature,
                         absl::Span<const Value> arguments, const CallEffects& effects,
                         BlockId pad) {
  if (!callee) return EmitCall(lowering, callee, signature, arguments, {});
  if (effects.only_throws && lowering.function.canary) CheckCanary(lowering);
  const RequestScope request(lowering, [&] { return CallRequest(effects); });
  return EmitCall(lowering, callee, signature, arguments,
                  {.reads = effects.reads,
                   .writes = effects.writes,
                   .may_trap = true,
                   .may_not_return = effects.may_not_return,
                   .synchronizes = effects.synchronizes && (effects.reads || effects.writes),
                   .returns_twice = effects.returns_twice,
                   .is_unchecked = effects.is_unchecked},
                  pad);
}

// Whether the callee's arguments outlast this function's frame, and the epilogue leaves them alone.
bool ArgumentsAllowTailCall(const Lowering& lowering, const CallAssignment& arguments) {
  const UnitMask restored =
      lowering.dag.frame.callee_saved.value_or(lowering.target.callee_saved_units());
  const auto is_restored = [&](const Location& location) {
    return location.reg != PhysReg::kNone && (lowering.target.units(location.reg) & restored) != 0;
  };
  return arguments.stack_size() <= lowering.function.incoming_size &&
         std::ranges::none_of(arguments.pieces(), &ValuePiece::by_reference) &&
         std::ranges::none_of(arguments.locations(), is_restored);
}

// Whether the callee leaves its results where this function's caller looks for them.
bool ResultsAllowTailCall(const Lowering& lowering, const AssignedSignature& callee,
                          absl::Span<const Value> arguments) {
  if (callee.returns_in_memory()) return false;
  // The callee must hand back the hidden pointer that this function owes its caller.
  if (lowering.function.hidden_result) {
    const Signature& signature = callee.arguments().signature();
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (signature.parameters[i].passing == Passing::kHiddenResult)
        return arguments[i] == lowering.function.hidden_result;
    }
    return false;
  }
  if (lowering.function.signature.results.empty()) return true;
  // The two may follow different conventions. Only the place counts: the front end knows whether
  // an extension that this function promises is the callee's too.
  CallAssignment own(lowering.target, lowering.function.signature);
  AssignResults(lowering, lowering.function.signature.results, own);
  return std::ranges::equal(own.locations(), callee.results().locations(), {}, &Location::reg,
                            &Location::reg);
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
  Signature signature = {.library_function = lowering.target.LibcallName(name)};
  // Wherever a convention extends them, such functions take an int and never an unsigned one.
  for (const Value argument : arguments) {
    const bool extends =
        lowering.target.convention().extends_to_slot && argument.type() == lowering.c_int();
    signature.parameters.push_back(
        {argument.type(), extends ? Passing::kSignExtended : Passing::kDirect});
  }
  if (!result.is_none()) signature.results.push_back({result});
  const SymbolId function = lowering.dag.module().LibraryFunction(signature.library_function);
  const ValueId callee =
      CheckedCallee(lowering, "Call",
                    lowering.function.options.avoid_plt
                        ? Builder::Callee(lowering.builder.GlobalAddress(function))
                        : function,
                    signature, arguments);
  const Values results = EmitCall(lowering, callee, signature, arguments, effects);
  return results.empty() ? Value() : results[0];
}

Values DivisionCall(Lowering& lowering, absl::string_view name, Value a, Value b) {
  const Signature signature = {.parameters = {{a.type()}, {a.type()}},
                               .results = {{a.type()}, {a.type()}},
                               .library_function = lowering.target.LibcallName(name)};
  const SymbolId function = lowering.dag.module().LibraryFunction(signature.library_function);
  const ValueId callee = Parts::Only(lowering.builder.SymbolLeaf(function));
  return EmitCall(lowering, callee, signature, {a, b}, {.may_trap = true});
}

Values Builder::Call(Callee callee, const Signature& signature, absl::Span<const Value> arguments,
                     const CallEffects& effects) {
  const ValueId address = CheckedCallee(*lowering_, "Call", callee, signature, arguments);
  return EmitRequestedCall(*lowering_, address, signature, arguments, effects, {});
}

Values Builder::Invoke(Callee callee, const Signature& signature, absl::Span<const Value> arguments,
                       const LandingPad& pad, const CallEffects& effects) {
  const auto known = lowering_->function.pads.find(pad.block);
  Accept(*lowering_, "Invoke")
      .That(known != lowering_->function.pads.end() && known->second.pad.exception == pad.exception,
            "pad is not from AddLandingPad in this function")
      .That(effects.may_not_return, "effects.may_not_return is false, but the callee may throw");
  const ValueId address = CheckedCallee(*lowering_, "Invoke", callee, signature, arguments);
  return EmitRequestedCall(*lowering_, address, signature, arguments, effects, pad.block);
}

void Builder::ClearCache(Value begin, Value end) {
  if (!Accept(*lowering_, "ClearCache").Address("begin", begin).Address("end", end)) return;
  const RequestScope request(*lowering_, [] { return CallRequest({}); });
  if (Intrinsic("clear_cache", {begin, end})) return;
  LibraryCall(*lowering_, "__clear_cache", Type(), {begin, end},
              {.reads = true,
               .writes = true,
               .may_trap = true,
               .may_not_return = true,
               .synchronizes = true});
}

bool Builder::TryTailCall(Callee callee, const Signature& signature,
                          absl::Span<const Value> arguments) {
  const ValueId address = CheckedCallee(*lowering_, "TryTailCall", callee, signature, arguments);
  if (!address || !target().IsLegal(kTailCall, Type(), pointer_type())) return false;
  if (dag().frame.handler != 0) return false;
  const AssignedSignature assigned(*lowering_, signature);
  if (!assigned.ok() || !ArgumentsAllowTailCall(*lowering_, assigned.arguments()) ||
      !ResultsAllowTailCall(*lowering_, assigned, arguments) ||
      !PreservesEnoughForTailCall(*lowering_, assigned))
    return false;
  OutgoingCall(*lowering_, assigned, arguments).EmitTailCall(address);
  return true;
}

}  // namespace chaindag
