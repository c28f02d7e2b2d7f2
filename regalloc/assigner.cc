#include "assigner.h"

#include <algorithm>
#include <limits>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "chaindag/machine/print.h"

namespace chaindag {
namespace {

using Stage = Piece::Stage;

// The hard caps that keep allocation near-linear.
constexpr uint8_t kMaxRegionSplits = 4;
constexpr uint8_t kMaxEvictions = 4;
constexpr size_t kMaxVictims = 8;
constexpr size_t kMaxUsesInRun = 1024;  // Each eviction of a run costs as much as its length.
// So many slots may be evicted for each position. After that no long piece gets a register.
constexpr int64_t kEvictedPerPosition = 1024;
constexpr uint32_t kShortPiece = 1024;

// Added to a length, so that short pieces weigh by their uses and long ones by their density.
constexpr float kLengthBias = 50;
// A piece that is one use cannot be split further, so it outweighs all others.
constexpr float kSingleUseWeight = 1e30F;
constexpr float kMostRegistersInClass = kMaxPhysRegs;

// The parts of a priority, from the most significant. A length or a position fills the rest.
constexpr uint32_t kIsNotWaiting = 1U << 31;
constexpr uint32_t kMeetsPhysical = 1U << 30;
constexpr uint32_t kCrossesBorder = 1U << 29;
constexpr uint32_t kLongest = kCrossesBorder - 1;

// Reusing an input's register saves only bytes, so it counts for less than a copy.
constexpr float kShorterFormShare = 0.25F;

uint32_t Length(absl::Span<const Segment> segments) {
  uint32_t length = 0;
  for (const Segment& segment : segments) length += segment.end - segment.start;
  return length;
}

// Appends the part of `segments` from `start` up to `end`.
void Clip(absl::Span<const Segment> segments, Slot start, Slot end, std::vector<Segment>& out) {
  const Segment* next = std::ranges::upper_bound(segments, start, {}, &Segment::end);
  for (; start < end && next != segments.end() && next->start < end; ++next) {
    const Segment clipped = {std::max(next->start, start), std::min(next->end, end)};
    if (!out.empty() && out.back().end == clipped.start) {
      out.back().end = clipped.end;
    } else {
      out.push_back(clipped);
    }
  }
}

}  // namespace

void Assigner::Begin(UnitMask reserved) {
  if (std::exchange(orders_reserve_, reserved) != reserved) {
    orders_.clear();
    allocatable_ = 0;
    for (const RegisterClassDesc& desc : target_.tables().classes) {
      Order& order = orders_.emplace_back();
      UnitMask allowed = 0;
      for (const PhysReg reg : desc.registers) {
        if (desc.is_flags || (target_.units(reg) & reserved) != 0) continue;
        order.all.push_back(reg);
        allocatable_ |= target_.units(reg);
        if (max_registers_ != 0 && order.count == max_registers_) continue;
        ++order.count;
        allowed |= target_.units(reg);
      }
      for (const PhysReg reg : desc.registers)
        order.may_hint[static_cast<size_t>(reg)] = (target_.units(reg) & ~allowed) == 0;
    }
  }
  result_.pieces.clear();
  result_.segments.clear();
  result_.uses.clear();
  result_.folded_uses.clear();
  result_.is_split.assign(function_.num_vregs(), false);
  result_.constants.assign(function_.num_vregs(), InstrId());
  latest_.assign(function_.num_vregs(), PhysReg::kNone);
  // Where a class has one register, that is known already, and can be a hint at a copy's other end.
  const auto has_one = [](const Order& order) { return order.all.size() == 1; };
  if (absl::c_any_of(orders_, has_one)) {
    for (const VReg vreg : latest_.ids()) {
      const Order& order = orders_[static_cast<size_t>(function_.vreg_classes[vreg])];
      if (has_one(order)) latest_[vreg] = order.all[0];
    }
  }
  has_fold_.assign(ranges_.num_positions(), false);
  eviction_budget_ = kEvictedPerPosition * static_cast<int64_t>(ranges_.num_positions());
  first_queue_.clear();
  later_queue_.clear();
  occupancy_.Reset(function_, ranges_, allocatable_);
  splitter_.BeginFunction();
}

absl::Status Assigner::Run(UnitMask reserved) {
  Begin(reserved);
  for (const VReg vreg : latest_.ids()) {
    const absl::Span<const RegisterUse> uses = ranges_.uses(vreg);
    if (uses.empty()) continue;
    // A constant is rematerialised where it is needed, and never gets a stack slot.
    const InstrId first = ranges_.instr(uses[0].position);
    if (function_.instr(first).rematerializable &&
        absl::c_none_of(uses.subspan(1), std::mem_fn(&RegisterUse::writes))) {
      result_.constants[vreg] = first;
    }
    const PieceId whole = AddPiece(vreg, ranges_.segments(vreg), uses, Stage::kFresh, 0);
    if (ranges_.IsParked(vreg)) {
      result_.is_split[vreg] = true;
      SplitIntoBlocks(Piece(result_.pieces[whole]));
    } else {
      first_queue_.push_back(RankOf(whole));
    }
  }
  std::ranges::sort(first_queue_);
  while (const PieceId id = Dequeue()) {
    if (Place(id)) continue;
    const InstrId instr = ranges_.instr(result_.UsesOf(result_.pieces[id])[0].position);
    const RegisterClassDesc& wanted =
        target_.reg_class(function_.vreg_classes[result_.pieces[id].vreg]);
    return absl::ResourceExhaustedError(absl::StrCat(
        "an instruction needs more registers than there are: ", PrintInstr(function_, instr),
        "; every register of ", wanted.name,
        OrderFor(result_.pieces[id]).all.empty() ? " is reserved, as the frame pointer is"
                                                 : " holds another operand or an argument there"));
  }
  return absl::OkStatus();
}

PieceId Assigner::AddPiece(VReg vreg, absl::Span<const Segment> segments,
                           absl::Span<const RegisterUse> uses, Stage stage, uint8_t splits) {
  Piece piece = {.vreg = vreg,
                 .first_segment = static_cast<uint32_t>(result_.segments.size()),
                 .num_segments = static_cast<uint32_t>(segments.size()),
                 .first_use = static_cast<uint32_t>(result_.uses.size()),
                 .num_uses = static_cast<uint32_t>(uses.size()),
                 .stage = stage,
                 .splits = splits};
  for (const Segment& segment : segments) result_.segments.push_back(segment);
  for (const RegisterUse& use : uses) {
    result_.uses.push_back(use);
    piece.weight += ranges_.FrequencyAt(use.position) * (use.reads && use.writes ? 2.0F : 1.0F);
  }
  const auto length = static_cast<float>(Length(segments));
  // A constant is cheaper to make again than a value is to spill and reload, so it weighs half.
  piece.weight /= (length + kLengthBias) * (result_.constants[vreg] ? 2.0F : 1.0F);
  // Among single uses, the one with fewer choices wins.
  if (stage == Stage::kSingleUse) {
    piece.weight = kSingleUseWeight * (kMostRegistersInClass -
                                       static_cast<float>(OrderFor(piece).all.size()) + length / 4);
  }
  return result_.pieces.Add(piece);
}

bool Assigner::CrossesBorder(const Piece& piece) const {
  const absl::Span<const Segment> segments = result_.SegmentsOf(piece);
  const LiveRanges::BlockSpan& block =
      ranges_.blocks()[ranges_.BlockAt(PositionOf(segments.front().start))];
  return segments.front().start == block.start || segments.back().end >= block.end;
}

// Those copied to or from a physical register, or that have only one to choose from, go first,
// while it is still free. Then long ranges, which are the hardest to fit, and then those within a
// block in order, which packs them best. Pieces that wait to be split come last, when it is known
// what they must fit around.
uint64_t Assigner::RankOf(PieceId id) const {
  const Piece& piece = result_.pieces[id];
  const absl::Span<const Segment> segments = result_.SegmentsOf(piece);
  uint32_t priority = std::min(Length(segments), kLongest);
  if (piece.stage != Stage::kWaiting) {
    const bool meets_physical = absl::c_any_of(result_.UsesOf(piece), [&](const RegisterUse& use) {
      return use.is_copy &&
             function_.operands(ranges_.instr(use.position))[use.writes ? 1 : 0].is_physical();
    });
    priority = CrossesBorder(piece) ? priority | kCrossesBorder
                                    : kLongest - std::min(segments[0].start, kLongest);
    priority |=
        kIsNotWaiting | (meets_physical || OrderFor(piece).all.size() == 1 ? kMeetsPhysical : 0);
  }
  return uint64_t{priority} << 32 | id.index();
}

void Assigner::Enqueue(PieceId id) {
  later_queue_.push_back(RankOf(id));
  std::ranges::push_heap(later_queue_);
}

PieceId Assigner::Dequeue() {
  const bool is_later =
      !later_queue_.empty() && (first_queue_.empty() || later_queue_.front() > first_queue_.back());
  if (is_later) std::ranges::pop_heap(later_queue_);
  std::vector<uint64_t>& queue = is_later ? later_queue_ : first_queue_;
  if (queue.empty()) return {};
  const PieceId id(static_cast<uint32_t>(queue.back()));
  queue.pop_back();
  return id;
}

// Each copy votes, by its frequency, for the register at its other end. Votes count downwards, so
// that sorting puts the best first.
Assigner::Registers Assigner::Hints(const Piece& piece) const {
  absl::InlinedVector<std::pair<float, PhysReg>, 8> votes;
  const auto vote = [&](PhysReg reg, float weight) {
    if (!OrderFor(piece).may_hint[static_cast<size_t>(reg)]) return;
    const auto known = std::ranges::find(votes, reg, &std::pair<float, PhysReg>::second);
    (known != votes.end() ? *known : votes.emplace_back(0, reg)).first -= weight;
  };
  const auto vote_for_copy = [&](const Operand& own, const Operand& other, float weight) {
    const PhysReg partner = target_.SubRegister(
        other.is_physical() ? other.phys() : latest_[other.vreg()], other.sub_reg);
    if (own.sub_reg == 0) return vote(partner, weight);
    for (const PhysReg whole : OrderFor(piece).all) {
      if (target_.SubRegister(whole, own.sub_reg) == partner) vote(whole, weight);
    }
  };
  for (const RegisterUse& use : result_.UsesOf(piece)) {
    if (!use.is_copy && !use.writes) continue;
    const InstrId id = ranges_.instr(use.position);
    if (!use.is_copy) {
      // Many machines have a shorter form for an output that replaces the first input.
      const size_t first_input = function_.desc(id).num_outputs;
      if (function_.desc(id).commutation.first != kNoIndex &&
          function_.operands(id)[first_input].is_virtual()) {
        vote(latest_[function_.operands(id)[first_input].vreg()],
             ranges_.FrequencyAt(use.position) * kShorterFormShare);
      }
      continue;
    }
    const absl::Span<const Operand> operands = function_.operands(id);
    for (size_t own = use.writes ? 0 : 1; own < operands.size(); own += 2) {
      if (operands[own].is_virtual() && operands[own].vreg() == piece.vreg)
        vote_for_copy(operands[own], operands[own ^ 1], ranges_.FrequencyAt(use.position));
    }
  }
  // The register of another piece of the same value saves a move between the two.
  vote(latest_[piece.vreg], 0);
  if (votes.size() > 1) std::ranges::sort(votes);
  Registers hints;
  for (const auto& [weight, reg] : votes) hints.push_back(reg);
  return hints;
}

PhysReg Assigner::FindFree(const Piece& piece, absl::Span<const PhysReg> candidates) const {
  const absl::Span<const Segment> segments = result_.SegmentsOf(piece);
  // The first few slots take one word to test. They are often the whole piece, and if not they
  // still rule most registers out.
  const Slot start = segments[0].start;
  const Slot end = std::min(segments[0].end, start + Occupancy::kShort);
  for (const PhysReg reg : candidates) {
    const UnitList units = target_.unit_list(reg);
    if (occupancy_.Taken(units, start, end) != 0) continue;
    if (end == segments.back().end || occupancy_.IsFree(units, segments)) return reg;
  }
  return PhysReg::kNone;
}

PhysReg Assigner::FreeAt(ClassId reg_class, uint32_t position) const {
  for (const PhysReg reg : orders_[static_cast<size_t>(reg_class)].all) {
    if (occupancy_.Taken(target_.unit_list(reg), ReadSlot(position), ReadSlot(position + 1)) == 0)
      return reg;
  }
  return PhysReg::kNone;
}

void Assigner::Assign(PieceId id, PhysReg reg) {
  Piece& piece = result_.pieces[id];
  piece.reg = latest_[piece.vreg] = reg;
  occupancy_.Take(target_.unit_list(reg), result_.SegmentsOf(piece), id);
}

std::optional<float> Assigner::FindVictims(const Piece& piece, PhysReg reg, float limit,
                                           Victims& victims) const {
  float heaviest = 0;
  for (const RegUnit& unit : target_.unit_list(reg)) {
    for (const Segment& segment : result_.SegmentsOf(piece)) {
      for (Slot slot = segment.start; slot < segment.end;) {
        slot = occupancy_.FirstTaken({&unit, 1}, slot, segment.end);
        if (slot == kNoSlot) break;
        if (occupancy_.IsFixed({&unit, 1}, slot)) return std::nullopt;
        const PieceId owner = occupancy_.Owner(unit, slot);
        const Piece& victim = result_.pieces[owner];
        if (victim.weight >= limit) return std::nullopt;
        if (!absl::c_linear_search(victims, owner)) victims.push_back(owner);
        if (victims.size() > kMaxVictims) return std::nullopt;
        heaviest = std::max(heaviest, victim.weight);
        const absl::Span<const Segment> held = result_.SegmentsOf(victim);
        slot = std::ranges::upper_bound(held, slot, {}, &Segment::end)->end;
      }
    }
  }
  return heaviest;
}

bool Assigner::Evict(PieceId id, absl::Span<const PhysReg> candidates) {
  const Piece& piece = result_.pieces[id];
  float limit = piece.weight;
  PhysReg best = PhysReg::kNone;
  Victims best_victims;
  for (const PhysReg reg : candidates) {
    Victims victims;
    if (const std::optional<float> heaviest = FindVictims(piece, reg, limit, victims)) {
      limit = *heaviest;
      best = reg;
      best_victims = victims;
      if (victims.empty()) break;
    }
  }
  if (best == PhysReg::kNone) return false;
  for (const PieceId victim_id : best_victims) {
    Piece& victim = result_.pieces[victim_id];
    occupancy_.Release(target_.unit_list(std::exchange(victim.reg, PhysReg::kNone)),
                       result_.SegmentsOf(victim));
    eviction_budget_ -= Length(result_.SegmentsOf(victim));
    if (victim.stage == Stage::kFresh && ++victim.times_evicted == kMaxEvictions)
      victim.stage = Stage::kWaiting;
    Enqueue(victim_id);
  }
  Assign(id, best);
  return true;
}

bool Assigner::Place(PieceId id) {
  const Piece piece = result_.pieces[id];
  if (eviction_budget_ <= 0 && Length(result_.SegmentsOf(piece)) > kShortPiece) {
    result_.is_split[piece.vreg] = true;
    for (size_t index = 0; index < piece.num_uses; ++index) IsolateUse(piece, index);
    return true;
  }
  const Order& order = OrderFor(piece);
  const absl::Span<const PhysReg> candidates(order.all.data(), order.count);
  Registers hints = Hints(piece);
  PhysReg reg = FindFree(piece, hints);
  if (reg == PhysReg::kNone) reg = FindFree(piece, candidates);
  if (reg != PhysReg::kNone) {
    Assign(id, reg);
    return true;
  }
  // A single use must have a register, even one beyond the limit that the options set.
  if (piece.stage == Stage::kSingleUse) return Evict(id, candidates) || Evict(id, order.all);
  if (piece.stage == Stage::kFresh) {
    if (!Evict(id, candidates)) {
      result_.pieces[id].stage = Stage::kWaiting;
      Enqueue(id);
    }
    return true;
  }
  result_.is_split[piece.vreg] = true;

  for (const PhysReg candidate : candidates) {
    if (!absl::c_linear_search(hints, candidate)) hints.push_back(candidate);
  }
  if (!CrossesBorder(piece)) {
    SplitIntoRuns(piece, hints);
  } else if (piece.splits == kMaxRegionSplits || !SplitRegion(piece, hints)) {
    SplitIntoBlocks(piece);
  }
  return true;
}

bool Assigner::SplitRegion(const Piece& piece, absl::Span<const PhysReg> candidates) {
  if (piece.num_uses == 0) return false;
  const PhysReg reg =
      splitter_.Split(result_.SegmentsOf(piece), result_.UsesOf(piece), candidates, region_);
  if (reg == PhysReg::kNone) return false;
  // The part inside the region takes the register. The rest goes back into the queue.
  for (const bool inside : {true, false}) {
    segments_.clear();
    Slot gap = 0;
    for (const Segment& part : region_) {
      Clip(result_.SegmentsOf(piece), inside ? part.start : gap, inside ? part.end : part.start,
           segments_);
      gap = part.end;
    }
    if (!inside) Clip(result_.SegmentsOf(piece), gap, kNoSlot, segments_);
    uses_.clear();
    for (const RegisterUse& use : result_.UsesOf(piece)) {
      if (Covers(segments_, use.start())) uses_.push_back(use);
    }
    if (inside) {
      Assign(AddPiece(piece.vreg, segments_, uses_, Stage::kWaiting, piece.splits + 1), reg);
    } else if (!uses_.empty()) {
      Enqueue(AddPiece(piece.vreg, segments_, uses_, Stage::kWaiting, piece.splits + 1));
    }
  }
  return true;
}

PieceId Assigner::AddRun(const Piece& parent, size_t first, size_t last, Stage stage) {
  const absl::Span<const RegisterUse> uses = result_.UsesOf(parent).subspan(first, last - first);
  uses_.assign(uses.begin(), uses.end());
  segments_.clear();
  Clip(result_.SegmentsOf(parent), uses.front().start(), uses.back().end(), segments_);
  return AddPiece(parent.vreg, segments_, uses_, stage, parent.splits);
}

void Assigner::SplitIntoBlocks(const Piece& piece) {
  const auto block_of = [&](size_t index) {
    return ranges_.BlockAt(result_.UsesOf(piece)[index].position);
  };
  for (size_t first = 0, last = 0; first < piece.num_uses; first = last) {
    while (last < piece.num_uses && block_of(last) == block_of(first)) ++last;
    if (last - first == 1) {
      IsolateUse(piece, first);
    } else {
      Enqueue(AddRun(piece, first, last, Stage::kFresh));
    }
  }
}

// Each run is as many uses as some register stays free for.
void Assigner::SplitIntoRuns(const Piece& piece, absl::Span<const PhysReg> candidates) {
  for (size_t first = 0; first < piece.num_uses;) {
    const absl::Span<const RegisterUse> rest = result_.UsesOf(piece).subspan(first, kMaxUsesInRun);
    size_t count = 0;
    PhysReg best = PhysReg::kNone;
    for (const PhysReg reg : candidates) {
      const Slot taken =
          occupancy_.FirstTaken(target_.unit_list(reg), rest.front().start(), rest.back().end());
      const size_t reached =
          std::ranges::upper_bound(rest, taken, {},
                                   [](const RegisterUse& use) { return use.end(); }) -
          rest.begin();
      if (reached > count) best = reg;
      count = std::max(count, reached);
    }
    if (count > 1) {
      Assign(AddRun(piece, first, first + count, Stage::kWaiting), best);
    } else {
      IsolateUse(piece, first);
    }
    first += std::max<size_t>(count, 1);
  }
}

void Assigner::IsolateUse(const Piece& parent, size_t index) {
  const RegisterUse use = result_.UsesOf(parent)[index];
  if (CanFold(parent.vreg, use)) {
    has_fold_[use.position] = true;
    result_.folded_uses.push_back({parent.vreg, use});
  } else {
    Enqueue(AddRun(parent, index, index + 1, Stage::kSingleUse));
  }
}

bool Assigner::CanFold(VReg vreg, const RegisterUse& use) const {
  if (has_fold_[use.position] || (use.reads && use.writes)) return false;
  const InstrId id = ranges_.instr(use.position);
  const absl::Span<const Operand> operands = function_.operands(id);
  const ClassId reg_class = function_.vreg_classes[vreg];
  // A copy to or from a slot is just the store or the reload.
  if (function_.IsFullCopy(id)) {
    const Operand& other = operands[use.writes ? 1 : 0];
    if (other.is_physical()) return target_.Contains(reg_class, other.phys());
    return target_.IsSubclass(function_.vreg_classes[other.vreg()], reg_class);
  }
  // A constant's definition is dropped, and its uses need it in a register. Other writes never
  // fold.
  if (result_.constants[vreg] || use.writes) return result_.constants[vreg] && use.writes;
  const auto names_it = [&](const Operand& operand) {
    return operand.is_virtual() && operand.vreg() == vreg;
  };
  const Operand* operand = absl::c_find_if(operands, names_it);
  const FoldDesc* fold = target_.FoldOf(function_.instr(id).opcode, operand - operands.begin());
  const auto is_frameless = [&](const OperandDesc& each) {
    return each.kind == OperandDesc::Kind::kAddress && frameless_modes_[each.mode];
  };
  return fold != nullptr && absl::c_count_if(operands, names_it) == 1 &&
         fold->bytes <= target_.reg_class(reg_class).spill_size &&
         absl::c_none_of(target_.instr(fold->memory_form).operands, is_frameless);
}

}  // namespace chaindag
