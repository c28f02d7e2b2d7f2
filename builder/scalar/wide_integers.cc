// Integers that take several registers.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "calls/calls.h"
#include "scalar/scalar.h"

namespace chaindag {
namespace {

using enum Opcode;

class WideArithmetic {
 public:
  explicit WideArithmetic(Lowering& lowering)
      : lowering_(lowering),
        builder_(lowering.builder),
        nodes_(lowering.nodes),
        word_(lowering.widest_integer()),
        zero_(lowering.dag.Constant(word_, 0)) {}

  // `a` becomes a + b or a - b. Returns the last flags, if it used any.
  ValueId AddOrSubtract(bool adds, absl::Span<ValueId> a, absl::Span<const ValueId> b) {
    if (!lowering_.IsLegal(adds ? kAddE : kSubE, word_)) {
      AddWithoutFlags(adds, a, b);
      return {};
    }
    ValueId carry;
    for (size_t i = 0; i < a.size(); ++i) {
      if (!carry && (i + 1 == a.size() || b[i] == zero_ || (adds && a[i] == zero_))) {
        a[i] = nodes_.Binary(adds ? kAdd : kSub, a[i], b[i]);
        continue;
      }
      const Opcode opcode = adds ? (carry ? kAddE : kAddC) : (carry ? kSubE : kSubC);
      a[i] = nodes_.WithSecondResult(opcode, Type::Flags(), a[i], b[i], carry);
      carry = lowering_.dag.Def(a[i]).result(1);
    }
    return carry;
  }

  // Row by row, as on paper.
  PartList Multiply(const PartList& a, const PartList& b) {
    const size_t count = a.size();
    if (count == 2 && IsSignExtended(a) && IsSignExtended(b) &&
        lowering_.IsLegal(kMulHighS, word_)) {
      return {Word(kMul, a[0], b[0]), Word(kMulHighS, a[0], b[0])};
    }
    PartList sum(count, zero_);
    for (size_t i = 0; i < count; ++i) {
      PartList lows(count, zero_);
      PartList highs(count + 1, zero_);
      for (size_t j = 0; i + j < count; ++j) {
        if (a[i] == zero_ || b[j] == zero_) continue;
        if (i + j + 1 < count && lowering_.IsLegal(kMulWideU, word_)) {
          lows[i + j] = nodes_.WithSecondResult(kMulWideU, word_, a[i], b[j]);
          highs[i + j + 1] = lowering_.dag.Def(lows[i + j]).result(1);
          continue;
        }
        lows[i + j] = Word(kMul, a[i], b[j]);
        if (i + j + 1 < count) highs[i + j + 1] = Word(kMulHighU, a[i], b[j]);
      }
      AddOrSubtract(true, absl::MakeSpan(sum), lows);
      AddOrSubtract(true, absl::MakeSpan(sum), highs);
    }
    return sum;
  }

  // Moves whole words first, then the bits within them.
  PartList Shift(Opcode opcode, PartList a, ValueId amount) {
    const bool left = opcode == kShl;
    const ValueId fill = opcode == kSra ? nodes_.Binary(kSra, a.back(), word_.bits() - 1) : zero_;
    // With the parts in this order, every shift moves them towards the front.
    if (left) std::ranges::reverse(a);
    const auto at = [&](size_t index) { return index < a.size() ? a[index] : fill; };
    for (size_t step = 1; step < a.size(); step *= 2) {
      const ValueId bit = nodes_.Binary(kAnd, amount, static_cast<int64_t>(step * word_.bits()));
      const Value moves = Parts::Single(i1, nodes_.Compare(Cond::kNe, bit, zero_));
      for (size_t i = 0; i < a.size(); ++i) {
        a[i] =
            Parts::Only(builder_.Select(moves, lowering_.Wrap(at(i + step)), lowering_.Wrap(a[i])));
      }
    }
    const ValueId bits = nodes_.Binary(kAnd, amount, word_.bits() - 1);
    for (size_t i = 0; i < a.size(); ++i) {
      if (i + 1 == a.size() || (a[i + 1] == zero_ && opcode != kSra)) {
        a[i] = Word(opcode, a[i], bits);
        continue;
      }
      const Value high = lowering_.Wrap(left ? a[i] : a[i + 1]);
      const Value low = lowering_.Wrap(left ? a[i + 1] : a[i]);
      a[i] = Parts::Only(builder_.FunnelShift(left ? kShl : kSrl, high, low, lowering_.Wrap(bits)));
    }
    if (left) std::ranges::reverse(a);
    return a;
  }

  ValueId Equal(Cond cond, const PartList& a, const PartList& b) {
    ValueId difference = zero_;
    for (size_t i = 0; i < a.size(); ++i) {
      difference = nodes_.Binary(kOr, difference, nodes_.Binary(kXor, a[i], b[i]));
    }
    return nodes_.Compare(cond, difference, zero_);
  }

  // `cond` is "less" or "greater or equal".
  ValueId Order(Cond cond, const PartList& a, const PartList& b) {
    if (std::all_of(b.begin(), b.end() - 1, [&](ValueId part) { return part == zero_; })) {
      return nodes_.Compare(cond, a.back(), b.back());
    }
    if (lowering_.target.properties().compares_by_borrow) {
      PartList difference = a;
      return nodes_.SetCC({cond, AddOrSubtract(false, absl::MakeSpan(difference), b)});
    }
    ValueId less = nodes_.Compare(Cond::kUlt, a[0], b[0]);
    for (size_t i = 1; i < a.size(); ++i) {
      const Cond order = i + 1 == a.size() && IsSigned(cond) ? Cond::kSlt : Cond::kUlt;
      const ValueId tie = nodes_.Binary(kAnd, nodes_.Compare(Cond::kEq, a[i], b[i]), less);
      less = nodes_.Binary(kOr, nodes_.Compare(order, a[i], b[i]), tie);
    }
    return cond == Cond::kSlt || cond == Cond::kUlt ? less : nodes_.Binary(kXor, less, 1);
  }

 private:
  ValueId Word(Opcode opcode, ValueId a, ValueId b) {
    return Parts::Only(builder_.Binary(opcode, lowering_.Wrap(a), lowering_.Wrap(b)));
  }

  bool IsSignExtended(const PartList& a) {
    return a[1] == nodes_.Binary(kSra, a[0], word_.bits() - 1);
  }

  void AddWithoutFlags(bool adds, absl::Span<ValueId> a, absl::Span<const ValueId> b) {
    const Opcode opcode = adds ? kAdd : kSub;
    Value carry = lowering_.Wrap(zero_);
    for (size_t i = 0; i < a.size(); ++i) {
      const auto [partial, first] =
          builder_.WithOverflow(opcode, false, lowering_.Wrap(a[i]), lowering_.Wrap(b[i]));
      const auto [result, second] = builder_.WithOverflow(opcode, false, partial, carry);
      a[i] = Parts::Only(result);
      carry = builder_.Resize(kZext, builder_.Or(first, second), word_);
    }
  }

  Lowering& lowering_;
  Builder& builder_;
  Simplifier& nodes_;
  const Type word_;
  const ValueId zero_;
};

}  // namespace

Value WideBinary(Lowering& lowering, Opcode opcode, Value a, Value b) {
  WideArithmetic wide(lowering);
  const Type word = lowering.widest_integer();
  PartList left = lowering.ExtendedParts(opcode == kSrl   ? kZext
                                         : opcode == kSra ? kSext
                                                          : kAnyExt,
                                         a);
  const PartList right = lowering.parts.Split(b);
  if (opcode == kAdd || opcode == kSub) {
    wide.AddOrSubtract(opcode == kAdd, absl::MakeSpan(left), right);
  } else if ((opcode == kShl || opcode == kSrl || opcode == kSra) && left.size() == 2 &&
             lowering.function.options.optimize_for_size && !lowering.dag.AsConstant(right[0])) {
    const Value whole = lowering.parts.Join(Type::Integer(2 * word.bits()), left);
    left = lowering.parts.Split(ShiftByCall(lowering, opcode, whole, lowering.Wrap(right[0])));
  } else if (opcode == kShl || opcode == kSrl || opcode == kSra) {
    left = wide.Shift(opcode, left, right[0]);
  } else if (opcode != kMul) {
    for (size_t i = 0; i < left.size(); ++i) {
      left[i] = Parts::Only(
          lowering.builder.Binary(opcode, lowering.Wrap(left[i]), lowering.Wrap(right[i])));
    }
  } else if (left.size() == 2 && !lowering.IsLegal(kMulWideU, word) &&
             !lowering.IsLegal(kMulHighU, word)) {
    const Type type = Type::Integer(2 * word.bits());
    left =
        lowering.parts.Split(LibraryCall(lowering, absl::StrCat("__mul", ModeName(type), "3"), type,
                                         {Parts::Retype(a, type), Parts::Retype(b, type)}));
  } else {
    left = wide.Multiply(left, right);
  }
  return lowering.parts.Join(a.type(), left);
}

Value WideCompare(Lowering& lowering, Cond cond, Value a, Value b) {
  WideArithmetic wide(lowering);
  const Opcode extension = IsSigned(cond) ? kSext : kZext;
  const PartList left = lowering.ExtendedParts(extension, a);
  const PartList right = lowering.ExtendedParts(extension, b);
  if (IsEquality(cond)) return Parts::Single(i1, wide.Equal(cond, left, right));
  const bool swaps =
      cond == Cond::kSgt || cond == Cond::kSle || cond == Cond::kUgt || cond == Cond::kUle;
  return Parts::Single(
      i1, swaps ? wide.Order(Swapped(cond), right, left) : wide.Order(cond, left, right));
}

}  // namespace chaindag
