// Turns a DIExpression into a formula that gives the same value.
//
// LLVM's expressions take no care of width: they shift or divide an i32 as if the debugger's stack
// were no wider. So this keeps the width of each number, and extends it where the high bits matter.
// What cannot be made exact is left optimised out.

#ifndef CHAINDAG_IMPORTER_DEBUG_FORMULAS_H_
#define CHAINDAG_IMPORTER_DEBUG_FORMULAS_H_

#include <cstdint>
#include <string>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "chaindag/dag/debug_info.h"
#include "chaindag/emit/dwarf_expression.h"
#include "llvm/ADT/APInt.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace chaindag::importer {

// As memory would hold the number, zero-extended or truncated.
std::string BytesOf(const llvm::APInt& number, uint64_t size, const llvm::DataLayout& layout);
// 0 if it is not known, or not fixed.
uint32_t SizeOf(const llvm::DIVariable& variable);

// What one of an expression's arguments is: `addend`, with one of the formula's operands added and
// another subtracted. Either may be absent.
struct Argument {
  static constexpr int kNone = -1;

  unsigned bits = 0;
  int plus = kNone;
  int minus = kNone;
  int64_t addend = 0;
};

class FormulaWriter {
 public:
  FormulaWriter(const llvm::DataLayout& layout, const llvm::DIVariable& variable,
                const llvm::DIExpression& expression);

  // One for the bytes that the expression describes, which says that they are optimised out.
  const DebugFormula& unknown() const { return unknown_; }
  // Whether the variable, or those bytes, are just its one argument.
  bool is_plain() const { return is_exact_ && is_plain_; }

  // Each of these returns false if there is no exact formula.
  bool ForConstant(const llvm::APInt& bits, DebugFormula& formula) const;
  // The expression gives the bytes' address, unless it says otherwise, or is that of a dbg_value.
  bool ForArguments(absl::Span<const Argument> arguments, size_t num_operands, bool is_dbg_value,
                    DebugFormula& formula) const;
  bool ForGlobal(bool has_symbol, DebugFormula& formula) const;

 private:
  const llvm::DataLayout& layout_;
  const llvm::DIExpression& expression_;
  DebugFormula unknown_;
  uint32_t bytes_ = 0;    // That it describes, or 0 if that is not known.
  bool is_exact_ = true;  // They are whole bytes.
  bool is_plain_ = true;
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_DEBUG_FORMULAS_H_
