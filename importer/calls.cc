// Signatures, calls and tail calls.

#include "chaindag/dag/status.h"
#include "function_importer.h"
#include "refusals.h"

namespace chaindag::importer {
namespace {

using llvm::Attribute;
using Passing = Parameter::Passing;

Passing PassingOf(llvm::AttributeSet attributes) {
  if (!attributes.hasAttributes()) return Passing::kDirect;
  if (attributes.hasAttribute(Attribute::ZExt)) return Passing::kZeroExtended;
  if (attributes.hasAttribute(Attribute::SExt)) return Passing::kSignExtended;
  if (attributes.hasAttribute(Attribute::ByVal)) return Passing::kByValue;
  return attributes.hasAttribute(Attribute::StructRet) ? Passing::kHiddenResult : Passing::kDirect;
}

CallEffects EffectsOf(const llvm::CallInst& call, bool copies_argument) {
  const llvm::ModRefInfo memory = call.getMemoryEffects().getModRef();
  return {.reads = llvm::isRefSet(memory) || copies_argument,
          .writes = llvm::isModSet(memory),
          .synchronizes = !call.hasFnAttr(Attribute::NoSync),
          .may_not_return = !call.hasFnAttr(Attribute::WillReturn) || !call.doesNotThrow(),
          .returns_twice = call.hasFnAttr(Attribute::ReturnsTwice)};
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

}  // namespace

// Appends the type's leaves to the signature's parameters. For a call, `declared` holds what the
// callee's declaration says.
absl::Status FunctionImporter::Describe(llvm::Type* type, llvm::AttributeSet attributes,
                                        llvm::AttributeSet declared) {
  CHAINDAG_RETURN_IF_ERROR(CheckParameter(attributes));
  if (declared != attributes) CHAINDAG_RETURN_IF_ERROR(CheckParameter(declared));
  if (type->isVoidTy()) return absl::OkStatus();
  if (type->isAggregateType()) {
    const std::vector<TypeMap::Leaf>* leaves = types_.Leaves(*type);
    if (leaves == nullptr) return UnsupportedType(*type);
    Parameter::Member member = {.count = static_cast<uint16_t>(leaves->size())};
    for (const TypeMap::Leaf& leaf : *leaves) {
      if (leaf.offset > UINT32_MAX) return UnsupportedType(*type);
      member.offset = leaf.offset;
      signature_.parameters.push_back({.type = leaf.type, .member = member});
      ++member.index;
    }
    return absl::OkStatus();
  }

  Parameter parameter = {types_.Find(*type), PassingOf(attributes)};
  if (parameter.type.is_none()) return UnsupportedType(*type);
  if (parameter.passing == Passing::kDirect && PassingOf(declared) != Passing::kDirect) {
    attributes = declared;
    parameter.passing = PassingOf(declared);
  }
  llvm::MaybeAlign align = attributes.getStackAlignment();
  if (parameter.passing == Passing::kByValue) {
    llvm::Type* pointee = attributes.getByValType();
    if (pointee->isScalableTy()) return UnsupportedType(*pointee);
    parameter.size = layout_.getTypeAllocSize(pointee).getFixedValue();
    if (!align) align = attributes.getAlignment().value_or(layout_.getABITypeAlign(pointee));
  }
  parameter.align = align ? align->value() : 0;
  signature_.parameters.push_back(parameter);
  return absl::OkStatus();
}

absl::Status FunctionImporter::DescribeResults(llvm::Type* type, llvm::AttributeSet attributes,
                                               llvm::AttributeSet declared) {
  signature_.parameters.clear();
  CHAINDAG_RETURN_IF_ERROR(Describe(type, attributes, declared));
  signature_.results.assign(signature_.parameters.begin(), signature_.parameters.end());
  signature_.parameters.clear();
  return absl::OkStatus();
}

absl::Status FunctionImporter::DescribeFunction() {
  const llvm::AttributeList attributes = function_->getAttributes();
  signature_.is_vararg = function_->isVarArg();
  signature_.convention = ConventionName(function_->getCallingConv());
  signature_.is_private = function_->hasLocalLinkage() && !function_->hasAddressTaken();
  // llc's coldcc preserves more registers than the C convention, which stands in for it.
  if (function_->getCallingConv() == llvm::CallingConv::Cold && !signature_.is_private)
    return Unsupported("the calling convention coldcc on a function whose address is taken");
  CHAINDAG_RETURN_IF_ERROR(
      DescribeResults(function_->getReturnType(), attributes.getRetAttrs(), {}));
  for (const llvm::Argument& argument : function_->args()) {
    CHAINDAG_RETURN_IF_ERROR(
        Describe(argument.getType(), attributes.getParamAttrs(argument.getArgNo()), {}));
  }
  return absl::OkStatus();
}

// Fills in the signature and the arguments.
void FunctionImporter::DescribeCall(const llvm::CallInst& call) {
  const llvm::AttributeList attributes = call.getAttributes();
  const llvm::Function* callee = call.getCalledFunction();
  const llvm::AttributeList declared =
      callee != nullptr ? callee->getAttributes() : llvm::AttributeList();
  signature_.is_vararg = call.getFunctionType()->isVarArg();
  signature_.convention = ConventionName(call.getCallingConv());
  // If its address is taken too, its definition answers for that.
  signature_.is_private = callee != nullptr && callee->hasLocalLinkage();
  Require(DescribeResults(call.getType(), attributes.getRetAttrs(), declared.getRetAttrs()));
  arguments_.clear();
  for (unsigned i = 0; i < call.arg_size(); ++i) {
    const llvm::Value* argument = call.getArgOperand(i);
    Require(Describe(argument->getType(), attributes.getParamAttrs(i), declared.getParamAttrs(i)));
    if (i >= call.getFunctionType()->getNumParams()) {
      for (size_t leaf = arguments_.size(); leaf < signature_.parameters.size(); ++leaf)
        signature_.parameters[leaf].is_unnamed = true;
    }
    for (const Value leaf : GetAll(argument)) arguments_.push_back(leaf);
  }
}

void FunctionImporter::ImportCall(const llvm::CallInst& call) {
  Require(CheckCall(call, hooks_));
  if (call.isInlineAsm()) return SetAll(call, ImportAsm(call));
  const auto* function = llvm::dyn_cast<llvm::Function>(call.getCalledOperand());
  if (function != nullptr && function->isIntrinsic()) {
    return ImportIntrinsic(call, function->getIntrinsicID());
  }

  DescribeCall(call);
  // A call through the address leaves out the PLT, and so is never bound lazily.
  const bool is_direct = function != nullptr && !function->hasFnAttribute(Attribute::NonLazyBind);
  const SymbolId symbol = is_direct ? symbols_.Find(*function) : SymbolId();
  const Builder::Callee callee =
      symbol ? Builder::Callee(symbol) : Builder::Callee(Get(call.getCalledOperand()));
  if (!ok()) return;
  // The copying of an argument is no part of what LLVM's analysis knows of the callee.
  const bool copies_argument = llvm::any_of(
      signature_.parameters, [](const Parameter& p) { return p.passing == Passing::kByValue; });
  if (!copies_argument) NumberOperation(call);

  if (call.isMustTailCall()) {
    // A variadic caller would have to forward arguments that it never named.
    ended_by_tail_call_ =
        !function_->isVarArg() && builder_->TryTailCall(callee, signature_, arguments_);
    if (!ended_by_tail_call_) Refuse("a musttail call that cannot become a jump");
    return;
  }
  ended_by_tail_call_ = !copies_argument && MayBeTailCall(call) && TryTailCall(call, callee);
  if (ended_by_tail_call_) return;
  SetAll(call, builder_->Call(callee, signature_, arguments_, EffectsOf(call, copies_argument)));
}

// Whether nothing follows but a return, of the call's result if of anything. The return may stand
// in a block of its own, which others share.
bool FunctionImporter::IsInTailPosition(const llvm::CallInst& call) {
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
    result = InputOf(*phi, *call.getParent());
  }
  return result == nullptr || result == &call;
}

bool FunctionImporter::MayBeTailCall(const llvm::CallInst& call) {
  if (!call.isTailCall() || !IsInTailPosition(call) || !ForwardsHiddenResult(call)) return false;
  // A linker may turn a jump to an absent weak function into nothing, and the caller would run on.
  const llvm::Function* callee = call.getCalledFunction();
  if (callee != nullptr && callee->hasExternalWeakLinkage()) return false;
  if (!allows_tail_calls_) {
    allows_tail_calls_ =
        function_->getFnAttribute("disable-tail-calls").getValueAsString() != "true" &&
        !function_->callsFunctionThatReturnsTwice();
  }
  const Passing promised = PassingOf(function_->getAttributes().getRetAttrs());
  return *allows_tail_calls_ &&
         (promised == Passing::kDirect || promised == signature_.results.front().passing);
}

bool FunctionImporter::TryTailCall(const llvm::CallInst& call, Builder::Callee callee) {
  if (call.getType() == function_->getReturnType()) {
    return builder_->TryTailCall(callee, signature_, arguments_);
  }
  // The result is dropped. That is free only if it surely comes back in a register.
  if (!call.getType()->isIntOrPtrTy() ||
      signature_.results.front().type.bits() > builder_->pointer_type().bits()) {
    return false;
  }
  Signature without_result = signature_;
  without_result.results.clear();
  return builder_->TryTailCall(callee, without_result, arguments_);
}

}  // namespace chaindag::importer
