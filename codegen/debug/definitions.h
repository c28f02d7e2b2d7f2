// Where the DAG's values are known to be in the machine code, whatever the late passes do to it:
//
//   - An instruction leaves its result in its register. If a peephole makes several of it, the last
//     of them that writes the register does.
//   - A value that is live into a block is where the allocator put it, since the code relies on
//   that.
//
// ValuePlaces follows the values from there.

#ifndef CHAINDAG_CODEGEN_DEBUG_DEFINITIONS_H_
#define CHAINDAG_CODEGEN_DEBUG_DEFINITIONS_H_

#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "chaindag/machine/function.h"
#include "chaindag/regalloc/allocator.h"

namespace chaindag::debug {

// A value and all its copies.
using NameId = Id<struct NameTag>;

class Definitions {
 public:
  struct Result {
    NameId name;
    PhysReg reg = PhysReg::kNone;
    uint8_t position = 0;  // Of the operand, until it has a register.
    InstrId updater;       // The next instruction that writes the register, if that reads it too.
  };
  struct Arrival {
    NameId name;
    PhysReg reg = PhysReg::kNone;
    FrameId slot;  // In place of that.
  };
  using Results = absl::InlinedVector<Result, 1>;

  Definitions(const Dag& dag, MachineFunction& function) : dag_(dag), function_(function) {}

  // These two surround register allocation. `registers` is the selector's.
  void BeforeAllocation(absl::Span<const VReg> registers);
  void AfterAllocation(absl::Span<const LiveIn> live_ins);
  // Once the code is final.
  void FindResults();

  size_t num_names() const { return values_.size(); }
  // None if no register ever holds it.
  NameId NameOf(ValueId value) const {
    return value.index() < names_.size() ? names_[value] : NameId();
  }
  // Of the widest value that has the name.
  uint32_t BytesOf(NameId name) const { return values_[name].bytes; }
  absl::Span<const Result> ResultsOf(InstrId id) const { return results_[id]; }
  absl::Span<const Arrival> ArrivalsAt(BlockId block) const;
  // The DAG's block that it began as. For one that was put on an edge, that of the edge's start.
  BlockId SourceOf(BlockId block) const {
    return block.index() < sources_.size() ? sources_[block] : BlockId();
  }

 private:
  struct Named {
    uint32_t bytes = 0;  // 0 if the name is of none of the DAG's values.
    BlockId phi_block;
  };

  void NameValues(absl::Span<const VReg> registers);
  void AddResult(InstrId id, const Result& result);
  // `instrs` ends with the one in question.
  void NoteResults(absl::Span<const InstrId> instrs);
  void NoteRegisters(BlockId block, IdVector<InstrId, Results>& allocated);

  const Dag& dag_;
  MachineFunction& function_;
  IdVector<VReg, NameId> roots_;  // A register's name is the number of the one that it copies.
  IdVector<ValueId, NameId> names_;
  IdVector<NameId, Named> values_;
  // By Origin::instr, and after FindResults by the instruction itself.
  IdVector<InstrId, Results> results_;
  IdVector<BlockId, std::vector<Arrival>> arrivals_;
  IdVector<BlockId, BlockId> sources_;
};

}  // namespace chaindag::debug

#endif  // CHAINDAG_CODEGEN_DEBUG_DEFINITIONS_H_
