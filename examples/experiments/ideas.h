// A chain policy, an alias oracle and a scheduling priority, each as small as an idea.

#ifndef EXPERIMENTS_IDEAS_H_
#define EXPERIMENTS_IDEAS_H_

#include <cstddef>

#include "chaindag/alias/oracle.h"
#include "chaindag/builder/chain_policy.h"
#include "chaindag/sched/schedule_priority.h"

namespace experiments {

// One chain through everything: even two plain loads keep their order.
class ProgramOrder : public chaindag::ChainPolicy {
 public:
  void BeginBlock(chaindag::AliasOracle& /*oracle*/) override {
    last_ = chaindag::Dag::EntryToken();
  }
  chaindag::ValueId ChainFor(chaindag::Dag& /*dag*/,
                             const chaindag::MemOperand& /*operation*/) override {
    return last_;
  }
  void Record(const chaindag::MemOperand& /*operation*/, chaindag::ValueId chain) override {
    last_ = chain;
  }

 private:
  chaindag::ValueId last_;
};

// For a language whose pointer arguments never overlap, as in Fortran. It takes any two different
// base pointers to be such arguments.
class DistinctPointers : public chaindag::AliasOracle {
 public:
  bool MayAlias(const chaindag::MemOperand& earlier, const chaindag::MemOperand& later) override {
    if (earlier.base && later.base && earlier.base != later.base) return false;
    return chaindag::CompareLocations(earlier, later) != chaindag::Overlap::kNo;
  }
};

// Hoists loads to the top of their block, by placing everything else below them.
class LoadsFirst : public chaindag::SchedulePriority {
 public:
  size_t ChooseLast(const chaindag::MachineFunction& function,
                    absl::Span<const Candidate> candidates) override {
    for (size_t index = candidates.size(); index-- > 0;) {
      const chaindag::MemOperandId access = function.instr(candidates[index].instrs[0]).memory[0];
      if (!access || !function.mem_operands[access].is_plain_load()) return index;
    }
    return candidates.size() - 1;
  }
};

}  // namespace experiments

#endif  // EXPERIMENTS_IDEAS_H_
