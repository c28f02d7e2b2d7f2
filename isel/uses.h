// Who uses each value, counting only nodes that are themselves of use.

#ifndef CHAINDAG_ISEL_USES_H_
#define CHAINDAG_ISEL_USES_H_

#include <vector>

#include "chaindag/dag/dag.h"
#include "chaindag/target/tables.h"

namespace chaindag {

inline bool AddsConstant(const Dag& dag, const Node& node) {
  return IsSum(node.opcode) && dag.Is(dag.Operands(node)[1], Opcode::kConstant);
}

class Uses {
 public:
  struct OfValue {
    uint32_t count = 0;
    uint32_t as_address = 0;  // How many of them are the address of an access.
    NodeId first_user;
    NodeId last_user = NodeId(0);
    // How many add a constant to it, and are only used as addresses. It stops at its greatest
    // value.
    uint8_t as_base = 0;
    bool feeds_phi = false;
    // AddressUpdates sets these two: on an access's first result, and on the other values that its
    // instruction computes.
    bool moves_pointer = false;
    bool is_from_update = false;
  };

  void Count(const Dag& dag);
  const OfValue& operator[](ValueId value) const { return values_[value]; }
  OfValue& operator[](ValueId value) { return values_[value]; }
  // Whether its data operands are counted.
  bool IsLive(NodeId id) const { return (reached_[id] & kDataOperands) != 0; }
  // The live values that add a constant to another, in no order.
  absl::Span<const ValueId> constant_sums() const { return constant_sums_; }

 private:
  // A plain load that only its chain reaches is dead, but what it hangs on is not.
  static constexpr uint8_t kChainOperands = 1;
  static constexpr uint8_t kDataOperands = 2;

  void Note(const Dag& dag, ValueId value, NodeId user);
  void VisitData(const Dag& dag, NodeId id);

  IdVector<ValueId, OfValue> values_;
  IdVector<NodeId, uint8_t> reached_;
  std::vector<std::pair<NodeId, uint8_t>> work_;
  std::vector<ValueId> constant_sums_;
  // For each phi, a list of its inputs.
  IdVector<NodeId, uint32_t> first_input_;
  std::vector<uint32_t> next_input_;
};

}  // namespace chaindag

#endif  // CHAINDAG_ISEL_USES_H_
