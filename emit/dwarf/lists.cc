#include "dwarf/lists.h"

#include "llvm/BinaryFormat/Dwarf.h"

namespace chaindag::dwarf {

using enum llvm::dwarf::Attribute;
using enum llvm::dwarf::LoclistEntries;
using enum llvm::dwarf::RnglistEntries;

namespace {

// Of one of DWARF 5's tables. Returns the label that is to be defined at its end.
Label WriteHeader(const Format& format, Streamer& out) {
  const Label start = out.NewLabel();
  const Label end = out.NewLabel();
  out.Refer({.size = kOffsetSize, .plus = end, .minus = start});
  out.Define(start);
  out.Number(format.version, 2);
  out.Number(format.address_size, 1);
  out.Number(0, 1);  // There are no segments.
  return end;
}

}  // namespace

uint32_t AddressTable::NumberOf(Label label) {
  const auto [known, is_new] = numbers_.try_emplace(label.id, labels_.size());
  if (is_new) labels_.push_back(label);
  return known->second;
}

void AddressTable::Finish(SectionSwitcher& sections, Unit& unit) {
  if (labels_.empty()) return;
  sections.EnterSpecial(".debug_addr");
  const Label end = WriteHeader(format_, out_);
  const Label table = out_.NewLabel();
  out_.Define(table);
  unit.SetOffset(unit.root(), DW_AT_addr_base, table);
  for (const Label label : labels_) out_.Refer({.size = format_.address_size, .plus = label});
  out_.Define(end);
}

List Lists::Begin() {
  const List list = {out_.NewLabel(), static_cast<uint32_t>(starts_.size())};
  data_.Define(starts_.emplace_back(list.label));
  base_ = Label();
  return list;
}

void Lists::SetBase(Label base) {
  // In DWARF 4, a linker marks the ranges of a function that it drops by making both ends equal.
  base_ = format_.version == 4 && kind_ == Of::kRanges ? Label() : base;
  if (!base_) return;
  if (format_.version == 4) {
    data_.Number(UINT64_MAX, format_.address_size);
    data_.Refer({.size = format_.address_size, .plus = base_});
  } else {
    data_.Byte(kind_ == Of::kRanges ? +DW_RLE_base_addressx : +DW_LLE_base_addressx);
    data_.Unsigned(addresses_.NumberOf(base_));
  }
}

void Lists::Add(CodePoint begin, CodePoint end, absl::string_view expression) {
  const bool is_old = format_.version == 4;
  if (is_old && expression.size() > UINT16_MAX) return;
  if (!is_old && kind_ == Of::kRanges) data_.Byte(base_ ? DW_RLE_offset_pair : DW_RLE_start_end);
  if (!is_old && kind_ == Of::kLocations) data_.Byte(base_ ? DW_LLE_offset_pair : DW_LLE_start_end);
  const uint32_t size = base_ && !is_old ? Reference::kLeb128 : format_.address_size;
  for (const CodePoint& point : {begin, end})
    data_.Refer({.size = size, .plus = point.label, .minus = base_, .addend = point.addend});
  if (kind_ == Of::kRanges) return;
  is_old ? data_.Number(expression.size(), 2) : data_.Unsigned(expression.size());
  data_.Bytes(expression);
}

void Lists::End() {
  if (format_.version != 4) return data_.Byte(DW_LLE_end_of_list);
  data_.Number(0, format_.address_size);
  data_.Number(0, format_.address_size);
}

void Lists::Finish(SectionSwitcher& sections, Unit& unit) {
  if (data_.size() == 0) return;
  if (format_.version == 4) {
    sections.EnterSpecial(kind_ == Of::kRanges ? ".debug_ranges" : ".debug_loc");
    return data_.WriteTo(out_);
  }
  sections.EnterSpecial(kind_ == Of::kRanges ? ".debug_rnglists" : ".debug_loclists");
  const Label end = WriteHeader(format_, out_);
  out_.Number(std::ssize(starts_), 4);
  const Label table = out_.NewLabel();
  out_.Define(table);
  unit.SetOffset(unit.root(), kind_ == Of::kRanges ? DW_AT_rnglists_base : DW_AT_loclists_base,
                 table);
  for (const Label start : starts_)
    out_.Refer({.size = kOffsetSize, .plus = start, .minus = table});
  data_.WriteTo(out_);
  out_.Define(end);
}

}  // namespace chaindag::dwarf
