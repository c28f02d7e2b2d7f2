// Makes the table of fixups, with one entry for each Fixup and each set of bits that it fills.

#ifndef CHAINDAG_TARGET_READER_ENCODINGS_FIXUPS_H_
#define CHAINDAG_TARGET_READER_ENCODINGS_FIXUPS_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "records.h"

namespace chaindag {

class FixupTable {
 public:
  // The bits that hold an address.
  struct Layout {
    uint8_t size = 0;
    absl::Span<const BitRun> runs;
    bool is_signed = false;
  };

  // It starts with those for data, and those that hooks use.
  FixupTable(Records& records, const Record* machine);

  // Errors are reported at `owner`.
  FixupId Add(const Record* owner, const Record* fixup, const Layout& layout);
  FixupId AddDefault(const Record* owner, bool is_relative, const Layout& layout) {
    return Intern(owner, {.is_relative = is_relative}, layout);
  }
  const FixupDesc& operator[](FixupId id) const { return fixups_[id]; }

  // Gives a relocation type to each that has none.
  absl::Span<const FixupDesc> Finish();

 private:
  Layout WholeBytes(unsigned size);
  FixupDesc Read(const Record* fixup);
  void Place(FixupDesc& desc, const Layout& layout) const;
  FixupId Intern(const Record* owner, FixupDesc desc, const Layout& layout);

  Records& records_;
  std::vector<FixupDesc> fixups_;
};

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_READER_ENCODINGS_FIXUPS_H_
