// Builds random blocks of memory operations, and runs them in every order that we may choose.
//
// Each run must do what program order does, and keep every pair that the ordering rule binds. The
// rule is stated here a second time, from the table in the documentation, so that a mistake in
// alias/ cannot hide itself. It knows the addresses of the run, so "may alias" is "does alias".

#include <algorithm>
#include <random>
#include <tuple>
#include <vector>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/print.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "simulator.h"
#include "stages.h"

namespace chaindag::test_machine {
namespace {

using enum Ordering;

constexpr size_t kGlobals = 3;
constexpr size_t kPointers = 3;  // The first arguments. They point into the globals.
constexpr size_t kArguments = std::tuple_size_v<Arguments>;
constexpr size_t kFirstGlobal = 2;  // Its symbol, after the two of Stages.

// One line of the source block. Values are numbered by their lines, after the arguments.
struct Line {
  enum Kind : uint8_t { kLoad, kStore, kSwap, kFetchAdd, kExchange, kFence, kCall, kArithmetic };

  Kind kind = kLoad;
  size_t base = 0;  // A pointer, or from kPointers upwards a global.
  Word offset = 0;
  Word address = 0;  // What those come to. A callee reads and writes only here.
  bool is_volatile = false;
  Ordering ordering = kNotAtomic;
  CallEffects effects;
  Opcode opcode = Opcode::kXor;
  size_t left = 0;
  size_t right = 0;

  bool is_access() const { return kind <= kExchange; }
  bool reads() const { return kind == kCall ? effects.reads : is_access() && kind != kStore; }
  bool writes() const { return kind == kCall ? effects.writes : is_access() && kind != kLoad; }
  bool touches() const { return reads() || writes(); }
  bool may_vanish() const {
    return kind == kArithmetic || (kind == kLoad && !is_volatile && ordering == kNotAtomic);
  }
};

bool Binds(const Line& earlier, const Line& later) {
  const auto either_way = [&](auto row) { return row(earlier, later) || row(later, earlier); };
  const auto may_not_return = [](const Line& line) {
    return line.kind == Line::kCall && line.effects.may_not_return;
  };
  const auto is_fence = [](const Line& line) {
    return line.kind == Line::kFence ||
           (line.kind == Line::kCall && line.touches() && line.effects.synchronizes);
  };
  const auto is_ordered = [](const Line& line, Ordering half) {
    return line.is_access() &&
           (line.ordering == half || line.ordering == kAcqRel || line.ordering == kSeqCst);
  };
  const bool both_touch = earlier.touches() && later.touches();
  const bool alias = both_touch && earlier.address == later.address;
  const bool may_trap = later.kind == Line::kLoad && later.base < kPointers;
  const Ordering weaker = std::min(earlier.ordering, later.ordering);

  if (earlier.is_volatile && later.is_volatile) return true;
  if (alias && (earlier.writes() || later.writes())) return true;
  if (both_touch && (weaker == kSeqCst || (alias && weaker >= kMonotonic))) return true;
  if (both_touch && earlier.reads() && is_ordered(earlier, kAcquire)) return true;
  if (both_touch && later.writes() && is_ordered(later, kRelease)) return true;
  if (either_way([&](const Line& a, const Line& b) { return is_fence(a) && b.touches(); })) {
    return true;
  }
  if (either_way([&](const Line& a, const Line& b) {
        return a.kind == Line::kCall && (a.touches() || may_not_return(a)) && b.is_volatile;
      })) {
    return true;
  }
  if (earlier.writes() && may_not_return(later)) return true;
  const bool may_halt = (earlier.is_volatile && earlier.writes()) || may_not_return(earlier);
  return may_halt && (later.writes() || may_trap);
}

class RandomBlock {
 public:
  explicit RandomBlock(uint64_t seed) : random_(seed) {
    for (size_t i = 0; i < kPointers; ++i) arguments[i] = Global(Below(kGlobals)) + 2 * Below(2);
    arguments.back() = random_();
    // Long blocks have few barriers, or the dependence graph's window would never fill.
    const bool is_long = seed % 8 == 0;
    rarity_ = is_long ? 150 : 3 + Below(12);
    // Some rows of the rule show only where atomics stand side by side.
    atomic_rarity_ = seed % 4 == 1 ? 1 : rarity_;
    for (const size_t length = is_long ? 200 : 4 + Below(30); lines.size() < length;) AddLines();
    while (unused_.size() > 1) Arithmetic(TakeValue(), Opcode::kSub);
    result = TakeValue();
    for (size_t later = 0; later < lines.size(); ++later) {
      for (size_t earlier = 0; earlier < later; ++earlier) {
        if (Binds(lines[earlier], lines[later])) bound.emplace_back(earlier, later);
      }
    }
  }

  Arguments arguments;
  std::vector<Line> lines;
  size_t result;
  std::vector<std::pair<size_t, size_t>> bound;

 private:
  static Word Global(size_t index) {
    return Environment::AddressOf(SymbolId(kFirstGlobal + index));
  }
  size_t Below(size_t limit) { return random_() % limit; }
  bool OneIn(size_t many) { return Below(many) == 0; }
  template <typename T>
  T OneOf(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }

  // Most values have one use, so that loads can fold.
  size_t TakeValue() {
    if (unused_.empty()) return kArguments - 1;
    std::swap(unused_[Below(unused_.size())], unused_.back());
    const size_t value = unused_.back();
    if (!OneIn(6)) unused_.pop_back();
    return value;
  }
  size_t Add(const Line& line) {
    lines.push_back(line);
    return kArguments + lines.size() - 1;
  }
  void Offer(size_t value) {
    if (!OneIn(8)) unused_.push_back(value);
  }
  void Arithmetic(size_t left, Opcode opcode) {
    unused_.push_back(
        Add({.kind = Line::kArithmetic, .opcode = opcode, .left = left, .right = TakeValue()}));
  }

  Line Somewhere(Line::Kind kind) {
    Line line = {.kind = kind, .base = Below(kPointers + kGlobals)};
    line.offset = 2 * Below(2);
    line.address = line.offset;
    line.address += line.base < kPointers ? arguments[line.base] : Global(line.base - kPointers);
    line.is_volatile = line.is_access() && OneIn(5);
    if (kind == Line::kLoad && OneIn(atomic_rarity_)) {
      line.ordering = OneOf({kUnordered, kMonotonic, kMonotonic, kAcquire, kSeqCst});
    } else if (kind == Line::kStore && OneIn(atomic_rarity_)) {
      line.ordering = OneOf({kUnordered, kMonotonic, kRelease, kSeqCst});
    }
    if (kind != Line::kLoad) line.left = TakeValue();
    return line;
  }

  void AddRareLine() {
    Line line = Somewhere(OneOf({Line::kSwap, Line::kFetchAdd, Line::kExchange, Line::kFence,
                                 Line::kCall, Line::kCall, Line::kCall}));
    if (line.kind == Line::kFence) {
      line.ordering = OneOf({kAcquire, kRelease, kAcqRel, kSeqCst});
      Add(line);
      return;
    }
    if (line.kind == Line::kCall) {
      line.effects = {OneIn(2), OneIn(2), OneIn(3), OneIn(3)};
    } else {
      line.ordering = OneOf({kMonotonic, kAcquire, kRelease, kAcqRel, kSeqCst});
    }
    if (line.kind == Line::kExchange) line.right = TakeValue();
    Offer(Add(line));
  }

  void AddLoadOpStore() {
    Line access = Somewhere(Line::kLoad);
    const size_t old = Add(access);
    while (OneIn(2)) AddLines();
    access.kind = Line::kStore;
    access.ordering = std::min(access.ordering, kMonotonic);
    access.left = Add({.kind = Line::kArithmetic, .left = old, .right = TakeValue()});
    Add(access);
  }

  void AddLines() {
    const size_t choice = Below(10);
    if (OneIn(rarity_)) {
      AddRareLine();
    } else if (choice < 4) {
      Offer(Add(Somewhere(Line::kLoad)));
    } else if (choice < 6) {
      Add(Somewhere(Line::kStore));
    } else if (choice < 8) {
      const size_t left = TakeValue();
      Arithmetic(left, OneOf({Opcode::kAdd, Opcode::kSub, Opcode::kMul}));
    } else {
      AddLoadOpStore();
    }
  }

  std::mt19937_64 random_;
  size_t rarity_ = 1;
  size_t atomic_rarity_ = 1;
  std::vector<size_t> unused_;
};

// Knows the addresses of the run, and so leaves the most freedom.
class ExactOracle : public AliasOracle {
 public:
  explicit ExactOracle(const RandomBlock& block) : lines_(block.lines) {}
  bool MayAlias(const MemOperand& earlier, const MemOperand& later) override {
    return lines_[earlier.operation].address == lines_[later.operation].address;
  }

 private:
  const std::vector<Line>& lines_;
};

// Records what each line did, and when.
class Observer : public Environment {
 public:
  struct Record {
    size_t time = 0;  // 0 if it never ran.
    std::vector<Word> read;
    std::vector<Word> written;
  };

  explicit Observer(const RandomBlock& block) : records(block.lines.size()), lines_(block.lines) {
    for (const Line& line : lines_) memory[line.address] = line.address * 0x9e37;
  }

  Word Read(const MemOperand* operation, Word address) override {
    // The machine may make a seq_cst store with a swap, whose read nobody sees.
    const Line& line = lines_[operation->operation];
    if (line.kind == Line::kStore && line.ordering == kSeqCst) return memory[address];
    return Note(*operation).read.emplace_back(memory[address]);
  }
  void Write(const MemOperand* operation, Word address, Word value) override {
    Note(*operation).written.push_back(memory[address] = value);
  }
  void Fence(const MemOperand& operation) override {
    // The others are part of an atomic access.
    if (lines_[operation.operation].kind == Line::kFence) Note(operation);
  }
  Word Call(const MemOperand& operation, Word argument) override {
    const Line& line = lines_[operation.operation];
    Note(operation).read.push_back(argument);
    const Word result = argument + 1 + (line.reads() ? Read(&operation, line.address) : 0);
    if (line.writes()) Write(&operation, line.address, result);
    return result;
  }

  std::vector<Record> records;
  std::vector<uint32_t> volatile_trace;

 private:
  Record& Note(const MemOperand& operation) {
    if (lines_[operation.operation].is_volatile) volatile_trace.push_back(operation.operation);
    records[operation.operation].time = ++clock_;
    return records[operation.operation];
  }

  const std::vector<Line>& lines_;
  size_t clock_ = 0;
};

// What a line does, given its operands.
Word Evaluate(Opcode opcode, const MemOperand* operation, absl::Span<const Word> in,
              Observer& observer) {
  const auto update = [&](auto change) {
    const Word old = observer.Read(operation, in[0]);
    observer.Write(operation, in[0], change(old));
    return old;
  };
  // clang-format off
  switch (opcode) {
    case Opcode::kAdd: return in[0] + in[1];
    case Opcode::kSub: return in[0] - in[1];
    case Opcode::kMul: return uint32_t{in[0]} * in[1];
    case Opcode::kXor: return in[0] ^ in[1];
    case Opcode::kLoad: return observer.Read(operation, in[0]);
    case Opcode::kStore: observer.Write(operation, in[1], in[0]); return 0;
    case Opcode::kAtomicSwap: return update([&](Word) { return in[1]; });
    case Opcode::kAtomicAdd: return update([&](Word old) { return old + in[1]; });
    case Opcode::kCmpXchg: return update([&](Word old) { return old == in[1] ? in[2] : old; });
    case Opcode::kFence: observer.Fence(*operation); return 0;
    case Opcode::kCall: return observer.Call(*operation, in.back());
    default: ADD_FAILURE() << "cannot evaluate " << InfoOf(opcode).name; return 0;
  }
  // clang-format on
}

Word RunInProgramOrder(const RandomBlock& block, Observer& observer) {
  static constexpr Opcode kOpcodes[] = {Opcode::kLoad,      Opcode::kStore,   Opcode::kAtomicSwap,
                                        Opcode::kAtomicAdd, Opcode::kCmpXchg, Opcode::kFence,
                                        Opcode::kCall};
  std::vector<Word> values(block.arguments.begin(), block.arguments.end());
  for (const Line& line : block.lines) {
    const MemOperand operation = {.operation = static_cast<uint32_t>(values.size() - kArguments)};
    std::vector<Word> in = {line.address, values[line.left], values[line.right]};
    if (line.kind == Line::kStore) std::swap(in[0], in[1]);
    if (line.kind == Line::kCall) in.pop_back();
    if (line.kind == Line::kArithmetic) in.erase(in.begin());
    const Opcode opcode = line.kind == Line::kArithmetic ? line.opcode : kOpcodes[line.kind];
    values.push_back(Evaluate(opcode, &operation, in, observer));
  }
  return values[block.result];
}

// Leaves memory and calls to an observer.
class ObservedInterpreter : public Interpreter {
 public:
  ObservedInterpreter(const Stages& stages, Observer& observer)
      : Interpreter(stages.target, stages.module), observer_(observer) {
    for (const SymbolId id : stages.module.symbols()) Place(id, Environment::AddressOf(id));
    Define("callee", [this](const BitsList& in) {
      return BitsList{observer_.Call(trace().back().operation, in[0].AsUnsigned())};
    });
  }

 private:
  void Intercept(Event& event) override {
    if (event.kind == Event::Kind::kRead) {
      event.value = observer_.Read(&event.operation, event.address);
    } else if (event.kind == Event::Kind::kWrite) {
      observer_.Write(&event.operation, event.address, event.value.AsUnsigned());
    } else if (event.kind == Event::Kind::kFence) {
      observer_.Fence(event.operation);
    }
  }

  Observer& observer_;
};

Value BuildLine(const Line& line, Value address, Value left, Value right, Stages& stages) {
  Builder& builder = stages.builder;
  const Access access = {.is_volatile = line.is_volatile, .ordering = line.ordering};
  // clang-format off
  switch (line.kind) {
    case Line::kLoad: return builder.Load(i16, address, access);
    case Line::kStore: builder.Store(left, address, access); break;
    case Line::kSwap: return builder.AtomicUpdate(AtomicOp::kSwap, address, left, access);
    case Line::kFetchAdd: return builder.AtomicUpdate(AtomicOp::kAdd, address, left, access);
    case Line::kExchange: return builder.CompareExchange(address, left, right, access).first;
    case Line::kFence: builder.Fence(line.ordering, /*same_thread=*/line.offset == 0); break;
    case Line::kCall: return stages.Call(left, line.effects);
    case Line::kArithmetic: return builder.Binary(line.opcode, left, right);
  }
  // clang-format on
  return {};
}

absl::Status Build(const RandomBlock& block, Stages& stages) {
  std::vector<Value> values;
  for (size_t i = 0; i < kArguments; ++i) values.push_back(stages.builder.Argument(i));
  std::vector<Value> bases(values.begin(), values.begin() + kPointers);
  for (size_t i = 0; i < kGlobals; ++i) bases.push_back(stages.Global(absl::StrCat("g", i)));
  for (const Line& line : block.lines) {
    stages.builder.SetOperation(values.size() - kArguments);
    const Value address = stages.builder.Binary(Opcode::kAdd, bases[line.base], line.offset);
    values.push_back(BuildLine(line, address, values[line.left], values[line.right], stages));
  }
  return stages.Return(values[block.result]);
}

::testing::AssertionResult Agrees(const RandomBlock& block, const Observer& expected,
                                  const Observer& run) {
  for (const auto& [earlier, later] : block.bound) {
    if (run.records[later].time != 0 && run.records[earlier].time > run.records[later].time) {
      return ::testing::AssertionFailure() << "line " << later << " ran before line " << earlier;
    }
  }
  for (size_t i = 0; i < block.lines.size(); ++i) {
    const Observer::Record& record = run.records[i];
    if (record.time == 0 && block.lines[i].may_vanish()) continue;
    if (record.time == 0 || record.written != expected.records[i].written ||
        record.read != expected.records[i].read) {
      return ::testing::AssertionFailure() << "line " << i << " made other accesses";
    }
  }
  if (run.volatile_trace != expected.volatile_trace || run.memory != expected.memory) {
    return ::testing::AssertionFailure() << "the volatile trace or the final memory differs";
  }
  return ::testing::AssertionSuccess();
}

class MemoryOrderTest : public ::testing::TestWithParam<ChainKind> {
 protected:
  static constexpr uint64_t kBlocks = 300;
  static constexpr uint64_t kOrders = 4;

  // Calls `check(block, stages, expected, result)` with each block's DAG and its run in order.
  template <typename Check>
  void ForEachBlock(Check check) {
    // Here no fence instruction stands beside an acquire or a release to hide a missing edge.
    TargetTables tables = Tables();
    tables.properties.total_store_order = true;
    const Target strongly_ordered(tables);
    for (uint64_t seed = 0; seed < kBlocks && !HasFailure(); ++seed) {
      SCOPED_TRACE(absl::StrCat("block ", seed));
      const RandomBlock block(seed);
      ExactOracle oracle(block);
      Stages stages({.target = seed % 5 == 0 ? nullptr : &strongly_ordered,
                     .chain = GetParam(),
                     .oracle = seed % 3 == 0 ? nullptr : &oracle});
      ASSERT_EQ(Build(block, stages), absl::OkStatus());
      Observer expected(block);
      const Word result = RunInProgramOrder(block, expected);
      check(block, stages, expected, result);
    }
  }
};
INSTANTIATE_TEST_SUITE_P(Policies, MemoryOrderTest, ::testing::ValuesIn(kChainKinds),
                         [](const auto& info) { return NameOf(info.param); });

TEST_P(MemoryOrderTest, EveryOrderOfTheDagActsAsProgramOrder) {
  ForEachBlock([](const RandomBlock& block, Stages& stages, const Observer& expected, Word result) {
    for (uint64_t seed = 0; seed < kOrders; ++seed) {
      Observer run(block);
      const BitsList arguments(block.arguments.begin(), block.arguments.end());
      EXPECT_EQ(ObservedInterpreter(stages, run).Run(stages.dag, arguments, {.random_seed = seed}),
                absl::StatusOr<BitsList>(BitsList{result}));
      ASSERT_TRUE(Agrees(block, expected, run)) << PrintDag(stages.dag);
    }
  });
}

TEST_P(MemoryOrderTest, EveryScheduleActsAsProgramOrder) {
  Selector::Counters total;
  ForEachBlock([&](const RandomBlock& block, Stages& stages, const Observer& expected,
                   Word result) {
    for (uint64_t seed = 0; seed <= kOrders; ++seed) {
      ASSERT_EQ(stages.Select({seed == 0 ? std::nullopt : std::optional(seed)}), absl::OkStatus());
      Observer run(block);
      EXPECT_EQ(Simulate(stages.function, block.arguments, run), absl::StatusOr<Word>(result));
      ASSERT_TRUE(Agrees(block, expected, run)) << PrintDag(stages.dag);
    }
    total.folded_loads += stages.selection.folded_loads;
    total.fused_stores += stages.selection.fused_stores;
    total.refused_cycles += stages.selection.refused_cycles;
  });
  // Otherwise the blocks would say little about folding.
  EXPECT_GT(std::min({total.folded_loads, total.fused_stores, total.refused_cycles}), kBlocks / 2);
}

}  // namespace
}  // namespace chaindag::test_machine
