// Operands in the GNU assembler's syntax, and the attributes by which a linker checks objects.

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "hooks.h"

namespace chaindag::riscv {

void Emission::BeginFile(AsmText& out) const {
  out << "\t.attribute\tstack_align, " << processor_.stack_align << '\n';
  (out << "\t.attribute\tarch, ").Quoted(processor_.isa) << '\n';
  out << "\t.option\t" << (processor_.position_independent ? "pic\n" : "nopic\n");
  out << "\t.option\t" << (processor_.lets_linker_relax ? "relax\n" : "norelax\n");
}

void Emission::SwitchCpu(AsmText& out) const {
  out << "\t.option\tarch, " << processor_.isa << '\n';
  out << "\t.option\t" << (processor_.lets_linker_relax ? "relax\n" : "norelax\n");
}

// LLVM's `call` takes no quotes, which a dollar within a name, as in a lambda's, can do without.
void Emission::PrintSymbol(AsmText& out, const Operand& symbol) const {
  const Symbol& named = out.module()[symbol.symbol()];
  const std::string& name = named.name;
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("_$.", c); };
  const bool starts_plain = absl::ascii_isalpha(name[0]) || name[0] == '_';
  if (!absl::StrContains(name, '$') || named.linkage == Symbol::Linkage::kPrivate ||
      !starts_plain || !std::ranges::all_of(name, plain))
    return EmissionHooks::PrintSymbol(out, symbol);
  out.Mention(symbol.symbol());
  (out << name).Offset(symbol.imm);
}

void Emission::PrintAddress(AsmText& out, uint8_t mode, absl::Span<const Operand> address) const {
  if (mode == global) return PrintSymbol(out, address[kDisplacement]);
  const PhysReg base = address[kBase].is_none() ? X0 : address[kBase].phys();
  if (mode == in_frame) {
    out << base << ", " << address[kDisplacement].imm;
  } else {
    out << address[kDisplacement].imm << '(' << base << ')';
  }
}

bool Emission::PrintAsmOperand(AsmText& out, absl::Span<const Operand> operand, Type /*type*/,
                               char modifier) const {
  const Operand& first = operand[0];
  if (operand.size() == kAddressOperands) {
    PrintAddress(out, addr, operand);
    return modifier == '\0';
  }
  if (modifier == 'i') {  // The suffix of a mnemonic that takes an immediate.
    if (!first.is_register()) out << 'i';
  } else if (first.is_register()) {
    modifier == 'N' ? out << NumberOf(first.phys()) : out << first.phys();
  } else if (first.kind == Operand::Kind::kSymbol) {
    PrintSymbol(out, first);
  } else {
    modifier == 'z' && first.imm == 0 ? out << X0 : out << first.imm;
  }
  return absl::string_view("\0cizN", 5).find(modifier) != absl::string_view::npos;
}

}  // namespace chaindag::riscv
