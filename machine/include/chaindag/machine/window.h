// A short run of allocated instructions, in which a peephole looks for one to merge with.

#ifndef CHAINDAG_MACHINE_WINDOW_H_
#define CHAINDAG_MACHINE_WINDOW_H_

#include <algorithm>

#include "chaindag/machine/function.h"

namespace chaindag {

class Window {
 public:
  // It lasts until `instrs` changes.
  Window(const MachineFunction& function, absl::Span<const InstrId> instrs)
      : function_(&function), instrs_(instrs) {}

  absl::Span<const InstrId> instrs() const { return instrs_; }

  // The parts on either side of an instruction, which must be in the window.
  Window Before(InstrId id) const { return {*function_, instrs_.first(IndexOf(id))}; }
  Window After(InstrId id) const { return {*function_, instrs_.subspan(IndexOf(id) + 1)}; }

  // The last instruction that writes one of the units, or none.
  InstrId LastWriter(UnitMask units) const {
    return Last([&](InstrId id) { return (function_->Writes(id) & units) != 0; });
  }
  // The last that reads or writes one of them, or none.
  InstrId LastAccess(UnitMask units) const {
    return Last(
        [&](InstrId id) { return ((function_->Writes(id) | function_->Reads(id)) & units) != 0; });
  }

  // Whether `id`, which stands just before the window, could compute `result` after it instead:
  // nothing here touches that, or changes the inputs. Memory and any other results of `id` are for
  // the caller to consider.
  bool CanDelay(InstrId id, UnitMask result) const {
    if (instrs_.empty()) return true;
    const UnitMask must_stay = function_->Reads(id) | result;
    return std::ranges::none_of(instrs_, [&](InstrId other) {
      return function_->instr(other).pinned || (function_->Writes(other) & must_stay) != 0 ||
             (function_->Reads(other) & result) != 0;
    });
  }

 private:
  template <typename Predicate>
  InstrId Last(Predicate holds) const {
    for (size_t i = instrs_.size(); i-- > 0;) {
      if (holds(instrs_[i])) return instrs_[i];
    }
    return {};
  }
  size_t IndexOf(InstrId id) const {
    size_t index = instrs_.size() - 1;
    while (instrs_[index] != id) --index;
    return index;
  }

  const MachineFunction* function_;
  absl::Span<const InstrId> instrs_;
};

}  // namespace chaindag

#endif  // CHAINDAG_MACHINE_WINDOW_H_
