#include "object_checks.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Object/ELF.h"

namespace chaindag::jit {
namespace {

namespace elf = llvm::ELF;
using File = llvm::object::ELF64LEFile;

// Start-up code runs these in a program. Compilers now use .init_array and .fini_array instead.
constexpr llvm::StringLiteral kUnrunSections[] = {".ctors", ".dtors", ".init", ".fini",
                                                  ".preinit_array"};

absl::Status Damaged(llvm::Error error) {
  return absl::InvalidArgumentError(
      absl::StrCat("the object is damaged: ", llvm::toString(std::move(error))));
}

absl::Status Unsupported(const llvm::Twine& what) {
  return absl::UnimplementedError((what + ", which the JIT does not support").str());
}

absl::Status CheckHeader(const File::Elf_Ehdr& header) {
  const uint16_t machine = header.getDataEncoding() == elf::ELFDATA2MSB
                               ? llvm::byteswap<uint16_t>(header.e_machine)
                               : uint16_t{header.e_machine};
  if (machine != elf::EM_X86_64 || header.getFileClass() != elf::ELFCLASS64) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the object is for ", header.getFileClass() == elf::ELFCLASS64 ? "64" : "32", "-bit ",
        elf::convertEMachineToArchName(machine).str(), ", but this process runs 64-bit x86_64"));
  }
  if (header.e_type != elf::ET_REL) {
    return absl::InvalidArgumentError(
        "this is a linked program or library, expected a relocatable object");
  }
  return absl::OkStatus();
}

absl::Status CheckSymbols(const File& file, const File::Elf_Shdr& table) {
  auto names = file.getStringTableForSymtab(table);
  if (!names) return Damaged(names.takeError());
  auto symbols = file.symbols(&table);
  if (!symbols) return Damaged(symbols.takeError());
  for (const File::Elf_Sym& symbol : *symbols) {
    const bool is_thread_local = symbol.getType() == elf::STT_TLS;
    if (!is_thread_local && symbol.getType() != elf::STT_GNU_IFUNC) continue;
    auto name = symbol.getName(*names);
    if (!name) return Damaged(name.takeError());
    return Unsupported("@" + *name + (is_thread_local ? " is thread-local" : " is an ifunc"));
  }
  return absl::OkStatus();
}

absl::Status CheckSection(const File& file, const File::Elf_Shdr& section) {
  if (section.sh_type == elf::SHT_SYMTAB) return CheckSymbols(file, section);
  if ((section.sh_flags & elf::SHF_ALLOC) == 0) return absl::OkStatus();
  auto name = file.getSectionName(section);
  if (!name) return Damaged(name.takeError());
  if ((section.sh_flags & elf::SHF_WRITE) != 0 && (section.sh_flags & elf::SHF_EXECINSTR) != 0)
    return Unsupported("the section " + *name + " is both writable and executable");
  const bool is_data = (section.sh_flags & elf::SHF_EXECINSTR) == 0;
  const bool only_looks_so =
      is_data && (name->starts_with(".init.") || name->starts_with(".fini."));
  if (llvm::is_contained(kUnrunSections, name->take_front(name->find('.', 1))) && !only_looks_so)
    return Unsupported("the object has start-up or exit code in " + *name);
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckObject(llvm::StringRef object) {
  if (!object.starts_with(elf::ElfMagic))
    return absl::InvalidArgumentError("this is not an ELF object");
  auto file = File::create(object);
  if (!file) return Damaged(file.takeError());
  CHAINDAG_RETURN_IF_ERROR(CheckHeader(file->getHeader()));
  auto sections = file->sections();
  if (!sections) return Damaged(sections.takeError());
  for (const File::Elf_Shdr& section : *sections)
    CHAINDAG_RETURN_IF_ERROR(CheckSection(*file, section));
  return absl::OkStatus();
}

}  // namespace chaindag::jit
