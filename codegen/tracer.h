// Follows one function through the pipeline, for explanations and traces.

#ifndef CHAINDAG_CODEGEN_TRACER_H_
#define CHAINDAG_CODEGEN_TRACER_H_

#include <string>
#include <utility>
#include <vector>

#include "chaindag/codegen/trace.h"
#include "chaindag/emit/function_writer.h"
#include "chaindag/isel/selector.h"

namespace chaindag {

class Tracer {
 public:
  Tracer(const Dag& dag, MachineFunction& function) : dag_(dag), function_(function) {
    function_.replacements = &replacements_;
  }
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer() { function_.replacements = nullptr; }

  // What the front end, the selector and the writer fill in.
  SourceMap source;
  SelectionReport report;
  std::vector<FunctionWriter::Extent> extents;

  // Once every block is selected.
  std::string Explanation() const;

  // For a trace, call each in turn: the first for every block, before it is scheduled.
  void NoteSelected(const SelectedBlock& selected);
  void NoteSchedule();
  FunctionTrace Finish(absl::string_view assembly);

 private:
  using Piece = FunctionTrace::Piece;

  Piece PieceOf(std::string text, absl::Span<const NodeId> nodes) const;
  Piece PieceOf(std::string text, InstrId id) const;
  // Gives each instruction that replaced another the nodes of that one.
  void FollowReplacements();
  std::vector<Piece> Folds() const;
  std::vector<FunctionTrace::Graph> DrawDag() const;
  void ListAssembly(absl::string_view assembly);

  const Dag& dag_;
  MachineFunction& function_;
  std::vector<std::pair<InstrId, InstrId>> replacements_;
  FunctionTrace trace_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_TRACER_H_
