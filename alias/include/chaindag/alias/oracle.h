// Alias oracles: who can tell that two operations touch different memory.

#ifndef CHAINDAG_ALIAS_ORACLE_H_
#define CHAINDAG_ALIAS_ORACLE_H_

#include "chaindag/dag/mem_operand.h"

namespace chaindag {

class AliasOracle {
 public:
  virtual ~AliasOracle() = default;

  // Whether the two may meet at a byte. Where one is a call, bytes that both only read do not
  // count. Both come from one run of one source block. True is always a safe answer.
  virtual bool MayAlias(const MemOperand& earlier, const MemOperand& later) = 0;
};

enum class Overlap : uint8_t { kNo, kUnknown, kYes };

// What the memory operands themselves show: distinct objects or address spaces, or offsets from one
// base.
Overlap CompareLocations(const MemOperand& a, const MemOperand& b);

// Knows no more than CompareLocations.
class BasicOracle : public AliasOracle {
 public:
  bool MayAlias(const MemOperand& earlier, const MemOperand& later) override {
    return CompareLocations(earlier, later) != Overlap::kNo;
  }
};

inline bool AreDistinctObjects(const MemObject& a, const MemObject& b) {
  return a.is_identified() && b.is_identified() && a != b;
}

}  // namespace chaindag

#endif  // CHAINDAG_ALIAS_ORACLE_H_
