// Chooses the instructions for a shuffle of two registers.

#ifndef CHAINDAG_BACKENDS_X86_64_SHUFFLES_H_
#define CHAINDAG_BACKENDS_X86_64_SHUFFLES_H_

#include <optional>

#include "hooks.h"

namespace chaindag::x86_64 {

// As LoweringHooks::Shuffle takes them. The lanes' width is given by their number, whatever the
// type.
using Lanes = absl::InlinedVector<int, 32>;

// Whether each lane that matters is as `wanted` says.
template <typename Wanted>
bool Follows(const Lanes& lanes, Wanted wanted) {
  for (int i = 0; i < std::ssize(lanes); ++i) {
    if (lanes[i] >= 0 && lanes[i] != wanted(i)) return false;
  }
  return true;
}

// The same shuffle, of lanes twice as wide, or of `count` narrower ones.
std::optional<Lanes> Paired(const Lanes& lanes);
Lanes Refined(const Lanes& lanes, size_t count);
// Two bits for each of four lanes.
int64_t Order(absl::Span<const int> lanes);
// If only one operand has any lane to give, this makes both that one, and numbers its lanes from 0.
bool MakeSingle(Value& a, Value& b, Lanes& lanes);

// Adds instructions in the form for one type of register.
class ShuffleWriter {
 public:
  ShuffleWriter(Builder& builder, const Platform& platform, Type type)
      : builder(builder), platform(platform), type(type) {}

  // None if an operand is none.
  Value Emit(MachineOpcode opcode, absl::Span<const Value> operands,
             std::optional<int64_t> constant = {}) const;
  // A constant of the register's size, in which these numbers repeat.
  Value Repeated(Type element, absl::Span<const int> numbers) const;
  // Takes each lane from `b` if its number says so, and otherwise from `a`, without moving it.
  Value Blend(Value a, Value b, const Lanes& lanes) const;

  Builder& builder;
  const Platform& platform;
  const Type type;
};

// `lanes` describe 128 bits, and each half of a wider register does the same. None on failure.
Value ShuffleHalves(const ShuffleWriter& out, Value a, Value b, Lanes lanes);
// For 256 bits, with AVX2.
Value ShuffleWide(const ShuffleWriter& out, Value a, Value b, Lanes lanes);

}  // namespace chaindag::x86_64

#endif  // CHAINDAG_BACKENDS_X86_64_SHUFFLES_H_
