#include "chaindag/testing/matchers.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "chaindag/dag/print.h"
#include "chaindag/machine/print.h"

namespace chaindag::testing {
namespace {

using Listener = ::testing::MatchResultListener;

// Only the subject can resolve a node's name, so the explanation says which nodes were meant.
template <typename View>
class Check {
 public:
  using is_gtest_matcher = void;
  using Test = std::function<bool(const Stages&, const View&, Listener&)>;

  Check(std::string claim, Test test) : claim_(std::move(claim)), test_(std::move(test)) {}

  bool MatchAndExplain(const View& view, Listener* listener) const {
    return test_(*view.stages, view, *listener);
  }
  void DescribeTo(std::ostream* out) const { *out << claim_; }
  void DescribeNegationTo(std::ostream* out) const { *out << "not (" << claim_ << ")"; }

 private:
  std::string claim_;
  Test test_;
};

std::string Line(const Stages& stages, NodeId id) {
  return PrintNode(stages.dag, id, stages.target.names());
}

bool Reaches(const Dag& dag, NodeId earlier, NodeId later) {
  return dag.Reaches(dag.node(earlier).first_result, dag.node(later).first_result);
}

// The operations that the node hangs on, in order.
std::vector<NodeId> JoinedBy(const Dag& dag, NodeId user) {
  std::vector<NodeId> joined;
  absl::flat_hash_set<ValueId> seen = {ValueId(), Dag::EntryToken()};
  const Node& node = dag.node(user);
  std::vector<ValueId> work = {node.opcode == Opcode::kTokenFactor ? node.first_result
                                                                   : dag.ChainIn(node)};
  while (!work.empty()) {
    const ValueId chain = work.back();
    work.pop_back();
    if (!seen.insert(chain).second) continue;
    if (dag.Is(chain, Opcode::kTokenFactor)) {
      for (const ValueId each : dag.Operands(dag.Def(chain))) work.push_back(each);
    } else {
      joined.push_back(dag.NodeOf(chain));
    }
  }
  std::ranges::sort(joined);
  return joined;
}

// Where the machine code performs a node's memory operation.
struct Site {
  BlockId block;
  InstrId instr;
  size_t time = 0;
};

std::optional<Site> SiteOf(const Stages& stages, NodeId id, Listener& listener) {
  const MachineFunction& function = stages.function;
  const MemOperandId wanted = stages.dag.MemOperandOf(stages.dag.node(id));
  if (function.layout.empty() || !wanted) {
    ADD_FAILURE() << (wanted ? "Select must come before a question about "
                             : "only a memory operation can be found in the code, unlike ")
                  << Line(stages, id);
    return std::nullopt;
  }
  size_t time = 0;
  for (const BlockId block : function.layout) {
    for (const InstrId instr : function.block(block).instrs) {
      for (const MemOperandId access : function.instr(instr).memory) {
        if (access == wanted) return Site{block, instr, time};
        ++time;
      }
    }
  }
  listener << "but no instruction performs " << Line(stages, id) << " ";
  return std::nullopt;
}

bool OnlyLoads(const Pattern& pattern) {
  return std::ranges::all_of(pattern.match, [](const MatchStep& step) {
    return step.kind != MatchStep::Kind::kNode || step.opcode == Opcode::kLoad ||
           step.opcode == Opcode::kSextInReg || IsExtension(step.opcode);
  });
}

// The name of the instruction that the load was folded into.
std::optional<absl::string_view> FoldOf(const Stages& stages, NodeId id, Listener& listener) {
  const std::optional<Site> site = SiteOf(stages, id, listener);
  if (!site) return std::nullopt;
  listener << "where it is performed by " << PrintInstr(stages.function, site->instr);
  if (stages.dag.node(id).opcode != Opcode::kLoad) return std::nullopt;
  const MachineOpcode opcode = stages.function.instr(site->instr).opcode;
  for (const Pattern& pattern : stages.target.tables().patterns) {
    if (OnlyLoads(pattern) &&
        std::ranges::find(pattern.emit, opcode, &EmitStep::opcode) != pattern.emit.end()) {
      return std::nullopt;
    }
  }
  return stages.target.instr(opcode).name;
}

// A misspelt name matches nothing, which would pass under Not.
void ExpectInstruction(const Stages& stages, absl::string_view name) {
  std::string hint;
  for (const InstrDesc& desc : stages.target.tables().instructions.subspan(kNumPseudos)) {
    if (desc.name == name) return;
    if (absl::EqualsIgnoreCase(desc.name, name)) hint = absl::StrCat(", but has ", desc.name);
  }
  ADD_FAILURE() << "the machine has no instruction " << name << hint;
}

// The strings that a matcher compares with. Only its description shows them.
std::vector<std::string> NamesIn(absl::string_view description) {
  std::vector<std::string> names = absl::StrSplit(description, "equal to \"");
  names.erase(names.begin());
  for (std::string& name : names) name = name.substr(0, name.find('"'));
  return names;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const NodeView& view) {
  return out << Line(*view.stages, view.id) << ", in\n" << view.stages->Dump();
}

std::ostream& operator<<(std::ostream& out, const ChainView& view) {
  return out << "the chain of " << NodeView{view.stages, view.user};
}

std::ostream& operator<<(std::ostream& out, const CodeView& view) {
  return out << "\n" << view.stages->Dump();
}

::testing::Matcher<ChainView> Joins(std::vector<NodeName> operations) {
  const std::string claim =
      operations.empty()       ? "is the entry token"
      : operations.size() == 1 ? "is the chain of the given operation"
                               : absl::StrCat("joins the ", operations.size(), " given operations");
  return Check<ChainView>(claim, [operations = std::move(operations)](
                                     const Stages& stages, ChainView view, Listener& listener) {
    const Node& user = stages.dag.node(view.user);
    if (!stages.dag.ChainIn(user)) ADD_FAILURE() << Line(stages, view.user) << " has no chain";
    std::vector<NodeId> wanted;
    for (const NodeName& name : operations) wanted.push_back(stages.Find(name));
    const std::vector<NodeId> joined = JoinedBy(stages.dag, view.user);
    for (const NodeId id : wanted) {
      if (!std::ranges::binary_search(joined, id)) listener << "\nlacks " << Line(stages, id);
    }
    std::ranges::sort(wanted);
    for (const NodeId id : joined) {
      listener << (std::ranges::binary_search(wanted, id) ? "\nhas " : "\nalso has ")
               << Line(stages, id);
    }
    return joined == wanted;
  });
}

::testing::Matcher<NodeView> DependsOn(NodeName earlier) {
  return Check<NodeView>(
      "depends on the given node",
      [earlier = std::move(earlier)](const Stages& stages, NodeView view, Listener& listener) {
        const NodeId other = stages.Find(earlier);
        listener << "where the given node is " << Line(stages, other);
        return Reaches(stages.dag, other, view.id);
      });
}

::testing::Matcher<NodeView> IsIndependentOf(NodeName other) {
  return Check<NodeView>(
      "is independent of the given node",
      [name = std::move(other)](const Stages& stages, NodeView view, Listener& listener) {
        const NodeId id = stages.Find(name);
        listener << "where the given node is " << Line(stages, id);
        return id != view.id && !Reaches(stages.dag, std::min(id, view.id), std::max(id, view.id));
      });
}

::testing::Matcher<NodeView> IsFolded() {
  return Check<NodeView>("is folded", [](const Stages& stages, NodeView view, Listener& listener) {
    return FoldOf(stages, view.id, listener).has_value();
  });
}

::testing::Matcher<NodeView> IsFoldedInto(std::string instruction) {
  const std::string claim = absl::StrCat("is folded into ", instruction);
  return Check<NodeView>(claim, [name = std::move(instruction)](const Stages& stages, NodeView view,
                                                                Listener& listener) {
    ExpectInstruction(stages, name);
    return FoldOf(stages, view.id, listener) == absl::string_view(name);
  });
}

::testing::Matcher<NodeView> IsScheduledBefore(NodeName later) {
  return Check<NodeView>(
      "is scheduled before the given node",
      [later = std::move(later)](const Stages& stages, NodeView view, Listener& listener) {
        const NodeId other = stages.Find(later);
        const std::optional<Site> first = SiteOf(stages, view.id, listener);
        const std::optional<Site> second = SiteOf(stages, other, listener);
        listener << "where the given node is " << Line(stages, other);
        return first && second && first->block == second->block && first->time < second->time;
      });
}

::testing::Matcher<CodeView> InstructionsMatch(
    ::testing::Matcher<const std::vector<std::string>&> names) {
  const std::string claim = absl::StrCat(
      "is code that ", ::testing::DescribeMatcher<const std::vector<std::string>&>(names));
  return Check<CodeView>(claim, [names = std::move(names), named = NamesIn(claim)](
                                    const Stages& stages, CodeView, Listener& listener) {
    if (stages.function.layout.empty()) ADD_FAILURE() << "there is no code before Select";
    for (const std::string& name : named) ExpectInstruction(stages, name);
    const std::vector<std::string> instructions = stages.Instructions();
    listener << "whose instructions are " << ::testing::PrintToString(instructions);
    return names.Matches(instructions);
  });
}

}  // namespace chaindag::testing
