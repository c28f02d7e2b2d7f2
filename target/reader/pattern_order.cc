#include "pattern_order.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "operand_checks.h"

namespace chaindag {
namespace {

using Kind = MatchStep::Kind;

int Coverage(const Pattern& pattern) {
  // An address as a whole pattern stands for two operations or so, but yields to a folded load.
  if (pattern.match[0].kind == Kind::kAddress) return 8;
  int coverage = 0;
  for (const MatchStep& step : pattern.match) {
    if (step.kind == Kind::kNode) coverage += step.opcode == Opcode::kLoad ? 5 : 4;
    if (step.kind == Kind::kImmediate || step.kind == Kind::kSymbol) coverage += 3;
    if (step.kind == Kind::kProducedBy || step.kind == Kind::kSame) coverage += 1;
  }
  return coverage;
}

// Roughly the logarithm of how many nodes of its shape it accepts.
double Breadth(const Pattern& pattern) {
  double breadth = 0;
  for (const MatchStep& step : pattern.match) {
    const double choices = static_cast<double>(step.max) - static_cast<double>(step.min) + 1;
    breadth +=
        std::log2(std::max(choices, 1.0)) - (step.mask != 0) - step.plain_only - step.aligned_only;
    if (step.kind == Kind::kImmediate && step.index != 0) breadth -= 1;
  }
  return breadth;
}

bool Subsumes(const MatchStep& a, const MatchStep& b) {
  const auto has = [&](Opcode opcode) { return absl::c_linear_search(a.opcodes, opcode); };
  return a.kind == b.kind && a.parent == b.parent && a.operand == b.operand && a.type == b.type &&
         a.index == b.index && a.opcode == b.opcode && a.memory_bytes == b.memory_bytes &&
         a.address_space == b.address_space && a.update == b.update &&
         a.ordered_only == b.ordered_only && (!a.plain_only || b.plain_only) &&
         (!a.aligned_only || b.aligned_only) && a.min <= b.min && b.max <= a.max &&
         (a.mask & ~b.mask) == 0 && (b.match & a.mask) == a.match && absl::c_all_of(b.opcodes, has);
}

// Whether `a` matches wherever `b` does.
bool Subsumes(const Pattern& a, const Pattern& b) {
  return a.root == b.root && (a.required & ~b.required) == 0 &&
         (!a.repeats_access || b.repeats_access) &&
         std::ranges::equal(a.match, b.match,
                            [](const MatchStep& x, const MatchStep& y) { return Subsumes(x, y); });
}

// Why no DAG holds such a node, or nothing if one may.
std::string Impossibility(const TargetTables& tables, const Pattern& pattern,
                          const MatchStep& step) {
  if ((step.type.is_integer() || step.type.is_float()) && !IsLegal(tables, step.type)) {
    return absl::StrCat("no register class holds ", step.type.name());
  }
  if (step.kind == Kind::kCondition && step.min == step.max &&
      tables.conditions[step.min].empty() &&
      pattern.match[step.parent].opcode != Opcode::kCompareLanes) {
    return absl::StrCat("the machine lacks the condition ", NameOf(static_cast<Cond>(step.min)));
  }
  if (step.kind != Kind::kImmediate) return "";
  const auto largest = static_cast<int64_t>(LowBits(step.type.element_bits() - 1));
  if (step.min > step.max || step.min > largest || step.max < ~largest ||
      (step.match & ~step.mask) != 0) {
    return absl::StrCat("no ", step.type.name(), " constant, read as signed, fits its operand");
  }
  const bool is_subtrahend = &step != pattern.match.data() && step.operand == 1 &&
                             pattern.match[step.parent].opcode == Opcode::kSub;
  return is_subtrahend ? "subtracting a constant is built as adding its negation" : "";
}

}  // namespace

std::vector<Pattern> OrderPatterns(Records& records, std::vector<PatternForm> forms) {
  std::vector<const PatternForm*> order;
  for (const PatternForm& form : forms) order.push_back(&form);
  std::ranges::sort(order, {}, [](const PatternForm* form) {
    const Pattern& pattern = form->pattern;
    return std::tuple(pattern.root, -Coverage(pattern),
                      Breadth(pattern) - std::popcount(pattern.required) / 64.0, form);
  });
  std::vector<Pattern> patterns;
  absl::flat_hash_set<size_t> alive;
  std::vector<std::pair<const PatternForm*, std::string>> dead;
  for (const PatternForm* next : order) {
    const PatternForm& form = *next;
    std::string reason;
    for (const MatchStep& step : form.pattern.match) {
      if (reason.empty()) reason = Impossibility(records.tables(), form.pattern, step);
    }
    for (const Pattern& earlier : patterns) {
      if (reason.empty() && Subsumes(earlier, form.pattern)) {
        reason = absl::StrCat("the one at ", earlier.place, " always matches first");
      }
    }
    if (reason.empty()) {
      patterns.push_back(form.pattern);
      alive.insert(form.written);
    } else {
      dead.emplace_back(&form, std::move(reason));
    }
  }
  for (const auto& [form, reason] : dead) {
    // One error serves for all of its forms.
    if (alive.insert(form->written).second) {
      records.Report(form->owner, absl::StrCat("the pattern can never fire: ", reason));
    }
  }
  return patterns;
}

std::vector<Pattern> MergePatterns(absl::Span<const Pattern> extra,
                                   absl::Span<const Pattern> others) {
  const auto rank = [](const Pattern& pattern) {
    return std::tuple(pattern.root, -Coverage(pattern), Breadth(pattern));
  };
  std::vector<Pattern> merged;
  size_t next = 0;
  for (const Pattern& other : others) {
    while (next < extra.size() && rank(extra[next]) <= rank(other)) merged.push_back(extra[next++]);
    merged.push_back(other);
  }
  merged.insert(merged.end(), extra.begin() + next, extra.end());
  return merged;
}

}  // namespace chaindag
