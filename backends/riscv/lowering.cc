// Addresses, intrinsics and the constraints of inline assembly.

#include <bit>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "hooks.h"

namespace chaindag::riscv {
namespace {

// Both code models keep every symbol this far from the limits of their reach.
constexpr int64_t kSymbolReach = 1 << 20;
// A constraint of our own, for an output that the text may leave with any upper half.
constexpr absl::string_view kExtendedAfterwards = "sext.w";

Value ThreadLocalAddress(Builder& builder, SymbolId symbol, Symbol::Tls tls) {
  const Type word = builder.pointer_type();
  const auto by = [&](MachineOpcode opcode) {
    return builder.Instruction(opcode, word, {builder.SymbolLeaf(symbol)});
  };
  if (tls == Symbol::Tls::kLocalExec) return by(TLS_LE);
  if (tls == Symbol::Tls::kInitialExec) return by(TLS_IE);
  return builder.Call(builder.dag().module().LibraryFunction("__tls_get_addr"),
                      {.parameters = {{word}}, .results = {{word}}}, {by(TLS_GD)},
                      {.reads = false, .writes = false, .may_not_return = false})[0];
}

// The register frm holds FLT_ROUNDS, except that 0 and 1 are swapped, and so are 2 and 3.
Value RoundingMode(Builder& builder) {
  const Values mode =
      builder.Asm({.text = "frrm\t$0",
                   .operands = {{.constraints = {"r"}, .is_output = true, .type = i32}},
                   .has_side_effects = true});
  const Value is_swapped = builder.Compare(Cond::kUlt, mode[0], builder.Constant(i32, 4));
  return builder.Xor(mode[0], builder.Resize(Opcode::kZext, is_swapped, i32));
}

}  // namespace

Value Lowering::GlobalAddress(Builder& builder, SymbolId symbol) const {
  const Symbol& described = builder.dag().module()[symbol];
  if (described.tls != Symbol::Tls::kNone)
    return ThreadLocalAddress(builder, symbol, described.tls);
  // A weak symbol may be null, which is out of the reach of code that lies anywhere.
  const bool may_be_far = processor_.position_independent ||
                          (processor_.runs_anywhere && described.linkage == Symbol::Linkage::kWeak);
  if (!may_be_far || (described.binds_locally() && described.linkage != Symbol::Linkage::kWeak))
    return builder.SymbolLeaf(symbol);
  return builder.Instruction(LGA, builder.pointer_type(), {builder.SymbolLeaf(symbol)});
}

bool Lowering::FoldsOffset(int64_t offset) const {
  return offset > -kSymbolReach && offset < kSymbolReach;
}

unsigned Lowering::AddressParts(uint8_t mode) const {
  return Address::kOffset | (mode == global ? Address::kSymbol : Address::kFrame);
}

bool Lowering::IsLegalAddress(uint8_t mode, const Address& address) const {
  if (address.index) return false;
  if (mode == global) return address.symbol && !address.has_base() && FoldsOffset(address.offset);
  if (address.frame) return FoldsOffset(address.offset);
  return mode == addr && FitsImmediate(address.offset);
}

bool Lowering::HasShape(uint8_t shape, int64_t value) const {
  const auto bits = static_cast<uint64_t>(value);
  return std::has_single_bit(shape == kLowMask ? bits + 1 : shape == kHighMask ? -bits : bits);
}

Value Lowering::FrameAddress(Builder& builder) const { return builder.ReadRegister(kFramePointer); }

Value Lowering::ReturnAddress(Builder& builder) const {
  const Type word = builder.pointer_type();
  return builder.Load(word, builder.Add(FrameAddress(builder), -int64_t{word.bytes()}));
}

std::optional<Values> Lowering::Intrinsic(Builder& builder, absl::string_view name,
                                          absl::Span<const Value> arguments) const {
  // libgcc's __clear_cache does nothing. The last argument asks for every thread.
  if (name == "clear_cache" && processor_.is_linux && arguments.size() == 2) {
    const Type word = builder.pointer_type();
    return builder.Call(builder.dag().module().LibraryFunction("__riscv_flush_icache"),
                        {.parameters = {{word}, {word}, {word}}},
                        {arguments[0], arguments[1], builder.Constant(word, 0)});
  }
  if (name == "get.rounding" && processor_.float_bytes != 0) return Values{RoundingMode(builder)};
  if (name == "thread.pointer")
    return Values{builder.Instruction(READ_TP, builder.pointer_type(), {})};
  if (name == "debugtrap") return builder.Asm(AsmStatement::Barrier("ebreak"));
  if (name == "riscv.pause") return builder.Asm(AsmStatement::Barrier("pause"));
  return std::nullopt;
}

void Lowering::AdjustAsm(AsmStatement& statement) const {
  for (AsmStatement::Operand& operand : statement.operands) {
    const auto is_integer_register = [](const std::string& code) {
      return code == "r" || code == "cr" || (absl::StartsWith(code, "{") && code[1] != 'f');
    };
    if (processor_.word_bytes == 8 && operand.is_output && !operand.is_indirect &&
        operand.type.bits() == 32 && absl::c_any_of(operand.constraints, is_integer_register))
      operand.constraints.emplace_back(kExtendedAfterwards);
  }
}

std::string Lowering::SetAndJump(size_t operand, unsigned number, absl::string_view label) const {
  return absl::StrCat("li\t$", operand, ", ", number, "\n\tj\t", label);
}

std::optional<AsmConstraint> Lowering::ResolveConstraint(absl::string_view code,
                                                         Type /*type*/) const {
  if (code == kExtendedAfterwards) return AsmConstraint{.read_flags = "sext.w\t$%, $%"};
  if (code == "cr") return AsmConstraint{ShortGPR};
  if (code == "f") return AsmConstraint{FPR};
  if (code == "A") return AsmConstraint{.memory = true};
  if (code == "I") return AsmConstraint::Range(-2048, 2047);
  if (code == "J") return AsmConstraint::Range(0, 0);
  if (code == "K") return AsmConstraint::Range(0, 31);
  return std::nullopt;
}

std::optional<PhysReg> Lowering::RegisterNamed(const Target& target, absl::string_view name) const {
  constexpr absl::string_view kUntracked[] = {"fflags", "frm", "vl", "vtype", "vxrm", "vxsat"};
  const bool is_vector = name.size() > 1 && name[0] == 'v' && name[1] >= '0' && name[1] <= '9';
  if (is_vector || absl::c_linear_search(kUntracked, name)) return PhysReg::kNone;
  return name == "fp" ? kFramePointer : LoweringHooks::RegisterNamed(target, name);
}

}  // namespace chaindag::riscv
