#include "function/stack_protection.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "type_map.h"

namespace chaindag::importer {
namespace {

// What plain ssp looks for: characters enough to hold a string, or a size that varies.
bool HoldsBuffer(const llvm::AllocaInst& alloca, uint64_t least_size) {
  if (alloca.isArrayAllocation()) {
    const auto* count = llvm::dyn_cast<llvm::ConstantInt>(alloca.getArraySize());
    return count == nullptr || count->getLimitedValue() >= least_size;
  }
  return AnyPartOf(*alloca.getAllocatedType(), [&](llvm::Type& part) {
    return part.isArrayTy() && part.getArrayElementType()->isIntegerTy(8) &&
           part.getArrayNumElements() >= least_size;
  });
}

// Whether anything is done with its address but to load and store within its bounds.
bool IsExposed(const llvm::AllocaInst& alloca) {
  const llvm::DataLayout& layout = alloca.getDataLayout();
  const uint64_t size = layout.getTypeAllocSize(alloca.getAllocatedType()).getKnownMinValue();
  llvm::SmallVector<std::pair<const llvm::Value*, uint64_t>> pointers = {{&alloca, 0}};
  while (!pointers.empty()) {
    const auto [pointer, offset] = pointers.pop_back_val();
    for (const llvm::User* user : pointer->users()) {
      const auto& instruction = *llvm::cast<llvm::Instruction>(user);
      if (instruction.isLifetimeStartOrEnd()) continue;
      if (const auto* gep = llvm::dyn_cast<llvm::GetElementPtrInst>(user)) {
        llvm::APInt step(layout.getIndexTypeSizeInBits(gep->getType()), 0);
        if (!gep->accumulateConstantOffset(layout, step) || step.ugt(size - offset)) return true;
        pointers.emplace_back(gep, offset + step.getZExtValue());
        continue;
      }
      const bool is_access = llvm::isa<llvm::LoadInst>(user) ||
                             (llvm::isa<llvm::StoreInst>(user) && user->getOperand(0) != pointer);
      if (!is_access || layout.getTypeStoreSize(llvm::getLoadStoreType(user)).getKnownMinValue() >
                            size - offset) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

bool HoldsArray(const llvm::AllocaInst& alloca) {
  return alloca.isArrayAllocation() ||
         AnyPartOf(*alloca.getAllocatedType(), [](llvm::Type& part) { return part.isArrayTy(); });
}

bool NeedsCanary(const llvm::Function& function) {
  if (!function.hasStackProtectorFnAttr() || function.hasFnAttribute(llvm::Attribute::Naked)) {
    return false;
  }
  if (function.hasFnAttribute(llvm::Attribute::StackProtectReq)) return true;
  const bool is_strong = function.hasFnAttribute(llvm::Attribute::StackProtectStrong);
  uint64_t least_size = 8;
  function.getFnAttribute("stack-protector-buffer-size")
      .getValueAsString()
      .getAsInteger(10, least_size);
  return llvm::any_of(llvm::instructions(function), [&](const llvm::Instruction& instruction) {
    const auto* alloca = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (alloca == nullptr) return false;
    return is_strong ? HoldsArray(*alloca) || IsExposed(*alloca) : HoldsBuffer(*alloca, least_size);
  });
}

}  // namespace chaindag::importer
