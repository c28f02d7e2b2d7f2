// Times each of the DAG's stages on one x86-64 block, by chain policy and number of statements.
//
// The block mixes sums of plain and volatile loads, stores, and updates with a store or a volatile
// load in their middle, over a few globals and one unknown pointer. An item is a memory operation.

#include <memory>
#include <random>
#include <vector>

#include "absl/strings/str_cat.h"
#include "benchmark/benchmark.h"
#include "chaindag/alias/dependence_graph.h"
#include "chaindag/isel/selector.h"
#include "chaindag/sched/scheduler.h"
#include "chaindag/x86_64/backend.h"

namespace chaindag {
namespace {

constexpr int kGlobals = 8;
constexpr const char* kPolicyNames[] = {"serial", "volatile", "alias"};

class Workload {
 public:
  Workload(benchmark::State& state, ChainKind chain, int64_t statements)
      : policy(MakeChainPolicy(chain)), state_(state), statements_(statements) {
    state.SetLabel(kPolicyNames[static_cast<int>(chain)]);
    for (int i = 0; i < kGlobals; ++i) {
      globals_.push_back(module.Add({.name = absl::StrCat("g", i), .dso_local = true, .size = 16}));
    }
  }
  explicit Workload(benchmark::State& state)
      : Workload(state, static_cast<ChainKind>(state.range(0)), state.range(1)) {}

  void Build() {
    random_.seed(1);
    builder.BeginFunction(symbol_, {.parameters = {{i64}, {i32}}, .results = {{i32}}});
    Value sum = builder.Argument(1);
    for (int64_t i = 0; i < statements_; ++i) sum = Statement(sum);
    builder.Return({sum});
    Check(builder.EndFunction());
  }

  void Select() {
    selector.BeginFunction();
    Check(selector.Select(BlockId(0), selected));
  }

  void Check(const absl::Status& status) {
    if (!status.ok()) state_.SkipWithError(status.ToString().c_str());
  }
  void CountItems() {
    state_.SetItemsProcessed(state_.iterations() * std::ssize(builder.dag().mem_operands()));
  }
  // Reports a total over all iterations as the figure for one.
  void Report(const char* name, uint64_t total) {
    state_.counters[name] = {static_cast<double>(total), benchmark::Counter::kAvgIterations};
  }

  const std::unique_ptr<Backend> backend =
      x86_64::Entry().create({.triple = "x86_64-pc-linux-gnu"}).value();
  const std::unique_ptr<ChainPolicy> policy;
  Module module;
  Builder builder{backend->target(), backend->lowering(), module, *policy};
  MachineFunction function{backend->target(), module};
  Selector selector{builder.dag(), function, backend->selection()};
  SelectedBlock selected;

 private:
  Value Address() {
    const auto offset = static_cast<int64_t>(4 * (random_() % 4));
    if (random_() % 8 == 0) return builder.Binary(Opcode::kAdd, builder.Argument(0), offset);
    return builder.GlobalAddress(globals_[random_() % kGlobals], offset);
  }

  Value Statement(Value sum) {
    const Value address = Address();
    const Value loaded = builder.Load(i32, address);
    switch (random_() % 5) {
      case 0:
        return builder.Xor(sum, builder.Sub(builder.Load(i32, Address(), Volatile()), loaded));
      case 1:
        builder.Store(sum, Address());
        builder.Store(builder.Add(loaded, sum), address);
        return sum;
      case 2:
        builder.Store(loaded, Address());
        return sum;
      case 3:
        builder.Store(builder.Add(loaded, builder.Load(i32, Address(), Volatile())), address);
        return sum;
      default:
        return builder.Add(sum, loaded);
    }
  }

  benchmark::State& state_;
  const int64_t statements_;
  const SymbolId symbol_ = module.Add({.name = "f", .kind = Symbol::Kind::kFunction});
  std::vector<SymbolId> globals_;
  std::minstd_rand random_;
};

void Building(benchmark::State& state) {
  Workload workload(state);
  for (auto _ : state) workload.Build();
  workload.CountItems();
  workload.Report("edges", workload.policy->counters().edges);
}

// Only the alias policy has the graph.
void Dependences(benchmark::State& state) {
  Workload workload(state, ChainKind::kAlias, state.range(0));
  workload.Build();
  BasicOracle oracle;
  DependenceGraph graph;
  for (auto _ : state) {
    graph.Reset(oracle);
    DependenceGraph::Handle handle = 0;
    for (const MemOperand& operation : workload.builder.dag().mem_operands()) {
      benchmark::DoNotOptimize(graph.Predecessors(operation).size());
      graph.Append(operation, handle++);
    }
  }
  workload.CountItems();
  workload.Report("edges", graph.counters().edges);
  workload.Report("queries", graph.counters().oracle_queries);
}

void Selection(benchmark::State& state) {
  Workload workload(state);
  workload.Build();
  for (auto _ : state) workload.Select();
  workload.CountItems();
  workload.Report("folds", workload.selector.counters().folded_loads);
  workload.Report("fusions", workload.selector.counters().fused_stores);
  workload.Report("refused", workload.selector.counters().refused_cycles);
}

// No flags are read, so scheduling leaves the selected block as it was, and can run on it again.
void Scheduling(benchmark::State& state) {
  Workload workload(state);
  workload.Build();
  workload.Select();
  Scheduler scheduler(workload.backend->target());
  for (auto _ : state) {
    workload.function.block(BlockId(0)).instrs.clear();
    workload.Check(scheduler.Run(workload.function, workload.selected));
  }
  workload.CountItems();
  state.counters["edges"] = static_cast<double>(workload.selected.order.size());
  state.counters["instructions"] = static_cast<double>(workload.selected.instrs.size());
}

std::vector<int64_t> Sizes() { return {2, 16, 128, 1024}; }

void ByPolicyAndSize(benchmark::internal::Benchmark* family) {
  family->ArgNames({"chain", "statements"})->ArgsProduct({{0, 1, 2}, Sizes()});
}

BENCHMARK(Building)->Apply(ByPolicyAndSize);
BENCHMARK(Dependences)->ArgName("statements")->ArgsProduct({Sizes()});
BENCHMARK(Selection)->Apply(ByPolicyAndSize);
BENCHMARK(Scheduling)->Apply(ByPolicyAndSize);

}  // namespace
}  // namespace chaindag
