// Adds what the code of each function came to, once all are written.
//
// A function that exists once takes its addresses and locations into the front end's own entries.
// One that was inlined anywhere leaves those abstract, and each copy gets entries that refer to
// them:
//
//     subprogram f ── variable x            subprogram g, at 0x40
//            ▲              ▲                 └─ inlined call, at 0x48 ── variable, in r3
//            └──────────────┼────────────────────────┘                       │
//                           └────────────────────────────────────────────────┘

#ifndef CHAINDAG_EMIT_DWARF_CODE_ENTRIES_H_
#define CHAINDAG_EMIT_DWARF_CODE_ENTRIES_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "chaindag/dag/module.h"
#include "chaindag/emit/scope_tree.h"
#include "dwarf/unit.h"

namespace chaindag::dwarf {

struct FunctionCode {
  struct Local {
    ScopeId scope;
    DebugEntryId entry;
    List list;
    std::string location;  // If it has no list.
  };
  // From these a debugger infers the frames that tail calls removed, and what was passed.
  struct CallSite {
    Label after;
    SymbolId callee;  // None if it is computed.
    bool is_tail_call = false;
    std::vector<std::pair<uint32_t, std::string>> arguments;  // Each register, with its value.
  };

  SymbolId symbol;
  Label base;  // Its start, unless a linker may shorten it.
  IdVector<ScopeId, Scope> scopes;
  IdVector<ScopeId, Extent> extents;
  std::vector<Local> locals;  // In the order of their scopes.
  std::vector<CallSite> calls;
  bool has_frame_base = false;
  bool lists_all_calls = true;
};

void AddCodeEntries(const Module& module, absl::Span<const FunctionCode> functions, Unit& unit);

}  // namespace chaindag::dwarf

#endif  // CHAINDAG_EMIT_DWARF_CODE_ENTRIES_H_
