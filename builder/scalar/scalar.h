// Integers and floats: Builder's constants, arithmetic, compares and conversions.
//
// Those calls check their operands and hand vectors to vector/. The functions here take scalars, of
// any width.

#ifndef CHAINDAG_BUILDER_SCALAR_SCALAR_H_
#define CHAINDAG_BUILDER_SCALAR_SCALAR_H_

#include "lowering.h"

namespace chaindag {

// constants.cc
// A constant of a legal float type, with these bits; or of a legal vector, with a word for each
// lane.
ValueId PooledConstant(DagWriter& writer, Type type, absl::Span<const uint64_t> words);
// Of a legal type.
ValueId ZeroOf(DagWriter& writer, Type type);

// integers.cc
Value ShiftByCall(Lowering& lowering, Opcode opcode, Value a, Value amount);

// bit_operations.cc
Value CountOrSwapBits(Lowering& lowering, Opcode opcode, Value a);
// For a legal integer, or a packed vector of them.
Value CountOrSwapByFormula(Lowering& lowering, Opcode opcode, Value a);

// division.cc
// `b` is `divisor`, or a packed vector of it. None where dividing is better.
Value DivideByConstant(Lowering& lowering, Opcode opcode, Value a, Value b, int64_t divisor);
Value Divide(Lowering& lowering, Opcode opcode, Value a, Value b);

// wide_integers.cc, for integers of several parts.
Value WideBinary(Lowering& lowering, Opcode opcode, Value a, Value b);
// A product or a variable shift of a register pair. None if its halves cannot do it either.
Value PairBinary(Lowering& lowering, Opcode opcode, Value a, Value b);
Value WideCompare(Lowering& lowering, Cond cond, Value a, Value b);

// floats.cc
Value FloatBinary(Lowering& lowering, Opcode opcode, Value a, Value b);
Value FloatUnary(Lowering& lowering, Opcode opcode, Value a);
Value FloatCompare(Lowering& lowering, Cond cond, Value a, Value b);

// float_extremes.cc. It takes vectors too, whose compares and selects may work on whole registers.
Value ExpandFloatExtreme(Builder& builder, Opcode opcode, Value a, Value b);

// saturation.cc, for kFpToSintSat and kFpToUintSat. It takes vectors too.
Value SaturatingConvert(Lowering& lowering, Opcode opcode, Value value, Type type);

// float_conversions.cc
Value ConvertFloat(Lowering& lowering, Opcode opcode, Value value, Type type);

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_SCALAR_SCALAR_H_
