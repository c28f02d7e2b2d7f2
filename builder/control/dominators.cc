#include "control/dominators.h"

#include <algorithm>
#include <utility>

namespace chaindag {

// It knows each block by its place in a depth-first search.
class Dominators::Search {
 public:
  Search(const Dag& dag, IdVector<BlockId, BlockInfo>& blocks)
      : blocks_(blocks), place_(dag.num_blocks(), kNone) {
    std::vector<std::pair<BlockId, size_t>> path;
    const auto enter = [&](BlockId block) {
      const auto place = static_cast<uint32_t>(order_.size());
      const uint32_t parent = path.empty() ? kNone : place_[path.back().first];
      place_[block] = place;
      order_.push_back(block);
      vertices_.push_back({.parent = parent, .semi = place, .least = place});
      path.emplace_back(block, 0);
    };
    enter(dag.block_order()[0]);
    for (uint32_t finished = 0; !path.empty();) {
      auto& [block, next] = path.back();
      const auto& successors = dag.block(block).successors;
      if (next == successors.size()) {
        blocks_[block].post_order = finished++;
        path.pop_back();
      } else if (const BlockId to = successors[next++].block; place_[to] == kNone) {
        enter(to);
      }
    }
  }

  absl::Span<const BlockId> order() const { return order_; }

  void FindParents() {
    for (auto place = static_cast<uint32_t>(order_.size()); --place > 0;) {
      Vertex& vertex = vertices_[place];
      for (const BlockId from : blocks_[order_[place]].predecessors) {
        if (place_[from] != kNone)
          vertex.semi = std::min(vertex.semi, vertices_[LeastAbove(place_[from])].semi);
      }
      vertex.next_in_bucket = std::exchange(vertices_[vertex.semi].bucket, place);
      vertex.ancestor = vertex.parent;
      for (uint32_t waiting = std::exchange(vertices_[vertex.parent].bucket, kNone);
           waiting != kNone; waiting = vertices_[waiting].next_in_bucket) {
        const uint32_t least = LeastAbove(waiting);
        vertices_[waiting].dominator =
            vertices_[least].semi < vertices_[waiting].semi ? least : vertex.parent;
      }
    }
    for (size_t place = 1; place < order_.size(); ++place) {
      Vertex& vertex = vertices_[place];
      if (vertex.dominator != vertex.semi) vertex.dominator = vertices_[vertex.dominator].dominator;
      blocks_[order_[place]].parent = order_[vertex.dominator];
    }
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Vertex {
    uint32_t parent;  // In the search.
    uint32_t semi;    // Its semidominator.
    // In the forest of those that are done: an ancestor, and the least semidominator on the way.
    uint32_t least;
    uint32_t ancestor = kNone;
    uint32_t dominator = kNone;
    uint32_t bucket = kNone;  // A list of those whose semidominator it is.
    uint32_t next_in_bucket = kNone;
  };

  // The vertex with the least semidominator on the way to its root. It shortens that way.
  uint32_t LeastAbove(uint32_t start) {
    if (vertices_[start].ancestor == kNone) return start;
    for (uint32_t at = start; vertices_[vertices_[at].ancestor].ancestor != kNone;
         at = vertices_[at].ancestor) {
      way_.push_back(at);
    }
    for (; !way_.empty(); way_.pop_back()) {
      Vertex& vertex = vertices_[way_.back()];
      const Vertex& above = vertices_[vertex.ancestor];
      if (vertices_[above.least].semi < vertices_[vertex.least].semi) vertex.least = above.least;
      vertex.ancestor = above.ancestor;
    }
    return vertices_[start].least;
  }

  IdVector<BlockId, BlockInfo>& blocks_;
  IdVector<BlockId, uint32_t> place_;
  std::vector<BlockId> order_;
  std::vector<Vertex> vertices_;
  std::vector<uint32_t> way_;
};

Dominators::Dominators(const Dag& dag) : blocks_(dag.num_blocks()) {
  for (const BlockId block : dag.block_order()) {
    for (const Successor& successor : dag.block(block).successors)
      blocks_[successor.block].predecessors.push_back(block);
  }
  Search search(dag, blocks_);
  search.FindParents();
  Number(search.order());
}

void Dominators::Number(absl::Span<const BlockId> order) {
  IdVector<BlockId, uint32_t> size(blocks_.size(), 1);
  for (size_t i = order.size(); --i > 0;) size[parent(order[i])] += size[order[i]];
  by_number_.resize(order.size());
  // Each range grows as its children take their numbers.
  for (const BlockId block : order) {
    BlockInfo& info = blocks_[block];
    if (info.parent) {
      info.first = blocks_[info.parent].end;
      blocks_[info.parent].end += size[block];
    }
    info.end = info.first + 1;
    by_number_[info.first] = block;
  }
}

}  // namespace chaindag
