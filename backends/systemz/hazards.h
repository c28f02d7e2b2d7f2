// z13 decodes instructions in groups of three slots, and a slot that stays empty is lost.
//
//     | lgr  | agr  | lg |     Any three,
//     | xc          | lg |     but a cracked instruction takes the first two,
//     | mlgr             |     and some take a whole group.
//     | lgr  | vsel |    |     One with four registers allows no third.
//     | lgr  | jne  |    |     So does a branch in the second slot,
//     | j    |      |    |     and a taken one ends its group anywhere.

#ifndef CHAINDAG_BACKENDS_SYSTEMZ_HAZARDS_H_
#define CHAINDAG_BACKENDS_SYSTEMZ_HAZARDS_H_

#include "chaindag/sched/hazards.h"

namespace chaindag::systemz {

class DecoderGroups final : public HazardRecognizer {
 public:
  void Reset() override;
  // The slots that it would leave empty, or -1 if it is awkward to place and fits exactly here.
  int Cost(const MachineFunction& function, InstrId id) const override;
  void Issue(const MachineFunction& function, InstrId id) override;

  // In the group that is open.
  int slots_used() const { return used_; }

 private:
  int used_ = 0;
  bool has_four_registers_ = false;
};

}  // namespace chaindag::systemz

#endif  // CHAINDAG_BACKENDS_SYSTEMZ_HAZARDS_H_
