// Builds a function's DAGs from operations on any type.
//
// Each call simplifies, value-numbers and legalises at once, so the DAG only ever holds what the
// target can select:
//
//     Add(a, b) on i32, for a 16-bit machine    =>    addc a.lo, b.lo;  adde a.hi, b.hi, carry
//
// Build each block from start to terminator, and after the blocks that define its operands.
// Arithmetic works lane by lane on vectors. The first misuse or unsupported operation is kept in
// status(); calls after it are harmless, so a front end may check whenever it likes. A message
// names the call, and its parameter as this file does:
//
//     Store: address has type i32, expected i64

#ifndef CHAINDAG_BUILDER_BUILDER_H_
#define CHAINDAG_BUILDER_BUILDER_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "chaindag/builder/chain_policy.h"
#include "chaindag/builder/value.h"
#include "chaindag/dag/dag.h"
#include "chaindag/target/target.h"

namespace chaindag {

class LoweringHooks;
class Lowering;

struct FunctionOptions {
  // It must last until the function is compiled. Null means the built-in one.
  AliasOracle* oracle = nullptr;
  bool optimize_for_size = false;
  bool keep_frame_pointer = false;
  bool jump_tables = true;
  // Whether an exception may pass through it. By default it gets its table only on a machine whose
  // programs all carry them, which leaves out Cortex-M.
  std::optional<bool> unwind_tables;
  bool naked = false;  // It has no prologue or epilogue, so its body must be assembly alone.
  // Fills Dag::requests. A compiler that checks order sets it.
  bool record_requests = false;
  // Spells a number from SetOperation in the front end's terms, for the order checker's messages.
  std::function<std::string(uint32_t)> describe_operation;
  // It calls __stack_chk_fail instead of returning, if an array overflowed.
  bool has_canary = false;
  // If not 0, the stack grows by at most so many bytes between two accesses to it, so that no frame
  // or dynamic allocation can step over a guard page of this size.
  uint32_t probe_interval = 0;
  // No pointer leads to it, so under Compiler::ProtectControlFlow its entry needs no mark.
  bool is_only_called_directly = false;
  Profiler profiler;
  // Bytes that lie directly before its entry. They must last until the function is compiled.
  absl::string_view prefix;
  bool avoid_plt = false;  // Library functions that lowering calls are reached by their addresses.
  // Where it opens, in the module's debug_info. Without this a debugger is told nothing of it.
  PositionId position;
  bool no_red_zone = false;  // Interrupts overwrite the memory below the stack pointer.
  // Adjacent accesses may become one, and so may equal code when optimising for size. Either blurs
  // what a debugger shows.
  bool may_merge = true;
  // Building fails soon after the DAG has more nodes than this.
  size_t max_nodes = SIZE_MAX;
  bool keep_calls_apart = false;  // Each call and trap keeps an address of its own.
  // If not 0 it is an interrupt handler, and this counts from 1 in LoweringHooks::HandlerKinds.
  uint8_t handler = 0;
  // The front end has verified that each value dominates its uses, and that each phi's inputs are
  // from predecessors, so the builder need not. If that is untrue, anything may happen.
  // CompileOptions::verify clears it.
  bool assume_valid_ssa = false;
  // The function that the unwinder asks what to do in this frame. Landing pads need one.
  SymbolId personality;
};

class Builder {
 public:
  // All four must outlive it.
  Builder(const Target& target, const LoweringHooks& hooks, Module& module, ChainPolicy& policy);
  ~Builder();

  // ---- Functions and blocks ----

  // Begins the entry block too, which is BlockId(0) and no branch's target.
  void BeginFunction(SymbolId function, const Signature& signature,
                     const FunctionOptions& options = {});
  // Completes dag(), unless there was an error.
  absl::Status EndFunction();
  // In place of all from BeginFunction to EndFunction: a function in the DAG's text form, which
  // must be legal for the target as it stands. Its chains are the text's, not the policy's.
  absl::Status ParseFunction(absl::string_view text);
  Value Argument(size_t index);

  BlockId AddBlock();
  void BeginBlock(BlockId block);
  // The block that was begun last, by which a phi names the edges that leave from here.
  BlockId current_block() const;
  // Makes `label`, from Module::AddLabel, the address of the block.
  void BindLabel(BlockId block, SymbolId label);
  // A phi may be made at any time. Give it one input from each predecessor of its block, and from
  // no other block. An input may be repeated, but not changed.
  Value Phi(BlockId block, Type type);
  void AddIncoming(Value phi, BlockId from, Value value);

  // Numbers the operations that follow, for the alias oracle. See MemOperand::operation.
  void SetOperation(uint32_t operation);
  // Where in the source the operations that follow come from, or none.
  void SetPosition(PositionId position);

  const absl::Status& status() const;
  // Records that the function cannot be compiled.
  void Fail(absl::string_view cause);
  const Dag& dag() const;
  // For a pass that edits the DAG after EndFunction.
  Dag& finished_dag();
  const Target& target() const;
  const FunctionOptions& options() const;
  Type pointer_type() const { return target().pointer_type(); }
  // The DAG values that hold it, lowest lanes and least significant part first.
  absl::InlinedVector<ValueId, 4> PartsOf(Value value) const;

  // ---- Variables ----

  // A variable is zero when the function is entered, wherever it is declared. EndFunction places
  // the phis that it needs, so a front end with variables needs no phis of its own.
  Variable Declare(Type type);
  void Set(Variable variable, Value value);
  // What was set last on the way to this point.
  Value Get(Variable variable);

  // ---- Variables of the source, for a debugger. These calls never change the code. ----

  // From here on the local has this value, or what the formula makes of these. Where paths that
  // disagree join, it is optimised out until it is described again.
  void DescribeValue(LocalId local, absl::Span<const Value> operands,
                     const DebugFormula& formula = {});
  // The same for the whole function. By default the operand is the local's address.
  void DescribeHome(LocalId local, absl::Span<const Value> operands,
                    const DebugFormula& formula = {.gives = DebugFormula::Gives::kAddress});

  // ---- Constants and addresses ----

  // An integer, sign-extended or truncated to the type. A vector gets it in every lane.
  Value Constant(Type type, int64_t value);
  // A scalar integer or float with these bits, least significant word first.
  Value ConstantBits(Type type, absl::Span<const uint64_t> words);
  Value Undef(Type type);
  // For a thread-local variable, the address of this thread's.
  Value GlobalAddress(SymbolId symbol, int64_t offset = 0);

  // ---- Arithmetic ----

  // These two take the opcodes that opcode.h marks kBinary and kUnary.
  Value Binary(Opcode opcode, Value a, Value b);
  Value Unary(Opcode opcode, Value a);
  Value Add(Value a, Value b) { return Binary(Opcode::kAdd, a, b); }
  Value Add(Value a, int64_t b) { return Binary(Opcode::kAdd, a, b); }
  Value Sub(Value a, Value b) { return Binary(Opcode::kSub, a, b); }
  Value Mul(Value a, Value b) { return Binary(Opcode::kMul, a, b); }
  Value And(Value a, Value b) { return Binary(Opcode::kAnd, a, b); }
  Value Or(Value a, Value b) { return Binary(Opcode::kOr, a, b); }
  Value Xor(Value a, Value b) { return Binary(Opcode::kXor, a, b); }
  Value Not(Value a) { return Binary(Opcode::kXor, a, -1); }
  Value Binary(Opcode opcode, Value a, int64_t b) {
    return Binary(opcode, a, a.type().is_integer() ? Constant(a.type(), b) : Value());
  }
  // kSDiv or kUDiv, where the remainder is known to be zero.
  Value ExactDivide(Opcode opcode, Value a, Value b);
  // Shifts high:low by `amount` modulo the width. Gives the high half for kShl, the low for kSrl.
  Value FunnelShift(Opcode direction, Value high, Value low, Value amount);
  // kAdd, kSub or kMul: the wrapped result, and an i1 that is set on overflow.
  std::pair<Value, Value> WithOverflow(Opcode opcode, bool is_signed, Value a, Value b);
  // A left shift that gives the least or the greatest value where bits would be lost.
  Value SaturatingShift(bool is_signed, Value value, Value amount);

  // An i1, or a vector of them.
  Value Compare(Cond cond, Value a, Value b);
  // Of integers: -1, 0 or 1.
  Value ThreeWayCompare(bool is_signed, Value a, Value b, Type result);
  // `condition` is an i1, or one for each lane.
  Value Select(Value condition, Value if_true, Value if_false);
  // Takes the opcodes marked kConverts. The same type on both sides changes nothing.
  Value Convert(Opcode opcode, Value value, Type type);
  // An integer at another width: truncated, or widened by kZext, kSext or kAnyExt.
  Value Resize(Opcode extension, Value value, Type type);
  // The value itself, or one fixed value where it is undefined.
  Value Freeze(Value value);

  // ---- Floats, beyond Binary, Unary and Convert ----

  // Calls a pure function of the C maths library, named as for double: "pow" calls powf on f32.
  Value MathCall(absl::string_view name, Type result, absl::Span<const Value> arguments);
  // a * b + addend, rounded once: a kFma node, or a call of fma where the machine has none.
  Value FusedMultiplyAdd(Value a, Value b, Value addend);
  // The same node where the machine has it, and otherwise a product and a sum that each round.
  Value MultiplyAdd(Value a, Value b, Value addend);
  // The exponent is signed, no wider than C's int, and one for all lanes or for each. It calls
  // __powidf2 or the like.
  Value IntegerPower(Value base, Value exponent);
  // As C's modf: the fraction, and the integral part.
  std::pair<Value, Value> SplitFraction(Value value);
  // As C's frexp: the fraction, and the exponent of two.
  std::pair<Value, Value> SplitExponent(Value value, Type exponent_type);
  // An i1 for each lane. `classes` is a union of FloatClass's.
  Value IsInClass(Value value, uint32_t classes);
  // Makes a signalling NaN quiet.
  Value Canonicalize(Value value);
  // The i32 that C calls FLT_ROUNDS.
  Value RoundingMode();
  // For a program that changes the rounding mode, or reads the exception flags. `operation` makes
  // one call of the builder's on the operands, for a value of the type. That is then computed
  // exactly here, among the calls and the assembly with side effects, and raises only its own
  // exceptions. For vectors, `operation` may be given each lane in turn.
  using FloatOperation = absl::FunctionRef<Value(Type type, absl::Span<const Value> operands)>;
  Value StrictFloat(Type type, absl::Span<const Value> operands, FloatOperation operation);
  // The same for Compare. A quiet NaN raises "invalid" exactly if it `signals`.
  Value StrictCompare(Cond cond, Value a, Value b, bool signals);

  // ---- Vectors ----

  Value BuildVector(absl::Span<const Value> lanes);
  // A scalar in each lane of `type`. A value that has the type already stays as it is.
  Value Splat(Type type, Value value);
  // In these three, an index past the end gives an undefined result.
  Value Lane(Value vector, unsigned lane);
  Value ExtractElement(Value vector, Value index);
  Value InsertElement(Value vector, Value element, Value index);
  // Combines `start`, if there is one, and the lanes from first to last, with an opcode of
  // Binary's.
  Value Reduce(Opcode opcode, Value vector, Value start = {});
  // The same, where the caller does not mind in which order floats are added or multiplied.
  Value ReduceInAnyOrder(Opcode opcode, Value vector, Value start = {});
  // The vector of i1 that this is the sign extension of. Each lane must be 0 or -1.
  Value AsMask(Value vector);
  // Adds each lane of `terms` to some lane of `sums`.
  Value PartialSums(Value sums, Value terms);
  // The index of the first lane that is not zero, or the number of lanes.
  Value FirstActiveLane(Value vector, Type result);
  // The last lane that `mask` switches on, or `otherwise`.
  Value LastActiveValue(Value vector, Value mask, Value otherwise);
  // For each lane i, whether base + i is below `limit`. They are unsigned, and the sum never wraps.
  Value ActiveLaneMask(Value base, Value limit, Type mask);

  // ---- Memory ----

  // Memory that lasts as long as the function.
  struct StackObject {
    Value address;
    MemObject object;
  };
  // One that is aligned beyond the stack's own alignment must be made in the entry block.
  // Under a stack protector, arrays lie next to the canary.
  StackObject Alloca(uint64_t size, uint64_t align, bool holds_array = false);
  // An object that is ever started holds a value only from a start to the next end, and may share
  // its memory with others meanwhile.
  void LifetimeStart(MemObject object);
  void LifetimeEnd(MemObject object);
  Value DynamicAlloca(Value size, uint64_t align);
  Value StackSave();
  void StackRestore(Value saved);
  Value FrameAddress();
  Value ReturnAddress();

  Value Load(Type type, Value address, const Access& access = {});
  void Store(Value value, Value address, const Access& access = {});
  // These touch only the lanes whose i1 in `mask` is set; a load takes the rest from `otherwise`.
  // With a vector of addresses they gather and scatter.
  Value MaskedLoad(Value address, Value mask, Value otherwise, const MaskedAccess& access = {});
  void MaskedStore(Value value, Value address, Value mask, const MaskedAccess& access = {});
  // Returns the old value.
  Value AtomicUpdate(AtomicOp op, Value address, Value operand, const Access& access);
  // The same without the old value, for which a machine may have a better instruction.
  void AtomicApply(AtomicOp op, Value address, Value operand, const Access& access);
  // Returns the old value, and an i1 for success. `access` has an ordering that covers both
  // success and failure.
  std::pair<Value, Value> CompareExchange(Value address, Value expected, Value desired,
                                          const Access& access);
  // Asks for the address to be brought into the cache. It never faults, and may do nothing.
  void Prefetch(Value address, const PrefetchHint& hint = {});
  // A fence for the same thread binds only the compiler.
  void Fence(Ordering ordering, bool same_thread = false);

  // Here an alignment of 0 means 1. `must_inline` forbids a call, and needs a constant size.
  void MemCopy(Value to, Value from, Value size, const Access& write, const Access& read,
               bool must_inline = false);
  void MemMove(Value to, Value from, Value size, const Access& write, const Access& read);
  void MemSet(Value to, Value byte, Value size, const Access& write, bool must_inline = false);

  // ---- Calls ----

  // A callee is a function's symbol, or an address.
  struct Callee {
    Callee(SymbolId function) : symbol(function) {}  // NOLINT(google-explicit-constructor)
    Callee(Value pointer) : address(pointer) {}      // NOLINT(google-explicit-constructor)
    SymbolId symbol;
    Value address;
  };
  Values Call(Callee callee, const Signature& signature, absl::Span<const Value> arguments,
              const CallEffects& effects = {});
  // Ends the block with a jump to a callee that uses nothing in this frame, and whose results are
  // this function's. Where the convention forbids that, it builds nothing and returns false.
  bool TryTailCall(Callee callee, const Signature& signature, absl::Span<const Value> arguments);

  void VaStart(Value list);
  void VaCopy(Value to, Value from);
  Value VaArg(Value list, Type type);

  // An operation that only one machine has: by the name that its description declares, or by LLVM's
  // without "llvm.". Nothing if this machine lacks it.
  std::optional<Values> Intrinsic(absl::string_view name, absl::Span<const Value> arguments);
  // Returns the direct outputs. If it has labels, an i32 follows: 0 if it ran to its end, 1 if it
  // jumped to the first label, and so on.
  Values Asm(const AsmStatement& statement);
  // The same value, made to pass through this point among the calls and the assembly with side
  // effects. Pin the operands and the result of an operation that reads the rounding mode.
  Value Pin(Value value);
  // Makes code that was just written between these addresses ready to run, by __clear_cache.
  void ClearCache(Value begin, Value end);
  // Stops the program. The block goes on, usually to Unreachable.
  void Trap();

  // ---- Exceptions ----

  // Adds a block that only Invoke leads to. Begin it as any other.
  LandingPad AddLandingPad(absl::Span<const Clause> clauses);
  // As Call, and the block goes on if the callee returns. If it throws what one of the pad's
  // clauses stops, control leaves for the pad from here: that sees memory and variables as they are
  // now.
  Values Invoke(Callee callee, const Signature& signature, absl::Span<const Value> arguments,
                const LandingPad& pad, const CallEffects& effects = {});
  // The selector with which Clause::Catch(type) enters any pad of this function.
  Value TypeId(SymbolId type);
  // Ends the block, and lets the exception go on to the callers.
  void Resume(Value exception);

  // ---- Terminators ----

  void Branch(BlockId target);
  // `probability` is that of `if_true`. Without one, layout estimates it.
  void Branch(Value condition, BlockId if_true, BlockId if_false,
              std::optional<float> probability = {});
  // `otherwise` is none if one of the cases always matches.
  void Switch(Value operand, absl::Span<const SwitchCase> cases, BlockId otherwise,
              float otherwise_weight = 1);
  void IndirectBranch(Value address, absl::Span<const BlockId> targets);
  void Return(absl::Span<const Value> results = {});
  void Unreachable();

  // ---- For back ends ----

  // One of the description's own nodes. The operands have exactly the declared types. Flags must
  // come from another such node, in the same block.
  Values TargetNode(TargetNodeId node, absl::Span<const Value> operands);
  // An i1: whether the condition holds of a target node's flags.
  Value TestFlags(Cond cond, Value flags);
  // An integer constant of up to 64 bits, read as signed.
  std::optional<int64_t> AsConstant(Value value) const;
  // The pure node that computes a value of a legal type, if it is that node's first result.
  std::optional<DagOperation> Definition(Value value) const;
  // The symbol as a leaf, under one of the back end's relocation variants.
  Value SymbolLeaf(SymbolId symbol, int64_t offset = 0, uint8_t variant = 0);
  // A load from such a leaf, of a value that never changes: an entry of the GOT, say.
  Value LoadConstant(Type type, Value leaf);
  // A target's instruction without effects. The operands are its inputs: legal values for
  // registers and addresses, constants for immediates, leaves for symbols.
  Value Instruction(MachineOpcode opcode, Type result, absl::Span<const Value> operands);
  // The value of a register that is never allocated, such as the frame pointer.
  Value ReadRegister(PhysReg reg);

 private:
  std::unique_ptr<Lowering> lowering_;
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_BUILDER_H_
