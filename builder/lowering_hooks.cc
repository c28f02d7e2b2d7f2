#include "chaindag/builder/lowering_hooks.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace chaindag {
namespace {

Value Unsupported(Builder& builder, absl::string_view feature, Type type) {
  builder.Fail(absl::StrCat("this back end does not support ", feature));
  return builder.Undef(type);
}

}  // namespace

Value LoweringHooks::GlobalAddress(Builder& builder, SymbolId symbol) const {
  if (builder.dag().module()[symbol].tls != Symbol::Tls::kNone) {
    return Unsupported(builder, "thread-local variables", builder.pointer_type());
  }
  return builder.SymbolLeaf(symbol);
}

Value LoweringHooks::SaveVarArgs(Builder& builder, const VarArgs& /*state*/,
                                 absl::Span<const Values> /*registers*/) const {
  return Unsupported(builder, "variable arguments", builder.pointer_type());
}

void LoweringHooks::VaStart(Builder& builder, const VarArgs& /*state*/, Value /*list*/) const {
  Unsupported(builder, "va_start", builder.pointer_type());
}

Value LoweringHooks::VaArg(Builder& builder, Value /*list*/, Type type) const {
  return Unsupported(builder, "va_arg", type);
}

Value LoweringHooks::FrameAddress(Builder& builder) const {
  return Unsupported(builder, "taking the frame's address", builder.pointer_type());
}

Value LoweringHooks::ReturnAddress(Builder& builder) const {
  return Unsupported(builder, "taking the return address", builder.pointer_type());
}

std::optional<PhysReg> LoweringHooks::RegisterNamed(const Target& target,
                                                    absl::string_view name) const {
  const absl::Span<const RegisterDesc> registers = target.tables().registers;
  for (size_t index = 1; index < registers.size(); ++index) {
    if (!absl::EqualsIgnoreCase(registers[index].name, name) && registers[index].asm_name != name)
      continue;
    // A part of a register stands for the whole that is allocated.
    for (const RegisterClassDesc& desc : target.tables().classes) {
      for (const PhysReg member : desc.registers) {
        if (target.units(member) == registers[index].units) return member;
      }
    }
    return static_cast<PhysReg>(index);
  }
  return std::nullopt;
}

}  // namespace chaindag
