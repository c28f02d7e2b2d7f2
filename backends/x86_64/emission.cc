// Operands in AT&T syntax, and the marks of control-flow enforcement (CET).

#include "hooks.h"
#include "llvm/BinaryFormat/ELF.h"

namespace chaindag::x86_64 {
namespace {

bool PrintAsmRegister(AsmText& out, PhysReg reg, Type type, char modifier) {
  if (modifier == 'c' || modifier == 'P') modifier = '\0';  // They only drop a constant's $.
  const RegisterDesc& desc = Tables().registers[static_cast<size_t>(reg)];
  if (desc.sub_registers[sub_8] == PhysReg::kNone) {
    out << reg;
    return modifier == '\0' || modifier == 'x';
  }
  if (modifier == 'h') {
    out << '%' << desc.asm_name[2] << 'h';
    return reg == RAX || reg == RBX || reg == RCX || reg == RDX;
  }
  if (modifier == 'a') {
    out << '(' << reg << ')';
    return true;
  }
  if (modifier == '\0')
    modifier = type.bits() <= 8 ? 'b' : type.bits() <= 16 ? 'w' : type.bits() <= 32 ? 'k' : 'q';
  out << desc.sub_registers[modifier == 'b'   ? sub_8
                            : modifier == 'w' ? sub_16
                            : modifier == 'k' ? sub_32
                                              : 0];
  return absl::string_view("bwkq").find(modifier) != absl::string_view::npos;
}

}  // namespace

std::optional<GnuProperty> Emission::PropertyFor(ControlFlowProtection protection) const {
  GnuProperty property = {llvm::ELF::GNU_PROPERTY_X86_FEATURE_1_AND};
  if (protection.branches) property.bits |= llvm::ELF::GNU_PROPERTY_X86_FEATURE_1_IBT;
  if (protection.returns) property.bits |= llvm::ELF::GNU_PROPERTY_X86_FEATURE_1_SHSTK;
  return property;
}

MachineOpcode Emission::UncheckedForm(MachineOpcode branch) const {
  switch (branch) {
    case JMPr:
      return JMPr_notrack;
    case JMPm:
      return JMPm_notrack;
    case CALLr:
      return CALLr_notrack;
    case CALLm:
      return CALLm_notrack;
    default:
      return branch;
  }
}

void Emission::PrintSymbol(AsmText& out, const Operand& symbol) const {
  static constexpr absl::string_view kSuffixes[] = {"", "@GOTPCREL", "@GOTTPOFF", "@TPOFF",
                                                    "@TLSGD"};
  if (symbol.detail > kTlsDescriptor)
    return out.Fail("a symbol has a variant that this machine lacks");
  (out << symbol.symbol() << kSuffixes[symbol.detail]).Offset(symbol.imm);
}

void Emission::PrintAddress(AsmText& out, uint8_t /*mode*/,
                            absl::Span<const Operand> address) const {
  const Operand& base = address[kBase];
  const Operand& index = address[kIndex];
  const Operand& displacement = address[kDisplacement];
  const bool has_registers = !base.is_none() || !index.is_none();
  if (displacement.kind == Operand::Kind::kSymbol) {
    PrintSymbol(out, displacement);
    if (!has_registers) out << "(%rip)";
  } else if (displacement.imm != 0 || !has_registers) {
    out << displacement.imm;
  }
  if (!has_registers) return;
  out << '(';
  if (!base.is_none()) out << base.phys();
  if (!index.is_none()) out << ',' << index.phys();
  if (!index.is_none() && index.scale() != 1) out << ',' << index.scale();
  out << ')';
}

bool Emission::PrintAsmOperand(AsmText& out, absl::Span<const Operand> operand, Type type,
                               char modifier) const {
  const auto is_one_of = [&](absl::string_view letters) {
    return letters.find(modifier) != absl::string_view::npos;
  };
  // Those that choose a part of a register mean nothing for other operands.
  const bool is_plain = modifier == '\0' || is_one_of("bhwkqx");
  if (operand.size() == kAddressOperands) {
    if (modifier == 'H') out << 8;
    PrintAddress(out, addr, operand);
    return is_plain || is_one_of("HP");
  }
  if (operand[0].is_register()) return PrintAsmRegister(out, operand[0].phys(), type, modifier);
  if (is_plain) out << '$';
  if (operand[0].kind == Operand::Kind::kSymbol) {
    PrintSymbol(out, operand[0]);
    if (modifier == 'a') out << "(%rip)";
    return is_plain || is_one_of("acP");
  }
  out << (modifier == 'n' ? static_cast<int64_t>(-static_cast<uint64_t>(operand[0].imm))
                          : operand[0].imm);
  return is_plain || is_one_of("acnP");
}

}  // namespace chaindag::x86_64
