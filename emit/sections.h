// ELF sections: which one a symbol goes in, and entering it.

#ifndef CHAINDAG_EMIT_SECTIONS_H_
#define CHAINDAG_EMIT_SECTIONS_H_

#include <deque>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "chaindag/emit/streamer.h"

namespace chaindag {

// `separate` gives each symbol a section of its own, so that the linker can drop it.
Section CodeSection(const Module& module, SymbolId function, bool separate,
                    absl::string_view flags = "ax");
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
  explicit SectionSwitcher(Streamer& out) : out_(out) {}

  absl::Status Enter(const Section& section);
  // One that assemblers and linkers know by its name, such as .debug_info, and that is not loaded.
  void EnterSpecial(absl::string_view name);
  // After text that may have changed the section.
  void Forget() { current_ = nullptr; }
  // In the order of their first use.
  const std::deque<Section>& used() const { return used_; }

 private:
  uint32_t VariantOf(const std::string& name, const std::string& kind);
  const Section& Add(Section section, std::string identity);
  void Switch(const Section& section);

  Streamer& out_;
  std::deque<Section> used_;
  absl::flat_hash_map<std::string, const Section*> by_identity_;
  const Section* current_ = nullptr;
  // An assembler refuses two sections of one name with different flags, unless they are numbered.
  absl::flat_hash_map<std::pair<std::string, std::string>, uint32_t> variants_;
  absl::flat_hash_map<std::string, uint32_t> num_variants_;
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_SECTIONS_H_
