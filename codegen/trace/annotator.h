// Makes the pieces of a trace: texts that are tied to the front end's lines and to the source.

#ifndef CHAINDAG_CODEGEN_TRACE_ANNOTATOR_H_
#define CHAINDAG_CODEGEN_TRACE_ANNOTATOR_H_

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "chaindag/codegen/trace.h"
#include "chaindag/isel/selector.h"

namespace chaindag {

class Annotator {
 public:
  using Piece = FunctionTrace::Piece;

  // A phi of machine code, where each block has only the moves into those of its successors.
  struct Phi {
    VReg reg;
    std::vector<std::pair<VReg, BlockId>> inputs;
  };

  Annotator(const Dag& dag, const MachineFunction& function, const SourceMap& source,
            const SelectionReport& report)
      : dag_(dag), function_(function), source_(source), report_(report) {}

  const Dag& dag() const { return dag_; }
  const MachineFunction& function() const { return function_; }
  const SourceMap& source() const { return source_; }
  // Those that the pieces made so far refer to.
  const std::vector<FunctionTrace::Subprogram>& subprograms() const { return subprograms_; }

  Piece OfLine(SourceLineId id);
  Piece OfNodes(std::string text, absl::Span<const NodeId> nodes);
  Piece OfInstr(std::string text, InstrId id);
  Piece OfPhi(std::string text, VReg reg);
  // The block's name, with a note of the blocks that now lead to it.
  Piece Heading(BlockId id) const;

  // Such as "%loop", "in %loop", or "before %loop" for a block that a pass has added. Or empty.
  std::string WordsFor(BlockId id) const;
  // Its number and those words.
  std::string NameOf(BlockId id) const;
  // As PrintInstr, but it names the blocks that it goes to.
  std::string TerminatorText(InstrId id, BlockId block) const;
  IdVector<BlockId, std::vector<Phi>> Phis() const;
  // Each phi of the DAG, with its inputs.
  const absl::flat_hash_map<NodeId, std::vector<PhiInput>>& PhiInputs();

 private:
  void AddPosition(Piece& piece, PositionId id);

  const Dag& dag_;
  const MachineFunction& function_;
  const SourceMap& source_;
  const SelectionReport& report_;
  absl::flat_hash_map<NodeId, std::vector<PhiInput>> phi_inputs_;
  std::vector<FunctionTrace::Subprogram> subprograms_;
  absl::flat_hash_map<std::pair<SubprogramId, SourceFileId>, size_t> subprogram_numbers_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_TRACE_ANNOTATOR_H_
