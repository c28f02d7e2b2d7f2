// The compilation unit: a copy of the front end's entries, to which those of the code are added,
// and which then becomes .debug_info and .debug_abbrev.
//
// Strings stand in their entries, and the distances between entries are worked out here. So the
// assembler gets long runs of plain bytes, and a relocation only for an address, or for a list in
// DWARF 4.

#ifndef CHAINDAG_EMIT_DWARF_UNIT_H_
#define CHAINDAG_EMIT_DWARF_UNIT_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "chaindag/dag/debug_entries.h"
#include "chaindag/emit/streamer.h"
#include "data_buffer.h"
#include "dwarf/format.h"
#include "sections.h"

namespace chaindag::dwarf {

// A list of ranges or of locations.
struct List {
  Label label;
  uint32_t number = 0;  // Among those of its kind.

  explicit operator bool() const { return static_cast<bool>(label); }
};

// The code from one label to another, or the ranges of a list. With neither, there is no code.
struct Extent {
  Label begin;
  Label end;
  List list;

  explicit operator bool() const { return begin || list; }
};

class Unit : public DebugEntries {
 public:
  // An address that goes into an expression, before the byte at `offset`.
  struct Insertion {
    size_t offset = 0;
    Reference address;
  };

  Unit(const DebugEntries& entries, const Format& format);

  const Format& format() const { return format_; }
  // The entry of the unit itself.
  DebugEntryId root() const { return root_; }
  DebugEntryId FirstChildOf(DebugEntryId entry) const { return entries_[entry].first_child; }
  DebugEntryId NextAfter(DebugEntryId entry) const { return entries_[entry].next; }

  // None is address 0.
  void SetAddress(DebugEntryId entry, uint16_t attribute, Label label);
  // Where the label lies in its section.
  void SetOffset(DebugEntryId entry, uint16_t attribute, Label label);
  // `attribute` is DW_AT_ranges or DW_AT_location.
  void SetList(DebugEntryId entry, uint16_t attribute, List list);
  void SetExtent(DebugEntryId entry, const Extent& extent);
  void SetLocation(DebugEntryId entry, std::string expression, std::vector<Insertion> addresses);
  // Leaves it out, with its children and all references to them.
  void Omit(DebugEntryId entry) { omitted_.push_back(entry); }

  // So far the attributes count the files from 1.
  absl::Status RenumberFiles(absl::Span<const uint32_t> numbers);
  // Returns the label of its start.
  Label Write(SectionSwitcher& sections, Streamer& out);

 private:
  // The value of an attribute that the assembler or the linker must complete.
  struct Unresolved {
    uint16_t form = 0;
    Reference reference;
    uint32_t number = 0;  // In place of that: of a list, or of an expression in `locations_`.
  };
  struct Location {
    std::string expression;
    std::vector<Insertion> addresses;
  };

  void SetUnresolved(DebugEntryId entry, uint16_t attribute, const Unresolved& value);
  // In the order in which they are written, with none at the end of each list of children.
  std::vector<DebugEntryId> Flatten();
  bool IsWritten(const Attribute& attribute) const;
  uint16_t FormOf(const Attribute& attribute) const;
  uint32_t AbbreviationOf(DebugEntryId entry);
  void WriteEntry(DebugEntryId entry);
  void WriteValue(const Attribute& attribute);
  void WriteUnresolved(const Unresolved& value);
  void Refer(const Reference& reference);

  const Format format_;
  const DebugEntryId root_;
  std::vector<Unresolved> unresolved_;
  std::vector<Location> locations_;
  std::vector<DebugEntryId> omitted_;

  // These serve while it is written.
  enum class Presence : uint8_t { kAbsent, kOmitted, kLeaf, kParent };
  IdVector<DebugEntryId, Presence> presence_;
  IdVector<DebugEntryId, uint32_t> offsets_;
  std::vector<std::pair<size_t, DebugEntryId>> links_;  // Each with its place in `info_`.
  DataBuffer info_;
  size_t referring_bytes_ = 0;  // Those that `info_` does not count.
  DataBuffer abbreviations_;
  absl::flat_hash_map<std::vector<uint16_t>, uint32_t> abbreviation_numbers_;
  std::vector<uint16_t> shape_;
};

}  // namespace chaindag::dwarf

#endif  // CHAINDAG_EMIT_DWARF_UNIT_H_
