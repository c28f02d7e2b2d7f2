// The self-test is made in three steps, each with a folder:
//
//     probes/     builds small DAGs for each pattern, and checks that the selector takes it
//     expected/   draws inputs for them, and works out the results on the host
//     program/    lays those out in tables, and adds the code that runs and compares

#include "chaindag/selftest/self_test.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "chaindag/sched/schedule_priority.h"
#include "probes/occupants.h"
#include "probes/search.h"
#include "program/runner.h"
#include "program/tables.h"

namespace chaindag {
namespace selftest {
namespace {

// It keeps what a probe means to be live across the pattern's instructions live there.
class SourceOrder final : public SchedulePriority {
 public:
  size_t ChooseLast(const MachineFunction& /*function*/,
                    absl::Span<const Candidate> candidates) override {
    return candidates.size() - 1;
  }
};

bool HasResult(const Target& target, const Pattern& pattern) {
  using enum Opcode;
  if (pattern.root == kTarget) {
    const TargetNodeDesc& node = target.tables().nodes[pattern.match[0].min];
    return !node.results.empty() || node.writes;  // A prefetch, say, has neither.
  }
  const bool only_controls = (IsTerminator(pattern.root) && pattern.root != kBrCC) ||
                             pattern.root == kCall || pattern.root == kTrap;
  return !only_controls || std::ranges::count(pattern.match, kLoad, &MatchStep::opcode) != 0;
}

std::string Describe(const Target& target, const Pattern& pattern) {
  const MatchStep& root = pattern.match[0];
  const absl::string_view node = root.opcode == Opcode::kTarget
                                     ? target.tables().nodes[root.min].name
                                     : InfoOf(pattern.root).name;
  return absl::StrCat(NameOf(target, pattern), ", for ", node,
                      root.type.is_none() || root.type.is_flags() ? "" : " " + root.type.name());
}

std::vector<PatternTest> FindTests(const Subject& subject, const SelfTestOptions& options,
                                   SelfTest& result) {
  // The forms of one pattern have one name. They go to the same part, where one is tested in depth.
  struct Family {
    size_t number = 0;
    bool has_test = false;
  };
  absl::flat_hash_map<std::string, Family> families;
  const Target& target = subject.target;
  ProbeSearch search(subject);
  std::vector<PatternTest> tests;
  uint64_t seed = options.seed << 32;
  for (const Pattern& pattern : target.tables().patterns) {
    ++seed;
    if (std::ranges::count(target.PatternsFor(pattern.root, pattern.match[0].type), &pattern) ==
        0) {
      ++result.switched_off;
      continue;
    }
    const std::string name = NameOf(target, pattern);
    Family& family = families.try_emplace(name, Family{families.size()}).first->second;
    if (family.number % options.parts + 1 != options.part) continue;
    if (!HasResult(target, pattern)) {
      result.without_result.push_back(Describe(target, pattern));
    } else if (auto probes = search.Find(pattern, !family.has_test, seed); probes.ok()) {
      tests.push_back({name, &pattern, *std::move(probes)});
      family.has_test = true;
    } else {
      result.untested.push_back(
          {Describe(target, pattern), std::string(probes.status().message())});
    }
  }
  return tests;
}

// An error leaves a compiler with nothing to finish. So those tests that cause one are dropped, and
// the rest are compiled again.
absl::StatusOr<std::unique_ptr<Compiler>> CompileProbes(const Subject& subject,
                                                        CompileOptions options,
                                                        std::vector<PatternTest>& tests,
                                                        SelfTest& result) {
  // The probe that is being compiled, if any. The compiler outlives this call.
  const auto current = std::make_shared<Probe*>();
  options.after_stage = [current, users = options.after_stage](Stage stage,
                                                               MachineFunction& function) {
    if (users) users(stage, function);
    if (stage == Stage::kAllocate && *current != nullptr) NameOccupants(function, **current);
  };
  while (true) {
    auto compiler = std::make_unique<Compiler>(subject.backend, options);
    CHAINDAG_RETURN_IF_ERROR(DefineAreas(subject, tests, *compiler));
    absl::Status wrong;  // An instruction that cannot be encoded is a fault of the description.
    const auto fails = [&](PatternTest& test) {
      for (Probe& probe : test.probes) {
        *current = &probe;
        const absl::Status status = compiler->CompileDag(probe.dag, {.unwind_tables = false});
        *current = nullptr;
        if (status.ok()) continue;
        if (absl::StrContains(status.message(), "cannot encode ")) {
          wrong.Update(absl::InvalidArgumentError(absl::StrCat(
              Describe(subject.target, *test.pattern), ": ", probe.text, ": ", status.message())));
        }
        result.untested.push_back(
            {Describe(subject.target, *test.pattern),
             absl::StrCat(probe.text, " does not compile: ", status.message())});
        return true;
      }
      return false;
    };
    std::vector<PatternTest> compiled;
    for (PatternTest& test : tests) {
      if (!fails(test)) compiled.push_back(std::move(test));
      CHAINDAG_RETURN_IF_ERROR(wrong);
    }
    const bool is_complete = compiled.size() == tests.size();
    tests = std::move(compiled);
    if (is_complete) return compiler;
  }
}

// The rest is left for the code, the stack and the author's start-up.
absl::Status CheckSize(const Target& target, const Tables& tables, uint32_t parts) {
  const uint64_t limit = LowBits(target.pointer_type().bits()) / 4 * 3;
  if (tables.size <= limit) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat(
      "the self-test's tables have ", tables.size, " bytes, which is too much for pointers of ",
      target.pointer_type().bits(), " bits; split it, as with --self-test-part=1/",
      tables.size * parts / limit + 2));
}

}  // namespace
}  // namespace selftest

std::string SelfTest::Report() const {
  std::vector<std::string> lines;
  lines.reserve(without_result.size() + untested.size());
  for (const std::string& pattern : without_result)
    lines.push_back(absl::StrCat("no result to test: ", pattern));
  for (const auto& [pattern, reason] : untested)
    lines.push_back(absl::StrCat("not tested: ", pattern, ": ", reason));
  std::string text;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (std::find(lines.begin(), line, *line) != line) continue;
    const auto forms = std::count(line, lines.end(), *line);
    absl::StrAppend(&text, *line, forms > 1 ? absl::StrCat(" (", forms, " forms)") : "", "\n");
  }
  absl::StrAppend(&text, "the self-test covers ", tested, " of ", tested + untested.size(),
                  " patterns that have a result\n");
  if (switched_off != 0)
    absl::StrAppend(&text, switched_off, " more patterns need features that are off\n");
  return text;
}

absl::StatusOr<SelfTest> WriteSelfTest(const Backend& backend, const SelfTestOptions& options) {
  if (options.part == 0 || options.part > options.parts) {
    return absl::InvalidArgumentError(absl::StrCat("there is no part ", options.part, " of ",
                                                   options.parts, "; they count from 1"));
  }
  const Type pointer = backend.target().pointer_type();
  for (const uint64_t address : options.scratch) {
    if (address <= LowBits(pointer.bits())) continue;
    return absl::InvalidArgumentError(absl::StrCat("the scratch address 0x", absl::Hex(address),
                                                   " does not fit ", pointer.bits(), " bits"));
  }
  absl::StatusOr<std::vector<Meaning>> meanings = ReadMeanings(backend.target().tables());
  CHAINDAG_RETURN_IF_ERROR(meanings.status());
  const selftest::Subject subject(backend, *std::move(meanings), options.scratch);
  SelfTest result;
  std::vector<selftest::PatternTest> tests = selftest::FindTests(subject, options, result);

  selftest::SourceOrder source_order;
  CompileOptions compile = options.compile;
  compile.priority = &source_order;
  compile.fold_loads = true;
  compile.post_ra_scheduling = PostRaScheduling::kOff;
  compile.max_registers = 0;
  const auto compiler = selftest::CompileProbes(subject, compile, tests, result);
  CHAINDAG_RETURN_IF_ERROR(compiler.status());
  result.tested = tests.size();
  if (tests.empty() && !result.untested.empty()) {
    return absl::FailedPreconditionError(absl::StrCat(
        "no pattern can be tested: ", result.untested[0].pattern, ": ", result.untested[0].reason));
  }

  const absl::StatusOr<selftest::Tables> tables =
      selftest::DefineTables(subject, tests, **compiler);
  CHAINDAG_RETURN_IF_ERROR(tables.status());
  CHAINDAG_RETURN_IF_ERROR(selftest::CheckSize(backend.target(), *tables, options.parts));
  CHAINDAG_RETURN_IF_ERROR(
      selftest::DefineRunner(*tables, tests.size(), options.verbose, **compiler));
  absl::StatusOr<std::string> file = (*compiler)->Finish();
  CHAINDAG_RETURN_IF_ERROR(file.status());
  result.file = *std::move(file);
  return result;
}

}  // namespace chaindag
