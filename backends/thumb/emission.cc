// Operands in unified syntax, build attributes, and IT instructions.

#include <algorithm>
#include <bit>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "hooks.h"

namespace chaindag::thumb {
namespace {

// Tags of the ELF build attributes.
constexpr int kStackAlignNeeded = 24;
constexpr int kStackAlignPreserved = 25;
constexpr int kFloatNumberModel = 23;
constexpr int kUnalignedAccess = 34;
constexpr int kFloatPrecision = 27;
constexpr int kFloatArguments = 28;
constexpr int kDspExtension = 46;
constexpr int kHalfFormat = 38;
constexpr int kWideCharSize = 18;
constexpr int kEnumSize = 26;
// Their values.
constexpr int kIeee754 = 3;
constexpr int kSingleOnly = 1;
constexpr int kInFloatRegisters = 1;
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

// A part of a constant or of an address: 'w' and 'h' are its halves, and 'A' to 'D' its bytes.
void PrintPart(AsmText& out, const Operand& operand, char part) {
  struct Part {
    char letter;
    absl::string_view name;
    int shift;
    uint32_t mask;
  };
  constexpr Part kParts[] = {{'w', ":lower16:", 0, 0xffff}, {'h', ":upper16:", 16, 0xffff},
                             {'A', ":lower0_7:", 0, 0xff},  {'B', ":lower8_15:", 8, 0xff},
                             {'C', ":upper0_7:", 16, 0xff}, {'D', ":upper8_15:", 24, 0xff}};
  const Part* found = std::ranges::find(kParts, part, &Part::letter);
  if (found == std::end(kParts)) return;
  if (operand.kind == Operand::Kind::kSymbol) {
    (out << found->name << operand.symbol()).Offset(operand.imm);
  } else {
    out << (operand.imm >> found->shift & found->mask);
  }
}

}  // namespace

void Emission::BeginFile(AsmText& out) const {
  SwitchCpu(out << "\t.syntax\tunified\n");
  out << "\t.thumb\n";  // Only here: it pads the current section, which later may hold data.
  WriteAttribute(out, kFloatNumberModel, kIeee754);
  WriteAttribute(out, kHalfFormat, kIeeeHalf);
  WriteAttribute(out, kStackAlignNeeded, 1);
  WriteAttribute(out, kStackAlignPreserved, 1);
  WriteAttribute(out, kUnalignedAccess, processor_.has_unaligned_access ? 1 : 0);
  if (processor_.has_fpu() && processor_.fpu != Fpu::kV5Double)
    WriteAttribute(out, kFloatPrecision, kSingleOnly);
  if (processor_.is_hard_float) WriteAttribute(out, kFloatArguments, kInFloatRegisters);
  if (processor_.is_v8 && processor_.has_dsp) WriteAttribute(out, kDspExtension, 1);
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
  if (modifier == 'd')
    out << (operand.imm == 1 ? "{d8}" : absl::StrFormat("{d8-d%d}", operand.imm + 7));
  if (modifier == 'f')
    out << absl::StrFormat("%e", std::bit_cast<float>(static_cast<uint32_t>(operand.imm)));
  PrintPart(out, operand, modifier);
  if (modifier == 'z') out << (operand.cond() == Cond::kEq ? "z" : "nz");
  for (int64_t pattern = operand.imm; modifier == 't' && pattern > 1; pattern >>= 1)
    out << ((pattern & 1) != 0 ? 'e' : 't');
}

void Emission::PrintSymbol(AsmText& out, const Operand& symbol) const {
  constexpr absl::string_view kSuffixes[] = {"", "(TPOFF)", "(target2)"};
  if (symbol.detail >= std::size(kSuffixes))
    return out.Fail("a symbol has a variant that this machine lacks");
  (out << symbol.symbol() << kSuffixes[symbol.detail]).Offset(symbol.imm);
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
    modifier == 'm' ? void(out << operand[kBase].phys()) : PrintAddress(out, word_addr, operand);
    return modifier == '\0' || modifier == 'm';
  }
  if (operand[0].is_register()) {
    out << (modifier == 'a' ? "[" : "") << operand[0].phys() << (modifier == 'a' ? "]" : "");
    return modifier == '\0' || modifier == 'a' || (modifier == 'P' && operand[0].phys() >= S0);
  }
  if (operand[0].kind == Operand::Kind::kSymbol) {
    PrintSymbol(out, operand[0]);
  } else if (modifier == 'B' || modifier == 'L') {
    out << (modifier == 'B' ? ~operand[0].imm : operand[0].imm & 0xffff);
    return true;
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
