// Chooses the constants and the addresses that a pattern's leaves stand for.

#ifndef CHAINDAG_SELFTEST_PROBES_OPERANDS_H_
#define CHAINDAG_SELFTEST_PROBES_OPERANDS_H_

#include <cstdint>
#include <optional>

#include "probes/chooser.h"
#include "probes/scaffold.h"

namespace chaindag::selftest {

// The node that uses a value, and in which place.
struct Use {
  Opcode opcode = Opcode::kEntryToken;  // That for a pattern's root.
  unsigned operand = 0;
  Type type;           // Of the node's first operand, or of a load's result.
  uint32_t bytes = 0;  // That it accesses.

  bool IsAddress() const;
};

// The size of the memory operands of block_copy and block_clear.
inline constexpr uint32_t kBlockBytes = 24;

bool Accepts(const Subject& subject, const MatchStep& immediate, int64_t value);
// The rounds take the ends of its range first. Nothing if none suits the use.
std::optional<int64_t> ChooseConstant(const Subject& subject, const MatchStep& immediate,
                                      const Use& use, Chooser& chooser);

// A sum that comes to this address of the image, in a form that the mode accepts.
ValueId AddressInMode(Scaffold& scaffold, uint8_t mode, const Area& area, int64_t address,
                      uint32_t bytes, Chooser& chooser);
// Arithmetic with this root, which an address mode might do in one.
ValueId AddressArithmetic(Scaffold& scaffold, Opcode root, Type type, Chooser& chooser);

}  // namespace chaindag::selftest

#endif  // CHAINDAG_SELFTEST_PROBES_OPERANDS_H_
