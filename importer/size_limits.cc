#include "size_limits.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "module/symbol_table.h"
#include "refusals.h"
#include "type_map.h"

namespace chaindag::importer {
namespace {

constexpr unsigned kMaxObjectBits = 47;
constexpr uint64_t kMaxStoredMebibytes = 512;
constexpr uint64_t kMaxSquareBits = 1 << 25;  // Over all the lanes of a vector.

// What is in .bss takes no room in the file.
bool IsStored(const llvm::GlobalVariable& variable) {
  const llvm::Constant& value = *variable.getInitializer();
  if (!value.isNullValue() && !llvm::isa<llvm::UndefValue>(value)) return true;
  const llvm::StringRef section = variable.getSection();
  if (section.empty()) return variable.isConstant();
  const llvm::StringRef family = section.take_front(section.find('.', 1));
  return family != ".bss" && family != ".tbss" && family != ".noinit";
}

}  // namespace

absl::Status NestingCheck::operator()(const llvm::Type& type) {
  if (LevelsOf(type, kMaxNesting) <= kMaxNesting) return absl::OkStatus();
  return Unsupported(absl::StrCat("a type nested more than ", kMaxNesting, " levels deep"));
}

unsigned NestingCheck::LevelsOf(const llvm::Type& type, unsigned room) {
  if (!type.isAggregateType()) return 0;
  if (room == 0) return 1;
  if (const auto known = levels_.find(&type); known != levels_.end()) return known->second;
  unsigned levels = 1;
  for (const llvm::Type* member : type.subtypes()) {
    levels = std::max(levels, 1 + LevelsOf(*member, room - 1));
    if (levels > room) return levels;
  }
  return levels_[&type] = levels;
}

// A product's code grows with the square of its width.
absl::Status CheckCostlyArithmetic(Type type) {
  if (!type.is_vector()) return absl::OkStatus();
  const uint64_t square = uint64_t{type.element_bits()} * type.element_bits();
  if (type.lanes() * square <= kMaxSquareBits) return absl::OkStatus();
  return Unsupported(absl::StrCat("so much arithmetic: at ", type.element_bits(),
                                  " bits the limit is ", kMaxSquareBits / square, " lanes"));
}

std::string LimitPassedBy(llvm::Type& type) {
  std::string limit;
  bool has_odd_part = false;
  AnyPartOf(type, [&](llvm::Type& part) {
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(&part);
    if (part.isIntegerTy() && part.getIntegerBitWidth() > Type::kMaxBits) {
      limit = absl::StrCat("an integer has at most ", Type::kMaxBits, " bits");
    } else if (vector != nullptr &&
               (vector->getNumElements() > Type::kMaxLanes ||
                vector->getPrimitiveSizeInBits().getFixedValue() > kMaxValueBits)) {
      limit = absl::StrCat("a vector has at most ", Type::kMaxLanes, " lanes and ", kMaxValueBits,
                           " bits");
    }
    has_odd_part |= !part.isAggregateType() && vector == nullptr && !part.isIntOrPtrTy() &&
                    !part.isFloatTy() && !part.isDoubleTy();
    return !limit.empty();
  });
  if (!limit.empty() || has_odd_part || !type.isAggregateType()) return limit;
  return absl::StrCat("an aggregate value has at most ", kMaxLeaves, " scalars, ", kMaxValueBits,
                      " bits and ", kMaxNesting, " levels");
}

// LLVM's own sums wrap, so each part is measured from the sizes of its members.
absl::Status CheckObjectSize(llvm::Type& type, const llvm::DataLayout& layout) {
  if (!type.isAggregateType()) return absl::OkStatus();
  CHAINDAG_RETURN_IF_ERROR(NestingCheck()(type));
  if (!type.isSized()) return absl::OkStatus();
  const unsigned bits = std::min(kMaxObjectBits, layout.getPointerSizeInBits() - 1);
  const bool is_too_large = AnyPartOf(type, [&](llvm::Type& part) {
    if (!part.isAggregateType()) return false;
    const uint64_t copies = part.isArrayTy() ? part.getArrayNumElements() : 1;
    uint64_t size = 0;
    for (llvm::Type* member : part.subtypes()) {
      size = llvm::SaturatingMultiplyAdd(copies, layout.getTypeAllocSize(member).getKnownMinValue(),
                                         size);
    }
    return size > LowBits(bits);
  });
  if (!is_too_large) return absl::OkStatus();
  return Unsupported(
      absl::StrCat("an object of type ", Spelling(type), ": the limit is 2^", bits, " bytes"));
}

absl::Status CheckDataSize(const llvm::Module& module) {
  NestingCheck check_nesting;
  for (const llvm::GlobalValue& global : module.global_values())
    CHAINDAG_RETURN_IF_ERROR(Within(global, check_nesting(*global.getValueType())));

  uint64_t stored = 0;
  for (const llvm::GlobalObject& object : module.global_objects()) {
    if (object.isDeclarationForLinker() || IsCompilerDirective(object)) continue;
    if (const auto* function = llvm::dyn_cast<llvm::Function>(&object)) {
      stored += function->getAlign().valueOrOne().value();
    } else if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&object)) {
      llvm::Type& type = *variable->getValueType();
      CHAINDAG_RETURN_IF_ERROR(Within(object, CheckObjectSize(type, module.getDataLayout())));
      stored += variable->getAlign().valueOrOne().value();
      if (IsStored(*variable)) {
        stored += module.getDataLayout().getTypeAllocSize(&type).getKnownMinValue();
      }
    }
    if (stored > kMaxStoredMebibytes << 20) {
      return Within(object,
                    Unsupported(absl::StrCat("more than ", kMaxStoredMebibytes,
                                             " MiB of initialised data and padding in a module")));
    }
  }
  return absl::OkStatus();
}

}  // namespace chaindag::importer
