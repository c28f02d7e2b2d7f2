// The builder's value for each of a function's IR values. Every part of the importer fetches its
// operands here, and leaves its results here. Constants are built when they are fetched.
//
// Fetch each operand in a statement of its own. Fetching may build nodes, and the output must not
// depend on the order in which C++ evaluates arguments.
//
// Errors follow the builder's way: the first is kept, and what comes after it does nothing.

#ifndef CHAINDAG_IMPORTER_FUNCTION_VALUE_MAP_H_
#define CHAINDAG_IMPORTER_FUNCTION_VALUE_MAP_H_

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "chaindag/builder/builder.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"
#include "module/symbol_table.h"
#include "type_map.h"

namespace chaindag::importer {

using Lanes = absl::InlinedVector<Value, 16>;

class ValueMap {
 public:
  ValueMap(TypeMap& types, SymbolTable& symbols) : types_(types), symbols_(symbols) {}

  void BeginFunction(Builder& builder, size_t num_values);
  void BeginBlock();

  Builder& builder() const { return *builder_; }
  TypeMap& types() const { return types_; }
  SymbolTable& symbols() const { return symbols_; }
  const llvm::DataLayout& layout() const { return types_.layout(); }

  bool ok() const { return builder_->status().ok(); }
  void Refuse(absl::string_view what);
  // Fails the function unless `status` is OK.
  void Require(const absl::Status& status);

  // For scalars and vectors.
  Type TypeOf(const llvm::Type* type);
  Value Get(const llvm::Value* value);
  // A pointer, or a vector of them, for an operation that knows only address space 0.
  Value PlainAddress(const llvm::Value* pointer);
  Value Argument(const llvm::CallBase& call, unsigned index) {
    return Get(call.getArgOperand(index));
  }
  void Set(const llvm::Value& value, Value result) { values_[&value] = result; }

  // For any type. An aggregate is flattened, and has a value for each *leaf*: each scalar or vector
  // member. The leaves last until the next call.
  absl::Span<const TypeMap::Leaf> LeavesOf(llvm::Type* type);
  Values GetAll(const llvm::Value* value);
  void SetAll(const llvm::Value& value, absl::Span<const Value> results);
  // The leaves of an aggregate that an instruction or an argument was set to, without a copy. They
  // last until the next is set. Empty for a constant.
  absl::Span<Value> StoredLeaves(const llvm::Value& aggregate);
  // Hands the leaves of an aggregate that has no further use on to another.
  void MoveLeaves(const llvm::Value& from, const llvm::Value& to);
  // What an instruction or an argument was set to. Empty if it has not been set.
  Values Find(const llvm::Value& value);

 private:
  struct LeafRange {
    uint32_t first = 0;
    uint32_t size = 0;
  };

  Value ImportConstant(const llvm::Constant& constant);
  Value ImportVectorConstant(const llvm::Constant& constant, Type type);
  Value ImportExpression(const llvm::ConstantExpr& expression);
  void AppendConstant(const llvm::Constant& constant, Values& leaves);

  TypeMap& types_;
  SymbolTable& symbols_;
  Builder* builder_ = nullptr;
  // Its hash keeps neighbouring instructions close together, and so in the cache.
  llvm::DenseMap<const llvm::Value*, Value> values_;
  absl::flat_hash_map<const llvm::Value*, LeafRange> aggregates_;  // Into `aggregate_leaves_`.
  std::vector<Value> aggregate_leaves_;
  absl::flat_hash_map<const llvm::Value*, Value> expressions_;  // Of the current block.
  unsigned expression_depth_ = 0;
  TypeMap::Leaf only_leaf_;
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_VALUE_MAP_H_
