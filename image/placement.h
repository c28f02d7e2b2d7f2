// Gives each section its address.
//
//     code memory   code | constants | constructors | (the first values of data)
//     data memory   data | zeros | not initialised
//
// Sections of one name, or of one family such as .text.*, lie together in the order of the objects.

#ifndef CHAINDAG_IMAGE_PLACEMENT_H_
#define CHAINDAG_IMAGE_PLACEMENT_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "chaindag/image/linker.h"
#include "elf_object.h"
#include "symbol_table.h"

namespace chaindag::image {

struct InputSection {
  uint32_t object = 0;
  uint32_t section = 0;
};

struct OutputSection {
  // In the order in which they lie.
  enum class Kind : uint8_t { kCode, kConstants, kData, kZeros, kUninitialized };

  bool has_bytes() const { return kind < Kind::kZeros; }

  absl::string_view name;
  Kind kind = Kind::kCode;
  std::vector<InputSection> inputs;
  bool is_placed = false;  // By ImageLayout::sections.
  bool is_in_data = false;
  uint64_t address = 0;
  uint64_t size = 0;
  uint64_t load_address = 0;
};

struct Placement {
  std::vector<OutputSection> sections;
  std::vector<std::vector<uint64_t>> addresses;  // By object and section.
  std::map<std::string, uint64_t> symbols;       // For objects that use them, and define none.
};

absl::StatusOr<Placement> PlaceSections(const ObjectTarget& machine,
                                        const std::vector<ElfObject>& objects,
                                        const ImageLayout& layout);

std::string WriteMap(const std::vector<ElfObject>& objects, const SymbolTable& table,
                     const Placement& placement);

}  // namespace chaindag::image

#endif  // CHAINDAG_IMAGE_PLACEMENT_H_
