// Who uses each value, counting only nodes that are themselves of use.

#ifndef CHAINDAG_ISEL_USES_H_
#define CHAINDAG_ISEL_USES_H_

#include <vector>

#include "chaindag/dag/dag.h"
#include "chaindag/target/tables.h"

namespace chaindag {

class Uses {
 public:
  struct OfValue {
    uint32_t count = 0;
    uint32_t as_address = 0;  // How many of them are the address of an access.
    NodeId first_user;
    bool feeds_phi = false;
    // AddressUpdates sets these two: on an access's first result, and on the sum that it computes.
    AddressUpdate update = AddressUpdate::kNone;
    bool is_updated_address = false;
  };

  void Count(const Dag& dag);
  const OfValue& operator[](ValueId value) const { return values_[value]; }
  OfValue& operator[](ValueId value) { return values_[value]; }
  // Whether its data operands are counted.
  bool IsLive(NodeId id) const { return (reached_[id] & kDataOperands) != 0; }

 private:
  // A plain load that only its chain reaches is dead, but what it hangs on is not.
  static constexpr uint8_t kChainOperands = 1;
  static constexpr uint8_t kDataOperands = 2;

  void Note(const Dag& dag, ValueId value, NodeId user);
  void VisitData(const Dag& dag, NodeId id);

  IdVector<ValueId, OfValue> values_;
  IdVector<NodeId, uint8_t> reached_;
  std::vector<std::pair<NodeId, uint8_t>> work_;
  // For each phi, a list of its inputs.
  IdVector<NodeId, uint32_t> first_input_;
  std::vector<uint32_t> next_input_;
};

}  // namespace chaindag

#endif  // CHAINDAG_ISEL_USES_H_
