// What all the sections of DWARF in one file agree on.

#ifndef CHAINDAG_EMIT_DWARF_FORMAT_H_
#define CHAINDAG_EMIT_DWARF_FORMAT_H_

#include <cstdint>

namespace chaindag::dwarf {

// Of an offset in a section.
inline constexpr uint32_t kOffsetSize = 4;

struct Format {
  uint8_t version = 4;
  uint8_t address_size = 0;
  bool big_endian = false;
};

}  // namespace chaindag::dwarf

#endif  // CHAINDAG_EMIT_DWARF_FORMAT_H_
