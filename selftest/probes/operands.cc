#include "probes/operands.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

namespace chaindag::selftest {
namespace {

using enum Opcode;

// With no more constants than this, each gets a round. Otherwise only so many do.
constexpr size_t kFewConstants = 16;
constexpr size_t kConstantRounds = 6;
constexpr size_t kAddressRounds = 3;
// A multiple of the size of any access, so that an index keeps an address aligned.
constexpr int64_t kIndexValue = kWidestValue;

// The least and the greatest constant that the builder can put there.
std::pair<int64_t, int64_t> RangeFor(const Use& use) {
  const int64_t bits = use.type.element_bits();
  switch (use.opcode) {
    case kShl:
    case kSrl:
    case kSra:
    case kRotl:
    case kRotr:
    case kShlAll:
    case kSrlAll:
    case kSraAll:
    case kSextInReg:
      if (use.operand == 1) return {1, bits - 1};
      break;
    case kExtractLane:
    case kInsertLane:
      if (use.operand + 1 == InfoOf(use.opcode).operands().size()) return {0, use.type.lanes() - 1};
      break;
    case kBlockCopy:
    case kBlockClear:
      return {1, kBlockBytes};
    default:
      break;
  }
  return {INT64_MIN, INT64_MAX};
}

// Numbers of all the shapes that instructions are known to take.
std::vector<uint64_t> Candidates(int64_t least, int64_t greatest, unsigned bits, Chooser& chooser) {
  std::vector<uint64_t> numbers = {static_cast<uint64_t>(least), static_cast<uint64_t>(greatest)};
  const uint64_t span = numbers[1] - numbers[0];
  for (uint64_t i = 0; i <= kFewConstants; ++i) numbers.push_back(numbers[0] + i);
  for (unsigned shift = 0; shift < bits; ++shift) {
    const uint64_t bit = uint64_t{1} << shift;
    const uint64_t random = chooser.Random();
    const uint64_t run = LowBits(1 + random % (bits - shift)) << shift;
    const uint64_t byte = random >> 56;
    for (const uint64_t shape : {bit, bit - 1, run, byte << shift, byte * 0x0101010101010101})
      numbers.insert(numbers.end(), {shape, ~shape, -shape});
    numbers.push_back(numbers[0] + (span == UINT64_MAX ? random : random % (span + 1)));
  }
  return numbers;
}

struct AddressForm {
  bool has_base = true;
  bool has_index = false;
  bool has_symbol = false;
  uint8_t shift = 0;
  int64_t offset = 0;
};

bool IsLegal(const Scaffold& scaffold, uint8_t mode, const Area& area, const AddressForm& form) {
  const SelectionHooks& hooks = scaffold.subject().backend.selection();
  const unsigned parts =
      (form.has_index ? Address::kIndex : 0U) | (form.has_symbol ? Address::kSymbol : 0U) |
      (form.shift != 0 ? Address::kScale : 0U) | (form.offset != 0 ? Address::kOffset : 0U);
  const Address address = {
      .base = form.has_base ? ValueId(1) : ValueId(),
      .index = form.has_index ? ValueId(2) : ValueId(),
      .shift = form.shift,
      .symbol = form.has_symbol ? scaffold.dag().module().Find(area.name) : SymbolId(),
      .symbol_align = kWidestValue,
      .offset = form.offset};
  return (parts & ~hooks.AddressParts(mode)) == 0 && hooks.IsLegalAddress(mode, address);
}

std::vector<AddressForm> LegalForms(const Scaffold& scaffold, uint8_t mode, const Area& area,
                                    int64_t step) {
  std::vector<AddressForm> forms = {{},
                                    {.offset = step},
                                    {.has_index = true},
                                    {.has_index = true, .offset = step},
                                    {.has_base = false, .has_symbol = true},
                                    {.has_symbol = true}};
  for (uint8_t shift = 1; 1U << shift <= scaffold.target().max_scale(); ++shift)
    forms.push_back({.has_index = true, .shift = shift});
  std::erase_if(forms,
                [&](const AddressForm& form) { return !IsLegal(scaffold, mode, area, form); });

  // The furthest offsets in each direction lie at a power of two, or just short of one.
  const unsigned bits = std::min(scaffold.target().pointer_type().bits() - 1, 32U);
  for (const int64_t sign : {1, -1}) {
    AddressForm furthest;
    for (unsigned bit = std::bit_width<uint64_t>(step); bit < bits; ++bit) {
      for (const int64_t short_by : {2 * step, step, int64_t{0}}) {
        const AddressForm form = {.offset = sign * ((int64_t{1} << bit) - short_by)};
        if (IsLegal(scaffold, mode, area, form)) furthest = form;
      }
    }
    if (furthest.offset != 0) forms.push_back(furthest);
  }
  return forms;
}

}  // namespace

bool Use::IsAddress() const {
  if (!IsMemory(opcode)) return false;
  return opcode == kBlockCopy ? operand < 2 : operand == (IsLikeStore(opcode) ? 1 : 0);
}

bool Accepts(const Subject& subject, const MatchStep& immediate, int64_t value) {
  return immediate.min <= value && value <= immediate.max &&
         (value & immediate.mask) == immediate.match &&
         (immediate.index == 0 || subject.backend.selection().HasShape(immediate.index, value));
}

std::optional<int64_t> ChooseConstant(const Subject& subject, const MatchStep& immediate,
                                      const Use& use, Chooser& chooser) {
  if (immediate.min == immediate.max) return immediate.min;
  const unsigned bits = immediate.type.bits();
  const auto largest = static_cast<int64_t>(LowBits(bits - 1));
  const int64_t least = std::max({RangeFor(use).first, immediate.min, ~largest});
  const int64_t greatest = std::min({RangeFor(use).second, immediate.max, largest});
  std::vector<int64_t> values;
  for (const uint64_t number : Candidates(least, greatest, bits, chooser)) {
    const int64_t value = SignExtend((number & ~immediate.mask) | immediate.match, bits);
    if (least <= value && value <= greatest && Accepts(subject, immediate, value))
      values.push_back(value);
  }
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  if (values.empty()) return std::nullopt;
  if (values.size() <= kFewConstants) return chooser.From(values);

  // Peepholes tend to have forms of their own for 1 and -1.
  std::vector<int64_t> first = {values.back(), values.front()};
  for (const int64_t unit : {1, -1}) {
    if (std::ranges::binary_search(values, unit)) first.push_back(unit);
  }
  while (first.size() < kConstantRounds) first.push_back(values[chooser.Random() % values.size()]);
  values.insert(values.begin(), first.begin(), first.end());
  return chooser.From(values, kConstantRounds);
}

ValueId AddressInMode(Scaffold& scaffold, uint8_t mode, const Area& area, int64_t address,
                      uint32_t bytes, Chooser& chooser) {
  const std::vector<AddressForm> forms = LegalForms(scaffold, mode, area, std::bit_ceil(bytes));
  if (forms.empty()) return scaffold.Pointer(area, address);
  // All patterns of a mode share the code for its forms, so each tries only a few of them.
  chooser.Pick(forms.size(), kAddressRounds);
  const AddressForm form = forms[chooser.Random() % forms.size()];

  const Type type = scaffold.target().pointer_type();
  const auto add = [&](ValueId a, ValueId b) { return scaffold.Node(kAdd, type, {a, b}); };
  if (form.has_symbol) {
    if (!form.has_base) return scaffold.AddressOf(area, address);
    return add(scaffold.Input(type, kIndexValue), scaffold.AddressOf(area, address - kIndexValue));
  }
  const int64_t indexed = form.has_index ? kIndexValue << form.shift : 0;
  ValueId sum = scaffold.Pointer(area, address - indexed - form.offset);
  if (form.has_index) {
    const ValueId index = scaffold.Input(type, kIndexValue);
    const ValueId shift = scaffold.dag().Constant(type, form.shift);
    sum = add(sum, form.shift != 0 ? scaffold.Node(kShl, type, {index, shift}) : index);
  }
  return form.offset != 0 ? add(sum, scaffold.dag().Constant(type, form.offset)) : sum;
}

ValueId AddressArithmetic(Scaffold& scaffold, Opcode root, Type type, Chooser& chooser) {
  const auto with = [&](Opcode opcode, ValueId value, int64_t constant) {
    return scaffold.Node(opcode, type, {value, scaffold.dag().Constant(type, constant)});
  };
  const unsigned shifts = std::bit_width(scaffold.target().max_scale());
  const auto shift = static_cast<int64_t>(chooser.Pick(shifts));
  const int64_t offset = SignExtend(chooser.Random(), 2 + chooser.Random() % (type.bits() / 2));
  const ValueId index = scaffold.Input(type);
  if (root == kMul) return with(kMul, index, (int64_t{1} << shift) + 1);
  if (root != kAdd) return with(root, with(kAdd, index, offset), shift);
  const ValueId scaled = shift != 0 ? with(kShl, index, shift) : index;
  const ValueId sum = scaffold.Node(kAdd, type, {scaffold.Input(type), scaled});
  return chooser.Pick(2) == 0 ? with(kAdd, sum, offset) : sum;
}

}  // namespace chaindag::selftest
