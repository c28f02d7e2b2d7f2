// ELF sections: which one a symbol goes in, and the directive that enters it.

#ifndef CHAINDAG_EMIT_SECTIONS_H_
#define CHAINDAG_EMIT_SECTIONS_H_

#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "chaindag/emit/asm_text.h"

namespace chaindag {

struct Section {
  std::string name;
  std::string flags;
  absl::string_view type = "progbits";
  uint32_t entry_size = 0;  // If the linker may merge equal entries.
  std::string group;
  std::optional<SymbolId> kept_with;  // See LinkerRules.
};

// `separate` gives each symbol a section of its own, so that the linker can drop it.
Section CodeSection(const Module& module, SymbolId function, bool separate);
// For read-only data that is kept or dropped with the function. In these two, `home` is the section
// of the data's address space, if that has one.
Section TableSection(const Module& module, SymbolId function, absl::string_view home,
                     bool separate);
// Nothing if the symbol names a section that cannot hold the initializer.
std::optional<Section> DataSection(const Module& module, SymbolId global,
                                   const Initializer& initializer, absl::string_view home,
                                   bool separate, bool position_independent);

bool IsZero(const Initializer& initializer);

class SectionSwitcher {
 public:
  explicit SectionSwitcher(AsmText& out) : out_(out) {}

  absl::Status Enter(const Section& section);
  // After text that may have changed the section.
  void Forget() { current_.clear(); }

 private:
  uint32_t VariantOf(const std::string& name, const std::string& kind);

  AsmText& out_;
  std::string current_;  // What tells the current section from others.
  // An assembler refuses two sections of one name with different flags, unless they are numbered.
  absl::flat_hash_map<std::pair<std::string, std::string>, uint32_t> variants_;
  absl::flat_hash_map<std::string, uint32_t> num_variants_;
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_SECTIONS_H_
