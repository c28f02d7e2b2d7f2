// Clears the upper halves of the vector registers before each call and return that may find them in
// use. Code without AVX, such as the C library's, would otherwise run much more slowly.

#include <algorithm>
#include <utility>
#include <vector>

#include "hooks.h"

namespace chaindag::x86_64 {
namespace {

bool NamesYmm(const MachineFunction& function, InstrId id) {
  return std::ranges::any_of(function.operands(id), [&](const Operand& operand) {
    return operand.is_physical() && function.target().Contains(VR256, operand.phys());
  });
}

bool Leaves(const InstrDesc& desc) { return desc.is_call || desc.is_exit; }

// Whether the upper halves are in use after the block. `clear` sees each place that needs a
// vzeroupper. A call or a return that passes a 256-bit vector must go without.
template <typename Clear>
bool Walk(const MachineFunction& function, BlockId block, bool in_use, Clear clear) {
  const std::vector<InstrId>& instrs = function.block(block).instrs;
  for (size_t index = 0; index < instrs.size(); ++index) {
    const InstrId id = instrs[index];
    if (Leaves(function.desc(id))) {
      const auto is_passed = [&](const Operand& operand) {
        return operand.is_physical() && !operand.is_def &&
               function.target().Contains(VR256, operand.phys());
      };
      if (in_use && std::ranges::none_of(function.operands(id), is_passed)) clear(index);
      in_use = false;
    }
    in_use |= NamesYmm(function, id);
  }
  return in_use;
}

}  // namespace

absl::Status ClearUpperHalves(MachineEditor& editor) {
  MachineFunction& function = editor.function();
  if (std::ranges::count(function.vreg_classes, VR256) == 0) return absl::OkStatus();
  IdVector<BlockId, uint8_t> in_use_at_start(function.num_blocks());
  std::vector<BlockId> work = function.layout;
  while (!work.empty()) {
    const BlockId id = work.back();
    work.pop_back();
    if (!Walk(function, id, in_use_at_start[id] != 0, [](size_t /*index*/) {})) continue;
    for (const Successor& edge : function.block(id).successors) {
      if (std::exchange(in_use_at_start[edge.block], 1) == 0) work.push_back(edge.block);
    }
  }
  for (const BlockId id : function.layout) {
    std::vector<size_t> places;
    Walk(function, id, in_use_at_start[id] != 0, [&](size_t index) { places.push_back(index); });
    std::vector<InstrId>& instrs = function.block(id).instrs;
    for (auto place = places.rbegin(); place != places.rend(); ++place) {
      const InstrId clear = function.AddInstr(VZEROUPPER, {});
      function.instr(clear).pinned = true;
      instrs.insert(instrs.begin() + static_cast<ptrdiff_t>(*place), clear);
    }
  }
  return absl::OkStatus();
}

}  // namespace chaindag::x86_64
