#include "dwarf/unit.h"

#include "llvm/BinaryFormat/Dwarf.h"

namespace chaindag::dwarf {

using enum llvm::dwarf::Attribute;
using enum llvm::dwarf::Form;

Unit::Unit(const DebugEntries& entries, const Format& format)
    : DebugEntries(entries),
      format_(format),
      root_(Add(llvm::dwarf::DW_TAG_compile_unit)),
      info_(format.big_endian),
      abbreviations_(format.big_endian) {}

// ---- Attributes that refer to labels ----

void Unit::SetUnresolved(DebugEntryId entry, uint16_t attribute, const Unresolved& value) {
  Set(entry, attribute, Kind::kWritersOwn, unresolved_.size());
  unresolved_.push_back(value);
}

void Unit::SetAddress(DebugEntryId entry, uint16_t attribute, Label label) {
  SetUnresolved(entry, attribute, {DW_FORM_addr, {.size = format_.address_size, .plus = label}});
}

void Unit::SetOffset(DebugEntryId entry, uint16_t attribute, Label label) {
  SetUnresolved(entry, attribute, {DW_FORM_sec_offset, {.size = kOffsetSize, .plus = label}});
}

void Unit::SetList(DebugEntryId entry, uint16_t attribute, List list) {
  if (format_.version == 4) return SetOffset(entry, attribute, list.label);
  SetUnresolved(entry, attribute,
                {.form = attribute == DW_AT_ranges ? DW_FORM_rnglistx : DW_FORM_loclistx,
                 .number = list.number});
}

void Unit::SetExtent(DebugEntryId entry, const Extent& extent) {
  if (extent.list) return SetList(entry, DW_AT_ranges, extent.list);
  SetAddress(entry, DW_AT_low_pc, extent.begin);
  SetUnresolved(entry, DW_AT_high_pc,
                {DW_FORM_data4, {.size = 4, .plus = extent.end, .minus = extent.begin}});
}

void Unit::SetLocation(DebugEntryId entry, std::string expression,
                       std::vector<Insertion> addresses) {
  SetUnresolved(entry, DW_AT_location,
                {.form = DW_FORM_exprloc, .number = static_cast<uint32_t>(locations_.size())});
  locations_.push_back({std::move(expression), std::move(addresses)});
}

// ---- Writing ----

absl::Status Unit::RenumberFiles(absl::Span<const uint32_t> numbers) {
  for (Attribute& attribute : attributes_) {
    if (attribute.name != DW_AT_decl_file && attribute.name != DW_AT_call_file) continue;
    if (attribute.kind != Kind::kUnsigned || attribute.value - 1 >= numbers.size())
      return absl::InvalidArgumentError("DebugEntries: an entry's file is no file of the module");
    attribute.value = numbers[attribute.value - 1];
  }
  return absl::OkStatus();
}

std::vector<DebugEntryId> Unit::Flatten() {
  for (const DebugEntryId entry : entries_.ids()) {
    if (!ParentOf(entry) && entry != root_) SetParent(entry, root_);
  }
  presence_.assign(size(), Presence::kAbsent);
  for (const DebugEntryId entry : omitted_) presence_[entry] = Presence::kOmitted;
  const auto first_kept = [&](DebugEntryId entry) {
    while (entry && presence_[entry] == Presence::kOmitted) entry = NextAfter(entry);
    return entry;
  };
  std::vector<DebugEntryId> order;
  for (DebugEntryId entry = root_;;) {
    order.push_back(entry);
    DebugEntryId next = first_kept(FirstChildOf(entry));
    presence_[entry] = next ? Presence::kParent : Presence::kLeaf;
    while (!next) {
      if (entry == root_) return order;
      next = first_kept(NextAfter(entry));
      if (!next) order.emplace_back();
      entry = ParentOf(entry);
    }
    entry = next;
  }
}

bool Unit::IsWritten(const Attribute& attribute) const {
  return attribute.kind != Kind::kEntry ||
         presence_[DebugEntryId(attribute.value)] >= Presence::kLeaf;
}

uint16_t Unit::FormOf(const Attribute& attribute) const {
  // By Kind.
  static constexpr uint16_t kForms[] = {DW_FORM_udata,  DW_FORM_sdata,  DW_FORM_flag_present,
                                        DW_FORM_ref4,   DW_FORM_string, DW_FORM_block,
                                        DW_FORM_exprloc};
  return attribute.kind == Kind::kWritersOwn ? unresolved_[attribute.value].form
                                             : kForms[static_cast<size_t>(attribute.kind)];
}

uint32_t Unit::AbbreviationOf(DebugEntryId entry) {
  shape_.assign({TagOf(entry), presence_[entry] == Presence::kParent});
  for (AttributeId id = entries_[entry].first_attribute; id; id = attributes_[id].next) {
    if (!IsWritten(attributes_[id])) continue;
    shape_.push_back(attributes_[id].name);
    shape_.push_back(FormOf(attributes_[id]));
  }
  const auto [known, is_new] =
      abbreviation_numbers_.try_emplace(shape_, abbreviation_numbers_.size() + 1);
  if (is_new) {
    abbreviations_.Unsigned(known->second);
    for (const uint16_t number : shape_) abbreviations_.Unsigned(number);
    abbreviations_.Unsigned(0, 0);
  }
  return known->second;
}

void Unit::Refer(const Reference& reference) {
  if (!reference.plus) return info_.Number(0, reference.size);
  info_.Refer(reference);
  referring_bytes_ += reference.size;
}

void Unit::WriteUnresolved(const Unresolved& value) {
  if (value.form == DW_FORM_rnglistx || value.form == DW_FORM_loclistx)
    return info_.Unsigned(value.number);
  if (value.form != DW_FORM_exprloc) return Refer(value.reference);
  const Location& location = locations_[value.number];
  const absl::string_view expression = location.expression;
  info_.Unsigned(expression.size() + location.addresses.size() * format_.address_size);
  size_t written = 0;
  for (const auto& [offset, address] : location.addresses) {
    info_.Bytes(expression.substr(written, offset - written));
    Refer(address);
    written = offset;
  }
  info_.Bytes(expression.substr(written));
}

void Unit::WriteValue(const Attribute& attribute) {
  switch (attribute.kind) {
    case Kind::kUnsigned:
      return info_.Unsigned(attribute.value);
    case Kind::kSigned:
      return info_.Signed(static_cast<int64_t>(attribute.value));
    case Kind::kFlag:
      return;
    case Kind::kEntry:
      links_.emplace_back(info_.size(), DebugEntryId(attribute.value));
      return info_.Number(0, kOffsetSize);
    case Kind::kString:
      return info_.String(BytesOf(attribute));
    case Kind::kBytes:
    case Kind::kExpression:
      info_.Unsigned(BytesOf(attribute).size());
      return info_.Bytes(BytesOf(attribute));
    case Kind::kWritersOwn:
      return WriteUnresolved(unresolved_[attribute.value]);
  }
}

void Unit::WriteEntry(DebugEntryId entry) {
  offsets_[entry] = static_cast<uint32_t>(info_.size() + referring_bytes_);
  info_.Unsigned(AbbreviationOf(entry));
  for (AttributeId id = entries_[entry].first_attribute; id; id = attributes_[id].next) {
    if (IsWritten(attributes_[id])) WriteValue(attributes_[id]);
  }
}

Label Unit::Write(SectionSwitcher& sections, Streamer& out) {
  const Reference table = {.size = kOffsetSize, .plus = out.NewLabel()};
  abbreviations_.Define(table.plus);
  const Label start = out.NewLabel();
  info_.Define(start);
  info_.Number(0, kOffsetSize);  // The length, once that is known.
  info_.Number(format_.version, 2);
  if (format_.version == 4) Refer(table);
  if (format_.version != 4) info_.Byte(llvm::dwarf::DW_UT_compile);
  info_.Byte(format_.address_size);
  if (format_.version != 4) Refer(table);

  offsets_.resize(size());
  for (const DebugEntryId entry : Flatten()) entry ? WriteEntry(entry) : info_.Byte(0);
  for (const auto& [place, entry] : links_) info_.Overwrite(place, offsets_[entry], kOffsetSize);
  info_.Overwrite(0, info_.size() + referring_bytes_ - kOffsetSize, kOffsetSize);
  abbreviations_.Byte(0);

  sections.EnterSpecial(".debug_abbrev");
  abbreviations_.WriteTo(out);
  sections.EnterSpecial(".debug_info");
  info_.WriteTo(out);
  return start;
}

}  // namespace chaindag::dwarf
