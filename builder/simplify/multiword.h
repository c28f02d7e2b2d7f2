// Sums and compares of integers that take several registers, of one legal type, low word first.

#ifndef CHAINDAG_BUILDER_SIMPLIFY_MULTIWORD_H_
#define CHAINDAG_BUILDER_SIMPLIFY_MULTIWORD_H_

#include "simplify/parts.h"
#include "simplify/simplifier.h"

namespace chaindag {

class Multiword {
 public:
  explicit Multiword(Simplifier& nodes)
      : nodes_(nodes), dag_(nodes.dag()), target_(nodes.target()) {}

  // `a` becomes a + b or a - b. Returns the last flags, if it used any.
  ValueId AddOrSubtract(bool adds, absl::Span<ValueId> a, absl::Span<const ValueId> b);
  // The word, and the carry or borrow out of it as 0 or 1.
  std::pair<ValueId, ValueId> WithCarry(bool adds, ValueId a, ValueId b);
  // Gives 0 or 1.
  ValueId Compare(Cond cond, absl::Span<const ValueId> a, absl::Span<const ValueId> b);

 private:
  ValueId AddHalves(bool adds, absl::Span<ValueId> a, absl::Span<const ValueId> b);
  void AddWithoutFlags(bool adds, absl::Span<ValueId> a, absl::Span<const ValueId> b);
  ValueId Equal(Cond cond, absl::Span<const ValueId> a, absl::Span<const ValueId> b);
  // `cond` is "less" or "greater or equal".
  ValueId Order(Cond cond, absl::Span<const ValueId> a, absl::Span<const ValueId> b);
  bool IsZero(ValueId word) const { return dag_.AsConstant(word) == 0; }

  Simplifier& nodes_;
  Dag& dag_;
  const Target& target_;
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_SIMPLIFY_MULTIWORD_H_
