// Lays out the table. Types that fare alike share a row:
//
//     add     i8 i16 i32    selected      ADD at rv32.td:48
//     add     i64           expanded      into add, setcc
//     sdiv    i64           library call  __divdi3

#include "chaindag/codegen/coverage.h"

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "chaindag/target/essentials.h"
#include "coverage/operations.h"
#include "coverage/prober.h"

namespace chaindag {
namespace coverage {
namespace {

constexpr size_t kLineWidth = 100;
constexpr int kNameWidth = 20;
constexpr int kTypesWidth = 24;
constexpr int kVerdictWidth = 13;

// By Verdict, and by Group.
constexpr std::array<absl::string_view, 5> kVerdictNames = {"free", "selected", "expanded",
                                                            "library call", "missing"};
constexpr std::array<absl::string_view, 9> kGroupNames = {
    "integers", "memory", "f32", "f64", "f16", "f80", "f128", "atomics", "other"};

std::string Detail(const Outcome& outcome) {
  switch (outcome.verdict) {
    case Verdict::kFree:
      return "needs no instruction";
    case Verdict::kSelected:
      return absl::StrJoin(outcome.patterns, ", ");
    case Verdict::kExpanded:
      return absl::StrCat("into ", absl::StrJoin(outcome.nodes, ", "));
    case Verdict::kLibraryCall:
      return absl::StrJoin(outcome.functions, ", ");
    case Verdict::kMissing:
      break;
  }
  return outcome.failure.substr(0, outcome.failure.find('\n'));
}

struct Row {
  std::string name;
  std::string types;
  absl::string_view verdict;
  std::string detail;
};

class Report {
 public:
  void Add(const Operation& operation, const Outcome& outcome) {
    ++counts_[static_cast<size_t>(outcome.verdict)];
    for (const std::string& function : outcome.functions) {
      Group& group = functions_.try_emplace(function, operation.group).first->second;
      group = std::min(group, operation.group);
    }
    const Row row = {operation.name, operation.type,
                     kVerdictNames[static_cast<size_t>(outcome.verdict)], Detail(outcome)};
    Row& last = rows_.back();
    if (last.name == row.name && last.verdict == row.verdict && last.detail == row.detail &&
        last.types.size() + row.types.size() < kTypesWidth) {
      absl::StrAppend(&last.types, " ", row.types);
    } else {
      rows_.push_back(row);
    }
  }

  std::string Table() const {
    std::string text;
    for (const Row& row : rows_) {
      absl::StrAppendFormat(&text, "%-*s %-*s %-*s %s\n", kNameWidth, row.name, kTypesWidth,
                            row.types, kVerdictWidth, row.verdict, row.detail);
    }
    std::vector<std::string> totals;
    for (size_t index = 0; index < counts_.size(); ++index)
      totals.push_back(absl::StrCat(kVerdictNames[index], " ", counts_[index]));
    return absl::StrCat(text, "\nIn all: ", absl::StrJoin(totals, ", "), ".\n");
  }

  std::string Functions() const {
    if (functions_.empty()) return "No run-time functions are called.\n";
    std::string text = "Run-time functions to supply, by what a program must use to need them:\n";
    for (size_t index = 0; index < kGroupNames.size(); ++index) {
      const std::string heading = absl::StrFormat("  %-9s", kGroupNames[index]);
      std::string line = heading;
      for (const auto& [name, group] : functions_) {
        if (static_cast<size_t>(group) != index) continue;
        if (line != heading && line.size() + name.size() >= kLineWidth)
          absl::StrAppend(&text, std::exchange(line, std::string(heading.size(), ' ')), "\n");
        absl::StrAppend(&line, " ", name);
      }
      if (line != heading) absl::StrAppend(&text, line, "\n");
    }
    return text;
  }

 private:
  std::vector<Row> rows_ = {{"Operation", "Types", "Is", "How"}};
  std::array<size_t, kVerdictNames.size()> counts_ = {};
  std::map<std::string, Group> functions_;
};

}  // namespace
}  // namespace coverage

std::string DescribeCoverage(const Backend& backend) {
  coverage::Prober prober(backend);
  coverage::Report report;
  for (const coverage::Operation& operation : coverage::ListOperations(backend))
    report.Add(operation, prober.Examine(operation));
  std::string text = report.Table() + "\n";
  if (const std::string lacks = MissingEssentials(backend.target().tables()); !lacks.empty())
    absl::StrAppend(&text, "Warning: ", lacks, "\n\n");
  return text + report.Functions();
}

}  // namespace chaindag
