// The builder's lower half: it adds nodes that are already legal, and chains them.
//
// It never legalises, and knows nothing of Builder. So code that is given only a DagWriter cannot
// set off an expansion. See lowering.h for the upper half.

#ifndef CHAINDAG_BUILDER_DAG_WRITER_H_
#define CHAINDAG_BUILDER_DAG_WRITER_H_

#include <algorithm>
#include <optional>

#include "chaindag/builder/chain_policy.h"
#include "chaindag/builder/lowering_hooks.h"
#include "function_state.h"
#include "simplify/parts.h"
#include "simplify/simplifier.h"

namespace chaindag {

// Whether values can have this type.
inline bool IsValueType(Type type) {
  const unsigned bits = type.element_bits();
  if (type.lanes() > Type::kMaxLanes) return false;
  if (type.is_float()) return IsFloatWidth(bits);
  // Expansions work at up to twice a front end's width.
  return type.is_integer() && bits != 0 && bits <= 2 * Type::kMaxBits;
}
inline bool IsScalarInteger(Type type) { return type.is_integer() && !type.is_vector(); }

struct RegisterCopy {
  PhysReg reg;
  ValueId value;
};
using RegisterCopies = absl::InlinedVector<RegisterCopy, 8>;

class DagWriter {
 public:
  DagWriter(const Target& machine, const LoweringHooks& machine_hooks, Module& module,
            ChainPolicy& chain_policy);

  // ---- Errors ----

  // Only the first cause is kept. call_check.h words those that are a caller's mistakes.
  void Fail(absl::string_view cause);

  // ---- Types and values ----

  bool IsLegal(Type type) const { return !type.is_vector() && target.IsLegal(type); }
  bool IsLegal(Opcode opcode, Type type) const {
    return IsLegal(type) && target.IsLegal(opcode, type);
  }
  bool IsPointer(Value value) const { return value.type() == target.pointer_type(); }
  Type widest_integer() const { return target.legal_integers().back(); }
  // C's `int`, for library calls.
  Type c_int() const { return Type::Integer(std::min(32U, target.pointer_type().bits())); }
  Value Wrap(ValueId part) const { return parts.Single(dag.TypeOf(part), part); }
  // The number of a lane, as an operand.
  ValueId Count(unsigned lane) { return dag.Constant(target.legal_integers()[0], lane); }
  // An integer of one part, if it is a constant: sign-extended from its own width.
  std::optional<int64_t> AsConstant(Value value) const;
  // Its parts, with the bits above its own width filled by kZext or kSext.
  PartList ExtendedParts(Opcode extension, Value value);
  // The same as one integer that fills them.
  Value Filled(Opcode extension, Value value);
  // An integer whose low bits are those of `value`, which has the same layout.
  Value Narrowed(Value value, Type type);

  // ---- Chains and glue ----

  // Stamps the operation with where it comes from, and asks the policy for its input chain.
  ValueId ChainFor(MemOperand& operation);
  // A node that takes part in the memory order. Its chain is added before the operands and after
  // the results.
  ValueId Chained(Opcode opcode, MemOperand operation, absl::Span<const Type> results,
                  absl::Span<const ValueId> operands, int64_t imm = 0);
  // A run of glued copies. Returns the glue of the last, or none.
  ValueId CopyToRegisters(absl::Span<const RegisterCopy> copies);
  // Adds to the run that `glue` ends. Without glue, it reads the register as the block finds it.
  ValueId CopyFromRegister(PhysReg reg, Type type, ValueId& glue);

  // ---- Blocks ----

  bool IsBlock(BlockId block) const { return block.index() < dag.num_blocks(); }
  BlockId AddBlock();
  // A block without phis that continues the one that was begun last.
  BlockId AddInnerBlock();
  // A phi for each part of the type.
  Value AddPhis(BlockId block, Type type);
  // Ends the block.
  void Terminate(Opcode opcode, absl::Span<const ValueId> operands,
                 absl::Span<const Successor> successors = {},
                 absl::Span<const RegisterCopy> copies = {});

  const Target& target;
  const LoweringHooks& hooks;
  ChainPolicy& policy;
  Dag dag;
  Parts parts;
  Simplifier nodes;
  FunctionState function;
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_DAG_WRITER_H_
