#include "probes/search.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/print.h"
#include "chaindag/dag/status.h"
#include "chaindag/dag/verify.h"
#include "expected/cases.h"
#include "probes/flags.h"

namespace chaindag::selftest {
namespace {

using Kind = Purpose::Kind;

// For one round. A pattern that has no probe yet gets more.
constexpr size_t kAttempts = 8;
constexpr size_t kFirstAttempts = 100;
constexpr int32_t kLongestPadded = 4400;  // In bytes.

// An address mode may have a base and an index, and the node behind any other leaf two operands.
size_t MostRegisterInputs(const Pattern& pattern) {
  using enum MatchStep::Kind;
  size_t count = 0;
  for (const MatchStep& step : pattern.match) {
    if (step.kind == kRegister) count += 1;
    if (step.kind == kAddress || step.kind == kProducedBy || step.kind == kFlags) count += 2;
  }
  return count;
}

// Not if constraints already say which register each result takes, or that it takes none of those.
bool MayReplaceAnyInput(const Target& target, const Pattern& pattern) {
  if (MostRegisterInputs(pattern) < 2) return false;
  const InstrDesc& desc = target.instr(pattern.emit[0].opcode);
  if (pattern.emit.size() > 1 || desc.untied_form != kNoOpcode) return true;
  for (uint8_t i = 0; i < desc.num_outputs; ++i) {
    const OperandDesc& output = desc.operands[i];
    if (output.kind == OperandDesc::Kind::kRegister && !output.early_clobber &&
        std::ranges::count(desc.operands, i, &OperandDesc::tied_to) == 0) {
      return true;
    }
  }
  return false;
}

// The purposes in depth need few, whatever else the pattern leaves to choose.
size_t MostRounds(const Pattern& pattern, Kind kind) {
  if (kind == Kind::kResults) return SIZE_MAX;
  if (kind == Kind::kOneInputEnds) return MostRegisterInputs(pattern);
  if (kind == Kind::kFarBranch)
    return std::size(kPaddings) - (pattern.root == Opcode::kBrCC ? 0 : 1);
  return kind == Kind::kSharedOperands || kind == Kind::kInputsSurvive ? 1 : 2;
}

size_t CasesFor(Kind kind, bool is_first) {
  if (kind == Kind::kOthersSurvive) return 3;
  if (kind == Kind::kOneInputEnds) return 6;
  return is_first ? 32 : kind == Kind::kResults || kind == Kind::kResultFlags ? 12 : 8;
}

bool MayWrite(const Target& target, const Pattern& pattern, ClassId flags_class) {
  const FlagsMask flags = target.flags_mask(flags_class);
  const MatchStep& root = pattern.match[0];
  const bool gives_flags = root.opcode == Opcode::kTarget ||
                           InfoOf(root.opcode).results().find('f') != absl::string_view::npos;
  for (const EmitStep& step : pattern.emit) {
    const InstrDesc& desc = target.instr(step.opcode);
    if ((desc.defs.first_word() & flags) != 0) return true;
    for (const OperandDesc& output : desc.operands.first(desc.num_outputs)) {
      if (output.kind == OperandDesc::Kind::kOptionalDef && output.reg_class == flags_class &&
          (gives_flags || output.reg != PhysReg::kNone)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

std::string NameOf(const Target& target, const Pattern& pattern) {
  std::string name = absl::StrCat(pattern.place, ":");
  for (const EmitStep& step : pattern.emit)
    absl::StrAppend(&name, " ", target.instr(step.opcode).name);
  return name;
}

ProbeSearch::ProbeSearch(const Subject& subject)
    : subject_(subject),
      dag_(module_),
      selected_(subject.target, module_),
      selector_(dag_, selected_, subject.backend.selection()) {
  for (const Area& area : subject.areas) module_.Add(area.AsSymbol());
  dag_.target_nodes = subject.target.tables().nodes;
  BeginNextFunction();
}

void ProbeSearch::BeginNextFunction() {
  function_ = module_.Add({.name = absl::StrCat("self_test_", function_ ? function_.index() : 0),
                           .kind = Symbol::Kind::kFunction,
                           .linkage = Symbol::Linkage::kInternal});
}

absl::StatusOr<std::vector<Probe>> ProbeSearch::Find(const Pattern& pattern, bool in_depth,
                                                     uint64_t seed) {
  random_.seed(seed);
  probes_.clear();
  seen_.clear();
  obstacle_ = absl::OkStatus();
  RunRounds(pattern, {Kind::kResults});
  if (probes_.empty()) return obstacle_;
  if (in_depth) {
    for (const Purpose purpose : PurposesInDepth(pattern)) RunRounds(pattern, purpose);
  }
  return std::exchange(probes_, {});
}

std::vector<Purpose> ProbeSearch::PurposesInDepth(const Pattern& pattern) const {
  const Target& target = subject_.target;
  std::vector<Purpose> purposes;
  const auto registers =
      std::ranges::count(pattern.match, MatchStep::Kind::kRegister, &MatchStep::kind);
  if (registers > 1) purposes.push_back({Kind::kSharedOperands});
  if (registers > 0) purposes.push_back({Kind::kInputsSurvive});
  if (MayReplaceAnyInput(target, pattern)) purposes.push_back({Kind::kOneInputEnds});
  if (target.instr(pattern.emit.back().opcode).result_conditions != 0)
    purposes.push_back({Kind::kResultFlags});
  const auto falls_short = [](const InstrDesc& desc) {
    return desc.max_reach != 0 && desc.max_reach < kLongestPadded;
  };
  if ((pattern.root == Opcode::kBrCC || pattern.match[0].type.is_flags()) &&
      std::ranges::any_of(target.tables().instructions, falls_short)) {
    purposes.push_back({Kind::kFarBranch});
  }
  // Flags never outlive a branch.
  for (size_t i = 0; i < target.tables().classes.size() && pattern.root != Opcode::kBrCC; ++i) {
    const auto id = static_cast<ClassId>(i);
    if (target.reg_class(id).is_flags && !MayWrite(target, pattern, id) &&
        !ComparedInto(target, id).is_none()) {
      purposes.push_back({Kind::kFlagsSurvive, id});
    }
  }
  purposes.push_back({Kind::kOthersSurvive});
  return purposes;
}

void ProbeSearch::RunRounds(const Pattern& pattern, Purpose purpose) {
  const size_t limit = MostRounds(pattern, purpose.kind);
  for (size_t round = 0, rounds = 1; round < std::min(rounds, limit); ++round) {
    for (size_t attempt = 0; attempt < (probes_.empty() ? kFirstAttempts : kAttempts); ++attempt) {
      Chooser chooser(random_, round, /*strays=*/attempt != 0);
      const absl::Status status = Attempt(pattern, purpose, chooser);
      rounds = std::max(rounds, chooser.rounds());
      if (status.ok()) break;
      if (obstacle_.ok() || absl::IsUnimplemented(obstacle_)) obstacle_ = status;
    }
    if (probes_.empty()) return;
  }
}

absl::Status ProbeSearch::Attempt(const Pattern& pattern, Purpose purpose, Chooser& chooser) {
  dag_.Reset(function_);
  Probe probe;
  Scaffold scaffold(subject_, dag_, probe);
  const absl::StatusOr<NodeId> root = BuildProbe(pattern, purpose, chooser, scaffold, probe);
  if (!root.ok()) return root.status();
  std::string key = absl::StrCat(probe.text, dag_.num_nodes());
  if (seen_.contains(key)) return absl::AlreadyExistsError("there is such a probe already");
  if (probe.memory_size > subject_.memory().size || probe.inputs.size() > kMaxInputs)
    return absl::UnimplementedError("it has too many operands");
  CHAINDAG_RETURN_IF_ERROR(VerifyDag(dag_));
  CHAINDAG_RETURN_IF_ERROR(CheckSelection(pattern, *root));
  CHAINDAG_RETURN_IF_ERROR(
      AddCases(subject_, dag_, CasesFor(purpose.kind, probes_.empty()), random_, probe));
  seen_.insert(std::move(key));
  probe.function = module_[function_].name;
  probe.dag = PrintDag(dag_, subject_.target.names());
  probes_.push_back(std::move(probe));
  BeginNextFunction();
  return absl::OkStatus();
}

// Selection depends on nothing but the DAG, so the compiler will choose as this selector does.
absl::Status ProbeSearch::CheckSelection(const Pattern& pattern, NodeId root) {
  const SourceMap no_source;
  SelectionReport report;
  selector_.BeginFunction(no_source, report);
  SelectedBlock block;
  for (auto id = dag_.block_order().rbegin(); id != dag_.block_order().rend(); ++id) {
    const absl::Status status = selector_.Select(*id, block);
    if (status.ok()) continue;
    return absl::UnimplementedError(absl::StrCat(
        "the code around it fails: ", status.message().substr(0, status.message().find('\n'))));
  }
  const auto taken =
      std::ranges::find(report.patterns, root, &std::pair<NodeId, const Pattern*>::first);
  if (taken == report.patterns.end()) {
    // The selector applies a conversion that is only a copy by passing the register on.
    if (pattern.emit.size() == 1 && pattern.emit[0].opcode == kCopy) return absl::OkStatus();
    return absl::NotFoundError("it becomes part of the instruction that reads its result");
  }
  if (taken->second == &pattern) return absl::OkStatus();
  return absl::NotFoundError(
      absl::StrCat(NameOf(subject_.target, *taken->second), " is selected in its place"));
}

}  // namespace chaindag::selftest
