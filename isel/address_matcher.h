// Takes an address apart, as far as the back end's address mode allows.

#ifndef CHAINDAG_ISEL_ADDRESS_MATCHER_H_
#define CHAINDAG_ISEL_ADDRESS_MATCHER_H_

#include "chaindag/isel/address.h"
#include "uses.h"

namespace chaindag {

class AddressMatcher {
 public:
  AddressMatcher(const Dag& dag, const Uses& uses, const SelectionHooks& hooks, uint64_t max_scale)
      : dag_(dag), uses_(uses), hooks_(hooks), max_scale_(max_scale) {}

  const SelectionHooks& hooks() const { return hooks_; }

  void BeginFunction();
  // With `is_root` the address is the whole instruction, so it must absorb the value's own node.
  bool Match(ValueId value, uint8_t mode, BlockId block, bool is_root, Address& address);

 private:
  bool Allows(Address::Part part) {
    asked_ |= part;
    return (allowed_ & part) != 0;
  }
  bool MayAbsorb(ValueId value) const;
  bool MayAbsorbFromAfar(ValueId value) const;
  // Whether the back end accepts what the allowed parts make of the value.
  bool Attempt(ValueId value, int depth, Address& address);
  // Each adds the value to the address, or leaves the address alone and returns false.
  bool AddTerm(ValueId value, int depth, Address& address);
  bool AddOperation(ValueId value, int depth, Address& address);
  bool AddSum(ValueId a, ValueId b, int depth, Address& address);
  bool AddRegister(ValueId value, Address& address);

  const Dag& dag_;
  const Uses& uses_;
  const SelectionHooks& hooks_;
  const uint64_t max_scale_;  // Of an index.
  // How many loops begin up to each block, in the order in which they were built.
  IdVector<BlockId, uint32_t> loops_begun_;
  BlockId block_;
  uint8_t mode_ = 0;
  ValueId root_;  // None unless the address is the whole instruction.
  unsigned allowed_ = 0;
  unsigned asked_ = 0;  // The parts whose being allowed has mattered so far.
};

}  // namespace chaindag

#endif  // CHAINDAG_ISEL_ADDRESS_MATCHER_H_
