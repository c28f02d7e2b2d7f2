#include "dwarf/lists.h"

#include "llvm/BinaryFormat/Dwarf.h"

namespace chaindag::dwarf {

using enum llvm::dwarf::LoclistEntries;
using enum llvm::dwarf::RnglistEntries;

Label Lists::Begin(Label base) {
  const Label list = out_.NewLabel();
  data_.Define(list);
  // In DWARF 4, a linker marks the ranges of a function that it drops by making both ends equal.
  base_ = format_.version == 4 && kind_ == Of::kRanges ? Label() : base;
  if (!base_) return list;
  if (format_.version == 4) {
    data_.Number(UINT64_MAX, format_.address_size);
  } else {
    data_.Byte(kind_ == Of::kRanges ? +DW_RLE_base_address : +DW_LLE_base_address);
  }
  data_.Refer({.size = format_.address_size, .plus = base_});
  return list;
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

void Lists::Finish(SectionSwitcher& sections) {
  if (data_.size() == 0) return;
  if (format_.version == 4) {
    sections.EnterSpecial(kind_ == Of::kRanges ? ".debug_ranges" : ".debug_loc");
    return data_.WriteTo(out_);
  }
  sections.EnterSpecial(kind_ == Of::kRanges ? ".debug_rnglists" : ".debug_loclists");
  const Label start = out_.NewLabel();
  const Label end = out_.NewLabel();
  out_.Refer({.size = kOffsetSize, .plus = end, .minus = start});
  out_.Define(start);
  out_.Number(format_.version, 2);
  out_.Number(format_.address_size, 1);
  out_.Number(0, 1);  // There are no segments,
  out_.Number(0, 4);  // and no table of the lists.
  data_.WriteTo(out_);
  out_.Define(end);
}

}  // namespace chaindag::dwarf
