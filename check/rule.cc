#include "rule.h"

#include <cstdint>

namespace chaindag::check {
namespace {

using Kind = MemOperand::Kind;

// What the rows ask of an operation.
enum Trait : uint32_t {
  kAnything = 1 << 0,
  kBarrier = 1 << 1,
  kVolatile = 1 << 2,
  kCall = 1 << 3,
  kVisibleCall = 1 << 4,  // It touches memory or may not return.
  kEffectAsm = 1 << 5,
  kStack = 1 << 6,
  kAnywhere = 1 << 7,  // It touches memory outside a known global or fixed alloca.
  kLifetime = 1 << 8,
  kSeqCst = 1 << 9,
  kMonotonic = 1 << 10,
  kAcquires = 1 << 11,
  kReleases = 1 << 12,
  kTouches = 1 << 13,
  kWrites = 1 << 14,
  kMayNotReturn = 1 << 15,
  kMayBeLast = 1 << 16,
  kMayTrap = 1 << 17,
  kDivision = 1 << 18,
  kArgument = 1 << 19,
  kGuard = 1 << 20,  // A volatile access of which the chain policy has promised something.
  kWritingGuard = 1 << 21,
  kFullGuard = 1 << 22,
};

enum class Holds : uint8_t { kAsWritten, kEitherWay, kIfAliased, kIfSameBytes };

// Each side needs any one of its traits.
struct Row {
  uint32_t earlier;
  uint32_t later;
  Holds holds;
  absl::string_view reason;
};

constexpr Row kRows[] = {
    {kVolatile, kVolatile, Holds::kEitherWay, "both are volatile"},
    {kBarrier, kAnything, Holds::kEitherWay, "one is a barrier"},
    {kVolatile, kVisibleCall, Holds::kEitherWay, "the call may make volatile accesses or stop"},
    {kSeqCst, kSeqCst, Holds::kEitherWay, "both are seq_cst"},
    {kEffectAsm, kCall, Holds::kEitherWay, "the assembly has side effects"},
    {kCall | kStack, kCall | kStack | kArgument, Holds::kEitherWay, "both use the stack pointer"},
    {kStack, kAnywhere, Holds::kEitherWay, "the memory may be part of the stack that changes"},
    {kLifetime, kLifetime, Holds::kEitherWay, "both mark lifetimes"},
    {kAcquires, kTouches, Holds::kAsWritten, "the first acquires"},
    {kTouches, kReleases, Holds::kAsWritten, "the second releases"},
    {kWrites, kMayNotReturn, Holds::kAsWritten, "the call may not return"},
    {kMayBeLast, kWrites | kMayTrap | kDivision, Holds::kAsWritten,
     "the program may stop at the first"},
    {kWritingGuard, kTouches, Holds::kEitherWay, "no access may pass a volatile write"},
    {kGuard, kWrites, Holds::kEitherWay, "no write may pass a volatile read"},
    {kFullGuard, kTouches, Holds::kAsWritten, "a read stays behind a volatile read"},
    {kWrites, kTouches, Holds::kIfAliased, "they may alias"},
    {kMonotonic, kMonotonic, Holds::kIfAliased, "both are atomic and they may alias"},
    {kTouches, kFullGuard, Holds::kIfSameBytes, "both read the same bytes, and one is volatile"},
};

uint32_t TraitsOf(const Operation& operation) {
  const MemOperand& op = operation.effects;
  if (op.invariant) return 0;
  if (op.kind == Kind::kDivision) return kDivision;
  if (operation.is_argument) return kArgument;
  const bool touches = op.reads || op.writes;
  const bool both_ways = op.ordering == Ordering::kAcqRel || op.ordering == Ordering::kSeqCst;
  const bool is_guard = op.is_volatile && touches && op.guards != Guards::kUnstated;
  const auto when = [](bool holds, uint32_t trait) { return holds ? trait : 0; };
  return kAnything |
         when(op.kind == Kind::kFence || op.synchronizes || op.returns_twice, kBarrier) |
         when(op.is_volatile, kVolatile) | when(op.kind == Kind::kCall, kCall) |
         when(op.kind == Kind::kCall && (touches || op.may_not_return), kVisibleCall) |
         when(op.kind == Kind::kAsm && op.is_volatile, kEffectAsm) |
         when(op.kind == Kind::kStack, kStack) |
         when(touches && op.object.kind == MemObject::Kind::kUnknown, kAnywhere) |
         when(op.kind == Kind::kLifetime, kLifetime) |
         when(op.ordering == Ordering::kSeqCst, kSeqCst) |
         when(touches && op.ordering > Ordering::kUnordered, kMonotonic) |
         when(op.reads && (both_ways || op.ordering == Ordering::kAcquire), kAcquires) |
         when(op.writes && (both_ways || op.ordering == Ordering::kRelease), kReleases) |
         when(touches, kTouches) | when(op.writes, kWrites) |
         when(op.may_not_return, kMayNotReturn) | when(MayBeLast(op), kMayBeLast) |
         when(op.may_trap, kMayTrap) | when(is_guard, kGuard) |
         when(is_guard && op.writes, kWritingGuard) |
         when(is_guard && op.guards == Guards::kAll, kFullGuard);
}

bool ShowSameBytes(const MemOperand& a, const MemOperand& b) {
  return a.block == b.block && AreComparable(a, b) && Overlap(a, b);
}

}  // namespace

bool AreComparable(const MemOperand& a, const MemOperand& b) {
  return a.size != 0 && b.size != 0 && a.base && a.base == b.base &&
         a.address_space == b.address_space &&
         (a.base != MemOperand::kObjectStart || a.object == b.object);
}

bool Overlap(const MemOperand& a, const MemOperand& b) {
  const auto starts_within = [](const MemOperand& inner, const MemOperand& outer) {
    return static_cast<uint64_t>(inner.offset) - static_cast<uint64_t>(outer.offset) < outer.size;
  };
  return starts_within(a, b) || starts_within(b, a);
}

bool MayBeLast(const MemOperand& effects) {
  return effects.may_not_return || (effects.is_volatile && effects.writes);
}

Binding Bind(const Operation& earlier, const Operation& later) {
  const uint32_t first = TraitsOf(earlier);
  const uint32_t second = TraitsOf(later);
  for (const Row& row : kRows) {
    const bool as_written = (first & row.earlier) != 0 && (second & row.later) != 0;
    const bool reversed = (second & row.earlier) != 0 && (first & row.later) != 0;
    if (!as_written && (!reversed || row.holds == Holds::kAsWritten)) continue;
    if (row.holds == Holds::kIfSameBytes && !ShowSameBytes(earlier.effects, later.effects))
      continue;
    return {row.reason, row.holds == Holds::kIfAliased};
  }
  return {};
}

}  // namespace chaindag::check
