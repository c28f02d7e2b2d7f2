// Ties a function's nodes to the front end's text, so that reports can speak in the user's names.

#ifndef CHAINDAG_DAG_SOURCE_MAP_H_
#define CHAINDAG_DAG_SOURCE_MAP_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "chaindag/dag/dag.h"
#include "chaindag/dag/debug_info.h"

namespace chaindag {

using SourceLineId = Id<struct SourceLineTag>;

class SourceMap {
 public:
  struct Line {
    std::string text;
    std::string name;     // Of the value that it defines, such as "%sum". It may be empty.
    PositionId position;  // Where it comes from in the programmer's source, or none.
    BlockId block;        // The block that it is the label of, or none.
  };

  void Clear();
  // In the order in which they are to be shown.
  SourceLineId AddLine(Line line) { return lines_.Add(std::move(line)); }
  // The line made all the nodes that `dag` has gained since the last call.
  void NoteNodes(SourceLineId line, const Dag& dag);
  // The line's value lies in this node, whichever line made it.
  void NoteValue(SourceLineId line, NodeId node);
  void NotePosition(SourceLineId line, PositionId position) { lines_[line].position = position; }
  // Reports give the name beside the block's number. `label` is the line that opens the block.
  void NameBlock(BlockId block, std::string name, SourceLineId label = {});
  // Follows DagEditor::Finish.
  void Renumber(const IdVector<NodeId, NodeId>& new_ids);

  const IdVector<SourceLineId, Line>& lines() const { return lines_; }
  // The lines whose value the node holds, or else the one that made it. A leaf has no maker.
  absl::Span<const SourceLineId> LinesOf(NodeId id) const;

  // The name of a line whose value the node holds. Empty if it is only a step in a line's work.
  std::string ValueName(NodeId id) const;
  // The name of the front end's block that this one is, or is part of. It may be empty.
  std::string BlockName(const Dag& dag, BlockId id) const;

  // Such as "bb.2 (%loop)", or "bb.7 (in %loop)" for one that lowering has split from that.
  std::string Describe(const Dag& dag, BlockId id) const;
  // Such as "volatile load %status from @uart" or "store to %p".
  std::string Describe(const Dag& dag, NodeId id) const;

 private:
  struct Origin {
    SourceLineId maker;
    std::vector<SourceLineId> values;
  };

  std::string NameOf(NodeId id) const;
  std::string LocationOf(const Dag& dag, const Node& node) const;

  IdVector<SourceLineId, Line> lines_;
  IdVector<NodeId, Origin> origins_;
  IdVector<BlockId, std::string> block_names_;
  size_t noted_nodes_ = 0;
};

}  // namespace chaindag

#endif  // CHAINDAG_DAG_SOURCE_MAP_H_
