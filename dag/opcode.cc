#include "chaindag/dag/opcode.h"

#include <array>
#include <utility>

namespace chaindag {
namespace {

constexpr std::array<absl::string_view, kNumConds> kCondNames = {
    "eq",    "ne",      "slt",      "sge",        "sle",  "sgt",  "ult",  "uge",  "ule",  "ugt",
    "carry", "nocarry", "overflow", "nooverflow", "foeq", "fune", "fone", "fueq", "folt", "fuge",
    "fole",  "fugt",    "fogt",     "fule",       "foge", "fult", "ford", "funo"};

bool FitsLetter(char letter, Type type) {
  switch (letter) {
    case 'I':
    case 'J':
      return type.is_integer();
    case 'F':
    case 'G':
      return type.is_float();
    case 'T':
    case 'U':
      return type.is_integer() || type.is_float();
    case 'f':
      return type.is_flags();
    default:
      return type.is_none();
  }
}

bool HoldsLane(Type scalar, Type vector) {
  return vector.is_vector() && !scalar.is_vector() && scalar.bits() >= vector.element_bits();
}

bool IsHalfOf(Type half, Type whole) {
  return half.is_vector() && whole == Type::Vector(half.element(), 2 * half.lanes());
}

// What a signature cannot say: how widths compare, and which values are vectors.
bool FitsWidths(Opcode opcode, absl::Span<const Type> types) {
  switch (opcode) {
    case Opcode::kZext:
    case Opcode::kSext:
    case Opcode::kAnyExt:
    case Opcode::kFpExtend:
      return types[0].element_bits() > types[1].element_bits();
    case Opcode::kTrunc:
    case Opcode::kFpRound:
      return types[0].element_bits() < types[1].element_bits();
    case Opcode::kBitcast:
      return types[0].bits() == types[1].bits();
    case Opcode::kExtractLane:
      return HoldsLane(types[0], types[1]) && !types[2].is_vector();
    case Opcode::kInsertLane:
      return HoldsLane(types[2], types[0]) && !types[3].is_vector();
    case Opcode::kSplat:
      return HoldsLane(types[1], types[0]);
    case Opcode::kShlAll:
    case Opcode::kSrlAll:
    case Opcode::kSraAll:
      return types[0].is_vector() && !types[2].is_vector();
    case Opcode::kCompareLanes:
      return types[0].is_vector() && types[0].lanes() == types[2].lanes();
    case Opcode::kBlend:
      return types[0].is_vector() && types[0].lanes() == types[1].lanes();
    case Opcode::kMulAddPairs:
      return types[0].bits() == types[1].bits() && 2 * types[0].lanes() == types[1].lanes();
    case Opcode::kPackS:
    case Opcode::kPackU:
      return types[0].bits() == types[1].bits() && types[0].lanes() == 2 * types[1].lanes();
    case Opcode::kConcat:
      return IsHalfOf(types[1], types[0]);
    case Opcode::kExtractHalf:
      return IsHalfOf(types[0], types[1]) && !types[2].is_vector();
    case Opcode::kSignBits:
      return !types[0].is_vector() && types[1].is_vector() && types[0].bits() >= types[1].lanes();
    case Opcode::kPair:
      return !types[0].is_vector() && types[1] == Type::Integer(types[0].bits() / 2);
    case Opcode::kHalves:
      return !types[0].is_vector() && types[2] == Type::Integer(2 * types[0].bits());
    case Opcode::kVectorZero:
    case Opcode::kSelectLanes:
      return types[0].is_vector();
    default:
      return true;
  }
}

using CondPair = std::pair<Cond, Cond>;

// The other of its pair, or itself if it is in none.
Cond PartnerOf(Cond cond, absl::Span<const CondPair> pairs) {
  for (const auto& [first, second] : pairs) {
    if (cond == first) return second;
    if (cond == second) return first;
  }
  return cond;
}

}  // namespace

std::optional<Opcode> ParseOpcode(absl::string_view name) {
  for (size_t i = 0; i < kNumOpcodes; ++i) {
    if (kOpcodeInfo[i].name == name) return static_cast<Opcode>(i);
  }
  return std::nullopt;
}

bool FitsSignature(Opcode opcode, absl::Span<const Type> types) {
  const OpcodeInfo& info = InfoOf(opcode);
  if (info.is_variadic()) return true;
  if (types.size() + 1 != info.signature.size()) return false;
  const size_t colon = info.results().size();
  const auto type_at = [&](size_t place) { return types[place > colon ? place - 1 : place]; };
  for (size_t place = 0; place < info.signature.size(); ++place) {
    if (place == colon) continue;
    const char letter = info.signature[place];
    if (!FitsLetter(letter, type_at(place))) return false;
    if (type_at(info.signature.find(letter)) != type_at(place)) return false;
  }
  return FitsWidths(opcode, types);
}

Cond OtherSignedness(Cond cond) {
  using enum Cond;
  static constexpr CondPair kTwins[] = {{kSlt, kUlt}, {kSge, kUge}, {kSle, kUle}, {kSgt, kUgt}};
  return PartnerOf(cond, kTwins);
}

Cond Swapped(Cond cond) {
  using enum Cond;
  static constexpr CondPair kMirrors[] = {{kSlt, kSgt},   {kSle, kSge},   {kUlt, kUgt},
                                          {kUle, kUge},   {kFOlt, kFOgt}, {kFOle, kFOge},
                                          {kFUlt, kFUgt}, {kFUle, kFUge}};
  return PartnerOf(cond, kMirrors);
}

absl::string_view NameOf(Cond cond) { return kCondNames[static_cast<size_t>(cond)]; }

std::optional<Cond> ParseCond(absl::string_view name) {
  for (size_t i = 0; i < kNumConds; ++i) {
    if (kCondNames[i] == name) return static_cast<Cond>(i);
  }
  return std::nullopt;
}

}  // namespace chaindag
