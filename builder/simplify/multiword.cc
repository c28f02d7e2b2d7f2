#include "simplify/multiword.h"

#include <algorithm>

namespace chaindag {

namespace {
using enum Opcode;
}  // namespace

ValueId Multiword::AddOrSubtract(bool adds, absl::Span<ValueId> a, absl::Span<const ValueId> b) {
  if (const Type word = dag_.TypeOf(a[0]); !target_.IsLegal(adds ? kAddE : kSubE, word)) {
    if (!target_.HalfOf(word).is_none()) return AddHalves(adds, a, b);
    AddWithoutFlags(adds, a, b);
    return {};
  }
  ValueId carry;
  for (size_t i = 0; i < a.size(); ++i) {
    if (!carry && (i + 1 == a.size() || IsZero(b[i]) || (adds && IsZero(a[i])))) {
      a[i] = nodes_.Binary(adds ? kAdd : kSub, a[i], b[i]);
      continue;
    }
    const Opcode opcode = adds ? (carry ? kAddE : kAddC) : (carry ? kSubE : kSubC);
    a[i] = nodes_.WithSecondResult(opcode, Type::Flags(), a[i], b[i], carry);
    carry = dag_.Def(a[i]).result(1);
  }
  return carry;
}

ValueId Multiword::AddHalves(bool adds, absl::Span<ValueId> a, absl::Span<const ValueId> b) {
  PartList left = nodes_.HalvesOf(a);
  const ValueId flags =
      AddOrSubtract(adds, absl::MakeSpan(left), nodes_.HalvesOf(b.first(a.size())));
  for (size_t i = 0; i < a.size(); ++i) a[i] = nodes_.pairs().Join({left[2 * i], left[2 * i + 1]});
  return flags;
}

std::pair<ValueId, ValueId> Multiword::WithCarry(bool adds, ValueId a, ValueId b) {
  const Opcode flag_setter = adds ? kAddC : kSubC;
  const Cond cond = adds ? Cond::kCarry : Cond::kUlt;
  if (target_.IsLegal(flag_setter, dag_.TypeOf(a)) && target_.Has(cond)) {
    const ValueId result = nodes_.WithSecondResult(flag_setter, Type::Flags(), a, b);
    return {result, nodes_.SetCC({cond, dag_.Def(result).result(1)})};
  }
  const ValueId result = nodes_.Binary(adds ? kAdd : kSub, a, b);
  return {result, nodes_.Compare(Cond::kUlt, adds ? result : a, adds ? a : b)};
}

void Multiword::AddWithoutFlags(bool adds, absl::Span<ValueId> a, absl::Span<const ValueId> b) {
  ValueId carry = nodes_.Like(a[0], 0);
  for (size_t i = 0; i < a.size(); ++i) {
    const auto [partial, first] = WithCarry(adds, a[i], b[i]);
    const auto [result, second] = WithCarry(adds, partial, carry);
    a[i] = result;
    carry = nodes_.Resize(kZext, nodes_.Binary(kOr, first, second), dag_.TypeOf(result));
  }
}

ValueId Multiword::Compare(Cond cond, absl::Span<const ValueId> a, absl::Span<const ValueId> b) {
  if (IsEquality(cond)) return Equal(cond, a, b);
  const bool swaps = IsOneOf(cond, Cond::kSgt, Cond::kSle, Cond::kUgt, Cond::kUle);
  return swaps ? Order(Swapped(cond), b, a) : Order(cond, a, b);
}

ValueId Multiword::Equal(Cond cond, absl::Span<const ValueId> a, absl::Span<const ValueId> b) {
  const ValueId zero = nodes_.Like(a[0], 0);
  ValueId difference = zero;
  for (size_t i = 0; i < a.size(); ++i)
    difference = nodes_.Binary(kOr, difference, nodes_.Binary(kXor, a[i], b[i]));
  return nodes_.Compare(cond, difference, zero);
}

ValueId Multiword::Order(Cond cond, absl::Span<const ValueId> a, absl::Span<const ValueId> b) {
  if (std::all_of(b.begin(), b.end() - 1, [&](ValueId word) { return IsZero(word); }))
    return nodes_.Compare(cond, a.back(), b.back());
  if (target_.properties().compares_by_borrow && (!IsSigned(cond) || target_.Has(cond))) {
    PartList difference(a.begin(), a.end());
    if (const ValueId flags = AddOrSubtract(false, absl::MakeSpan(difference), b))
      return nodes_.SetCC({cond, flags});
  }
  ValueId less = nodes_.Compare(Cond::kUlt, a[0], b[0]);
  for (size_t i = 1; i < a.size(); ++i) {
    const Cond order = i + 1 == a.size() && IsSigned(cond) ? Cond::kSlt : Cond::kUlt;
    const ValueId tie = nodes_.Binary(kAnd, nodes_.Compare(Cond::kEq, a[i], b[i]), less);
    less = nodes_.Binary(kOr, nodes_.Compare(order, a[i], b[i]), tie);
  }
  return cond == Cond::kSlt || cond == Cond::kUlt ? less : nodes_.Binary(kXor, less, 1);
}

}  // namespace chaindag
