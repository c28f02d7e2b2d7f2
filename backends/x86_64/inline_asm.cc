// Inline assembly: its constraints, its names for registers, and its operands in either syntax.
//
// A statement in Intel syntax goes between two directives. An operand is printed knowing only its
// modifier, so each modifier is replaced with one that also stands for that syntax:
//
//     ${:inteldialect}add ${0:k}, $1      =>      .intel_syntax noprefix
//                                                 add ${0:4}, ${1:0}
//                                                 .att_syntax

#include <algorithm>
#include <optional>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "hooks.h"

namespace chaindag::x86_64 {
namespace {

// Each modifier, starting with none, and below it the one for Intel syntax, which GCC does not use.
constexpr absl::string_view kModifiers("\0bhwkqxtgacnHP", 14);
constexpr absl::string_view kIntelModifiers = "0123456789+-*/";
static_assert(kModifiers.size() == kIntelModifiers.size());

bool IsOneOf(char modifier, absl::string_view letters) {
  return absl::StrContains(letters, modifier);
}

// `reference` is "0" or "0:k". Anything else stays as it is, such as ":uid" or a label's "0:l".
std::string IntelReference(absl::string_view reference) {
  const size_t digits = std::min(reference.find_first_not_of("0123456789"), reference.size());
  const absl::string_view rest = reference.substr(digits);
  const size_t index = rest.empty()                         ? 0
                       : rest.size() == 2 && rest[0] == ':' ? kModifiers.find(rest[1])
                                                            : absl::string_view::npos;
  if (digits == 0 || index == absl::string_view::npos) return absl::StrCat("${", reference, "}");
  return absl::StrCat("${", reference.substr(0, digits), ":", kIntelModifiers.substr(index, 1),
                      "}");
}

std::string InIntelSyntax(absl::string_view text) {
  std::string adjusted = ".intel_syntax noprefix\n\t";
  while (!text.empty()) {
    if (absl::StartsWith(text, "${") && absl::StrContains(text, '}')) {
      const size_t end = text.find('}');
      adjusted += IntelReference(text.substr(2, end - 2));
      text.remove_prefix(end + 1);
    } else if (text.size() > 1 && text[0] == '$' && absl::ascii_isdigit(text[1])) {
      const size_t end = std::min(text.find_first_not_of("0123456789", 1), text.size());
      adjusted += IntelReference(text.substr(1, end - 1));
      text.remove_prefix(end);
    } else {
      const size_t length = absl::StartsWith(text, "$$") ? 2 : 1;
      absl::StrAppend(&adjusted, text.substr(0, length));
      text.remove_prefix(length);
    }
  }
  return adjusted + "\n\t.att_syntax";
}

// What follows "=@cc" in a constraint. Each may have an n before it.
constexpr absl::string_view kFlagTests[] = {"a",  "ae", "b",  "be", "c", "e", "g",
                                            "ge", "l",  "le", "o",  "p", "s", "z"};

std::optional<AsmConstraint> FlagOutput(absl::string_view test) {
  if (!absl::c_linear_search(kFlagTests, absl::StripPrefix(test, "n"))) return std::nullopt;
  return AsmConstraint{
      .reg_class = GR64,
      .read_flags = absl::StrCat("set", test, "\t${%:b}\n\tmovzbl\t${%:b}, ${%:k}")};
}

// Whether it is `family` and then a number.
bool IsNumbered(absl::string_view name, absl::string_view family) {
  return absl::ConsumePrefix(&name, family) && !name.empty() &&
         absl::c_all_of(name, absl::ascii_isdigit);
}

// The name, without its %, of the part of the register that the modifier or else the type chooses.
std::optional<std::string> NameOfPart(PhysReg reg, Type type, char modifier) {
  const auto describe = [](PhysReg any) -> const RegisterDesc& {
    return Tables().registers[static_cast<size_t>(any)];
  };
  const RegisterDesc& whole = describe(reg);
  if (whole.sub_registers[sub_8] == PhysReg::kNone) {
    if (modifier != '\0' && !IsOneOf(modifier, "xtg")) return std::nullopt;
    if (modifier == '\0') return std::string(whole.asm_name.substr(1));
    return absl::StrCat(modifier == 't'   ? "y"
                        : modifier == 'g' ? "z"
                                          : "x",
                        whole.asm_name.substr(2));
  }
  if (modifier == 'h') {
    if (reg != RAX && reg != RBX && reg != RCX && reg != RDX) return std::nullopt;
    return absl::StrCat(whole.asm_name.substr(2, 1), "h");
  }
  if (modifier == '\0')
    modifier = type.bits() <= 8 ? 'b' : type.bits() <= 16 ? 'w' : type.bits() <= 32 ? 'k' : 'q';
  if (!IsOneOf(modifier, "bwkq")) return std::nullopt;
  const PhysReg part = whole.sub_registers[modifier == 'b'   ? sub_8
                                           : modifier == 'w' ? sub_16
                                           : modifier == 'k' ? sub_32
                                                             : 0];
  return std::string(describe(part).asm_name.substr(1));
}

bool PrintRegister(AsmText& out, PhysReg reg, Type type, char modifier, bool is_intel) {
  const bool is_address = modifier == 'a';
  if (IsOneOf(modifier, "cP")) modifier = '\0';  // They only drop a constant's $.
  const std::optional<std::string> name = NameOfPart(reg, type, is_address ? 'q' : modifier);
  if (!name) return false;
  if (is_address) out << (is_intel ? '[' : '(');
  out << (is_intel ? "" : "%") << *name;
  if (is_address) out << (is_intel ? ']' : ')');
  return true;
}

}  // namespace

void Lowering::AdjustAsm(AsmStatement& statement) const {
  absl::string_view text = statement.text;
  if (absl::ConsumePrefix(&text, "${:inteldialect}"))
    statement.text = text.empty() ? "" : InIntelSyntax(text);
}

std::string Lowering::SetAndJump(size_t operand, unsigned number, absl::string_view label) const {
  return absl::StrCat("movl\t$$", number, ", $", operand, "\n\tjmp\t", label);
}

std::optional<AsmConstraint> Lowering::ResolveConstraint(absl::string_view code, Type type) const {
  if (absl::ConsumePrefix(&code, "{@cc")) return FlagOutput(absl::StripSuffix(code, "}"));
  switch (code.size() == 1 ? code[0] : '\0') {
    case 'p':
    case 'q':
      return AsmConstraint{GR64};
    case 'Q':
    case 'R':
      return AsmConstraint{GRLegacy};
    case 'x':
    case 'v':
      if (type.bits() == 256 && platform_.vector_bits > 128) return AsmConstraint{VR256};
      return AsmConstraint{type.bits() == 32 && !type.is_vector() ? FR32
                           : type.bits() <= 64                    ? FR64
                                                                  : FR128};
    case 'V':
      return AsmConstraint{.memory = true};
    case 'I':
      return AsmConstraint::Range(0, 31);
    case 'J':
      return AsmConstraint::Range(0, 63);
    case 'K':
      return AsmConstraint::Range(-128, 127);
    case 'M':
      return AsmConstraint::Range(0, 3);
    case 'N':
      return AsmConstraint::Range(0, 255);
    case 'e':
      return AsmConstraint::Range(INT32_MIN, INT32_MAX);
    case 'Z':
      return AsmConstraint::Range(0, UINT32_MAX);
    default:
      return std::nullopt;
  }
}

std::optional<PhysReg> Lowering::RegisterNamed(const Target& target, absl::string_view name) const {
  if (name == "dirflag" || name == "fpsr" || name == "st" || absl::StartsWith(name, "st(") ||
      IsNumbered(name, "mm") || IsNumbered(name, "k") || IsNumbered(name, "tmm")) {
    return PhysReg::kNone;
  }
  if (name == "flags") return EFLAGS;
  if (IsNumbered(name, "xmm") || IsNumbered(name, "ymm") || IsNumbered(name, "zmm")) {
    // Compiled code never uses the sixteen that AVX-512 adds.
    return LoweringHooks::RegisterNamed(target, absl::StrCat("%x", name.substr(1)))
        .value_or(PhysReg::kNone);
  }
  if (name.size() == 2 && name[1] == 'h')
    return RegisterNamed(target, absl::StrCat(name.substr(0, 1), "x"));
  return LoweringHooks::RegisterNamed(target, absl::StrCat("%", name));
}

bool Emission::PrintAsmOperand(AsmText& out, absl::Span<const Operand> operand, Type type,
                               char modifier) const {
  const bool is_intel = IsOneOf(modifier, kIntelModifiers);
  if (is_intel) modifier = kModifiers[kIntelModifiers.find(modifier)];
  // Those that choose a part of a register mean nothing for other operands.
  const bool is_plain = modifier == '\0' || IsOneOf(modifier, "bhwkqxtg");
  if (operand.size() == kAddressOperands) {
    // The address is always a register alone.
    if (modifier == 'H') out << 8;
    return PrintRegister(out, operand[kBase].phys(), type, 'a', is_intel) &&
           (is_plain || IsOneOf(modifier, "HP"));
  }
  if (operand[0].is_register())
    return PrintRegister(out, operand[0].phys(), type, modifier, is_intel);
  if (is_plain && !is_intel) out << '$';
  if (operand[0].kind == Operand::Kind::kSymbol) {
    if (is_plain && is_intel) out << "offset ";
    PrintSymbol(out, operand[0]);
    if (modifier == 'a') out << (is_intel ? "[rip]" : "(%rip)");
    return is_plain || IsOneOf(modifier, "acP");
  }
  out << (modifier == 'n' ? static_cast<int64_t>(-static_cast<uint64_t>(operand[0].imm))
                          : operand[0].imm);
  return is_plain || IsOneOf(modifier, "acnP");
}

}  // namespace chaindag::x86_64
