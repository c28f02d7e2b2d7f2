#include "place/placement.h"

#include <algorithm>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "blocks/jump_threading.h"
#include "place/asm_size.h"

namespace chaindag {
namespace {

// A branch that grows can push another out of reach, and so on, one in each pass. After this many
// passes, distances are measured as if every branch were long, which ends the chain.
constexpr int kMaxExactPasses = 12;

}  // namespace

uint32_t DeclaredSize(const MachineFunction& function, InstrId id) {
  if (function.instr(id).opcode != kInlineAsm) return function.desc(id).size;
  const absl::Span<const Operand> operands = function.operands(id);
  return AsmSize(function.asm_blocks[operands[0].imm].text, operands.subspan(kFirstAsmOperand),
                 function.target().properties().longest_instruction);
}

Placement::Placement(MachineFunction& function, const EmissionHooks& hooks)
    : function_(function), hooks_(hooks) {
  for (const InstrDesc& desc : function.target().tables().instructions) {
    has_literals_ |= desc.literal_reach != 0;
    if (desc.size != 0) shortest_size_ = std::min(shortest_size_, desc.size);
  }
}

absl::Status Placement::Run() {
  const std::vector<BlockId>& layout = function_.layout;
  falls_through_.resize(function_.num_blocks());
  for (size_t i = 0; i < layout.size(); ++i) {
    const BlockId next = i + 1 < layout.size() ? layout[i + 1] : BlockId();
    falls_through_[layout[i]] = !HasJumpToKeep(layout[i], next) && AddJumps(layout[i], next);
  }
  // Without sizes, distances are the assembler's business.
  if (function_.target().instr(function_.target().jump()).size == 0) return absl::OkStatus();
  if (has_literals_) PlaceLiterals();
  for (int pass = 0;; ++pass) {
    if (pass == 0 || pass == kMaxExactPasses) FindLandmarks(pass != 0);
    const absl::StatusOr<bool> grew = GrowBranches(pass >= kMaxExactPasses);
    if (!grew.ok() || !*grew) return grew.status();
  }
}

bool Placement::HasJumpToKeep(BlockId id, BlockId next) const {
  const MachineBlock& block = function_.block(id);
  return !function_.is_optimized && EndsInJump(function_, block) &&
         (block.successors[0].block != next || block.instrs.size() == 1);
}

// So far a conditional branch names its first successor and implies the second. The condition is
// inverted if the first comes next, or if neither does and the second is likelier. A jump to the
// other successor is then added, unless that comes next.
bool Placement::AddJumps(BlockId id, BlockId next) {
  if (!function_.HasDirectBranch(id)) return false;
  MachineBlock& block = function_.block(id);
  const absl::Span<Operand> operands = function_.operands(block.instrs.back());
  uint32_t other = block.invoke ? kReturnEdge : block.successors.size() - 1;
  const Successor first = block.successors.front();
  const Successor last = block.successors[other];
  // A branch that also makes an access stays, even if both ways lead to one block.
  if (first.block == last.block && !function_.instr(block.instrs.back()).memory[0]) {
    block.instrs.pop_back();
  } else if (first.block == next || (last.block != next && last.probability > first.probability)) {
    auto* condition = std::ranges::find(operands, Operand::Kind::kCondition, &Operand::kind);
    if (condition != operands.end()) {
      *condition = Operand::Condition(Inverse(condition->cond()));
      std::ranges::find(operands, Operand::Kind::kSuccessor, &Operand::kind)->id =
          std::exchange(other, 0);
    }
  }
  if (block.successors[other].block == next) return true;
  block.instrs.push_back(
      function_.AddInstr(function_.target().jump(), {Operand::Successor(other)}));
  return false;
}

uint32_t Placement::SizeOf(InstrId id) const {
  const MachineOpcode opcode = function_.instr(id).opcode;
  if (opcode >= kNumPseudos) return hooks_.SizeOf(function_, id);
  if (opcode == kLiteral)
    return function_.target().pointer_type().bytes() + function_.operands(id)[2].imm;
  return DeclaredSize(function_, id);
}

uint32_t Placement::LongestSizeOf(InstrId id) const {
  uint32_t size = SizeOf(id);
  for (MachineOpcode form = function_.desc(id).far_form; form != kNoOpcode;
       form = function_.target().instr(form).far_form) {
    size = function_.target().instr(form).size;
  }
  if (const MachineOpcode compare = function_.desc(id).far_compare; compare != kNoOpcode)
    size += function_.target().instr(compare).size;
  return size;
}

int64_t Placement::PoolSize(size_t more) const {
  const Target& target = function_.target();
  return static_cast<int64_t>(pool_.size() + more + 1) * target.pointer_type().bytes() +
         target.instr(target.jump()).size;
}

// The first literal carries the most padding that aligning the pool can take.
void Placement::FlushPool(std::vector<InstrId>& out) {
  offset_ += PoolSize(0);
  int64_t padding = function_.target().pointer_type().bytes() - 1;
  for (const auto& [value, label] : pool_) {
    out.push_back(function_.AddInstr(
        kLiteral, {Operand::Symbol(label), value, Operand::Immediate(std::exchange(padding, 0))}));
  }
  pool_.clear();
}

// Adds the block's literals to the pending pool. If that cannot wait any longer, it goes into the
// block, with a jump over it, though never inside a bundle.
void Placement::PlaceLiterals(BlockId id, const uint32_t* sizes) {
  rewritten_.clear();
  const absl::Span<const InstrId> instrs = function_.block(id).instrs;
  for (size_t first = 0; first < instrs.size();) {
    const absl::Span<const InstrId> bundle =
        instrs.subspan(first, function_.instr(instrs[first]).bundle_size + 1);
    int64_t size = 0;
    for (const size_t last = first + bundle.size(); first < last; ++first) size += sizes[first];
    if (!pool_.empty() && offset_ + size + PoolSize(bundle.size()) > deadline_) {
      const Operand over = Operand::Symbol(function_.module().AddLabel());
      rewritten_.push_back(function_.AddInstr(function_.target().jump(), {over}));
      FlushPool(rewritten_);
      rewritten_.push_back(function_.AddInstr(kLabel, {over}));
    }
    for (const InstrId member : bundle) {
      rewritten_.push_back(member);
      const InstrDesc& desc = function_.desc(member);
      if (desc.literal_reach == 0) continue;
      if (pool_.empty() || offset_ + desc.literal_reach < deadline_)
        deadline_ = offset_ + desc.literal_reach;
      Operand& value = function_.operands(member)[desc.operands.back().position];
      auto entry = std::ranges::find_if(pool_, [&](const Literal& each) {
        return each.value.kind == value.kind && each.value.id == value.id &&
               each.value.imm == value.imm;
      });
      if (entry == pool_.end()) entry = pool_.insert(entry, {value, function_.module().AddLabel()});
      value = Operand::Symbol(entry->label);
    }
    offset_ += size;
  }
  function_.block(id).instrs = rewritten_;
}

// A pool needs no jump over it after a block that does not fall through. So this takes the blocks
// in runs that end with such a one, and writes the pending pool before a run only if it could not
// wait until after it.
void Placement::PlaceLiterals() {
  const std::vector<BlockId>& layout = function_.layout;
  offset_ = 0;
  for (size_t first = 0, last = 0; first < layout.size(); first = last) {
    int64_t size = 0;
    size_t literals = 0;
    sizes_.clear();
    for (bool goes_on = true; goes_on; goes_on = falls_through_[layout[last++]]) {
      for (const InstrId id : function_.block(layout[last]).instrs) {
        size += sizes_.emplace_back(LongestSizeOf(id));
        literals += function_.desc(id).literal_reach != 0 ? 1 : 0;
      }
    }
    if (!pool_.empty() && offset_ + size + PoolSize(literals + 1) > deadline_)
      FlushPool(function_.block(layout[first - 1]).instrs);
    for (size_t i = first, next_size = 0; i < last; ++i) {
      const size_t count = function_.block(layout[i]).instrs.size();
      PlaceLiterals(layout[i], sizes_.data() + std::exchange(next_size, next_size + count));
    }
  }
  FlushPool(function_.block(layout.back()).instrs);
}

void Placement::Advance(Offset& offset, InstrId id, bool assume_longest) const {
  offset.most += assume_longest ? LongestSizeOf(id) : SizeOf(id);
  offset.least += std::min(function_.desc(id).size, shortest_size_);
}

void Placement::Split(Landmark& landmark, bool assume_longest) {
  const InstrId id = landmark.branch;
  const Target& target = function_.target();
  const InstrDesc& desc = function_.desc(id);
  const absl::Span<const Operand> operands = function_.operands(id);
  const Operand* middle = operands.begin() + target.instr(desc.far_compare).num_machine_operands;
  OperandList compared(operands.begin(), middle);
  OperandList tested(middle, operands.end());
  const VReg flags = function_.AddVReg(target.ClassFor(Type::Flags()));
  compared.push_back(Operand::Def(flags).AsImplicit());
  tested.push_back(Operand::Use(flags).AsImplicit());
  std::vector<InstrId>& instrs = function_.block(landmark.block).instrs;
  const auto place = std::find(instrs.rbegin(), instrs.rend(), id).base() - 1;
  *place = landmark.branch = function_.AddInstr(desc.far_form, tested);
  const InstrId compare = function_.Replace(id, desc.far_compare, compared);
  instrs.insert(place, compare);
  Advance(landmark.gap, compare, assume_longest);
}

void Placement::FindLandmarks(bool assume_longest) {
  landmarks_.clear();
  Offset gap;
  for (const BlockId block : function_.layout) {
    landmarks_.push_back({.block = block, .gap = std::exchange(gap, {})});
    for (const InstrId id : function_.block(block).instrs) {
      if (function_.desc(id).max_reach == 0) {
        Advance(gap, id, assume_longest);
      } else {
        landmarks_.push_back({.block = block, .branch = id, .gap = std::exchange(gap, {})});
      }
    }
  }
}

// Works out where each landmark lies, and gives each branch that is out of reach its next form.
absl::StatusOr<bool> Placement::GrowBranches(bool assume_longest) {
  offsets_.resize(function_.num_blocks());
  Offset offset;
  for (Landmark& landmark : landmarks_) {
    offset = {offset.most + landmark.gap.most, offset.least + landmark.gap.least};
    (landmark.branch ? landmark.offset : offsets_[landmark.block]) = offset;
    if (landmark.branch) Advance(offset, landmark.branch, assume_longest);
  }
  bool grew = false;
  for (Landmark& landmark : landmarks_) {
    if (!landmark.branch) continue;
    const InstrDesc& desc = function_.desc(landmark.branch);
    const absl::Span<const Operand> operands = function_.operands(landmark.branch);
    const auto* edge = std::ranges::find(operands, Operand::Kind::kSuccessor, &Operand::kind);
    if (desc.max_reach == 0 || edge == operands.end()) continue;
    const Offset here = landmark.offset;
    const Offset there = offsets_[function_.block(landmark.block).successors[edge->id].block];
    const int64_t distance = there.most - here.most;
    if (distance <= desc.max_reach &&
        std::min(distance, there.least - here.least) >= desc.min_reach)
      continue;
    if (desc.far_form == kNoOpcode) {
      return absl::OutOfRangeError(
          absl::StrCat("the function is too large for the machine's branches: ", desc.name,
                       " reaches from ", desc.min_reach, " to ", desc.max_reach, " bytes, must go ",
                       distance, ", and has no FarForm"));
    }
    if (desc.far_compare != kNoOpcode) {
      Split(landmark, assume_longest);
    } else {
      function_.instr(landmark.branch).opcode = desc.far_form;
    }
    grew = true;
  }
  return grew;
}

}  // namespace chaindag
