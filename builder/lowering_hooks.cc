#include "chaindag/builder/lowering_hooks.h"

#include <algorithm>
#include <bit>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "chaindag/builder/convention.h"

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

Value LoweringHooks::LoadStackGuard(Builder& builder) const {
  constexpr char kName[] = "__stack_chk_guard";
  const Type word = builder.pointer_type();
  Module& module = builder.dag().module();
  SymbolId guard = module.Find(kName);
  if (!guard) guard = module.Add({.name = kName, .align = word.bytes(), .size = word.bytes()});
  return builder.Load(word, builder.GlobalAddress(guard));
}

const Convention& LoweringHooks::ConventionFor(const Signature& /*signature*/) const {
  static const Convention kDescribed;
  return kDescribed;
}

Value LoweringHooks::SaveVarArgs(Builder& builder, const VarArgs& state,
                                 absl::Span<const Values> registers) const {
  const CallingConv& convention = builder.target().convention();
  if (convention.varargs_on_stack) return state.stack;
  if (!convention.registers_precede_stack)
    return Unsupported(builder, "variable arguments", builder.pointer_type());
  Value address = state.stack;
  for (const Value value : registers[0]) {
    builder.Store(value, address);
    address = builder.Binary(Opcode::kAdd, address, convention.slot_size);
  }
  return state.stack;
}

void LoweringHooks::VaStart(Builder& builder, const VarArgs& state, Value list) const {
  builder.Store(state.saved, list);
}

Value LoweringHooks::VaArg(Builder& builder, Value list, Type type) const {
  const CallingConv& convention = builder.target().convention();
  if (type.is_integer() && !type.is_vector() && type.bits() < convention.promote_to.bits())
    return builder.Convert(Opcode::kTrunc, VaArg(builder, list, convention.promote_to), type);
  const int64_t align =
      std::clamp(std::bit_ceil(type.bytes()), convention.slot_size, convention.stack_align);
  const Value next =
      builder.Binary(Opcode::kAdd, builder.Load(builder.pointer_type(), list), align - 1);
  const Value address = builder.Binary(Opcode::kAnd, next, -align);
  builder.Store(builder.Binary(Opcode::kAdd, address, AlignUp(type.bytes(), convention.slot_size)),
                list);
  return builder.Load(type, address, {.align = static_cast<uint64_t>(align)});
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
