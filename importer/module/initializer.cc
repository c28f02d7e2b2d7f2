#include "module/initializer.h"

#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Operator.h"
#include "refusals.h"
#include "type_map.h"

namespace chaindag::importer {
namespace {

// Whether it has at most `budget` expressions. Those share operands, so a bound on depth alone
// would not bound the work.
bool IsSmall(const llvm::Constant& constant, unsigned& budget) {
  if (!llvm::isa<llvm::ConstantExpr, llvm::ConstantVector>(constant)) return true;
  if (budget == 0) return false;
  --budget;
  return llvm::all_of(constant.operand_values(), [&](const llvm::Value* operand) {
    return IsSmall(*llvm::cast<llvm::Constant>(operand), budget);
  });
}

absl::Status CheckExpression(const llvm::Constant& constant) {
  unsigned budget = kMaxNesting;
  if (!llvm::isa<llvm::ConstantExpr>(constant) || IsSmall(constant, budget))
    return absl::OkStatus();
  return Unsupported(absl::StrCat("a constant of more than ", kMaxNesting, " operations"));
}

// Sums the terms of a constant expression.
class RelocationSum {
 public:
  RelocationSum(const llvm::DataLayout& layout, SymbolTable& symbols)
      : layout_(layout), symbols_(symbols) {}

  // False if no relocation can express the result.
  bool Add(const llvm::Constant& term, bool negate) {
    if (term.getType()->isVectorTy()) return false;
    if (term.isNullValue() || llvm::isa<llvm::UndefValue>(term)) return true;
    if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(&term)) {
      AddNumber(number->getValue().sextOrTrunc(64).getZExtValue(), negate);
      return true;
    }
    if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&term)) {
      return AddExpression(*expression, negate);
    }
    const SymbolId symbol = symbols_.Find(term);
    sum_.may_use_plt |= !negate && llvm::isa<llvm::DSOLocalEquivalent>(term);
    return symbol && !std::exchange(negate ? sum_.minus : sum_.plus, symbol);
  }

  const Initializer::Relocation& sum() const { return sum_; }

 private:
  uint64_t BitsOf(const llvm::Constant& constant) const {
    return layout_.getTypeSizeInBits(constant.getType()).getFixedValue();
  }

  void AddNumber(uint64_t number, bool negate) {
    sum_.addend = static_cast<int64_t>(sum_.addend + (negate ? -number : number));
  }

  bool AddExpression(const llvm::ConstantExpr& expression, bool negate) {
    const llvm::Constant& first = *expression.getOperand(0);
    switch (expression.getOpcode()) {
      case llvm::Instruction::Add:
        return Add(first, negate) && Add(*expression.getOperand(1), negate);
      case llvm::Instruction::Sub:
        return Add(first, negate) && Add(*expression.getOperand(1), !negate);
      case llvm::Instruction::GetElementPtr: {
        llvm::APInt offset(layout_.getIndexTypeSizeInBits(expression.getType()), 0);
        if (!llvm::cast<llvm::GEPOperator>(expression).accumulateConstantOffset(layout_, offset)) {
          return false;
        }
        AddNumber(offset.getSExtValue(), negate);
        return Add(first, negate);
      }
      case llvm::Instruction::AddrSpaceCast:
      case llvm::Instruction::BitCast:
      case llvm::Instruction::IntToPtr:
      case llvm::Instruction::PtrToAddr:
      case llvm::Instruction::PtrToInt:
      case llvm::Instruction::Trunc:
        // A sum can be cut short at the very end, but a wrapped sum cannot be widened.
        if (BitsOf(expression) <= BitsOf(first)) return Add(first, negate);
        if (!llvm::isa<llvm::ConstantInt>(first)) return false;
        AddNumber(llvm::cast<llvm::ConstantInt>(first).getZExtValue(), negate);
        return true;
      default:
        return false;
    }
  }

  const llvm::DataLayout& layout_;
  SymbolTable& symbols_;
  Initializer::Relocation sum_;
};

// The bits of a scalar that is a plain number.
std::optional<llvm::APInt> BitsOfNumber(const llvm::Constant& constant) {
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&constant))
    return integer->getValue();
  const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&constant);
  if (real == nullptr || real->getType()->isPPC_FP128Ty()) return std::nullopt;
  return real->getValue().bitcastToAPInt();
}

// Writes constants at rising offsets, and skips what is zero.
class InitializerWriter {
 public:
  InitializerWriter(const llvm::DataLayout& layout, SymbolTable& symbols)
      : layout_(layout), symbols_(symbols) {}

  // The limit on the nesting of its type bounds the recursion.
  absl::Status Write(const llvm::Constant& given, uint64_t offset) {
    CHAINDAG_RETURN_IF_ERROR(CheckExpression(given));
    // Only the data layout tells what a cast between pointers, integers and vectors gives.
    const llvm::Constant& constant =
        llvm::isa<llvm::ConstantExpr>(given) ? *llvm::ConstantFoldConstant(&given, layout_) : given;
    if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant)) return absl::OkStatus();
    if (const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(&constant)) {
      WriteData(*data, offset);
      return absl::OkStatus();
    }
    llvm::Type* type = constant.getType();
    if (type->isVectorTy()) return WriteVector(constant, offset);
    if (!type->isAggregateType()) return WriteScalar(constant, offset);

    auto* structure = llvm::dyn_cast<llvm::StructType>(type);
    for (unsigned i = 0; i < constant.getNumOperands(); ++i) {
      const auto& element = *llvm::cast<llvm::Constant>(constant.getOperand(i));
      const uint64_t start = structure != nullptr
                                 ? layout_.getStructLayout(structure)->getElementOffset(i)
                                 : layout_.getTypeAllocSize(element.getType()) * i;
      CHAINDAG_RETURN_IF_ERROR(Write(element, offset + start));
    }
    return absl::OkStatus();
  }

  Initializer Finish() && { return std::move(result_); }

 private:
  // The bytes to append to, for data at `offset`. A short gap costs less than a new chunk.
  std::string& ChunkAt(uint64_t offset) {
    constexpr uint64_t kMaxGap = 16;
    if (!result_.chunks.empty()) {
      Initializer::Chunk& last = result_.chunks.back();
      const bool interrupted =
          !result_.relocations.empty() && result_.relocations.back().offset > last.offset;
      if (!interrupted && offset - last.offset <= last.bytes.size() + kMaxGap) {
        last.bytes.resize(offset - last.offset);
        return last.bytes;
      }
    }
    return result_.chunks.emplace_back(Initializer::Chunk{.offset = offset}).bytes;
  }

  void WriteBits(const llvm::APInt& bits, uint64_t offset) {
    if (bits.isZero()) return;
    const unsigned size = (bits.getBitWidth() + 7) / 8;
    const llvm::APInt padded = bits.zext(size * 8);
    std::string& bytes = ChunkAt(offset);
    for (unsigned i = 0; i < size; ++i) {
      const unsigned byte = layout_.isBigEndian() ? size - 1 - i : i;
      bytes += static_cast<char>(padded.extractBitsAsZExtValue(8, byte * 8));
    }
  }

  void WriteData(const llvm::ConstantDataSequential& data, uint64_t offset) {
    if (data.getElementByteSize() == 1) {
      ChunkAt(offset) += data.getRawDataValues();
      return;
    }
    const bool is_integer = data.getElementType()->isIntegerTy();
    const uint64_t stride = data.getType()->isVectorTy()
                                ? data.getElementByteSize()
                                : layout_.getTypeAllocSize(data.getElementType()).getFixedValue();
    for (uint64_t i = 0; i < data.getNumElements(); ++i) {
      WriteBits(
          is_integer ? data.getElementAsAPInt(i) : data.getElementAsAPFloat(i).bitcastToAPInt(),
          offset + i * stride);
    }
  }

  // Lanes have no padding between them, even when they are no whole bytes.
  absl::Status WriteVector(const llvm::Constant& vector, uint64_t offset) {
    const auto* type = llvm::cast<llvm::FixedVectorType>(vector.getType());
    if (!LimitPassedBy(*vector.getType()).empty()) return UnsupportedType(*vector.getType());
    const unsigned lanes = type->getNumElements();
    const unsigned width = layout_.getTypeSizeInBits(type->getElementType()).getFixedValue();
    const bool is_packed = width % 8 != 0;
    llvm::APInt packed(is_packed ? lanes * width : 1, 0);
    for (unsigned i = 0; i < lanes; ++i) {
      const llvm::Constant* lane = vector.getAggregateElement(i);
      if (lane == nullptr || (is_packed && !llvm::isa<llvm::ConstantData>(lane))) {
        return Unsupported(absl::StrCat("the constant ", Spelling(vector)));
      }
      if (!is_packed) {
        CHAINDAG_RETURN_IF_ERROR(Write(*lane, offset + uint64_t{i} * (width / 8)));
      } else if (const std::optional<llvm::APInt> bits = BitsOfNumber(*lane)) {
        packed.insertBits(*bits, (layout_.isBigEndian() ? lanes - 1 - i : i) * width);
      }
    }
    WriteBits(packed, offset);
    return absl::OkStatus();
  }

  absl::Status WriteScalar(const llvm::Constant& scalar, uint64_t offset) {
    if (const std::optional<llvm::APInt> bits = BitsOfNumber(scalar)) {
      WriteBits(*bits, offset);
      return absl::OkStatus();
    }
    absl::StatusOr<Initializer::Relocation> relocation =
        ImportRelocation(scalar, layout_, symbols_);
    if (!relocation.ok()) return relocation.status();
    if (relocation->plus) {
      relocation->offset = offset;
      result_.relocations.push_back(*relocation);
    } else {
      WriteBits(llvm::APInt(64, relocation->addend).trunc(relocation->size * 8), offset);
    }
    return absl::OkStatus();
  }

  const llvm::DataLayout& layout_;
  SymbolTable& symbols_;
  Initializer result_;
};

}  // namespace

absl::StatusOr<Initializer> ImportInitializer(const llvm::Constant& constant,
                                              const llvm::DataLayout& layout,
                                              SymbolTable& symbols) {
  InitializerWriter writer(layout, symbols);
  CHAINDAG_RETURN_IF_ERROR(writer.Write(constant, 0));
  return std::move(writer).Finish();
}

absl::StatusOr<Initializer::Relocation> ImportRelocation(const llvm::Constant& constant,
                                                         const llvm::DataLayout& layout,
                                                         SymbolTable& symbols) {
  CHAINDAG_RETURN_IF_ERROR(CheckExpression(constant));
  RelocationSum terms(layout, symbols);
  const bool summed = terms.Add(constant, /*negate=*/false);
  Initializer::Relocation relocation = terms.sum();
  const uint64_t bits = layout.getTypeSizeInBits(constant.getType()).getFixedValue();
  if (!summed || (relocation.minus && !relocation.plus) || bits < 8 || bits > 64 ||
      !llvm::isPowerOf2_64(bits)) {
    return Unsupported(absl::StrCat("no relocation can express ", Spelling(constant)));
  }
  relocation.size = bits / 8;
  return relocation;
}

}  // namespace chaindag::importer
