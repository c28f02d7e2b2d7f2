// What is certain about the bits of each integer in a DAG.
//
// A value's facts follow from its operands', and operands are older, so one forward sweep that
// keeps pace with the builder computes them all: each costs a constant, and nothing recurses.

#ifndef CHAINDAG_BUILDER_SIMPLIFY_KNOWN_BITS_H_
#define CHAINDAG_BUILDER_SIMPLIFY_KNOWN_BITS_H_

#include "chaindag/dag/dag.h"

namespace chaindag {

class KnownBits {
 public:
  explicit KnownBits(const Dag& dag) : dag_(dag) {}

  void Clear() { facts_.clear(); }

  // The bits that may be 1.
  uint64_t MaybeOnes(ValueId value) { return FactsOf(value).maybe_ones; }
  // The narrowest width from which the value is surely sign-extended.
  unsigned SignedWidth(ValueId value) { return FactsOf(value).signed_width; }
  bool FitsUnsigned(ValueId value, unsigned bits) {
    return (MaybeOnes(value) & ~LowBits(bits)) == 0;
  }
  bool IsNonNegative(ValueId value) { return FitsUnsigned(value, dag_.TypeOf(value).bits() - 1); }

  // For a value without operands, such as an argument, before anything uses it.
  void AssumeZeroExtended(ValueId value, unsigned bits);
  void AssumeSignExtended(ValueId value, unsigned bits) { FactsOf(value).signed_width = bits; }

 private:
  struct Facts {
    uint64_t maybe_ones;
    unsigned signed_width;
  };

  Facts& FactsOf(ValueId value) {
    while (facts_.size() <= value.index()) facts_.push_back(Compute(ValueId(facts_.size())));
    return facts_[value];
  }
  Facts Compute(ValueId value) const;
  Facts Derive(ValueId value, unsigned bits) const;
  Facts DeriveShift(ValueId value, unsigned bits) const;

  const Dag& dag_;
  IdVector<ValueId, Facts> facts_;
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_SIMPLIFY_KNOWN_BITS_H_
