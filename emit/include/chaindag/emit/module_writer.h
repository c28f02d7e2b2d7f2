// Writes all of an ELF file but the bodies of its functions: sections, symbols and data.

#ifndef CHAINDAG_EMIT_MODULE_WRITER_H_
#define CHAINDAG_EMIT_MODULE_WRITER_H_

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "chaindag/emit/asm_syntax.h"
#include "chaindag/emit/frame_tables.h"
#include "chaindag/emit/linker_rules.h"
#include "chaindag/emit/streamer.h"

namespace chaindag {

class DebugWriter;
class SectionSwitcher;

class ModuleWriter {
 public:
  // CompileOptions describes the last two.
  struct Options {
    bool position_independent = false;
    bool function_sections = false;
    bool data_sections = false;
  };

  ModuleWriter(const Target& target, const AsmSyntax& syntax, const Module& module, Streamer& out,
               Options options);
  ~ModuleWriter();

  Streamer& out() { return out_; }
  DebugWriter& debug() { return *debug_; }
  // Each function asks once. `unwind_tables` is as in FunctionOptions.
  FrameTables TablesFor(std::optional<bool> unwind_tables, bool has_debug_info);
  // The function that starts here has no entry in the machine's own tables. If a later one has,
  // this one is given an entry at the end, so that no other covers it.
  void NoteMissingUnwindEntry();
  // The code that follows is for this CPU.
  void SwitchCpu(const Target& target, const AsmSyntax& syntax);
  // A number that no other statement of inline assembly in the file has.
  uint64_t NumberAsmStatement() { return ++asm_statements_; }

  // It fails if the machine lacks it, or if anything has been defined.
  absl::Status Protect(ControlFlowProtection protection);
  ControlFlowProtection protection() const { return protection_; }

  // Up to and including the label, which directly follows `prefix`.
  absl::Status BeginFunction(SymbolId function, uint32_t align, absl::string_view prefix = {});
  void DefineLabel(SymbolId label);
  // Read-only data that is kept or dropped with the function.
  void EnterTableSection(SymbolId function);
  void EnterExceptionSection(SymbolId function);
  // A word of this file that holds the symbol's address, for read-only tables that the loader
  // cannot write. `module` is this writer's own, which gains a symbol for it.
  SymbolId PointerTo(SymbolId target, Module& module);

  absl::Status DefineGlobal(SymbolId global, const Initializer& initializer,
                            const LinkerRules& rules);
  void DefineAlias(SymbolId alias, SymbolId target, int64_t offset);
  // `array` is "init_array" or "fini_array".
  void AddToArray(absl::string_view array, SymbolId function, uint16_t priority, SymbolId key);
  void AppendAssembly(absl::string_view text);
  absl::StatusOr<std::string> Finish();

 private:
  // A global whose section names another symbol, which the assembler must have seen first.
  struct Follower {
    SymbolId global;
    Initializer initializer;
    LinkerRules rules;
  };

  struct Structor {
    const char* section;
    SymbolId function;
    SymbolId key;
  };

  void Enter(const Section& section);
  // Empty if its contents go in the usual sections.
  absl::string_view SectionOfSpace(uint8_t space) const;
  void WriteArrayEntry(Section section, SymbolId function, SymbolId key);
  bool IsDefined(SymbolId id) const { return id.index() < is_defined_.size() && is_defined_[id]; }
  absl::Status WriteGlobal(SymbolId global, const Initializer& initializer,
                           const LinkerRules& rules);
  absl::Status WriteFollowers();
  absl::Status WriteRelocation(const Initializer::Relocation& relocation);
  // Two symbols of one name are one to the assembler. This gives the first of them.
  SymbolId FirstOfName(SymbolId symbol) const;
  absl::Status Define(SymbolId symbol);
  absl::Status WriteData(const Symbol& symbol, const Initializer& initializer);
  absl::Status DeclareUndefined();
  void AddMissingUnwindEntries();
  void WritePropertyNote();

  const Target& target_;
  const AsmSyntax& syntax_;
  const Module& module_;
  const Options options_;
  Streamer& out_;
  std::unique_ptr<SectionSwitcher> sections_;
  std::unique_ptr<DebugWriter> debug_;
  const AsmSyntax* current_cpu_;
  ControlFlowProtection protection_;
  std::optional<GnuProperty> property_;
  bool has_unwind_tables_ = false;
  bool has_unwind_entries_ = false;
  std::vector<size_t> missing_entries_;  // Places in the text.
  uint64_t asm_statements_ = 0;
  std::vector<Follower> followers_;
  std::vector<Structor> structors_;
  std::map<SymbolId, SymbolId> pointers_;  // By their targets.
  IdVector<SymbolId, bool> is_defined_;
  absl::flat_hash_set<SymbolId> defined_names_;            // Each as the first symbol that has it.
  absl::flat_hash_map<SymbolId, SymbolId> alias_targets_;  // Likewise. They form no cycle.
  absl::Status status_;
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_MODULE_WRITER_H_
