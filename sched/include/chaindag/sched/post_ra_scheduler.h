// Reorders each block's instructions after registers are allocated and the frame is laid out.

#ifndef CHAINDAG_SCHED_POST_RA_SCHEDULER_H_
#define CHAINDAG_SCHED_POST_RA_SCHEDULER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "chaindag/alias/oracle.h"
#include "chaindag/machine/function.h"
#include "chaindag/sched/hazards.h"

namespace chaindag {

struct PostRaOptions {
  // Choose at random among the legal orders, to expose missing edges.
  std::optional<uint64_t> random_seed;
  // No access passes a volatile one, as under the `serial` chain policy.
  bool orders_volatile = false;
  // No access passes another, spills aside. For a chain policy whose reasons are not known.
  bool orders_all = false;
};

// A top-down list scheduler. It adds, removes and changes no instruction. Calls, branches, labels,
// directives, inline assembly, writes of the stack pointer and pinned instructions stay where they
// are, and nothing passes them.
class PostRaScheduler {
 public:
  // `hazards` may be null.
  PostRaScheduler(MachineFunction& function, std::unique_ptr<HazardRecognizer> hazards,
                  PostRaOptions options = {});
  ~PostRaScheduler();

  // Appends each block's new order, with its edges and their latencies, to `listing` if given.
  void Run(AliasOracle& oracle, std::string* listing = nullptr);

 private:
  class Pass;
  std::unique_ptr<Pass> pass_;
};

}  // namespace chaindag

#endif  // CHAINDAG_SCHED_POST_RA_SCHEDULER_H_
