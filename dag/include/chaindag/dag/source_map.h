// Ties a function's nodes to the front end's text, so that reports can speak in the user's names.

#ifndef CHAINDAG_DAG_SOURCE_MAP_H_
#define CHAINDAG_DAG_SOURCE_MAP_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "chaindag/dag/dag.h"

namespace chaindag {

using SourceLineId = Id<struct SourceLineTag>;

class SourceMap {
 public:
  struct Line {
    std::string text;
    std::string name;  // Of the value that it defines, such as "%sum". It may be empty.
  };

  void Clear();
  // In the order in which they are to be shown.
  SourceLineId AddLine(Line line) { return lines_.Add(std::move(line)); }
  // The line made all the nodes that `dag` has gained since the last call.
  void NoteNodes(SourceLineId line, const Dag& dag);
  // The line's value lies in this node, whichever line made it.
  void NoteValue(SourceLineId line, NodeId node);

  const IdVector<SourceLineId, Line>& lines() const { return lines_; }
  // The lines whose value the node holds, or else the one that made it. A leaf has no maker.
  absl::Span<const SourceLineId> LinesOf(NodeId id) const;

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
  size_t noted_nodes_ = 0;
};

}  // namespace chaindag

#endif  // CHAINDAG_DAG_SOURCE_MAP_H_
