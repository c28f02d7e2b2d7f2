#include "function/math_intrinsics.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

namespace chaindag::importer {
namespace {

namespace intrinsic = llvm::Intrinsic;

// clang-format off
std::optional<Opcode> UnaryOpcode(intrinsic::ID id) {
  switch (id) {
    case intrinsic::abs:        return Opcode::kAbs;
    case intrinsic::bitreverse: return Opcode::kBitReverse;
    case intrinsic::bswap:      return Opcode::kByteSwap;
    case intrinsic::ctpop:      return Opcode::kPopCount;
    case intrinsic::fabs:       return Opcode::kFAbs;
    case intrinsic::sqrt:       return Opcode::kFSqrt;
    case intrinsic::floor:      return Opcode::kFFloor;
    case intrinsic::ceil:       return Opcode::kFCeil;
    case intrinsic::trunc:      return Opcode::kFTrunc;
    case intrinsic::rint:       return Opcode::kFRint;
    default:                    return std::nullopt;
  }
}

std::optional<Opcode> BinaryOpcode(intrinsic::ID id) {
  switch (id) {
    case intrinsic::smin:       return Opcode::kSMin;
    case intrinsic::smax:       return Opcode::kSMax;
    case intrinsic::umin:       return Opcode::kUMin;
    case intrinsic::umax:       return Opcode::kUMax;
    case intrinsic::sadd_sat:   return Opcode::kSAddSat;
    case intrinsic::uadd_sat:   return Opcode::kUAddSat;
    case intrinsic::ssub_sat:   return Opcode::kSSubSat;
    case intrinsic::usub_sat:   return Opcode::kUSubSat;
    case intrinsic::copysign:   return Opcode::kFCopySign;
    case intrinsic::minnum:     return Opcode::kFMinNum;
    case intrinsic::maxnum:     return Opcode::kFMaxNum;
    case intrinsic::minimumnum: return Opcode::kFMinimumNum;
    case intrinsic::maximumnum: return Opcode::kFMaximumNum;
    case intrinsic::minimum:    return Opcode::kFMinimum;
    case intrinsic::maximum:    return Opcode::kFMaximum;
    default:                    return std::nullopt;
  }
}

std::optional<Opcode> ReductionOpcode(intrinsic::ID id) {
  switch (id) {
    case intrinsic::vector_reduce_add:      return Opcode::kAdd;
    case intrinsic::vector_reduce_mul:      return Opcode::kMul;
    case intrinsic::vector_reduce_and:      return Opcode::kAnd;
    case intrinsic::vector_reduce_or:       return Opcode::kOr;
    case intrinsic::vector_reduce_xor:      return Opcode::kXor;
    case intrinsic::vector_reduce_smin:     return Opcode::kSMin;
    case intrinsic::vector_reduce_smax:     return Opcode::kSMax;
    case intrinsic::vector_reduce_umin:     return Opcode::kUMin;
    case intrinsic::vector_reduce_umax:     return Opcode::kUMax;
    case intrinsic::vector_reduce_fadd:     return Opcode::kFAdd;
    case intrinsic::vector_reduce_fmul:     return Opcode::kFMul;
    case intrinsic::vector_reduce_fmin:     return Opcode::kFMinimumNum;
    case intrinsic::vector_reduce_fmax:     return Opcode::kFMaximumNum;
    case intrinsic::vector_reduce_fminimum: return Opcode::kFMinimum;
    case intrinsic::vector_reduce_fmaximum: return Opcode::kFMaximum;
    default:                                return std::nullopt;
  }
}

// The C library's function for doubles, or nothing.
absl::string_view LibraryName(intrinsic::ID id, bool needs_long_long) {
  switch (id) {
    case intrinsic::acos:      return "acos";
    case intrinsic::asin:      return "asin";
    case intrinsic::atan:      return "atan";
    case intrinsic::atan2:     return "atan2";
    case intrinsic::cos:       return "cos";
    case intrinsic::cosh:      return "cosh";
    case intrinsic::exp:       return "exp";
    case intrinsic::exp10:     return "exp10";
    case intrinsic::exp2:      return "exp2";
    case intrinsic::ldexp:     return "ldexp";
    case intrinsic::llrint:    return "llrint";
    case intrinsic::llround:   return "llround";
    case intrinsic::log:       return "log";
    case intrinsic::log10:     return "log10";
    case intrinsic::log2:      return "log2";
    case intrinsic::lrint:     return needs_long_long ? "llrint" : "lrint";
    case intrinsic::lround:    return needs_long_long ? "llround" : "lround";
    case intrinsic::nearbyint: return "nearbyint";
    case intrinsic::pow:       return "pow";
    case intrinsic::round:     return "round";
    case intrinsic::roundeven: return "roundeven";
    case intrinsic::sin:       return "sin";
    case intrinsic::sinh:      return "sinh";
    case intrinsic::tan:       return "tan";
    case intrinsic::tanh:      return "tanh";
    default:                   return {};
  }
}
// clang-format on

Values Both(std::pair<Value, Value> pair) { return {pair.first, pair.second}; }

Values ImportPair(ValueMap& values, const llvm::CallInst& call, intrinsic::ID id,
                  absl::Span<const Value> in) {
  Builder& builder = values.builder();
  if (const auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(&call)) {
    const llvm::Instruction::BinaryOps op = checked->getBinaryOp();
    const Opcode opcode = op == llvm::Instruction::Add   ? Opcode::kAdd
                          : op == llvm::Instruction::Sub ? Opcode::kSub
                                                         : Opcode::kMul;
    return Both(builder.WithOverflow(opcode, checked->isSigned(), in[0], in[1]));
  }
  switch (id) {
    case intrinsic::modf:
      return Both(builder.SplitFraction(in[0]));
    case intrinsic::frexp:
      return Both(
          builder.SplitExponent(in[0], values.TypeOf(call.getType()->getStructElementType(1))));
    case intrinsic::sincos:
      return {builder.MathCall("sin", in[0].type(), in), builder.MathCall("cos", in[0].type(), in)};
    default:
      return {};
  }
}

// Spares a call or the care for NaNs, outside strict code. None if there is no such way.
Value ShortCut(Builder& builder, const llvm::CallInst& call, intrinsic::ID id,
               absl::Span<const Value> in) {
  if (in.empty() || !in[0].type().is_float() || call.isStrictFP()) return {};
  const Type type = in[0].type();
  const auto has = [&](Opcode opcode) { return builder.target().IsLegal(opcode, type.element()); };
  if (id == intrinsic::round && has(Opcode::kFTrunc) && type.element_bits() <= 64) {
    // Half itself would round the greatest number below a half up.
    const uint64_t under_half = type.element() == f32 ? 0x3effffff : 0x3fdfffffffffffff;
    const Value amount = builder.Splat(type, builder.ConstantBits(type.element(), {under_half}));
    const Value sum =
        builder.Binary(Opcode::kFAdd, in[0], builder.Binary(Opcode::kFCopySign, amount, in[0]));
    return builder.Unary(Opcode::kFTrunc, sum);
  }
  if ((id == intrinsic::lrint || id == intrinsic::llrint) && has(Opcode::kFRint)) {
    const Type result = type.WithElement(Type::Integer(call.getType()->getScalarSizeInBits()));
    return builder.Convert(Opcode::kFpToSint, builder.Unary(Opcode::kFRint, in[0]), result);
  }
  if ((id != intrinsic::minnum && id != intrinsic::maxnum) || has(Opcode::kFMinNum) ||
      !has(Opcode::kFAdd) ||
      (!call.hasNoNaNs() &&
       !llvm::PatternMatch::match(call.getArgOperand(1), llvm::PatternMatch::m_NonNaN()))) {
    return {};
  }
  const Cond keeps_first = id == intrinsic::minnum ? Cond::kFOlt : Cond::kFOgt;
  return builder.Select(builder.Compare(keeps_first, in[0], in[1]), in[0], in[1]);
}

// Builder::RoundingMode sees how sums round, which raises "inexact". So the machine is first asked
// to read its register.
Value ImportRoundingMode(Builder& builder) {
  const std::optional<Values> own = builder.Intrinsic("get.rounding", {});
  return own && own->size() == 1 ? own->front() : builder.RoundingMode();
}

}  // namespace

// Without a `result`, it is the call's.
Value ImportMathFunction(ValueMap& values, const llvm::CallInst& call, intrinsic::ID id,
                         Type result, absl::Span<const Value> in) {
  Builder& builder = values.builder();
  if (const Value quick = ShortCut(builder, call, id, in)) return quick;
  if (const std::optional<Opcode> opcode = UnaryOpcode(id)) return builder.Unary(*opcode, in[0]);
  if (const std::optional<Opcode> opcode = BinaryOpcode(id))
    return builder.Binary(*opcode, in[0], in[1]);
  if (const std::optional<Opcode> opcode = ReductionOpcode(id)) {
    if (in.size() == 1) return builder.ReduceInAnyOrder(*opcode, in[0]);
    return call.hasAllowReassoc() ? builder.ReduceInAnyOrder(*opcode, in[1], in[0])
                                  : builder.Reduce(*opcode, in[1], in[0]);
  }

  const auto type = [&] { return result.is_none() ? values.TypeOf(call.getType()) : result; };
  const auto immediate = [&] {
    return llvm::cast<llvm::ConstantInt>(call.getArgOperand(1))->getZExtValue();
  };
  switch (id) {
    case intrinsic::ctlz:
      return builder.Unary(immediate() != 0 ? Opcode::kClzNonZero : Opcode::kClz, in[0]);
    case intrinsic::cttz:
      return builder.Unary(immediate() != 0 ? Opcode::kCtzNonZero : Opcode::kCtz, in[0]);
    case intrinsic::fshl:
      return builder.FunnelShift(Opcode::kShl, in[0], in[1], in[2]);
    case intrinsic::fshr:
      return builder.FunnelShift(Opcode::kSrl, in[0], in[1], in[2]);
    case intrinsic::sshl_sat:
    case intrinsic::ushl_sat:
      return builder.SaturatingShift(id == intrinsic::sshl_sat, in[0], in[1]);
    case intrinsic::scmp:
    case intrinsic::ucmp:
      return builder.ThreeWayCompare(id == intrinsic::scmp, in[0], in[1], type());
    case intrinsic::fma:
      return builder.FusedMultiplyAdd(in[0], in[1], in[2]);
    case intrinsic::fmuladd:
      return builder.MultiplyAdd(in[0], in[1], in[2]);
    case intrinsic::canonicalize:
      return builder.Canonicalize(in[0]);
    case intrinsic::is_fpclass:
      return builder.IsInClass(in[0], immediate());
    case intrinsic::fptosi_sat:
      return builder.Convert(Opcode::kFpToSintSat, in[0], type());
    case intrinsic::fptoui_sat:
      return builder.Convert(Opcode::kFpToUintSat, in[0], type());
    case intrinsic::get_rounding:
      return ImportRoundingMode(builder);
    case intrinsic::powi:
      return builder.IntegerPower(in[0], in[1]);
    default:
      break;
  }
  // C promises a long no more than 32 bits.
  const absl::string_view name = LibraryName(id, call.getType()->getScalarSizeInBits() > 32);
  return name.empty() ? Value() : builder.MathCall(name, type(), in);
}

Values ImportMathIntrinsic(ValueMap& values, const llvm::CallInst& call, intrinsic::ID id,
                           absl::Span<const Value> arguments) {
  if (call.getType()->isStructTy()) return ImportPair(values, call, id, arguments);
  const Value result = ImportMathFunction(values, call, id, Type(), arguments);
  return result ? Values{result} : Values();
}

}  // namespace chaindag::importer
