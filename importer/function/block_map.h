// The order in which a function's blocks are imported, and the builder's block for each.

#ifndef CHAINDAG_IMPORTER_FUNCTION_BLOCK_MAP_H_
#define CHAINDAG_IMPORTER_FUNCTION_BLOCK_MAP_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "function/late_constants.h"
#include "function/value_map.h"

namespace chaindag::importer {

class BlockMap {
 public:
  explicit BlockMap(ValueMap& values) : values_(values) {}

  void BeginFunction(const llvm::Function& function);
  // Gives each block whose address is taken its label. This comes after the last block.
  void BindLabels(const llvm::Function& function);

  // The reachable blocks in reverse post-order, in which each follows those that dominate it.
  // Unoptimised code keeps the IR's order, wherever that turns no edge backwards.
  absl::Span<const llvm::BasicBlock* const> order() const { return order_; }
  // Those of them that begin with phis, in the order in which the search met them.
  absl::Span<const llvm::BasicBlock* const> joins() const { return joins_; }
  bool IsReachable(const llvm::BasicBlock& block) const { return StateOf(block).is_reachable; }
  // Whether both are reachable, and `a` is imported no later than `b`.
  bool IsNoLater(const llvm::BasicBlock& a, const llvm::BasicBlock& b) const {
    return IsReachable(a) && IsReachable(b) && StateOf(a).post_order >= StateOf(b).post_order;
  }
  // They decide some branches, and so which blocks are reachable.
  const LateConstants& late_constants() const { return late_constants_; }

  // Adds the builder's block when it is first asked for.
  BlockId IdOf(const llvm::BasicBlock* block);
  void Bind(const llvm::BasicBlock& block, BlockId id) { states_[block.getNumber()].id = id; }
  // None if nothing has led there.
  BlockId Find(const llvm::BasicBlock& block) const { return StateOf(block).id; }

 private:
  struct State {
    BlockId id;
    uint32_t post_order = 0;
    uint32_t waits = 0;  // While FollowSource runs: for its turn, and for each forward edge.
    bool is_reachable = false;
  };

  const State& StateOf(const llvm::BasicBlock& block) const { return states_[block.getNumber()]; }
  void OrderBlocks(const llvm::BasicBlock& entry);
  void FollowSource(const llvm::Function& function);

  ValueMap& values_;
  LateConstants late_constants_;
  std::vector<State> states_;  // By LLVM's block number.
  std::vector<const llvm::BasicBlock*> order_;
  std::vector<const llvm::BasicBlock*> joins_;
  // Each block on the search's path, and how many of its successors are left.
  std::vector<std::pair<const llvm::BasicBlock*, unsigned>> search_path_;
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_BLOCK_MAP_H_
