// Constructors for nodes of legal types. Each folds what it can see from its operands, once:
// there is no combiner that comes back later.
//
// They keep these forms, which patterns may rely on: a constant is the right operand wherever the
// operation allows, no constant is subtracted, and no power of two is multiplied, and a ucmp with
// zero is only tested for equality.

#ifndef CHAINDAG_BUILDER_SIMPLIFY_SIMPLIFIER_H_
#define CHAINDAG_BUILDER_SIMPLIFY_SIMPLIFIER_H_

#include "chaindag/builder/lowering_hooks.h"
#include "chaindag/dag/dag.h"
#include "simplify/known_bits.h"
#include "simplify/pairs.h"
#include "simplify/parts.h"

namespace chaindag {

// A condition on flags that the current block computes.
struct Test {
  Cond cond;
  ValueId flags;
};

class Simplifier {
 public:
  Simplifier(Dag& dag, const Target& target, const LoweringHooks& hooks)
      : dag_(dag), target_(target), hooks_(hooks), known_(dag), pairs_(*this, dag, target) {}

  Dag& dag() const { return dag_; }
  const Target& target() const { return target_; }
  KnownBits& known() { return known_; }
  Pairs& pairs() { return pairs_; }
  // Of each of these pairs in turn.
  PartList HalvesOf(absl::Span<const ValueId> values);

  // The result, if it needs no node of this opcode. None otherwise.
  ValueId Fold(Opcode opcode, ValueId a, ValueId b);
  ValueId Binary(Opcode opcode, ValueId a, ValueId b);
  ValueId Binary(Opcode opcode, ValueId a, int64_t b) { return Binary(opcode, a, Like(a, b)); }
  // A node with a second result, which follows the one returned. `carry` is optional.
  ValueId WithSecondResult(Opcode opcode, Type second, ValueId a, ValueId b, ValueId carry = {});

  // Fills the bits above the lowest `bits`, by kZext or kSext. kAnyExt leaves them.
  ValueId ExtendInRegister(Opcode extension, ValueId value, unsigned bits);
  // To another legal integer type.
  ValueId Resize(Opcode extension, ValueId value, Type type);

  // These three make and take values that are 0 or 1.
  ValueId Compare(Cond cond, ValueId a, ValueId b);
  ValueId SetCC(Test test);
  Test TestOf(ValueId boolean);
  ValueId Select(Test test, ValueId if_true, ValueId if_false);
  ValueId ConditionLeaf(Cond cond) {
    return dag_.Leaf(Opcode::kCondition, Type(), {.imm = static_cast<int64_t>(cond)});
  }

  ValueId Like(ValueId value, int64_t constant) {
    return dag_.Constant(dag_.TypeOf(value), constant);
  }

 private:
  ValueId FoldWithConstant(Opcode opcode, ValueId a, int64_t b);
  ValueId FoldAdd(ValueId a, int64_t b);
  ValueId FoldAnd(ValueId a, int64_t b);
  ValueId FoldShift(Opcode opcode, ValueId a, uint64_t amount);
  // For a machine that shifts only by one. None for any other.
  ValueId ShiftStepByStep(Opcode opcode, ValueId a, int64_t amount);
  // The constant right operand of `value`, if this block computes it with `opcode`.
  std::optional<int64_t> ConstantOperand(ValueId value, Opcode opcode) const;
  // The test behind a setcc, if this block can have its flags.
  std::optional<Test> AvailableTest(ValueId boolean);

  Dag& dag_;
  const Target& target_;
  const LoweringHooks& hooks_;
  KnownBits known_;
  Pairs pairs_;
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_SIMPLIFY_SIMPLIFIER_H_
