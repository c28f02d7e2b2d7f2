#include "chaindag/image/linker.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "chaindag/emit/code_bytes.h"
#include "chaindag/object/described.h"
#include "elf_object.h"
#include "llvm/Support/MathExtras.h"
#include "placement.h"
#include "symbol_table.h"

namespace chaindag {
namespace image {
namespace {

// A gap up to this wide is padding, and does not start a new segment.
constexpr uint64_t kWidestPadding = 64;
// A first section that lies further into the memory is in another, such as RAM.
constexpr uint64_t kWidestOpening = 0x10000;

// Fixups that share a type of relocation may differ in their sign, which an object does not say.
std::vector<FixupDesc> FixupsByRelocation(const ObjectTarget& machine) {
  std::vector<FixupDesc> fixups = object::FixupsOf(machine);
  for (const FixupDesc& fixup : fixups) {
    for (FixupDesc& other : fixups) {
      if (other.relocation != fixup.relocation) continue;
      other.min = std::min(other.min, fixup.min);
      other.max = std::max(other.max, fixup.max);
    }
  }
  return fixups;
}

// Whether only calls and branches have the fixup.
bool IsForBranches(const Target& target, const FixupDesc& fixup) {
  const TargetTables& tables = target.tables();
  const auto is_it = [&](FixupId id) { return tables.fixups[id].relocation == fixup.relocation; };
  bool is_used = false;
  for (size_t opcode = 0; opcode < tables.encodings.size(); ++opcode) {
    const InstrDesc& desc = tables.instructions[opcode];
    for (const FieldDesc& field : tables.encodings[opcode].fields) {
      if (std::ranges::none_of(field.fixups, is_it)) continue;
      if (!desc.is_call && !desc.is_terminator &&
          std::ranges::count(desc.operands, OperandDesc::Kind::kBlock, &OperandDesc::kind) == 0)
        return false;
      is_used = true;
    }
  }
  return is_used;
}

class Linker {
 public:
  Linker(const ObjectTarget& machine, const std::vector<ElfObject>& objects,
         const SymbolTable& table, const Placement& placement)
      : machine_(machine),
        fixups_(FixupsByRelocation(machine)),
        objects_(objects),
        table_(table),
        placement_(placement) {}

  absl::StatusOr<Program> Run(const ImageLayout& layout) const {
    Program program = {.map = WriteMap(objects_, table_, placement_)};
    std::vector<OutputSection> sections = placement_.sections;
    std::ranges::sort(sections, {}, &OutputSection::load_address);
    for (const OutputSection& section : sections) {
      if (!section.has_bytes() || section.size == 0) continue;
      const bool is_apart =
          section.is_in_data && layout.data_load == ImageLayout::DataLoad::kOwnImage;
      const ImageLayout::Memory& memory =
          is_apart ? layout.data.value_or(layout.code) : layout.code;
      char* bytes = Room(is_apart ? program.data_image : program.image, memory.address, section);
      for (const InputSection& input : section.inputs) {
        const uint64_t offset = placement_.addresses[input.object][input.section] - section.address;
        CHAINDAG_RETURN_IF_ERROR(Copy(input, bytes + offset));
      }
    }
    program.symbols = placement_.symbols;
    for (const auto& [name, symbol] : table_)
      program.symbols[std::string(name)] = AddressOf(symbol).value_or(0);
    return program;
  }

 private:
  // A file without addresses must begin where its memory does, whatever the alignment of the first
  // section there.
  static char* Room(Image& image, uint64_t memory_start, const OutputSection& section) {
    const uint64_t address = section.load_address;
    if (image.empty()) {
      const bool opens_memory = !section.is_placed && address >= memory_start &&
                                address - memory_start < kWidestOpening &&
                                section.address == address;
      image.push_back({opens_memory ? memory_start : address});
    } else if (address - image.back().address - image.back().bytes.size() > kWidestPadding) {
      image.push_back({address});
    }
    std::string& bytes = image.back().bytes;
    bytes.resize(address - image.back().address + section.size);
    return bytes.data() + bytes.size() - section.size;
  }

  // The error is a cause that follows the symbol's name.
  absl::StatusOr<uint64_t> AddressOf(SymbolRef place) const {
    const ElfSymbol* symbol = &objects_[place.object].symbols[place.symbol];
    if (symbol->binding != elf::STB_LOCAL) {
      if (const auto found = table_.find(symbol->name); found != table_.end()) {
        place = found->second;
        symbol = &objects_[place.object].symbols[place.symbol];
      } else if (const auto own = placement_.symbols.find(std::string(symbol->name));
                 own != placement_.symbols.end()) {
        // The end of the last memory is at 0 again.
        const unsigned bits = machine_.target.pointer_type().bits();
        return own->second - 1 == MaskOf(bits) && machine_.syntax.CodeWordSize() == 1 ? 0
                                                                                      : own->second;
      } else if (symbol->binding == elf::STB_WEAK) {
        return 0;
      }
    }
    if (symbol->kind == ElfSymbol::Kind::kAbsolute) return symbol->value;
    if (symbol->kind != ElfSymbol::Kind::kInSection) return absl::NotFoundError("is not defined");
    if (!objects_[place.object].sections[symbol->section].is_loaded)
      return absl::NotFoundError("lies in a section that is not in the image");
    return placement_.addresses[place.object][symbol->section] + symbol->value;
  }

  absl::Status Apply(const Relocation& relocation, InputSection input, char* bytes) const {
    const absl::StatusOr<uint64_t> address = AddressOf({input.object, relocation.symbol});
    if (!address.ok()) return address.status();
    const FixupDesc& fixup = fixups_[relocation.fixup];
    const uint64_t here = placement_.addresses[input.object][input.section] + relocation.offset;
    auto value =
        static_cast<int64_t>(*address + relocation.addend - (fixup.is_relative ? here : 0));
    // Sums of addresses wrap round.
    const unsigned bits = machine_.target.pointer_type().bits();
    const int64_t wrapped = llvm::SignExtend64(value, bits);
    if (!Reaches(fixup, value) && Reaches(fixup, wrapped) && *address <= MaskOf(bits) &&
        machine_.syntax.CodeWordSize() == 1)
      value = wrapped;
    // A program calls a weak function only if that is there, so such a call may lead anywhere.
    const ElfSymbol& symbol = objects_[input.object].symbols[relocation.symbol];
    if (!Reaches(fixup, value) && fixup.is_relative && symbol.binding == elf::STB_WEAK &&
        !table_.contains(symbol.name) && *address == 0 && IsForBranches(machine_.target, fixup))
      value = 0;
    return ApplyFixup(fixup, value, machine_.target.properties().big_endian,
                      bytes + relocation.offset);
  }

  absl::Status Copy(InputSection input, char* bytes) const {
    const ElfObject& object = objects_[input.object];
    const ElfSection& section = object.sections[input.section];
    std::ranges::copy(section.bytes, bytes);
    for (const Relocation& relocation : section.relocations) {
      const absl::Status applied = Apply(relocation, input, bytes);
      if (applied.ok()) continue;
      return {applied.code(),
              absl::StrCat(DescribePlace(object, input.section, relocation.offset), ": ",
                           NameOf(object, relocation), " ", applied.message())};
    }
    return absl::OkStatus();
  }

  // The assembler writes a local symbol as its section and an offset.
  static std::string NameOf(const ElfObject& object, const Relocation& relocation) {
    const ElfSymbol& symbol = object.symbols[relocation.symbol];
    if (!symbol.name.empty()) return absl::StrCat("`", symbol.name, "`");
    if (symbol.kind != ElfSymbol::Kind::kInSection)
      return absl::StrCat("the address 0x", absl::Hex(relocation.addend));
    for (const ElfSymbol& other : object.symbols) {
      if (!other.name.empty() && other.kind == symbol.kind && other.section == symbol.section &&
          std::cmp_equal(other.value, relocation.addend))
        return absl::StrCat("`", other.name, "`");
    }
    return absl::StrCat(object.sections[symbol.section].name, "+0x", absl::Hex(relocation.addend));
  }

  const ObjectTarget& machine_;
  const std::vector<FixupDesc> fixups_;
  const std::vector<ElfObject>& objects_;
  const SymbolTable& table_;
  const Placement& placement_;
};

}  // namespace
}  // namespace image

absl::Status CheckHasImages(const ObjectTarget& machine) {
  if (machine.assembler == nullptr) return object::CheckDescribed(machine);
  return absl::UnimplementedError(
      absl::StrCat(machine.target.tables().name,
                   " has the usual tools: link its objects with ld, make an image with objcopy, "
                   "and read them with objdump"));
}

absl::StatusOr<Program> Link(const ObjectTarget& machine, absl::Span<const ObjectFile> objects,
                             const ImageLayout& layout) {
  CHAINDAG_RETURN_IF_ERROR(CheckHasImages(machine));
  std::vector<image::ElfObject> read;
  for (const ObjectFile& file : objects) {
    absl::StatusOr<image::ElfObject> object = image::ReadElfObject(machine.target, file.bytes);
    if (!object.ok())
      return absl::InvalidArgumentError(absl::StrCat(file.name, ": ", object.status().message()));
    read.emplace_back(*std::move(object)).name = file.name;
  }
  const absl::StatusOr<image::SymbolTable> table = image::ResolveSymbols(read);
  if (!table.ok()) return table.status();
  const absl::StatusOr<image::Placement> placement = image::PlaceSections(machine, read, layout);
  if (!placement.ok()) return placement.status();
  return image::Linker(machine, read, *table, *placement).Run(layout);
}

}  // namespace chaindag
