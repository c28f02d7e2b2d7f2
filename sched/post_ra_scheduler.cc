// Of the nodes whose predecessors are all placed, the next is the one that
//
//   1. costs least by the back end's hazard recogniser,
//   2. can issue soonest, given its operands' latencies, the issue width and the units,
//   3. heads the longest path of latencies,
//   4. came first.

#include "chaindag/sched/post_ra_scheduler.h"

#include <algorithm>
#include <random>
#include <utility>
#include <vector>

#include "absl/numeric/int128.h"
#include "absl/strings/str_cat.h"
#include "chaindag/machine/print.h"
#include "issue_clock.h"
#include "post_ra_graph.h"

namespace chaindag {

using sched::PostRaGraph;

class PostRaScheduler::Pass {
 public:
  Pass(MachineFunction& function, std::unique_ptr<HazardRecognizer> hazards, PostRaOptions options)
      : function_(function),
        hazards_(std::move(hazards)),
        graph_(function, options),
        clock_(function.target().model()) {
    if (options.random_seed) random_.emplace(*options.random_seed);
  }

  void Run(AliasOracle& oracle, std::string* listing) {
    listing_ = listing;
    BlockId previous;
    for (const BlockId id : function_.layout) {
      if (listing_ != nullptr) absl::StrAppend(listing_, "bb.", id.index(), ":\n");
      if (hazards_ != nullptr && !RunsOnInto(previous, id)) hazards_->Reset();
      ScheduleBlock(function_.block(id), oracle);
      previous = id;
    }
  }

 private:
  struct State {
    uint32_t predecessors_left = 0;  // In its region.
    uint32_t first_successor = 0;    // A link.
    uint32_t ready = 0;              // The cycle in which its operands have all arrived.
    uint32_t cycle = 0;
  };
  struct Candidate {
    uint32_t node;
    InstrId head;
    const TimingDesc* timing;
    uint32_t ready;
    uint32_t height;
  };
  struct Link {
    uint32_t node;
    uint32_t next;  // 0 ends the list.
  };

  bool RunsOnInto(BlockId previous, BlockId id) const {
    return previous &&
           std::ranges::count(function_.block(previous).successors, id, &Successor::block) != 0;
  }

  const TimingDesc& TimingOf(InstrId id) const {
    return function_.target().timing(function_.instr(id).opcode);
  }

  void ScheduleBlock(MachineBlock& block, AliasOracle& oracle) {
    if (listing_ == nullptr && !graph_.HasChoice(block.instrs)) {
      for (const InstrId id : block.instrs) TellHazards(id);
      return;
    }
    graph_.Build(block.instrs, oracle);
    const absl::Span<const PostRaGraph::Node> nodes = graph_.nodes();
    states_.assign(nodes.size(), {});
    links_.assign(1, {});
    clock_.Reset();
    block.instrs.clear();
    for (uint32_t first = 0, last = 1; first < nodes.size(); first = last++) {
      while (last < nodes.size() && !nodes[last].starts_region) ++last;
      OpenRegion(first, last);
      while (!ready_.empty()) {
        std::swap(ready_[Choose()], ready_.back());
        const uint32_t node = ready_.back().node;
        ready_.pop_back();
        Place(node, block.instrs);
      }
    }
  }

  void TellHazards(InstrId id) {
    if (hazards_ == nullptr) return;
    hazards_->Issue(function_, id);
    if (function_.desc(id).is_call) hazards_->Reset();
  }

  void OpenRegion(uint32_t first, uint32_t last) {
    for (uint32_t node = first; node < last; ++node) {
      for (const PostRaGraph::Edge& edge : graph_.edges_into(node)) {
        if (edge.from < first) continue;
        ++states_[node].predecessors_left;
        links_.push_back({node, std::exchange(states_[edge.from].first_successor, links_.size())});
      }
      if (states_[node].predecessors_left == 0) Release(node);
    }
  }

  void Release(uint32_t node) {
    uint32_t& ready = states_[node].ready;
    for (const PostRaGraph::Edge& edge : graph_.edges_into(node)) {
      ready = std::max(ready, states_[edge.from].cycle + edge.latency);
    }
    const InstrId head = graph_.instrs(node)[0];
    ready_.push_back({node, head, &TimingOf(head), ready, graph_.nodes()[node].height});
  }

  // An index into ready_.
  size_t Choose() {
    if (ready_.size() == 1) return 0;
    // The standard fixes the engine's output, but not that of its distributions.
    if (random_) return (*random_)() % ready_.size();
    const auto rank = [&](const Candidate& each) {
      const int64_t cost = hazards_ != nullptr ? hazards_->Cost(function_, each.head) : 0;
      return absl::MakeInt128(cost * (int64_t{1} << 32) + clock_.Earliest(*each.timing, each.ready),
                              uint64_t{~each.height} << 32 | each.node);
    };
    size_t choice = 0;
    absl::int128 best = rank(ready_[0]);
    for (size_t i = 1; i < ready_.size(); ++i) {
      const absl::int128 each = rank(ready_[i]);
      choice = each < best ? i : choice;
      best = std::min(best, each);
    }
    return choice;
  }

  void Place(uint32_t node, std::vector<InstrId>& out) {
    State& state = states_[node];
    for (const InstrId id : graph_.instrs(node)) {
      out.push_back(id);
      state.cycle = clock_.Issue(TimingOf(id), state.ready);
      TellHazards(id);
    }
    for (uint32_t link = state.first_successor; link != 0; link = links_[link].next) {
      if (--states_[links_[link].node].predecessors_left == 0) Release(links_[link].node);
    }
    if (listing_ != nullptr) List(node);
  }

  void List(uint32_t node) {
    static constexpr const char* kReasons[] = {"anti", "output", "memory", "data"};
    absl::StrAppend(listing_, "  n", node, ": ");
    const char* separator = "";
    for (const InstrId id : graph_.instrs(node)) {
      absl::StrAppend(listing_, std::exchange(separator, "\n      "), PrintInstr(function_, id));
    }
    absl::StrAppend(listing_, "  ; cycle ", states_[node].cycle, ", height ",
                    graph_.nodes()[node].height);
    const absl::Span<const PostRaGraph::Edge> unsorted = graph_.edges_into(node);
    std::vector<PostRaGraph::Edge> edges(unsorted.begin(), unsorted.end());
    std::ranges::sort(edges, {}, &PostRaGraph::Edge::from);
    separator = ", after n";
    for (const PostRaGraph::Edge& edge : edges) {
      absl::StrAppend(listing_, std::exchange(separator, ", n"), edge.from, " (",
                      kReasons[static_cast<size_t>(edge.reason)], " ", edge.latency, ")");
    }
    absl::StrAppend(listing_, "\n");
  }

  MachineFunction& function_;
  std::unique_ptr<HazardRecognizer> hazards_;
  std::optional<std::mt19937_64> random_;
  PostRaGraph graph_;
  sched::IssueClock clock_;
  std::vector<State> states_;
  std::vector<Link> links_;
  std::vector<Candidate> ready_;
  std::string* listing_ = nullptr;
};

PostRaScheduler::PostRaScheduler(MachineFunction& function,
                                 std::unique_ptr<HazardRecognizer> hazards, PostRaOptions options)
    : pass_(std::make_unique<Pass>(function, std::move(hazards), options)) {}

PostRaScheduler::~PostRaScheduler() = default;

void PostRaScheduler::Run(AliasOracle& oracle, std::string* listing) {
  pass_->Run(oracle, listing);
}

}  // namespace chaindag
