// Turns one form of a pattern into match steps and emit steps, and checks that they fit. A pattern
// has a form for each way of commuting its nodes and choosing among its fragments' alternatives.

#ifndef CHAINDAG_TARGET_READER_PATTERN_FORM_H_
#define CHAINDAG_TARGET_READER_PATTERN_FORM_H_

#include <vector>

#include "pattern_tree.h"

namespace chaindag {

// Without a `result`, the tree is that of the instruction `owner`. An address as a whole pattern
// gives one for each of its roots.
std::vector<Pattern> ReadForm(Records& records, const Record* owner,
                              absl::Span<const InstrDesc> instructions, const PatternTree& tree,
                              const llvm::DagInit* result);

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_READER_PATTERN_FORM_H_
