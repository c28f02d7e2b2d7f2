// The builder's state, and what its source files call of each other.
//
// An operation that the target lacks is written once, with the builder's own public calls and for
// any width. Those calls legalise in turn, so only the basic operations ever see a value's parts.

#ifndef CHAINDAG_BUILDER_LOWERING_H_
#define CHAINDAG_BUILDER_LOWERING_H_

#include <string>
#include <utility>
#include <vector>

#include "chaindag/builder/builder.h"
#include "chaindag/builder/lowering_hooks.h"
#include "freezer.h"
#include "packed_vectors.h"
#include "parts.h"
#include "simplifier.h"
#include "store_merging.h"
#include "vector_masks.h"

namespace chaindag {

struct RegisterCopy {
  PhysReg reg;
  ValueId value;
};
using RegisterCopies = absl::InlinedVector<RegisterCopy, 8>;

class Lowering {
 public:
  Lowering(Builder& owner, const Target& machine, const LoweringHooks& machine_hooks,
           Module& module, ChainPolicy& chain_policy);

  // Whether a call may go ahead: a block is open, its operands are as `valid` says, and the
  // function is not too large.
  bool Accept(bool valid, const char* operation) {
    if (valid && dag.current_block() && dag.num_nodes() <= options.max_nodes) return true;
    Reject(operation);
    return false;
  }
  void Reject(const char* operation);

  bool IsLegal(Type type) const { return !type.is_vector() && target.IsLegal(type); }
  bool IsLegal(Opcode opcode, Type type) const {
    return IsLegal(type) && target.IsLegal(opcode, type);
  }
  bool IsPointer(Value value) const { return value.type() == target.pointer_type(); }
  bool IsBlock(BlockId block) const { return block.index() < dag.num_blocks(); }
  Type widest_integer() const { return target.legal_integers().back(); }
  // C's `int`, for library calls.
  Type c_int() const { return Type::Integer(std::min(32U, target.pointer_type().bits())); }
  Value Wrap(ValueId part) const { return Parts::Single(dag.TypeOf(part), part); }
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

  // A constant of a legal float type, with these bits; or of a legal vector, with a word for each
  // lane.
  ValueId PooledConstant(Type type, absl::Span<const uint64_t> words);

  // Stamps the operation with where it comes from, and asks the policy for its input chain.
  ValueId ChainFor(MemOperand& operation);
  // A node that takes part in the memory order. Its chain is added before the operands and after
  // the results.
  ValueId Chained(Opcode opcode, MemOperand operation, absl::Span<const Type> results,
                  absl::Span<const ValueId> operands, int64_t imm = 0);
  // A run of glued copies. Returns the glue of the last, or none.
  ValueId CopyToRegisters(absl::Span<const RegisterCopy> copies);
  // Adds to the run that `glue` ends.
  ValueId CopyFromRegister(PhysReg reg, Type type, ValueId& glue);
  // Ends the block.
  void Terminate(Opcode opcode, absl::Span<const ValueId> operands,
                 absl::Span<const Successor> successors = {},
                 absl::Span<const RegisterCopy> copies = {});
  // Another block for the front end's current one.
  BlockId AddInnerBlock();
  // A phi input from exactly this block, which may be an inner one.
  void AddInnerIncoming(Value phi, BlockId from, Value value);

  Builder& builder;
  const Target& target;
  const LoweringHooks& hooks;
  ChainPolicy& policy;
  Dag dag;
  Parts parts;
  Simplifier nodes;
  PackedVectors vectors;
  VectorMasks masks;
  StoreMerger stores;
  Freezer freezer;
  BasicOracle basic_oracle;

  // The rest belongs to the function being built.
  absl::Status status;
  FunctionOptions options;
  uint32_t operation_number = MemOperand::kNoOperation;
  Signature signature;
  std::vector<Value> arguments;
  Value hidden_result;        // Where its results go, if not in registers.
  Value canary;               // Its address, if the function has one.
  int64_t incoming_size = 0;  // Of its arguments on the stack.
  VarArgs var_args;
  // Placeholders, once a dynamic allocation needs them.
  ValueId outgoing_size;
  ValueId stack_mask;
  std::vector<PhiInput> phi_inputs;  // By the front end's blocks, until the function ends.
  std::vector<uint32_t> num_phis;    // By block.
};

// Whether values can have this type.
bool IsValueType(Type type);
inline bool IsScalarInteger(Type type) { return type.is_integer() && !type.is_vector(); }

// Builds a vector from what `lane_at` gives for each lane.
template <typename LaneAt>
Value ForEachLane(Builder& builder, Type shape, LaneAt lane_at) {
  absl::InlinedVector<Value, 16> lanes;
  for (unsigned lane = 0; lane < shape.lanes(); ++lane) lanes.push_back(lane_at(lane));
  return builder.BuildVector(lanes);
}

// Each of these takes scalars.

// integers.cc
Value ShiftByCall(Lowering& lowering, Opcode opcode, Value a, Value amount);
// bit_operations.cc
Value CountOrSwapBits(Lowering& lowering, Opcode opcode, Value a);
// division.cc
Value Divide(Lowering& lowering, Opcode opcode, Value a, Value b);
// wide_integers.cc, for integers of several parts.
Value WideBinary(Lowering& lowering, Opcode opcode, Value a, Value b);
Value WideCompare(Lowering& lowering, Cond cond, Value a, Value b);
// floats.cc
Value FloatBinary(Lowering& lowering, Opcode opcode, Value a, Value b);
Value FloatUnary(Lowering& lowering, Opcode opcode, Value a);
Value FloatCompare(Lowering& lowering, Cond cond, Value a, Value b);
// float_conversions.cc
Value ConvertFloat(Lowering& lowering, Opcode opcode, Value value, Type type);
// atomics.cc
Value AtomicLoad(Lowering& lowering, Type type, Value address, const Access& access);
void AtomicStore(Lowering& lowering, Value value, Value address, const Access& access);

// canary.cc
void PlantCanary(Lowering& lowering);
// Goes on in a new block if it is intact.
void CheckCanary(Lowering& lowering);

// memory.cc
// An address without the constants that are added to it, and their sum.
std::pair<ValueId, uint64_t> SplitOffset(const Dag& dag, ValueId address);
// An access to `size` bytes that neither reads nor writes yet.
MemOperand DescribeAccess(Lowering& lowering, Value address, uint64_t size, const Access& access);
// The same access, `offset` bytes further on. `access` has its alignment set.
Access Displaced(Access access, uint64_t offset);
// Whatever the ordering, these use plain load and store nodes.
ValueId LoadNode(Lowering& lowering, Type type, Value address, unsigned bytes,
                 const Access& access);
void StoreNode(Lowering& lowering, ValueId value, Value address, unsigned bytes,
               const Access& access);
Value LoadParts(Lowering& lowering, Type type, Value address, const Access& access);
void StoreParts(Lowering& lowering, Value value, Value address, const Access& access);

// calls.cc
void LowerArguments(Lowering& lowering);
// Calls a function of the compiler's support library or the C library. `result` may be none.
// `effects` is what the operation that it implements does.
Value LibraryCall(Lowering& lowering, absl::string_view name, Type result,
                  absl::Span<const Value> arguments, MemOperand effects = {});
// The same for one that gives a quotient and a remainder.
Values DivisionCall(Lowering& lowering, absl::string_view name, Value a, Value b);
// How those functions' names spell a type: "si" for i32, "df" for f64.
absl::string_view ModeName(Type type);

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_LOWERING_H_
