// Writes what a debugger needs to step by line and show a backtrace, as DWARF 4.
//
// The streamer makes the line table from the lines that it is told of. The rest is a tree that
// names ranges of code by labels:
//
//     unit ── function ─┬─ inlined call ── inlined call ...
//                       └─ call site, from which a debugger infers frames that tail calls removed

#ifndef CHAINDAG_EMIT_DEBUG_WRITER_H_
#define CHAINDAG_EMIT_DEBUG_WRITER_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "chaindag/emit/asm_syntax.h"
#include "chaindag/emit/streamer.h"
#include "chaindag/machine/function.h"
#include "data_buffer.h"
#include "sections.h"

namespace chaindag {

class DebugWriter {
 public:
  DebugWriter(const Target& target, const AsmSyntax& syntax, const Module& module, Streamer& out);

  // These surround the code of a function that has a position, and of each of its instructions.
  void BeginFunction(PositionId opening);
  void BeforeInstr(const MachineFunction& function, absl::Span<const InstrId> rest_of_block);
  void AfterInstr(const MachineFunction& function, InstrId id);
  void EndFunction(SymbolId function);

  bool has_functions() const { return !defined_.empty(); }
  // Appends the sections.
  void Finish(SectionSwitcher& sections);

 private:
  using Range = std::pair<Label, Label>;
  static constexpr uint32_t kOutermost = 0;

  // The function itself, or one inlined copy of another.
  struct Scope {
    SubprogramId subprogram;
    PositionId call;
    uint32_t parent = kOutermost;
    uint32_t depth = 0;
    absl::InlinedVector<uint32_t, 4> children;
    absl::InlinedVector<Range, 2> ranges;
  };
  struct CallSite {
    Label after;
    SymbolId callee;  // None if it is computed.
    bool is_tail_call;
  };

  Label PlaceLabel();
  void MoveTo(PositionId id, bool ends_prologue);
  uint32_t ScopeOf(PositionId id);
  void EnterScope(uint32_t scope);
  void WriteAddress(DataBuffer& out, Label label) const;
  void WriteRanges(DataBuffer& out, absl::Span<const Range> ranges);
  // Of the entry for a function's code or declaration, and of that for an inlined one's origin.
  Label EntryOf(SymbolId function);
  Label EntryOf(SubprogramId origin);
  void WriteLink(Label entry);
  void WriteNameAndPlace(SubprogramId id);
  void WriteInlinedCalls();
  void WriteReferencedFunctions();

  const Module& module_;
  const DebugInfo& info_;
  const bool big_endian_;
  const uint32_t address_size_;
  const bool marks_prologue_end_;
  Streamer& out_;
  const Label unit_;
  DataBuffer entries_;
  DataBuffer range_lists_;
  absl::flat_hash_map<SymbolId, Label> function_entries_;
  absl::flat_hash_map<SubprogramId, Label> origin_entries_;
  size_t declared_files_ = 0;
  std::vector<Range> functions_;
  absl::flat_hash_set<SymbolId> defined_;
  absl::btree_set<SymbolId> called_;
  absl::btree_set<SubprogramId> inlined_;

  // The function in hand.
  std::vector<Scope> scopes_;
  absl::flat_hash_map<std::pair<PositionId, SubprogramId>, uint32_t> scope_numbers_;
  std::vector<CallSite> calls_;
  uint32_t scope_ = kOutermost;
  PositionId position_;
  bool in_prologue_ = false;
  size_t settled_ = 0;  // So many more instructions are known to share `position_`.
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_DEBUG_WRITER_H_
