// Finds the products of two words among the operations on 64 bits, and the sums that they go into.
//
//     sum + (uint64_t)a * b          umlal sum_low, sum_high, a, b
//
// Equal pure nodes are one. So to learn whether a word is such a node, this builds it and compares.

#include <optional>

#include "hooks.h"

namespace chaindag::thumb {
namespace {

using enum Opcode;

struct Factors {
  Value a;
  Value b;
  TargetNodeId sum;  // The node that adds their product to a number.
};

bool IsSignExtended(Builder& builder, const Values& words) {
  return words[1] == builder.Binary(kSra, words[0], 31);
}

bool IsHalfword(Builder& builder, Value word) {
  if (const std::optional<int64_t> constant = builder.AsConstant(word))
    return *constant == SignExtend(*constant, 16);
  const std::optional<DagOperation> source = builder.Definition(word);
  if (!source || (source->opcode != kSextInReg && source->opcode != kSra)) return false;
  const std::optional<int64_t> bits = builder.AsConstant(source->operands[1]);
  return bits && (source->opcode == kSra ? *bits >= 16 : *bits <= 16);
}

// The operation in 64 bits, on two unsigned words.
Value OnLongWords(Builder& builder, Opcode opcode, Value a, Value b) {
  const Value long_a = builder.Resize(kZext, a, i64);
  return builder.Binary(opcode, long_a, builder.Resize(kZext, b, i64));
}

std::optional<Factors> FactorsOf(Builder& builder, const Values& words) {
  if (const std::optional<DagOperation> high = builder.Definition(words[1]);
      high && high->opcode == kTarget && high->node == signed_product &&
      builder.TargetNode(signed_product, high->operands)[1] == words[0]) {
    return Factors{high->operands[0], high->operands[1], signed_sum};
  }
  const std::optional<DagOperation> low = builder.Definition(words[0]);
  if (!low || (low->opcode != kMulWideU && low->opcode != kMul)) return std::nullopt;
  const Value a = low->operands[0];
  const Value b = low->operands[1];
  if (low->opcode == kMul) {
    const bool is_exact =
        IsHalfword(builder, a) && IsHalfword(builder, b) && IsSignExtended(builder, words);
    return is_exact ? std::optional(Factors{a, b, signed_sum}) : std::nullopt;
  }
  const Value product = OnLongWords(builder, kMul, a, b);
  return WordsOf(builder, product) == words ? std::optional(Factors{a, b, unsigned_sum})
                                            : std::nullopt;
}

// The two words that it is the sum of, if it is one.
std::optional<Values> TermsOf(Builder& builder, const Values& sum) {
  const std::optional<DagOperation> low = builder.Definition(sum[0]);
  if (!low || low->opcode != kAddC) return std::nullopt;
  const Value again = OnLongWords(builder, kAdd, low->operands[0], low->operands[1]);
  return WordsOf(builder, again) == sum ? std::optional(low->operands) : std::nullopt;
}

// The words of `sum + addend`, if that is a product and two words.
std::optional<Values> DoubleSum(Builder& builder, const Values& sum, const Values& addend) {
  const std::optional<DagOperation> low = builder.Definition(sum[0]);
  if (!low || low->opcode != kTarget || low->node != unsigned_sum ||
      builder.AsConstant(low->operands[3]) != 0 || builder.AsConstant(addend[1]) != 0 ||
      builder.TargetNode(unsigned_sum, low->operands) != sum) {
    return std::nullopt;
  }
  return builder.TargetNode(double_sum,
                            {low->operands[0], low->operands[1], low->operands[2], addend[0]});
}

}  // namespace

Values WordsOf(Builder& builder, Value whole) {
  return {builder.Resize(kTrunc, whole, i32),
          builder.Resize(kTrunc, builder.Binary(kSrl, whole, 32), i32)};
}

Value JoinWords(Builder& builder, Value low, Value high) {
  const Value above = builder.Binary(kShl, builder.Resize(kZext, high, i64), 32);
  return builder.Or(builder.Resize(kZext, low, i64), above);
}

std::optional<Value> LongProduct(Builder& builder, Value a, Value b) {
  const Values left = WordsOf(builder, a);
  const Values right = WordsOf(builder, b);
  // The builder does better with a constant, or with a high word that is known.
  if (builder.AsConstant(left[1]) == 0 && builder.AsConstant(right[1]) == 0) return std::nullopt;
  if (builder.AsConstant(left[0]) && builder.AsConstant(right[0])) return std::nullopt;
  if (!IsSignExtended(builder, left) || !IsSignExtended(builder, right)) return std::nullopt;
  const Values product = builder.TargetNode(signed_product, {left[0], right[0]});
  return JoinWords(builder, product[1], product[0]);
}

std::optional<Value> LongSum(const Processor& processor, Builder& builder, Value a, Value b) {
  const Values words[] = {WordsOf(builder, a), WordsOf(builder, b)};
  for (const int side : {0, 1}) {
    const Values& addend = words[1 - side];
    std::optional<Values> sum =
        processor.has_dsp ? DoubleSum(builder, words[side], addend) : std::nullopt;
    if (const std::optional<Factors> factors = FactorsOf(builder, words[side])) {
      const std::optional<Values> terms = processor.has_dsp && factors->sum == unsigned_sum
                                              ? TermsOf(builder, addend)
                                              : std::nullopt;
      const Values& last = terms ? *terms : addend;
      sum = builder.TargetNode(terms ? double_sum : factors->sum,
                               {factors->a, factors->b, last[0], last[1]});
    }
    if (sum) return JoinWords(builder, (*sum)[0], (*sum)[1]);
  }
  return std::nullopt;
}

}  // namespace chaindag::thumb
