#include "llvm_oracle.h"

#include <optional>

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace chaindag::importer {
namespace {

// The memory that `operand` stays within, given the instruction that it came from.
std::optional<llvm::MemoryLocation> LocationOf(const MemOperand& operand,
                                               const llvm::Instruction& instruction) {
  if (operand.kind == MemOperand::Kind::kLifetime) {
    return llvm::MemoryLocation::getBeforeOrAfter(instruction.getOperand(0));
  }
  // A library call that stands for an atomic access touches just what that does.
  const bool is_atomic_call = operand.kind == MemOperand::Kind::kCall && operand.is_atomic();
  if (operand.kind != MemOperand::Kind::kAccess && !is_atomic_call) return std::nullopt;
  if (const auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
    if (operand.writes) return llvm::MemoryLocation::getForDest(block);
    const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(block);
    if (copy != nullptr) return llvm::MemoryLocation::getForSource(copy);
  }
  return llvm::MemoryLocation::getOrNone(&instruction);
}

// Null for a call that lowering made in place of some other instruction.
const llvm::CallBase* CallOf(const MemOperand& operand, const llvm::Instruction& instruction) {
  return operand.kind == MemOperand::Kind::kCall ? llvm::dyn_cast<llvm::CallBase>(&instruction)
                                                 : nullptr;
}

// Whether nothing is known of where the pointer came from.
bool IsOpaque(const llvm::Value* root) {
  return llvm::isa<llvm::Argument, llvm::LoadInst, llvm::CallInst>(root) &&
         !llvm::isIdentifiedObject(root);
}

// Of two pointers that lead back to different opaque ones, BasicAA can say nothing, and it is slow
// to find that out.
bool AreUnrelated(const llvm::Value* a, const llvm::Value* b) {
  a = llvm::getUnderlyingObject(a);
  if (!IsOpaque(a)) return false;
  b = llvm::getUnderlyingObject(b);
  return a != b && IsOpaque(b);
}

bool HasAssumptions(const llvm::Module& module) {
  return module.getFunction("llvm.assume") != nullptr;
}

bool Conflicts(llvm::ModRefInfo call, const MemOperand& access) {
  return access.writes ? llvm::isModOrRefSet(call) : llvm::isModSet(call);
}

}  // namespace

struct LlvmOracle::Analyses {
  Analyses(llvm::Function& function, const llvm::TargetLibraryInfoImpl& known_functions,
           llvm::AssumptionCache& assumptions)
      : library(known_functions, &function),
        basic(function.getDataLayout(), function, library, assumptions),
        types(/*UsingTypeSanitizer=*/false),
        all(library),
        batch(all),
        query(all),
        has_assumptions(HasAssumptions(*function.getParent())) {
    // The first answer stands. BasicAA leads so that type punning in plain sight keeps working.
    all.addAAResult(basic);
    all.addAAResult(scopes);
    all.addAAResult(types);
  }

  bool MayAlias(const llvm::MemoryLocation& a, const llvm::MemoryLocation& b) {
    if (has_assumptions || !AreUnrelated(a.Ptr, b.Ptr)) return !batch.isNoAlias(a, b);
    return scopes.alias(a, b, query, nullptr) != llvm::AliasResult::NoAlias &&
           types.alias(a, b, query, nullptr) != llvm::AliasResult::NoAlias;
  }

  llvm::TargetLibraryInfo library;
  llvm::BasicAAResult basic;
  llvm::TypeBasedAAResult types;
  llvm::ScopedNoAliasAAResult scopes;
  llvm::AAResults all;
  llvm::BatchAAResults batch;
  llvm::SimpleAAQueryInfo query;
  bool has_assumptions;  // One may say that two pointers are to separate storage.
};

LlvmOracle::LlvmOracle() = default;
LlvmOracle::~LlvmOracle() = default;

void LlvmOracle::BeginFunction(llvm::Function& function) {
  function_ = &function;
  earlier_operations_ += operations_.size();
  operations_.clear();
  analyses_.reset();
}

LlvmOracle::Analyses& LlvmOracle::analyses() {
  if (analyses_ != nullptr) return *analyses_;
  const llvm::Module& module = *function_->getParent();
  if (library_ == nullptr)
    library_ = std::make_unique<llvm::TargetLibraryInfoImpl>(module.getTargetTriple());
  // A new cache searches its whole function. Where there is nothing to find, one serves them all.
  if (assumptions_ == nullptr || HasAssumptions(module))
    assumptions_ = std::make_unique<llvm::AssumptionCache>(*function_);
  analyses_ = std::make_unique<Analyses>(*function_, *library_, *assumptions_);
  return *analyses_;
}

bool LlvmOracle::MayAlias(const MemOperand& earlier, const MemOperand& later) {
  const Overlap overlap = CompareLocations(earlier, later);
  if (overlap != Overlap::kUnknown) return overlap == Overlap::kYes;
  if (earlier.operation == MemOperand::kNoOperation ||
      later.operation == MemOperand::kNoOperation || earlier.operation == later.operation) {
    return true;
  }
  // All that Ask looks at.
  const auto key = [this](const MemOperand& operand) -> uint64_t {
    const uint32_t kind = static_cast<uint32_t>(operand.kind) << 2 | (operand.is_atomic() ? 2 : 0) |
                          (operand.writes ? 1 : 0);
    return (earlier_operations_ + operand.operation) << 5 | kind;
  };
  const std::pair question(key(earlier), key(later));
  Answer& answer =
      answers_[((question.first >> 5) * 37 + (question.second >> 5)) % answers_.size()];
  if (answer.question != question) answer = {question, Ask(earlier, later)};
  return answer.may_alias;
}

bool LlvmOracle::Ask(const MemOperand& earlier, const MemOperand& later) {
  const llvm::Instruction& first = *operations_[earlier.operation];
  const llvm::Instruction& second = *operations_[later.operation];
  const std::optional<llvm::MemoryLocation> first_location = LocationOf(earlier, first);
  const std::optional<llvm::MemoryLocation> second_location = LocationOf(later, second);
  const llvm::CallBase* first_call = CallOf(earlier, first);
  const llvm::CallBase* second_call = CallOf(later, second);

  if (first_location && second_location)
    return analyses().MayAlias(*first_location, *second_location);
  llvm::BatchAAResults& batch = analyses().batch;
  if (first_call && second_location) {
    return Conflicts(batch.getModRefInfo(first_call, second_location), later);
  }
  if (first_location && second_call) {
    return Conflicts(batch.getModRefInfo(second_call, first_location), earlier);
  }
  if (first_call && second_call) {
    return llvm::isModOrRefSet(batch.getModRefInfo(first_call, second_call));
  }
  return true;
}

}  // namespace chaindag::importer
