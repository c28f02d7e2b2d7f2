// The parts of ReadEncodings. Each fails the piece that is being read.

#ifndef CHAINDAG_TARGET_READER_ENCODINGS_STAGES_H_
#define CHAINDAG_TARGET_READER_ENCODINGS_STAGES_H_

#include <cstddef>
#include <cstdint>

#include "absl/types/span.h"
#include "encodings/fixups.h"
#include "records.h"

namespace chaindag {

// The constants that an Immediate can be, at the types that the machine has.
struct ConstantRange {
  int64_t min = 0;
  int64_t max = 0;
};
ConstantRange RangeOf(Records& records, const Record* immediate);
// A field without bits, which only says what values an Immediate takes.
FieldDesc RangeField(Records& records, const Record* immediate, unsigned position);

// Whether the record has declared a bit of this name for itself, with this value.
bool HasBit(const Record* record, llvm::StringRef name, bool value);

// Whether a register operand needs no bits: it has no choice, or `is_encoded` holds for the operand
// that it is tied to.
bool IsImplied(const TargetTables& tables, const InstrDesc& desc, size_t operand,
               absl::Span<const uint8_t> is_encoded);

EncodingDesc ReadInst(Records& records, const Record* record, const InstrDesc& desc,
                      FixupTable& fixups);
// `encodings` has those of the instructions that are defined before it.
EncodingDesc ReadEncodedAs(Records& records, const Record* record,
                           absl::Span<const InstrDesc> instructions,
                           absl::Span<const EncodingDesc> encodings);

// TableGen lets the later of two assignments win, so this looks at the record's own text.
void CheckAssignedOnce(Records& records, const Record* record);
// No bytes are two instructions.
void CheckDistinct(Records& records, absl::Span<const InstrDesc> instructions,
                   absl::Span<const EncodingDesc> encodings);

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_READER_ENCODINGS_STAGES_H_
