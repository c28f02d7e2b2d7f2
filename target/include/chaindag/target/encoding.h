// How instructions become bytes, as plain tables. machine.td documents the fields under their
// TableGen names, and docs/machine-code.md shows them in use.

#ifndef CHAINDAG_TARGET_ENCODING_H_
#define CHAINDAG_TARGET_ENCODING_H_

#include <cstdint>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace chaindag {

// The number of a register or a condition that the description does not give.
inline constexpr int32_t kNoEncoding = -1;

// So many bits of a value, from bit `from`, stand in an instruction from bit `to`.
struct BitRun {
  uint8_t from = 0;
  uint8_t to = 0;
  uint8_t width = 0;

  bool operator==(const BitRun&) const = default;
};

constexpr uint64_t MaskOf(unsigned width) {
  return width < 64 ? (uint64_t{1} << width) - 1 : ~0ULL;
}

// The bits of an instruction that hold the value, and the reverse.
constexpr uint64_t Scatter(absl::Span<const BitRun> runs, uint64_t value) {
  uint64_t bits = 0;
  for (const BitRun run : runs) bits |= (value >> run.from & MaskOf(run.width)) << run.to;
  return bits;
}
constexpr uint64_t Gather(absl::Span<const BitRun> runs, uint64_t bits) {
  uint64_t value = 0;
  for (const BitRun run : runs) value |= (bits >> run.to & MaskOf(run.width)) << run.from;
  return value;
}

// An index into the table of fixups.
using FixupId = uint8_t;

// The first fixups of every machine that has encodings. They are for data.
enum DataFixup : FixupId {
  kAbsoluteData = 0,  // Plus the logarithm of its size, from 1 to 8 bytes.
  kRelativeData = 4,  // Likewise.
  kCodePointer = 8,   // An address that counts the machine's words of code.
  kNumDataFixups,
};

// One way in which an address goes into bytes: a Fixup, and the bits that it fills.
struct FixupDesc {
  absl::string_view name;  // If a hook may use it.
  uint8_t size = 0;        // Of the bytes that it changes, which are one number.
  bool is_relative = false;
  bool is_part = false;
  bool is_relaxable = false;
  uint8_t shift = 0;
  uint8_t variant = 0;
  int32_t bias = 0;
  uint8_t relocation = 0;
  absl::string_view llvm;
  absl::Span<const BitRun> runs;
  // The range of the address or the distance, without the bias.
  int64_t min = 0;
  int64_t max = 0;
  uint64_t zero_bits = 0;  // These must be 0 once the bias is added, since no run holds them.
};

// One machine operand in an instruction's bits.
struct FieldDesc {
  enum class Kind : uint8_t {
    kRegister,  // Also a base or an index.
    kScale,     // The logarithm of an index's.
    kCondition,
    kInverse,      // The opposite condition.
    kOptionalDef,  // 1 if it is the flags.
    kConstant,     // An immediate or a displacement, for which a symbol may stand.
    kTarget,       // A symbol or a block.
    // A part of an address that has no bits. It must be absent, 0, or the register `absent`.
    kImplied,
  };

  Kind kind = Kind::kRegister;
  uint8_t position = 0;
  uint8_t view = 0;              // A SubRegIndex.
  int32_t absent = kNoEncoding;  // What stands for no register.
  absl::Span<const BitRun> runs;
  // Those of a constant. It is signed if `min` is below 0.
  int64_t min = 0;
  int64_t max = 0;
  // A constant, or a register's number, has value & mask == match.
  int64_t mask = 0;
  int64_t match = 0;
  absl::Span<const FixupId> fixups;  // One for each variant that it takes.
};

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_ENCODING_H_
