// Checks the fields by which an instruction names another, once all have been read.

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "records.h"

namespace chaindag {
namespace {

bool HasTie(const InstrDesc& desc) {
  return std::ranges::any_of(desc.operands,
                             [](const OperandDesc& each) { return each.tied_to != kNoIndex; });
}

// A peephole gives the untied form the operands of the tied one, so the two must be alike.
void CheckUntiedForm(Records& records, const Record* record, const InstrDesc& tied,
                     const InstrDesc& untied) {
  if (!HasTie(tied))
    return records.Fail(record, "only an instruction with a tie has an UntiedForm");
  if (HasTie(untied))
    return records.Fail(record, absl::StrCat("its UntiedForm, ", untied.name, ", has a tie"));
  if (tied.num_outputs != untied.num_outputs || tied.defs != untied.defs ||
      tied.uses != untied.uses ||
      !std::ranges::equal(tied.operands, untied.operands, {}, &OperandDesc::kind,
                          &OperandDesc::kind)) {
    records.Fail(record, absl::StrCat("its UntiedForm, ", untied.name,
                                      ", must have the same kinds of operands, Defs and Uses"));
  }
}

void ReadDelaySlots(Records& records, const Record* record, std::vector<InstrDesc>& instructions) {
  constexpr int64_t kMostSlots = 8;
  const int64_t slots = records.Int(record, "DelaySlots");
  if (slots == 0) return;
  if (slots < 0 || slots > kMostSlots)
    return records.Fail(record, absl::StrCat("DelaySlots must be from 0 to ", kMostSlots));
  const MachineOpcode nop = records.tables().properties.delay_slot_nop;
  if (nop == kNoOpcode || instructions[nop].size == 0 || !instructions[nop].operands.empty() ||
      instructions[nop].assembly.empty() || nop == records.IndexOf(record))
    return records.Fail(record,
                        "it has DelaySlots, so the Machine needs a DelaySlotNop: another "
                        "instruction, with a template, a Size and no operands");
  InstrDesc& desc = instructions[records.IndexOf(record)];
  if (desc.assembly.empty())
    return records.Fail(record, "only an instruction with a template can have DelaySlots");
  const int64_t size = desc.size + slots * instructions[nop].size;
  if (size > UINT8_MAX)
    return records.Fail(record, "with its DelaySlots it is longer than 255 bytes");
  desc.delay_slots = static_cast<uint8_t>(slots);
  if (desc.size != 0) desc.size = static_cast<uint8_t>(size);
}

// Branch relaxation gives the branch's operands to the FarCompare, if any, and then to the FarForm.
void CheckFarForm(Records& records, const Record* record,
                  absl::Span<const InstrDesc> instructions) {
  const InstrDesc& near = instructions[records.IndexOf(record)];
  const MachineOpcode compare = records.OpcodeOf(record, "FarCompare");
  const InstrDesc& far = instructions[records.OpcodeOf(record, "FarForm")];
  std::vector<OperandDesc> operands(far.operands.begin(), far.operands.end());
  if (compare != kNoOpcode) {
    const absl::Span<const OperandDesc> first = instructions[compare].operands;
    operands.insert(operands.begin(), first.begin(), first.end());
  }
  if (!std::ranges::equal(near.operands, operands, {}, &OperandDesc::kind, &OperandDesc::kind)) {
    records.Fail(record, absl::StrCat("its FarForm, ", far.name,
                                      compare != kNoOpcode ? ", after its FarCompare" : "",
                                      ", must have the same kinds of operands"));
  }
  if (compare == kNoOpcode && far.max_reach != 0 && far.max_reach <= near.max_reach &&
      far.min_reach >= near.min_reach)
    records.Fail(record, absl::StrCat("its FarForm, ", far.name, ", reaches no further"));
}

}  // namespace

void LinkInstructions(Records& records, std::vector<InstrDesc>& instructions) {
  records.TryEach(records.All("Instr"), [&](const Record* record) {
    const InstrDesc& desc = instructions[records.IndexOf(record)];
    if (!records.ok()) return;
    records.Try([&] { ReadDelaySlots(records, record, instructions); });
    if (desc.max_reach != 0 && desc.far_form != kNoOpcode)
      records.Try([&] { CheckFarForm(records, record, instructions); });
    if (desc.untied_form != kNoOpcode)
      CheckUntiedForm(records, record, desc, instructions[records.OpcodeOf(record, "UntiedForm")]);
  });
}

}  // namespace chaindag
