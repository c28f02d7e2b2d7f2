// A section of range lists, or of location lists. Both kinds list stretches of code.
//
// Where it can, a list names its function once, and gives each stretch as two distances from there,
// which need no relocation. Where the linker may shorten the code, it gives two addresses.
//
// In DWARF 5 an entry names a list by its number, and a list names its function by a number in
// .debug_addr. So a function costs one relocation, however many lists it has.

#ifndef CHAINDAG_EMIT_DWARF_LISTS_H_
#define CHAINDAG_EMIT_DWARF_LISTS_H_

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "chaindag/emit/streamer.h"
#include "data_buffer.h"
#include "dwarf/format.h"
#include "dwarf/unit.h"
#include "sections.h"

namespace chaindag::dwarf {

// A label, or the byte before it.
struct CodePoint {
  Label label;
  int32_t addend = 0;
};

class AddressTable {
 public:
  AddressTable(const Format& format, Streamer& out) : format_(format), out_(out) {}

  // `label` is from Streamer::NewLabel.
  uint32_t NumberOf(Label label);
  // Appends the section, if it has any address, and tells the unit of it.
  void Finish(SectionSwitcher& sections, Unit& unit);

 private:
  const Format& format_;
  Streamer& out_;
  std::vector<Label> labels_;
  absl::flat_hash_map<uint32_t, uint32_t> numbers_;
};

class Lists {
 public:
  enum class Of : uint8_t { kRanges, kLocations };

  Lists(Of kind, const Format& format, AddressTable& addresses, Streamer& out)
      : kind_(kind), format_(format), addresses_(addresses), out_(out), data_(format.big_endian) {}

  List Begin();
  // For the stretches that follow. If there is a `base`, no linker changes the distances from it.
  void SetBase(Label base);
  // Only a location list has expressions.
  void Add(CodePoint begin, CodePoint end, absl::string_view expression = "");
  void End();

  // Appends the section, if it has any list, and tells the unit of it.
  void Finish(SectionSwitcher& sections, Unit& unit);

 private:
  const Of kind_;
  const Format& format_;
  AddressTable& addresses_;
  Streamer& out_;
  DataBuffer data_;
  std::vector<Label> starts_;
  Label base_;
};

}  // namespace chaindag::dwarf

#endif  // CHAINDAG_EMIT_DWARF_LISTS_H_
