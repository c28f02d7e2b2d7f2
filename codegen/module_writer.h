// Writes all of an ELF assembly file but the bodies of its functions: sections, symbols and data.

#ifndef CHAINDAG_CODEGEN_MODULE_WRITER_H_
#define CHAINDAG_CODEGEN_MODULE_WRITER_H_

#include <string>
#include <vector>

#include "chaindag/codegen/compiler.h"
#include "debug_writer.h"
#include "frame_tables.h"
#include "sections.h"

namespace chaindag {

class ModuleWriter {
 public:
  ModuleWriter(const Backend& backend, const Module& module, const CompileOptions& options);

  AsmText& out() { return out_; }
  DebugWriter& debug() { return debug_; }
  // Each function asks once.
  FrameTables TablesFor(const FunctionOptions& options);
  // The code that follows is for the CPU whose hooks these are.
  void SwitchCpu(const EmissionHooks& hooks);
  // A number that no other statement of inline assembly in the file has.
  uint64_t NumberAsmStatement() { return ++asm_statements_; }

  // Up to and including the label.
  absl::Status BeginFunction(SymbolId function, uint32_t align);
  // Read-only data that is kept or dropped with the function.
  void EnterTableSection(SymbolId function);
  void Align(uint64_t bytes);
  // The directive for a number of this many bytes, with a tab on each side.
  static absl::string_view DataDirective(uint32_t bytes);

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

  void Enter(const Section& section) { status_.Update(sections_.Enter(section)); }
  bool IsDefined(SymbolId id) const { return id.index() < is_defined_.size() && is_defined_[id]; }
  absl::Status WriteGlobal(SymbolId global, const Initializer& initializer,
                           const LinkerRules& rules);
  absl::Status WriteFollowers();
  absl::Status WriteRelocation(const Initializer::Relocation& relocation);
  absl::Status Define(SymbolId symbol);
  void WriteBinding(SymbolId id, bool is_defined);
  void WriteBytes(absl::string_view bytes);
  absl::Status WriteData(const Symbol& symbol, const Initializer& initializer);

  const Backend& backend_;
  const Module& module_;
  const CompileOptions& options_;
  AsmText out_;
  DebugWriter debug_;
  SectionSwitcher sections_;
  const EmissionHooks* current_cpu_;
  bool has_unwind_tables_ = false;
  bool has_unwind_entries_ = false;
  uint64_t asm_statements_ = 0;
  std::vector<Follower> followers_;
  IdVector<SymbolId, bool> is_defined_;
  absl::Status status_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_MODULE_WRITER_H_
