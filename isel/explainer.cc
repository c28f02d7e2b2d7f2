#include "explainer.h"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "chaindag/alias/ordering.h"
#include "chaindag/dag/print.h"

namespace chaindag {
namespace {

using Kind = MatchStep::Kind;

// Longer lists are cut short.
constexpr size_t kNearestPatterns = 3;
constexpr size_t kUsersShown = 3;
constexpr size_t kPathShown = 8;

absl::string_view EdgeName(Type type) {
  if (type.is_none()) return "holds";
  if (type.is_chain()) return "chain";
  if (type.is_glue()) return "glue";
  return type.is_flags() ? "flags" : "value";
}

std::string TypeText(Type type) { return type.is_none() ? "no value" : type.name(); }

// A pattern does not call a leaf by its opcode.
std::string LackOf(const Dag& dag, const Node& root) {
  switch (root.opcode) {
    case Opcode::kConstant:
      return "no pattern is a constant alone, such as (set GR:$dst, imm:$c)";
    case Opcode::kSymbol:
      return "no pattern is a symbol alone, such as (set GR:$dst, symbol:$s)";
    case Opcode::kFrameIndex:
      return "no pattern is an AddressMode alone, with frame_address among its Roots";
    default:
      return absl::StrCat("no pattern has ", dag.NameOf(root), " at its root");
  }
}

}  // namespace

Explainer::Explainer(const Dag& dag, const Target& target, const Uses& uses,
                     const SourceMap& source, Matcher& matcher, FoldChecker& folds)
    : dag_(dag),
      target_(target),
      source_(source),
      matcher_(matcher),
      folds_(folds),
      users_(dag.num_values()) {
  for (const NodeId id : IdRange<NodeId>(0, dag.num_nodes())) {
    const Node& node = dag.node(id);
    bool is_live = IsTerminator(node.opcode);
    for (const ValueId result : node.results()) is_live |= uses[result].count != 0;
    if (node.opcode == Opcode::kLoad && node.block &&
        dag.mem_operand(dag.MemOperandOf(node)).is_plain()) {
      is_live = uses[node.first_result].count != 0;
    }
    if (!is_live) continue;
    for (const ValueId operand : dag.Operands(node)) users_[operand].push_back(id);
  }
  for (const PhiInput& input : dag.phi_inputs) {
    if (uses[input.phi].count != 0) users_[input.value].push_back(dag.NodeOf(input.phi));
  }
}

// ---- Names ----

std::string Explainer::Name(NodeId id) const {
  if (IsLeaf(dag_.node(id).opcode)) return source_.Describe(dag_, id);
  return absl::StrCat(source_.Describe(dag_, id), " (t", id.index(), ")");
}

std::string Explainer::Names(absl::Span<const NodeId> nodes) const {
  std::string text;
  for (size_t i = 0; i < nodes.size(); ++i) {
    absl::StrAppend(&text, i == 0 ? "" : i + 1 == nodes.size() ? " and " : ", ", Name(nodes[i]));
  }
  return text;
}

std::string Explainer::Name(const Pattern& pattern) const {
  const auto instruction = [&](std::string* out, const EmitStep& step) {
    absl::StrAppend(out, target_.instr(step.opcode).name);
  };
  return absl::StrCat(absl::StrJoin(pattern.emit, "+", instruction), " at ", pattern.place);
}

// ---- What a match covers ----

std::vector<NodeId> Explainer::InnerNodes(const Pattern& pattern, const Match& match) const {
  std::vector<NodeId> nodes;
  for (size_t i = 1; i < pattern.match.size(); ++i) {
    const NodeId id = dag_.NodeOf(match.values[i]);
    if (pattern.match[i].kind == Kind::kNode && !IsLeaf(dag_.node(id).opcode)) nodes.push_back(id);
  }
  std::ranges::sort(nodes);
  return nodes;
}

// An address absorbs all the arithmetic that lies above its registers.
std::vector<NodeId> Explainer::AddressNodes(const Match& match) const {
  std::vector<NodeId> nodes;
  for (const auto& [step, address] : match.addresses) {
    std::vector<ValueId> work = {match.values[step]};
    while (!work.empty()) {
      const ValueId value = work.back();
      work.pop_back();
      const Node& def = dag_.Def(value);
      if (value == address.base || value == address.index ||
          (!IsSum(def.opcode) && def.opcode != Opcode::kShl && def.opcode != Opcode::kMul))
        continue;
      if (value != match.values[0]) nodes.push_back(dag_.NodeOf(value));
      work.insert(work.end(), {dag_.DataOperand(value, 0), dag_.DataOperand(value, 1)});
    }
  }
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

std::vector<NodeId> Explainer::Covered(const Match& match) const {
  std::vector<NodeId> nodes = {dag_.NodeOf(match.values[0])};
  absl::c_copy(InnerNodes(*match.pattern, match), std::back_inserter(nodes));
  absl::c_copy(AddressNodes(match), std::back_inserter(nodes));
  return nodes;
}

// ---- Folds ----

void Explainer::ExplainFolds(const Match& chosen, std::vector<SelectionReport::Fold>& folds) {
  const NodeId root = dag_.NodeOf(chosen.values[0]);
  const auto add = [&](std::vector<NodeId> nodes, absl::string_view part, const Pattern& pattern,
                       std::string refusal) {
    std::string what =
        absl::StrCat(Names(nodes), " into ", part, Name(root), ", as ", Name(pattern));
    folds.push_back({root, std::move(nodes), std::move(what), std::move(refusal)});
  };
  const std::vector<NodeId> folded = InnerNodes(*chosen.pattern, chosen);
  absl::flat_hash_set<std::string> given;
  Match match;
  match.values[0] = chosen.values[0];
  const Node& node = dag_.node(root);
  for (const Pattern* pattern : target_.PatternsFor(node.opcode, ResultType(dag_, node))) {
    if (pattern == chosen.pattern) break;
    const Verdict verdict = matcher_.Try(*pattern, match);
    if (verdict.kind == Verdict::kShape) continue;
    std::vector<NodeId> nodes = InnerNodes(*pattern, match);
    if (std::ranges::includes(folded, nodes)) continue;
    // Many patterns fail for one reason, and the best of them speaks for the rest.
    std::string reason = Reason(*pattern, match, verdict);
    if (given.insert(reason).second) add(std::move(nodes), "", *pattern, std::move(reason));
  }
  if (!folded.empty()) add(folded, "", *chosen.pattern, "");
  if (std::vector<NodeId> absorbed = AddressNodes(chosen); !absorbed.empty()) {
    const bool is_whole = chosen.pattern->match[0].kind == Kind::kAddress;
    add(std::move(absorbed), is_whole ? "" : "the address of ", *chosen.pattern, "");
  }
}

std::string Explainer::Reason(const Pattern& pattern, const Match& match, Verdict verdict) {
  const MatchStep& step = pattern.match[verdict.step];
  const ValueId value = match.values[verdict.step];
  const NodeId id = dag_.NodeOf(value);
  const auto manner = [&] {
    return dag_.mem_operand(dag_.MemOperandOf(dag_.node(id))).is_volatile ? "volatile" : "atomic";
  };
  switch (verdict.kind) {
    case Verdict::kMatches:
      break;
    case Verdict::kShape:
      return Mismatch(pattern, match, verdict.step);
    case Verdict::kNotPlain:
      return absl::StrCat(Name(id), " is ", manner(),
                          ", and the pattern takes only a plain access");
    case Verdict::kNotAligned:
      return absl::StrCat(Name(id), " may not be aligned to its width, as the pattern needs");
    case Verdict::kRepeatsAccess:
      return absl::StrCat(Name(id), " is ", manner(),
                          ", and the instruction may repeat its access");
    case Verdict::kTooManyAccesses:
      return absl::StrCat(Name(id), " is one access more than an instruction can make");
    case Verdict::kFoldingOff:
      return "the folding of loads is off, as it is at -O0";
    case Verdict::kOtherBlock:
      return OtherBlock(id, dag_.NodeOf(match.values[0]));
    case Verdict::kSecondUse:
      return OtherUses(value, dag_.NodeOf(match.values[step.parent]));
    case Verdict::kSharedCompare:
      return absl::StrCat(OtherUses(value, dag_.NodeOf(match.values[step.parent])),
                          ", so it is repeated, and what it reads must not be");
    case Verdict::kSecondResult:
      return absl::StrCat("the second result of ", Name(id), " is used by ",
                          Name(users_[dag_.node(id).result(1)].front()));
    case Verdict::kLaterAccess:
      return absl::StrCat(Name(id), " cannot be repeated, and what follows it may write the flags");
    case Verdict::kAddress:
      return absl::StrCat("the address ", Name(id), " does not fit the mode ",
                          target_.tables().address_modes[step.index]);
    case Verdict::kCycle:
      return Cycle(match.nodes);
    case Verdict::kOrderedReads:
      return "a chain orders two of its reads, and one instruction makes them in no known order";
    case Verdict::kOutOfBudget:
      return absl::StrCat("the search for a cycle gave up after ", FoldChecker::kBudget, " edges");
  }
  return "";
}

std::string Explainer::OtherBlock(NodeId id, NodeId root) const {
  const Node& node = dag_.node(id);
  std::string text =
      absl::StrCat(Name(id), " lies in another block: ", source_.Describe(dag_, node.block),
                   ", not ", source_.Describe(dag_, dag_.node(root).block));
  // Bringing the two into one block would not be enough if this lay between them.
  if (node.opcode != Opcode::kLoad) return text;
  std::vector<NodeId> later = users_[dag_.ChainOut(node)];
  for (size_t i = 0; i < later.size() && i < FoldChecker::kBudget; ++i) {
    const Node& user = dag_.node(later[i]);
    if (user.opcode == Opcode::kTokenFactor) {
      absl::c_copy(users_[user.first_result], std::back_inserter(later));
    } else if (const MemOperandId memory = dag_.MemOperandOf(user);
               memory && dag_.mem_operand(memory).writes && !IsTerminator(user.opcode)) {
      return absl::StrCat(text, "; there, ", WhyOrdered(id, later[i]));
    }
  }
  return text;
}

std::string Explainer::OtherUses(ValueId value, NodeId user) const {
  const std::vector<NodeId>& users = users_[value];
  const std::string name = Name(dag_.NodeOf(value));
  std::vector<NodeId> others;
  for (size_t i = 0; i < users.size() && others.size() <= kUsersShown; ++i) {
    if (users[i] != user && !absl::c_linear_search(others, users[i])) others.push_back(users[i]);
  }
  if (others.empty()) {
    return users.size() > 1 ? absl::StrCat(name, " has a second use, in ", Name(user), " itself")
                            : absl::StrCat(name, " is in a register already, because ", Name(user),
                                           " is part of another instruction too");
  }
  if (others.size() == 1) return absl::StrCat(name, " has a second use, in ", Names(others));
  const bool has_more = others.size() > kUsersShown;
  if (has_more) others.pop_back();
  return absl::StrCat(name, " has other uses, ", has_more ? "such as " : "in ", Names(others));
}

std::string Explainer::Cycle(const NodeSet& set) {
  std::vector<FoldChecker::Hop> path = folds_.FindCycle(set);
  std::erase_if(path, [&](const FoldChecker::Hop& hop) {
    return dag_.node(hop.node).opcode == Opcode::kTokenFactor;
  });
  std::string text =
      absl::StrCat(WhyOrdered(path[0].node, path[1].node), ", which would close a cycle:\n");
  for (size_t i = 0; i < path.size(); ++i) {
    if (i >= kPathShown - 2 && i + 2 < path.size()) {
      if (i == kPathShown - 2) absl::StrAppend(&text, "(", path.size() - kPathShown, " more) --> ");
      continue;
    }
    absl::StrAppend(&text, Name(path[i].node));
    if (i + 1 < path.size()) absl::StrAppend(&text, " --", EdgeName(path[i].edge), "--> ");
  }
  return text;
}

std::string Explainer::WhyOrdered(NodeId load, NodeId later) const {
  const MemOperandId first = dag_.MemOperandOf(dag_.node(load));
  const MemOperandId second = dag_.MemOperandOf(dag_.node(later));
  if (!first || !second) return absl::StrCat(Name(later), " must follow ", Name(load));
  const MemOperand& a = dag_.mem_operand(first);
  const MemOperand& b = dag_.mem_operand(second);
  const Order order = RequiredOrder(a, b);
  const Overlap overlap = CompareLocations(a, b);
  if (order == Order::kFree || (order == Order::kIfAliased && overlap == Overlap::kNo)) {
    return absl::StrCat("the chain policy alone puts ", Name(later), " after ", Name(load));
  }
  if (a.is_volatile && b.is_volatile) {
    return absl::StrCat(Name(later), " must follow ", Name(load), ", as both are volatile");
  }
  if (order == Order::kAlways) {
    return absl::StrCat("the ordering rule keeps ", Name(later), " after ", Name(load));
  }
  return absl::StrCat(Name(later), overlap == Overlap::kYes ? " aliases " : " may alias ",
                      Name(load));
}

// ---- Patterns that do not fit ----

std::string Explainer::WrongConstant(const MatchStep& step, int64_t value) const {
  if (value < step.min || value > step.max) {
    return step.min == step.max ? absl::StrCat("is not ", step.min)
                                : absl::StrCat("is not from ", step.min, " to ", step.max);
  }
  if ((value & step.mask) != step.match) {
    return absl::StrFormat("does not give %#x under the mask %#x", step.match, step.mask);
  }
  return absl::StrCat("does not have the back end's shape ", step.index);
}

std::string Explainer::Mismatch(const Pattern& pattern, const Match& match, size_t index) const {
  const MatchStep& step = pattern.match[index];
  const ValueId value = match.values[index];
  const Node& def = dag_.Def(value);
  const std::string subject = index == 0
                                  ? "it "
                                  : absl::StrCat("operand ", step.operand + 1, " of ",
                                                 dag_.NameOf(dag_.Def(match.values[step.parent])),
                                                 ", ", Name(dag_.NodeOf(value)), ", ");
  const auto opcode_name = [](std::string* out, Opcode opcode) {
    absl::StrAppend(out, InfoOf(opcode).name);
  };
  const Type type = step.kind == Kind::kNode ? ResultType(dag_, def) : dag_.TypeOf(value);
  switch (step.kind) {
    case Kind::kNode:
      if (step.opcode == Opcode::kTarget && (def.opcode != step.opcode || def.imm != step.min))
        return absl::StrCat(subject, "is no ", dag_.target_nodes[step.min].name);
      if (def.opcode != step.opcode)
        return absl::StrCat(subject, "is no ", InfoOf(step.opcode).name);
      if (value != def.first_result) return subject + "is not its node's first result";
      if (type != step.type) break;
      if (const uint8_t space = dag_.mem_operand(dag_.MemOperandOf(def)).address_space;
          space != step.address_space) {
        return absl::StrCat(subject, "is in address space ", space, ", not ", step.address_space);
      }
      if (dag_.mem_operand(dag_.MemOperandOf(def)).size == step.memory_bytes)
        return subject + "does not move its pointer in that way";
      return absl::StrCat(subject, "accesses ", 8 * dag_.mem_operand(dag_.MemOperandOf(def)).size,
                          " bits, not ", 8 * step.memory_bytes);
    case Kind::kProducedBy:
      if (type != step.type) break;
      return absl::StrCat(subject, "is none of ", absl::StrJoin(step.opcodes, ", ", opcode_name));
    case Kind::kImmediate:
      if (def.opcode != Opcode::kConstant) return subject + "is no constant";
      if (type != step.type) break;
      return subject + WrongConstant(step, def.imm);
    case Kind::kSymbol:
      return absl::StrCat(subject, "is no symbol of variant ", step.index);
    case Kind::kCondition:
      if (step.min != step.max && !target_.Has(def.cond()))
        return absl::StrCat("the Machine's Conditions have no Spelling for ", NameOf(def.cond()));
      return absl::StrCat(subject, "is not ", NameOf(static_cast<Cond>(step.min)),
                          step.min == step.max ? "" : " or a condition of its kind");
    case Kind::kSame:
      return absl::StrCat(subject, "is not the same as ",
                          Name(dag_.NodeOf(match.values[step.index])));
    default:
      break;
  }
  return absl::StrCat(subject, "gives ", TypeText(type), ", not ", TypeText(step.type));
}

std::string Explainer::ExplainFailure(NodeId root) {
  const Node& node = dag_.node(root);
  std::string text = absl::StrCat("no pattern selects ", PrintNode(dag_, root, target_.names()));
  if (const auto lines = source_.LinesOf(root); !lines.empty()) {
    absl::StrAppend(&text, ", from `", absl::StripAsciiWhitespace(source_.lines()[lines[0]].text),
                    "`");
  }
  if (node.opcode == Opcode::kMachine) return text + "\n  its address does not fit its operand";

  // Nearer is one whose shape fits, then one that is enabled, then one that got further.
  using Distance = std::tuple<bool, bool, int, size_t>;
  std::vector<std::tuple<Distance, const Pattern*, std::string>> misses;
  Match match;
  match.values[0] = node.first_result;
  for (const Pattern& pattern : target_.tables().patterns) {
    if (pattern.root != node.opcode) continue;
    if (node.opcode == Opcode::kTarget && pattern.match[0].min != node.imm) continue;
    const Verdict verdict = matcher_.Try(pattern, match);
    std::vector<absl::string_view> missing;
    for (size_t i = 0; i < target_.tables().features.size(); ++i) {
      const absl::string_view feature = target_.tables().features[i];
      if ((pattern.required >> i & 1) != 0 && !absl::c_linear_search(target_.features(), feature))
        missing.push_back(feature);
    }
    misses.emplace_back(Distance(verdict.kind == Verdict::kShape, !missing.empty(), -verdict.step,
                                 pattern.match.size()),
                        &pattern,
                        verdict.kind == Verdict::kMatches
                            ? absl::StrCat("it needs the feature ", absl::StrJoin(missing, " and "))
                            : Reason(pattern, match, verdict));
  }
  if (misses.empty()) return absl::StrCat(text, "\n  ", LackOf(dag_, node));
  std::ranges::sort(misses);
  text += "\n  the nearest patterns:";
  absl::flat_hash_set<absl::string_view> places;
  for (const auto& [distance, pattern, reason] : misses) {
    if (places.size() < kNearestPatterns && places.insert(pattern->place).second) {
      absl::StrAppend(&text, "\n    ", Name(*pattern), ": ", reason);
    }
  }
  return text;
}

}  // namespace chaindag
