// Writes the operations of a DWARF expression, which a debugger runs on a stack of numbers as wide
// as an address.

#ifndef CHAINDAG_EMIT_DWARF_EXPRESSION_H_
#define CHAINDAG_EMIT_DWARF_EXPRESSION_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

namespace chaindag {

class DwarfExpression {
 public:
  // It appends to `bytes`.
  explicit DwarfExpression(std::string& bytes) : bytes_(bytes) {}

  // An operation, or an operand of one byte.
  DwarfExpression& Op(unsigned operation) {
    bytes_ += static_cast<char>(operation);
    return *this;
  }
  DwarfExpression& Append(absl::string_view bytes) {
    bytes_.append(bytes.data(), bytes.size());
    return *this;
  }
  // Operands, as LEB128.
  DwarfExpression& Unsigned(uint64_t value);
  DwarfExpression& Signed(int64_t value);

  // These push a number.
  DwarfExpression& Constant(int64_t value);
  DwarfExpression& RegisterPlus(uint32_t reg, int64_t offset);
  DwarfExpression& FrameBasePlus(int64_t offset);
  // These change the one on top.
  DwarfExpression& Add(int64_t offset);
  DwarfExpression& ZeroExtend(unsigned bits);
  DwarfExpression& SignExtend(unsigned bits);

  // These two say where a variable lies, or what it holds.
  DwarfExpression& InRegister(uint32_t reg);
  DwarfExpression& Literal(absl::string_view bytes);
  // What was said since the last piece holds for so many bytes of the variable. If nothing was,
  // they are optimised out.
  DwarfExpression& Piece(uint64_t bytes);

  size_t size() const { return bytes_.size(); }
  // Takes back what came after the first `size` bytes.
  void Truncate(size_t size) { bytes_.resize(size); }

 private:
  std::string& bytes_;
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_DWARF_EXPRESSION_H_
