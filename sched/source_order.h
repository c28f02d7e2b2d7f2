// The quick way to order a block of unoptimised code, with no graph: the units stay in source
// order, and each constant goes right above its first user.
//
//     r1 = 7;  call f;  store r1, p          =>          call f;  r1 = 7;  store r1, p
//
// It gives up if that order would break a dependence or overwrite live flags, which is rare.

#ifndef CHAINDAG_SCHED_SOURCE_ORDER_H_
#define CHAINDAG_SCHED_SOURCE_ORDER_H_

#include <cstdint>
#include <vector>

#include "chaindag/machine/function.h"
#include "chaindag/machine/selected.h"

namespace chaindag::sched {

class SourceOrder {
 public:
  // Appends the block's instructions to `out`. If it gives up, it leaves `out` as it was.
  bool Append(const MachineFunction& function, const SelectedBlock& selected,
              std::vector<InstrId>& out);

 private:
  struct Unit {
    bool is_constant = false;  // It reads no value, and nothing orders it.
    bool is_placed = false;
    bool writes_flags = false;
  };
  static constexpr uint64_t kNoUnit = UINT64_MAX;

  bool Survey();
  bool PlaceAll();
  bool PlaceInputs(uint64_t unit);
  void Place(uint64_t unit);

  const MachineFunction* function_ = nullptr;
  const SelectedBlock* selected_ = nullptr;
  std::vector<InstrId>* out_ = nullptr;
  std::vector<Unit> units_;
  uint64_t last_flags_writer_ = kNoUnit;
  // The units of all blocks are numbered in one series, so that `producers_` need not be cleared.
  uint64_t first_number_ = 1;
  IdVector<VReg, uint64_t> producers_;
};

}  // namespace chaindag::sched

#endif  // CHAINDAG_SCHED_SOURCE_ORDER_H_
