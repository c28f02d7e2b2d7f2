// Every allocation here passes the symbolic checker, and is run beside the code that it came from.

#include <random>
#include <vector>

#include "absl/strings/str_cat.h"
#include "chaindag/machine/print.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "simulator.h"
#include "stages.h"

namespace chaindag::test_machine {
namespace {

using enum Opcode;
using ::testing::AnyOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::Not;

constexpr Arguments kArguments = {1000, 77, 5, 0x9abc};

// Remembers the calls, so that a wrong argument shows.
class CallLog : public Environment {
 public:
  Word Call(const MemOperand& /*operation*/, Word argument) override {
    return history = history * 31 + argument;
  }
  Word history = 1;
};

class Allocation : public Stages {
 public:
  // Returns `result`, allocates, and expects the function to do what it did before.
  void AllocateAndCompare(Value result, uint32_t max_registers = 0, ScheduleOptions schedule = {}) {
    ASSERT_EQ(Return(result), absl::OkStatus());
    ASSERT_EQ(Select(schedule), absl::OkStatus());
    CallLog calls_before;
    const absl::StatusOr<Word> before = Simulate(function, kArguments, calls_before);
    ASSERT_EQ(before.status(), absl::OkStatus());
    SCOPED_TRACE(PrintFunction(function));
    ASSERT_EQ(Allocate(max_registers), absl::OkStatus()) << PrintFunction(function);
    CallLog calls_after;
    ASSERT_EQ(Simulate(function, kArguments, calls_after), before) << PrintFunction(function);
    EXPECT_EQ(calls_after.history, calls_before.history);
    returned = *before;
  }

  Value Diff(Value left, Value right) { return builder.Instruction(DIFF, i16, {left, right}); }
  Value Is(Cond cond, Value value, int64_t constant) {
    return builder.Compare(cond, value, builder.Constant(i16, constant));
  }

  Word returned = 0;
};

class AllocatorTest : public ::testing::Test, public Allocation {
 protected:
  // Values that are all live at once: they are made before a fence, and Sum reads them after it.
  std::vector<Value> LiveValues(int count) {
    std::vector<Value> values(count);
    for (int i = 0; i < count; ++i) {
      const Value address = builder.Constant(i16, int64_t{2} * i);
      builder.Store(builder.Binary(kAdd, a, i), address);
      values[i] = builder.Load(i16, address);
    }
    builder.Fence(Ordering::kSeqCst);
    return values;
  }
  Value Sum(Value sum, absl::Span<const Value> values) {
    for (const Value value : values) sum = builder.Add(sum, value);
    return sum;
  }
  // Goes on in a new block, which nothing can be scheduled across.
  BlockId NextBlock() {
    const BlockId next = builder.AddBlock();
    builder.Branch(next);
    builder.BeginBlock(next);
    return next;
  }
  Value LoopPhi(BlockId loop, Value initial) {
    const Value phi = builder.Phi(loop, i16);
    builder.AddIncoming(phi, BlockId(0), initial);
    return phi;
  }
  // Ends the body, in `latch`, of a loop that runs `c` times.
  void CloseLoop(BlockId loop, BlockId latch) {
    const Value count = LoopPhi(loop, c);
    const Value rest = builder.Binary(kAdd, count, -1);
    builder.AddIncoming(count, latch, rest);
    const BlockId done = builder.AddBlock();
    builder.Branch(Is(Cond::kNe, rest, 0), loop, done, 0.99);
    builder.BeginBlock(done);
  }

  const Value a = builder.Argument(0);
  const Value b = builder.Argument(1);
  const Value c = builder.Argument(2);
  const Value d = builder.Argument(3);
};

TEST_F(AllocatorTest, PhisThatSwapKeepBothValues) {
  const BlockId loop = NextBlock();
  const Value x = LoopPhi(loop, a);
  const Value y = LoopPhi(loop, b);
  builder.AddIncoming(x, loop, y);
  builder.AddIncoming(y, loop, x);
  CloseLoop(loop, loop);
  AllocateAndCompare(builder.Sub(x, y));
  EXPECT_EQ(returned, 1000 - 77);
}

TEST_F(AllocatorTest, TiedOperandThatDiesNeedsNoCopy) {
  AllocateAndCompare(builder.Sub(builder.Sub(a, b), c));
  EXPECT_EQ(allocation.copies, 0);
}

TEST_F(AllocatorTest, TiedOperandThatLivesOnIsCopied) {
  AllocateAndCompare(builder.Xor(builder.Sub(a, b), a));
  EXPECT_EQ(allocation.copies, 1);
}

TEST_F(AllocatorTest, EarlyClobberAvoidsInputsThatDie) {
  AllocateAndCompare(Diff(a, b));
  EXPECT_EQ(returned, 1000 - 77);
}

TEST_F(AllocatorTest, InstructionGetsItsRegistersDespiteLowerLimit) {
  AllocateAndCompare(Diff(Diff(a, b), Diff(c, d)), 2);
  EXPECT_EQ(returned, static_cast<Word>(1000 - 77 - (5 - 0x9abc)));
}

TEST_F(AllocatorTest, PairsFindRoomAmongLiveWords) {
  const std::vector<Value> live = LiveValues(9);
  NextBlock();
  const Value quotient = builder.Binary(kUDiv, d, b);
  const Value high = builder.Binary(kMulHighU, d, builder.Binary(kURem, a, b));
  NextBlock();
  AllocateAndCompare(Sum(builder.Xor(quotient, high), live));
  EXPECT_EQ(returned, ((0x9abc / 77) ^ (0x9abc * (1000 % 77) >> 16)) + 9 * 1004);
  EXPECT_GT(allocation.spills, 0);
}

TEST_F(AllocatorTest, ValuesThatFitCalleeSavedRegistersAreNotSpilled) {
  const std::vector<Value> live = LiveValues(4);
  AllocateAndCompare(Sum(Call(a), live));
  EXPECT_EQ(allocation.spills, 0);
}

TEST_F(AllocatorTest, CallInColdBlockKeepsSpillsOutOfHotLoop) {
  const BlockId loop = NextBlock();
  const BlockId cold = builder.AddBlock();
  const BlockId latch = builder.AddBlock();
  // With the counter, two more than a call preserves.
  std::vector<Value> phis;
  for (const Value initial : {a, b, d, a, b}) phis.push_back(LoopPhi(loop, initial));
  builder.Branch(Is(Cond::kEq, phis[0], 1000), cold, latch, 0.001);
  builder.BeginBlock(cold);
  Call(phis[1]);
  builder.Branch(latch);
  builder.BeginBlock(latch);
  std::vector<Value> next;
  for (const Value phi : phis) {
    builder.AddIncoming(phi, latch, next.emplace_back(builder.Binary(kXor, phi, 1)));
  }
  CloseLoop(loop, latch);
  AllocateAndCompare(Sum(builder.Constant(i16, 0), next));

  EXPECT_THAT(Instructions(cold), Contains("LD"));
  for (const BlockId hot : {loop, latch}) {
    EXPECT_THAT(Instructions(hot), Each(Not(AnyOf("LD", "ST", "CMPrm"))))
        << PrintFunction(function);
  }
}

TEST_F(AllocatorTest, ConstantIsMadeAgainInsteadOfSpilled) {
  // Both stores take it from one register, and the loads between them need every other.
  const Value constant = builder.Constant(i16, 1234);
  builder.Store(constant, builder.Constant(i16, 0), Volatile());
  const Value first = builder.Load(i16, builder.Constant(i16, 2), Volatile());
  const Value second = builder.Load(i16, builder.Constant(i16, 4), Volatile());
  builder.Store(builder.Or(first, second), builder.Constant(i16, 6), Volatile());
  builder.Store(constant, builder.Constant(i16, 8), Volatile());
  AllocateAndCompare(builder.Load(i16, builder.Constant(i16, 8)), 2);
  EXPECT_GT(allocation.rematerialized, 0);
  EXPECT_EQ(allocation.spills, 0);
}

TEST_F(AllocatorTest, ReloadFoldsIntoItsUser) {
  const std::vector<Value> live = LiveValues(12);
  NextBlock();
  AllocateAndCompare(Sum(a, live));
  EXPECT_GT(allocation.folded_reloads, 0);
  EXPECT_THAT(Instructions(), Contains(AnyOf("ADDrm", "ADDCrm")));
}

// Blocks in a row, each of which may also jump to any other, so loops may be irreducible. A budget
// of backward jumps ends every run.
class RandomFunction : public Allocation {
 public:
  explicit RandomFunction(uint64_t seed) : random_(seed) {}

  Value Build() {
    variables_ = {builder.Constant(i16, 12)};
    for (size_t i = 0; i < 4; ++i) variables_.push_back(builder.Argument(i));
    for (size_t extra = Below(8); extra > 0; --extra) variables_.push_back(Expression());
    // The rest keep their first value throughout.
    num_changing_ = 2 + Below(variables_.size() - 1);
    for (size_t count = 2 + Below(8); count > 0; --count) {
      Join& block = blocks_.emplace_back(Join{builder.AddBlock()});
      while (block.phis.size() < num_changing_) block.phis.push_back(builder.Phi(block.id, i16));
    }
    builder.Branch(Edge(BlockId(0), 0));
    for (size_t index = 0; index + 1 < blocks_.size(); ++index) {
      Begin(index);
      for (size_t count = Below(6); count > 0; --count) Assign();
      End(index);
    }
    Begin(blocks_.size() - 1);
    Value result = variables_[0];
    for (const Value each : variables_) result = builder.Sub(builder.Binary(kMul, result, 3), each);
    return result;
  }

 private:
  struct Join {
    BlockId id;
    std::vector<Value> phis;
  };

  size_t Below(size_t limit) { return random_() % limit; }
  Value Any() { return variables_[Below(variables_.size())]; }

  Value Expression() {
    const Value left = Any();
    const Value right = Any();
    // clang-format off
    switch (Below(10)) {
      case 0: return left;
      case 1: return builder.Constant(i16, static_cast<int64_t>(Below(4)));
      case 2: return builder.Sub(left, right);
      case 3: return builder.Xor(left, right);
      case 4: return Diff(left, right);
      case 5: return builder.Binary(kMulHighS, left, right);
      case 6: return builder.Binary(Below(2) == 0 ? kUDiv : kURem, left, builder.Binary(kOr, right, 1));
      case 7: return builder.Select(builder.Compare(Cond::kUlt, left, right), Any(), left);
      case 8: return Call(left);
      default: return builder.Add(left, right);
    }
    // clang-format on
  }

  // Variable 0 is the budget.
  void Assign() {
    const size_t index = 1 + Below(num_changing_ - 1);
    if (Below(4) == 0) return std::swap(variables_[index], variables_[1]);
    variables_[index] = Expression();
  }

  void Begin(size_t index) {
    builder.BeginBlock(blocks_[index].id);
    std::ranges::copy(blocks_[index].phis, variables_.begin());
  }

  BlockId Edge(BlockId from, size_t to) {
    for (size_t i = 0; i < num_changing_; ++i) {
      builder.AddIncoming(blocks_[to].phis[i], from, variables_[i]);
    }
    return blocks_[to].id;
  }

  void End(size_t index) {
    const size_t other = Below(blocks_.size());
    Value condition = Is(Cond::kEq, builder.Binary(kAnd, Any(), 1), 0);
    if (other <= index) {
      condition = Is(Cond::kSgt, variables_[0], 0);
      variables_[0] = builder.Binary(kAdd, variables_[0], -1);
    }
    const BlockId from = blocks_[index].id;
    builder.Branch(condition, Edge(from, other), Edge(from, index + 1),
                   static_cast<float>(1 + Below(99)) / 100);
  }

  std::mt19937_64 random_;
  std::vector<Value> variables_;
  size_t num_changing_ = 0;
  std::vector<Join> blocks_;
};

class RandomAllocationTest : public ::testing::TestWithParam<uint32_t> {};
INSTANTIATE_TEST_SUITE_P(Registers, RandomAllocationTest, ::testing::Values(2, 3, 4, 6, 8),
                         ::testing::PrintToStringParamName());

TEST_P(RandomAllocationTest, AllocatedFunctionComputesTheSame) {
  uint64_t spills = 0;
  for (uint64_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
    SCOPED_TRACE(absl::StrCat("function ", seed));
    RandomFunction function(seed);
    function.AllocateAndCompare(function.Build(), GetParam(),
                                {seed % 2 == 0 ? std::nullopt : std::optional(seed), GetParam()});
    spills += function.allocation.spills;
  }
  EXPECT_GT(spills, 100);
}

}  // namespace
}  // namespace chaindag::test_machine
