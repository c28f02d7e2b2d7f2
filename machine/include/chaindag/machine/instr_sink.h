// Appends instructions to a block that is being rewritten.

#ifndef CHAINDAG_MACHINE_INSTR_SINK_H_
#define CHAINDAG_MACHINE_INSTR_SINK_H_

#include <algorithm>
#include <vector>

#include "chaindag/machine/function.h"
#include "chaindag/machine/window.h"

namespace chaindag {

// Marks the defs and ties among its operands as the instruction declares them.
void MarkAsDeclared(MachineFunction& function, InstrId id);

class InstrSink {
 public:
  InstrSink(MachineFunction& function, std::vector<InstrId>& out)
      : function_(function), out_(out) {}

  MachineFunction& function() const { return function_; }
  void Add(InstrId id) { out_.push_back(id); }
  // Calls MarkAsDeclared too.
  void Add(MachineOpcode opcode, absl::Span<const Operand> operands = {});
  // The instruction added last, or none.
  InstrId last() const { return out_.empty() ? InstrId() : out_.back(); }
  void RemoveLast() { out_.pop_back(); }
  // The block so far.
  absl::Span<const InstrId> added() const { return out_; }
  // The end of that: at most `count` instructions.
  Window Recent(size_t count) const {
    return {function_, added().last(std::min(count, out_.size()))};
  }
  // These two are for an instruction that was added lately.
  void Remove(InstrId id) { out_.erase(Find(id)); }
  void Replace(InstrId id, InstrId with) { *Find(id) = with; }

 private:
  std::vector<InstrId>::iterator Find(InstrId id) {
    return std::find(out_.rbegin(), out_.rend(), id).base() - 1;
  }

  MachineFunction& function_;
  std::vector<InstrId>& out_;
};

}  // namespace chaindag

#endif  // CHAINDAG_MACHINE_INSTR_SINK_H_
