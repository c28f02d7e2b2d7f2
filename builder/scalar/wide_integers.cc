// Integers that take several registers.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "calls/calls.h"
#include "scalar/scalar.h"
#include "simplify/multiword.h"

namespace chaindag {
namespace {

using enum Opcode;

class WideArithmetic {
 public:
  WideArithmetic(Lowering& lowering, Type word)
      : lowering_(lowering),
        builder_(lowering.builder),
        nodes_(lowering.nodes),
        word_(word),
        zero_(lowering.dag.Constant(word_, 0)) {}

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
      Multiword(nodes_).AddOrSubtract(true, absl::MakeSpan(sum), lows);
      Multiword(nodes_).AddOrSubtract(true, absl::MakeSpan(sum), highs);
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
      const Value moves = lowering_.parts.Single(i1, nodes_.Compare(Cond::kNe, bit, zero_));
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

 private:
  ValueId Word(Opcode opcode, ValueId a, ValueId b) {
    return Parts::Only(builder_.Binary(opcode, lowering_.Wrap(a), lowering_.Wrap(b)));
  }

  bool IsSignExtended(const PartList& a) {
    return a[1] == nodes_.Binary(kSra, a[0], word_.bits() - 1);
  }

  Lowering& lowering_;
  Builder& builder_;
  Simplifier& nodes_;
  const Type word_;
  const ValueId zero_;
};

bool MultipliesWide(const Lowering& lowering, Type word) {
  return lowering.IsLegal(kMulWideU, word) || lowering.IsLegal(kMulHighU, word);
}

// The product of two words.
bool IsWideningProduct(Lowering& lowering, const PartList& a, const PartList& b) {
  return a.size() == 2 && MultipliesWide(lowering, lowering.widest_integer()) &&
         lowering.dag.AsConstant(a[1]) == 0 && lowering.dag.AsConstant(b[1]) == 0;
}

Value WideProduct(Lowering& lowering, Value a, Value b) {
  const Type word = lowering.widest_integer();
  const PartList left = lowering.parts.Split(a);
  const PartList right = lowering.parts.Split(b);
  const Type type = Type::Integer(std::bit_ceil(a.type().bits()));
  const auto name = [&] { return absl::StrCat("__mul", ModeName(type), "3"); };
  const bool is_listed =
      type.bits() <= kWidestLibraryInteger && lowering.target.NamesLibcall(name());
  if (is_listed ? IsWideningProduct(lowering, left, right)
                : left.size() != 2 || MultipliesWide(lowering, word)) {
    return lowering.parts.Join(a.type(), WideArithmetic(lowering, word).Multiply(left, right));
  }
  Builder& builder = lowering.builder;
  const Value product = LibraryCall(
      lowering, name(), type, {builder.Resize(kAnyExt, a, type), builder.Resize(kAnyExt, b, type)});
  return builder.Resize(kAnyExt, product, a.type());
}

}  // namespace

Value WideBinary(Lowering& lowering, Opcode opcode, Value a, Value b) {
  if (opcode == kMul) return WideProduct(lowering, a, b);
  const Type word = lowering.widest_integer();
  const Opcode extension = opcode == kSrl ? kZext : opcode == kSra ? kSext : kAnyExt;
  PartList left = lowering.ExtendedParts(extension, a);
  const PartList right = lowering.parts.Split(b);
  if (opcode == kAdd || opcode == kSub) {
    Multiword(lowering.nodes).AddOrSubtract(opcode == kAdd, absl::MakeSpan(left), right);
  } else if (!IsShift(opcode)) {
    for (size_t i = 0; i < left.size(); ++i) {
      left[i] = Parts::Only(
          lowering.builder.Binary(opcode, lowering.Wrap(left[i]), lowering.Wrap(right[i])));
    }
  } else if (left.size() == 2 && lowering.function.options.optimize_for_size &&
             !lowering.dag.AsConstant(right[0])) {
    const Value whole = lowering.parts.Join(Type::Integer(2 * word.bits()), left);
    left = lowering.parts.Split(ShiftByCall(lowering, opcode, whole, lowering.Wrap(right[0])));
  } else {
    left = WideArithmetic(lowering, word).Shift(opcode, left, right[0]);
  }
  return lowering.parts.Join(a.type(), left);
}

Value PairBinary(Lowering& lowering, Opcode opcode, Value a, Value b) {
  const Type half = lowering.target.HalfOf(a.type());
  if (half.is_none() || (opcode == kMul && !MultipliesWide(lowering, half))) return {};
  if (opcode != kMul && !lowering.IsLegal(kShl, half) && !lowering.custom.Lowers(opcode)) return {};
  const PartList left = lowering.nodes.HalvesOf({Parts::Only(a)});
  const PartList right = lowering.nodes.HalvesOf({Parts::Only(b)});
  WideArithmetic wide(lowering, half);
  const PartList result =
      opcode == kMul ? wide.Multiply(left, right) : wide.Shift(opcode, left, right[0]);
  return lowering.Wrap(lowering.nodes.pairs().Join({result[0], result[1]}));
}

Value WideCompare(Lowering& lowering, Cond cond, Value a, Value b) {
  const Opcode extension = IsSigned(cond) ? kSext : kZext;
  const PartList left = lowering.ExtendedParts(extension, a);
  const PartList right = lowering.ExtendedParts(extension, b);
  return lowering.parts.Single(i1, Multiword(lowering.nodes).Compare(cond, left, right));
}

}  // namespace chaindag
