// Makes an instruction declare all that the steps of its expansion do and need.
//
// The allocator sees only the whole, and takes it to read its inputs first and write its outputs
// last. Where the steps do otherwise, an output becomes an early clobber, or the expansion is
// refused:
//
//     t = shl a, 1;  d = add t, b        if t is allocatable, b might be in it

#ifndef CHAINDAG_TARGET_READER_EXPANSION_EFFECTS_H_
#define CHAINDAG_TARGET_READER_EXPANSION_EFFECTS_H_

#include "records.h"

namespace chaindag {

// `names` are those of its operands. Errors are reported at `record`.
void InheritEffects(Records& records, const Record* record,
                    absl::Span<const llvm::StringInit* const> names,
                    absl::Span<const InstrDesc> instructions, InstrDesc& pseudo);

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_READER_EXPANSION_EFFECTS_H_
