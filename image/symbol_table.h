// Decides which definition each global name has, and which copy of each comdat is kept.

#ifndef CHAINDAG_IMAGE_SYMBOL_TABLE_H_
#define CHAINDAG_IMAGE_SYMBOL_TABLE_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "elf_object.h"

namespace chaindag::image {

struct SymbolRef {
  uint32_t object = 0;
  uint32_t symbol = 0;
};

using SymbolTable = std::map<absl::string_view, SymbolRef>;

// A strong definition wins over a common one, and that over a weak one. It unloads all but the
// first copy of each comdat, and gives each common symbol that wins a section of zeros.
absl::StatusOr<SymbolTable> ResolveSymbols(std::vector<ElfObject>& objects);

// Such as "main.o, at .text+0x12 in `main`".
std::string DescribePlace(const ElfObject& object, uint32_t section, uint64_t offset);

}  // namespace chaindag::image

#endif  // CHAINDAG_IMAGE_SYMBOL_TABLE_H_
