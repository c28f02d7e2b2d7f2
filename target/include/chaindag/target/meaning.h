// What a description says that its target nodes compute. Only the self-test asks, so this is no
// part of the tables.

#ifndef CHAINDAG_TARGET_MEANING_H_
#define CHAINDAG_TARGET_MEANING_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "chaindag/target/tables.h"

namespace chaindag {

// A tree of the usual nodes, over the operands of a target node.
struct Term {
  enum class Kind : uint8_t { kNode, kOperand, kConstant };

  Kind kind = Kind::kNode;
  Opcode opcode = Opcode::kUndef;
  Type type;          // Of a node's first result.
  int64_t value = 0;  // An operand's place, a number, a Cond, or the bytes that a node accesses.
  std::vector<Term> operands;
};

// A term for each of the node's results, and then one for each store. Where flags are wanted, they
// are the last result of the term.
using Meaning = std::vector<Term>;

// By target node, and empty for one that has no Meaning record. It parses the description again.
absl::StatusOr<std::vector<Meaning>> ReadMeanings(const TargetTables& tables);

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_MEANING_H_
