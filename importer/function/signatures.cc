#include "function/signatures.h"

#include "chaindag/dag/status.h"
#include "refusals.h"

namespace chaindag::importer {
namespace {

using llvm::Attribute;
using Passing = Parameter::Passing;

// Appends the type's leaves to the signature's parameters. For a call, `declared` holds what the
// callee's declaration says.
absl::Status Describe(TypeMap& types, llvm::Type* type, llvm::AttributeSet attributes,
                      llvm::AttributeSet declared, Signature& signature) {
  CHAINDAG_RETURN_IF_ERROR(CheckParameter(types, attributes));
  if (declared != attributes) CHAINDAG_RETURN_IF_ERROR(CheckParameter(types, declared));
  if (type->isVoidTy()) return absl::OkStatus();
  if (type->isAggregateType()) {
    const std::vector<TypeMap::Leaf>* leaves = types.Leaves(*type);
    if (leaves == nullptr) return UnsupportedType(*type);
    Parameter::Member member = {.count = static_cast<uint16_t>(leaves->size()),
                                .is_array = type->isArrayTy() &&
                                            !type->getArrayElementType()->isAggregateType() &&
                                            !type->getArrayElementType()->isVectorTy()};
    if (const llvm::MaybeAlign align = attributes.getStackAlignment())
      member.align = align->value();
    for (const TypeMap::Leaf& leaf : *leaves) {
      if (leaf.offset > UINT32_MAX) return UnsupportedType(*type);
      member.offset = leaf.offset;
      signature.parameters.push_back({.type = leaf.type, .member = member});
      ++member.index;
    }
    return absl::OkStatus();
  }

  Parameter parameter = {types.Find(*type), PassingOf(attributes)};
  if (parameter.type.is_none()) return UnsupportedType(*type);
  if (parameter.passing == Passing::kDirect && PassingOf(declared) != Passing::kDirect) {
    attributes = declared;
    parameter.passing = PassingOf(declared);
  }
  llvm::MaybeAlign align = attributes.getStackAlignment();
  if (parameter.passing == Passing::kByValue) {
    llvm::Type* pointee = attributes.getByValType();
    if (pointee->isScalableTy()) return UnsupportedType(*pointee);
    if (type->getPointerAddressSpace() != 0) return Unsupported("byval outside address space 0");
    parameter.size = types.layout().getTypeAllocSize(pointee).getFixedValue();
    if (!align) align = attributes.getAlignment().value_or(types.layout().getABITypeAlign(pointee));
  }
  parameter.align = align ? align->value() : 0;
  signature.parameters.push_back(parameter);
  return absl::OkStatus();
}

absl::Status DescribeResults(TypeMap& types, llvm::Type* type, llvm::AttributeSet attributes,
                             llvm::AttributeSet declared, Signature& signature) {
  signature.parameters.clear();
  CHAINDAG_RETURN_IF_ERROR(Describe(types, type, attributes, declared, signature));
  signature.results.assign(signature.parameters.begin(), signature.parameters.end());
  signature.parameters.clear();
  return absl::OkStatus();
}

}  // namespace

Passing PassingOf(llvm::AttributeSet attributes) {
  if (!attributes.hasAttributes()) return Passing::kDirect;
  if (attributes.hasAttribute(Attribute::ZExt)) return Passing::kZeroExtended;
  if (attributes.hasAttribute(Attribute::SExt)) return Passing::kSignExtended;
  if (attributes.hasAttribute(Attribute::ByVal)) return Passing::kByValue;
  return attributes.hasAttribute(Attribute::StructRet) ? Passing::kHiddenResult : Passing::kDirect;
}

absl::Status DescribeFunction(TypeMap& types, const llvm::Function& function,
                              Signature& signature) {
  const llvm::AttributeList attributes = function.getAttributes();
  signature.is_vararg = function.isVarArg();
  signature.convention = ConventionName(function.getCallingConv());
  signature.is_private = function.hasLocalLinkage() && !function.hasAddressTaken();
  // llc's coldcc preserves more registers than the C convention, which stands in for it.
  if (function.getCallingConv() == llvm::CallingConv::Cold && !signature.is_private)
    return Unsupported("the calling convention coldcc on a function whose address is taken");
  CHAINDAG_RETURN_IF_ERROR(
      DescribeResults(types, function.getReturnType(), attributes.getRetAttrs(), {}, signature));
  for (const llvm::Argument& argument : function.args()) {
    CHAINDAG_RETURN_IF_ERROR(Describe(
        types, argument.getType(), attributes.getParamAttrs(argument.getArgNo()), {}, signature));
  }
  return absl::OkStatus();
}

absl::Status DescribeCall(TypeMap& types, const llvm::CallBase& call, Signature& signature) {
  const llvm::AttributeList attributes = call.getAttributes();
  const llvm::Function* callee = call.getCalledFunction();
  const llvm::AttributeList declared =
      callee != nullptr ? callee->getAttributes() : llvm::AttributeList();
  signature.is_vararg = call.getFunctionType()->isVarArg();
  signature.convention = ConventionName(call.getCallingConv());
  // If its address is taken too, its definition answers for that.
  signature.is_private = callee != nullptr && callee->hasLocalLinkage();
  CHAINDAG_RETURN_IF_ERROR(DescribeResults(types, call.getType(), attributes.getRetAttrs(),
                                           declared.getRetAttrs(), signature));
  for (unsigned i = 0; i < call.arg_size(); ++i) {
    const size_t first = signature.parameters.size();
    CHAINDAG_RETURN_IF_ERROR(Describe(types, call.getArgOperand(i)->getType(),
                                      attributes.getParamAttrs(i), declared.getParamAttrs(i),
                                      signature));
    if (i < call.getFunctionType()->getNumParams()) continue;
    for (size_t leaf = first; leaf < signature.parameters.size(); ++leaf)
      signature.parameters[leaf].is_unnamed = true;
  }
  return absl::OkStatus();
}

}  // namespace chaindag::importer
