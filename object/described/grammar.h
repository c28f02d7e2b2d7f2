// The syntax of a machine's instructions, as patterns that text can be matched against.
//
// A template gives most of it. How addresses and symbols are written is known only to the back
// end's hooks, so those print some probes, which are then replaced with holes:
//
//     base r3, offset 96        96(r3)              VALUE(BASE)
//     base r3, symbol, lo       %lo(probe+96)(r3)   %lo(VALUE)(BASE)
//     no base, offset 96        &96                 &VALUE

#ifndef CHAINDAG_OBJECT_DESCRIBED_GRAMMAR_H_
#define CHAINDAG_OBJECT_DESCRIBED_GRAMMAR_H_

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "chaindag/machine/operand.h"
#include "chaindag/object/objects.h"

namespace chaindag::object {

// These characters stand for holes in a pattern.
enum Hole : char {
  kBaseHole = 1,
  kIndexHole,
  kValueHole,
  kSignedHole,  // A value that starts with its sign, as in [r1 - 4].
  kOffsetHole,  // Such a number, which is added to the value.
};

// An operand that is no address has only the first.
using OperandParts = std::array<Operand, kAddressOperands>;

// One way to write an operand.
struct Spelling {
  std::string pattern;
  OperandParts parts;  // But for what the holes give.
  uint8_t variant = 0;
};

struct OperandSyntax {
  std::string description;  // For messages.
  std::vector<Spelling> spellings;
  bool is_register = false;
  std::array<std::vector<PhysReg>, 2> registers;  // For kBaseHole and kIndexHole.
};

struct Template {
  // Literal text, then perhaps an operand.
  struct Piece {
    absl::string_view text;
    const OperandSyntax* syntax = nullptr;
    const OperandDesc* operand = nullptr;  // Null for a predicate, which has no bits.
  };

  MachineOpcode opcode = kNoOpcode;
  bool is_available = false;  // With the machine's features.
  std::vector<Piece> pieces;
};

class Grammar {
 public:
  explicit Grammar(const ObjectTarget& machine);

  const Target& target() const { return target_; }
  const std::vector<Template>& templates() const { return templates_; }
  // A number or a symbol, under any variant.
  const OperandSyntax& value() const { return syntaxes_.front(); }
  bool IsRegisterName(absl::string_view word, bool ignore_case) const;

 private:
  const Target& target_;
  std::deque<OperandSyntax> syntaxes_;
  std::vector<Template> templates_;
};

}  // namespace chaindag::object

#endif  // CHAINDAG_OBJECT_DESCRIBED_GRAMMAR_H_
