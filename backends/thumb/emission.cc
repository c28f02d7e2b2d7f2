// Operands in unified syntax, build attributes, and IT instructions.

#include <algorithm>

#include "absl/strings/match.h"
#include "hooks.h"

namespace chaindag::thumb {
namespace {

// Tags of the ELF build attributes.
constexpr int kStackAlignNeeded = 24;
constexpr int kStackAlignPreserved = 25;
constexpr int kFloatNumberModel = 23;
constexpr int kUnalignedAccess = 34;
constexpr int kHalfFormat = 38;
constexpr int kWideCharSize = 18;
constexpr int kEnumSize = 26;
// Their values.
constexpr int kIeee754 = 3;
constexpr int kIeeeHalf = 1;
constexpr int kSmallestEnums = 1;
constexpr int kWordEnums = 2;

void WriteAttribute(AsmText& out, int tag, int64_t value) {
  out << "\t.eabi_attribute\t" << tag << ", " << value << '\n';
}

void PrintList(AsmText& out, int64_t list) {
  char separator = '{';
  for (int number = 0; number < 16; ++number) {
    if ((list >> number & 1) == 0) continue;
    out << std::exchange(separator, ',');
    if (number < 14) {
      out << 'r' << number;
    } else {
      out << (number == 14 ? "lr" : "pc");
    }
  }
  out << '}';
}

}  // namespace

void Emission::BeginFile(AsmText& out) const {
  SwitchCpu(out << "\t.syntax\tunified\n");
  out << "\t.thumb\n";  // Only here: it pads the current section, which later may hold data.
  WriteAttribute(out, kFloatNumberModel, kIeee754);
  WriteAttribute(out, kHalfFormat, kIeeeHalf);
  WriteAttribute(out, kStackAlignNeeded, 1);
  WriteAttribute(out, kStackAlignPreserved, 1);
  WriteAttribute(out, kUnalignedAccess, unaligned_access_ ? 1 : 0);
}

bool Emission::TakeModuleFlag(AsmText& out, absl::string_view name, int64_t value) const {
  if (name == "wchar_size") {
    WriteAttribute(out, kWideCharSize, value);
  } else if (name == "min_enum_size") {
    WriteAttribute(out, kEnumSize, value == 1 ? kSmallestEnums : kWordEnums);
  } else {
    return false;
  }
  return true;
}

// The assembler would put the literals of `ldr r0, =value` at the section's end, out of reach.
void Emission::EndFunction(AsmText& out, const MachineFunction& function) const {
  const auto has_literal = [](const InlineAsm& block) {
    return absl::StrContains(block.text, '=');
  };
  if (std::ranges::any_of(function.asm_blocks, has_literal)) out << "\t.ltorg\n";
}

void Emission::PrintModified(AsmText& out, const Operand& operand, char modifier) const {
  if (modifier == 'l') PrintList(out, operand.imm);
  if (modifier == 'z') out << (operand.cond() == Cond::kEq ? "z" : "nz");
  for (int64_t pattern = operand.imm; modifier == 't' && pattern > 1; pattern >>= 1)
    out << ((pattern & 1) != 0 ? 'e' : 't');
}

void Emission::PrintSymbol(AsmText& out, const Operand& symbol) const {
  if (symbol.detail > kThreadOffset)
    return out.Fail("a symbol has a variant that this machine lacks");
  (out << symbol.symbol() << (symbol.detail == kThreadOffset ? "(TPOFF)" : "")).Offset(symbol.imm);
}

void Emission::PrintAddress(AsmText& out, uint8_t mode, absl::Span<const Operand> address) const {
  if (mode == frame_addr) {
    out << address[kBase].phys() << ", #" << address[kDisplacement].imm;
    return;
  }
  out << '[' << address[kBase].phys();
  if (!address[kIndex].is_none()) out << ", " << address[kIndex].phys();
  if (address[kIndex].scale() != 1) out << ", lsl #" << int{address[kIndex].detail};
  if (address[kDisplacement].imm != 0) out << ", #" << address[kDisplacement].imm;
  out << ']';
}

bool Emission::PrintAsmOperand(AsmText& out, absl::Span<const Operand> operand, Type /*type*/,
                               char modifier) const {
  if (operand.size() == kAddressOperands) {
    PrintAddress(out, word_addr, operand);
    return modifier == '\0';
  }
  if (operand[0].is_register()) {
    out << (modifier == 'a' ? "[" : "") << operand[0].phys() << (modifier == 'a' ? "]" : "");
    return modifier == '\0' || modifier == 'a';
  }
  if (operand[0].kind == Operand::Kind::kSymbol) {
    PrintSymbol(out, operand[0]);
  } else {
    out << (modifier == '\0' ? "#" : "") << operand[0].imm;
  }
  return modifier == '\0' || modifier == 'a' || modifier == 'c';
}

MachineOpcode Emission::OpenBundle(absl::Span<const Cond> predicates, OperandList& operands) const {
  int64_t pattern = 1;
  for (size_t i = predicates.size(); i-- > 1;)
    pattern = pattern << 1 | (predicates[i] != predicates[0] ? 1 : 0);
  operands = {Operand::Condition(predicates[0]), Operand::Immediate(pattern)};
  return t2IT;
}

}  // namespace chaindag::thumb
