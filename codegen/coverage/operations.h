// The operations that a coverage table lists, each as small functions that ask the builder for it.

#ifndef CHAINDAG_CODEGEN_COVERAGE_OPERATIONS_H_
#define CHAINDAG_CODEGEN_COVERAGE_OPERATIONS_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "chaindag/builder/builder.h"
#include "chaindag/codegen/backend.h"

namespace chaindag::coverage {

// What a probe builds with.
struct Bench {
  Value Argument(size_t index) const { return builder.Argument(index); }
  // A block that will only return.
  BlockId Exit() { return exits.emplace_back(builder.AddBlock()); }

  Builder& builder;
  SymbolId variable;
  SymbolId thread_local_variable;
  SymbolId callee;
  std::vector<BlockId> exits;
};

// A function of one operation. It returns what `build` gives, unless that has ended the block.
struct Probe {
  std::vector<Type> parameters;
  Type result;  // Or none.
  std::function<Value(Bench&)> build;
  bool is_vararg = false;
  bool has_canary = false;
};

// The kind of program that has an operation. A run-time function is listed under the first that
// calls it.
enum class Group : uint8_t { kIntegers, kMemory, kF32, kF64, kF16, kF80, kF128, kAtomics, kOther };

struct Operation {
  std::string name;  // One of its words is the name of its node, if it has one.
  std::string type;  // "i32", "i32->f64", or empty.
  Group group = Group::kOther;
  std::vector<Probe> probes;  // Such as one for each condition.
};

// At the types that C has on such a machine, and at its legal vectors. Those of one name are
// together.
std::vector<Operation> ListOperations(const Backend& backend);

}  // namespace chaindag::coverage

#endif  // CHAINDAG_CODEGEN_COVERAGE_OPERATIONS_H_
