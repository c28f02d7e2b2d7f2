// Shuffles of 256 bits. Only lanes of 32 bits or more can cross from one half to the other. So a
// shuffle of narrower ones is split in two: one within the halves, and one of whole quadwords.

#include <algorithm>
#include <utility>

#include "shuffles.h"

namespace chaindag::x86_64 {
namespace {

constexpr int kBytes = 32;
constexpr int kHalf = 16;
constexpr int kQuadword = 8;

// Which half of its operand a lane comes from.
int HalfOf(int lane, int count) { return lane % count / (count / 2); }

// What both halves do, if they do the same and no lane leaves its half.
std::optional<Lanes> InEachHalf(const Lanes& lanes) {
  const int count = static_cast<int>(lanes.size());
  const int half = count / 2;
  Lanes common(half, -1);
  for (int i = 0; i < count; ++i) {
    if (lanes[i] < 0) continue;
    const int lane = lanes[i] / count * half + lanes[i] % half;
    const int other = std::exchange(common[i % half], lane);
    if (HalfOf(lanes[i], count) != i / half || (other >= 0 && other != lane)) return std::nullopt;
  }
  return common;
}

// Each lane of `bytes` comes from its own half.
Value WithinHalves(const ShuffleWriter& out, Value a, Value b, Lanes bytes) {
  if (const std::optional<Lanes> common = InEachHalf(bytes))
    return ShuffleHalves(out, a, b, *common);
  const bool is_single = MakeSingle(a, b, bytes);
  const auto by_table = [&](Value source, int operand) {
    Lanes table = bytes;
    for (int& byte : table) byte = byte >= 0 && byte / kBytes == operand ? byte % kHalf : -1;
    return out.Emit(PSHUFB, {source, out.Repeated(i8, table)});
  };
  const Value first = by_table(a, 0);
  return is_single ? first : out.Emit(PORrr, {first, by_table(b, 1)});
}

Value PermuteQuadwords(const ShuffleWriter& out, Value a, const Lanes& order) {
  return Follows(order, [](int i) { return i; }) ? a : out.Emit(YPERMQ, {a}, Order(order));
}

// If each quadword of the result comes from one half, and each half makes at most two.
Value ThenQuadwords(const ShuffleWriter& out, Value a, Value b, const Lanes& bytes) {
  Lanes order(4, -1);
  Lanes within(kBytes, -1);
  int made[2] = {};
  for (int i = 0; i < kBytes; ++i) {
    if (bytes[i] < 0) continue;
    const int half = HalfOf(bytes[i], kBytes);
    int& place = order[i / kQuadword];
    if (place < 0) place = 2 * half + made[half]++;
    if (made[half] > 2 || place / 2 != half) return {};
    within[place * kQuadword + i % kQuadword] = bytes[i];
  }
  return PermuteQuadwords(out, WithinHalves(out, a, b, within), order);
}

// If each half of the result needs at most two quadwords of each operand.
Value AfterQuadwords(const ShuffleWriter& out, Value a, Value b, Lanes bytes) {
  Lanes orders[2] = {Lanes(4, -1), Lanes(4, -1)};
  for (int i = 0; i < kBytes; ++i) {
    if (bytes[i] < 0) continue;
    Lanes& order = orders[bytes[i] / kBytes];
    const int quadword = bytes[i] % kBytes / kQuadword;
    int place = i / kHalf * 2;
    if (order[place] >= 0 && order[place] != quadword) ++place;
    if (order[place] >= 0 && order[place] != quadword) return {};
    order[place] = quadword;
    bytes[i] += (place - quadword) * kQuadword;
  }
  a = PermuteQuadwords(out, a, orders[0]);
  return WithinHalves(out, a, PermuteQuadwords(out, b, orders[1]), bytes);
}

// Of one operand, with lanes of 32 or 64 bits.
Value Permute(const ShuffleWriter& out, Value a, const Lanes& lanes) {
  if (Follows(lanes, [](int i) { return i; })) return a;
  if (const std::optional<Lanes> common = InEachHalf(lanes))
    return ShuffleHalves(out, a, a, *common);
  if (lanes.size() == 4) return PermuteQuadwords(out, a, lanes);
  return out.Emit(YPERMD, {out.Repeated(i32, lanes), a});
}

// The lanes that come from one operand, by its own numbers.
Lanes From(int operand, Lanes lanes) {
  const int count = static_cast<int>(lanes.size());
  for (int& lane : lanes) lane = lane >= 0 && lane / count == operand ? lane % count : -1;
  return lanes;
}

Value OfLongs(const ShuffleWriter& out, Value a, Value b, const Lanes& lanes) {
  a = Permute(out, a, From(0, lanes));
  b = Permute(out, b, From(1, lanes));
  const Lanes longs = Refined(lanes, 8);
  int64_t takes_b = 0;
  for (int i = 0; i < 8; ++i) takes_b |= longs[i] >= 8 ? int64_t{1} << i : 0;
  return out.Emit(YPBLENDD, {a, b}, takes_b);
}

// Of one operand. Those that leave their half come from a copy with the halves exchanged.
Value OfAnyBytes(const ShuffleWriter& out, Value a, Lanes bytes) {
  for (int i = 0; i < kBytes; ++i) {
    if (bytes[i] >= 0 && bytes[i] / kHalf != i / kHalf) bytes[i] = kBytes + (bytes[i] ^ kHalf);
  }
  return WithinHalves(out, a, PermuteQuadwords(out, a, {2, 3, 0, 1}), bytes);
}

bool StaysInHalves(const Lanes& bytes) {
  return Follows(bytes,
                 [&](int i) { return HalfOf(bytes[i], kBytes) == i / kHalf ? bytes[i] : -1; });
}

}  // namespace

Value ShuffleWide(const ShuffleWriter& out, Value a, Value b, Lanes lanes) {
  const bool is_single = MakeSingle(a, b, lanes);
  if (const std::optional<Lanes> common = InEachHalf(lanes))
    return ShuffleHalves(out, a, b, *common);
  while (lanes.size() > 2) {
    std::optional<Lanes> pairs = Paired(lanes);
    if (!pairs) break;
    lanes = *std::move(pairs);
  }
  if (lanes.size() == 2)
    return out.Emit(YPERM2F128, {a, b}, std::max(lanes[0], 0) | std::max(lanes[1], 0) << 4);
  if (is_single && lanes.size() <= 8) return Permute(out, a, lanes);
  const Lanes bytes = Refined(lanes, kBytes);
  if (lanes.size() <= 8) {
    // Every other lane of both takes two instructions.
    const bool deinterleaves = Follows(lanes, [&](int i) { return 2 * i + (lanes[0] & 1); });
    return deinterleaves ? ThenQuadwords(out, a, b, bytes) : OfLongs(out, a, b, lanes);
  }
  if (StaysInHalves(bytes)) return WithinHalves(out, a, b, bytes);
  if (const Value result = ThenQuadwords(out, a, b, bytes)) return result;
  if (const Value result = AfterQuadwords(out, a, b, bytes)) return result;
  if (is_single) return OfAnyBytes(out, a, bytes);
  Lanes takes_b;
  for (const int byte : bytes) takes_b.push_back(byte >= kBytes ? -1 : 0);
  a = ShuffleWide(out, a, a, From(0, lanes));
  b = ShuffleWide(out, b, b, From(1, lanes));
  return out.Emit(YPBLENDVB, {a, b, out.Repeated(i8, takes_b)});
}

}  // namespace chaindag::x86_64
