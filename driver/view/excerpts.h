// Reads the lines of the programmer's source that a traced function comes from.

#ifndef CHAINDAG_DRIVER_VIEW_EXCERPTS_H_
#define CHAINDAG_DRIVER_VIEW_EXCERPTS_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "chaindag/codegen/trace.h"
#include "llvm/IR/Module.h"

namespace chaindag::driver {

struct Excerpt {
  struct Line {
    std::string text;
    bool has_code = false;
  };

  std::string function;
  std::string file;
  std::string problem;  // Why the lines have no text. Empty if they have.
  std::map<uint32_t, Line> lines;
};

// One for each of the trace's subprograms. The module has the files' checksums, and may have their
// text. A file that is missing or has changed is no error: its lines are then only numbers.
std::vector<Excerpt> ReadExcerpts(const FunctionTrace& trace, const llvm::Module& module);

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_VIEW_EXCERPTS_H_
