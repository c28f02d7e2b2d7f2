// Reads the text that PrintDag writes, and shorter forms of it. docs/dag-text.md has the format.

#ifndef CHAINDAG_DAG_PARSE_H_
#define CHAINDAG_DAG_PARSE_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "chaindag/dag/dag.h"
#include "chaindag/dag/print.h"

namespace chaindag {

// Replaces `dag` with the text's one function, exactly as written, and verifies it. A symbol that
// the DAG's module already has by that name keeps its description; others are added to it.
//
// An error starts with "LINE:COLUMN: ", and leaves the DAG empty.
absl::Status ParseDag(absl::string_view text, Dag& dag, const TargetNames& names = {});

}  // namespace chaindag

#endif  // CHAINDAG_DAG_PARSE_H_
