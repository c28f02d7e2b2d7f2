// Puts patterns in the order in which they are tried, and finds those that can never fire.
//
// The pattern that covers more goes first, then the one with narrower constants, then the one
// defined first. There are no priorities to number by hand.

#ifndef CHAINDAG_TARGET_READER_PATTERN_ORDER_H_
#define CHAINDAG_TARGET_READER_PATTERN_ORDER_H_

#include <vector>

#include "records.h"

namespace chaindag {

// One of the forms that a written pattern expands to.
struct PatternForm {
  Pattern pattern;
  const Record* owner;
  size_t written;  // Equal for all forms of one written pattern.
};

// Drops forms that can never fire. If that is every form of a written pattern, it is an error.
std::vector<Pattern> OrderPatterns(Records& records, std::vector<PatternForm> forms);

// Both are in order. An extra pattern goes before any of the others that is as good, even one that
// requires more features.
std::vector<Pattern> MergePatterns(absl::Span<const Pattern> extra,
                                   absl::Span<const Pattern> others);

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_READER_PATTERN_ORDER_H_
