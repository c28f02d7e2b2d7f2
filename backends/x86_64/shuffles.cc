// Chooses SSE2 instructions for a shuffle. It has no general one, so this tries the special ones at
// the widest lanes that can say it, and then shuffles each operand alone and blends the two.

#include <algorithm>
#include <optional>

#include "absl/algorithm/container.h"
#include "hooks.h"

namespace chaindag::x86_64 {
namespace {

using Lanes = absl::InlinedVector<int, 16>;

// Whether each lane that matters is as `wanted` says.
template <typename Wanted>
bool Follows(const Lanes& lanes, Wanted wanted) {
  for (int i = 0; i < std::ssize(lanes); ++i) {
    if (lanes[i] >= 0 && lanes[i] != wanted(i)) return false;
  }
  return true;
}

// The same shuffle, of lanes twice as wide.
std::optional<Lanes> Paired(const Lanes& lanes) {
  Lanes pairs;
  for (size_t i = 0; i < lanes.size(); i += 2)
    pairs.push_back(std::max(lanes[i], lanes[i + 1]) < 0 ? -1
                                                         : std::max(lanes[i], lanes[i + 1]) / 2);
  const auto in_pair = [&](int i) { return 2 * pairs[i / 2] + i % 2; };
  return Follows(lanes, in_pair) ? std::optional(pairs) : std::nullopt;
}

// Two bits for each of four lanes.
int64_t Order(absl::Span<const int> lanes) {
  int64_t order = 0;
  for (int i = 0; i < 4; ++i) order |= (lanes[i] < 0 ? i : lanes[i] % 4) << 2 * i;
  return order;
}

// The lanes' width is given by their number, whatever the type. Each method gives none on failure.
class Shuffler {
 public:
  Shuffler(Builder& builder, Type type) : builder_(builder), type_(type) {}

  Value Run(Value a, Value b, Lanes lanes) {
    while (lanes.size() > 4) {
      std::optional<Lanes> pairs = Paired(lanes);
      if (!pairs) break;
      lanes = *std::move(pairs);
    }
    if (lanes.size() == 2) {
      const auto half = [&](int i) { return lanes[i / 2] < 0 ? -1 : 2 * lanes[i / 2] + i % 2; };
      lanes = Lanes{half(0), half(1), half(2), half(3)};
    }
    const int count = static_cast<int>(lanes.size());
    if (absl::c_all_of(lanes, [&](int lane) { return lane < 0 || lane >= count; })) a = b;
    if (a == b || absl::c_all_of(lanes, [&](int lane) { return lane < count; })) {
      for (int& lane : lanes) lane = lane < 0 ? lane : lane % count;
      return OfOne(a, lanes);
    }
    return OfTwo(a, b, lanes);
  }

 private:
  Value Emit(MachineOpcode opcode, Value a, Value b) {
    return a && b ? builder_.Instruction(opcode, type_, {a, b}) : Value();
  }
  Value Emit(MachineOpcode opcode, Value a, int64_t constant) {
    return Emit(opcode, a, builder_.Constant(i32, constant));
  }
  Value Permute(MachineOpcode opcode, Value a, absl::Span<const int> lanes) {
    return Order(lanes) == 0xe4 ? a : Emit(opcode, a, Order(lanes));
  }

  // The lanes of `b` are numbered from `second`.
  Value Interleave(Value a, Value b, const Lanes& lanes, int first, int second) {
    static constexpr MachineOpcode kOpcodes[3][2] = {
        {PUNPCKLDQ, PUNPCKHDQ}, {PUNPCKLWD, PUNPCKHWD}, {PUNPCKLBW, PUNPCKHBW}};
    const int count = static_cast<int>(lanes.size());
    for (const int high : {0, 1}) {
      const auto wanted = [&](int i) {
        return (i % 2 == 0 ? first : second) + high * count / 2 + i / 2;
      };
      if (Follows(lanes, wanted)) return Emit(kOpcodes[count / 8][high], a, b);
    }
    return {};
  }

  // Every other byte or word. The packs saturate, so each lane is first extended over its mate.
  Value Deinterleave(Value a, Value b, const Lanes& lanes) {
    const int total = static_cast<int>(lanes.size()) * (a == b ? 1 : 2);
    for (const int odd : {0, 1}) {
      if (!Follows(lanes, [&](int i) { return (2 * i + odd) % total; })) continue;
      const auto extend = [&](Value vector) {
        if (lanes.size() == 8)
          return Emit(PSRADri, odd != 0 ? vector : Emit(PSLLDri, vector, 16), 16);
        if (odd != 0) return Emit(PSRLWri, vector, 8);
        return Masked(vector, builder_.Constant(Type::Vector(i16, 8), 0xff));
      };
      const Value first = extend(a);
      return Emit(lanes.size() == 8 ? PACKSSDW : PACKUSWB, first, a == b ? first : extend(b));
    }
    return {};
  }

  Value Masked(Value vector, Value mask) {
    const Value masked =
        builder_.And(builder_.Convert(Opcode::kBitcast, vector, mask.type()), mask);
    return builder_.Convert(Opcode::kBitcast, masked, type_);
  }

  Value Slide(Value a, const Lanes& lanes) {
    const auto* known = absl::c_find_if(lanes, [](int lane) { return lane >= 0; });
    const auto distance = static_cast<int>(*known - (known - lanes.begin()));
    if (!Follows(lanes, [&](int i) { return i + distance; })) return {};
    return Emit(distance > 0 ? PSRLDQ : PSLLDQ, a, std::abs(distance) * 16 / std::ssize(lanes));
  }

  // Each half of the result may draw on two pairs of words, which are first brought into that half.
  Value OfWords(Value a, Lanes lanes) {
    Lanes pairs(4, -1);
    for (const bool in_place : {true, false}) {
      for (int i = 0; i < 8; ++i) {
        const int pair = lanes[i] / 2;
        const auto half = pairs.begin() + i / 4 * 2;
        if (lanes[i] < 0 || half[0] == pair || half[1] == pair) continue;
        if (in_place) {
          if (pair / 2 == i / 4) pairs[pair] = pair;
        } else if (half[0] < 0 || half[1] < 0) {
          half[half[0] < 0 ? 0 : 1] = pair;
        } else {
          return {};
        }
      }
    }
    for (int i = 0; i < 8; ++i) {
      if (lanes[i] >= 0) lanes[i] = (pairs[i / 4 * 2] == lanes[i] / 2 ? 0 : 2) + lanes[i] % 2;
    }
    const Value low = Permute(PSHUFLW, Permute(PSHUFD, a, pairs), lanes);
    return Permute(PSHUFHW, low, absl::MakeConstSpan(lanes).subspan(4));
  }

  // Widens them to words, shuffles those, and narrows again.
  Value OfBytes(Value a, const Lanes& lanes) {
    const Value zero = builder_.Constant(Type::Vector(i8, 16), 0);
    const Value low = Emit(PUNPCKLBW, a, zero);
    const Value high = Emit(PUNPCKHBW, a, zero);
    const Value first = Run(low, high, {lanes.begin(), lanes.begin() + 8});
    return Emit(PACKUSWB, first, Run(low, high, {lanes.begin() + 8, lanes.end()}));
  }

  Value OfOne(Value a, const Lanes& lanes) {
    if (Follows(lanes, [](int i) { return i; })) return a;
    if (lanes.size() == 4) return Permute(PSHUFD, a, lanes);
    if (const Value result = Interleave(a, a, lanes, 0, 0)) return result;
    if (const Value result = Slide(a, lanes)) return result;
    if (const Value result = Deinterleave(a, a, lanes)) return result;
    return lanes.size() == 8 ? OfWords(a, lanes) : OfBytes(a, lanes);
  }

  // shufps takes two lanes from its first operand, and then two from its second.
  Value OfLongs(Value a, Value b, Lanes lanes) {
    const auto shufps = [&](Value first, Value second, const Lanes& order) {
      return builder_.Instruction(SHUFPS, type_,
                                  {first, second, builder_.Constant(i32, Order(order))});
    };
    const auto is_from = [&](int i, int operand) {
      return lanes[i] < 0 || lanes[i] / 4 == operand;
    };
    for (const int first : {0, 1}) {
      if (is_from(0, first) && is_from(1, first) && is_from(2, 1 - first) && is_from(3, 1 - first))
        return first == 0 ? shufps(a, b, lanes) : shufps(b, a, lanes);
    }
    if (Follows(lanes, [](int i) { return i == 0 ? 4 : i; })) return Emit(MERGESS, a, b);
    if (Follows(lanes, [](int i) { return i == 0 ? 0 : i + 4; })) return Emit(MERGESS, b, a);
    Lanes gathered(4, -1);
    for (int& lane : lanes) {
      if (lane < 0) continue;
      int place = lane / 4 * 2;
      if (gathered[place] >= 0 && gathered[place] != lane) ++place;
      if (gathered[place] >= 0 && gathered[place] != lane) return {};
      gathered[place] = std::exchange(lane, place);
    }
    return Permute(PSHUFD, shufps(a, b, gathered), lanes);
  }

  Value Blend(Value a, Value b, const Lanes& lanes) {
    const int count = static_cast<int>(lanes.size());
    Lanes from_a(count, -1);
    Lanes from_b(count, -1);
    absl::InlinedVector<Value, 16> takes_b;
    for (int i = 0; i < count; ++i) {
      (lanes[i] < count ? from_a : from_b)[i] = lanes[i] % count;
      takes_b.push_back(builder_.Constant(Type::Integer(128 / count), lanes[i] < count ? 0 : -1));
    }
    a = Run(a, a, from_a);
    b = Run(b, b, from_b);
    if (!a || !b) return {};
    const Value mask = builder_.BuildVector(takes_b);
    return Emit(PXORrr, Masked(Emit(PXORrr, a, b), mask), a);
  }

  Value OfTwo(Value a, Value b, const Lanes& lanes) {
    const int count = static_cast<int>(lanes.size());
    if (const Value result = Interleave(a, b, lanes, 0, count)) return result;
    if (const Value result = Interleave(b, a, lanes, count, 0)) return result;
    if (const Value result = count == 4 ? OfLongs(a, b, lanes) : Deinterleave(a, b, lanes))
      return result;
    return Blend(a, b, lanes);
  }

  Builder& builder_;
  const Type type_;
};

}  // namespace

Value Lowering::Shuffle(Builder& builder, Value a, Value b, absl::Span<const int> lanes) const {
  return Shuffler(builder, a.type()).Run(a, b, {lanes.begin(), lanes.end()});
}

}  // namespace chaindag::x86_64
