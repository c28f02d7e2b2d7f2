#include "function/value_map.h"

#include "absl/strings/str_cat.h"
#include "function/operators.h"
#include "refusals.h"

namespace chaindag::importer {
namespace {

// An integer or a float with these bits in each lane.
Value ConstantOf(Builder& builder, Type type, const llvm::APInt& bits) {
  return builder.Splat(
      type, builder.ConstantBits(type.element(), {bits.getRawData(), bits.getNumWords()}));
}

}  // namespace

void ValueMap::BeginFunction(Builder& builder, size_t num_values) {
  builder_ = &builder;
  values_.clear();
  values_.reserve(num_values);
  aggregates_.clear();
  aggregate_leaves_.clear();
}

void ValueMap::BeginBlock() {
  if (!expressions_.empty()) expressions_.clear();
}

void ValueMap::Refuse(absl::string_view what) { Require(Unsupported(what)); }

void ValueMap::Require(const absl::Status& status) {
  if (!status.ok()) builder_->Fail(status.message());
}

Type ValueMap::TypeOf(const llvm::Type* type) {
  const Type found = types_.Find(*type);
  if (!found.is_none()) return found;
  Require(UnsupportedType(*type));
  return i8;
}

Value ValueMap::Get(const llvm::Value* value) {
  if (const auto* constant = llvm::dyn_cast<llvm::Constant>(value))
    return ImportConstant(*constant);
  if (const auto found = values_.find(value); found != values_.end()) return found->second;
  Refuse(absl::StrCat("the operand ", Spelling(*value)));
  return builder_->Undef(i8);
}

absl::Span<const TypeMap::Leaf> ValueMap::LeavesOf(llvm::Type* type) {
  if (!type->isAggregateType()) {
    only_leaf_.type = TypeOf(type);
    return {&only_leaf_, 1};
  }
  if (const std::vector<TypeMap::Leaf>* leaves = types_.Leaves(*type)) return *leaves;
  Require(UnsupportedType(*type));
  return {};
}

Value ValueMap::PlainAddress(const llvm::Value* pointer) {
  if (const unsigned space = pointer->getType()->getPointerAddressSpace(); space != 0)
    Refuse(absl::StrCat("this kind of access to addrspace(", space, ")"));
  return Get(pointer);
}

Values ValueMap::GetAll(const llvm::Value* value) {
  if (!value->getType()->isAggregateType()) return {Get(value)};
  if (const auto* constant = llvm::dyn_cast<llvm::Constant>(value)) {
    Values leaves;
    if (!LeavesOf(value->getType()).empty()) AppendConstant(*constant, leaves);
    return leaves;
  }
  const LeafRange range = aggregates_[value];
  const auto first = aggregate_leaves_.begin() + range.first;
  return Values(first, first + range.size);
}

void ValueMap::SetAll(const llvm::Value& value, absl::Span<const Value> results) {
  if (value.getType()->isAggregateType()) {
    aggregates_[&value] = {static_cast<uint32_t>(aggregate_leaves_.size()),
                           static_cast<uint32_t>(results.size())};
    aggregate_leaves_.insert(aggregate_leaves_.end(), results.begin(), results.end());
  } else if (!results.empty()) {
    Set(value, results.front());
  }
}

absl::Span<Value> ValueMap::StoredLeaves(const llvm::Value& aggregate) {
  const auto found = aggregates_.find(&aggregate);
  if (found == aggregates_.end()) return {};
  return absl::MakeSpan(aggregate_leaves_).subspan(found->second.first, found->second.size);
}

void ValueMap::MoveLeaves(const llvm::Value& from, const llvm::Value& to) {
  const LeafRange range = aggregates_.extract(&from).mapped();
  aggregates_[&to] = range;
}

Values ValueMap::Find(const llvm::Value& value) {
  if (const auto found = values_.find(&value); found != values_.end()) return {found->second};
  return aggregates_.contains(&value) ? GetAll(&value) : Values();
}

Value ValueMap::ImportConstant(const llvm::Constant& constant) {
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

Value ValueMap::ImportVectorConstant(const llvm::Constant& constant, Type type) {
  if (const auto known = values_.find(&constant); known != values_.end()) return known->second;
  Lanes lanes(type.lanes());
  for (unsigned i = 0; i < lanes.size(); ++i) {
    lanes[i] = ImportConstant(*constant.getAggregateElement(i));
  }
  const Value vector = builder_->BuildVector(lanes);
  // Plain numbers need no instructions, so they serve every block.
  if (llvm::isa<llvm::ConstantDataVector>(constant)) Set(constant, vector);
  return vector;
}

// An expression may need instructions, so its value serves only the block that computed it.
Value ValueMap::ImportExpression(const llvm::ConstantExpr& expression) {
  if (const auto known = expressions_.find(&expression); known != expressions_.end()) {
    return known->second;
  }
  if (expression_depth_ == kMaxNesting) {
    Refuse(absl::StrCat("a constant nested more than ", kMaxNesting, " levels deep"));
    return builder_->Undef(i8);
  }
  ++expression_depth_;
  const Value result = ImportOperator(*this, llvm::cast<llvm::Operator>(expression));
  --expression_depth_;
  return expressions_[&expression] = result;
}

// The constant's type has Leaves, which bounds the recursion.
void ValueMap::AppendConstant(const llvm::Constant& constant, Values& leaves) {
  llvm::Type* type = constant.getType();
  if (!type->isAggregateType()) return leaves.push_back(ImportConstant(constant));
  if (types_.CountLeaves(*type) == 0) return;
  const uint64_t count =
      type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
  for (unsigned i = 0; i < count; ++i) AppendConstant(*constant.getAggregateElement(i), leaves);
}

}  // namespace chaindag::importer
