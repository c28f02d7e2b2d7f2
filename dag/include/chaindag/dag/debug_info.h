// What a debugger is told of the programmer's source. A front end that leaves it empty pays nothing
// for it. docs/debugging.md has an example.

#ifndef CHAINDAG_DAG_DEBUG_INFO_H_
#define CHAINDAG_DAG_DEBUG_INFO_H_

#include <cstdint>
#include <string>
#include <vector>

#include "chaindag/dag/debug_entries.h"
#include "chaindag/dag/ids.h"

namespace chaindag {

using SubprogramId = Id<struct SubprogramTag>;
using PositionId = Id<struct PositionTag>;
using LocalId = Id<struct LocalTag>;

// How a debugger gets a variable, or some bytes of it, from its operands: values of the function,
// or the address of a global. It pushes them in order, each zero-extended to the size of an
// address, and runs `expression`. With neither operands nor an expression, the variable is
// optimised out.
struct DebugFormula {
  enum class Gives : uint8_t {
    kValue,
    kAddress,  // That of the variable's first byte, even if only later bytes are described.
    kBytes,    // There are no operands, and `expression` is a constant, in the target's byte order.
  };

  Gives gives = Gives::kValue;
  std::string expression;  // DWARF's operations, encoded.
  uint32_t first_byte = 0;
  uint32_t num_bytes = 0;  // 0 for the whole variable.
};

struct DebugInfo {
  // A function of the source. It may be compiled on its own, inlined, or both.
  struct Subprogram {
    std::string name;
    SourceFileId file;
    uint32_t line = 0;
    // A DW_TAG_subprogram, with its parameters, locals and lexical blocks below it. Without one, a
    // debugger knows only the three fields above.
    DebugEntryId entry;
  };
  struct Position {
    SubprogramId subprogram;
    SourceFileId file;
    uint32_t line = 0;
    uint32_t column = 0;
    // In inlined code, the call that it replaces: an earlier position, and one for each inlining.
    PositionId inlined_at;
    DebugEntryId block;  // The innermost DW_TAG_lexical_block around it, if there is one.
  };
  // A parameter or a local variable. Each inlining of its function has another.
  struct Local {
    DebugEntryId entry;
    PositionId scope;    // Any position directly in the function or block that declares it.
    uint32_t bytes = 0;  // 0 if its size is not fixed.
  };
  // A variable with a fixed address, or a constant. There may be one of these for each of its
  // parts.
  struct Global {
    DebugEntryId entry;
    SymbolId symbol;  // The operand, if there is one. This module must define it.
    DebugFormula formula = {.gives = DebugFormula::Gives::kAddress};
  };

  std::string producer;
  std::string main_file;
  std::string directory;   // Relative paths start here.
  uint16_t language = 12;  // As DWARF numbers them. This is C99.
  uint8_t version = 4;     // Of DWARF: 4 or 5. Set all these five before the first function.
  IdVector<SourceFileId, std::string> files;
  IdVector<SubprogramId, Subprogram> subprograms;
  IdVector<PositionId, Position> positions;
  DebugEntries entries;
  IdVector<LocalId, Local> locals;
  std::vector<Global> globals;
};

// What the builder was told of a local. It lies beside the DAG, and is no use of its operands.
struct DebugNote {
  // A legal value, of which the lowest `bits` count.
  struct Operand {
    ValueId value;
    uint32_t bits = 0;
  };

  LocalId local;
  BlockId block;  // None if it holds throughout the function.
  NodeId before;  // It holds from this node on.
  DebugFormula formula;
  uint32_t first_operand = 0;  // In Dag::debug_operands.
  uint32_t num_operands = 0;
  bool is_split = false;  // The operands are the parts of one value, in the order of memory.
};

}  // namespace chaindag

#endif  // CHAINDAG_DAG_DEBUG_INFO_H_
