// Counts loops down. A counter that only counts the turns can hold the distance to its limit
// instead, and then the step's own flags say when to stop.
//
//     i = first                        left = limit - first
//     do { ...; i += step }            do { ...; left -= step }
//     while (i != limit)               while (left != 0)
//
// The arithmetic wraps, so the two agree whatever the numbers. The counters are found before any
// block is imported. The module is not changed: the walk asks here what to build in place of a
// counter's first value, its sum and its compare.

#ifndef CHAINDAG_IMPORTER_FUNCTION_COUNTDOWNS_H_
#define CHAINDAG_IMPORTER_FUNCTION_COUNTDOWNS_H_

#include <cstdint>
#include <optional>

#include "function/block_map.h"
#include "function/value_map.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"

namespace chaindag::importer {

class Countdowns {
 public:
  explicit Countdowns(ValueMap& values) : values_(values) {}

  // Finds the function's counters.
  void Analyze(const BlockMap& blocks);

  // What a counter receives on the way into its loop. None for any other phi.
  Value StartOf(const llvm::PHINode& phi);
  // Imports a counter's sum or compare. False for any other instruction.
  bool Import(const llvm::Instruction& instruction);

  // For a debugger: the counter's phi or its sum is `addend` + `limit` - what `left` was imported
  // as.
  struct Recovery {
    const llvm::Value* limit;
    const llvm::Value* left;
    uint64_t addend;
  };
  // Nothing for any other value.
  std::optional<Recovery> Recover(const llvm::Value& value) const;

 private:
  struct Counter {
    const llvm::PHINode* phi;
    const llvm::BinaryOperator* sum;
    // Compares the phi or the sum with the limit, once in every iteration that repeats.
    const llvm::ICmpInst* compare;
    uint64_t step;
    uint64_t before_first;  // One step less than the first value that is compared.
  };

  static std::optional<Counter> AsCounter(const llvm::PHINode& phi, const BlockMap& blocks);

  ValueMap& values_;
  llvm::DenseMap<const llvm::Value*, Counter> counters_;  // By its phi, its sum and its compare.
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_COUNTDOWNS_H_
