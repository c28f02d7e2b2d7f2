// Follows one function through the pipeline, for explanations and traces.

#ifndef CHAINDAG_CODEGEN_TRACE_TRACER_H_
#define CHAINDAG_CODEGEN_TRACE_TRACER_H_

#include <string>
#include <utility>
#include <vector>

#include "chaindag/codegen/trace.h"
#include "chaindag/emit/function_writer.h"
#include "chaindag/isel/selector.h"
#include "trace/annotator.h"

namespace chaindag {

class Tracer {
 public:
  Tracer(const Dag& dag, MachineFunction& function)
      : function_(function), annotator_(dag, function, source, report) {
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
  std::string Explanation();

  // For a trace, call each in turn. The first takes the blocks as they were selected, last first.
  void NoteSelected(absl::Span<const SelectedBlock> blocks);
  void NoteSchedule();
  void NoteAllocated();
  FunctionTrace Finish(absl::string_view assembly);

 private:
  // Gives each instruction that replaced another the nodes of that one.
  void FollowReplacements();

  MachineFunction& function_;
  Annotator annotator_;
  std::vector<std::pair<InstrId, InstrId>> replacements_;
  FunctionTrace trace_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_TRACE_TRACER_H_
