// What a front end hands to the builder, and gets back.

#ifndef CHAINDAG_BUILDER_VALUE_H_
#define CHAINDAG_BUILDER_VALUE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/strings/string_view.h"
#include "chaindag/dag/mem_operand.h"
#include "chaindag/dag/opcode.h"
#include "chaindag/dag/target_node.h"
#include "chaindag/dag/type.h"

namespace chaindag {

// A value of any type, legal or not. It may be used in every block that its own dominates, until
// the function ends. Constants and the addresses of allocas may be used in any block.
// A default-constructed one tests false.
class Value {
 public:
  Value() = default;

  Type type() const { return type_; }
  explicit operator bool() const { return !type_.is_none(); }
  bool operator==(const Value&) const = default;

 private:
  friend class Parts;
  Value(Type type, uint32_t index, uint64_t stamp) : type_(type), index_(index), stamp_(stamp) {}

  Type type_;
  uint32_t index_ = 0;
  uint64_t stamp_ = 0;  // Tells its function from all others, of any builder.
};

using Values = absl::InlinedVector<Value, 2>;

// A local variable, from Builder::Declare. It lasts until the function ends, and has no address.
// A default-constructed one tests false.
class Variable {
 public:
  Variable() = default;

  Type type() const { return type_; }
  explicit operator bool() const { return !type_.is_none(); }
  bool operator==(const Variable&) const = default;

 private:
  friend class Variables;
  Variable(Type type, uint32_t index, uint64_t stamp) : type_(type), index_(index), stamp_(stamp) {}

  Type type_;
  uint32_t index_ = 0;
  uint64_t stamp_ = 0;
};

struct Access {
  uint64_t align = 0;  // 0 means the type's size.
  bool is_volatile = false;
  Ordering ordering = Ordering::kNotAtomic;
  bool invariant = false;        // The value is the same wherever the address is valid.
  bool dereferenceable = false;  // Reading it cannot trap, anywhere in the block.
  // The global or alloca that the address lies in. The builder finds out itself where the address
  // is a constant distance from one.
  MemObject object;
  uint8_t address_space = 0;  // Any other must be declared in the machine's description.
};

inline Access Volatile() { return {.is_volatile = true}; }
inline Access Atomic(Ordering ordering) { return {.ordering = ordering}; }

// One operation, as a back end's hooks see it.
struct DagOperation {
  Opcode opcode = Opcode::kUndef;
  Type type;  // Of the result. For a store, of the value.
  Values operands;
  Cond cond = Cond::kEq;   // Of an operation that tests one. It is not among the operands.
  TargetNodeId node = {};  // Of a kTarget.
  Access access;           // Of a load or a store.
};

struct MaskedAccess {
  uint64_t align = 1;     // Of the address, or of each in a vector of them.
  bool is_dense = false;  // Only the lanes that are switched on take up room in memory.
};

struct PrefetchHint {
  static constexpr uint8_t kMaxLocality = 3;

  bool for_write = false;
  uint8_t locality = kMaxLocality;  // How long the data is worth keeping: 0 if it is used once.
};

// A function that another calls each time that it is entered, as for gprof.
struct Profiler {
  // Each machine's ABI says how these two are called. The second comes before any frame exists.
  enum class Style : uint8_t { kMcount, kFentry };

  SymbolId function;  // None for no call.
  Style style = Style::kMcount;
};

// The bits of a set of classes, for Builder::IsInClass. They are those of llvm.is.fpclass.
struct FloatClass {
  static constexpr uint32_t kSignalingNan = 1 << 0;
  static constexpr uint32_t kQuietNan = 1 << 1;
  static constexpr uint32_t kNegativeInfinity = 1 << 2;
  static constexpr uint32_t kNegativeNormal = 1 << 3;
  static constexpr uint32_t kNegativeSubnormal = 1 << 4;
  static constexpr uint32_t kNegativeZero = 1 << 5;
  static constexpr uint32_t kPositiveZero = 1 << 6;
  static constexpr uint32_t kPositiveSubnormal = 1 << 7;
  static constexpr uint32_t kPositiveNormal = 1 << 8;
  static constexpr uint32_t kPositiveInfinity = 1 << 9;
};

enum class AtomicOp : uint8_t {
  kSwap,
  kAdd,
  kSub,
  kAnd,
  kNand,
  kOr,
  kXor,
  kSMin,
  kSMax,
  kUMin,
  kUMax,
  kFAdd,
  kFSub,
  kFMin,
  kFMax,
};

// An argument or a result. An aggregate in registers is one of these for each of its scalars.
struct Parameter {
  enum class Passing : uint8_t {
    kDirect,
    kZeroExtended,
    kSignExtended,
    kByValue,       // A pointer to `size` bytes, of which the callee gets a copy on the stack.
    kHiddenResult,  // A pointer to where the callee puts its result.
  };

  // Where a scalar or vector lies in an aggregate that is passed or returned as a whole.
  struct Member {
    uint16_t index = 0;
    uint16_t count = 0;  // Of the aggregate's scalars and vectors. 0 if there is no aggregate.
    uint32_t offset = 0;
    uint32_t align = 0;     // Of the aggregate, on the stack. 0 leaves it to the types.
    bool is_array = false;  // The aggregate is an array of scalars.
  };

  Type type;
  Passing passing = Passing::kDirect;
  uint32_t align = 0;  // On the stack. 0 leaves it to the type.
  uint64_t size = 0;
  bool is_unnamed = false;  // It is one of a call's variable arguments.
  // Results that go through memory lie at these offsets, or without them as in a plain struct.
  Member member;
};

struct Signature {
  // For a call, with the variable arguments that it passes.
  absl::InlinedVector<Parameter, 6> parameters;
  absl::InlinedVector<Parameter, 1> results;
  bool is_vararg = false;
  // Only this module's direct calls reach the function, so it need not agree with other compilers.
  bool is_private = false;
  // Chooses among the machine's conventions, by LLVM's name: "fastcc", say. Empty for C's. The text
  // must last until the function is compiled.
  absl::string_view convention;
  // In a call that lowering makes for an operation, the name of the library function.
  absl::string_view library_function;
};

// What a callee may do. By default, anything but return twice.
struct CallEffects {
  bool reads = true;
  bool writes = true;
  bool synchronizes = true;    // It may act as a fence, if it touches memory at all.
  bool may_not_return = true;  // Or may unwind.
  bool returns_twice = false;
  // Under Compiler::ProtectControlFlow: the callee's entry may lack its mark.
  bool is_unchecked = false;
  bool only_throws = false;  // It never returns, so a canary is checked before it.
};

// From Builder::AddLandingPad. The two values may be used wherever the block dominates.
struct LandingPad {
  BlockId block;
  Value exception;  // A pointer, for the language's runtime or for Builder::Resume.
  Value selector;   // An i32 that tells which clause applied.
};

struct SwitchCase {
  int64_t value = 0;  // Sign-extended from the width of the operand.
  BlockId target;
  float weight = 1;
  Value wide;  // In place of `value`, if the operand has more than 64 bits: a constant of its type.
};

// A statement of GNU inline assembly.
struct AsmStatement {
  struct Operand {
    // The alternatives that it allows: letters such as "r", "m" and "i", or "{register}".
    // An input that is tied to an output has that operand's number instead.
    std::vector<std::string> constraints;
    bool is_output = false;
    bool early_clobber = false;
    bool is_indirect = false;  // `value` is the address of the operand, not the operand.
    Type type;                 // None for an indirect operand that is no scalar or vector.
    Value value;               // None for a direct output.
  };

  // `$0` or `${0:m}` prints an operand, `$$` a dollar, `${:uid}` a number unique to the statement.
  std::string text;
  std::vector<Operand> operands;
  std::vector<std::string> clobbers;  // Register names without braces, "cc" or "memory".
  bool has_side_effects = false;
  uint32_t num_labels = 0;  // That it may jump to. The text numbers them after the operands.
  // With side effects it stays in order with every access, unless this says that it touches no
  // memory beyond its operands and clobbers.
  bool touches_no_memory = false;
  // It gets a block of its own, so that not even arithmetic moves across it. That suits one that
  // sets the rounding mode.
  bool stands_alone = false;
  // A later jump may come back into it, as to setjmp. It then clobbers every register that can be
  // allocated, except `survivor`: the frame pointer, which that jump restores.
  bool returns_twice = false;
  PhysReg survivor = PhysReg::kNone;

  // One that stays in order with every access.
  static AsmStatement Barrier(absl::string_view text) {
    return {.text = std::string(text), .clobbers = {"memory"}, .has_side_effects = true};
  }
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_VALUE_H_
