// The ordering rule, written from the table in docs/memory-ordering.md and not from alias/, so that
// a slip in either shows up as a disagreement.

#ifndef CHAINDAG_CHECK_RULE_H_
#define CHAINDAG_CHECK_RULE_H_

#include "absl/strings/string_view.h"
#include "program.h"

namespace chaindag::check {

// The row that keeps a pair in order.
struct Binding {
  absl::string_view reason;  // Empty if none does.
  bool only_if_aliased = false;
};

Binding Bind(const Operation& earlier, const Operation& later);

// Whether both have known sizes, and offsets that count from one address.
bool AreComparable(const MemOperand& a, const MemOperand& b);
// Whether two such accesses share a byte.
bool Overlap(const MemOperand& a, const MemOperand& b);

// Whether the program may go no further than this.
bool MayBeLast(const MemOperand& effects);

}  // namespace chaindag::check

#endif  // CHAINDAG_CHECK_RULE_H_
