// What a debugger is told of a program's types, functions and variables: a tree of DWARF's entries,
// each with a tag and some attributes. Both go by DWARF's numbers, so any language can be
// described.
//
//     const DebugEntryId boolean = entries.Add(DW_TAG_base_type);
//     entries.SetString(boolean, DW_AT_name, "bool");
//     entries.SetUnsigned(boolean, DW_AT_encoding, DW_ATE_boolean);
//     entries.SetUnsigned(boolean, DW_AT_byte_size, 1);
//
// The compiler adds all that depends on the code: addresses, locations and inlined copies.
// builder/debug_types.h makes the common entries in one call each.

#ifndef CHAINDAG_DAG_DEBUG_ENTRIES_H_
#define CHAINDAG_DAG_DEBUG_ENTRIES_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "chaindag/dag/ids.h"

namespace chaindag {

using DebugEntryId = Id<struct DebugEntryTag>;
using SourceFileId = Id<struct SourceFileTag>;

class DebugEntries {
 public:
  // Without a parent it lies at the top of the unit. Children keep the order in which they come.
  DebugEntryId Add(uint16_t tag, DebugEntryId parent = {});
  // For an entry that has no parent yet.
  void SetParent(DebugEntryId entry, DebugEntryId parent);

  // Set each attribute of an entry at most once.
  void SetUnsigned(DebugEntryId entry, uint16_t attribute, uint64_t value);
  void SetSigned(DebugEntryId entry, uint16_t attribute, int64_t value);
  void SetFlag(DebugEntryId entry, uint16_t attribute);
  // These two set nothing if `text` is empty or `other` is none. A type that is none is void.
  void SetString(DebugEntryId entry, uint16_t attribute, absl::string_view text);
  void SetEntry(DebugEntryId entry, uint16_t attribute, DebugEntryId other);
  // A constant in the target's byte order, and the operations of a DWARF expression.
  void SetBytes(DebugEntryId entry, uint16_t attribute, absl::string_view bytes);
  void SetExpression(DebugEntryId entry, uint16_t attribute, absl::string_view operations);
  // Where it is declared. Line 0 sets nothing.
  void SetPlace(DebugEntryId entry, SourceFileId file, uint32_t line);

  size_t size() const { return entries_.size(); }
  bool Contains(DebugEntryId entry) const { return entry.index() < entries_.size(); }
  uint16_t TagOf(DebugEntryId entry) const { return entries_[entry].tag; }
  DebugEntryId ParentOf(DebugEntryId entry) const { return entries_[entry].parent; }
  // The first misuse. It keeps the compiler from finishing.
  const absl::Status& status() const { return status_; }

 protected:
  using AttributeId = Id<struct DebugAttributeTag>;

  enum class Kind : uint8_t {
    kUnsigned,
    kSigned,
    kFlag,
    kEntry,
    kString,  // These three lie in `bytes_`.
    kBytes,
    kExpression,
    kWritersOwn,
  };
  struct Attribute {
    uint16_t name = 0;
    Kind kind = Kind::kFlag;
    AttributeId next;
    uint64_t value = 0;
  };
  struct Entry {
    uint16_t tag = 0;
    DebugEntryId parent;
    DebugEntryId first_child;
    DebugEntryId last_child;
    DebugEntryId next;
    AttributeId first_attribute;
    AttributeId last_attribute;
  };

  void Set(DebugEntryId entry, uint16_t name, Kind kind, uint64_t value);
  absl::string_view BytesOf(const Attribute& attribute) const {
    return {bytes_.data() + (attribute.value >> 32), static_cast<uint32_t>(attribute.value)};
  }

  IdVector<DebugEntryId, Entry> entries_;
  IdVector<AttributeId, Attribute> attributes_;

 private:
  bool Expect(bool holds, const char* complaint);
  uint64_t Keep(absl::string_view bytes);

  std::string bytes_;
  absl::Status status_;
};

}  // namespace chaindag

#endif  // CHAINDAG_DAG_DEBUG_ENTRIES_H_
