// Phis, which are imported from their predecessors: the first edge to arrive makes the builder's
// phi, and each edge adds its input.

#ifndef CHAINDAG_IMPORTER_FUNCTION_PHIS_H_
#define CHAINDAG_IMPORTER_FUNCTION_PHIS_H_

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "function/block_map.h"
#include "function/countdowns.h"
#include "function/value_map.h"

namespace chaindag::importer {

class Phis {
 public:
  Phis(ValueMap& values, BlockMap& blocks, Countdowns& countdowns)
      : values_(values), blocks_(blocks), countdowns_(countdowns) {}

  // This comes after the blocks have been ordered.
  void BeginFunction(const llvm::Function& function);
  // Gives the phis of the block's successors their inputs. This comes before its terminator, since
  // a constant input may need instructions. With `only`, it leaves out the other successors.
  void Feed(const llvm::BasicBlock& predecessor, const llvm::BasicBlock* only = nullptr);
  // A vector of i1 crosses edges in a vector register, as all ones or zero in each lane, where the
  // machine has such registers. At the start of its block, this makes it a vector of i1 again.
  void Arrive(const llvm::PHINode& phi);
  const llvm::Value* InputOf(const llvm::PHINode& phi, const llvm::BasicBlock& predecessor) const;
  // The phi that Feed could not import, if any.
  const llvm::PHINode* at_fault() const { return at_fault_; }

 private:
  static constexpr uint32_t kNoInput = UINT32_MAX;

  // What a phi receives along one edge. Those of one predecessor form a list.
  struct Input {
    const llvm::PHINode* phi;
    const llvm::Value* value;
    uint32_t next;
  };

  // The type in which a phi of this type crosses edges.
  Type Carrier(Type type) const;
  Values PhisOf(const llvm::PHINode& phi);

  ValueMap& values_;
  BlockMap& blocks_;
  Countdowns& countdowns_;
  std::vector<Input> inputs_;
  std::vector<uint32_t> first_inputs_;                      // By LLVM's number for the predecessor.
  absl::flat_hash_map<const llvm::PHINode*, Value> masks_;  // The builder's phis that carry them.
  const llvm::PHINode* at_fault_ = nullptr;
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_PHIS_H_
