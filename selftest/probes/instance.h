// One instance of a pattern: a node for each of its nodes, and a choice for each of its leaves.

#ifndef CHAINDAG_SELFTEST_PROBES_INSTANCE_H_
#define CHAINDAG_SELFTEST_PROBES_INSTANCE_H_

#include <vector>

#include "absl/status/statusor.h"
#include "probes/chooser.h"
#include "probes/scaffold.h"

namespace chaindag::selftest {

struct Instance {
  struct Result {
    ValueId value;
    const Area* points_into = nullptr;
  };

  ValueId root;
  std::vector<Result> results;  // Those that can be stored.
  ValueId flags_given;
  ValueId flags_taken;
};

// With `shares_operands`, all its registers of one type hold the same value. A branch is given an
// output. An error says why these choices give no instance.
absl::StatusOr<Instance> Instantiate(const Pattern& pattern, bool shares_operands, Chooser& chooser,
                                     Scaffold& scaffold);

}  // namespace chaindag::selftest

#endif  // CHAINDAG_SELFTEST_PROBES_INSTANCE_H_
