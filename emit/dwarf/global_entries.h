// Gives the entries of global variables their locations.

#ifndef CHAINDAG_EMIT_DWARF_GLOBAL_ENTRIES_H_
#define CHAINDAG_EMIT_DWARF_GLOBAL_ENTRIES_H_

#include "absl/status/status.h"
#include "chaindag/dag/module.h"
#include "dwarf/unit.h"

namespace chaindag::dwarf {

// Without `has_thread_offsets`, a thread-local variable gets no location. A debugger then looks for
// the symbol of its name.
absl::Status LocateGlobals(const Module& module, bool has_thread_offsets, Unit& unit);

}  // namespace chaindag::dwarf

#endif  // CHAINDAG_EMIT_DWARF_GLOBAL_ENTRIES_H_
