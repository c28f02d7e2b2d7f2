#include "trace/loops.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace chaindag {

// An edge that leads backwards ends at a header. The loop is whatever reaches that edge without
// passing the header.
IdVector<BlockId, FunctionTrace::Block> SurveyBlocks(const Dag& dag,
                                                     const MachineFunction& function) {
  IdVector<BlockId, FunctionTrace::Block> blocks(function.num_blocks());
  for (const BlockId id : IdRange<BlockId>(0, dag.num_blocks()))
    blocks[id].source = dag.block(id).source;
  IdVector<BlockId, size_t> places(function.num_blocks());
  for (size_t i = 0; i < function.layout.size(); ++i) places[function.layout[i]] = i;

  IdVector<BlockId, BlockId> last_header(function.num_blocks());
  for (const BlockId header : function.layout) {
    std::vector<BlockId> work = {header};
    while (!work.empty()) {
      const BlockId id = work.back();
      work.pop_back();
      for (const BlockId from : function.block(id).predecessors) {
        if (places[from] < places[header] || std::exchange(last_header[from], header) == header)
          continue;
        ++blocks[from].loop_depth;
        work.push_back(from);
      }
    }
  }
  return blocks;
}

void AddNewBlocks(const MachineFunction& function,
                  IdVector<BlockId, FunctionTrace::Block>& blocks) {
  const size_t known = blocks.size();
  for (const BlockId id : IdRange<BlockId>(known, function.num_blocks())) {
    std::optional<uint32_t> depth;
    const auto adjoin = [&](BlockId other) {
      if (other.index() < known)
        depth = std::min(depth.value_or(UINT32_MAX), blocks[other].loop_depth);
    };
    for (const BlockId from : function.block(id).predecessors) adjoin(from);
    for (const Successor& next : function.block(id).successors) adjoin(next.block);
    blocks.Add({.loop_depth = depth.value_or(0)});
  }
}

}  // namespace chaindag
