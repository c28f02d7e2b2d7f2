#include "expected/arithmetic.h"

#include <algorithm>
#include <optional>

#include "llvm/ADT/APSInt.h"

namespace chaindag {
namespace {

using enum Opcode;
using llvm::APFloat;
using llvm::APInt;
using Lane = std::optional<APInt>;

constexpr auto kNearest = APFloat::rmNearestTiesToEven;

// ---- Flags ----

enum Flag : uint8_t { kEqual, kLess, kBelow, kCarryOut, kOverflowed, kUnordered, kNumFlags };

APInt MakeFlags(std::initializer_list<std::pair<Flag, bool>> values) {
  APInt flags(kNumFlags, 0);
  for (const auto& [flag, value] : values) flags.setBitVal(flag, value);
  return flags;
}

// a + b + carry or a - b - borrow, and its flags.
Lanes WithCarry(bool adds, const APInt& a, const APInt& b, bool carry) {
  const unsigned width = a.getBitWidth();
  const auto exact = [&](const APInt& x, const APInt& y) {
    return adds ? x + y + (carry ? 1 : 0) : x - y - (carry ? 1 : 0);
  };
  const APInt as_unsigned = exact(a.zext(width + 2), b.zext(width + 2));
  const APInt as_signed = exact(a.sext(width + 2), b.sext(width + 2));
  const APInt result = as_unsigned.trunc(width);
  return {result, MakeFlags({{kEqual, result.isZero()},
                             {kLess, as_signed.isNegative()},
                             {adds ? kCarryOut : kBelow, !as_unsigned.isIntN(width)},
                             {kOverflowed, !as_signed.isSignedIntN(width)}})};
}

// ---- Floats ----

APFloat AsFloat(const APInt& bits) { return {FloatFormat(bits.getBitWidth()), bits}; }

APInt CompareFloats(const APInt& a, const APInt& b) {
  const APFloat::cmpResult order = AsFloat(a).compare(AsFloat(b));
  return MakeFlags({{kEqual, order == APFloat::cmpEqual},
                    {kLess, order == APFloat::cmpLessThan},
                    {kUnordered, order == APFloat::cmpUnordered}});
}

// APFloat has none. An integer root with spare bits and a sticky last one rounds correctly.
APFloat SquareRoot(const APFloat& x) {
  if (x.isZero() || x.isNaN() || x.isPosInfinity()) return x;
  if (x.isNegative()) return APFloat::getNaN(x.getSemantics());
  const auto precision = static_cast<int>(APFloat::semanticsPrecision(x.getSemantics()));
  const int scale = (2 * precision + 8 - ilogb(x)) / 2;
  llvm::APSInt square(2 * precision + 16);
  bool is_exact = false;
  scalbn(x, 2 * scale, kNearest).convertToInteger(square, kNearest, &is_exact);
  APInt root = square.sqrt();
  if ((root * root).ugt(square)) --root;
  if (root * root != static_cast<const APInt&>(square)) root.setBit(0);
  APFloat result(x.getSemantics());
  result.convertFromAPInt(root, /*IsSigned=*/false, kNearest);
  return scalbn(result, -scale, kNearest);
}

Lane FloatLane(Opcode opcode, unsigned width, const APInt& a, const APInt& b) {
  APFloat x = AsFloat(a);
  bool ignored = false;
  // clang-format off
  switch (opcode) {
    case kFAdd: x.add(AsFloat(b), kNearest); break;
    case kFSub: x.subtract(AsFloat(b), kNearest); break;
    case kFMul: x.multiply(AsFloat(b), kNearest); break;
    case kFDiv: x.divide(AsFloat(b), kNearest); break;
    case kFRem: x.mod(AsFloat(b)); break;
    case kFCopySign: x.copySign(AsFloat(b)); break;
    case kFMinNum: case kFMinimumNum: x = minimumnum(x, AsFloat(b)); break;
    case kFMaxNum: case kFMaximumNum: x = maximumnum(x, AsFloat(b)); break;
    case kFMinimum: x = minimum(x, AsFloat(b)); break;
    case kFMaximum: x = maximum(x, AsFloat(b)); break;
    case kFAnd: return a & b;
    case kFOr: return a | b;
    case kFXor: return a ^ b;
    case kFNeg: x.changeSign(); break;
    case kFAbs: x.clearSign(); break;
    case kFSqrt: x = SquareRoot(x); break;
    case kFFloor: x.roundToIntegral(APFloat::rmTowardNegative); break;
    case kFCeil: x.roundToIntegral(APFloat::rmTowardPositive); break;
    case kFTrunc: x.roundToIntegral(APFloat::rmTowardZero); break;
    case kFRint: x.roundToIntegral(kNearest); break;
    case kFpExtend: case kFpRound: x.convert(FloatFormat(width), kNearest, &ignored); break;
    // APFloat saturates, which is as good as any value for the plain two.
    case kFpToSint: case kFpToUint: case kFpToSintSat: case kFpToUintSat: {
      llvm::APSInt integer(width, /*isUnsigned=*/opcode == kFpToUint || opcode == kFpToUintSat);
      x.convertToInteger(integer, APFloat::rmTowardZero, &ignored);
      return integer;
    }
    case kCmpF: return CompareFloats(a, b);
    default: return std::nullopt;
  }
  // clang-format on
  return x.bitcastToAPInt();
}

// ---- Integers ----

Lane IntegerLane(Opcode opcode, unsigned width, const APInt& a, const APInt& b) {
  namespace ops = llvm::APIntOps;
  const auto shifted = [&](const APInt& result) {
    return b.ult(width) ? result : Undefined(width);
  };
  const auto count = [&](unsigned bits) { return APInt(64, bits).zextOrTrunc(width); };
  // clang-format off
  switch (opcode) {
    case kAdd: return a + b;
    case kSub: return a - b;
    case kMul: return a * b;
    case kMulHalves: return a.getLoBits(width / 2) * b.getLoBits(width / 2);
    case kSMulHalves: return a.trunc(width / 2).sext(width) * b.trunc(width / 2).sext(width);
    case kAverage: return ops::avgCeilU(a, b);
    case kAndNot: return a & ~b;
    case kMulHighU: return ops::mulhu(a, b);
    case kMulHighS: return ops::mulhs(a, b);
    case kSDiv: return a.sdiv(b);
    case kUDiv: return a.udiv(b);
    case kSRem: return a.srem(b);
    case kURem: return a.urem(b);
    case kAnd: return a & b;
    case kOr: return a | b;
    case kXor: return a ^ b;
    case kShl: case kShlAll: return shifted(a.shl(b));
    case kSrl: case kSrlAll: return shifted(a.lshr(b));
    case kSra: case kSraAll: return shifted(a.ashr(b));
    case kRotl: return a.rotl(b);
    case kRotr: return a.rotr(b);
    case kSMin: return ops::smin(a, b);
    case kSMax: return ops::smax(a, b);
    case kUMin: return ops::umin(a, b);
    case kUMax: return ops::umax(a, b);
    case kSAddSat: return a.sadd_sat(b);
    case kUAddSat: return a.uadd_sat(b);
    case kSSubSat: return a.ssub_sat(b);
    case kUSubSat: return a.usub_sat(b);
    case kAbs: return a.abs();
    case kByteSwap: return width % 8 != 0 ? Lane() : width == 8 ? a : a.byteSwap();
    case kBitReverse: return a.reverseBits();
    case kPopCount: return count(a.popcount());
    case kClz: return count(a.countl_zero());
    case kCtz: return count(a.countr_zero());
    case kClzNonZero: return a.isZero() ? Undefined(width) : count(a.countl_zero());
    case kCtzNonZero: return a.isZero() ? Undefined(width) : count(a.countr_zero());
    case kSextInReg: return b.isZero() || b.ugt(width) ? Lane() : a.trunc(b.getZExtValue()).sext(width);
    case kCmpS: case kCmpU: return WithCarry(/*adds=*/false, a, b, /*carry=*/false)[1];
    case kZext: case kTrunc: return a.zextOrTrunc(width);
    case kSext: return a.sextOrTrunc(width);
    case kAnyExt: return AnyExtend(a, width);
    case kSintToFp: case kUintToFp: {
      APFloat x(FloatFormat(width));
      x.convertFromAPInt(a, /*IsSigned=*/opcode == kSintToFp, kNearest);
      return x.bitcastToAPInt();
    }
    default: return std::nullopt;
  }
  // clang-format on
}

// One lane of each result, from one lane of each operand. Empty if it has no meaning.
Lanes ComputeLane(Opcode opcode, unsigned width, const Lanes& in) {
  const APInt& a = in.front();
  const APInt& b = in.back();
  switch (opcode) {
    case kPair:
      return {b.concat(a)};
    case kHalves:
      return {a.trunc(width), a.extractBits(width, width)};
    case kSplitAdd:
      return {b};
    case kMulWideU:
      return {a * b, llvm::APIntOps::mulhu(a, b)};
    case kSDivRem:
      return {a.sdiv(b), a.srem(b)};
    case kUDivRem:
      return {a.udiv(b), a.urem(b)};
    case kAddC:
    case kSubC:
      return WithCarry(opcode == kAddC, a, b, /*carry=*/false);
    case kAddE:
    case kSubE:
      return WithCarry(opcode == kAddE, a, in[1], in[2][opcode == kAddE ? kCarryOut : kBelow]);
    case kFma: {
      APFloat x = AsFloat(a);
      x.fusedMultiplyAdd(AsFloat(in[1]), AsFloat(in[2]), kNearest);
      return {x.bitcastToAPInt()};
    }
    case kSetCC:
      return {APInt(width, Holds({a}, b) ? 1 : 0)};
    case kSelectCC:
    case kSelectLanes:
      return {Holds({a}, in[1]) ? in[2] : in[3]};
    case kCompareLanes: {
      const bool is_float = IsFloat(static_cast<Cond>(a.getZExtValue()));
      const unsigned bits = b.getBitWidth();
      if (is_float && bits != 32 && bits != 64 && bits != 128) return {};
      const APInt flags = is_float ? CompareFloats(in[1], b) : WithCarry(false, in[1], b, false)[1];
      return {Holds({a}, flags) ? APInt::getAllOnes(width) : APInt::getZero(width)};
    }
    case kBlend:
      return {a.isAllOnes() ? in[1] : a.isZero() ? b : Undefined(width)};
    case kSplat:
      return {a.zextOrTrunc(width)};
    default:
      break;
  }
  const char letter = InfoOf(opcode).operands()[0];
  const Lane lane = letter == 'F' || letter == 'G' ? FloatLane(opcode, width, a, b)
                                                   : IntegerLane(opcode, width, a, b);
  return lane ? Lanes{*lane} : Lanes();
}

// As a store of one type and a load of the other.
Lanes Bitcast(Lanes lanes, Type type, bool big_endian) {
  if (big_endian) std::ranges::reverse(lanes);
  lanes = Split(Join(lanes), type);
  if (big_endian) std::ranges::reverse(lanes);
  return lanes;
}

// For an operation that does not work lane by lane. Empty for any other.
Lanes AcrossLanes(Opcode opcode, Type result, const Lanes& a, const Lanes& b) {
  const unsigned width = result.element_bits();
  Lanes lanes;
  if (opcode == kExtractHalf) {
    const auto* const first = a.begin() + (b[0].isZero() ? 0 : result.lanes());
    lanes.append(first, first + result.lanes());
  } else if (opcode == kSignBits) {
    lanes.emplace_back(width, 0);
    for (unsigned i = 0; i < a.size(); ++i) lanes[0].setBitVal(i, a[i].isNegative());
  } else if (opcode == kMulAddPairs) {
    const auto product = [&](size_t i) { return a[i].sext(width) * b[i].sext(width); };
    for (size_t i = 0; i < a.size(); i += 2) lanes.push_back(product(i) + product(i + 1));
  } else if (opcode == kConcat || opcode == kPackS || opcode == kPackU) {
    lanes = a;
    lanes.append(b);
    for (APInt& lane : lanes) {
      if (opcode == kPackS) lane = lane.truncSSat(width);
      if (opcode == kPackU) lane = lane.isNegative() ? APInt(width, 0) : lane.truncUSat(width);
    }
  }
  return lanes;
}

}  // namespace

APInt Join(const Lanes& lanes) {
  if (lanes.empty()) return APInt::getZeroWidth();
  const unsigned width = lanes[0].getBitWidth();
  APInt whole(width * lanes.size(), 0);
  for (unsigned i = 0; i < lanes.size(); ++i) whole.insertBits(lanes[i], i * width);
  return whole;
}

Lanes Split(const APInt& whole, Type type) {
  const APInt sized = whole.zextOrTrunc(type.bits());
  Lanes lanes;
  for (unsigned i = 0; i < type.lanes(); ++i) {
    lanes.push_back(sized.extractBits(type.element_bits(), i * type.element_bits()));
  }
  return lanes;
}

const llvm::fltSemantics& FloatFormat(unsigned width) {
  if (width == 16) return APFloat::IEEEhalf();
  if (width == 32) return APFloat::IEEEsingle();
  if (width == 80) return APFloat::x87DoubleExtended();
  return width == 64 ? APFloat::IEEEdouble() : APFloat::IEEEquad();
}

APInt Updated(Opcode opcode, const APInt& old, const APInt& operand) {
  if (opcode == kAtomicAdd || opcode == kApplyAdd) return old + operand;
  if (opcode == kAtomicAnd || opcode == kApplyAnd) return old & operand;
  if (opcode == kAtomicOr || opcode == kApplyOr) return old | operand;
  if (opcode == kAtomicXor || opcode == kApplyXor) return old ^ operand;
  return opcode == kAtomicNand ? ~(old & operand) : operand;
}

APInt Undefined(unsigned width) { return APInt::getSplat(width + 8, APInt(8, 0xa5)).trunc(width); }

APInt AnyExtend(const APInt& value, unsigned width) {
  APInt result = Undefined(width);
  result.insertBits(value.trunc(std::min(width, value.getBitWidth())), 0);
  return result;
}

bool Holds(const Lanes& condition, const APInt& flags) {
  const auto cond = static_cast<Cond>(condition[0].getZExtValue());
  const bool equal = flags[kEqual];
  const bool less = flags[kLess];
  const bool ordered = !flags[kUnordered];
  const auto is_true = [&](Cond tested) -> std::optional<bool> {
    // clang-format off
    switch (tested) {
      case Cond::kEq: case Cond::kFOeq: return equal;
      case Cond::kSlt: case Cond::kFOlt: return less;
      case Cond::kSle: case Cond::kFOle: return less || equal;
      case Cond::kUlt: return flags[kBelow];
      case Cond::kUle: return flags[kBelow] || equal;
      case Cond::kCarry: return flags[kCarryOut];
      case Cond::kOverflow: return flags[kOverflowed];
      case Cond::kFOne: return ordered && !equal;
      case Cond::kFOgt: return ordered && !equal && !less;
      case Cond::kFOge: return ordered && !less;
      case Cond::kFOrd: return ordered;
      default: return std::nullopt;
    }
    // clang-format on
  };
  return is_true(cond).value_or(is_true(Inverse(cond)) == false);
}

absl::StatusOr<std::vector<Lanes>> Compute(Opcode opcode, Type result,
                                           absl::Span<const Lanes> operands, bool big_endian) {
  if (opcode == kBitcast) return std::vector{Bitcast(operands[0], result, big_endian)};
  if (opcode == kExtractLane || opcode == kInsertLane) {
    Lanes lanes = operands[0];
    if (operands.back()[0].uge(lanes.size())) return absl::OutOfRangeError("there is no such lane");
    APInt& lane = lanes[operands.back()[0].getZExtValue()];
    if (opcode == kExtractLane) return std::vector{Lanes{lane.zext(result.bits())}};
    lane = operands[1][0].trunc(lane.getBitWidth());
    return std::vector{lanes};
  }
  if (Lanes lanes = AcrossLanes(opcode, result, operands.front(), operands.back()); !lanes.empty())
    return std::vector{std::move(lanes)};
  if (InfoOf(opcode).has(OpcodeInfo::kConverts) && operands[0].size() != result.lanes()) {
    Lanes first = operands[0];
    first.resize(result.lanes(), APInt(first[0].getBitWidth(), 0));
    return Compute(opcode, result, {first}, big_endian);
  }
  // An operand with one lane serves all.
  const size_t count = result.is_flags() ? operands[0].size() : result.lanes();
  std::vector<Lanes> results(InfoOf(opcode).results().size());
  for (size_t index = 0; index < count; ++index) {
    Lanes in;
    for (const Lanes& operand : operands) {
      if (operand.size() != 1 && operand.size() != count) {
        return absl::InvalidArgumentError("the numbers of lanes differ");
      }
      in.push_back(operand[index % operand.size()]);
    }
    if (IsDivision(opcode) && in[1].isZero()) {
      return absl::AbortedError("division by zero");
    }
    const Lanes out = ComputeLane(opcode, result.element_bits(), in);
    if (out.empty()) return absl::InvalidArgumentError("it has no meaning for these operands");
    for (size_t i = 0; i < out.size(); ++i) results[i].push_back(out[i]);
  }
  return results;
}

}  // namespace chaindag
