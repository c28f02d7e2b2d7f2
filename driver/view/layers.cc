#include "layers.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "llvm/Support/ConvertUTF.h"
#include "markup.h"

namespace chaindag::driver {
namespace {

using Edge = FunctionTrace::Edge;
using Graph = FunctionTrace::Graph;
using Piece = FunctionTrace::Piece;

// In characters.
constexpr size_t kShortestLine = 5;
constexpr size_t kLongestLine = 22;
constexpr size_t kLongestBlockLine = 14;
constexpr size_t kNodeMargin = 3;
constexpr size_t kEdgeWidth = 2;

constexpr size_t kMostLines = 24;    // Of a node. The listings have the whole text.
constexpr size_t kLongestEdge = 16;  // How many nodes it may pass over, in the graph's order.
constexpr size_t kWidestFan = 8;     // How many branches may leave or enter a block uncut.
constexpr size_t kOutsideReach = 3;  // How many layers above its user an outside node may be.

// The length of the first line to break off `text`. It ends with a whole letter.
size_t FirstLine(absl::string_view text, size_t longest) {
  if (text.size() <= longest) return text.size();
  for (const absl::string_view next : {" from ", " to ", " (", " "}) {
    const size_t at = text.rfind(next, longest);
    if (at != absl::string_view::npos && at >= kShortestLine) return at;
  }
  // A name is broken only if it is much too long.
  if (const size_t word = std::min(text.find(' ', kShortestLine), text.size());
      word <= longest + longest / 3)
    return word;
  if (const size_t dot = text.rfind('.', longest);
      dot != absl::string_view::npos && dot >= kShortestLine)
    return dot;
  size_t length = 0;
  while (length < longest) length += llvm::getNumBytesForUTF8(text[length]);
  return length;
}

std::string Wrapped(const std::string& text, size_t longest) {
  std::vector<std::string> lines;
  for (absl::string_view rest : absl::StrSplit(Printable(text), '\n')) {
    while (!rest.empty()) {
      lines.emplace_back(rest.substr(0, FirstLine(rest, longest)));
      rest = absl::StripPrefix(rest.substr(lines.back().size()), " ");
    }
  }
  if (lines.size() > kMostLines) {
    lines[kMostLines - 1] = absl::StrCat("(", lines.size() - kMostLines + 1, " more lines)");
    lines.resize(kMostLines);
  }
  return absl::StrJoin(lines, "\n");
}

size_t WidthOf(const Piece& piece) {
  size_t width = 0;
  for (const absl::string_view line : absl::StrSplit(piece.text, '\n'))
    width = std::max(width, line.size());
  return width + kNodeMargin;
}

size_t AddStub(Graph& graph, Piece stub) {
  stub.is_outside = true;
  graph.nodes.push_back(std::move(stub));
  return graph.nodes.size() - 1;
}

// A value goes by its first line, and by the number that its last line begins with.
Piece ValueStub(const Piece& piece) {
  const std::vector<absl::string_view> lines = absl::StrSplit(piece.text, '\n');
  const size_t colon = lines.back().find(':');
  const bool has_number = lines.size() > 1 && colon != absl::string_view::npos;
  return {.text = absl::StrCat(
              lines[0], has_number ? absl::StrCat(" (", lines.back().substr(0, colon), ")") : ""),
          .computes = piece.computes};
}

// A value's stub stands above its user, and that of a phi below its input.
Graph WithValuesCut(Graph graph) {
  std::vector<size_t> places;  // Among the nodes that are not outside.
  size_t count = 0;
  for (const Piece& node : graph.nodes) places.push_back(node.is_outside ? count : count++);
  absl::flat_hash_map<size_t, size_t> stubs;
  for (Edge& edge : graph.edges) {
    if (graph.nodes[edge.from].is_outside || graph.nodes[edge.to].is_outside) continue;
    if (places[edge.from] > places[edge.to] + kLongestEdge) {
      edge.to = AddStub(graph, ValueStub(graph.nodes[edge.to]));
    } else if (places[edge.to] > places[edge.from] + kLongestEdge) {
      const auto [stub, is_new] = stubs.try_emplace(edge.from);
      if (is_new) stub->second = AddStub(graph, ValueStub(graph.nodes[edge.from]));
      edge.from = stub->second;
    }
  }
  return graph;
}

// A branch gets a stub at each end. Those of a large switch are cut however short they are, and
// share one stub.
Graph WithBranchesCut(Graph graph) {
  std::vector<size_t> leaving(graph.nodes.size());
  std::vector<size_t> entering(graph.nodes.size());
  for (const Edge& edge : graph.edges) {
    ++leaving[edge.from];
    ++entering[edge.to];
  }
  // The far ends, by the near end and the kind.
  using Ends = std::map<std::pair<size_t, Edge::Kind>, std::vector<size_t>>;
  Ends targets;
  Ends sources;
  for (const Edge& edge : std::exchange(graph.edges, {})) {
    const size_t length = std::max(edge.from, edge.to) - std::min(edge.from, edge.to);
    if (length <= kLongestEdge && leaving[edge.from] <= kWidestFan &&
        entering[edge.to] <= kWidestFan) {
      graph.edges.push_back(edge);
    } else {
      targets[{edge.from, edge.kind}].push_back(edge.to);
      sources[{edge.to, edge.kind}].push_back(edge.from);
    }
  }
  const auto stub = [&](absl::string_view preposition, size_t near,
                        const std::vector<size_t>& far) {
    const BlockId block = graph.nodes[far.size() == 1 ? far[0] : near].block;
    return AddStub(graph,
                   {.text = far.size() == 1 ? absl::StrCat(preposition, " bb.", block.index())
                                            : absl::StrCat(preposition, " ", far.size(), " blocks"),
                    .block = block});
  };
  for (const auto& [near, far] : targets)
    graph.edges.push_back({near.first, stub("to", near.first, far), near.second});
  for (const auto& [near, far] : sources)
    graph.edges.push_back({stub("from", near.first, far), near.first, near.second});
  return graph;
}

// Takes the nodes from last to first, and gives each the lowest layer with room above its users.
class Layering {
 public:
  Layering(const Graph& graph, size_t width)
      : graph_(graph), width_(width), edges_(graph.nodes.size()), placed_(graph.nodes.size()) {
    for (const Edge& edge : graph.edges) {
      const bool from_outside = graph.nodes[edge.from].is_outside;
      const bool to_outside = graph.nodes[edge.to].is_outside;
      edges_[from_outside ? edge.to
             : to_outside ? edge.from
                          : std::min(edge.from, edge.to)]
          .push_back(edge);
    }
  }

  LayeredGraph Run() && {
    for (size_t node = graph_.nodes.size(); node-- > 0;) {
      if (!graph_.nodes[node].is_outside) PlaceWithNeighbours(node);
    }
    result_.num_layers = used_.size();
    return std::move(result_);
  }

 private:
  size_t LayerOf(size_t node) const { return result_.nodes[*placed_[node]].layer; }

  void Place(size_t node, size_t lowest) {
    Piece piece = graph_.nodes[node];
    piece.text = Wrapped(piece.text, piece.block ? kLongestBlockLine : kLongestLine);
    const size_t width = WidthOf(piece);
    size_t layer = lowest;
    while (layer < used_.size() && used_[layer] + width > width_) ++layer;
    used_.resize(std::max(used_.size(), layer + 1));
    used_[layer] += width;
    placed_[node] = result_.nodes.size();
    result_.nodes.push_back({std::move(piece), layer});
  }

  void PlaceWithNeighbours(size_t node) {
    const auto is_outside = [&](size_t each) { return graph_.nodes[each].is_outside; };
    // A node that nothing here uses stays near those that follow it.
    std::optional<size_t> lowest;
    for (const Edge& edge : edges_[node]) {
      if (is_outside(edge.from) || is_outside(edge.to) || edge.from == edge.to) continue;
      lowest = std::max(lowest.value_or(0), LayerOf(std::max(edge.from, edge.to)) + 1);
    }
    size_t layer = lowest.value_or(last_layer_);
    const size_t below = layer == 0 ? 0 : layer - 1;
    for (const Edge& edge : edges_[node]) {
      if (!is_outside(edge.to)) continue;
      Place(edge.to, below);
      layer = std::max(layer, LayerOf(edge.to) + 1);
    }
    Place(node, layer);
    last_layer_ = layer = LayerOf(node);
    for (const Edge& edge : edges_[node]) {
      const bool is_near = placed_[edge.from] && LayerOf(edge.from) > layer &&
                           LayerOf(edge.from) <= layer + kOutsideReach;
      if (is_outside(edge.from) && !is_near) Place(edge.from, layer + 1);
      Connect(edge);
    }
  }

  void Connect(const Edge& edge) {
    result_.edges.push_back({*placed_[edge.from], *placed_[edge.to], edge.kind});
    const size_t low = std::min(LayerOf(edge.from), LayerOf(edge.to));
    const size_t high = std::max(LayerOf(edge.from), LayerOf(edge.to));
    for (size_t layer = low + 1; layer < high; ++layer) used_[layer] += kEdgeWidth;
  }

  const Graph& graph_;
  const size_t width_;
  // Each node's edges to outside nodes and to later ones.
  std::vector<std::vector<Edge>> edges_;
  std::vector<std::optional<size_t>> placed_;  // In the result. An outside node's latest copy.
  std::vector<size_t> used_;                   // The width of each layer so far.
  size_t last_layer_ = 0;
  LayeredGraph result_;
};

}  // namespace

LayeredGraph PutInLayers(const Graph& graph, size_t width) {
  return Layering(graph.block ? WithValuesCut(graph) : WithBranchesCut(graph), width).Run();
}

}  // namespace chaindag::driver
