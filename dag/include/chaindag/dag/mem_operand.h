// What an operation does to memory, in the terms that the ordering rule reads.

#ifndef CHAINDAG_DAG_MEM_OPERAND_H_
#define CHAINDAG_DAG_MEM_OPERAND_H_

#include <cstdint>

#include "chaindag/dag/ids.h"

namespace chaindag {

enum class Ordering : uint8_t {
  kNotAtomic,
  kUnordered,
  kMonotonic,
  kAcquire,
  kRelease,
  kAcqRel,
  kSeqCst,
};

// The other accesses that the chains keep on their side of a volatile one, wherever they point.
enum class Guards : uint8_t {
  kUnstated,  // The ordering rule takes it as kAll, but the order checker demands none of it.
  kWrites,    // Each pair of which at least one writes.
  kAll,       // Also a later read, and an earlier read of visibly the same bytes.
};

// A piece of memory that shares no byte with any other identified object.
struct MemObject {
  enum class Kind : uint8_t { kUnknown, kGlobal, kFrame };

  Kind kind = Kind::kUnknown;
  uint32_t id = 0;  // A SymbolId or a FrameId.

  bool is_identified() const { return kind != Kind::kUnknown; }
  bool operator==(const MemObject&) const = default;
};

// Describes an access, or anything else that takes a place in the memory order.
struct MemOperand {
  enum class Kind : uint8_t {
    kAccess,  // A load, a store, or an atomic that does both.
    kFence,
    kCall,
    kAsm,
    kStack,     // Reads or moves the stack pointer.
    kLifetime,  // The start or end of a frame object's life.
    kDivision,
    kExit,  // The block's terminator.
  };

  // As a `base`: the offset counts from the start of `object`.
  static constexpr ValueId kObjectStart = ValueId(0);
  static constexpr uint32_t kNoOperation = UINT32_MAX;
  static constexpr uint8_t kMaxClobbers = 7;

  Kind kind = Kind::kAccess;
  Ordering ordering = Ordering::kNotAtomic;
  bool reads : 1 = false;
  bool writes : 1 = false;
  bool is_volatile : 1 = false;  // On inline assembly: it has side effects.
  // A plain load of a value that never changes, from an address that is always valid.
  bool invariant : 1 = false;
  bool may_trap : 1 = false;        // Such as a load that is not known to be dereferenceable.
  bool may_not_return : 1 = false;  // Or may unwind.
  bool synchronizes : 1 = false;    // A call or asm that acts as a fence.
  bool returns_twice : 1 = false;
  bool ends_lifetime : 1 = false;     // Otherwise a lifetime marker starts one.
  bool is_separate : 1 = false;       // Its address space shares no byte with any other.
  bool is_unchecked : 1 = false;      // As in CallEffects.
  uint8_t clobbers : 3 = 0;           // Of a call. If not 0, it counts in Frame::call_clobbers.
  Guards guards = Guards::kUnstated;  // On a volatile operation, from the chain policy.
  uint8_t log2_align = 0;
  uint8_t address_space = 0;

  // The bytes touched: `size` of them at `base` + `offset`, all within `object`.
  uint32_t size = 0;  // 0 if unknown.
  ValueId base;       // None if unknown.
  MemObject object;
  int64_t offset = 0;

  // The source block and the front end's number for the operation. An oracle knows an access by
  // these; all the parts of a split access share them.
  BlockId block;
  uint32_t operation = kNoOperation;

  uint64_t align() const { return uint64_t{1} << log2_align; }
  bool is_atomic() const { return ordering != Ordering::kNotAtomic; }
  bool touches_memory() const { return reads || writes; }
  // An access that may be moved, split or dropped wherever data dependence allows.
  bool is_plain() const { return kind == Kind::kAccess && !is_volatile && !is_atomic(); }
  bool is_plain_load() const { return is_plain() && !writes; }
};

}  // namespace chaindag

#endif  // CHAINDAG_DAG_MEM_OPERAND_H_
