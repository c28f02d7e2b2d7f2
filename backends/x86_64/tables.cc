#include "tables.h"

#include <algorithm>
#include <iterator>

#include "absl/container/flat_hash_map.h"

namespace chaindag::x86_64 {

void ProcessorTables::FindForms() {
  absl::flat_hash_map<absl::string_view, MachineOpcode> by_name;
  by_name.reserve(tables_.instructions.size());
  for (const InstrDesc& desc : tables_.instructions) {
    const auto opcode = static_cast<MachineOpcode>(forms_.size());
    forms_.push_back({opcode, opcode});
    by_name.emplace(desc.name, opcode);
  }
  for (size_t opcode = 0; opcode < forms_.size(); ++opcode) {
    const absl::string_view name = tables_.instructions[opcode].name;
    if (name[0] != 'V' && name[0] != 'Y') continue;
    if (const auto legacy = by_name.find(name.substr(1)); legacy != by_name.end()) {
      Forms& forms = forms_[legacy->second];
      (name[0] == 'V' ? forms.vex : forms.wide) = static_cast<MachineOpcode>(opcode);
    }
  }
}

ProcessorTables::ProcessorTables(bool has_avx)
    : tables_(Tables()), classes_(tables_.classes.begin(), tables_.classes.end()) {
  tables_.classes = classes_;
  if (!has_avx) {
    classes_[static_cast<size_t>(VR256)].types = {};
    return;
  }
  // An SSE instruction among those of AVX waits for the upper halves, or stalls the processor.
  FindForms();
  for (RegisterClassDesc& desc : classes_) {
    for (MachineOpcode* move : {&desc.copy, &desc.load, &desc.store}) {
      if (*move != kNoOpcode) *move = FormOf(*move);
    }
  }
  const auto is_legacy = [&](const EmitStep& step) { return FormOf(step.opcode) != step.opcode; };
  std::ranges::copy_if(
      tables_.patterns, std::back_inserter(patterns_),
      [&](const Pattern& pattern) { return std::ranges::none_of(pattern.emit, is_legacy); });
  tables_.patterns = patterns_;
}

}  // namespace chaindag::x86_64
