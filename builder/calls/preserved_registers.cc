#include "calls/preserved_registers.h"

#include <algorithm>
#include <vector>

namespace chaindag {

UnitMask AllocatableUnits(const Target& target) {
  UnitMask units = 0;
  for (const RegisterClassDesc& desc : target.tables().classes) {
    for (const PhysReg reg : desc.registers) units |= target.units(reg);
  }
  return units;
}

std::optional<UnitMask> OwnCalleeSaved(const Lowering& lowering,
                                       const AssignedSignature& assigned) {
  const Signature& signature = assigned.arguments().signature();
  if (signature.convention.empty()) return std::nullopt;
  std::optional<UnitMask> saved =
      lowering.hooks.ConventionFor(signature).CalleeSaved(lowering.target);
  if (!saved || assigned.returns_in_memory()) return saved;
  for (const Location& result : assigned.results().locations())
    *saved &= ~lowering.target.units(result.reg);
  return saved;
}

uint8_t NumberClobbers(Lowering& lowering, const AssignedSignature& callee, bool is_invoke) {
  std::optional<UnitMask> saved = OwnCalleeSaved(lowering, callee);
  if (!saved) return 0;
  // An unwinder restores only the usual ones.
  if (is_invoke) *saved &= lowering.target.callee_saved_units();
  const Convention& convention = lowering.hooks.ConventionFor(callee.arguments().signature());
  const UnitMask clobbers =
      (AllocatableUnits(lowering.target) & ~*saved) | convention.LostInLinking(lowering.target);
  std::vector<UnitMask>& known = lowering.dag.frame.call_clobbers;
  auto entry = std::ranges::find(known, clobbers);
  if (entry == known.end()) {
    // When the numbers run out, the last stands for all the rest.
    entry = known.size() < MemOperand::kMaxClobbers ? known.emplace(entry) : entry - 1;
    *entry |= clobbers;
  }
  return static_cast<uint8_t>(entry - known.begin() + 1);
}

bool PreservesEnoughForTailCall(const Lowering& lowering, const AssignedSignature& callee) {
  const std::optional<UnitMask>& own = lowering.dag.frame.callee_saved;
  const std::optional<UnitMask> callees = OwnCalleeSaved(lowering, callee);
  if (!own && !callees) return true;
  // The callee's address waits in a register that the usual epilogue leaves alone.
  const UnitMask usual = lowering.target.callee_saved_units();
  return (own.value_or(usual) & ~(usual & callees.value_or(usual))) == 0;
}

}  // namespace chaindag
