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
  // A function of the programmer's source, of which this one has code: itself, or one inlined.
  struct Subprogram {
    std::string name;
    std::string file;  // A relative path starts at `directory`.
    std::string directory;
    uint32_t line = 0;  // Where it is declared. 0 if that is in another file.
  };
  struct Position {
    size_t subprogram = 0;
    uint32_t line = 0;

    bool operator==(const Position&) const = default;
  };
  // A line of a listing, or a node of a graph.
  struct Piece {
    std::string text;
    std::vector<SourceLineId> computes;  // The lines whose work it does,
    std::vector<SourceLineId> reads;     // and those whose values it takes.
    bool is_volatile = false;
    bool is_outside = false;  // It stands for a leaf, or for a value or a phi of another block.
    bool is_heading = false;  // It opens its block.
    BlockId block;            // The one that a line lies in, or that a node of `flow` stands for.
    std::string note;         // A remark on the text, such as where a branch goes.
    // Where it comes from in the source. The calls that it was inlined at follow each position.
    std::vector<Position> positions;
  };
  struct Edge {
    // kPhi leads from a value to a phi that takes it, and kBack from a loop's end to its header.
    enum class Kind : uint8_t { kValue, kChain, kFlags, kGlue, kPhi, kBranch, kBack };

    size_t from = 0;
    size_t to = 0;
    Kind kind = Kind::kValue;
  };
  // The nodes that are not outside are in an order in which only a loop's edges lead backwards.
  struct Graph {
    BlockId block;
    std::vector<Piece> nodes;
    std::vector<Edge> edges;
    Piece heading;
  };
  struct Block {
    BlockId source;           // The front end's block that it is part of. None if a pass added it.
    uint32_t loop_depth = 0;  // How many loops it lies in.
  };

  std::vector<Subprogram> subprograms;  // Empty if the front end gave no positions.
  IdVector<BlockId, Block> blocks;
  IdVector<SourceLineId, SourceMap::Line> source;
  std::vector<Piece> input;  // One for each line of `source`.
  Graph flow;                // The control-flow graph, before register allocation.
  std::vector<Graph> dag;
  std::vector<Graph> selected;
  std::vector<Piece> folds;  // As CompileOptions::explain prints them.
  std::vector<Piece> schedule;
  std::vector<Piece> allocated;
  std::vector<Piece> assembly;
  uint64_t instructions = 0;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_TRACE_H_
