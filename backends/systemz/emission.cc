// Operands in the GNU assembler's syntax.

#include "chaindag/emit/code_bytes.h"
#include "hooks.h"

namespace chaindag::systemz {
namespace {

const RegisterDesc& DescOf(PhysReg reg) { return Tables().registers[static_cast<size_t>(reg)]; }

void PrintAsVector(AsmText& out, PhysReg reg) { out << "%v" << DescOf(reg).asm_name.substr(2); }

}  // namespace

// A module whose interface holds vectors tells the linker that it passes them in vector registers.
bool Emission::TakeModuleFlag(AsmText& out, absl::string_view name, int64_t value) const {
  constexpr int kVectorAbiTag = 8;
  constexpr int kHardwareVectors = 2;
  if (name != "s390x-visible-vector-ABI") return false;
  if (value != 0) out << "\t.gnu_attribute\t" << kVectorAbiTag << ", " << kHardwareVectors << '\n';
  return true;
}

void Emission::PrintModified(AsmText& out, const Operand& operand, char modifier) const {
  const auto bits = static_cast<uint64_t>(operand.imm);
  switch (modifier) {
    case 'v':
      return PrintAsVector(out, operand.phys());
    case 'V':
      return PrintAsVector(out, DescOf(operand.phys()).sub_registers[low]);
    case 'r':
      out << operand.phys();
      return;
    case 'b':
      out << (bits & 0xff);
      return;
    case 'H':
      out << (operand.imm >> 32);
      return;
    case 'W':
      out << (bits >> 16 & 0xffff);
      return;
    default:
      out << (modifier == 'h' ? bits >> 32 : bits & 0xffffffff);
  }
}

void Emission::PrintSymbol(AsmText& out, const Operand& symbol) const {
  // With @GOTENT, LLVM's assembler would put a local symbol's section in its place.
  static constexpr absl::string_view kSuffixes[] = {"", "@GOT", "@INDNTPOFF", "@NTPOFF", "@TLSGD"};
  if (symbol.detail > kTlsDescriptor)
    return out.Fail("a symbol has a variant that this machine lacks");
  (out << symbol.symbol() << kSuffixes[symbol.detail]).Offset(symbol.imm);
}

void Emission::PrintAddress(AsmText& out, uint8_t mode, absl::Span<const Operand> address) const {
  if (address[kDisplacement].kind == Operand::Kind::kSymbol)
    return PrintSymbol(out, address[kDisplacement]);
  out << address[kDisplacement].imm;
  if (address[kBase].is_none() || mode == block12) return;
  out << '(';
  if (!address[kIndex].is_none()) out << address[kIndex].phys() << ',';
  out << address[kBase].phys() << ')';
}

bool Emission::PrintAsmOperand(AsmText& out, absl::Span<const Operand> operand, Type type,
                               char modifier) const {
  if (operand.size() == kAddressOperands) {
    if (modifier == 'R') {
      out << operand[kBase].phys();
    } else if (modifier == 'O') {
      out << operand[kDisplacement].imm;
    } else if (modifier != 'A') {  // An alignment hint, which may be left out.
      PrintAddress(out, bd12, operand);
    }
    return modifier == '\0' || modifier == 'R' || modifier == 'O' || modifier == 'A';
  }
  if (operand[0].is_register()) {
    const bool is_float = operand[0].phys() >= F0 && operand[0].phys() <= F15;
    if (is_float && type.is_vector()) {
      PrintAsVector(out, operand[0].phys());
    } else {
      out << operand[0].phys();
    }
    return modifier == '\0';
  }
  if (operand[0].kind == Operand::Kind::kSymbol) {
    PrintSymbol(out, operand[0]);
    return modifier == '\0' || modifier == 'c';
  }
  out << (modifier == 'n' ? static_cast<int64_t>(-static_cast<uint64_t>(operand[0].imm))
                          : operand[0].imm);
  return modifier == '\0' || modifier == 'c' || modifier == 'n';
}

// The one Format is LarlWithOffset.
void Emission::Encode(CodeBytes& out, uint8_t /*format*/,
                      absl::Span<const Operand> arguments) const {
  Operand sum = arguments[1];
  sum.imm += arguments[2].imm;
  out.Add(LARL, {arguments[0], sum});
}

}  // namespace chaindag::systemz
