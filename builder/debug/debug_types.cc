#include "chaindag/builder/debug_types.h"

#include <string>

#include "llvm/BinaryFormat/Dwarf.h"

namespace chaindag {

using enum llvm::dwarf::Attribute;
using enum llvm::dwarf::Tag;

namespace {

uint64_t NumberOf(DebugTypes::Encoding encoding) {
  switch (encoding) {
    case DebugTypes::Encoding::kBoolean:
      return llvm::dwarf::DW_ATE_boolean;
    case DebugTypes::Encoding::kSigned:
      return llvm::dwarf::DW_ATE_signed;
    case DebugTypes::Encoding::kCharacter:
      return llvm::dwarf::DW_ATE_unsigned_char;
    case DebugTypes::Encoding::kFloat:
      return llvm::dwarf::DW_ATE_float;
    default:
      return llvm::dwarf::DW_ATE_unsigned;
  }
}

}  // namespace

DebugEntryId DebugTypes::Named(uint16_t tag, DebugEntryId parent, absl::string_view name,
                               DebugType type) {
  const DebugEntryId entry = info_.entries.Add(tag, parent);
  info_.entries.SetString(entry, DW_AT_name, name);
  info_.entries.SetEntry(entry, DW_AT_type, type.entry);
  return entry;
}

DebugType DebugTypes::Scalar(absl::string_view name, Encoding encoding, uint32_t bytes) {
  const DebugEntryId entry = Named(DW_TAG_base_type, {}, name, {});
  info_.entries.SetUnsigned(entry, DW_AT_encoding, NumberOf(encoding));
  info_.entries.SetUnsigned(entry, DW_AT_byte_size, bytes);
  return {entry, bytes};
}

DebugType DebugTypes::Pointer(DebugType to) {
  const DebugEntryId entry = Named(DW_TAG_pointer_type, {}, "", to);
  info_.entries.SetUnsigned(entry, DW_AT_byte_size, pointer_bytes_);
  return {entry, pointer_bytes_};
}

DebugType DebugTypes::Array(DebugType element, uint32_t count) {
  const DebugEntryId entry = Named(DW_TAG_array_type, {}, "", element);
  info_.entries.SetUnsigned(info_.entries.Add(DW_TAG_subrange_type, entry), DW_AT_count, count);
  return {entry, element.bytes * count};
}

DebugType DebugTypes::Struct(absl::string_view name, uint32_t bytes) {
  const DebugEntryId entry = Named(DW_TAG_structure_type, {}, name, {});
  info_.entries.SetUnsigned(entry, DW_AT_byte_size, bytes);
  return {entry, bytes};
}

void DebugTypes::AddMember(DebugType to, absl::string_view name, DebugType type, uint32_t offset) {
  const DebugEntryId member = Named(DW_TAG_member, {}, name, type);
  info_.entries.SetParent(member, to.entry);
  info_.entries.SetUnsigned(member, DW_AT_data_member_location, offset);
}

PositionId DebugTypes::Function(absl::string_view name, DebugType result, SourceFileId file,
                                uint32_t line) {
  const DebugEntryId entry = Named(DW_TAG_subprogram, {}, name, result);
  info_.entries.SetPlace(entry, file, line);
  info_.entries.SetFlag(entry, DW_AT_prototyped);
  const SubprogramId subprogram = info_.subprograms.Add({std::string(name), file, line, entry});
  return info_.positions.Add({subprogram, file, line});
}

// What is made of a position that does not exist has no subprogram, which the compiler reports.
DebugInfo::Position DebugTypes::At(PositionId id) const {
  return id.index() < info_.positions.size() ? info_.positions[id] : DebugInfo::Position();
}

DebugEntryId DebugTypes::ScopeAt(PositionId id) const {
  const DebugInfo::Position position = At(id);
  const bool has_function = position.subprogram.index() < info_.subprograms.size();
  return position.block || !has_function ? position.block
                                         : info_.subprograms[position.subprogram].entry;
}

PositionId DebugTypes::Block(PositionId outer, uint32_t line) {
  const PositionId opening = Line(outer, line);
  info_.positions[opening].block = info_.entries.Add(DW_TAG_lexical_block);
  info_.entries.SetParent(info_.positions[opening].block, ScopeAt(outer));
  return opening;
}

PositionId DebugTypes::Line(PositionId scope, uint32_t line, uint32_t column) {
  DebugInfo::Position position = At(scope);
  position.line = line;
  position.column = column;
  return info_.positions.Add(position);
}

LocalId DebugTypes::AddLocal(uint16_t tag, PositionId where, absl::string_view name,
                             DebugType type) {
  const DebugEntryId entry = Named(tag, {}, name, type);
  info_.entries.SetParent(entry, ScopeAt(where));
  info_.entries.SetPlace(entry, At(where).file, At(where).line);
  return info_.locals.Add({entry, where, type.bytes});
}

LocalId DebugTypes::Parameter(PositionId where, absl::string_view name, DebugType type) {
  return AddLocal(DW_TAG_formal_parameter, where, name, type);
}

LocalId DebugTypes::Local(PositionId where, absl::string_view name, DebugType type) {
  return AddLocal(DW_TAG_variable, where, name, type);
}

void DebugTypes::Global(SymbolId symbol, absl::string_view name, DebugType type) {
  const DebugEntryId entry = Named(DW_TAG_variable, {}, name, type);
  info_.entries.SetFlag(entry, DW_AT_external);
  info_.globals.push_back({entry, symbol});
}

}  // namespace chaindag
