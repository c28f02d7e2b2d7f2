// A relocatable ELF object, read into plain structures and checked.

#ifndef CHAINDAG_IMAGE_ELF_OBJECT_H_
#define CHAINDAG_IMAGE_ELF_OBJECT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "chaindag/target/target.h"
#include "llvm/BinaryFormat/ELF.h"

namespace chaindag::image {

namespace elf = llvm::ELF;

struct Relocation {
  uint64_t offset = 0;  // Its fixup's bytes lie within the section.
  FixupId fixup = 0;    // The shortest that has its type.
  uint32_t symbol = 0;
  int64_t addend = 0;
};

struct ElfSection {
  bool is_code() const { return (flags & elf::SHF_EXECINSTR) != 0; }
  bool is_zeros() const { return type == elf::SHT_NOBITS; }

  absl::string_view name;
  uint32_t type = 0;
  uint64_t flags = 0;
  uint64_t size = 0;
  uint64_t align = 1;
  uint64_t entry_size = 0;
  bool is_loaded = false;  // Notes, unwind tables and what is there for debuggers are not.
  absl::string_view bytes;
  absl::string_view group;              // If it is a comdat.
  std::vector<Relocation> relocations;  // In order of offset.
};

struct ElfSymbol {
  enum class Kind : uint8_t { kUndefined, kCommon, kAbsolute, kInSection };

  absl::string_view name;  // Empty for a section's own symbol.
  Kind kind = Kind::kUndefined;
  uint8_t binding = elf::STB_LOCAL;
  uint8_t type = elf::STT_NOTYPE;
  uint32_t section = 0;
  uint64_t value = 0;  // For a common symbol, its alignment.
  uint64_t size = 0;
};

struct ElfObject {
  std::string name;
  std::vector<ElfSection> sections;
  std::vector<ElfSymbol> symbols;  // The first is the absolute address 0.
};

// The result points into `bytes`.
absl::StatusOr<ElfObject> ReadElfObject(const Target& target, const std::string& bytes);

}  // namespace chaindag::image

#endif  // CHAINDAG_IMAGE_ELF_OBJECT_H_
