// Sizes that a few bytes of IR can ask for, and that would take minutes or gigabytes to deliver.
// Each is checked before any work is done on it.

#ifndef CHAINDAG_IMPORTER_SIZE_LIMITS_H_
#define CHAINDAG_IMPORTER_SIZE_LIMITS_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "chaindag/dag/type.h"

namespace llvm {
class DataLayout;
class Module;
class Type;
}  // namespace llvm

namespace chaindag::importer {

// Bounds every recursion over types and constants.
inline constexpr unsigned kMaxNesting = 256;
// Of an aggregate that is used as a value.
inline constexpr size_t kMaxLeaves = 4096;
// Of a vector, or of such an aggregate.
inline constexpr uint64_t kMaxValueBits = 1 << 18;

// Of a function's DAG. One instruction on a vector of wide integers can ask for millions of nodes,
// where ordinary ones make a handful.
inline size_t MaxNodes(size_t instructions) { return (size_t{1} << 19) + 256 * instructions; }

// Holds types to kMaxNesting, and measures each only once. LLVM's own questions about a type
// recurse, so this comes before them.
class NestingCheck {
 public:
  absl::Status operator()(const llvm::Type& type);

 private:
  // How many levels of aggregates it has, or any number above `room` if it has more than that.
  unsigned LevelsOf(const llvm::Type& type, unsigned room);

  absl::flat_hash_map<const llvm::Type*, unsigned> levels_;
};

// Of an operand or a result of what takes more than a step for each word of an integer: a product,
// a quotient, a shift, a conversion to or from floats, or an intrinsic.
absl::Status CheckCostlyArithmetic(Type type);

// The limit that a value of this type would pass, as a phrase. Empty if there is none.
std::string LimitPassedBy(llvm::Type& type);

// Of a global variable or an alloca.
absl::Status CheckObjectSize(llvm::Type& type, const llvm::DataLayout& layout);
// Of each variable, and of all that the output must hold byte by byte.
absl::Status CheckDataSize(const llvm::Module& module);

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_SIZE_LIMITS_H_
