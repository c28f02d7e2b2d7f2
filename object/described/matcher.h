// Finds the templates that a statement matches, by trying each spelling of each operand.
//
// If none matches, the fault is taken to lie at the furthest place that any of them reached:
//
//     add r1, r2, [r3]
//                 └ expected a register of GR or an expression

#ifndef CHAINDAG_OBJECT_DESCRIBED_MATCHER_H_
#define CHAINDAG_OBJECT_DESCRIBED_MATCHER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "described/grammar.h"

namespace chaindag::object {

// One operand as it is written. The views are parts of the statement.
struct WrittenOperand {
  absl::string_view text;
  OperandParts parts;
  uint8_t variant = 0;
  absl::string_view value;  // These two are expressions, or empty.
  absl::string_view offset;
};

struct Match {
  const Template* form = nullptr;
  std::vector<WrittenOperand> operands;  // One for each piece.
};

// There is at least one. Letters may be in the other case, if the statement matches nothing as it
// is.
absl::StatusOr<std::vector<Match>> MatchStatement(const Grammar& grammar,
                                                  absl::Span<const Template> templates,
                                                  absl::string_view statement);

// An error in the operand that starts where `place` does.
absl::Status OperandError(absl::string_view statement, absl::string_view place,
                          absl::string_view cause);

}  // namespace chaindag::object

#endif  // CHAINDAG_OBJECT_DESCRIBED_MATCHER_H_
