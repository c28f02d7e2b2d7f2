#include "function/calls.h"

#include "function/inline_asm.h"
#include "function/intrinsics.h"
#include "function/signatures.h"
#include "llvm/IR/InstIterator.h"
#include "refusals.h"

namespace chaindag::importer {
namespace {

using llvm::Attribute;
using Passing = Parameter::Passing;

CallEffects EffectsOf(const llvm::CallBase& call, bool copies_argument, bool is_unchecked) {
  const llvm::ModRefInfo memory = call.getMemoryEffects().getModRef();
  return {.reads = llvm::isRefSet(memory) || copies_argument,
          .writes = llvm::isModSet(memory),
          .synchronizes = !call.hasFnAttr(Attribute::NoSync),
          .may_not_return = !call.hasFnAttr(Attribute::WillReturn) || !call.doesNotThrow(),
          .returns_twice = call.hasFnAttr(Attribute::ReturnsTwice),
          .is_unchecked = is_unchecked,
          .only_throws = call.doesNotReturn() && !call.doesNotThrow()};
}

// A later jump may come back into its frame. LLVM does not count __builtin_setjmp as such a call.
bool MayBeResumed(const llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call != nullptr && (call->hasFnAttr(Attribute::ReturnsTwice) ||
                               call->getIntrinsicID() == llvm::Intrinsic::eh_sjlj_setjmp);
  });
}

// Passes over what loses its meaning once the function has returned.
const llvm::Instruction* SkipMarkers(const llvm::Instruction* instruction) {
  for (; llvm::isa<llvm::IntrinsicInst>(instruction); instruction = instruction->getNextNode()) {
    const llvm::Intrinsic::ID id = llvm::cast<llvm::IntrinsicInst>(instruction)->getIntrinsicID();
    if (id != llvm::Intrinsic::lifetime_end && id != llvm::Intrinsic::assume) break;
  }
  return instruction;
}

// A function may have to return its hidden result's address, so a tail callee must have the same.
bool ForwardsHiddenResult(const llvm::CallInst& call) {
  const llvm::Function& caller = *call.getFunction();
  const llvm::Value* own = nullptr;
  for (const llvm::Argument& argument : caller.args()) {
    if (argument.hasStructRetAttr()) own = &argument;
  }
  return call.getArgOperandWithAttribute(Attribute::StructRet) == own;
}

// A back end may declare a name as an intrinsic. A definition in the module hides that.
bool IsMachineIntrinsic(const llvm::Function& function, const ValueMap& values) {
  if (!function.isDeclaration()) return false;
  const absl::string_view name(function.getName().data(), function.getName().size());
  return values.builder().target().FindIntrinsic(name) || values.types().hooks().IsIntrinsic(name);
}

}  // namespace

void Calls::BeginFunction(const llvm::Function& function) {
  function_ = &function;
  allows_tail_calls_.reset();
}

bool Calls::Import(const llvm::CallInst& call) {
  values_.Require(CheckCall(call, values_.types().hooks()));
  const auto* function = llvm::dyn_cast<llvm::Function>(call.getCalledOperand());
  if (call.isInlineAsm()) {
    values_.SetAll(call, ImportAsm(values_, call));
  } else if (function != nullptr &&
             (function->isIntrinsic() || IsMachineIntrinsic(*function, values_))) {
    ImportIntrinsic(values_, memory_, call, function->getIntrinsicID());
  } else {
    return ImportFunctionCall(call, function);
  }
  return false;
}

void Calls::ImportInvoke(const llvm::InvokeInst& invoke, const LandingPad& pad) {
  values_.Require(CheckCall(invoke, values_.types().hooks()));
  const auto* function = llvm::dyn_cast<llvm::Function>(invoke.getCalledOperand());
  if (invoke.isInlineAsm()) return values_.Refuse("an invoke of inline assembly");
  if (function != nullptr && (function->isIntrinsic() || IsMachineIntrinsic(*function, values_)))
    return values_.Refuse("an invoke of an intrinsic");
  const Builder::Callee callee = Prepare(invoke, function);
  if (!values_.ok()) return;
  CallEffects effects = EffectsOf(invoke, copies_argument_, invoke.doesNoCfCheck());
  effects.may_not_return = true;
  values_.SetAll(invoke, values_.builder().Invoke(callee, signature_, arguments_, pad, effects));
}

Builder::Callee Calls::Prepare(const llvm::CallBase& call, const llvm::Function* function) {
  values_.Require(DescribeCall(values_.types(), call, signature_));
  arguments_.clear();
  for (const llvm::Value* argument : call.args()) {
    for (const Value leaf : values_.GetAll(argument)) arguments_.push_back(leaf);
  }
  // A call through the address leaves out the PLT, and so is never bound lazily.
  const bool is_direct = function != nullptr && !function->hasFnAttribute(Attribute::NonLazyBind);
  const SymbolId symbol = is_direct ? values_.symbols().Find(*function) : SymbolId();
  const Builder::Callee callee =
      symbol ? Builder::Callee(symbol) : Builder::Callee(values_.Get(call.getCalledOperand()));
  if (!values_.ok()) return callee;
  // The copying of an argument is no part of what LLVM's analysis knows of the callee.
  copies_argument_ = llvm::any_of(
      signature_.parameters, [](const Parameter& p) { return p.passing == Passing::kByValue; });
  if (!copies_argument_) memory_.NumberOperation(call);
  return callee;
}

bool Calls::ImportFunctionCall(const llvm::CallInst& call, const llvm::Function* function) {
  Builder& builder = values_.builder();
  const Builder::Callee callee = Prepare(call, function);
  if (!values_.ok()) return false;

  // A tail call has no effects that could say so.
  const bool is_unchecked = !callee.symbol && call.doesNoCfCheck();
  if (call.isMustTailCall()) {
    // A variadic caller would have to forward arguments that it never named.
    if (!function_->isVarArg() && !is_unchecked &&
        builder.TryTailCall(callee, signature_, arguments_))
      return true;
    values_.Refuse("a musttail call that cannot become a jump");
    return false;
  }
  if (!copies_argument_ && !is_unchecked && MayBeTailCall(call) && TryTailCall(call, callee))
    return true;
  values_.SetAll(call, builder.Call(callee, signature_, arguments_,
                                    EffectsOf(call, copies_argument_, is_unchecked)));
  return false;
}

// Whether nothing follows but a return, of the call's result if of anything. The return may stand
// in a block of its own, which others share.
bool Calls::IsInTailPosition(const llvm::CallInst& call) {
  const llvm::Instruction* next = SkipMarkers(call.getNextNode());
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(next);
  if (branch != nullptr && branch->isUnconditional()) {
    next = SkipMarkers(&*branch->getSuccessor(0)->getFirstNonPHIIt());
  }
  const auto* exit = llvm::dyn_cast<llvm::ReturnInst>(next);
  if (exit == nullptr) return false;
  const llvm::Value* result = exit->getReturnValue();
  if (const auto* phi = llvm::dyn_cast_or_null<llvm::PHINode>(result);
      phi != nullptr && branch != nullptr && phi->getParent() == exit->getParent()) {
    result = phis_.InputOf(*phi, *call.getParent());
  }
  return result == nullptr || result == &call;
}

bool Calls::MayBeTailCall(const llvm::CallInst& call) {
  if (!call.isTailCall() || !IsInTailPosition(call) || !ForwardsHiddenResult(call)) return false;
  // A linker may turn a jump to an absent weak function into nothing, and the caller would run on.
  const llvm::Function* callee = call.getCalledFunction();
  if (callee != nullptr && callee->hasExternalWeakLinkage()) return false;
  if (!allows_tail_calls_) {
    allows_tail_calls_ =
        function_->getFnAttribute("disable-tail-calls").getValueAsString() != "true" &&
        !MayBeResumed(*function_);
  }
  const Passing promised = PassingOf(function_->getAttributes().getRetAttrs());
  return *allows_tail_calls_ &&
         (promised == Passing::kDirect || promised == signature_.results.front().passing);
}

bool Calls::TryTailCall(const llvm::CallInst& call, Builder::Callee callee) {
  Builder& builder = values_.builder();
  if (call.getType() == function_->getReturnType()) {
    return builder.TryTailCall(callee, signature_, arguments_);
  }
  // The result is dropped. That is free only if it surely comes back in a register.
  if (!call.getType()->isIntOrPtrTy() ||
      signature_.results.front().type.bits() > builder.pointer_type().bits()) {
    return false;
  }
  Signature without_result = signature_;
  without_result.results.clear();
  return builder.TryTailCall(callee, without_result, arguments_);
}

}  // namespace chaindag::importer
