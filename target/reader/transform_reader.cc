// Reads a transform, such as `negated` or `ConstantBits<12, 20>`.

#include <utility>

#include "absl/strings/str_cat.h"
#include "records.h"

namespace chaindag {
namespace {

using Kind = OperandTransform::Kind;

constexpr std::pair<llvm::StringLiteral, Kind> kReadyMade[] = {
    {"negated", Kind::kNegated},
    {"inverted", Kind::kInverted},
    {"trailing_zeros", Kind::kTrailingZeros},
    {"set_bits", Kind::kSetBits},
    {"leading_zeros", Kind::kLeadingZeros}};

bool Takes(Kind transform, OperandDesc::Kind operand) {
  using enum OperandDesc::Kind;
  if (transform == Kind::kOffset)
    return operand == kImmediate || operand == kSymbol || operand == kAddress;
  return operand == (transform == Kind::kVariant ? kSymbol : kImmediate);
}

}  // namespace

OperandTransform ReadTransform(Records& records, const Record* owner, const Record* op,
                               OperandDesc::Kind operand) {
  const auto number = [&](llvm::StringRef field, int64_t least, int64_t greatest) {
    const int64_t value = records.Int(op, field);
    if (value < least || value > greatest)
      records.Fail(owner, absl::StrCat("a transform's ", View(field), " must be from ", least,
                                       " to ", greatest));
    return static_cast<int32_t>(value);
  };
  OperandTransform transform;
  for (const auto& [name, kind] : kReadyMade) {
    if (op->getName() == name) transform.kind = kind;
  }
  if (op->isSubClassOf("ConstantBits")) {
    transform = {.kind = Kind::kBits,
                 .shift = static_cast<uint8_t>(number("Shift", 0, 63)),
                 .width = static_cast<uint8_t>(number("Width", 1, 64)),
                 .is_signed = records.Bit(op, "IsSigned"),
                 .value = number("Bias", INT32_MIN, INT32_MAX)};
  } else if (op->isSubClassOf("WithOffset")) {
    transform = {.kind = Kind::kOffset, .value = number("Offset", INT32_MIN, INT32_MAX)};
  } else if (op->isSubClassOf("WithVariant")) {
    transform = {.kind = Kind::kVariant, .value = number("Variant", 0, UINT8_MAX)};
  }
  if (transform.kind == Kind::kNone || !Takes(transform.kind, operand)) {
    records.Fail(owner, absl::StrCat(op->isAnonymous() ? "the operator" : View(op->getName()),
                                     " is no instruction, or transform of this kind of operand"));
  }
  return transform;
}

}  // namespace chaindag
