// Cuts the description's tables down to one processor and its ABI.

#include <algorithm>
#include <iterator>

#include "hooks.h"
#include "rv32.td.h"

namespace chaindag::riscv {

// The hooks use RV64's names for both.
static_assert(rv32::F31 == F31 && rv32::FPR == FPR && rv32::in_frame == in_frame &&
              rv32::FCVT_S_D == FCVT_S_D);

ProcessorTables::ProcessorTables(const Processor& processor)
    : tables_(processor.word_bytes == 4 ? rv32::Tables() : Tables()),
      instructions_(tables_.instructions.begin(), tables_.instructions.end()),
      classes_(tables_.classes.begin(), tables_.classes.end()),
      members_(classes_.size()),
      arguments_(tables_.convention.arguments.begin(), tables_.convention.arguments.end()) {
  CallingConv& convention = tables_.convention;
  UnitMask overwritten = 0;  // By a callee, under this ABI alone.
  for (const PhysReg reg : convention.callee_saved) {
    const bool stays =
        IsFloat(reg) ? processor.abi_float_bytes != 0 : !processor.has_embedded_abi || reg <= X15;
    if (stays) callee_saved_.push_back(reg);
    if (!stays) overwritten |= tables_.registers[static_cast<size_t>(reg)].units;
  }
  for (InstrDesc& desc : instructions_) desc.defs |= desc.is_call ? overwritten : 0;
  tables_.instructions = instructions_;
  convention.callee_saved = callee_saved_;
  if (processor.has_embedded_abi) arguments_[0].registers.remove_suffix(2);
  if (processor.abi_float_bytes == 0) arguments_.pop_back();
  convention.arguments = arguments_;
  convention.results = convention.results.first(arguments_.size());
  convention.stack_align = processor.stack_align;

  // A callee preserves only as much of a float register as the ABI knows of.
  const auto is_unusable = [&](PhysReg reg) {
    if (!IsFloat(reg)) return (processor.reserved >> NumberOf(reg) & 1) != 0;
    return processor.float_bytes > processor.abi_float_bytes &&
           std::ranges::count(callee_saved_, reg) != 0;
  };
  for (size_t index = 0; index < classes_.size(); ++index) {
    std::ranges::remove_copy_if(classes_[index].registers, std::back_inserter(members_[index]),
                                is_unusable);
    classes_[index].registers = members_[index];
  }
  RegisterClassDesc& floats = classes_[static_cast<size_t>(FPR)];
  if (processor.float_bytes < f64.bytes()) {
    floats.types = floats.types.last(processor.float_bytes == 0 ? 0 : 1);
    floats.spill_size = f32.bytes();
    floats.copy = F32MV;
    floats.load = F32L;
    floats.store = F32S;
  }
  tables_.classes = classes_;
  tables_.properties.unaligned_access = processor.has_unaligned_access;
  if (!processor.Has("zaamo") || !processor.Has("zalrsc")) tables_.properties.max_atomic_bits = 0;
}

}  // namespace chaindag::riscv
