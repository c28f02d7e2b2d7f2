#include "loops/sum.h"

#include <algorithm>
#include <utility>

namespace chaindag::loops {

Sum& Sum::Add(const Sum& other, uint64_t factor) {
  constant += other.constant * factor;
  for (const Term& term : other.terms) {
    auto* like = std::ranges::find_if(
        terms, [&](const Term& own) { return own.value == term.value && own.times == term.times; });
    if (like == terms.end()) like = &terms.emplace_back(Term{term.value, term.times, 0});
    like->factor += term.factor * factor;
    if (like->factor == 0) terms.erase(like);
  }
  return *this;
}

bool Sum::MultiplyBy(ValueId value) {
  for (Term& term : terms) {
    if (std::exchange(term.times, value)) return false;
  }
  if (constant != 0) terms.push_back({.value = value, .factor = std::exchange(constant, 0)});
  return true;
}

bool Sum::IsNear(const Sum& other) const { return std::ranges::is_permutation(terms, other.terms); }

std::optional<int64_t> Sum::AsStep() const {
  constexpr int64_t kLimit = INT32_MAX;
  const auto number = static_cast<int64_t>(constant);
  if (!terms.empty() || number == 0 || number > kLimit || number < -kLimit) return std::nullopt;
  return number;
}

std::optional<int64_t> Ratio(const Sum& step, const Sum& unit) {
  const std::optional<int64_t> whole = step.AsStep();
  const std::optional<int64_t> part = unit.AsStep();
  if (!whole || !part || *whole % *part != 0) return std::nullopt;
  return *whole / *part;
}

}  // namespace chaindag::loops
