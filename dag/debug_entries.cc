#include "chaindag/dag/debug_entries.h"

#include <utility>

#include "absl/strings/str_cat.h"

namespace chaindag {
namespace {

// DW_AT_decl_file and DW_AT_decl_line. This layer does not use LLVM's headers.
constexpr uint16_t kDeclarationFile = 0x3a;
constexpr uint16_t kDeclarationLine = 0x3b;

}  // namespace

bool DebugEntries::Expect(bool holds, const char* complaint) {
  if (!holds) status_.Update(absl::InvalidArgumentError(absl::StrCat("DebugEntries: ", complaint)));
  return holds;
}

uint64_t DebugEntries::Keep(absl::string_view bytes) {
  const uint64_t start = bytes_.size();
  if (!Expect(start + bytes.size() <= UINT32_MAX, "the names take more than 4 GiB")) return 0;
  bytes_.append(bytes.data(), bytes.size());
  return start << 32 | bytes.size();
}

DebugEntryId DebugEntries::Add(uint16_t tag, DebugEntryId parent) {
  Expect(tag != 0, "0 is no tag");
  const DebugEntryId entry = entries_.Add({.tag = tag});
  if (parent) SetParent(entry, parent);
  return entry;
}

void DebugEntries::SetParent(DebugEntryId entry, DebugEntryId parent) {
  if (!Expect(Contains(entry) && Contains(parent), "a parent or its child is no entry") ||
      !Expect(!entries_[entry].parent, "an entry is given a second parent")) {
    return;
  }
  entries_[entry].parent = parent;
  const DebugEntryId last = std::exchange(entries_[parent].last_child, entry);
  (last ? entries_[last].next : entries_[parent].first_child) = entry;
}

void DebugEntries::Set(DebugEntryId entry, uint16_t name, Kind kind, uint64_t value) {
  if (!Expect(Contains(entry), "an attribute is set on what is no entry") ||
      !Expect(name != 0, "0 is no attribute")) {
    return;
  }
  const AttributeId added = attributes_.Add({.name = name, .kind = kind, .value = value});
  const AttributeId last = std::exchange(entries_[entry].last_attribute, added);
  (last ? attributes_[last].next : entries_[entry].first_attribute) = added;
}

void DebugEntries::SetUnsigned(DebugEntryId entry, uint16_t attribute, uint64_t value) {
  Set(entry, attribute, Kind::kUnsigned, value);
}

void DebugEntries::SetSigned(DebugEntryId entry, uint16_t attribute, int64_t value) {
  Set(entry, attribute, Kind::kSigned, static_cast<uint64_t>(value));
}

void DebugEntries::SetFlag(DebugEntryId entry, uint16_t attribute) {
  Set(entry, attribute, Kind::kFlag, 0);
}

void DebugEntries::SetString(DebugEntryId entry, uint16_t attribute, absl::string_view text) {
  if (!text.empty()) Set(entry, attribute, Kind::kString, Keep(text));
}

void DebugEntries::SetEntry(DebugEntryId entry, uint16_t attribute, DebugEntryId other) {
  if (other && Expect(Contains(other), "an attribute refers to what is no entry"))
    Set(entry, attribute, Kind::kEntry, other.index());
}

void DebugEntries::SetBytes(DebugEntryId entry, uint16_t attribute, absl::string_view bytes) {
  Set(entry, attribute, Kind::kBytes, Keep(bytes));
}

void DebugEntries::SetExpression(DebugEntryId entry, uint16_t attribute,
                                 absl::string_view operations) {
  Set(entry, attribute, Kind::kExpression, Keep(operations));
}

void DebugEntries::SetPlace(DebugEntryId entry, SourceFileId file, uint32_t line) {
  if (line == 0 || !Expect(static_cast<bool>(file), "a line is given without its file")) return;
  SetUnsigned(entry, kDeclarationFile, file.index() + 1);
  SetUnsigned(entry, kDeclarationLine, line);
}

}  // namespace chaindag
