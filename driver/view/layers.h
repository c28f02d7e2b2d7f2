// Puts a graph's nodes in layers that fit a column of the page.
//
// Graphviz makes a graph as low as it can, and so a block with twenty loads is twenty nodes wide.
// Here a layer takes only so many, as in Coffman and Graham's layering, and Graphviz is left to
// order each layer and to route the edges:
//
//     a   b   c   d              a   b
//      \  |   |  /                \ /  c   d
//         sum                      sum ─┴───┘
//
// An edge between nodes that are far apart would widen every layer on its way. It is cut, and a
// *stub* beside one end names the other.

#ifndef CHAINDAG_DRIVER_VIEW_LAYERS_H_
#define CHAINDAG_DRIVER_VIEW_LAYERS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "chaindag/codegen/trace.h"

namespace chaindag::driver {

struct LayeredGraph {
  struct Node {
    FunctionTrace::Piece piece;  // Its text is broken into short lines.
    size_t layer = 0;            // Counted from the bottom.
  };

  std::vector<Node> nodes;
  std::vector<FunctionTrace::Edge> edges;
  size_t num_layers = 0;
};

// `width` is in characters. An outside node is repeated where its users are far apart.
LayeredGraph PutInLayers(const FunctionTrace::Graph& graph, size_t width);

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_VIEW_LAYERS_H_
