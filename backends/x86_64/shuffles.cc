// Shuffles of 128 bits. SSE2 has no general one, and that of SSSE3 needs a table. So this tries the
// special ones at the widest lanes that can say it, and then shuffles each operand alone and blends
// the two.

#include "shuffles.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"

namespace chaindag::x86_64 {
namespace {

// Each method gives none on failure.
class Shuffler {
 public:
  explicit Shuffler(const ShuffleWriter& out) : out_(out) {}

  Value Run(Value a, Value b, Lanes lanes) {
    while (lanes.size() > 4) {
      std::optional<Lanes> pairs = Paired(lanes);
      if (!pairs) break;
      lanes = *std::move(pairs);
    }
    if (lanes.size() < 4) lanes = Refined(lanes, 4);
    return MakeSingle(a, b, lanes) ? OfOne(a, lanes) : OfTwo(a, b, lanes);
  }

 private:
  Value Emit(MachineOpcode opcode, Value a, Value b) { return out_.Emit(opcode, {a, b}); }
  Value Emit(MachineOpcode opcode, Value a, int64_t constant) {
    return out_.Emit(opcode, {a}, constant);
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
        return Masked(vector, out_.Repeated(i16, {0xff}));
      };
      const Value first = extend(a);
      return Emit(lanes.size() == 8 ? PACKSSDW : PACKUSWB, first, a == b ? first : extend(b));
    }
    return {};
  }

  Value Masked(Value vector, Value mask) {
    const Value masked =
        out_.builder.And(out_.builder.Convert(Opcode::kBitcast, vector, mask.type()), mask);
    return out_.builder.Convert(Opcode::kBitcast, masked, out_.type);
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
    const Value zero = out_.Repeated(i8, {0});
    const Value low = Emit(PUNPCKLBW, a, zero);
    const Value high = Emit(PUNPCKHBW, a, zero);
    const Value first = Run(low, high, {lanes.begin(), lanes.begin() + 8});
    return Emit(PACKUSWB, first, Run(low, high, {lanes.begin() + 8, lanes.end()}));
  }

  Value EveryFourthByte(Value a, const Lanes& lanes) {
    if (!Follows(lanes, [](int i) { return 4 * i % 16; })) return {};
    const Value longs = Masked(a, out_.Repeated(i32, {0xff}));
    const Value words = Emit(PACKUSWB, longs, longs);
    return Emit(PACKUSWB, words, words);
  }

  // If the words of only one quadword move, and stay in it.
  Value WithinQuadwords(Value a, const Lanes& lanes) {
    for (const int first : {0, 4}) {
      const auto wanted = [&](int i) {
        return i / 4 == first / 4 && lanes[i] / 4 == i / 4 ? lanes[i] : i;
      };
      if (Follows(lanes, wanted))
        return Permute(first == 0 ? PSHUFLW : PSHUFHW, a,
                       absl::MakeConstSpan(lanes).subspan(first, 4));
    }
    return {};
  }

  // The lanes that come from this operand, with zeros in the rest.
  Value ByTable(Value a, const Lanes& lanes, int operand) {
    Lanes table = Refined(lanes, 16);
    for (int& byte : table) byte = byte >= 0 && byte / 16 == operand ? byte % 16 : -1;
    return Emit(PSHUFB, a, out_.Repeated(i8, table));
  }

  // The end of one, and then the start of the other.
  Value Align(Value low, Value high, const Lanes& lanes, int first) {
    const int count = static_cast<int>(lanes.size());
    for (int distance = 1; out_.platform.has_ssse3 && distance < count; ++distance) {
      if (Follows(lanes, [&](int i) { return (first + i + distance) % (2 * count); }))
        return out_.Emit(PALIGNR, {high, low}, distance * 16 / count);
    }
    return {};
  }

  Value OfOne(Value a, const Lanes& lanes) {
    if (Follows(lanes, [](int i) { return i; })) return a;
    if (lanes.size() == 4) return Permute(PSHUFD, a, lanes);
    if (const Value result = Interleave(a, a, lanes, 0, 0)) return result;
    if (const Value result = Slide(a, lanes)) return result;
    if (out_.platform.has_ssse3) {
      if (const Value result = lanes.size() == 8 ? WithinQuadwords(a, lanes) : Value())
        return result;
      return ByTable(a, lanes, 0);
    }
    if (const Value result = Deinterleave(a, a, lanes)) return result;
    if (const Value result = lanes.size() == 16 ? EveryFourthByte(a, lanes) : Value())
      return result;
    return lanes.size() == 8 ? OfWords(a, lanes) : OfBytes(a, lanes);
  }

  // shufps takes two lanes from its first operand, and then two from its second.
  Value OfLongs(Value a, Value b, Lanes lanes) {
    const auto shufps = [&](Value first, Value second, const Lanes& order) {
      return out_.Emit(SHUFPS, {first, second}, Order(order));
    };
    const auto is_from = [&](int i, int operand) {
      return lanes[i] < 0 || lanes[i] / 4 == operand;
    };
    for (const int first : {0, 1}) {
      if (is_from(0, first) && is_from(1, first) && is_from(2, 1 - first) && is_from(3, 1 - first))
        return first == 0 ? shufps(a, b, lanes) : shufps(b, a, lanes);
    }
    if (!out_.platform.has_sse41) {
      if (Follows(lanes, [](int i) { return i == 0 ? 4 : i; })) return Emit(MERGESS, a, b);
      if (Follows(lanes, [](int i) { return i == 0 ? 0 : i + 4; })) return Emit(MERGESS, b, a);
    }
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

  Value EachAlone(Value a, Value b, const Lanes& lanes) {
    const int count = static_cast<int>(lanes.size());
    Lanes from_a(count, -1);
    Lanes from_b(count, -1);
    for (int i = 0; i < count; ++i) (lanes[i] < count ? from_a : from_b)[i] = lanes[i] % count;
    a = Run(a, a, from_a);
    return out_.Blend(a, Run(b, b, from_b), lanes);
  }

  Value OfTwo(Value a, Value b, const Lanes& lanes) {
    const int count = static_cast<int>(lanes.size());
    if (const Value result = Interleave(a, b, lanes, 0, count)) return result;
    if (const Value result = Interleave(b, a, lanes, count, 0)) return result;
    if (out_.platform.has_sse41 &&
        Follows(lanes, [&](int i) { return lanes[i] < count ? i : i + count; }))
      return out_.Blend(a, b, lanes);
    if (const Value result = Align(a, b, lanes, 0)) return result;
    if (const Value result = Align(b, a, lanes, count)) return result;
    if (count == 4) {
      const Value result = OfLongs(a, b, lanes);
      return result ? result : EachAlone(a, b, lanes);
    }
    if (out_.platform.has_ssse3) {
      const Value first = ByTable(a, lanes, 0);
      return Emit(PORrr, first, ByTable(b, lanes, 1));
    }
    const Value result = Deinterleave(a, b, lanes);
    return result ? result : EachAlone(a, b, lanes);
  }

  const ShuffleWriter& out_;
};

}  // namespace

std::optional<Lanes> Paired(const Lanes& lanes) {
  Lanes pairs;
  for (size_t i = 0; i < lanes.size(); i += 2)
    pairs.push_back(std::max(lanes[i], lanes[i + 1]) < 0 ? -1
                                                         : std::max(lanes[i], lanes[i + 1]) / 2);
  const auto in_pair = [&](int i) { return 2 * pairs[i / 2] + i % 2; };
  return Follows(lanes, in_pair) ? std::optional(pairs) : std::nullopt;
}

Lanes Refined(const Lanes& lanes, size_t count) {
  const auto parts = static_cast<int>(count / lanes.size());
  Lanes refined;
  for (const int lane : lanes) {
    for (int part = 0; part < parts; ++part) refined.push_back(lane < 0 ? -1 : parts * lane + part);
  }
  return refined;
}

int64_t Order(absl::Span<const int> lanes) {
  int64_t order = 0;
  for (int i = 0; i < 4; ++i) order |= (lanes[i] < 0 ? i : lanes[i] % 4) << 2 * i;
  return order;
}

bool MakeSingle(Value& a, Value& b, Lanes& lanes) {
  const int count = static_cast<int>(lanes.size());
  if (absl::c_all_of(lanes, [&](int lane) { return lane < 0 || lane >= count; })) a = b;
  if (absl::c_all_of(lanes, [&](int lane) { return lane < count; })) b = a;
  if (a != b) return false;
  for (int& lane : lanes) lane = lane < 0 ? lane : lane % count;
  return true;
}

Value ShuffleWriter::Emit(MachineOpcode opcode, absl::Span<const Value> operands,
                          std::optional<int64_t> constant) const {
  if (absl::c_linear_search(operands, Value())) return {};
  Values inputs(operands.begin(), operands.end());
  if (constant) inputs.push_back(builder.Constant(i32, *constant));
  return builder.Instruction(platform.tables->FormOf(opcode, type.bits()), type, inputs);
}

Value ShuffleWriter::Repeated(Type element, absl::Span<const int> numbers) const {
  Values lanes;
  while (lanes.size() < type.bits() / element.bits())
    lanes.push_back(builder.Constant(element, numbers[lanes.size() % numbers.size()]));
  return builder.BuildVector(lanes);
}

Value ShuffleWriter::Blend(Value a, Value b, const Lanes& lanes) const {
  if (!a || !b) return {};
  const auto takes_b = [&](size_t count) {
    int64_t bits = 0;
    for (size_t i = 0; i < 8; ++i) {
      const int lane = lanes[i % count * lanes.size() / count];
      bits |= lane >= std::ssize(lanes) ? int64_t{1} << i : 0;
    }
    return bits;
  };
  if (platform.has_avx2 && lanes.size() == 4)
    return Emit(type.bits() > 128 ? YPBLENDD : VPBLENDD, {a, b}, takes_b(4));
  if (platform.has_sse41 && lanes.size() <= 8) return Emit(PBLENDW, {a, b}, takes_b(8));
  Lanes mask;
  for (const int lane : lanes) mask.push_back(lane >= std::ssize(lanes) ? -1 : 0);
  const Value kept = Repeated(Type::Integer(128 / lanes.size()), mask);
  return Emit(PXORrr, {Emit(PANDrr, {Emit(PXORrr, {a, b}), kept}), a});
}

Value ShuffleHalves(const ShuffleWriter& out, Value a, Value b, Lanes lanes) {
  return Shuffler(out).Run(a, b, std::move(lanes));
}

Value Lowering::Shuffle(Builder& builder, Value a, Value b, absl::Span<const int> lanes) const {
  const ShuffleWriter out(builder, platform_, a.type());
  if (a.type().bits() == 128) return ShuffleHalves(out, a, b, {lanes.begin(), lanes.end()});
  return platform_.has_avx2 ? ShuffleWide(out, a, b, {lanes.begin(), lanes.end()}) : Value();
}

}  // namespace chaindag::x86_64
