#include "elf_object.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "llvm/Object/ELF.h"

namespace chaindag::image {
namespace {

template <typename Layout>
class Reader {
 public:
  using File = llvm::object::ELFFile<Layout>;
  using Header = typename Layout::Shdr;

  Reader(const Target& target, File file) : target_(target), file_(std::move(file)) {}

  absl::StatusOr<ElfObject> Run() {
    if (file_.getHeader().e_type != elf::ET_REL) Fail("it is linked already");
    if (file_.getHeader().e_machine != target_.properties().elf_machine)
      Fail(absl::StrCat("it is for another machine than ", target_.tables().name));
    headers_ = Get(file_.sections());
    for (const Header& header : headers_) ReadSection(header);
    for (const Header& header : headers_) {
      if (header.sh_type == elf::SHT_SYMTAB) ReadSymbols(header);
    }
    for (const Header& header : headers_) {
      if (header.sh_type == elf::SHT_GROUP) ReadGroup(header);
      if (header.sh_type == elf::SHT_RELA) ReadRelocations(header);
      if (header.sh_type == elf::SHT_REL || header.sh_type == elf::SHT_CREL)
        Fail("it has relocations in another form than RELA");
    }
    if (!status_.ok()) return status_;
    return std::move(object_);
  }

 private:
  void Fail(absl::string_view cause) { status_.Update(absl::InvalidArgumentError(cause)); }
  bool Check(bool holds, absl::string_view what) {
    if (!holds) Fail(absl::StrCat("it is damaged: ", what, " is out of range"));
    return holds;
  }
  template <typename T>
  T Get(llvm::Expected<T> result) {
    if (result) return std::move(*result);
    Fail("it is damaged: " + llvm::toString(result.takeError()));
    return {};
  }
  absl::string_view Name(llvm::Expected<llvm::StringRef> result) {
    const llvm::StringRef name = Get(std::move(result));
    if (llvm::any_of(name, absl::ascii_iscntrl)) Fail("a name in it has a control character");
    return {name.data(), name.size()};
  }

  void ReadSection(const Header& header) {
    ElfSection& section = object_.sections.emplace_back(
        ElfSection{Name(file_.getSectionName(header)), header.sh_type, header.sh_flags,
                   header.sh_size, std::max<uint64_t>(header.sh_addralign, 1), header.sh_entsize});
    section.is_loaded = (section.flags & elf::SHF_ALLOC) != 0 && section.type != elf::SHT_NOTE &&
                        section.name != ".eh_frame";
    Check(std::has_single_bit(section.align), "an alignment");
    if (!section.is_loaded || section.is_zeros()) return;
    const llvm::ArrayRef<uint8_t> bytes = Get(file_.getSectionContents(header));
    section.bytes = {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }

  void ReadSymbols(const Header& table) {
    const llvm::StringRef names = Get(file_.getStringTableForSymtab(table));
    for (const typename Layout::Sym& entry : Get(file_.symbols(&table))) {
      ElfSymbol symbol = {Name(entry.getName(names)),
                          ElfSymbol::Kind::kInSection,
                          entry.getBinding(),
                          entry.getType(),
                          entry.st_shndx,
                          entry.st_value,
                          entry.st_size};
      if (entry.isAbsolute() || object_.symbols.empty()) {
        symbol.kind = ElfSymbol::Kind::kAbsolute;
        if (target_.pointer_type().bits() < 32) symbol.value = static_cast<int32_t>(symbol.value);
      } else if (entry.isUndefined()) {
        symbol.kind = ElfSymbol::Kind::kUndefined;
      } else if (entry.isCommon()) {
        symbol.kind = ElfSymbol::Kind::kCommon;
        Check(std::has_single_bit(symbol.value), "an alignment");
      } else if (entry.st_shndx == elf::SHN_XINDEX) {
        Fail("it has more sections than the linker takes");
      } else {
        Check(symbol.section < headers_.size(), "a symbol's section");
      }
      object_.symbols.push_back(symbol);
    }
  }

  void ReadGroup(const Header& header) {
    const auto words = Get(file_.template getSectionContentsAsArray<typename Layout::Word>(header));
    if (words.empty() || (words[0] & elf::GRP_COMDAT) == 0) return;
    if (!Check(header.sh_info < object_.symbols.size(), "a group's symbol") || !status_.ok())
      return;
    const ElfSymbol& key = object_.symbols[header.sh_info];
    const bool is_section = key.name.empty() && key.kind == ElfSymbol::Kind::kInSection;
    for (const uint32_t member : words.drop_front()) {
      if (Check(member < headers_.size(), "a group's section"))
        object_.sections[member].group = is_section ? object_.sections[key.section].name : key.name;
    }
  }

  void ReadRelocations(const Header& header) {
    if (!Check(header.sh_info < headers_.size(), "a relocation's section")) return;
    ElfSection& section = object_.sections[header.sh_info];
    if (!section.is_loaded) return;
    const absl::Span<const FixupDesc> fixups = target_.tables().fixups;
    for (const typename Layout::Rela& entry : Get(file_.relas(header))) {
      const uint32_t type = entry.getType(/*isMips64EL=*/false);
      if (type == 0) continue;
      const auto* fixup = std::ranges::min_element(fixups, {}, [&](const FixupDesc& each) {
        return std::pair(each.relocation != type, each.size);
      });
      if (fixup->relocation != type)
        return Fail(absl::StrCat("it has a relocation of type ", type, ", which no Fixup has"));
      const Relocation relocation = {entry.r_offset, static_cast<FixupId>(fixup - fixups.begin()),
                                     entry.getSymbol(/*isMips64EL=*/false), entry.r_addend};
      Check(relocation.symbol < object_.symbols.size(), "a relocation's symbol");
      Check(relocation.offset < section.bytes.size() &&
                fixup->size <= section.bytes.size() - relocation.offset,
            "a relocation's offset");
      section.relocations.push_back(relocation);
    }
    std::ranges::sort(section.relocations, {},
                      [](const Relocation& each) { return std::pair(each.offset, each.fixup); });
  }

  const Target& target_;
  const File file_;
  llvm::ArrayRef<Header> headers_;
  ElfObject object_;
  absl::Status status_;
};

template <typename Layout>
absl::StatusOr<ElfObject> Read(const Target& target, const std::string& bytes) {
  auto file = llvm::object::ELFFile<Layout>::create(bytes);
  if (!file)
    return absl::InvalidArgumentError("it is damaged: " + llvm::toString(file.takeError()));
  return Reader<Layout>(target, *file).Run();
}

}  // namespace

absl::StatusOr<ElfObject> ReadElfObject(const Target& target, const std::string& bytes) {
  if (!absl::StartsWith(bytes, elf::ElfMagic))
    return absl::InvalidArgumentError("it is not an ELF object");
  const bool is_wide = target.pointer_type().bits() > 32;
  const bool is_big = target.properties().big_endian;
  const auto [width, order] = llvm::object::getElfArchType(bytes);
  if (width != (is_wide ? elf::ELFCLASS64 : elf::ELFCLASS32) ||
      order != (is_big ? elf::ELFDATA2MSB : elf::ELFDATA2LSB))
    return absl::InvalidArgumentError(
        absl::StrCat("it is for another machine than ", target.tables().name));
  using namespace llvm::object;  // NOLINT(google-build-using-namespace)
  if (is_wide) return is_big ? Read<ELF64BE>(target, bytes) : Read<ELF64LE>(target, bytes);
  return is_big ? Read<ELF32BE>(target, bytes) : Read<ELF32LE>(target, bytes);
}

}  // namespace chaindag::image
