#include "debug/formulas.h"

#include <algorithm>
#include <optional>

#include "llvm/BinaryFormat/Dwarf.h"

namespace chaindag::importer {
namespace {

using enum llvm::dwarf::LocationAtom;
using Gives = DebugFormula::Gives;
using Operation = llvm::DIExpression::ExprOperand;

// A larger constant is left optimised out.
constexpr uint32_t kMaxConstantBytes = 512;

// Writes the operations, and follows them on a stack of widths. A literal has width 0.
class StackWriter {
 public:
  StackWriter(std::string& bytes, unsigned word_bits, size_t num_operands)
      : out_(bytes), word_bits_(word_bits), num_operands_(num_operands) {}

  // For an expression that uses its only operand once, and first.
  void TakeOperand(unsigned bits) {
    num_operands_ = 0;
    widths_.push_back(bits);
  }

  bool Push(const Argument& argument) {
    if (argument.bits > word_bits_ || num_operands_ + widths_.size() >= UINT8_MAX) return false;
    const auto pick = [&](int operand, size_t pushed) {
      out_.Op(DW_OP_pick).Op(num_operands_ - 1 - operand + widths_.size() + pushed);
    };
    if (argument.plus == Argument::kNone) {
      out_.Constant(argument.addend);
    } else {
      pick(argument.plus, 0);
      out_.Add(argument.addend);
    }
    if (argument.minus != Argument::kNone) {
      pick(argument.minus, 1);
      out_.Op(DW_OP_minus);
    }
    widths_.push_back(argument.bits);
    return true;
  }

  bool Apply(const Operation& operation) {
    const uint64_t code = operation.getOp();
    if (code == DW_OP_constu || code == DW_OP_consts ||
        (code >= DW_OP_lit0 && code <= DW_OP_lit31)) {
      const bool has_number = operation.getNumArgs() != 0;
      return Push(
          {.addend = static_cast<int64_t>(has_number ? operation.getArg(0) : code - DW_OP_lit0)});
    }
    return !widths_.empty() &&
           (ApplyUnary(operation) || (widths_.size() >= 2 && ApplyBinary(code)));
  }

  // Leaves the result alone on the stack, with at least so many exact bits. A debugger would take
  // anything else there for the address of the next piece.
  bool Finish(uint64_t bits) {
    if (widths_.size() != 1) return false;
    if (widths_[0] < bits) Extend(widths_[0], /*is_signed=*/false);
    for (; num_operands_ != 0; --num_operands_) out_.Op(DW_OP_swap).Op(DW_OP_drop);
    return true;
  }

 private:
  void Extend(unsigned bits, bool is_signed) {
    if (bits != 0 && bits < word_bits_) is_signed ? out_.SignExtend(bits) : out_.ZeroExtend(bits);
  }

  bool ApplyUnary(const Operation& operation) {
    switch (operation.getOp()) {
      case DW_OP_plus_uconst:
        out_.Add(static_cast<int64_t>(operation.getArg(0)));
        return true;
      case DW_OP_neg:
      case DW_OP_not:
        out_.Op(operation.getOp());
        return true;
      case DW_OP_deref:
      case DW_OP_deref_size: {
        const uint64_t bytes =
            operation.getOp() == DW_OP_deref ? word_bits_ / 8 : operation.getArg(0);
        if (bytes == 0 || bytes > word_bits_ / 8) return false;
        operation.getOp() == DW_OP_deref ? out_.Op(DW_OP_deref)
                                         : out_.Op(DW_OP_deref_size).Op(bytes);
        widths_.back() = word_bits_;
        return true;
      }
      case DW_OP_LLVM_convert:
        if (operation.getArg(0) > word_bits_) return false;
        widths_.back() = operation.getArg(0);
        Extend(widths_.back(), operation.getArg(1) == llvm::dwarf::DW_ATE_signed);
        return true;
      default:
        return false;
    }
  }

  // An order or a remainder does not say whether it is signed.
  bool ApplyBinary(uint64_t code) {
    const bool wraps = llvm::is_contained<uint64_t>(
        {DW_OP_plus, DW_OP_minus, DW_OP_mul, DW_OP_and, DW_OP_or, DW_OP_xor}, code);
    const bool compares = code == DW_OP_eq || code == DW_OP_ne;
    const bool shifts = code == DW_OP_shl || code == DW_OP_shr || code == DW_OP_shra;
    if (!wraps && !compares && !shifts && code != DW_OP_div) return false;
    const unsigned right = widths_.back();
    widths_.pop_back();
    const unsigned bits = std::max(widths_.back(), right);
    if (!wraps && bits < word_bits_) {
      const bool is_signed = code == DW_OP_shra || code == DW_OP_div;
      out_.Op(DW_OP_swap);
      Extend(bits, is_signed);
      out_.Op(DW_OP_swap);
      Extend(shifts ? right : bits, is_signed);
    }
    out_.Op(code);
    widths_.back() = compares ? 1 : bits;
    return true;
  }

  DwarfExpression out_;
  const unsigned word_bits_;
  size_t num_operands_;  // They lie below all the rest.
  absl::InlinedVector<unsigned, 4> widths_;
};

}  // namespace

std::string BytesOf(const llvm::APInt& number, uint64_t size, const llvm::DataLayout& layout) {
  const llvm::APInt resized = number.zextOrTrunc(8 * size);
  std::string bytes(size, '\0');
  for (uint64_t i = 0; i < size; ++i)
    bytes[layout.isBigEndian() ? size - 1 - i : i] =
        static_cast<char>(resized.extractBitsAsZExtValue(8, 8 * i));
  return bytes;
}

uint32_t SizeOf(const llvm::DIVariable& variable) {
  const uint64_t bytes = (variable.getSizeInBits().value_or(0) + 7) / 8;
  return bytes < UINT32_MAX ? bytes : 0;
}

FormulaWriter::FormulaWriter(const llvm::DataLayout& layout, const llvm::DIVariable& variable,
                             const llvm::DIExpression& expression)
    : layout_(layout), expression_(expression), bytes_(SizeOf(variable)) {
  for (const Operation& operation : expression.expr_ops()) {
    is_plain_ &= operation.getOp() == DW_OP_LLVM_fragment || operation.getOp() == DW_OP_stack_value;
    if (operation.getOp() != DW_OP_LLVM_fragment) continue;
    const uint64_t first = operation.getArg(0);
    const uint64_t bits = operation.getArg(1);
    const uint64_t end = (first + bits + 7) / 8;
    const bool fits = end > first / 8 && end <= (bytes_ != 0 ? bytes_ : UINT32_MAX - 1);
    is_exact_ = fits && first % 8 == 0 && bits % 8 == 0;
    if (!fits) return;
    unknown_.first_byte = first / 8;
    bytes_ = unknown_.num_bytes = end - first / 8;
  }
}

bool FormulaWriter::ForConstant(const llvm::APInt& bits, DebugFormula& formula) const {
  formula = unknown_;
  if (!is_exact_ || bytes_ > kMaxConstantBytes) return false;
  if (bytes_ > layout_.getPointerSize() || bits.getBitWidth() > layout_.getPointerSizeInBits()) {
    formula.gives = Gives::kBytes;
    formula.expression =
        BytesOf(bits, bytes_ != 0 ? bytes_ : (bits.getBitWidth() + 7) / 8, layout_);
  } else {
    const bool fills = bits.getBitWidth() >= 8 * bytes_;
    DwarfExpression(formula.expression)
        .Constant(fills ? bits.getSExtValue() : static_cast<int64_t>(bits.getZExtValue()));
  }
  return true;
}

bool FormulaWriter::ForArguments(absl::Span<const Argument> arguments, size_t num_operands,
                                 bool is_dbg_value, DebugFormula& formula) const {
  formula = unknown_;
  llvm::SmallVector<Operation, 8> operations;
  bool names_arguments = false;
  bool is_value = false;
  for (const Operation& operation : expression_.expr_ops()) {
    names_arguments |= operation.getOp() == DW_OP_LLVM_arg;
    is_value |= operation.getOp() == DW_OP_stack_value;
    if (operation.getOp() != DW_OP_LLVM_fragment && operation.getOp() != DW_OP_stack_value)
      operations.push_back(operation);
  }
  if (is_dbg_value && !is_value) {
    is_value = operations.empty();
    if (!is_value && operations.pop_back_val().getOp() != DW_OP_deref) return false;
  }
  const unsigned word_bits = layout_.getPointerSizeInBits();
  if (!is_exact_ || (is_value && 8 * uint64_t{bytes_} > word_bits)) return false;

  StackWriter stack(formula.expression, word_bits, num_operands);
  if (!names_arguments && !arguments.empty()) {
    const Argument& only = arguments[0];
    if (num_operands == 1 && only.plus == 0 && only.bits <= word_bits) {
      stack.TakeOperand(only.bits);
      DwarfExpression(formula.expression).Add(only.addend);
    } else if (!stack.Push(only)) {
      return false;
    }
  }
  for (const Operation& operation : operations) {
    const bool is_argument = operation.getOp() == DW_OP_LLVM_arg;
    if (is_argument
            ? operation.getArg(0) >= arguments.size() || !stack.Push(arguments[operation.getArg(0)])
            : !stack.Apply(operation))
      return false;
  }
  if (!stack.Finish(is_value ? 8 * bytes_ : word_bits)) return false;
  if (is_value) return true;
  formula.gives = Gives::kAddress;
  DwarfExpression(formula.expression).Add(-int64_t{formula.first_byte});
  return true;
}

bool FormulaWriter::ForGlobal(bool has_symbol, DebugFormula& formula) const {
  if (has_symbol) {
    const Argument address = {.bits = layout_.getPointerSizeInBits(), .plus = 0};
    return ForArguments({&address, 1}, 1, /*is_dbg_value=*/false, formula);
  }
  const auto constant = expression_.isConstant();
  if (!constant || expression_.getNumElements() < 2) return false;
  const llvm::APInt bits(64, expression_.getElement(1));
  const bool is_signed = *constant == llvm::DIExpression::SignedOrUnsignedConstant::SignedConstant;
  return bytes_ != 0 && bytes_ <= kMaxConstantBytes &&
         (bytes_ <= 8 || is_signed || !bits.isNegative()) &&
         ForConstant(bits.sextOrTrunc(8 * bytes_), formula);
}

}  // namespace chaindag::importer
