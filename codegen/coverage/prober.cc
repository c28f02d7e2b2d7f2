#include "coverage/prober.h"

#include <algorithm>
#include <iterator>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace chaindag::coverage {
namespace {

void Note(std::vector<std::string>& list, absl::string_view item) {
  if (!absl::c_linear_search(list, item)) list.emplace_back(item);
}

// A template may call a routine by itself, and then only its text tells. Such routines have names
// like __udivmodhi4, where an assembler's own symbols look like __SREG__.
std::vector<absl::string_view> RoutinesOf(const Target& target, const InstrDesc& desc) {
  std::vector<absl::string_view> names;
  for (const AsmPiece& piece : desc.assembly) {
    for (const absl::string_view word :
         absl::StrSplit(piece.text, absl::ByAnyChar(" \t\n,*@#()"))) {
      if (word.size() > 2 && absl::StartsWith(word, "__") && absl::ascii_islower(word[2]) &&
          !absl::EndsWith(word, "__"))
        names.push_back(word);
    }
  }
  for (const ExpansionStep& step : desc.expansion)
    absl::c_copy(RoutinesOf(target, target.instr(step.opcode)), std::back_inserter(names));
  return names;
}

// As a pattern would write it.
absl::string_view NameOf(const Target& target, const Dag& dag, const Node& node) {
  if (node.opcode == Opcode::kMachine) return target.instr(node.imm).name;
  if (node.opcode == Opcode::kConstant) return "constant";
  if (node.opcode == Opcode::kSymbol) return "symbol";
  return node.opcode == Opcode::kFrameIndex ? "frame_address" : dag.NameOf(node);
}

// Whether the node is the operation itself, as shl is "shl by a constant". One with two results
// serves for either.
bool IsNodeOf(const Operation& operation, absl::string_view name, Opcode opcode) {
  const std::vector<absl::string_view> words = absl::StrSplit(operation.name, ' ');
  return absl::c_linear_search(words, name) || InfoOf(opcode).results() == "II";
}

std::string Describe(const Target& target, const Pattern& pattern) {
  const auto name = [&](std::string* out, const EmitStep& step) {
    absl::StrAppend(out, target.instr(step.opcode).name);
  };
  return absl::StrCat(absl::StrJoin(pattern.emit, "+", name), " at ", pattern.place);
}

// Such as "no pattern for sext i8->i16", or "no Spelling for slt".
std::string DescribeUnselected(const Target& target, const Dag& dag, const Node& node) {
  std::string text = absl::StrCat("no pattern for ", NameOf(target, dag, node));
  Type operand;
  for (const ValueId value : dag.DataOperands(node)) {
    const Node& def = dag.Def(value);
    if (def.opcode == Opcode::kCondition && node.opcode != Opcode::kCompareLanes &&
        !target.Has(def.cond()))
      return absl::StrCat("no Spelling for ", chaindag::NameOf(def.cond()));
    if (operand.is_none()) operand = dag.TypeOf(value);
  }
  const auto is_value = [](Type type) { return type.is_integer() || type.is_float(); };
  const Type result = node.num_results != 0 ? dag.TypeOf(node.first_result) : Type();
  const Type type = is_value(result) ? result : operand;
  if (InfoOf(node.opcode).has(OpcodeInfo::kConverts))
    return absl::StrCat(text, " ", operand.name(), "->", result.name());
  if (const MemOperandId access = dag.MemOperandOf(node);
      access && dag.mem_operand(access).size != 0 && dag.mem_operand(access).size < type.bytes())
    absl::StrAppend(&text, " of ", 8 * dag.mem_operand(access).size, " bits");
  if (is_value(type)) absl::StrAppend(&text, " at ", type.name());
  return text;
}

}  // namespace

Prober::Prober(const Backend& backend)
    : target_(backend.target()),
      policy_(MakeChainPolicy(ChainKind::kAlias)),
      builder_(target_, backend.lowering(), module_, *policy_),
      function_(target_, module_),
      selector_(builder_.dag(), function_, backend.selection()),
      symbol_(module_.Add({.name = "probe", .kind = Symbol::Kind::kFunction})),
      bench_{.builder = builder_,
             .variable = module_.Add({.name = "variable", .dso_local = true}),
             .thread_local_variable =
                 module_.Add({.name = "thread_local", .tls = Symbol::Tls::kDynamic}),
             .callee = module_.Add(
                 {.name = "callee", .kind = Symbol::Kind::kFunction, .dso_local = true})} {}

Outcome Prober::Examine(const Operation& operation) {
  Outcome outcome;
  for (const Probe& probe : operation.probes) {
    const IdRange<NodeId> own = Build(probe);
    const absl::Status built = builder_.EndFunction();
    outcome.failure = built.ok() ? Select() : std::string(built.message());
    if (!outcome.failure.empty()) {
      outcome.verdict = Verdict::kMissing;
      break;
    }
    outcome.verdict = std::max(outcome.verdict, NotePatterns(operation, own, outcome));
    if (NoteCalls(outcome)) outcome.verdict = Verdict::kLibraryCall;
  }
  return outcome;
}

IdRange<NodeId> Prober::Build(const Probe& probe) {
  Signature signature = {.is_vararg = probe.is_vararg};
  for (const Type type : probe.parameters) signature.parameters.push_back({type});
  if (!probe.result.is_none()) signature.results.push_back({probe.result});
  builder_.BeginFunction(symbol_, signature, {.has_canary = probe.has_canary});
  bench_.exits.clear();
  const size_t first = builder_.dag().num_nodes();
  const Value result = probe.build(bench_);
  const IdRange<NodeId> own(first, builder_.dag().num_nodes());
  if (builder_.dag().current_block()) builder_.Return(absl::MakeConstSpan(&result, result ? 1 : 0));
  for (const BlockId exit : bench_.exits) {
    builder_.BeginBlock(exit);
    builder_.Return();
  }
  return own;
}

std::string Prober::Select() {
  const Dag& dag = builder_.dag();
  selector_.BeginFunction(no_source_, report_);
  const absl::Span<const BlockId> blocks = dag.block_order();
  for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
    if (!selector_.Select(*block, selected_).ok())
      return DescribeUnselected(target_, dag, dag.node(report_.unselected));
  }
  return "";
}

// It is selected if one pattern does it, beside the compare whose flags that reads.
Verdict Prober::NotePatterns(const Operation& operation, IdRange<NodeId> own,
                             Outcome& outcome) const {
  const Dag& dag = builder_.dag();
  const absl::flat_hash_map<NodeId, const Pattern*> patterns(report_.patterns.begin(),
                                                             report_.patterns.end());
  size_t compares = 0;
  size_t direct = 0;
  size_t others = 0;
  for (const NodeId id : own) {
    const Node& node = dag.node(id);
    if (const auto found = patterns.find(id); found != patterns.end()) {
      Note(outcome.patterns, Describe(target_, *found->second));
    } else if (node.opcode != Opcode::kMachine && node.opcode != Opcode::kInlineAsm) {
      continue;  // It was folded, or is dead.
    }
    Note(outcome.nodes, NameOf(target_, dag, node));
    ++(InfoOf(node.opcode).has(OpcodeInfo::kCompares)                 ? compares
       : IsNodeOf(operation, NameOf(target_, dag, node), node.opcode) ? direct
                                                                      : others);
  }
  if (compares + direct + others != 0)
    return compares <= 1 && direct == 1 && others == 0 ? Verdict::kSelected : Verdict::kExpanded;
  // Any work has been folded into the stores that return the result.
  Verdict verdict = Verdict::kFree;
  for (const NodeId id : own) {
    const Node& node = dag.node(id);
    if (InfoOf(node.opcode).has(OpcodeInfo::kConverts) || node.opcode == Opcode::kHalves) continue;
    Note(outcome.nodes, NameOf(target_, dag, node));
    verdict = Verdict::kExpanded;
  }
  return verdict;
}

bool Prober::NoteCalls(Outcome& outcome) const {
  bool calls = false;
  const auto note = [&](absl::string_view name) {
    Note(outcome.functions, name);
    calls = true;
  };
  for (const InstrId id : IdRange<InstrId>(0, function_.num_instrs())) {
    for (const Operand& operand : function_.operands(id)) {
      if (operand.kind != Operand::Kind::kSymbol || operand.symbol() == bench_.callee) continue;
      const Symbol& symbol = module_[operand.symbol()];
      if (symbol.kind == Symbol::Kind::kFunction) note(symbol.name);
    }
    absl::c_for_each(RoutinesOf(target_, function_.desc(id)), note);
  }
  return calls;
}

}  // namespace chaindag::coverage
