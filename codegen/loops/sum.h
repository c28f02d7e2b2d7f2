// A constant plus multiples of values, such as `a + 4 * i * n - 8`. All of it wraps around.

#ifndef CHAINDAG_CODEGEN_LOOPS_SUM_H_
#define CHAINDAG_CODEGEN_LOOPS_SUM_H_

#include <cstdint>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "chaindag/dag/ids.h"

namespace chaindag::loops {

struct Sum {
  // factor * value, or factor * value * times.
  struct Term {
    ValueId value;
    ValueId times;
    uint64_t factor = 1;

    bool operator==(const Term&) const = default;
  };

  static Sum Of(ValueId value) { return {.terms = {{.value = value}}}; }

  // Adds `factor` times the other.
  Sum& Add(const Sum& other, uint64_t factor = 1);
  Sum Scaled(uint64_t factor) const { return Sum().Add(*this, factor); }
  // It fails, and spoils the sum, if a term is a product already.
  bool MultiplyBy(ValueId value);

  // Whether the two differ by a constant.
  bool IsNear(const Sum& other) const;
  // The number that it is, if that is not 0, and so small that no product of two such overflows.
  std::optional<int64_t> AsStep() const;
  bool is_zero() const { return terms.empty() && constant == 0; }

  absl::InlinedVector<Term, 2> terms;  // In the order in which they were added.
  uint64_t constant = 0;
};

// A value that is `start` in a loop's first iteration, and grows by `step` in each.
struct Recurrence {
  Sum start;
  Sum step;
};

// How many times `unit` goes into `step`, if both are small constants and nothing remains.
std::optional<int64_t> Ratio(const Sum& step, const Sum& unit);

}  // namespace chaindag::loops

#endif  // CHAINDAG_CODEGEN_LOOPS_SUM_H_
