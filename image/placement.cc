#include "placement.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "chaindag/dag/status.h"
#include "chaindag/object/described.h"
#include "llvm/Support/MathExtras.h"

namespace chaindag::image {
namespace {

using Kind = OutputSection::Kind;
using DataLoad = ImageLayout::DataLoad;

// Start-up code calls the functions that these list.
constexpr absl::string_view kLists[] = {".preinit_array", ".init_array", ".fini_array", ".ctors",
                                        ".dtors"};
constexpr absl::string_view kFamilies[] = {".text", ".rodata", ".data", ".bss", ".noinit"};
// How the names of sections start that are for tools, and not for the machine.
constexpr absl::string_view kForTools[] = {".debug",       ".zdebug",       ".stab",    ".comment",
                                           ".note",        ".gnu",          ".GCC.",    ".llvm",
                                           ".stack_sizes", ".pseudo_probe", ".eh_frame"};
// An image is built in memory.
constexpr uint64_t kMostBytes = uint64_t{1} << 30;

bool IsOfFamily(absl::string_view name, absl::string_view family) {
  return absl::ConsumePrefix(&name, family) && (name.empty() || name[0] == '.');
}

// The error is a cause that follows the section's place.
absl::Status CheckSection(const ElfSection& section) {
  const auto starts_name = [&](absl::string_view start) {
    return absl::StartsWith(section.name, start);
  };
  if ((section.flags & elf::SHF_ALLOC) == 0 && section.size != 0 &&
      (section.type == elf::SHT_PROGBITS || section.is_zeros()) &&
      std::ranges::none_of(kForTools, starts_name)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the section lacks the flag \"a\", so no image would hold it; write `.section ",
        section.name, ",\"a\"` for constants, \"ax\" for code or \"aw\" for variables"));
  }
  if (!section.is_loaded) return absl::OkStatus();
  if ((section.flags & elf::SHF_TLS) != 0)
    return absl::UnimplementedError("an image has no thread-local storage");
  if (IsOfFamily(section.name, ".noinit") &&
      (section.bytes.find_first_not_of('\0') != absl::string_view::npos ||
       !section.relocations.empty()))
    return absl::InvalidArgumentError("nothing initialises this section, so it can hold no values");
  return absl::OkStatus();
}

Kind KindOf(const ElfSection& section) {
  if (IsOfFamily(section.name, ".noinit")) return Kind::kUninitialized;
  if (section.is_code()) return Kind::kCode;
  if (section.is_zeros()) return Kind::kZeros;
  return (section.flags & elf::SHF_WRITE) != 0 ? Kind::kData : Kind::kConstants;
}

// Of a section that holds both. Nothing for code and variables, which lie in different memories.
std::optional<Kind> Joined(Kind a, Kind b) {
  if (a == b) return a;
  if (std::min(a, b) != Kind::kCode) return Kind::kData;
  return std::max(a, b) == Kind::kConstants ? std::optional(Kind::kCode) : std::nullopt;
}

// It stays at the greatest number, which no memory reaches, instead of wrapping round.
uint64_t Sum(uint64_t a, uint64_t b) { return llvm::SaturatingAdd(a, b); }
uint64_t Aligned(uint64_t address, uint64_t align) { return Sum(address, -address & (align - 1)); }

// A range of addresses that something takes.
struct Extent {
  std::string name;
  bool is_in_data = false;
  uint64_t begin = 0;
  uint64_t end = 0;
  std::optional<ImageLayout::Memory> memory;  // That it must lie within.
};

absl::Status Overlap(const Extent& a, const Extent& b) {
  return absl::InvalidArgumentError(
      absl::StrFormat("%s, from %#x to %#x, overlaps %s, from %#x to %#x", a.name, a.begin, a.end,
                      b.name, b.begin, b.end));
}

class Placer {
 public:
  Placer(const ObjectTarget& machine, const std::vector<ElfObject>& objects,
         const ImageLayout& layout)
      : machine_(machine),
        objects_(objects),
        layout_(layout),
        word_(machine.target.pointer_type().bytes()) {}

  absl::StatusOr<Placement> Run() {
    CHAINDAG_RETURN_IF_ERROR(FindKinds());
    Gather();
    CHAINDAG_RETURN_IF_ERROR(CheckLayout());
    for (OutputSection& section : placed_.sections) {
      if (!section.is_placed) continue;
      const uint64_t address = layout_.sections.at(std::string(section.name));
      Place(section, address, std::nullopt);
      if (section.address == address) continue;
      return absl::InvalidArgumentError(absl::StrFormat(
          "%s cannot lie at %#x: its alignment needs %#x", section.name, address, section.address));
    }
    uint64_t end = layout_.code.address;
    for (OutputSection& section : placed_.sections) {
      if (!section.is_placed && !section.is_in_data) end = Place(section, end, layout_.code);
    }
    PlaceData(end);
    DefineBounds();
    CHAINDAG_RETURN_IF_ERROR(CheckExtents());
    CHAINDAG_RETURN_IF_ERROR(CheckStartUpRange("data", "the data that start-up code copies"));
    CHAINDAG_RETURN_IF_ERROR(CheckStartUpRange("bss", "what start-up code clears"));
    return std::move(placed_);
  }

 private:
  const ElfSection& SectionOf(InputSection input) const {
    return objects_[input.object].sections[input.section];
  }

  // Sections of one name are of one kind, whatever each input says.
  absl::Status FindKinds() {
    for (const ElfObject& object : objects_) {
      for (uint32_t index = 0; index < object.sections.size(); ++index) {
        const ElfSection& section = object.sections[index];
        const auto refuse = [&](absl::StatusCode code, absl::string_view cause) {
          return absl::Status(code, absl::StrCat(DescribePlace(object, index, 0), ": ", cause));
        };
        if (const absl::Status status = CheckSection(section); !status.ok())
          return refuse(status.code(), status.message());
        if (!section.is_loaded || section.size == 0) continue;
        Kind& kind = kinds_.try_emplace(section.name, KindOf(section)).first->second;
        const std::optional<Kind> joined = Joined(kind, KindOf(section));
        if (!joined)
          return refuse(absl::StatusCode::kInvalidArgument,
                        "sections of this name hold both code and variables");
        kind = *joined;
      }
    }
    return absl::OkStatus();
  }

  // The output section that it belongs to, without inputs.
  OutputSection HomeOf(const ElfSection& section) const {
    const auto known = kinds_.find(section.name);
    OutputSection home = {section.name, known != kinds_.end() ? known->second : KindOf(section)};
    const auto is_placed = [&] { return layout_.sections.contains(std::string(home.name)); };
    for (const absl::string_view family : kFamilies) {
      if (!is_placed() && IsOfFamily(section.name, family)) home.name = family;
    }
    for (const absl::string_view list : kLists) {
      if (IsOfFamily(section.name, list)) home = {list, Kind::kConstants};
    }
    // The constants of another address space stay with the code, as tables in flash do.
    const auto holds = [&](const AddressSpaceDesc& space) {
      return !space.section.empty() && IsOfFamily(section.name, space.section);
    };
    home.is_placed = is_placed();
    home.is_in_data = home.kind >= Kind::kData ||
                      (home.kind == Kind::kConstants && layout_.separate_data &&
                       std::ranges::none_of(machine_.target.tables().address_spaces, holds));
    return home;
  }

  void Gather() {
    std::map<std::tuple<absl::string_view, Kind, bool>, size_t> by_name;
    for (const ElfObject& object : objects_) placed_.addresses.emplace_back(object.sections.size());
    // Every object has a .text, and an empty one must not decide what comes first.
    for (const bool takes_empty : {false, true}) {
      for (uint32_t object = 0; object < objects_.size(); ++object) {
        for (uint32_t index = 0; index < objects_[object].sections.size(); ++index) {
          const ElfSection& section = SectionOf({object, index});
          if (!section.is_loaded || (section.size == 0 && !takes_empty)) continue;
          const OutputSection home = HomeOf(section);
          const auto [entry, is_new] =
              by_name.try_emplace({home.name, home.kind, home.is_in_data}, placed_.sections.size());
          if (is_new) placed_.sections.push_back(home);
          if (takes_empty) placed_.sections[entry->second].inputs.push_back({object, index});
        }
      }
    }
    std::ranges::sort(placed_.sections, {}, [&](const OutputSection& each) {
      return std::pair(each.kind, by_name.at({each.name, each.kind, each.is_in_data}));
    });
    for (OutputSection& section : placed_.sections) {
      if (std::ranges::count(kLists, section.name) != 0) SortByPriority(section);
    }
  }

  // An entry without a number runs last. .ctors and .dtors lie the other way round.
  void SortByPriority(OutputSection& list) const {
    const auto priority_of = [&](InputSection input) {
      int64_t number = 0;
      if (absl::SimpleAtoi(absl::StripPrefix(SectionOf(input).name.substr(list.name.size()), "."),
                           &number))
        return number;
      return list.name == ".ctors" || list.name == ".dtors" ? int64_t{-1} : INT64_MAX;
    };
    std::ranges::sort(list.inputs, {}, [&](InputSection input) {
      return std::tuple(priority_of(input), input.object, input.section);
    });
  }

  absl::Status CheckLayout() const {
    const auto refuse = absl::InvalidArgumentError;
    for (const auto& [name, address] : layout_.sections) {
      for (const absl::string_view list : kLists) {
        if (name != list && IsOfFamily(name, list))
          return refuse(absl::StrCat(name, " is part of the list ", list,
                                     ", which can be placed only as a whole"));
      }
      if (std::ranges::count(placed_.sections, name, &OutputSection::name) != 1)
        return refuse(absl::StrCat("there is no one section ", name, " to place"));
    }
    if (layout_.code.address % object::InstructionAlignment(machine_) != 0)
      return refuse(absl::StrCat("the code's address must be a multiple of ",
                                 object::InstructionAlignment(machine_)));
    if (layout_.data_load == DataLoad::kAfterCode && !layout_.data && !layout_.separate_data)
      return refuse("data that is loaded after the code needs an address of its own to run at");
    const bool has_load_address = layout_.data_load == DataLoad::kAtAddress;
    if (has_load_address && layout_.data_load_address % word_ != 0)
      return refuse(absl::StrCat("the data's load address must be a multiple of ", word_));
    if (!layout_.separate_data) return absl::OkStatus();
    if (has_load_address && layout_.data_load_address < layout_.code.address)
      return refuse("the data's load address lies before the code's memory");
    if (!layout_.data) return refuse("a separate data memory needs an address");
    for (const OutputSection& section : placed_.sections) {
      const bool is_empty = std::ranges::all_of(
          section.inputs, [&](InputSection input) { return SectionOf(input).size == 0; });
      if (is_empty || !section.is_in_data || !section.has_bytes() ||
          layout_.data_load == DataLoad::kOwnImage ||
          (layout_.data_load != DataLoad::kInPlace && !section.is_placed))
        continue;
      return refuse(absl::StrCat("the image is of the code's memory, so ", section.name,
                                 " needs a load address there, or an image of its own"));
    }
    return absl::OkStatus();
  }

  // Returns where it ends.
  uint64_t Place(OutputSection& section, uint64_t address,
                 std::optional<ImageLayout::Memory> memory) {
    const uint64_t least = section.kind == Kind::kCode ? object::InstructionAlignment(machine_) : 1;
    for (const InputSection& input : section.inputs) {
      address = Aligned(address, std::max(SectionOf(input).align, least));
      if (&input == &section.inputs.front()) section.address = section.load_address = address;
      placed_.addresses[input.object][input.section] = address;
      address = Sum(address, SectionOf(input).size);
    }
    section.size = address - section.address;
    extents_.push_back(
        {std::string(section.name), section.is_in_data, section.address, address, memory});
    return address;
  }

  // Start-up code may copy and clear a word at a time.
  void PlaceData(uint64_t code_end) {
    const ImageLayout::Memory memory = layout_.data.value_or(layout_.code);
    uint64_t address = layout_.data ? memory.address : code_end;
    const auto mark = [&](const char* name) {
      return placed_.symbols[name] = address = Aligned(address, word_);
    };
    const auto place = [&](Kind first, Kind last) {
      for (OutputSection& section : placed_.sections) {
        if (section.is_in_data && !section.is_placed && section.kind >= first &&
            section.kind <= last)
          address = Place(section, address, memory);
      }
    };
    const uint64_t start = mark("__data_start");
    place(Kind::kConstants, Kind::kData);
    const uint64_t size = mark("__data_end") - start;
    mark("__bss_start");
    place(Kind::kZeros, Kind::kZeros);
    mark("__bss_end");
    place(Kind::kUninitialized, Kind::kUninitialized);
    mark("__heap_start");
    if (memory.size) placed_.symbols["__stack_top"] = memory.address + *memory.size;

    const bool follows_code = layout_.data_load == DataLoad::kAfterCode;
    uint64_t& load = placed_.symbols["__data_load"] = start;
    if (!follows_code && layout_.data_load != DataLoad::kAtAddress) return;
    load = follows_code ? Aligned(code_end, word_) : layout_.data_load_address;
    if (load == start && !layout_.separate_data) return;
    for (OutputSection& section : placed_.sections) {
      if (section.is_in_data && !section.is_placed && section.has_bytes())
        section.load_address += load - start;
    }
    extents_.push_back(
        {"the first values of data", false, load, Sum(load, size),
         follows_code || layout_.separate_data ? std::optional(layout_.code) : std::nullopt});
  }

  void DefineBounds() {
    const auto define = [&](const std::string& start, const std::string& end,
                            const OutputSection& section) {
      placed_.symbols[start] = section.address;
      placed_.symbols[end] = section.address + section.size;
    };
    for (const absl::string_view list : kLists) {
      const auto found = std::ranges::find(placed_.sections, list, &OutputSection::name);
      define(absl::StrCat("__", list.substr(1), "_start"),
             absl::StrCat("__", list.substr(1), "_end"),
             found != placed_.sections.end() ? *found : OutputSection());
    }
    for (const OutputSection& section : placed_.sections) {
      if (std::ranges::all_of(section.name,
                              [](char c) { return absl::ascii_isalnum(c) || c == '_'; }))
        define(absl::StrCat("__start_", section.name), absl::StrCat("__stop_", section.name),
               section);
    }
  }

  // The address after the last that the extent may take.
  uint64_t LimitOf(const Extent& extent) const {
    const uint64_t unit = extent.is_in_data ? 1 : machine_.syntax.CodeWordSize();
    const uint64_t limit = word_ < sizeof(uint64_t) ? unit << 8 * word_ : UINT64_MAX - 1;
    if (!extent.memory || !extent.memory->size) return limit;
    return std::min(limit, Sum(extent.memory->address, *extent.memory->size));
  }

  absl::Status CheckFits(const Extent& extent) const {
    const uint64_t limit = LimitOf(extent);
    if (extent.end <= limit) return absl::OkStatus();
    return absl::OutOfRangeError(
        absl::StrFormat("the image is too large: %s, from %#x to %#x, goes %d bytes past the "
                        "end of memory at %#x%s",
                        extent.name, extent.begin, extent.end, extent.end - limit, limit,
                        FirstPast(extent.name, limit)));
  }

  // Start-up code writes to the whole range, with the padding between and after its sections.
  absl::Status CheckStartUpRange(absl::string_view symbol, const char* name) const {
    const Extent range = {name, true, placed_.symbols.at(absl::StrCat("__", symbol, "_start")),
                          placed_.symbols.at(absl::StrCat("__", symbol, "_end")),
                          layout_.data.value_or(layout_.code)};
    if (range.begin == range.end) return absl::OkStatus();
    for (const Extent& other : extents_) {
      // What is in the data's memory and not placed belongs there.
      const bool may_intrude = other.is_in_data ? !other.memory : !layout_.separate_data;
      if (may_intrude && other.begin < range.end && range.begin < other.end)
        return Overlap(other, range);
    }
    return CheckFits(range);
  }

  absl::Status CheckExtents() {
    std::erase_if(extents_, [](const Extent& extent) {
      return extent.begin == extent.end && extent.end != UINT64_MAX;
    });
    for (const Extent& extent : extents_) CHAINDAG_RETURN_IF_ERROR(CheckFits(extent));
    const auto memory_of = [&](const Extent& extent) {
      return layout_.separate_data && extent.is_in_data;
    };
    std::ranges::sort(extents_, {}, [&](const Extent& extent) {
      return std::tuple(memory_of(extent), extent.begin, extent.end);
    });
    for (size_t i = 1; i < extents_.size(); ++i) {
      const Extent& a = extents_[i - 1];
      const Extent& b = extents_[i];
      if (memory_of(a) == memory_of(b) && a.end > b.begin) return Overlap(a, b);
    }
    for (const OutputSection& section : placed_.sections) {
      if (section.has_bytes() && section.size > kMostBytes)
        return absl::OutOfRangeError(absl::StrCat("the image is too large: ", section.name,
                                                  " has over ", kMostBytes, " bytes"));
    }
    return absl::OkStatus();
  }

  // What is the first thing in the section not to fit.
  std::string FirstPast(absl::string_view name, uint64_t limit) const {
    const auto section = std::ranges::find(placed_.sections, name, &OutputSection::name);
    if (section == placed_.sections.end()) return "";
    for (const InputSection& input : section->inputs) {
      const uint64_t start = placed_.addresses[input.object][input.section];
      if (SectionOf(input).size != 0 && Sum(start, SectionOf(input).size) > limit)
        return "; it is full in " +
               DescribePlace(objects_[input.object], input.section, limit - std::min(start, limit));
    }
    return "";
  }

  const ObjectTarget& machine_;
  const std::vector<ElfObject>& objects_;
  const ImageLayout& layout_;
  const uint64_t word_;
  std::map<absl::string_view, Kind> kinds_;
  Placement placed_;
  std::vector<Extent> extents_;
};

}  // namespace

absl::StatusOr<Placement> PlaceSections(const ObjectTarget& machine,
                                        const std::vector<ElfObject>& objects,
                                        const ImageLayout& layout) {
  return Placer(machine, objects, layout).Run();
}

}  // namespace chaindag::image
