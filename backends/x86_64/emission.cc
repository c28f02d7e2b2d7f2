// Operands in AT&T syntax, and the marks of control-flow enforcement (CET).

#include "hooks.h"
#include "llvm/BinaryFormat/ELF.h"

namespace chaindag::x86_64 {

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

}  // namespace chaindag::x86_64
