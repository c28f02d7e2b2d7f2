#include "chaindag/alias/ordering.h"

namespace chaindag {
namespace {

using Kind = MemOperand::Kind;

bool Acquires(const MemOperand& op) {
  return op.reads && op.ordering >= Ordering::kAcquire && op.ordering != Ordering::kRelease;
}

bool Releases(const MemOperand& op) { return op.writes && op.ordering >= Ordering::kRelease; }

// Whether it may perform a volatile access, or stop the program short of one.
bool ActsVolatile(const MemOperand& op) {
  return op.is_volatile || (op.kind == Kind::kCall && (op.touches_memory() || op.may_not_return));
}

// Whether what follows it may never run.
bool MayHalt(const MemOperand& op) { return op.may_not_return || (op.is_volatile && op.writes); }

bool UsesStackPointer(const MemOperand& op) {
  return op.kind == Kind::kCall || op.kind == Kind::kStack;
}

// Whether `stack` may create or release memory that `access` touches.
bool SharesDynamicStack(const MemOperand& stack, const MemOperand& access) {
  return stack.kind == Kind::kStack && access.touches_memory() && !access.object.is_identified();
}

bool IsSideEffectAsm(const MemOperand& op) { return op.kind == Kind::kAsm && op.is_volatile; }

// The language lets other accesses pass a volatile one, but drivers rely on their not doing so: a
// buffer is filled before its doorbell rings, and read after its flag is seen. One freedom is left,
// which is that a read may sink past a volatile read.
bool IsGuarded(const MemOperand& earlier, const MemOperand& later) {
  if (!earlier.is_volatile && !later.is_volatile) return false;
  if (!earlier.touches_memory() || !later.touches_memory()) return false;
  if (earlier.writes || later.writes) return true;
  if (earlier.is_volatile) return earlier.guards != Guards::kWrites;
  return later.guards != Guards::kWrites && CompareLocations(earlier, later) == Overlap::kYes;
}

// The rows of the rule that read the same in both directions. Each is tried both ways round.
bool AlwaysOrderedWith(const MemOperand& a, const MemOperand& b) {
  return IsBarrier(a) || (a.is_volatile && ActsVolatile(b)) ||
         (a.ordering == Ordering::kSeqCst && b.ordering == Ordering::kSeqCst) ||
         (IsSideEffectAsm(a) && b.kind == Kind::kCall) ||
         (UsesStackPointer(a) && UsesStackPointer(b)) || SharesDynamicStack(a, b) ||
         (a.kind == Kind::kLifetime && b.kind == Kind::kLifetime);
}

bool AlwaysPrecedes(const MemOperand& earlier, const MemOperand& later) {
  return (Acquires(earlier) && later.touches_memory()) ||
         (earlier.touches_memory() && Releases(later)) ||
         (earlier.writes && later.may_not_return) ||
         (MayHalt(earlier) && (later.writes || later.may_trap));
}

}  // namespace

Order RequiredOrder(const MemOperand& earlier, const MemOperand& later) {
  if (earlier.invariant || later.invariant || earlier.kind == Kind::kDivision) return Order::kFree;
  if (later.kind == Kind::kExit) return earlier.is_plain_load() ? Order::kFree : Order::kAlways;
  if (later.kind == Kind::kDivision) return MayHalt(earlier) ? Order::kAlways : Order::kFree;
  if (AlwaysOrderedWith(earlier, later) || AlwaysOrderedWith(later, earlier) ||
      AlwaysPrecedes(earlier, later) || IsGuarded(earlier, later)) {
    return Order::kAlways;
  }
  if (!earlier.touches_memory() || !later.touches_memory()) return Order::kFree;
  const bool coherent =
      earlier.ordering >= Ordering::kMonotonic && later.ordering >= Ordering::kMonotonic;
  return earlier.writes || later.writes || coherent ? Order::kIfAliased : Order::kFree;
}

bool MayAlias(const MemOperand& earlier, const MemOperand& later, AliasOracle& oracle) {
  if (earlier.block != later.block) return !AreDistinctObjects(earlier.object, later.object);
  return oracle.MayAlias(earlier, later);
}

bool MustStayInOrder(const MemOperand& earlier, const MemOperand& later, AliasOracle& oracle) {
  const Order order = RequiredOrder(earlier, later);
  return order == Order::kAlways ||
         (order == Order::kIfAliased && MayAlias(earlier, later, oracle));
}

}  // namespace chaindag
