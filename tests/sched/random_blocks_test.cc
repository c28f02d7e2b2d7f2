// Schedules random blocks that are dense in flags, and runs them before and after.
//
// An instruction's results are a hash of its opcode and inputs, so any wrong input shows. Before
// scheduling a reader gets the flags that it names; afterwards it gets what the register holds.

#include <random>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "block_writer.h"
#include "chaindag/machine/print.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace chaindag::test_machine {
namespace {

using Written = BlockWriter::Written;

class Interpreter {
 public:
  enum class Flags : uint8_t { kByName, kByRegister };

  Interpreter(const MachineFunction& function, Flags flags) : function_(function), flags_(flags) {}

  void Run(absl::Span<const InstrId> instrs) {
    for (const InstrId id : instrs) Step(id);
  }

  absl::flat_hash_map<VReg, size_t> values;  // Other than flags.
  // What each access, and the terminator, was given.
  std::vector<std::pair<MemOperandId, size_t>> accesses;
  size_t exit = 0;

 private:
  size_t& Place(const Operand& operand) {
    const UnitMask units = function_.UnitsOf(operand);
    if (units == 0) return values[operand.vreg()];
    return flags_ == Flags::kByName ? named_flags_[operand.vreg()] : registers_[units];
  }

  void Step(InstrId id) {
    const Instr& instr = function_.instr(id);
    const FoldDesc* fold = function_.target().UnfoldOf(instr.opcode);
    std::vector<size_t> inputs;
    for (const Operand& operand : function_.operands(id)) {
      if (operand.is_virtual() && operand.reads()) inputs.push_back(Place(operand));
    }
    // Both folds take their address last.
    if (fold != nullptr || instr.opcode == LD) {
      accesses.emplace_back(instr.memory[0], inputs.back());
      inputs.back() = absl::HashOf(inputs.back(), instr.memory[0]);
    } else if (instr.memory[0]) {
      accesses.emplace_back(instr.memory[0], absl::HashOf(inputs));
    }
    const MachineOpcode opcode = fold != nullptr ? fold->register_form : instr.opcode;
    const bool moves = opcode == LD || (opcode >= GETFLAGS && opcode <= PUTAUX);
    exit = absl::HashOf(opcode, inputs, opcode == kCopy ? function_.operands(id)[1].id : 0);

    for (auto& [units, held] : registers_) {
      if ((function_.Writes(id) & units) != 0) held = 0;
    }
    for (const Operand& operand : function_.operands(id)) {
      if (!operand.is_virtual() || !operand.is_def) continue;
      Place(operand) = moves ? inputs[0] : absl::HashOf(exit, function_.UnitsOf(operand));
    }
  }

  const MachineFunction& function_;
  Flags flags_;
  absl::flat_hash_map<VReg, size_t> named_flags_;
  absl::flat_hash_map<UnitMask, size_t> registers_;
};

class RandomBlock : public BlockWriter {
 public:
  RandomBlock(const Target& target, uint64_t seed, size_t size)
      : BlockWriter(target), random_(seed), can_copy_(&target == &TestTarget()) {
    values_ = {a, b};
    flags_ = {Compare(a, b)};
    aux_ = {TestAux(a)};
    while (selected.units.size() < size) Keep(WriteAny());
    random_() % 2 == 0 ? Return() : Branch(Recent(flags_));
  }

  // Pairs of accesses that order edges join.
  std::vector<std::pair<MemOperandId, MemOperandId>> bound;

 private:
  Written Recent(const std::vector<Written>& all) {
    return all[all.size() - 1 - random_() % std::min<size_t>(all.size(), 5)];
  }

  Written WriteAny() {
    const Written x = Recent(values_);
    const Written y = Recent(values_);
    const Written flags = Recent(flags_);
    const Written aux = Recent(aux_);
    // Without copies, some blocks with the last few have no schedule.
    // clang-format off
    switch (random_() % (can_copy_ ? 20 : 17)) {
      case 0: return Constant(1);
      case 1: return Xor(x, y);
      case 2: return Shift(x);
      case 3: return AddC(x, y);
      case 4: case 5: return AddE(x, y, flags);
      case 6: return Compare(x, y);
      case 7: return Select(flags, x, y);
      case 8: return TestAux(x);
      case 9: return SetAux(aux);
      case 10: return Mix(x);
      case 11: return Load(x);
      case 12: return Store(x, y);
      case 13: return AddCMemory(x, y);
      case 14: return CompareMemory(x, y);
      case 15: return Call();
      case 16: return WriteGlued(x, flags);
      case 17: return CompareAndSwap(x, y);
      case 18: return WriteBothFlags(x, flags);
      default: return Write(SETAUX, {NewValue(), FlagsOf(aux), FlagsOf(flags)});
    }
    // clang-format on
  }

  // Reads flags, clobbers them, and defines others.
  Written WriteGlued(Written x, Written flags) {
    const Written shifted = Shift(SetCC(flags));
    Glue();
    const Written compare = Compare(shifted, x);
    Glue();
    return compare;
  }

  Written WriteBothFlags(Written x, Written flags) {
    const Operand aux = NewFlags(AUX).AsImplicit();
    aux_.push_back({.flags = aux.vreg()});
    return Write(MIX, {NewValue(), Use(x), FlagsOf(flags), aux, NewFlags().AsImplicit()});
  }

  void Keep(Written written) {
    if (written.value) values_.push_back(written);
    if (written.flags) {
      (function.instr(written.instr).opcode == TESTAUX ? aux_ : flags_).push_back(written);
    }
    const MemOperandId access = function.instr(written.instr).memory[0];
    if (!access) return;
    if (!accesses_.empty() && random_() % 4 != 0) {
      Written before = Recent(accesses_);
      bound.emplace_back(function.instr(before.instr).memory[0], access);
      if (random_() % 2 == 0) {
        const Written join = TokenFactor();
        Order(before, join);
        before = join;
      }
      Order(before, written);
    }
    accesses_.push_back(written);
  }

  std::mt19937_64 random_;
  bool can_copy_;
  std::vector<Written> values_;
  std::vector<Written> flags_;
  std::vector<Written> aux_;
  std::vector<Written> accesses_;
};

void ScheduleAndCompare(RandomBlock& block, Scheduler& scheduler) {
  Interpreter before(block.function, Interpreter::Flags::kByName);
  before.Run(block.selected.live_in_copies);
  before.Run(block.selected.instrs);
  ASSERT_EQ(block.ScheduleAndVerify(scheduler), absl::OkStatus());
  Interpreter after(block.function, Interpreter::Flags::kByRegister);
  after.Run(block.scheduled());

  ASSERT_EQ(after.exit, before.exit);
  for (const auto& [reg, value] : before.values) {
    ASSERT_EQ(after.values[reg], value) << "%" << reg.index() << PrintFunction(block.function);
  }
  absl::flat_hash_map<MemOperandId, size_t> positions;
  for (const auto& [access, inputs] : after.accesses) positions.emplace(access, positions.size());
  for (const auto& [earlier, later] : block.bound) ASSERT_LT(positions[earlier], positions[later]);
  std::ranges::sort(after.accesses);
  ASSERT_TRUE(after.accesses == before.accesses) << PrintFunction(block.function);
}

// Whether the machine can copy flags, and whether the priority is random.
class RandomBlocksTest : public ::testing::TestWithParam<std::tuple<bool, bool>> {};

TEST_P(RandomBlocksTest, KeepValuesOrderAndEachAccessOnce) {
  const auto [can_copy, is_random] = GetParam();
  const Target& target = can_copy ? TestTarget() : TargetWithoutFlagCopies();
  Scheduler scheduler(target, {.random_seed = is_random ? std::optional(1) : std::nullopt});
  for (uint64_t seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    RandomBlock block(target, seed, 3 + seed % 60);
    ASSERT_NO_FATAL_FAILURE(ScheduleAndCompare(block, scheduler));
  }
  EXPECT_GT(scheduler.counters().backtracks, 0);
  EXPECT_GT(scheduler.counters().clones, 0);
  EXPECT_GT(scheduler.counters().unfolds, 0);
  EXPECT_EQ(scheduler.counters().flag_copies != 0, can_copy);
}

INSTANTIATE_TEST_SUITE_P(Machines, RandomBlocksTest,
                         ::testing::Combine(::testing::Bool(), ::testing::Bool()));

TEST(HugeBlockTest, RandomBlockGrowsByABoundedFactor) {
  constexpr size_t kUnits = 20'000;
  RandomBlock block(TestTarget(), 1, kUnits);
  Scheduler scheduler(TestTarget());
  ScheduleAndCompare(block, scheduler);
  EXPECT_LT(block.scheduled().size(), 2 * kUnits);
}

TEST(HugeBlockTest, CarryChainWithAWriterOnEachSumTakesLinearWork) {
  constexpr size_t kLinks = 50'000;
  BlockWriter block;
  Written carry = block.AddC(block.a, block.b);
  for (size_t i = 0; i < kLinks; ++i) {
    block.Shift(carry);
    carry = block.AddE(block.a, block.b, carry);
  }
  block.Return();
  Scheduler scheduler(TestTarget());
  EXPECT_EQ(block.ScheduleAndVerify(scheduler), absl::OkStatus());
  EXPECT_LE(scheduler.counters().backtracks, kLinks);
  EXPECT_LE(scheduler.counters().clones + scheduler.counters().flag_copies, kLinks);
}

}  // namespace
}  // namespace chaindag::test_machine
