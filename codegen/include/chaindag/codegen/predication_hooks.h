// What predication asks a back end.

#ifndef CHAINDAG_CODEGEN_PREDICATION_HOOKS_H_
#define CHAINDAG_CODEGEN_PREDICATION_HOOKS_H_

#include "chaindag/machine/function.h"

namespace chaindag {

// The machine runs predicated instructions in blocks, each opened by one instruction.
class PredicationHooks {
 public:
  virtual ~PredicationHooks() = default;

  // The most instructions in one block, which is also the most that replace a branch.
  virtual size_t MaxBundleSize() const = 0;
  // Whether a block may hold instructions under the inverse of its first one's condition too.
  virtual bool HasElse() const { return false; }
  // The instruction that opens a block whose members have these predicates. Adds the declared
  // operands to `operands`.
  virtual MachineOpcode OpenBundle(absl::Span<const Cond> predicates,
                                   OperandList& operands) const = 0;
  // The instruction without operands that ends a block, if it takes one.
  virtual MachineOpcode CloseBundle() const { return kNoOpcode; }
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_PREDICATION_HOOKS_H_
