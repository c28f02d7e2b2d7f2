// The ordering rule: when must an earlier operation stay before a later one?
//
// Everything that moves an operation follows this one function. docs/memory-ordering.md states it
// as a table.

#ifndef CHAINDAG_ALIAS_ORDERING_H_
#define CHAINDAG_ALIAS_ORDERING_H_

#include "chaindag/alias/oracle.h"
#include "chaindag/dag/mem_operand.h"

namespace chaindag {

enum class Order : uint8_t { kFree, kIfAliased, kAlways };

Order RequiredOrder(const MemOperand& earlier, const MemOperand& later);

// Asks the oracle where its answer holds: within one source block. Across blocks `a[i]` may meet
// `a[i + 1]` of another iteration, so only distinct objects are apart.
bool MayAlias(const MemOperand& earlier, const MemOperand& later, AliasOracle& oracle);

// The whole rule.
bool MustStayInOrder(const MemOperand& earlier, const MemOperand& later, AliasOracle& oracle);

// Whether the rule orders it with every access, before and after.
inline bool IsBarrier(const MemOperand& operation) {
  return operation.kind == MemOperand::Kind::kFence || operation.synchronizes ||
         operation.returns_twice;
}

}  // namespace chaindag

#endif  // CHAINDAG_ALIAS_ORDERING_H_
