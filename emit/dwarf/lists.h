// A section of range lists, or of location lists. Both kinds list stretches of code.
//
// Where it can, a list names its function once, and gives each stretch as two distances from there,
// which need no relocation. Where the linker may shorten the code, it gives two addresses.

#ifndef CHAINDAG_EMIT_DWARF_LISTS_H_
#define CHAINDAG_EMIT_DWARF_LISTS_H_

#include "chaindag/emit/streamer.h"
#include "data_buffer.h"
#include "dwarf/format.h"
#include "sections.h"

namespace chaindag::dwarf {

// A label, or the byte before it.
struct CodePoint {
  Label label;
  int32_t addend = 0;
};

class Lists {
 public:
  enum class Of : uint8_t { kRanges, kLocations };

  Lists(Of kind, const Format& format, Streamer& out)
      : kind_(kind), format_(format), out_(out), data_(format.big_endian) {}

  // Gives the list's label. If there is a `base`, no linker changes the distances from it.
  Label Begin(Label base);
  // Only a location list has expressions.
  void Add(CodePoint begin, CodePoint end, absl::string_view expression = "");
  void End();

  // Appends the section, if it has any list.
  void Finish(SectionSwitcher& sections);

 private:
  const Of kind_;
  const Format& format_;
  Streamer& out_;
  DataBuffer data_;
  Label base_;
};

}  // namespace chaindag::dwarf

#endif  // CHAINDAG_EMIT_DWARF_LISTS_H_
