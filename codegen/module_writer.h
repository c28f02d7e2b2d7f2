// Writes all of an ELF assembly file but the bodies of its functions: sections, symbols and data.

#ifndef CHAINDAG_CODEGEN_MODULE_WRITER_H_
#define CHAINDAG_CODEGEN_MODULE_WRITER_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "chaindag/codegen/compiler.h"
#include "debug_writer.h"

namespace chaindag {

class ModuleWriter {
 public:
  ModuleWriter(const Backend& backend, const Module& module, const CompileOptions& options);

  AsmText& out() { return out_; }
  DebugWriter& debug() { return debug_; }
  // Whether the function gets .cfi directives. Each function asks once.
  bool DescribesFrame(const FunctionOptions& options);

  // Up to and including the label.
  absl::Status BeginFunction(SymbolId function, uint32_t align);
  // Read-only data that is kept or dropped with the function.
  void EnterTableSection(SymbolId function);
  void Align(uint64_t bytes);
  // The directive for a number of this many bytes, with a tab on each side.
  static absl::string_view DataDirective(uint32_t bytes);

  absl::Status DefineGlobal(SymbolId global, const Initializer& initializer);
  void DefineAlias(SymbolId alias, SymbolId target, int64_t offset);
  // `array` is "init_array" or "fini_array".
  void AddToArray(absl::string_view array, SymbolId function, uint16_t priority);
  void AppendAssembly(absl::string_view text);
  absl::StatusOr<std::string> Finish();

 private:
  struct Section {
    std::string name;
    std::string flags;
    absl::string_view type = "progbits";
    uint32_t entry_size = 0;  // If the linker may merge equal entries.
    std::string group;
  };

  Section CodeSection(SymbolId function) const;
  Section DataSection(const Symbol& symbol, const Initializer& initializer) const;
  // Gives the symbol a section of its own, where it or the options ask for that.
  Section Specialized(Section section, SymbolId owner, bool separate) const;
  void Enter(const Section& section);
  absl::Status Define(SymbolId symbol);
  void WriteBinding(SymbolId id, bool is_defined);
  void WriteBytes(absl::string_view bytes);
  absl::Status WriteData(const Symbol& symbol, const Initializer& initializer);

  const Backend& backend_;
  const Module& module_;
  const CompileOptions& options_;
  AsmText out_;
  DebugWriter debug_;
  bool has_unwind_tables_ = false;
  std::string current_section_;  // Its directive. Empty if unknown.
  // An assembler refuses two sections of one name with different flags, unless they are numbered.
  absl::flat_hash_map<std::string, std::vector<std::string>> section_flags_;
  IdVector<SymbolId, bool> is_defined_;
  absl::Status status_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_MODULE_WRITER_H_
