#include "encodings/fixups.h"

#include <algorithm>
#include <bit>
#include <bitset>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"

namespace chaindag {
namespace {

// A 32-bit ELF object has a byte for the type of a relocation, in which 0 is none.
constexpr size_t kMostFixups = UINT8_MAX;

auto MeaningOf(const FixupDesc& desc) {
  return std::tie(desc.is_relative, desc.is_part, desc.shift, desc.bias);
}

// Whether the two treat an address alike, and put it in the same place from an instruction's start.
bool FillAlike(const FixupDesc& a, const FixupDesc& b, bool big_endian) {
  const auto same_run = [&](BitRun of_a, BitRun of_b) {
    return of_a.from == of_b.from && of_a.width == of_b.width &&
           of_a.to - of_b.to == (big_endian ? 8 * (a.size - b.size) : 0);
  };
  return MeaningOf(a) == MeaningOf(b) && std::ranges::equal(a.runs, b.runs, same_run);
}

auto RestOf(const FixupDesc& desc) {
  return std::tie(desc.name, desc.size, desc.variant, desc.relocation, desc.llvm, desc.is_relaxable,
                  desc.min, desc.max);
}

}  // namespace

FixupTable::FixupTable(Records& records, const Record* machine) : records_(records) {
  constexpr unsigned kSizes = kRelativeData - kAbsoluteData;
  const std::vector<int64_t> types = records.Ints(machine, "DataRelocations");
  const auto is_byte = [](int64_t type) { return std::in_range<uint8_t>(type); };
  if (types.size() > kCodePointer || !std::ranges::all_of(types, is_byte))
    records.Report(machine, "DataRelocations is up to eight numbers from 0 to 255");
  for (unsigned id = 0; id < kNumDataFixups; ++id) {
    const unsigned size =
        id == kCodePointer ? records.tables().properties.pointer_type.bytes() : 1U << id % kSizes;
    FixupDesc desc = {.is_relative = id / kSizes == 1,
                      .relocation = static_cast<uint8_t>(id < types.size() ? types[id] : 0)};
    Place(desc, WholeBytes(size));
    // Data may hold a small negative number, such as a symbol that the linker defines.
    if (!desc.is_relative && size < sizeof(int64_t)) desc.min = -(desc.max / 2) - 1;
    fixups_.push_back(desc);
  }
  records.TryEach(records.All("Fixup"), [&](const Record* record) {
    const int64_t size = records.Int(record, "Size", 0, sizeof(int64_t));
    if (size == 0) return;
    if (records.IsExtra(record) || record->isAnonymous())
      return records.Fail(record, "a Fixup with a Size is for a hook, which must know its name");
    FixupDesc desc = Read(record);
    desc.name = records.Name(record);
    Intern(record, desc, WholeBytes(size));
  });
}

FixupTable::Layout FixupTable::WholeBytes(unsigned size) {
  const BitRun all = {.width = static_cast<uint8_t>(8 * size)};
  return {static_cast<uint8_t>(size), records_.out().Keep(std::vector{all})};
}

FixupDesc FixupTable::Read(const Record* fixup) {
  const auto byte = [&](llvm::StringRef field, int64_t greatest) {
    return static_cast<uint8_t>(records_.Int(fixup, field, 0, greatest));
  };
  return {.is_relative = records_.Bit(fixup, "IsRelative"),
          .is_part = records_.Bit(fixup, "IsPart"),
          .is_relaxable = records_.Bit(fixup, "IsRelaxable"),
          .shift = byte("Shift", 63),
          .variant = byte("Variant", UINT8_MAX),
          .bias = static_cast<int32_t>(records_.Int(fixup, "Bias", INT32_MIN, INT32_MAX)),
          .relocation = byte("Relocation", UINT8_MAX),
          .llvm = records_.Text(fixup, "Llvm")};
}

void FixupTable::Place(FixupDesc& desc, const Layout& layout) const {
  desc.size = layout.size;
  desc.runs = layout.runs;
  desc.min = INT64_MIN;
  desc.max = INT64_MAX;
  if (desc.is_part) return;
  const uint64_t held = Gather(layout.runs, ~uint64_t{0}) << desc.shift;
  const unsigned width = std::bit_width(held);
  desc.zero_bits = ~held & MaskOf(width);
  if (width == 0 || width >= 63) return;
  const int64_t values = int64_t{1} << width;
  const bool is_signed = desc.is_relative || layout.is_signed;
  desc.min = is_signed ? -values / 2 : 0;
  desc.max = desc.min + values - 1;
  // Addresses wrap round, so a field as wide as a pointer reaches all of them.
  if (width >= records_.tables().properties.pointer_type.bits()) {
    desc.min = -values;
    desc.max = values - 1;
  }
  desc.min -= desc.bias;
  desc.max -= desc.bias;
}

FixupId FixupTable::Add(const Record* owner, const Record* fixup, const Layout& layout) {
  if (records_.IsExtra(fixup) && !records_.Text(fixup, "Llvm").empty())
    records_.Fail(fixup, "a new Fixup for LLVM's assembler needs the back end to be built again");
  return Intern(owner, Read(fixup), layout);
}

FixupId FixupTable::Intern(const Record* owner, FixupDesc desc, const Layout& layout) {
  Place(desc, layout);
  for (size_t id = 0; id < fixups_.size(); ++id) {
    const FixupDesc& other = fixups_[id];
    const bool is_alike = FillAlike(desc, other, records_.tables().properties.big_endian);
    if (is_alike && RestOf(desc) == RestOf(other) && id >= kNumDataFixups)
      return static_cast<FixupId>(id);
    const bool shares_name = !desc.llvm.empty()
                                 ? desc.llvm == other.llvm
                                 : desc.relocation != 0 && desc.relocation == other.relocation;
    if (shares_name && !is_alike) {
      records_.Fail(owner,
                    absl::StrCat("its fixup has the relocation ",
                                 desc.llvm.empty() ? absl::StrCat(desc.relocation) : desc.llvm,
                                 ", which elsewhere fills other bits or means something else"));
    }
  }
  if (fixups_.size() == kMostFixups)
    records_.Fail(owner, absl::StrCat("a machine has room for ", kMostFixups, " kinds of fixup"));
  if (!records_.ok()) return 0;
  fixups_.push_back(desc);
  return static_cast<FixupId>(fixups_.size() - 1);
}

absl::Span<const FixupDesc> FixupTable::Finish() {
  std::bitset<kMostFixups + 1> is_taken = 1;
  for (const FixupDesc& desc : fixups_) is_taken[desc.relocation] = true;
  size_t next = 1;
  for (FixupDesc& desc : fixups_) {
    if (desc.relocation != 0) continue;
    while (is_taken[next]) ++next;
    desc.relocation = static_cast<uint8_t>(next++);
  }
  return records_.out().Keep(std::move(fixups_));
}

}  // namespace chaindag
