// Says in words why the matcher chose as it did.
//
// The matcher keeps no record. The explainer asks it again about each pattern that it passed over,
// before the choice is committed, so the two cannot disagree and silence costs nothing.

#ifndef CHAINDAG_ISEL_EXPLAINER_H_
#define CHAINDAG_ISEL_EXPLAINER_H_

#include <string>
#include <vector>

#include "chaindag/dag/source_map.h"
#include "matcher.h"

namespace chaindag {

class Explainer {
 public:
  // It serves the one function that `dag` holds.
  Explainer(const Dag& dag, const Target& target, const Uses& uses, const SourceMap& source,
            Matcher& matcher, FoldChecker& folds);

  // Adds the folds that were refused on the way to `chosen`, and those that it makes.
  void ExplainFolds(const Match& chosen, std::vector<SelectionReport::Fold>& folds);
  // The node, and a line for each of the patterns that came nearest to it.
  std::string ExplainFailure(NodeId root);
  // All the nodes that the match's instructions stand for, the root first.
  std::vector<NodeId> Covered(const Match& match) const;

 private:
  std::string Name(NodeId id) const;
  std::string Names(absl::Span<const NodeId> nodes) const;
  std::string Name(const Pattern& pattern) const;
  // The pattern's nodes below the root. Its shape must have matched.
  std::vector<NodeId> InnerNodes(const Pattern& pattern, const Match& match) const;
  std::vector<NodeId> AddressNodes(const Match& match) const;

  std::string Reason(const Pattern& pattern, const Match& match, Verdict verdict);
  std::string Mismatch(const Pattern& pattern, const Match& match, size_t index) const;
  std::string WrongConstant(const MatchStep& step, int64_t value) const;
  std::string OtherBlock(NodeId id, NodeId root) const;
  std::string OtherUses(ValueId value, NodeId user) const;
  std::string Cycle(const NodeSet& set);
  // Why a chain runs from the load to the later operation.
  std::string WhyOrdered(NodeId load, NodeId later) const;

  const Dag& dag_;
  const Target& target_;
  const SourceMap& source_;
  Matcher& matcher_;
  FoldChecker& folds_;
  IdVector<ValueId, std::vector<NodeId>> users_;  // The live ones, once for each use.
};

}  // namespace chaindag

#endif  // CHAINDAG_ISEL_EXPLAINER_H_
