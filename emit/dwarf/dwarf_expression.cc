#include "chaindag/emit/dwarf_expression.h"

#include <array>

#include "chaindag/dag/type.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Support/LEB128.h"

namespace chaindag {
namespace {

using enum llvm::dwarf::LocationAtom;

// So many numbers and registers each have an operation of their own.
constexpr uint32_t kShortForms = 32;

}  // namespace

DwarfExpression& DwarfExpression::Unsigned(uint64_t value) {
  std::array<uint8_t, 10> encoded;
  bytes_.append(encoded.begin(), encoded.begin() + llvm::encodeULEB128(value, encoded.data()));
  return *this;
}

DwarfExpression& DwarfExpression::Signed(int64_t value) {
  std::array<uint8_t, 10> encoded;
  bytes_.append(encoded.begin(), encoded.begin() + llvm::encodeSLEB128(value, encoded.data()));
  return *this;
}

DwarfExpression& DwarfExpression::Constant(int64_t value) {
  if (value < 0) return Op(DW_OP_consts).Signed(value);
  return value < kShortForms ? Op(DW_OP_lit0 + value) : Op(DW_OP_constu).Unsigned(value);
}

DwarfExpression& DwarfExpression::RegisterPlus(uint32_t reg, int64_t offset) {
  return (reg < kShortForms ? Op(DW_OP_breg0 + reg) : Op(DW_OP_bregx).Unsigned(reg)).Signed(offset);
}

DwarfExpression& DwarfExpression::FrameBasePlus(int64_t offset) {
  return Op(DW_OP_fbreg).Signed(offset);
}

DwarfExpression& DwarfExpression::Add(int64_t offset) {
  if (offset < 0) return Constant(offset).Op(DW_OP_plus);
  return offset == 0 ? *this : Op(DW_OP_plus_uconst).Unsigned(offset);
}

DwarfExpression& DwarfExpression::ZeroExtend(unsigned bits) {
  return Constant(static_cast<int64_t>(LowBits(bits))).Op(DW_OP_and);
}

// Unlike a pair of shifts, this need not know how wide the stack is.
DwarfExpression& DwarfExpression::SignExtend(unsigned bits) {
  const auto sign = static_cast<int64_t>(uint64_t{1} << (bits - 1));
  return ZeroExtend(bits).Constant(sign).Op(DW_OP_xor).Constant(sign).Op(DW_OP_minus);
}

DwarfExpression& DwarfExpression::InRegister(uint32_t reg) {
  return reg < kShortForms ? Op(DW_OP_reg0 + reg) : Op(DW_OP_regx).Unsigned(reg);
}

DwarfExpression& DwarfExpression::Literal(absl::string_view bytes) {
  return Op(DW_OP_implicit_value).Unsigned(bytes.size()).Append(bytes);
}

DwarfExpression& DwarfExpression::Piece(uint64_t bytes) { return Op(DW_OP_piece).Unsigned(bytes); }

}  // namespace chaindag
