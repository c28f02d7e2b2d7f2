// An undeclared write shows when something else is live there. So these probes keep a value in
// every register, or the result of a compare in the flags, while the pattern's instructions run.
// That relies on scheduling in source order.

#include "probes/probe_builder.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "probes/flags.h"
#include "probes/instance.h"

namespace chaindag::selftest {
namespace {

using enum Opcode;
using Kind = Purpose::Kind;

// The second crowded probe leaves room for the operands, which then get other registers.
constexpr uint32_t kSpareRegisters[] = {0, 3};

bool TakesFlags(const Pattern& pattern, ClassId flags_class) {
  return std::ranges::any_of(pattern.match, [&](const MatchStep& step) {
    return step.kind == MatchStep::Kind::kFlags && static_cast<ClassId>(step.index) == flags_class;
  });
}

// The one that depends on the most flags.
absl::StatusOr<Cond> ConditionToWatch(const Scaffold& scaffold, ValueId flags) {
  const std::vector<Cond> conditions = flags ? ConditionsOn(scaffold, flags) : std::vector<Cond>();
  if (conditions.empty()) return absl::UnimplementedError("nothing can read the flags");
  for (const Cond cond : {Cond::kSle, Cond::kUle, Cond::kSlt, Cond::kUlt}) {
    if (std::ranges::count(conditions, cond) != 0) return cond;
  }
  return conditions[0];
}

// Returns what it did, in words.
absl::StatusOr<std::string> CompareWithZero(const Pattern& pattern, const Instance& instance,
                                            Chooser& chooser, Scaffold& scaffold) {
  const InstrDesc& last = scaffold.target().instr(pattern.emit.back().opcode);
  std::vector<Cond> conditions = {Cond::kEq, Cond::kSlt, Cond::kSgt};
  std::erase_if(conditions,
                [&](Cond cond) { return !last.TestsResult(cond) || !scaffold.target().Has(cond); });
  if (conditions.empty() || instance.results.empty() || instance.results[0].points_into != nullptr)
    return absl::UnimplementedError("it has no result to compare with zero");
  const Cond cond = chooser.From(conditions);
  const ValueId result = instance.results[0].value;
  const ValueId zero = scaffold.dag().Constant(scaffold.dag().TypeOf(result), 0);
  const ValueId flags = scaffold.Node(IsSigned(cond) ? kCmpS : kCmpU, Type(), {result, zero});
  return absl::StrCat(" tested as ", OutputCondition(scaffold, cond, flags), " 0");
}

// With the other inputs still live, this one's register is the first that is free for the result.
// Instructions that write the result before they have read that input then go wrong.
absl::StatusOr<std::string> KeepAllButOne(absl::Span<const ValueId> inputs,
                                          const Instance& instance, Chooser& chooser,
                                          Scaffold& scaffold) {
  if (inputs.size() < 2 || instance.results.empty())
    return absl::UnimplementedError("its result has no choice of inputs to replace");
  const ValueId replaced = inputs[chooser.InTurn(inputs.size())];
  scaffold.OutputInputs(/*except=*/replaced);
  return absl::StrCat(" with its result in place of ", scaffold.Name(replaced));
}

}  // namespace

absl::StatusOr<NodeId> BuildProbe(const Pattern& pattern, Purpose purpose, Chooser& chooser,
                                  Scaffold& scaffold, Probe& probe) {
  const Target& target = scaffold.target();
  const bool is_crowded = purpose.kind == Kind::kOthersSurvive;
  const uint32_t spare = is_crowded ? chooser.From(kSpareRegisters) : 0;
  if (is_crowded) scaffold.OccupyRegisters(spare);
  if (purpose.kind == Kind::kFarBranch) scaffold.padding = chooser.From(kPaddings);
  ValueId live_flags;
  if (purpose.kind == Kind::kFlagsSurvive && !TakesFlags(pattern, purpose.flags_class)) {
    live_flags = MakeFlags(scaffold, chooser.Pick(2) == 0 ? kCmpS : kCmpU,
                           ComparedInto(target, purpose.flags_class));
  }

  const absl::StatusOr<Instance> instance =
      Instantiate(pattern, purpose.kind == Kind::kSharedOperands, chooser, scaffold);
  if (!instance.ok()) return instance.status();
  probe.text = scaffold.Text(instance->root);
  const std::vector<ValueId> inputs = scaffold.InputRegisters();
  if (purpose.kind == Kind::kResultFlags) {
    const absl::StatusOr<std::string> text = CompareWithZero(pattern, *instance, chooser, scaffold);
    if (!text.ok()) return text.status();
    probe.text += *text;
  } else if (instance->flags_given) {
    probe.text += OutputFlags(scaffold, instance->flags_given, chooser);
  }
  for (const auto& [value, points_into] : instance->results) scaffold.Output(value, points_into);
  // All that can be asked of a fence is that it does no harm.
  if (pattern.root == kFence) {
    absl::StrAppend(&probe.text, " before a copy of ", scaffold.NextName());
    scaffold.OutputBoolean(scaffold.Input(target.legal_integers()[0]));
  }

  if (purpose.kind == Kind::kInputsSurvive || (is_crowded && spare == 0)) {
    if (scaffold.OutputInputs()) probe.text += " with its inputs kept";
  } else if (purpose.kind == Kind::kOneInputEnds) {
    const absl::StatusOr<std::string> text = KeepAllButOne(inputs, *instance, chooser, scaffold);
    if (!text.ok()) return text.status();
    probe.text += *text;
  } else if (purpose.kind == Kind::kFlagsSurvive) {
    if (!live_flags) live_flags = instance->flags_taken;
    const absl::StatusOr<Cond> cond = ConditionToWatch(scaffold, live_flags);
    if (!cond.ok()) return cond.status();
    probe.outputs.clear();
    const std::string read = OutputCondition(scaffold, *cond, live_flags);
    const PhysReg reg = target.reg_class(purpose.flags_class).registers[0];
    absl::StrAppend(&probe.text, " changed ", target.reg(reg).name,
                    ", which it does not declare: ", scaffold.Text(live_flags), " read as ", read);
  }
  if (scaffold.padding != 0) absl::StrAppend(&probe.text, " over ", scaffold.padding, " stores");
  if (is_crowded) probe.text += " among full registers";
  scaffold.Finish();
  return scaffold.dag().NodeOf(instance->root);
}

}  // namespace chaindag::selftest
