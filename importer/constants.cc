// Constants as operands.

#include "absl/strings/str_cat.h"
#include "expansions.h"
#include "function_importer.h"
#include "refusals.h"

namespace chaindag::importer {

Value FunctionImporter::ImportConstant(const llvm::Constant& constant) {
  const Type type = TypeOf(constant.getType());
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&constant)) {
    if (integer->getBitWidth() <= 64) return builder_->Constant(type, integer->getSExtValue());
    return ConstantOf(*builder_, type, integer->getValue());
  }
  if (!ok() || llvm::isa<llvm::UndefValue>(constant)) return builder_->Undef(type);
  if (llvm::isa<llvm::ConstantPointerNull>(constant)) return builder_->Constant(type, 0);
  if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&constant)) {
    return ConstantOf(*builder_, type, real->getValue().bitcastToAPInt());
  }
  if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&constant)) {
    return ImportExpression(*expression);
  }
  if (type.is_vector()) return ImportVectorConstant(constant, type);
  if (const SymbolId symbol = symbols_.Find(constant)) return builder_->GlobalAddress(symbol);
  Refuse(absl::StrCat("the constant ", Spelling(constant)));
  return builder_->Undef(type);
}

Value FunctionImporter::ImportVectorConstant(const llvm::Constant& constant, Type type) {
  Lanes lanes(type.lanes());
  for (unsigned i = 0; i < lanes.size(); ++i) {
    lanes[i] = ImportConstant(*constant.getAggregateElement(i));
  }
  return builder_->BuildVector(lanes);
}

// An expression may need instructions, so its value serves only the block that computed it.
Value FunctionImporter::ImportExpression(const llvm::ConstantExpr& expression) {
  if (const auto known = expressions_.find(&expression); known != expressions_.end()) {
    return known->second;
  }
  if (expression_depth_ == kMaxNesting) {
    Refuse(absl::StrCat("a constant nested more than ", kMaxNesting, " levels deep"));
    return builder_->Undef(i8);
  }
  ++expression_depth_;
  const Value result = ImportOperator(llvm::cast<llvm::Operator>(expression));
  --expression_depth_;
  return expressions_[&expression] = result;
}

// The constant's type has Leaves, which bounds the recursion.
void FunctionImporter::AppendConstant(const llvm::Constant& constant, Values& leaves) {
  llvm::Type* type = constant.getType();
  if (!type->isAggregateType()) return leaves.push_back(ImportConstant(constant));
  if (types_.CountLeaves(*type) == 0) return;
  const uint64_t count =
      type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
  for (unsigned i = 0; i < count; ++i) AppendConstant(*constant.getAggregateElement(i), leaves);
}

}  // namespace chaindag::importer
