// GoogleMock matchers for chains, folds and order. A failure prints the DAG and the machine code.
//
//     EXPECT_THAT(ChainOf(store), IsTokenFactorOf(plain, device));
//     EXPECT_THAT(NodeOf(plain), IsFoldedInto("ADDrm"));
//     EXPECT_THAT(Code(), HasInstructions("LD", "ADDrm", "RET"));

#ifndef CHAINDAG_TESTING_MATCHERS_H_
#define CHAINDAG_TESTING_MATCHERS_H_

#include <ostream>
#include <string>
#include <vector>

#include "chaindag/testing/stages.h"
#include "gmock/gmock.h"

namespace chaindag::testing {

// ---- Chains, for Stages::ChainOf ----

// It joins exactly these operations' chains, in any order and through any TokenFactors.
::testing::Matcher<ChainView> Joins(std::vector<NodeName> operations);

inline ::testing::Matcher<ChainView> IsEntryToken() { return Joins({}); }
inline ::testing::Matcher<ChainView> IsChainOf(const NodeName& operation) {
  return Joins({operation});
}
template <typename... Names>
::testing::Matcher<ChainView> IsTokenFactorOf(const NodeName& first, const NodeName& second,
                                              const Names&... rest) {
  return Joins({first, second, NodeName(rest)...});
}

// ---- Order in the DAG, for Stages::NodeOf ----

// A path of any edges leads from `earlier` to the node.
::testing::Matcher<NodeView> DependsOn(NodeName earlier);
// No path leads from either to the other.
::testing::Matcher<NodeView> IsIndependentOf(NodeName other);

// ---- Folds and order in the machine code, after Stages::Select ----
//
// These know a node by its memory operand. To ask about one without any, or before selection, fails
// the test, even under Not. So does the name of an instruction that the machine lacks.

// It is a load, and part of an instruction that does more than load and extend.
::testing::Matcher<NodeView> IsFolded();
::testing::Matcher<NodeView> IsFoldedInto(std::string instruction);
// Both are in one block's code, and the node is first. Within an instruction, accesses have an
// order.
::testing::Matcher<NodeView> IsScheduledBefore(NodeName later);

// For Stages::Code: a matcher for Stages::Instructions.
::testing::Matcher<CodeView> InstructionsMatch(
    ::testing::Matcher<const std::vector<std::string>&> names);
template <typename... Names>
::testing::Matcher<CodeView> HasInstructions(const Names&... names) {
  return InstructionsMatch(::testing::ElementsAre(names...));
}

// ---- Results, for Stages::Interpret and Interpreter::Run ----

template <typename... Results>
::testing::Matcher<const absl::StatusOr<BitsList>&> Returns(const Results&... results) {
  return ::testing::Eq(absl::StatusOr<BitsList>(BitsList{Bits(results)...}));
}

inline void PrintTo(const absl::StatusOr<BitsList>& run, std::ostream* out) {
  *out << (run.ok() ? ::testing::PrintToString(*run) : run.status().ToString());
}

}  // namespace chaindag::testing

#endif  // CHAINDAG_TESTING_MATCHERS_H_
