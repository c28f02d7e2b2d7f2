#include "trace/tracer.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "trace/graphs.h"
#include "trace/listings.h"
#include "trace/loops.h"

namespace chaindag {

void Tracer::FollowReplacements() {
  report.covers.resize(function_.num_instrs());
  for (const auto& [old, fresh] : replacements_) report.covers[fresh] = report.covers[old];
  replacements_.clear();
}

std::string Tracer::Explanation() {
  std::string text = absl::StrCat(
      "*** Folds in @", absl::Utf8SafeCEscape(function_.module().DisplayName(function_.symbol())),
      " ***\n");
  for (const FunctionTrace::Piece& piece : ListFolds(annotator_, report.folds))
    absl::StrAppend(&text, piece.text, "\n");
  return text;
}

void Tracer::NoteSelected(absl::Span<const SelectedBlock> blocks) {
  FollowReplacements();
  trace_.source = source.lines();
  trace_.input = ListInput(annotator_);
  trace_.dag = DrawDag(annotator_);
  trace_.selected = DrawSelected(annotator_, blocks);
  trace_.folds = ListFolds(annotator_, report.folds);
}

void Tracer::NoteSchedule() {
  FollowReplacements();
  trace_.blocks = SurveyBlocks(annotator_.dag(), function_);
  trace_.flow = DrawFlow(annotator_);
  trace_.schedule = ListCode(annotator_);
}

void Tracer::NoteAllocated() {
  FollowReplacements();
  AddNewBlocks(function_, trace_.blocks);
  trace_.allocated = ListCode(annotator_);
}

FunctionTrace Tracer::Finish(absl::string_view assembly) {
  FollowReplacements();
  AddNewBlocks(function_, trace_.blocks);
  ListAssembly(annotator_, assembly, extents, trace_);
  trace_.subprograms = annotator_.subprograms();
  return std::move(trace_);
}

}  // namespace chaindag
