// Finds bits that an instruction assigns twice, and bytes that would be two instructions.

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "encodings/stages.h"
#include "llvm/Support/Regex.h"
#include "operand_checks.h"
#include "records.h"

namespace chaindag {
namespace {

// What stands between the braces of the record whose text starts here, without comments and
// strings. Empty if it has no body.
std::string BodyAt(llvm::StringRef text) {
  std::string body;
  int brackets = 0;
  for (int braces = 0; !text.empty();) {
    if (text.consume_front("//")) {
      text = text.split('\n').second;
    } else if (text.consume_front("/*")) {
      text = text.split("*/").second;
    } else if (text.consume_front("\"")) {
      while (!text.empty() && !text.consume_front("\""))
        text = text.substr(text[0] == '\\' ? 2 : 1);
    } else {
      const char c = text[0];
      text = text.drop_front();
      brackets += c == '<' ? 1 : c == '>' ? -1 : 0;
      if (brackets > 0) continue;
      braces += c == '{' ? 1 : c == '}' ? -1 : 0;
      if (braces > 0) body += c;
      if (braces <= 0 && (c == '}' || c == ';')) break;
    }
  }
  return body;
}

// The bits that "7-4, 0" names.
uint64_t BitsIn(llvm::StringRef ranges) {
  uint64_t bits = 0;
  while (!ranges.empty()) {
    unsigned first = 0;
    ranges = ranges.ltrim(" ,");
    if (ranges.consumeInteger(10, first)) break;
    unsigned last = first;
    if (ranges.ltrim().starts_with("-") || ranges.ltrim().starts_with(".")) {
      ranges = ranges.ltrim(" -.");
      ranges.consumeInteger(10, last);
    }
    bits |= MaskOf(std::max(first, last) + 1) & ~MaskOf(std::min(first, last));
  }
  return bits;
}

// The bytes that one instruction can be, with the first in the lowest or the highest bits as the
// machine has it.
struct Shape {
  // A field that cannot take every value.
  struct Choice {
    uint64_t mask = 0;
    std::vector<uint64_t> values;
  };

  uint64_t mask = 0;
  uint64_t bits = 0;
  std::vector<Choice> choices;

  // Whether some of its bytes agree with all that the other says.
  bool Meets(const Shape& other) const {
    return std::ranges::all_of(choices, [&](const Choice& choice) {
      return std::ranges::any_of(choice.values,
                                 [&](uint64_t value) { return other.Admits(value, choice.mask); });
    });
  }
  bool Admits(uint64_t value, uint64_t known) const {
    if (((value ^ bits) & mask & known) != 0) return false;
    return std::ranges::all_of(choices, [&](const Choice& choice) {
      return std::ranges::any_of(
          choice.values, [&](uint64_t own) { return ((value ^ own) & choice.mask & known) == 0; });
    });
  }
};

// Empty if it can be any.
std::vector<int32_t> NumbersOf(const TargetTables& tables, const InstrDesc& desc,
                               const FieldDesc& field) {
  std::vector<int32_t> numbers;
  if (field.kind == FieldDesc::Kind::kCondition || field.kind == FieldDesc::Kind::kInverse)
    numbers.assign(tables.condition_encodings.begin(), tables.condition_encodings.end());
  const auto* operand = std::ranges::find(desc.operands, field.position, &OperandDesc::position);
  if (field.kind == FieldDesc::Kind::kRegister && operand != desc.operands.end() &&
      IsRegister(operand->kind)) {
    for (const PhysReg whole : RegistersOf(tables, *operand)) {
      const PhysReg reg = tables.registers[static_cast<size_t>(whole)].sub_registers[field.view];
      numbers.push_back(tables.registers[static_cast<size_t>(reg)].encoding);
    }
  }
  std::erase(numbers, kNoEncoding);
  return numbers;
}

Shape ShapeOf(const TargetTables& tables, const InstrDesc& desc, const EncodingDesc& encoding) {
  const unsigned shift = tables.properties.big_endian ? 64 - 8 * encoding.size : 0;
  Shape shape = {encoding.mask << shift, encoding.bits << shift};
  for (const FieldDesc& field : encoding.fields) {
    if (field.kind == FieldDesc::Kind::kConstant) {
      const uint64_t zeros = field.min >= 0 ? ~MaskOf(std::bit_width<uint64_t>(field.max)) : 0;
      shape.mask |= Scatter(field.runs, field.mask | zeros) << shift;
      shape.bits |= Scatter(field.runs, field.match) << shift;
    }
    Shape::Choice choice = {.mask = Scatter(field.runs, ~uint64_t{0}) << shift};
    for (const int32_t number : NumbersOf(tables, desc, field))
      choice.values.push_back(Scatter(field.runs, number) << shift);
    if (!choice.values.empty()) shape.choices.push_back(std::move(choice));
  }
  return shape;
}

// A jump and a tail call, say, are one instruction to the machine. And a longer one that is never
// printed is only a sequence for others to be encoded as.
bool AreOneInstruction(const InstrDesc& a, const EncodingDesc& of_a, const InstrDesc& b,
                       const EncodingDesc& of_b) {
  if (of_a.size != of_b.size) return (of_a.size > of_b.size ? a : b).assembly.empty();
  return of_a.mask == of_b.mask && of_a.bits == of_b.bits &&
         std::ranges::equal(a.assembly, b.assembly, {}, &AsmPiece::text, &AsmPiece::text);
}

}  // namespace

void CheckAssignedOnce(Records& records, const Record* record) {
  const llvm::Regex assignment(R"(let[[:space:]]+Inst[[:space:]]*\{([-0-9,. ]+)\})");
  const std::string body = BodyAt(record->getLoc().front().getPointer());
  uint64_t assigned = 0;
  llvm::SmallVector<llvm::StringRef> parts;
  for (llvm::StringRef rest = body; assignment.match(rest, &parts);
       rest = rest.drop_front(parts[0].end() - rest.begin())) {
    const uint64_t bits = BitsIn(parts[1]);
    if ((assigned & bits) != 0) {
      return records.Fail(
          record, absl::StrCat("Inst{", View(parts[1]), "} overlaps an earlier assignment, at bit ",
                               std::countr_zero(assigned & bits)));
    }
    assigned |= bits;
  }
}

void CheckDistinct(Records& records, absl::Span<const InstrDesc> instructions,
                   absl::Span<const EncodingDesc> encodings) {
  const RecordList all = records.All("Instr");
  std::vector<Shape> shapes(instructions.size());
  for (size_t later = 0; later < instructions.size(); ++later) {
    if (encodings[later].size == 0) continue;
    const Shape& b = shapes[later] =
        ShapeOf(records.tables(), instructions[later], encodings[later]);
    for (size_t earlier = 0; earlier < later; ++earlier) {
      const Shape& a = shapes[earlier];
      if (encodings[earlier].size == 0 || ((a.bits ^ b.bits) & a.mask & b.mask) != 0 ||
          !a.Meets(b) || !b.Meets(a) ||
          AreOneInstruction(instructions[earlier], encodings[earlier], instructions[later],
                            encodings[later]))
        continue;
      records.Report(all[later],
                     absl::StrCat("its bits can also be ", instructions[earlier].name, " (",
                                  records.Place(all[earlier]),
                                  "); if it is a form of that, give it an EncodedAs instead"));
      break;
    }
  }
}

}  // namespace chaindag
