#include "debug/displaced_stores.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace chaindag::debug {

DisplacedStores::DisplacedStores(const MachineFunction& function)
    : function_(function),
      first_parts_(function.mem_operands.size()),
      counts_(function.frame.objects.size()) {
  for (const auto& [part, whole, place] : function.merged_accesses)
    first_parts_[whole] = std::min({first_parts_[whole], first_parts_[part], place});
}

void DisplacedStores::EnterBlock(BlockId block) {
  MoveTo(SIZE_MAX, NodeId());
  stores_.clear();
  const std::vector<InstrId>& instrs = function_.block(block).instrs;
  for (uint32_t index = 0; index < instrs.size(); ++index) {
    const NodeId node = function_.OriginOf(instrs[index]).node;
    for (const MemOperandId id : function_.instr(instrs[index]).memory) {
      if (!node || !id || !function_.mem_operands[id].writes) continue;
      const MemOperand& access = function_.mem_operands[id];
      if (access.object.kind == MemObject::Kind::kFrame) {
        stores_.push_back({node, index, FrameId(access.object.id)});
        if (first_parts_[id])
          stores_.push_back({first_parts_[id], index, FrameId(access.object.id)});
      } else if (access.kind == MemOperand::Kind::kCall) {
        stores_.push_back({node, index});
      }
    }
  }
  by_node_.resize(stores_.size());
  std::iota(by_node_.begin(), by_node_.end(), 0);
  std::ranges::sort(by_node_, {}, [&](uint32_t store) { return stores_[store].node; });
  num_run_ = stores_run_ = stores_due_ = 0;
  node_ = NodeId(0);
}

// A store counts as due from the node after its own, whether or not it has run by then.
void DisplacedStores::Update(Store& store) {
  const bool is_displaced = (store.index < num_run_) != (store.node < node_);
  if (std::exchange(store.is_displaced, is_displaced) == is_displaced) return;
  (store.slot ? counts_[store.slot] : calls_) += is_displaced ? 1 : -1;
  changed.push_back(store.slot);
}

// No node at all compares as later than any.
void DisplacedStores::MoveTo(size_t num_run, NodeId node) {
  num_run_ = num_run;
  node_ = node;
  while (stores_run_ < stores_.size() && stores_[stores_run_].index < num_run)
    Update(stores_[stores_run_++]);
  while (stores_due_ < stores_.size() && stores_[by_node_[stores_due_]].node < node)
    Update(stores_[by_node_[stores_due_++]]);
  while (stores_due_ != 0 && stores_[by_node_[stores_due_ - 1]].node >= node)
    Update(stores_[by_node_[--stores_due_]]);
}

}  // namespace chaindag::debug
