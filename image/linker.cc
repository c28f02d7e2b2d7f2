#include "chaindag/image/linker.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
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
    CHAINDAG_RETURN_IF_ERROR(CheckDefined());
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
  // The error has a line for each symbol that has no address, with its first use.
  absl::Status CheckDefined() const {
    std::set<std::string> names;
    std::vector<std::string> lines;
    for (const OutputSection& section : placement_.sections) {
      for (const auto& [number, index] : section.inputs) {
        const ElfObject& object = objects_[number];
        for (const Relocation& relocation : object.sections[index].relocations) {
          const absl::Status found = AddressOf({number, relocation.symbol}).status();
          if (found.ok() || !names.insert(NameOf(object, relocation)).second) continue;
          lines.push_back(absl::StrCat(DescribePlace(object, index, relocation.offset), ": ",
                                       NameOf(object, relocation), " ", found.message()));
        }
      }
    }
    return lines.empty() ? absl::OkStatus() : absl::NotFoundError(absl::StrJoin(lines, "\n"));
  }

  // A file without addresses must begin where its memory does, whatever the alignment of the first
  // section there.
  static char* Room(Image& image, uint64_t memory_start, const OutputSection& section) {
    const uint64_t address = section.load_address;
    std::vector<ImageSegment>& segments = image.segments;
    if (segments.empty() && !section.is_placed && address >= memory_start &&
        address - memory_start < kWidestOpening && section.address == address)
      image.origin = memory_start;
    if (segments.empty() || address != segments.back().address + segments.back().bytes.size())
      segments.push_back({address});
    std::string& bytes = segments.back().bytes;
    bytes.resize(bytes.size() + section.size);
    return bytes.data() + bytes.size() - section.size;
  }

  // Sums of addresses wrap round. That holds for a distance, for a whole pointer, and for a field
  // that the machine extends by its sign, but not for any narrow number.
  bool MayWrap(const FixupDesc& fixup, uint64_t address, int64_t addend) const {
    const unsigned bits = machine_.target.pointer_type().bits();
    const bool is_whole = (fixup.max | fixup.zero_bits) >= MaskOf(bits) / 2;
    const bool is_signed = fixup.min < 0 && fixup.max + fixup.min < 0;
    return (fixup.is_relative || is_whole || is_signed) && address <= MaskOf(bits) &&
           llvm::isIntN(bits + 1, addend) && machine_.syntax.CodeWordSize() == 1;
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
      } else if (symbol->name == "__stack_top") {
        return absl::NotFoundError(
            "is not defined: give the variables' memory a size, with --data=ADDRESS,SIZE");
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
    const int64_t wrapped = llvm::SignExtend64(value, machine_.target.pointer_type().bits());
    if (!Reaches(fixup, value) && Reaches(fixup, wrapped) &&
        MayWrap(fixup, *address, relocation.addend))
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
