// avr-gcc's convention. Each argument is a run of bytes, which takes an even number of registers
// downwards from r25. The first that does not fit above r8 goes on the stack, with all after it.
//
//     f(char a, long b, struct { char x; int y; } c)      a: r24    b: r20-r23    c: r16-r18

#include <algorithm>
#include <bit>

#include "hooks.h"

namespace chaindag::avr {
namespace {

constexpr int kEndOfRegisters = 26;
constexpr int kLastArgumentRegister = 8;
constexpr int64_t kLargestResult = 8;

int64_t SizeOf(Type type) { return int64_t{type.element().bytes()} * type.lanes(); }

// Calls `visit(parameter, offset)` for each, as the members of one run, and gives the run's size.
template <typename Visit>
int64_t LayOut(absl::Span<const Parameter> members, Visit visit) {
  int64_t end = 0;
  for (const Parameter& member : members) {
    const int64_t offset = std::max<int64_t>(member.member.offset, end);
    visit(member, offset);
    end = offset + SizeOf(member.type);
  }
  return end;
}

int64_t SizeOf(absl::Span<const Parameter> members) {
  return LayOut(members, [](const Parameter& /*member*/, int64_t /*offset*/) {});
}

// `first` is the number of a register, or an offset on the stack. A scalar travels in words unless
// its size or its register is odd.
void PlaceScalar(Type type, bool in_registers, int64_t first, CallAssignment& out) {
  const unsigned size = type.bytes();
  const Type filled = Type::Integer(8 * size);
  const bool in_words = size % 2 == 0 && (!in_registers || first % 2 == 0);
  out.Begin({.widened = type.is_integer() ? filled : type,
             .carrier = in_words || size == 1 ? filled : Type::Vector(i8, size)});
  const Type part = in_words ? i16 : i8;
  for (int64_t at = first; at < first + size; at += part.bytes()) {
    const auto number = static_cast<int>(at);
    out.Add(in_registers ? Location{part, in_words ? PairAt(number) : ByteAt(number)}
                         : Location{.type = part, .offset = at});
  }
}

void Place(absl::Span<const Parameter> members, bool in_registers, int64_t first,
           CallAssignment& out) {
  LayOut(members, [&](const Parameter& member, int64_t offset) {
    const Type lane = member.type.element();
    for (int64_t at = 0; at < SizeOf(member.type); at += lane.bytes())
      PlaceScalar(lane, in_registers, first + offset + at, out);
  });
}

}  // namespace

void GccConvention::AssignArguments(absl::Span<const Parameter> arguments,
                                    CallAssignment& out) const {
  int64_t next = out.signature().is_vararg ? kLastArgumentRegister : kEndOfRegisters;
  while (!arguments.empty()) {
    const auto members = arguments.subspan(0, std::max<size_t>(arguments[0].member.count, 1));
    arguments.remove_prefix(members.size());
    if (members[0].passing == Parameter::Passing::kByValue) {
      AssignByTable(members[0], {}, out);
      continue;
    }
    const int64_t size = SizeOf(members);
    next -= AlignUp(size, 2);
    const bool fits = next >= kLastArgumentRegister;
    Place(members, fits, fits ? next : out.TakeStack(size, 1), out);
  }
}

// A result takes the last 2, 4 or 8 of those registers.
void GccConvention::AssignResults(absl::Span<const Parameter> results, CallAssignment& out) const {
  const int64_t size = SizeOf(results);
  if (size > kLargestResult)
    return Place(results, /*in_registers=*/false, out.TakeStack(size, 1), out);
  const auto taken = static_cast<int64_t>(std::bit_ceil<uint64_t>(std::max<int64_t>(size, 2)));
  Place(results, /*in_registers=*/true, kEndOfRegisters - taken, out);
}

}  // namespace chaindag::avr
