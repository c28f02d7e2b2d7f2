// Finds the loop counters that only count the turns. Such a one can hold the distance to its limit
// instead, and then the step's own flags say when to stop.
//
//     i = first                        left = limit - first
//     do { ...; i += step }            do { ...; left -= step }
//     while (i != limit)               while (left != 0)
//
// The arithmetic wraps, so the two agree whatever the numbers.

#ifndef CHAINDAG_IMPORTER_COUNTDOWNS_H_
#define CHAINDAG_IMPORTER_COUNTDOWNS_H_

#include <cstdint>
#include <optional>

#include "llvm/IR/Instructions.h"

namespace chaindag::importer {

struct Countdown {
  const llvm::PHINode* phi;
  // Of the counter with its right operand, the limit. It runs once in each turn that goes round.
  const llvm::ICmpInst* compare;
  uint64_t step;
  uint64_t before_first;  // One step less than the first value that is compared.
};

// `first` is what the phi receives on the way into its loop.
std::optional<Countdown> AsCountdown(const llvm::PHINode& phi, const llvm::ConstantInt& first);

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_COUNTDOWNS_H_
