#include "source_order.h"

#include <cstddef>

namespace chaindag::sched {

bool SourceOrder::Append(const MachineFunction& function, const SelectedBlock& selected,
                         std::vector<InstrId>& out) {
  function_ = &function;
  selected_ = &selected;
  out_ = &out;
  first_number_ += units_.size();
  units_.assign(selected.units.size(), {});
  if (producers_.size() < function.num_vregs()) producers_.resize(function.num_vregs());
  last_flags_writer_ = kNoUnit;
  const size_t size = out.size();
  if (Survey() && PlaceAll()) return true;
  out.resize(size);
  return false;
}

// Returns whether all the order edges lead forwards.
bool SourceOrder::Survey() {
  for (size_t index = 0; index < units_.size(); ++index) {
    bool has_result = false;
    bool is_bound = false;
    for (const InstrId id : selected_->InstrsOf(selected_->units[index])) {
      units_[index].writes_flags |= function_->FlagsWritten(id) != 0;
      const MemOperandId memory = function_->instr(id).memory[0];
      is_bound |= memory && !function_->mem_operands[memory].invariant;
      is_bound |= function_->desc(id).is_call;
      for (const Operand& operand : function_->operands(id)) {
        if (!operand.is_virtual()) continue;
        uint64_t& producer = producers_[operand.vreg()];
        if (operand.is_def && producer < first_number_) producer = first_number_ + index;
        has_result |= operand.is_def;
        is_bound |= producer != first_number_ + index;
      }
    }
    units_[index].is_constant = has_result && !is_bound;
  }
  units_.back().is_constant = false;
  for (const auto& [before, after] : selected_->order) {
    if (before >= after) return false;
    units_[before].is_constant = units_[after].is_constant = false;
  }
  return true;
}

bool SourceOrder::PlaceAll() {
  const size_t terminator = units_.size() - 1;
  for (size_t unit = 0; unit < terminator; ++unit) {
    if (units_[unit].is_constant) continue;
    if (!PlaceInputs(unit)) return false;
    Place(unit);
  }
  // The constants that are left are for phis, or for the terminator.
  for (size_t unit = 0; unit < terminator; ++unit) {
    if (!units_[unit].is_placed) Place(unit);
  }
  if (!PlaceInputs(terminator)) return false;
  Place(terminator);
  return true;
}

// Returns whether the unit then finds all that it reads.
bool SourceOrder::PlaceInputs(uint64_t unit) {
  uint64_t flags_producer = kNoUnit;
  for (const InstrId id : selected_->InstrsOf(selected_->units[unit])) {
    for (const Operand& operand : function_->operands(id)) {
      if (!operand.is_virtual() || operand.is_def) continue;
      const bool is_flags = function_->FlagsOf(operand.vreg()) != 0;
      if (producers_[operand.vreg()] < first_number_) {
        if (is_flags) return false;
        continue;
      }
      const uint64_t producer = producers_[operand.vreg()] - first_number_;
      if (producer == unit) continue;
      if (!units_[producer].is_placed) {
        if (!units_[producer].is_constant) return false;
        Place(producer);
      }
      if (!is_flags) continue;
      if (flags_producer != kNoUnit && flags_producer != producer) return false;
      flags_producer = producer;
    }
  }
  return flags_producer == kNoUnit || flags_producer == last_flags_writer_;
}

void SourceOrder::Place(uint64_t unit) {
  units_[unit].is_placed = true;
  if (units_[unit].writes_flags) last_flags_writer_ = unit;
  for (const InstrId id : selected_->InstrsOf(selected_->units[unit])) out_->push_back(id);
}

}  // namespace chaindag::sched
