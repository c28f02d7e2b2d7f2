#include "symbol_table.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace chaindag::image {
namespace {

using Kind = ElfSymbol::Kind;

enum class Strength : uint8_t { kWeak, kCommon, kStrong };

Strength StrengthOf(const ElfSymbol& symbol) {
  if (symbol.kind == Kind::kCommon) return Strength::kCommon;
  return symbol.binding == elf::STB_WEAK ? Strength::kWeak : Strength::kStrong;
}

void DropRepeatedComdats(std::vector<ElfObject>& objects) {
  std::map<absl::string_view, const ElfObject*> owners;
  for (ElfObject& object : objects) {
    for (ElfSection& section : object.sections) {
      if (!section.group.empty() &&
          owners.try_emplace(section.group, &object).first->second != &object)
        section.is_loaded = false;
    }
  }
}

void AllocateCommon(ElfObject& object, ElfSymbol& symbol) {
  symbol.kind = Kind::kInSection;
  symbol.section = static_cast<uint32_t>(object.sections.size());
  object.sections.push_back({.name = ".bss",
                             .type = elf::SHT_NOBITS,
                             .flags = elf::SHF_ALLOC | elf::SHF_WRITE,
                             .size = symbol.size,
                             .align = std::exchange(symbol.value, 0),
                             .is_loaded = true});
}

}  // namespace

absl::StatusOr<SymbolTable> ResolveSymbols(std::vector<ElfObject>& objects) {
  DropRepeatedComdats(objects);
  SymbolTable table;
  for (uint32_t number = 0; number < objects.size(); ++number) {
    const ElfObject& object = objects[number];
    for (uint32_t index = 0; index < object.symbols.size(); ++index) {
      const ElfSymbol& symbol = object.symbols[index];
      if (symbol.binding == elf::STB_LOCAL || symbol.kind == Kind::kUndefined ||
          (symbol.kind == Kind::kInSection && !object.sections[symbol.section].is_loaded))
        continue;
      const auto [entry, is_new] = table.try_emplace(symbol.name, SymbolRef{number, index});
      if (is_new) continue;
      ElfSymbol& first = objects[entry->second.object].symbols[entry->second.symbol];
      if (StrengthOf(symbol) > StrengthOf(first)) {
        entry->second = {number, index};
      } else if (StrengthOf(symbol) == Strength::kStrong) {
        return absl::InvalidArgumentError(absl::StrCat("`", symbol.name, "` is defined twice: in ",
                                                       objects[entry->second.object].name,
                                                       " and in ", object.name));
      } else if (symbol.kind == Kind::kCommon && first.kind == Kind::kCommon) {
        first.size = std::max(first.size, symbol.size);
        first.value = std::max(first.value, symbol.value);
      }
    }
  }
  for (const auto& [name, place] : table) {
    ElfSymbol& symbol = objects[place.object].symbols[place.symbol];
    if (symbol.kind == Kind::kCommon) AllocateCommon(objects[place.object], symbol);
  }
  return table;
}

std::string DescribePlace(const ElfObject& object, uint32_t section, uint64_t offset) {
  const ElfSymbol* nearest = nullptr;
  for (const ElfSymbol& symbol : object.symbols) {
    if (symbol.kind == Kind::kInSection && symbol.section == section && !symbol.name.empty() &&
        symbol.value <= offset && (nearest == nullptr || symbol.value >= nearest->value))
      nearest = &symbol;
  }
  return absl::StrCat(object.name, ", at ", object.sections[section].name, "+0x", absl::Hex(offset),
                      nearest != nullptr ? absl::StrCat(" in `", nearest->name, "`") : "");
}

}  // namespace chaindag::image
