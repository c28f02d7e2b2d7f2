// Operands in the GNU assembler's syntax, and the symbols that avr-libc's start-up code and headers
// rely on.

#include <bit>

#include "absl/strings/match.h"
#include "chaindag/emit/code_bytes.h"
#include "hooks.h"

namespace chaindag::avr {
namespace {

char PointerName(PhysReg pair) { return pair == W26 ? 'X' : pair == W28 ? 'Y' : 'Z'; }

}  // namespace

void Emission::BeginFile(AsmText& out) const {
  out << "__tmp_reg__ = 0\n__zero_reg__ = 1\n__SREG__ = 0x3f\n__SP_H__ = 0x3e\n__SP_L__ = 0x3d\n";
  if (device_.has_far_flash) out << "__RAMPZ__ = 0x3b\n";
}

// Each step of start-up is linked only if some object names it.
void Emission::UseSection(AsmText& out, absl::string_view name) const {
  constexpr std::pair<absl::string_view, absl::string_view> kSteps[] = {
      {".data", "__do_copy_data"},
      {".rodata", "__do_copy_data"},
      {".bss", "__do_clear_bss"},
      {".ctors", "__do_global_ctors"},
      {".dtors", "__do_global_dtors"}};
  for (const auto& [section, step] : kSteps) {
    if (absl::StartsWith(name, section)) out << "\t.globl\t" << step << '\n';
  }
}

void Emission::PrintModified(AsmText& out, const Operand& operand, char modifier) const {
  const auto mask = static_cast<uint8_t>(operand.imm);
  switch (modifier) {
    case 'b':  // The bit of a mask that differs from the rest.
      out << (std::has_single_bit(mask) ? std::countr_zero(mask) : std::countr_one(mask));
      return;
    case 'i':
      out << operand.imm - kFirstPort;
      return;
    case 'p':
      out << PointerName(operand.phys());
      return;
    case 'r':
      out << (device_.has_long_jumps ? "" : "r");
      return;
    case 's':  // A jump that is taken when a bit is set is skipped when it is clear.
      out << (IsOneOf(operand.cond(), Cond::kNe, Cond::kSlt) ? 'c' : 's');
      return;
    default:
      EmissionHooks::PrintModified(out, operand, modifier);
  }
}

void Emission::PrintAddress(AsmText& out, uint8_t mode, absl::Span<const Operand> address) const {
  const Operand& displacement = address[kDisplacement];
  if (mode != absolute) {
    out << PointerName(address[kBase].phys()) << '+' << displacement.imm;
  } else if (displacement.kind == Operand::Kind::kSymbol) {
    PrintSymbol(out, displacement);
  } else {
    out << static_cast<uint16_t>(displacement.imm);
  }
}

void Emission::PrintSymbol(AsmText& out, const Operand& symbol) const {
  constexpr std::pair<Variant, absl::string_view> kOperators[] = {
      {kLowByte, "lo8("}, {kHighByte, "hi8("}, {kNegated, "-("}, {kCode, "gs("}};
  if ((symbol.detail & ~(kCode | kNegated)) > kHighByte)
    return out.Fail("a symbol has a variant that this machine lacks");
  for (const auto& [variant, opening] : kOperators) {
    if ((symbol.detail & variant) != 0) out << opening;
  }
  (out << symbol.symbol()).Offset(symbol.imm);
  for (int open = std::popcount(symbol.detail); open > 0; --open) out << ')';
}

bool Emission::PrintAsmOperand(AsmText& out, absl::Span<const Operand> operand, Type /*type*/,
                               char modifier) const {
  Operand first = operand[0];
  if (operand.size() == kAddressOperands) {
    out << PointerName(first.phys());
    return modifier == '\0';
  }
  if (first.kind == Operand::Kind::kSymbol) {
    if (modifier == 'x') first.detail = 0;  // As the target of a call.
    PrintSymbol(out, first);
    return modifier == '\0' || modifier == 'x';
  }
  if (!first.is_register()) {
    out << first.imm - (modifier == 'i' ? kFirstPort : 0);
    return modifier == '\0' || modifier == 'i';
  }
  const PhysReg reg = first.phys();
  if (modifier == 'a') {
    out << PointerName(reg);
    return reg == W26 || reg == W30;
  }
  out << ByteAt(NumberOf(reg) + (modifier == 'B' && IsPair(reg) ? 1 : 0));
  return modifier == '\0' || modifier == 'A' || (modifier == 'B' && IsPair(reg));
}

void Emission::Encode(CodeBytes& out, uint8_t format, absl::Span<const Operand> target) const {
  if (format == FarCall) return out.Add(device_.has_long_jumps ? op_call : op_rcall, target);
  out.Add(device_.has_long_jumps ? op_jmp : op_rjmp, target);
}

}  // namespace chaindag::avr
