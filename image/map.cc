// The map of an image: its sections, and then its symbols, each in order of address.

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "placement.h"

namespace chaindag::image {
namespace {

struct Row {
  uint64_t address = 0;
  uint64_t size = 0;
  absl::string_view name;
  absl::string_view origin;
};

std::vector<Row> SymbolsOf(const std::vector<ElfObject>& objects, const SymbolTable& table,
                           const Placement& placement) {
  std::vector<Row> rows;
  std::map<absl::string_view, uint64_t> provided;
  for (uint32_t number = 0; number < objects.size(); ++number) {
    const ElfObject& object = objects[number];
    for (const ElfSymbol& symbol : object.symbols) {
      if (symbol.name.empty() || symbol.type == elf::STT_FILE) continue;
      const auto winner = table.find(symbol.name);
      if (symbol.binding != elf::STB_LOCAL && winner == table.end()) {
        const auto own = placement.symbols.find(std::string(symbol.name));
        if (own != placement.symbols.end()) provided.insert({symbol.name, own->second});
      } else if (symbol.binding != elf::STB_LOCAL && winner->second.object != number) {
        continue;
      } else if (symbol.kind == ElfSymbol::Kind::kAbsolute) {
        rows.push_back({symbol.value, symbol.size, symbol.name, object.name});
      } else if (symbol.kind == ElfSymbol::Kind::kInSection &&
                 object.sections[symbol.section].is_loaded) {
        rows.push_back({placement.addresses[number][symbol.section] + symbol.value, symbol.size,
                        symbol.name, object.name});
      }
    }
  }
  for (const auto& [name, address] : provided) rows.push_back({address, 0, name, "the linker"});
  std::ranges::sort(rows, {}, [](const Row& row) {
    return std::tie(row.address, row.size, row.name, row.origin);
  });
  return rows;
}

}  // namespace

std::string WriteMap(const std::vector<ElfObject>& objects, const SymbolTable& table,
                     const Placement& placement) {
  std::vector<OutputSection> sections = placement.sections;
  std::ranges::sort(sections, {},
                    [](const OutputSection& each) { return std::pair(each.address, each.kind); });
  std::string map = "Address       Size  Section\n";
  for (const OutputSection& section : sections) {
    if (section.size == 0) continue;
    absl::StrAppendFormat(&map, "%08x  %8d  %s", section.address, section.size, section.name);
    if (section.load_address != section.address)
      absl::StrAppendFormat(&map, ", loaded at %08x", section.load_address);
    map += '\n';
    for (const auto& [number, index] : section.inputs) {
      const ElfSection& input = objects[number].sections[index];
      if (input.size == 0) continue;
      absl::StrAppendFormat(&map, "%08x  %8d    %s of %s\n", placement.addresses[number][index],
                            input.size, input.name, objects[number].name);
    }
  }
  map += "\nAddress       Size  Symbol\n";
  for (const Row& row : SymbolsOf(objects, table, placement))
    absl::StrAppendFormat(&map, "%08x  %8d  %-24s %s\n", row.address, row.size, row.name,
                          row.origin);
  return map;
}

}  // namespace chaindag::image
