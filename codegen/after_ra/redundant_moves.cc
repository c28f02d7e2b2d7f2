#include "after_ra/redundant_moves.h"

#include <algorithm>
#include <array>
#include <type_traits>

#include "blocks/same_code.h"

namespace chaindag {
namespace {

constexpr size_t kMaxMoves = 16;

// The moves whose two sides still hold the same. `Mask` is UnitMask, or one word if that is enough.
template <typename Mask>
class KnownMoves {
 public:
  KnownMoves(MachineFunction& function, absl::Span<const MachineOpcode> kinds)
      : function_(function), kinds_(kinds) {}

  void DropRepeats() {
    BlockId previous;
    for (const BlockId id : function_.layout) {
      MachineBlock& block = function_.block(id);
      if (block.predecessors.size() != 1 || block.predecessors[0] != previous) {
        num_moves_ = 0;
        units_ = 0;
      }
      size_t kept = 0;
      for (const InstrId instr : block.instrs) {
        if (!IsRedundant(instr)) block.instrs[kept++] = instr;
      }
      block.instrs.resize(kept);
      previous = id;
    }
  }

 private:
  struct Move {
    InstrId id;
    // The same for a move and its reverse: a class's copy, or its load for a spill or a reload.
    MachineOpcode kind = kNoOpcode;
    FrameId slot;
    Mask units = 0;  // Of its one or two registers.
  };

  static Mask AsMask(const UnitMask& units) {
    if constexpr (std::is_same_v<Mask, UnitMask>) {
      return units;
    } else {
      return units.first_word();
    }
  }

  absl::Span<const Move> moves() const { return {moves_.data(), num_moves_}; }

  Move AsMove(InstrId id) const {
    const Instr& instr = function_.instr(id);
    const MachineOpcode kind = instr.rematerializable ? instr.opcode : kinds_[instr.opcode];
    if (kind == kNoOpcode) return {};
    const absl::Span<const Operand> operands = function_.operands(id);
    const Mask units = AsMask(function_.UnitsOf(operands[0]));
    if (instr.rematerializable) return {id, kind, FrameId(), units};
    if (operands[1].kind == Operand::Kind::kFrame) {
      const FrameId slot = operands[1].frame();
      if (function_.frame.objects[slot].kind != FrameObject::Kind::kSpill) return {};
      return {id, kind, slot, units};
    }
    // The stack pointer moves without saying so.
    const Target& target = function_.target();
    const Mask source = AsMask(function_.UnitsOf(operands[1]));
    if (operands.size() != 2 || (units & source) != 0 ||
        ((units | source) & AsMask(target.units(target.properties().stack_pointer))) != 0) {
      return {};
    }
    return {id, kind, FrameId(), units | source};
  }

  // Takes in the next instruction, and says whether it changes nothing.
  bool IsRedundant(InstrId id) {
    const Move move = AsMove(id);
    const auto does_the_same = [&](const Move& known) {
      return known.units == move.units && known.kind == move.kind && known.slot == move.slot &&
             (!function_.instr(id).rematerializable || IsSameCode(function_, id, known.id));
    };
    if ((move.units & units_) != 0 && std::ranges::any_of(moves(), does_the_same)) return true;
    if (units_ != 0) {
      const bool spills = move.slot && !function_.operands(id)[0].is_def;
      Forget(AsMask(function_.Writes(id)), spills ? move.slot : FrameId());
    }
    if (move.id && num_moves_ < kMaxMoves) Add(move);
    return false;
  }

  void Add(const Move& move) {
    moves_[num_moves_++] = move;
    units_ |= move.units;
  }

  void Forget(Mask written, FrameId slot) {
    if ((written & units_) == 0 && !slot) return;
    const absl::Span<const Move> before = moves();
    num_moves_ = 0;
    units_ = 0;
    for (const Move& known : before) {
      if ((known.units & written) == 0 && (!slot || known.slot != slot)) Add(known);
    }
  }

  MachineFunction& function_;
  const absl::Span<const MachineOpcode> kinds_;
  std::array<Move, kMaxMoves> moves_;
  size_t num_moves_ = 0;
  Mask units_ = 0;  // Of them all.
};

}  // namespace

RedundantMoves::RedundantMoves(MachineFunction& function)
    : function_(function), kinds_(function.target().tables().instructions.size(), kNoOpcode) {
  for (const RegisterClassDesc& each : function.target().tables().classes) {
    if (each.is_flags) continue;
    if (each.copy != kNoOpcode) kinds_[each.copy] = each.copy;
    if (each.load != kNoOpcode) kinds_[each.load] = kinds_[each.store] = each.load;
  }
}

void RedundantMoves::Run() {
  if (function_.frame.has_call_that_returns_twice) return;
  if (function_.target().num_units() <= 64) {
    KnownMoves<uint64_t>(function_, kinds_).DropRepeats();
  } else {
    KnownMoves<UnitMask>(function_, kinds_).DropRepeats();
  }
}

}  // namespace chaindag
