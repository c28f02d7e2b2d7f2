#include "region_splitter.h"

#include <algorithm>
#include <numeric>

namespace chaindag {
namespace {

constexpr float kVeto = -1e30F;
// Votes closer than this leave a junction undecided, which lets them settle.
constexpr float kTie = 1e-4F;
constexpr int64_t kBudgetPerPosition = 400;
// A candidate is put to the vote only if it might cost less than this share of the best so far.
constexpr float kWorthTrying = 0.75F;
// Votes can flip back and forth, so settling stops after this many visits for each junction.
constexpr size_t kMaxVisitsPerJunction = 8;
// What surveying one block takes from the budget, where probing one takes 1.
constexpr size_t kSurveyCost = 4;

}  // namespace

void RegionSplitter::BeginFunction() {
  junction_of_.clear();
  junctions_.clear();
  budget_ = kBudgetPerPosition * static_cast<int64_t>(ranges_.num_positions());
}

// Union-find over the borders of blocks: each edge joins the end of one to the start of another.
void RegionSplitter::FindJunctions() {
  junction_of_.resize(2 * ranges_.blocks().size());
  std::iota(junction_of_.begin(), junction_of_.end(), 0);
  const auto find = [&](uint32_t border) {
    while (junction_of_[border] != border)
      border = junction_of_[border] = junction_of_[junction_of_[border]];
    return border;
  };
  for (const BlockId id : function_.layout) {
    for (const Successor& next : function_.block(id).successors) {
      const uint32_t start = find(2 * ranges_.IndexOf(next.block));
      junction_of_[start] = find(2 * ranges_.IndexOf(id) + 1);
    }
  }
  for (uint32_t border = 0; border < junction_of_.size(); ++border)
    junction_of_[border] = find(border);
  local_index_.assign(junction_of_.size(), kNoJunction);
}

// The junctions that this range crosses are numbered densely, as they are met.
inline uint32_t RegionSplitter::LocalJunction(uint32_t border) {
  uint32_t& index = local_index_[junction_of_[border]];
  if (index == kNoJunction) {
    index = junctions_.size();
    junctions_.emplace_back().id = junction_of_[border];
  }
  return index;
}

// For a block that one segment covers, and that has no uses. Most are such.
inline void RegionSplitter::PassThrough(uint32_t index, const Segment& segment) {
  Visit& visit = visits_.emplace_back();
  visit.block = ranges_.blocks()[index];
  visit.segments = {&segment, 1};
  const Slot length = visit.block.end - visit.block.start;
  visit.live_slots = length <= Occupancy::kShort ? LowBits(length) : 0;
  visit.entry = LocalJunction(2 * index);
  visit.exit = LocalJunction(2 * index + 1);
}

// Takes from the front of both lists what ends within the block.
void RegionSplitter::AddVisit(uint32_t index, absl::Span<const Segment>& segments,
                              absl::Span<const RegisterUse>& uses) {
  Visit& visit = visits_.emplace_back();
  visit.block = ranges_.blocks()[index];
  const auto [start, end, frequency] = visit.block;
  size_t count = 0;
  while (count < segments.size() && segments[count].start < end) ++count;
  visit.segments = segments.first(count);
  segments.remove_prefix(visit.segments.back().end > end ? count - 1 : count);
  count = 0;
  while (count < uses.size() && ReadSlot(uses[count].position) < end) ++count;
  visit.uses = uses.first(count);
  uses.remove_prefix(count);
  if (visit.segments.front().start <= start) visit.entry = LocalJunction(2 * index);
  if (visit.segments.back().end >= end) visit.exit = LocalJunction(2 * index + 1);
  if (!visit.uses.empty()) with_uses_.push_back(visits_.size() - 1);
  if (end - start > Occupancy::kShort) return;
  for (const Segment& segment : visit.segments) {
    visit.live_slots |= LowBits(std::min(segment.end, end) - start) &
                        ~LowBits(std::max(segment.start, start) - start);
  }
}

// Divides the range into one Visit for each block in which it is live.
void RegionSplitter::Survey(absl::Span<const Segment> segments,
                            absl::Span<const RegisterUse> uses) {
  for (const Junction& junction : junctions_) local_index_[junction.id] = kNoJunction;
  junctions_.clear();
  visits_.clear();
  with_uses_.clear();
  for (Slot next = 0; !segments.empty(); next = visits_.back().block.end) {
    const Segment& segment = segments[0];
    uint32_t index = ranges_.BlockAt(PositionOf(std::max(next, segment.start)));
    if (segment.start <= ranges_.blocks()[index].start) {
      const Slot limit = std::min(segment.end - 1, uses.empty() ? kNoSlot : uses[0].start());
      for (; ranges_.blocks()[index].end <= limit; ++index) PassThrough(index, segment);
    }
    AddVisit(index, segments, uses);
  }
}

// A counting sort of the links by junction.
void RegionSplitter::ListLinks() {
  const auto for_each_link = [&](auto visit_link) {
    for (uint32_t index = 0; index < visits_.size(); ++index) {
      const Visit& visit = visits_[index];
      if (!visit.uses.empty()) continue;
      if (visit.entry != kNoJunction) visit_link(junctions_[visit.entry], Link{index, visit.exit});
      if (visit.exit != kNoJunction) visit_link(junctions_[visit.exit], Link{index, visit.entry});
    }
  };
  for_each_link([](Junction& junction, Link /*link*/) { ++junction.num_links; });
  uint32_t total = 0;
  for (Junction& junction : junctions_) {
    junction.first_link = total;
    total += std::exchange(junction.num_links, 0);
  }
  links_.resize(total);
  for_each_link([&](Junction& junction, Link link) {
    links_[junction.first_link + junction.num_links++] = link;
  });
}

void RegionSplitter::Consider(PhysReg candidate) {
  candidate_ = candidate;
  candidate_units_ = function_.target().unit_list(candidate);
}

void RegionSplitter::ProbeSegments(Visit& visit) const {
  visit.first_taken = visit.last_taken = kNoSlot;
  for (const Segment& segment : visit.segments) {
    const Slot start = std::max(segment.start, visit.block.start);
    const Slot end = std::min(segment.end, visit.block.end);
    const Slot first = occupancy_.FirstTaken(candidate_units_, start, end);
    if (first == kNoSlot) continue;
    visit.first_taken = std::min(visit.first_taken, first);
    visit.last_taken = occupancy_.LastTaken(candidate_units_, first, end);
  }
}

// Finds the first and last slots of the visit in which something else holds the candidate.
[[gnu::always_inline]] inline const RegionSplitter::Visit& RegionSplitter::Probe(
    Visit& visit) const {
  if (std::exchange(visit.probed, candidate_) == candidate_) return visit;
  if (visit.live_slots == 0) {
    ProbeSegments(visit);
    return visit;
  }
  const Slot start = visit.block.start;
  const uint64_t taken =
      occupancy_.Taken(candidate_units_, start, start + Occupancy::kShort) & visit.live_slots;
  visit.first_taken = taken != 0 ? start + std::countr_zero(taken) : kNoSlot;
  visit.last_taken = taken != 0 ? start + std::bit_width(taken) - 1 : kNoSlot;
  return visit;
}

// At its entry, a block votes for the register if that stays free through all its uses, and against
// if it is taken before the first. In between, one transfer is needed either way, so it abstains.
// The exit is the mirror image. No move can go before a label or after a terminator, so a register
// that is taken there cannot hold the value at that border: that is a veto.
[[gnu::always_inline]] inline std::pair<float, float> RegionSplitter::Votes(const Visit& visit) {
  const float weight = visit.block.frequency;
  if (visit.first_taken == kNoSlot) return {weight, weight};
  const uint32_t first = PositionOf(visit.first_taken);
  const uint32_t last = PositionOf(visit.last_taken);
  float entry = -weight;
  float exit = -weight;
  if (!visit.uses.empty()) {
    if (first > visit.uses.front().position)
      entry = first > visit.uses.back().position ? weight : 0;
    if (last < visit.uses.back().position) exit = last < visit.uses.front().position ? weight : 0;
  }
  return {first == PositionOf(visit.block.start) ? kVeto : entry,
          last == PositionOf(visit.block.end - 1) ? kVeto : exit};
}

float RegionSplitter::LeastCost(float limit) {
  budget_ -= static_cast<int64_t>(with_uses_.size());
  float least = 0;
  for (const uint32_t index : with_uses_) {
    const Visit& visit = Probe(visits_[index]);
    if (visit.first_taken == kNoSlot) continue;
    const auto [entry, exit] = Votes(visit);
    const float weight = visit.block.frequency;
    if (visit.entry != kNoJunction && entry < weight) least += weight;
    if (visit.exit != kNoJunction && exit < weight) least += weight;
    if (least >= limit) break;
  }
  return least;
}

// Starts with the votes of the blocks that have uses. The others vote when Settle reaches them.
void RegionSplitter::CastVotes() {
  for (Junction& junction : junctions_) {
    junction.votes = 0;
    junction.side = 0;
    junction.queued = junction.is_probed = false;
  }
  queue_.clear();
  const auto cast = [&](uint32_t junction, float vote) {
    if (junction == kNoJunction) return;
    junctions_[junction].votes += vote;
    Enqueue(junction);
  };
  for (const uint32_t index : with_uses_) {
    const Visit& visit = visits_[index];
    const auto [entry, exit] = Votes(visit);
    cast(visit.entry, entry);
    cast(visit.exit, exit);
  }
}

// Adds the votes of the blocks without uses in which the candidate is taken.
void RegionSplitter::CountOccupants(uint32_t index) {
  Junction& junction = junctions_[index];
  for (const Link link : LinksOf(junction)) {
    const Visit& visit = Probe(visits_[link.visit]);
    if (visit.first_taken == kNoSlot) continue;
    const auto [entry, exit] = Votes(visit);
    junction.votes += (visit.entry == index ? entry : 0) + (visit.exit == index ? exit : 0);
  }
  budget_ -= junction.num_links;
}

// Only junctions next to one that changed are looked at, so the work follows the region's size.
void RegionSplitter::Settle() {
  const size_t most_visits = kMaxVisitsPerJunction * junctions_.size();
  for (size_t next = 0; next < queue_.size() && next < most_visits; ++next) {
    const uint32_t index = queue_[next];
    Junction& junction = junctions_[index];
    junction.queued = false;
    if (!std::exchange(junction.is_probed, true)) CountOccupants(index);
    const int8_t side = junction.votes > kTie ? 1 : junction.votes < -kTie ? -1 : 0;
    const int change = side - std::exchange(junction.side, side);
    if (change == 0) continue;
    const auto swing = static_cast<float>(change);
    for (const auto [through, other] : LinksOf(junction)) {
      const Visit& visit = visits_[through];
      if (visit.first_taken != kNoSlot || other == kNoJunction || other == index) continue;
      junctions_[other].votes += visit.block.frequency * swing;
      // Only a neighbour that disagrees about being in the register can be swayed by this.
      if ((side > 0) != (junctions_[other].side > 0)) Enqueue(other);
    }
    budget_ -= junction.num_links;
  }
}

// How often the transfers would run: one wherever a block was outvoted at a border, and one
// wherever the value cannot pass through a block in the register.
float RegionSplitter::Cost(float least, float limit) {
  const auto holds = [&](uint32_t junction) {
    return junction != kNoJunction && junctions_[junction].side > 0;
  };
  float cost = 0;
  for (const uint32_t index : with_uses_) {
    const Visit& visit = visits_[index];
    const auto [entry, exit] = Votes(visit);
    if (visit.entry != kNoJunction && holds(visit.entry) != (entry > 0) && entry != 0)
      cost += visit.block.frequency;
    if (visit.exit != kNoJunction && holds(visit.exit) != (exit > 0) && exit != 0)
      cost += visit.block.frequency;
  }
  for (uint32_t index = 0; index < junctions_.size() && least + cost < limit; ++index) {
    if (!holds(index)) continue;
    for (const auto [through, other] : LinksOf(junctions_[index])) {
      const Visit& visit = visits_[through];
      if (visit.first_taken != kNoSlot || !holds(other)) cost += visit.block.frequency;
    }
  }
  return least + cost;
}

// Adds one block's part of the region. From a border at which the value is in the register, it runs
// to the furthest use that can be reached before the register is taken.
void RegionSplitter::Cut(const Visit& visit, std::vector<Segment>& region) const {
  const bool enters = visit.entry != kNoJunction && junctions_[visit.entry].chosen;
  const bool leaves = visit.exit != kNoJunction && junctions_[visit.exit].chosen;
  const bool is_free = visit.first_taken == kNoSlot;
  if (is_free && (enters || visit.entry == kNoJunction) && (leaves || visit.exit == kNoJunction)) {
    if (enters || leaves) region.push_back({visit.block.start, visit.block.end});
    return;
  }
  const uint32_t label = PositionOf(visit.block.start);
  const uint32_t terminator = PositionOf(visit.block.end - 1);
  if (enters) {
    const uint32_t limit = is_free ? terminator : PositionOf(visit.first_taken);
    const auto* after = std::ranges::lower_bound(visit.uses, limit, {}, &RegisterUse::position);
    region.push_back({visit.block.start,
                      ReadSlot((after == visit.uses.begin() ? label : after[-1].position) + 1)});
  }
  if (leaves) {
    const uint32_t limit = is_free ? label : PositionOf(visit.last_taken);
    const auto* first = std::ranges::upper_bound(visit.uses, limit, {}, &RegisterUse::position);
    region.push_back(
        {ReadSlot(first == visit.uses.end() ? terminator : first->position), visit.block.end});
  }
}

PhysReg RegionSplitter::Split(absl::Span<const Segment> segments,
                              absl::Span<const RegisterUse> uses,
                              absl::Span<const PhysReg> candidates, std::vector<Segment>& region) {
  if (budget_ < 0) return PhysReg::kNone;
  if (junction_of_.empty()) FindJunctions();
  Survey(segments, uses);
  bool has_links = false;
  budget_ -= static_cast<int64_t>(kSurveyCost * visits_.size());

  // Without a region, each block with uses reloads the value, or stores it, or both.
  float best_cost = 0;
  for (const uint32_t index : with_uses_) {
    const Visit& visit = visits_[index];
    const bool stores =
        visit.exit != kNoJunction && std::ranges::any_of(visit.uses, &RegisterUse::writes);
    best_cost += visit.block.frequency *
                 static_cast<float>((visit.entry != kNoJunction ? 1 : 0) + (stores ? 1 : 0));
  }
  PhysReg best = PhysReg::kNone;
  for (const PhysReg candidate : candidates) {
    Consider(candidate);
    const float least = LeastCost(kWorthTrying * best_cost);
    if (least >= kWorthTrying * best_cost) continue;
    if (!std::exchange(has_links, true)) ListLinks();
    CastVotes();
    Settle();
    const float cost = Cost(least, best_cost);
    if (cost >= best_cost ||
        std::ranges::none_of(junctions_, [](const Junction& each) { return each.side > 0; }))
      continue;
    best = candidate;
    best_cost = cost;
    for (Junction& junction : junctions_) junction.chosen = junction.side > 0;
  }
  if (best == PhysReg::kNone) return best;
  Consider(best);
  region.clear();
  for (Visit& visit : visits_) Cut(Probe(visit), region);
  return best;
}

}  // namespace chaindag
