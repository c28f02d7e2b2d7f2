// Makes all uses of a frozen value agree.
//
// An undef is whatever a register happens to hold at each use, and so is much that is made from
// one: a truncation is no instruction, and a sum or a compare may be repeated for each user. So
// every undef that a frozen value depends on becomes zero:
//
//     freeze (add (phi x, undef), 1)    =>    add (phi x, 0), 1

#ifndef CHAINDAG_BUILDER_SIMPLIFY_FREEZER_H_
#define CHAINDAG_BUILDER_SIMPLIFY_FREEZER_H_

#include <vector>

#include "chaindag/dag/dag.h"
#include "chaindag/target/target.h"

namespace chaindag {

class Freezer {
 public:
  Freezer(Dag& dag, const Target& target) : dag_(dag), target_(target) {}

  void Clear();
  // Whether an undef of this legal type can become zero later. If not, it should be zero at once.
  bool CanDefine(Type type) const;
  // Goes back as far as phis. Each node is visited once in a function.
  void Freeze(ValueId value);
  // `value` has taken the place of a phi, which may have been frozen.
  void Forward(ValueId phi, ValueId value);
  // Goes on through the phis, once they have all their inputs.
  void Finish();

 private:
  Dag& dag_;
  const Target& target_;
  std::vector<bool> visited_;  // By node.
  std::vector<ValueId> pending_;
  std::vector<ValueId> phis_;  // Visited, but not yet their inputs.
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_SIMPLIFY_FREEZER_H_
