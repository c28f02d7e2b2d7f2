// Folds the negation of an operand into a fused multiplication:
//
//     fma (fneg a), b, c    =>    fnmadd a, b, c
//
// A pattern cannot do that, since the negation has become an xor with a constant from memory.

#include <algorithm>

#include "hooks.h"

namespace chaindag::x86_64 {
namespace {

using enum Opcode;

struct Variants {
  Type type;
  TargetNodeId minus_addend;
  TargetNodeId minus_product;
  TargetNodeId minus_both;
};
constexpr Variants kVariants[] = {{f32, fmsub_f32, fnmadd_f32, fnmsub_f32},
                                  {f64, fmsub_f64, fnmadd_f64, fnmsub_f64},
                                  {Type::Vector(f32, 4), fmsub_v4f32, fnmadd_v4f32, fnmsub_v4f32},
                                  {Type::Vector(f64, 2), fmsub_v2f64, fnmadd_v2f64, fnmsub_v2f64},
                                  {Type::Vector(f32, 8), fmsub_v8f32, fnmadd_v8f32, fnmsub_v8f32},
                                  {Type::Vector(f64, 4), fmsub_v4f64, fnmadd_v4f64, fnmsub_v4f64}};

// Replaces a negation with its operand, and says whether it was one.
bool StripNegation(Builder& builder, Value& value) {
  std::optional<DagOperation> flip = builder.Definition(value);
  if (flip && flip->opcode == kBitcast) flip = builder.Definition(flip->operands[0]);
  if (!flip || (flip->opcode != kFXor && flip->opcode != kXor) ||
      flip->type.is_vector() != value.type().is_vector()) {
    return false;
  }
  const Value operand = builder.Convert(kBitcast, flip->operands[0], value.type());
  // Equal nodes are one, so this tells whether the constant is the sign bit.
  if (builder.Unary(kFNeg, operand) != value) return false;
  value = operand;
  return true;
}

}  // namespace

std::vector<Opcode> Lowering::CombinedOpcodes() const {
  return platform_.has_fma ? std::vector{kFma} : std::vector<Opcode>();
}

std::optional<Value> Lowering::Combine(Builder& builder, const DagOperation& node) const {
  Values operands(node.operands.begin(), node.operands.end());
  const bool minus_first = StripNegation(builder, operands[0]);
  const bool minus_product = minus_first != StripNegation(builder, operands[1]);
  const bool minus_addend = StripNegation(builder, operands[2]);
  const Variants* variants = std::ranges::find(kVariants, node.type, &Variants::type);
  if ((!minus_product && !minus_addend) || variants == std::end(kVariants)) return std::nullopt;
  return builder.TargetNode(!minus_product ? variants->minus_addend
                            : minus_addend ? variants->minus_both
                                           : variants->minus_product,
                            operands)[0];
}

}  // namespace chaindag::x86_64
