// Turns a pattern's tree into a DAG that it ought to match, inside a probe.

#ifndef CHAINDAG_SELFTEST_PROBES_PROBE_BUILDER_H_
#define CHAINDAG_SELFTEST_PROBES_PROBE_BUILDER_H_

#include "absl/status/statusor.h"
#include "probes/chooser.h"
#include "probes/scaffold.h"

namespace chaindag::selftest {

// What a probe is to show.
struct Purpose {
  enum class Kind : uint8_t {
    kResults,         // The results are right. Each of the rest shows that too, but kFlagsSurvive.
    kSharedOperands,  // One register may be several operands.
    kInputsSurvive,   // It overwrites no input but a tied one.
    kOneInputEnds,    // Its result may take the register of any one input.
    kOthersSurvive,   // It overwrites no other register that it does not declare,
    kFlagsSurvive,    // and no such flags.
    kFarBranch,       // The branch, or one on its flags, reaches a distant block.
    kResultFlags,     // Its ResultConditions can replace a compare with zero.
  };

  Kind kind = Kind::kResults;
  ClassId flags_class = ClassId::kNone;
};

// In stores. The forms of a branch that reach a few hundred bytes, or a few thousand, fall short of
// one or another. Only a branch's own pattern gets the last.
inline constexpr uint32_t kPaddings[] = {48, 96, 192, 1100};

// Fills the scaffold, and the probe's texts. Returns the node that the pattern should be selected
// for, or why these choices give no probe.
absl::StatusOr<NodeId> BuildProbe(const Pattern& pattern, Purpose purpose, Chooser& chooser,
                                  Scaffold& scaffold, Probe& probe);

}  // namespace chaindag::selftest

#endif  // CHAINDAG_SELFTEST_PROBES_PROBE_BUILDER_H_
