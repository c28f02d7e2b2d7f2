// Writes DWARF 4 or 5.
//
// While a function is written, this tells the streamer of its lines, and puts a label wherever a
// scope begins or ends, a variable moves, or a call returns. The streamer makes the line table. The
// entries wait for the end of the module, when it is known which functions were inlined.

#ifndef CHAINDAG_EMIT_DWARF_DEBUG_WRITER_H_
#define CHAINDAG_EMIT_DWARF_DEBUG_WRITER_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "chaindag/emit/asm_syntax.h"
#include "chaindag/emit/scope_tree.h"
#include "chaindag/emit/streamer.h"
#include "chaindag/emit/variable_locations.h"
#include "chaindag/machine/function.h"
#include "dwarf/code_entries.h"
#include "dwarf/lists.h"
#include "sections.h"

namespace chaindag {

class DebugWriter {
 public:
  DebugWriter(const Target& target, const AsmSyntax& syntax, const Module& module, Streamer& out);

  // These surround the code of a function that has a position, and of each of its instructions.
  // `syntax` is that of its CPU. `variables` may be null.
  void BeginFunction(const MachineFunction& function, const AsmSyntax& syntax, PositionId opening,
                     const VariableLocations* variables);
  // Control may come to the next instruction from elsewhere than the one before it.
  void NoteJumpTarget() { is_jump_target_ = true; }
  void BeforeInstr(const MachineFunction& function, absl::Span<const InstrId> rest_of_block);
  void AfterInstr(const MachineFunction& function, InstrId id);
  void EndFunction(SymbolId function);

  bool has_functions() const { return !functions_.empty(); }
  // Appends the sections, if there is anything to describe.
  absl::Status Finish(SectionSwitcher& sections);

 private:
  using Ranges = absl::InlinedVector<std::pair<Label, Label>, 1>;
  struct Change {
    const VariableLocations::Change* what;
    dwarf::CodePoint where;
  };

  void DeclareFiles();
  // The same label, until the next instruction is written.
  Label Here();
  // `needs_row` asks for one even if the line is the same.
  void MoveTo(PositionId id, bool ends_prologue, bool needs_row);
  void EnterScope(ScopeId scope);
  void TakeChanges(VariableLocations::Moment moment);
  dwarf::Extent ExtentOf(const Ranges& ranges, Label base);
  // `changes` are all those of one local.
  void AddLocal(absl::Span<const Change> changes, Label base, Label end);
  void DescribeUnit(dwarf::Unit& unit, Label lines);
  // `unit` is where its entries begin.
  void WriteAddressRanges(SectionSwitcher& sections, Label unit);

  const Module& module_;
  const DebugInfo& info_;
  const AsmSyntax& syntax_;
  Streamer& out_;
  dwarf::Format format_;
  dwarf::AddressTable addresses_;
  dwarf::Lists range_lists_;
  dwarf::Lists location_lists_;
  bool has_begun_ = false;
  IdVector<SourceFileId, uint32_t> file_numbers_;
  uint32_t declared_files_ = 0;
  std::vector<dwarf::FunctionCode> functions_;

  // The function in hand, which is the last of those.
  ScopeTree scopes_;
  IdVector<ScopeId, Ranges> ranges_;
  ScopeId scope_;
  PositionId position_;
  Label here_;
  bool linker_relaxes_ = false;
  uint32_t instrs_ = 0;            // That have been begun.
  uint32_t parameter_stores_ = 0;  // So many instructions run before all parameters are in place.
  bool in_prologue_ = false;
  bool is_jump_target_ = false;
  size_t settled_ = 0;  // So many more instructions are known to share `position_`.
  const VariableLocations no_variables_;
  const VariableLocations* variables_ = nullptr;
  std::vector<Change> changes_;  // Those that have been reached.
  size_t next_argument_ = 0;
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_DWARF_DEBUG_WRITER_H_
