// Where code stands in the programmer's source, for a debugger. A front end that leaves it empty
// pays nothing for it.

#ifndef CHAINDAG_DAG_DEBUG_INFO_H_
#define CHAINDAG_DAG_DEBUG_INFO_H_

#include <cstdint>
#include <string>

#include "chaindag/dag/ids.h"

namespace chaindag {

using SourceFileId = Id<struct SourceFileTag>;
using SubprogramId = Id<struct SubprogramTag>;
using PositionId = Id<struct PositionTag>;

struct DebugInfo {
  // A function of the source. It may be compiled on its own, inlined, or both.
  struct Subprogram {
    std::string name;
    SourceFileId file;
    uint32_t line = 0;
  };
  struct Position {
    SubprogramId subprogram;
    SourceFileId file;
    uint32_t line = 0;
    uint32_t column = 0;
    // In inlined code, the call that it replaces: an earlier position, and one for each inlining.
    PositionId inlined_at;
  };

  std::string producer;
  std::string main_file;
  std::string directory;   // Relative paths start here.
  uint16_t language = 12;  // As DWARF numbers them. This is C99.
  IdVector<SourceFileId, std::string> files;
  IdVector<SubprogramId, Subprogram> subprograms;
  IdVector<PositionId, Position> positions;
};

}  // namespace chaindag

#endif  // CHAINDAG_DAG_DEBUG_INFO_H_
