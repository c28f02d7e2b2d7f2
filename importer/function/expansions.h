// Operations of LLVM's that the builder lacks, in terms of those that it has. All work on vectors.

#ifndef CHAINDAG_IMPORTER_FUNCTION_EXPANSIONS_H_
#define CHAINDAG_IMPORTER_FUNCTION_EXPANSIONS_H_

#include <utility>

#include "chaindag/builder/builder.h"
#include "function/value_map.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/FloatingPointMode.h"

namespace chaindag::importer {

// `value` in each lane if it is a scalar and `type` a vector, or else as it is.
Value Splat(Builder& builder, Type type, Value value);
// An integer or a float with these bits in each lane.
Value ConstantOf(Builder& builder, Type type, const llvm::APInt& bits);

Value SaturatingShift(Builder& builder, bool is_signed, Value value, Value amount);
// -1, 0 or 1.
Value ThreeWayCompare(Builder& builder, bool is_signed, Value a, Value b, Type result);

enum class Extreme : uint8_t { kMinimum, kMaximum };
enum class NanRule : uint8_t { kPropagate, kIgnore };
// As in IEEE 754-2019, where -0 is less than +0.
Value FloatExtreme(Builder& builder, Extreme extreme, NanRule rule, Value a, Value b);
Value IsInFloatClass(Builder& builder, Value value, llvm::FPClassTest classes);
// A NaN gives 0.
Value SaturatingConvert(Builder& builder, bool is_signed, Value value, Type result);
// The fraction, then the integral part.
std::pair<Value, Value> SplitFraction(Builder& builder, Value value);
// The i32 that C calls FLT_ROUNDS.
Value RoundingMode(Builder& builder);

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_EXPANSIONS_H_
