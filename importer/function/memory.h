// Allocas, loads, stores, atomics, and the intrinsics that are made of them.

#ifndef CHAINDAG_IMPORTER_FUNCTION_MEMORY_H_
#define CHAINDAG_IMPORTER_FUNCTION_MEMORY_H_

#include "absl/container/flat_hash_map.h"
#include "function/value_map.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm_oracle.h"

namespace chaindag::importer {

class Memory {
 public:
  Memory(ValueMap& values, LlvmOracle& oracle) : values_(values), oracle_(oracle) {}

  void BeginFunction(bool has_canary);
  // Tells the oracle that the accesses built next are this instruction's.
  void NumberOperation(const llvm::Instruction& instruction);

  void ImportAlloca(const llvm::AllocaInst& alloca);
  // Unoptimised code keeps the address of a dynamic alloca in the frame, where a debugger finds it
  // after its last use. This gives that place, or none.
  Value AddressSlotOf(const llvm::Value* alloca) const;
  void ImportLoad(const llvm::LoadInst& load);
  void ImportStore(const llvm::StoreInst& store);
  void ImportAtomicUpdate(const llvm::AtomicRMWInst& update);
  void ImportCompareExchange(const llvm::AtomicCmpXchgInst& exchange);
  void ImportFence(const llvm::FenceInst& fence);
  void ImportMemIntrinsic(const llvm::MemIntrinsic& call);
  void ImportLifetime(const llvm::CallInst& marker);
  void ImportMaskedLoad(const llvm::CallInst& call);
  void ImportMaskedStore(const llvm::CallInst& call);

 private:
  void KeepAddress(const llvm::AllocaInst& alloca, Value address);
  MemObject ObjectOf(const llvm::Value* underlying);
  Access AccessTo(const llvm::Value* pointer, llvm::MaybeAlign align, bool is_volatile,
                  llvm::AtomicOrdering ordering = llvm::AtomicOrdering::NotAtomic);

  ValueMap& values_;
  LlvmOracle& oracle_;
  bool has_canary_ = false;
  absl::flat_hash_map<const llvm::Value*, MemObject> stack_objects_;
  absl::flat_hash_map<const llvm::Value*, Value> address_slots_;
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_MEMORY_H_
