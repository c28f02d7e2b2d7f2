// One function at each stage of the pipeline, with every piece tied to the front end's lines.

#ifndef CHAINDAG_CODEGEN_TRACE_H_
#define CHAINDAG_CODEGEN_TRACE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "chaindag/dag/source_map.h"

namespace chaindag {

struct FunctionTrace {
  // A line of a listing, or a node of a graph.
  struct Piece {
    std::string text;
    std::vector<SourceLineId> computes;  // The lines whose work it does,
    std::vector<SourceLineId> reads;     // and those whose values it takes.
    bool is_volatile = false;
    bool is_outside = false;  // It stands for a leaf, or for a value from another block.
  };
  struct Edge {
    enum class Kind : uint8_t { kValue, kChain, kFlags, kGlue };

    size_t from = 0;
    size_t to = 0;
    Kind kind = Kind::kValue;
  };
  struct Graph {
    BlockId block;
    std::vector<Piece> nodes;
    std::vector<Edge> edges;
  };

  IdVector<SourceLineId, SourceMap::Line> source;
  std::vector<Graph> dag;
  std::vector<Graph> selected;
  std::vector<Piece> folds;  // As CompileOptions::explain prints them.
  std::vector<Piece> schedule;
  std::vector<Piece> assembly;
  uint64_t instructions = 0;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_TRACE_H_
