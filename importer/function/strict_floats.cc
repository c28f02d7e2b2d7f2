#include "function/strict_floats.h"

#include <optional>

#include "absl/strings/str_cat.h"
#include "function/math_intrinsics.h"
#include "function/operators.h"
#include "size_limits.h"

namespace chaindag::importer {
namespace {

namespace intrinsic = llvm::Intrinsic;

// clang-format off
std::optional<Opcode> OpcodeOf(intrinsic::ID id) {
  switch (id) {
    case intrinsic::experimental_constrained_fadd:    return Opcode::kFAdd;
    case intrinsic::experimental_constrained_fsub:    return Opcode::kFSub;
    case intrinsic::experimental_constrained_fmul:    return Opcode::kFMul;
    case intrinsic::experimental_constrained_fdiv:    return Opcode::kFDiv;
    case intrinsic::experimental_constrained_frem:    return Opcode::kFRem;
    case intrinsic::experimental_constrained_fpext:   return Opcode::kFpExtend;
    case intrinsic::experimental_constrained_fptrunc: return Opcode::kFpRound;
    case intrinsic::experimental_constrained_fptosi:  return Opcode::kFpToSint;
    case intrinsic::experimental_constrained_fptoui:  return Opcode::kFpToUint;
    case intrinsic::experimental_constrained_sitofp:  return Opcode::kSintToFp;
    case intrinsic::experimental_constrained_uitofp:  return Opcode::kUintToFp;
    default:                                          return std::nullopt;
  }
}
// clang-format on

// The intrinsic that computes the same without constraints.
intrinsic::ID PlainFormOf(intrinsic::ID id) {
  switch (id) {
#define FUNCTION(name, operands, rounds, constrained) \
  case intrinsic::constrained:                        \
    return intrinsic::name;
#include "llvm/IR/ConstrainedOps.def"
    default:
      return intrinsic::not_intrinsic;
  }
}

Value Compute(ValueMap& values, const llvm::ConstrainedFPIntrinsic& call, bool keeps_exceptions,
              Type type, absl::Span<const Value> in) {
  Builder& builder = values.builder();
  if (const std::optional<Opcode> opcode = OpcodeOf(call.getIntrinsicID())) {
    return in.size() == 2 ? builder.Binary(*opcode, in[0], in[1])
                          : builder.Convert(*opcode, in[0], type);
  }
  // The expansions of these four compare in ways that may signal.
  const intrinsic::ID id = PlainFormOf(call.getIntrinsicID());
  if (keeps_exceptions && (id == intrinsic::minnum || id == intrinsic::maxnum))
    return builder.MathCall(id == intrinsic::minnum ? "fmin" : "fmax", type, in);
  const bool is_refused =
      keeps_exceptions && (id == intrinsic::minimum || id == intrinsic::maximum);
  if (const Value result = is_refused ? Value() : ImportMathFunction(values, call, id, type, in))
    return result;
  values.Refuse(absl::StrCat("the intrinsic ", call.getCalledOperand()->getName().str()));
  return builder.Undef(type);
}

}  // namespace

// A rounding mode among its operands only says what the mode is known to be.
Value ImportConstrained(ValueMap& values, const llvm::ConstrainedFPIntrinsic& call) {
  Builder& builder = values.builder();
  const Type type = values.TypeOf(call.getType());
  Values operands;
  for (unsigned i = 0; i < call.getNonMetadataArgCount(); ++i)
    operands.push_back(values.Argument(call, i));
  values.Require(CheckCostlyArithmetic(type));
  values.Require(CheckCostlyArithmetic(operands[0].type()));
  if (!values.ok()) return builder.Undef(type);

  const bool keeps_exceptions = call.getExceptionBehavior() != llvm::fp::ebIgnore;
  if (const auto* compare = llvm::dyn_cast<llvm::ConstrainedFPCmpIntrinsic>(&call)) {
    // The verifier admits no predicate that is constant.
    const Cond cond = ImportPredicate(compare->getPredicate()).value_or(Cond::kFOeq);
    return keeps_exceptions
               ? builder.StrictCompare(cond, operands[0], operands[1], compare->isSignaling())
               : builder.Compare(cond, operands[0], operands[1]);
  }
  const auto compute = [&](Type result, absl::Span<const Value> in) {
    return Compute(values, call, keeps_exceptions, result, in);
  };
  const bool rounds = intrinsic::hasConstrainedFPRoundingModeOperand(call.getIntrinsicID());
  return rounds || keeps_exceptions ? builder.StrictFloat(type, operands, compute)
                                    : compute(type, operands);
}

}  // namespace chaindag::importer
