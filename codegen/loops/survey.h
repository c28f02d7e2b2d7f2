// Finds what moves steadily in a loop (its induction variables), and what each of them is for.
//
// Loads and stores whose addresses stay a short, constant distance apart form a *stream*. The
// streams, the exit test and the code after the loop are the *clients* that can be served in
// another way. Every addition, counter and register of the loop is an *expense*, which remains
// while any client needs it:
//
//     t = i << 2              needed by streams 0 and 1
//     x = load a + t          stream 0, which starts at a and steps by 4
//     store x, b + t          stream 1
//     i = i + 1               needed by streams 0 and 1, and by the test

#ifndef CHAINDAG_CODEGEN_LOOPS_SURVEY_H_
#define CHAINDAG_CODEGEN_LOOPS_SURVEY_H_

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "loops/abilities.h"
#include "loops/simple_loops.h"
#include "loops/sum.h"

namespace chaindag::loops {

// A set of clients. A stream is one client as it stands, and another as an index from its counter.
using Clients = uint64_t;
inline constexpr size_t kMaxStreams = 24;
constexpr Clients KeptStream(size_t stream) { return Clients{1} << stream; }
constexpr Clients IndexedStream(size_t stream) { return KeptStream(kMaxStreams + stream); }
// The test is one client as it stands, and another for each counter that it might compare instead.
inline constexpr size_t kMaxTestedCounters = 4;
constexpr Clients TestOf(size_t counter) { return IndexedStream(kMaxStreams + counter); }
inline constexpr Clients kKeptTest = TestOf(kMaxTestedCounters);
inline constexpr Clients kKeptResults = kKeptTest << 1;
inline constexpr Clients kAllElse = kKeptTest << 2;

// A phi of the header that moves steadily.
struct Counter {
  ValueId phi;
  ValueId next;  // What it takes from the latch.
  Recurrence value;
  Clients clients = 0;  // Those that need it.
};

struct Stream {
  struct Access {
    NodeId node;
    uint64_t offset;  // From the first one.
  };

  Recurrence address;  // Of the first access.
  size_t counter;      // One that it depends on.
  absl::InlinedVector<Access, 4> accesses;
};

// A branch that runs in each iteration, and leaves the loop when two values are equal.
struct ExitTest {
  BlockId block;
  Recurrence difference;  // Between the two. Its step is a small constant.
  bool is_with_zero = false;
  bool is_stale = false;  // It keeps a counter's old value alive beside the new.
};

// A value that is used after the loop, and what it is by then.
struct Result {
  ValueId value;
  Sum last;
};

struct Expense {
  Clients clients = 0;
  float instructions = 0;  // In one iteration.
  float setup = 0;         // Instructions before the loop.
  int registers = 0;
};

class Survey {
 public:
  Survey(const Dag& dag, const SimpleLoops& loops, Abilities& machine)
      : dag_(dag), loops_(loops), machine_(machine) {}

  // No loop begins before `first`.
  void BeginFunction(NodeId first, bool for_size);
  // Returns whether the loop has any client.
  bool Run(const Loop& loop);

  std::vector<Counter> counters;
  std::vector<Stream> streams;
  std::optional<ExitTest> test;
  std::vector<Result> results;
  std::vector<Expense> expenses;
  bool has_calls = false;
  int num_exits = 0;
  int num_nodes = 0;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  // A word that is alive throughout the loop, or arithmetic that has a recurrence.
  struct Entry {
    ValueId value;
    uint32_t recurrence = kNone;
    uint32_t counter = kNone;
    // In the loop: by such arithmetic, streams, the test or a counter's phi, and by anything else.
    uint32_t known_uses = 0;
    uint32_t other_uses = 0;
    Clients clients = 0;
    ValueId next;  // For a counter.
  };

  // survey.cc
  bool IsInside(ValueId value) const { return loops_.Contains(*loop_, dag_.Def(value).block); }
  // Its entry, if it has a recurrence and is computed in the loop.
  Entry* Moving(ValueId value);
  Entry& EntryOf(ValueId value);
  // Nothing unless code before the loop can use it.
  std::optional<Sum> Invariant(ValueId value);
  // Adds `factor` times the value, if it has a recurrence or is invariant.
  bool Accumulate(Recurrence& total, ValueId value, uint64_t factor);
  void FindCounters();
  // Goes back over additions of invariants, and sums them. Returns where that ends.
  ValueId TraceSteps(ValueId value, Sum& steps);
  void AddCounter(ValueId phi, ValueId next, Recurrence value, size_t leader);
  void Visit(NodeId id);
  bool AddArithmetic(const Node& node);
  bool Derive(Opcode opcode, ValueId left, ValueId right, Recurrence& result);
  bool AddToStream(NodeId access, ValueId address);
  void FindTest(BlockId block);

  // expenses.cc
  void Need(ValueId value, Clients clients);
  void NeedAddress(NodeId access, Clients client);
  bool AddResult(const Entry& entry);
  void WeighBlocks();
  Expense ExpenseOf(const Entry& entry) const;
  void ListExpenses();

  const Dag& dag_;
  const SimpleLoops& loops_;
  Abilities& machine_;
  bool for_size_ = false;
  IdVector<ValueId, uint32_t> uses_;     // By nodes that are of use, and by phis.
  IdVector<ValueId, bool> feeds_phi_;    // One in its own loop that is not the header's.
  IdVector<ValueId, uint32_t> indices_;  // Into `entries_`. Those of earlier loops linger.
  IdVector<BlockId, float> weights_;     // How often it runs in an iteration.

  const Loop* loop_ = nullptr;
  std::vector<Entry> entries_;
  std::vector<Recurrence> recurrences_;
  std::vector<ValueId> symbols_;  // One leaf stands for each symbol, whatever its offset.
  std::vector<ValueId> work_;
};

}  // namespace chaindag::loops

#endif  // CHAINDAG_CODEGEN_LOOPS_SURVEY_H_
