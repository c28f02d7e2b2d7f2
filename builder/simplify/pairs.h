// Integers that registers hold as pairs, such as the pointers of an 8-bit machine.
//
// Such a type is legal, so a value of it can be an address, a phi or an argument. An operation that
// has no pattern at that type is made of operations on the halves:
//
//     xor a, b      =>      al, ah = halves a;  bl, bh = halves b;  pair (xor al, bl), (xor ah, bh)
//
// Taking a `pair` apart again makes no node, so a run of such operations stays in halves. An
// operation that has a pattern is split too, where the halves make less work of it: a shift by a
// half or more only moves them.

#ifndef CHAINDAG_BUILDER_SIMPLIFY_PAIRS_H_
#define CHAINDAG_BUILDER_SIMPLIFY_PAIRS_H_

#include "chaindag/dag/dag.h"
#include "chaindag/target/target.h"

namespace chaindag {

class Simplifier;
struct Test;

class Pairs {
 public:
  struct Halves {
    ValueId low;
    ValueId high;
  };

  Pairs(Simplifier& nodes, Dag& dag, const Target& target)
      : nodes_(nodes), dag_(dag), target_(target) {}

  // The value's type must be a pair.
  Halves Split(ValueId value);
  ValueId Join(Halves halves);

  // Each of these gives none if the type is no pair, or the operation should stay whole.
  ValueId Binary(Opcode opcode, ValueId a, ValueId b);
  ValueId Compare(Cond cond, ValueId a, ValueId b);
  ValueId Select(Test test, ValueId if_true, ValueId if_false);
  ValueId Resize(Opcode extension, ValueId value, Type type);

 private:
  Type HalfOf(ValueId value) const { return target_.HalfOf(dag_.TypeOf(value)); }
  // Whether Split needs no instruction.
  bool IsApart(ValueId value) const;
  bool HasPattern(Opcode opcode, ValueId b) const;
  bool HasZeroLowHalf(ValueId value);
  bool HasZeroHighHalf(ValueId value);
  ValueId Logic(Opcode opcode, ValueId a, ValueId b);
  ValueId AddOrSubtract(Opcode opcode, ValueId a, ValueId b);
  ValueId Shift(Opcode opcode, ValueId a, ValueId amount);

  Simplifier& nodes_;
  Dag& dag_;
  const Target& target_;
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_SIMPLIFY_PAIRS_H_
