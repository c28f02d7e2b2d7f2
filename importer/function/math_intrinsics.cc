#include "function/math_intrinsics.h"

#include "absl/strings/str_cat.h"
#include "function/expansions.h"
#include "llvm/IR/IntrinsicInst.h"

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
    case intrinsic::smin:     return Opcode::kSMin;
    case intrinsic::smax:     return Opcode::kSMax;
    case intrinsic::umin:     return Opcode::kUMin;
    case intrinsic::umax:     return Opcode::kUMax;
    case intrinsic::sadd_sat: return Opcode::kSAddSat;
    case intrinsic::uadd_sat: return Opcode::kUAddSat;
    case intrinsic::ssub_sat: return Opcode::kSSubSat;
    case intrinsic::usub_sat: return Opcode::kUSubSat;
    case intrinsic::copysign: return Opcode::kFCopySign;
    default:                  return std::nullopt;
  }
}

std::optional<Opcode> ReductionOpcode(intrinsic::ID id) {
  switch (id) {
    case intrinsic::vector_reduce_add:  return Opcode::kAdd;
    case intrinsic::vector_reduce_mul:  return Opcode::kMul;
    case intrinsic::vector_reduce_and:  return Opcode::kAnd;
    case intrinsic::vector_reduce_or:   return Opcode::kOr;
    case intrinsic::vector_reduce_xor:  return Opcode::kXor;
    case intrinsic::vector_reduce_smin: return Opcode::kSMin;
    case intrinsic::vector_reduce_smax: return Opcode::kSMax;
    case intrinsic::vector_reduce_umin: return Opcode::kUMin;
    case intrinsic::vector_reduce_umax: return Opcode::kUMax;
    case intrinsic::vector_reduce_fadd: return Opcode::kFAdd;
    case intrinsic::vector_reduce_fmul: return Opcode::kFMul;
    default:                            return std::nullopt;
  }
}

std::optional<std::pair<Extreme, NanRule>> ExtremeOf(intrinsic::ID id) {
  switch (id) {
    case intrinsic::minimum:
    case intrinsic::vector_reduce_fminimum: return {{Extreme::kMinimum, NanRule::kPropagate}};
    case intrinsic::maximum:
    case intrinsic::vector_reduce_fmaximum: return {{Extreme::kMaximum, NanRule::kPropagate}};
    case intrinsic::minimumnum:
    case intrinsic::vector_reduce_fmin:     return {{Extreme::kMinimum, NanRule::kIgnore}};
    case intrinsic::maximumnum:
    case intrinsic::vector_reduce_fmax:     return {{Extreme::kMaximum, NanRule::kIgnore}};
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
    case intrinsic::fma:       return "fma";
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

Value LaneOrScalar(Builder& builder, Value value, unsigned lane) {
  return value.type().is_vector() ? builder.Lane(value, lane) : value;
}

Value Assemble(Builder& builder, Type type, const Lanes& lanes) {
  return type.is_vector() ? builder.BuildVector(lanes) : lanes.front();
}

Value IntegerPower(Builder& builder, Module& module, Value base, Value exponent) {
  const Type real = base.type().element();
  if (real == f16) {
    const Value single = builder.Convert(Opcode::kFpExtend, base, base.type().WithElement(f32));
    return builder.Convert(Opcode::kFpRound, IntegerPower(builder, module, single, exponent),
                           base.type());
  }
  const SymbolId function = module.LibraryFunction(real == f32   ? "__powisf2"
                                                   : real == f64 ? "__powidf2"
                                                   : real == f80 ? "__powixf2"
                                                                 : "__powitf2");
  const Signature signature = {
      .parameters = {{real}, {exponent.type(), Parameter::Passing::kSignExtended}},
      .results = {{real}}};
  constexpr CallEffects kPure = {
      .reads = false, .writes = false, .synchronizes = false, .may_not_return = false};
  Lanes lanes;
  for (unsigned i = 0; i < base.type().lanes(); ++i) {
    const Values results =
        builder.Call(function, signature, {LaneOrScalar(builder, base, i), exponent}, kPure);
    if (!builder.status().ok()) return base;
    lanes.push_back(results.front());
  }
  return Assemble(builder, base.type(), lanes);
}

// The exponents have the type of C's int.
std::pair<Value, Value> SplitExponent(Builder& builder, const LoweringHooks& hooks, Value value,
                                      Type exponent_type) {
  const Type real = value.type().element();
  if (real == f16) {
    const Value single = builder.Convert(Opcode::kFpExtend, value, value.type().WithElement(f32));
    const auto [fraction, exponent] = SplitExponent(builder, hooks, single, exponent_type);
    return {builder.Convert(Opcode::kFpRound, fraction, value.type()), exponent};
  }
  const Type integer = exponent_type.element();
  const SymbolId function =
      builder.dag().module().LibraryFunction(absl::StrCat("frexp", hooks.MathSuffix(real)));
  const Signature signature = {.parameters = {{real}, {builder.pointer_type()}},
                               .results = {{real}}};
  const Value slot = builder.Alloca(integer.bytes(), llvm::PowerOf2Ceil(integer.bytes())).address;
  Lanes fractions;
  Lanes exponents;
  for (unsigned i = 0; i < value.type().lanes(); ++i) {
    const Values results =
        builder.Call(function, signature, {LaneOrScalar(builder, value, i), slot},
                     {.synchronizes = false, .may_not_return = false});
    if (!builder.status().ok()) return {value, value};
    fractions.push_back(results.front());
    exponents.push_back(builder.Load(integer, slot));
  }
  return {Assemble(builder, value.type(), fractions), Assemble(builder, exponent_type, exponents)};
}

Values ImportPairIntrinsic(ValueMap& values, const llvm::CallInst& call, intrinsic::ID id) {
  Builder& builder = values.builder();
  std::pair<Value, Value> results;
  if (const auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(&call)) {
    const llvm::Instruction::BinaryOps op = checked->getBinaryOp();
    const Opcode opcode = op == llvm::Instruction::Add   ? Opcode::kAdd
                          : op == llvm::Instruction::Sub ? Opcode::kSub
                                                         : Opcode::kMul;
    const Value a = values.Argument(call, 0);
    results = builder.WithOverflow(opcode, checked->isSigned(), a, values.Argument(call, 1));
  } else if (id == intrinsic::modf) {
    results = SplitFraction(builder, values.Argument(call, 0));
  } else if (id == intrinsic::frexp) {
    results = SplitExponent(builder, values.types().hooks(), values.Argument(call, 0),
                            values.TypeOf(call.getType()->getStructElementType(1)));
  } else if (id == intrinsic::sincos) {
    const Value angle = values.Argument(call, 0);
    results = {builder.MathCall("sin", angle.type(), {angle}),
               builder.MathCall("cos", angle.type(), {angle})};
  } else {
    return {};
  }
  return {results.first, results.second};
}

// Those that are one node, whatever their type, and the rest of those on integers.
Value ImportIntegerIntrinsic(ValueMap& values, const llvm::CallInst& call, intrinsic::ID id) {
  Builder& builder = values.builder();
  if (const std::optional<Opcode> opcode = UnaryOpcode(id)) {
    return builder.Unary(*opcode, values.Argument(call, 0));
  }
  if (const std::optional<Opcode> opcode = BinaryOpcode(id)) {
    const Value a = values.Argument(call, 0);
    return builder.Binary(*opcode, a, values.Argument(call, 1));
  }
  switch (id) {
    case intrinsic::ctlz:
    case intrinsic::cttz: {
      const bool nonzero = llvm::cast<llvm::ConstantInt>(call.getArgOperand(1))->isOne();
      const Opcode leading = nonzero ? Opcode::kClzNonZero : Opcode::kClz;
      const Opcode trailing = nonzero ? Opcode::kCtzNonZero : Opcode::kCtz;
      return builder.Unary(id == intrinsic::ctlz ? leading : trailing, values.Argument(call, 0));
    }
    case intrinsic::fshl:
    case intrinsic::fshr: {
      const Value high = values.Argument(call, 0);
      const Value low = values.Argument(call, 1);
      return builder.FunnelShift(id == intrinsic::fshl ? Opcode::kShl : Opcode::kSrl, high, low,
                                 values.Argument(call, 2));
    }
    case intrinsic::sshl_sat:
    case intrinsic::ushl_sat: {
      const Value value = values.Argument(call, 0);
      return SaturatingShift(builder, id == intrinsic::sshl_sat, value, values.Argument(call, 1));
    }
    case intrinsic::scmp:
    case intrinsic::ucmp: {
      const Value a = values.Argument(call, 0);
      return ThreeWayCompare(builder, id == intrinsic::scmp, a, values.Argument(call, 1),
                             values.TypeOf(call.getType()));
    }
    default:
      return {};
  }
}

Value ImportFloatIntrinsic(ValueMap& values, const llvm::CallInst& call, intrinsic::ID id) {
  Builder& builder = values.builder();
  if (const auto extreme = ExtremeOf(id); extreme && call.arg_size() == 2) {
    const Value a = values.Argument(call, 0);
    return FloatExtreme(builder, extreme->first, extreme->second, a, values.Argument(call, 1));
  }
  switch (id) {
    case intrinsic::fma:
    case intrinsic::fmuladd: {
      const Value operands[] = {values.Argument(call, 0), values.Argument(call, 1),
                                values.Argument(call, 2)};
      if (const std::optional<Values> fused = builder.Intrinsic("fma", operands))
        return (*fused)[0];
      if (id == intrinsic::fma) return {};
      const Value product = builder.Binary(Opcode::kFMul, operands[0], operands[1]);
      return builder.Binary(Opcode::kFAdd, product, operands[2]);
    }
    case intrinsic::canonicalize: {
      // Only a signalling NaN has another form, and arithmetic on it gives that.
      const Value value = values.Argument(call, 0);
      const Value quiet = builder.Binary(Opcode::kFAdd, value, value);
      return builder.Select(builder.Compare(Cond::kFUno, value, value), quiet, value);
    }
    case intrinsic::is_fpclass: {
      const Value value = values.Argument(call, 0);
      const uint64_t classes = llvm::cast<llvm::ConstantInt>(call.getArgOperand(1))->getZExtValue();
      return values.ok() ? IsInFloatClass(builder, value, static_cast<llvm::FPClassTest>(classes))
                         : value;
    }
    case intrinsic::fptosi_sat:
    case intrinsic::fptoui_sat:
      return SaturatingConvert(builder, id == intrinsic::fptosi_sat, values.Argument(call, 0),
                               values.TypeOf(call.getType()));
    case intrinsic::maxnum:
    case intrinsic::minnum: {
      // Cheaper than a call, and programs that use no more than fmax often link without libm.
      const Value a = values.Argument(call, 0);
      const Value b = values.Argument(call, 1);
      const Cond beats = id == intrinsic::maxnum ? Cond::kFOgt : Cond::kFOlt;
      const Value extreme = builder.Select(builder.Compare(beats, b, a), b, a);
      return builder.Select(builder.Compare(Cond::kFUno, a, a), b, extreme);
    }
    case intrinsic::get_rounding:
      return RoundingMode(builder);
    case intrinsic::powi: {
      const Value base = values.Argument(call, 0);
      return IntegerPower(builder, builder.dag().module(), base, values.Argument(call, 1));
    }
    default:
      return {};
  }
}

Value ImportLibraryIntrinsic(ValueMap& values, const llvm::CallInst& call, intrinsic::ID id) {
  // C promises a long no more than 32 bits.
  const absl::string_view name = LibraryName(id, call.getType()->getScalarSizeInBits() > 32);
  if (name.empty()) return {};
  Lanes arguments;
  for (const llvm::Value* argument : call.args()) arguments.push_back(values.Get(argument));
  return values.builder().MathCall(name, values.TypeOf(call.getType()), arguments);
}

// From the first lane to the last: the order that sums and products of floats require.
Value ImportReduction(ValueMap& values, const llvm::CallInst& call, intrinsic::ID id) {
  Builder& builder = values.builder();
  const std::optional<Opcode> opcode = ReductionOpcode(id);
  const auto extreme = ExtremeOf(id);
  if (!opcode && !extreme) return {};
  const bool has_start = call.arg_size() == 2;
  const Value vector = values.Argument(call, has_start ? 1 : 0);
  Value result = has_start ? values.Argument(call, 0) : builder.Lane(vector, 0);
  for (unsigned i = has_start ? 0 : 1; i < vector.type().lanes(); ++i) {
    const Value lane = builder.Lane(vector, i);
    result = opcode ? builder.Binary(*opcode, result, lane)
                    : FloatExtreme(builder, extreme->first, extreme->second, result, lane);
  }
  return result;
}

}  // namespace

Values ImportMathIntrinsic(ValueMap& values, const llvm::CallInst& call, intrinsic::ID id) {
  if (call.getType()->isStructTy()) return ImportPairIntrinsic(values, call, id);
  for (const auto import :
       {ImportIntegerIntrinsic, ImportFloatIntrinsic, ImportLibraryIntrinsic, ImportReduction}) {
    if (const Value result = import(values, call, id)) return {result};
  }
  return {};
}

}  // namespace chaindag::importer
