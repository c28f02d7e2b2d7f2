// Which accesses each merged access performs.

#ifndef CHAINDAG_CHECK_MERGES_H_
#define CHAINDAG_CHECK_MERGES_H_

#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "program.h"

namespace chaindag::check {

class Merges {
 public:
  // Objects to any that is not plain.
  absl::Status Read(const Program& program, absl::Span<const MergedAccess> merged);
  // Objects to a whole that does not touch just the bytes of its parts, as they did. It suits the
  // DAG's merges, whose wholes are operations of their own.
  absl::Status CheckBytes(const Program& program) const;
  // Oldest first.
  absl::Span<const MergedAccess> PartsOf(MemOperandId whole) const;

 private:
  std::vector<MergedAccess> merged_;  // Sorted by their wholes.
};

}  // namespace chaindag::check

#endif  // CHAINDAG_CHECK_MERGES_H_
