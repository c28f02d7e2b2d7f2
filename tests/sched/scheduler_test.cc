#include "chaindag/sched/scheduler.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_join.h"
#include "block_writer.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace chaindag::test_machine {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::Pair;
using ::testing::SizeIs;

class SchedulerTest : public ::testing::Test, public BlockWriter {
 protected:
  explicit SchedulerTest(const Target& target = TestTarget()) : BlockWriter(target) {}

  // The opcodes between the live-in copies and the end.
  std::string Schedule(ScheduleOptions options = {}) {
    Scheduler scheduler(function.target(), options);
    EXPECT_EQ(ScheduleAndVerify(scheduler), absl::OkStatus());
    counters = scheduler.counters();
    std::vector<absl::string_view> names;
    for (const InstrId id : absl::MakeSpan(scheduled()).subspan(selected.live_in_copies.size())) {
      names.push_back(function.desc(id).name);
    }
    return absl::StrJoin(names, " ");
  }
  // How often each schedule comes up. The block must need no new instructions.
  absl::flat_hash_map<std::string, int> RandomSchedules() {
    absl::flat_hash_map<std::string, int> counts;
    for (uint64_t seed = 0; seed < 300; ++seed) ++counts[Schedule({.random_seed = seed})];
    return counts;
  }
  ptrdiff_t PositionOf(Written written) const {
    return std::ranges::find(scheduled(), written.instr) - scheduled().begin();
  }
  // Returns the most loaded values that wait for their xor at one time.
  int ScheduleLoadsThenXors(ScheduleOptions options) {
    std::vector<Written> loads;
    for (int i = 0; i < 16; ++i) loads.push_back(Load(a));
    Written sum = b;
    for (const Written load : loads) sum = Xor(sum, load);
    Return();
    Schedule(options);
    int waiting = 0;
    int most = 0;
    for (const InstrId id : scheduled()) {
      waiting += (function.instr(id).opcode == LD) - (function.instr(id).opcode == XORrr);
      most = std::max(most, waiting);
    }
    return most;
  }

  Scheduler::Counters counters;
};

// ---- Priorities ----

TEST_F(SchedulerTest, KeepsSourceOrderWithoutAReasonToChangeIt) {
  Xor(a, b);
  Shift(a);
  Mix(b);
  Return();
  EXPECT_EQ(Schedule(), "XORrr SHLri MIX RET");
  EXPECT_EQ(PositionOf(a), 0);
  EXPECT_EQ(PositionOf(b), 1);
}

TEST_F(SchedulerTest, FollowsOrderEdgesThatPointBackwards) {
  const Written store = Store(a, b);
  const Written join = TokenFactor();
  Order(AddCMemory(a, b), join);
  Order(join, store);
  Return();
  EXPECT_EQ(Schedule(), "ADDCrm ST RET");
}

TEST_F(SchedulerTest, PutsAConstantRightBeforeItsFirstUser) {
  const Written constant = Constant(7);
  Shift(a);
  Xor(a, constant);
  Mul(b, constant);
  Return();
  EXPECT_EQ(Schedule(), "SHLri MOVi XORrr MUL RET");
}

TEST_F(SchedulerTest, InterleavesLoadsWithTheirUsersToStayWithinHalfTheRegisters) {
  EXPECT_LE(ScheduleLoadsThenXors({}), 4);
}

TEST_F(SchedulerTest, AlternatesLoadsAndUsersWhenRegistersAreTakenAway) {
  EXPECT_EQ(ScheduleLoadsThenXors({.max_registers = 4}), 1);
}

TEST_F(SchedulerTest, FillsTheWaitForALoad) {
  Shift(a);
  Xor(Load(a), b);
  Return();
  EXPECT_EQ(Schedule(), "LD SHLri XORrr RET");
}

TEST_F(SchedulerTest, MovesNothingAcrossACallToFillAWait) {
  Shift(a);
  Call();
  Xor(Mul(a, b), b);
  Return();
  EXPECT_EQ(Schedule(), "SHLri CALL MUL XORrr RET");
}

TEST_F(SchedulerTest, KeepsACompareNextToItsBranch) {
  const Written compare = Compare(a, b);
  Xor(a, b);
  Constant(1);
  Branch(compare);
  EXPECT_EQ(Schedule(), "XORrr MOVi CMPrr BRCC");
}

TEST_F(SchedulerTest, ReadsATiedInputBeforeItIsOverwritten) {
  Shift(a);
  Xor(AddCMemory(a, b), b);
  Return();
  EXPECT_EQ(Schedule(), "SHLri ADDCrm XORrr RET");
}

TEST_F(SchedulerTest, ReadsALoopsOldValueBeforeItsUpdate) {
  Shift(a);
  const Written next = Load(a);
  Xor(next, b);
  Return();
  function.block(selected.block).phi_moves = {{0, a.value, next.value}};
  Scheduler scheduler(TestTarget());
  ASSERT_EQ(scheduler.Run(function, selected), absl::OkStatus());
  EXPECT_TRUE(std::ranges::is_sorted(scheduled()));
}

TEST_F(SchedulerTest, KeepsAUnitTogether) {
  const Written first = Shift(a);
  const Written second = Mix(b);
  Glue();
  Xor(a, b);
  Return();
  EXPECT_THAT(RandomSchedules(), SizeIs(2));
  EXPECT_EQ(PositionOf(second), PositionOf(first) + 1);
}

TEST_F(SchedulerTest, RandomPriorityGivesEveryOrderAFairChance) {
  Xor(a, b);
  Shift(a);
  Mul(a, b);
  Return();
  EXPECT_THAT(RandomSchedules(), AllOf(SizeIs(6), Each(Pair(::testing::_, ::testing::Gt(30)))));
  EXPECT_EQ(Schedule({.random_seed = 5}), Schedule({.random_seed = 5}));
}

TEST_F(SchedulerTest, ReportsACycle) {
  const Written load = Load(a);
  Order(Store(load, b), load);
  Return();
  EXPECT_THAT(Scheduler(TestTarget()).Run(function, selected).message(), HasSubstr("cycle"));
}

// ---- Optional defs ----

TEST_F(SchedulerTest, OptionalDefThatNamesTheFlagsStaysOutOfACarry) {
  const Written low = AddC(a, b);
  Write(XORrr, {NewValue(), Operand::Def(FLAGS), Use(a), Use(b)});
  AddE(a, b, low);
  Return();
  EXPECT_THAT(RandomSchedules(),
              AllOf(SizeIs(2), Each(Pair(HasSubstr("ADDrr ADCrr"), ::testing::_))));
}

TEST_F(SchedulerTest, OptionalDefThatNamesNoRegisterMaySitInsideACarry) {
  const Written low = AddC(a, b);
  Write(SHLrr, {NewValue(), {}, Use(low), Use(b)});
  AddE(a, b, low);
  Return();
  EXPECT_TRUE(RandomSchedules().contains("ADDrr SHLrr ADCrr RET"));
}

TEST_F(SchedulerTest, OptionalDefThatIsHiddenFromTheSchedulerBreaksACarry) {
  const Written low = AddC(a, b);
  const Written shift = Shift(low);
  AddE(shift, b, low);
  Return();
  function.operands(shift.instr)[1] = Operand();
  EXPECT_EQ(Schedule(), "ADDrr SHLri ADCrr RET");

  function.operands(shift.instr)[1] = Operand::Def(FLAGS);
  EXPECT_THAT(VerifyMachineFunction(function, MachineForm::kSsa).message(),
              HasSubstr("were overwritten"));
}

// ---- Blocked schedules. The counters are backtracks, clones, unfolds and copies. ----

TEST_F(SchedulerTest, BacktracksToPutAWriterAfterTheReader) {
  const Written low = AddC(a, b);
  Shift(low);
  AddE(a, b, low);
  Return();
  EXPECT_EQ(Schedule(), "ADDrr ADCrr SHLri RET");
  EXPECT_THAT(counters, FieldsAre(1, 0, 0, 0));
}

TEST_F(SchedulerTest, BacktracksOverAWholeCarryChain) {
  const Written low = AddC(a, b);
  Shift(low);
  AddE(a, b, AddE(a, b, low));
  Return();
  EXPECT_EQ(Schedule(), "ADDrr ADCrr ADCrr SHLri RET");
  EXPECT_THAT(counters, FieldsAre(1, 0, 0, 0));
}

TEST_F(SchedulerTest, ClonesTheProducerWhenItsReaderNeedsAWriter) {
  const Written low = AddC(a, b);
  AddE(Shift(low), b, low);
  Return();
  EXPECT_EQ(Schedule(), "ADDrr SHLri ADDrr ADCrr RET");
  EXPECT_THAT(counters, FieldsAre(0, 1, 0, 0));
}

TEST_F(SchedulerTest, NeverBacktracksOverTheTerminator) {
  const Written sum = AddC(a, b);
  Shift(sum);
  Branch(sum);
  EXPECT_EQ(Schedule(), "ADDrr SHLri ADDrr BRCC");
}

TEST_F(SchedulerTest, DropsACompareThatCloningLeftUnread) {
  const Written compare = Compare(a, b);
  const Written call = Call();
  Order(compare, call);
  Branch(compare);
  EXPECT_EQ(Schedule(), "CALL CMPrr BRCC");
}

TEST_F(SchedulerTest, UnfoldsALoadRatherThanRepeatIt) {
  const Written compare = CompareMemory(a, b);
  Order(compare, Call());
  Branch(compare);
  EXPECT_EQ(Schedule(), "LD CALL CMPrr BRCC");
  EXPECT_THAT(counters, FieldsAre(0, 1, 1, 0));
  EXPECT_EQ(function.instr(scheduled()[2]).memory, function.instr(compare.instr).memory);
  EXPECT_FALSE(function.instr(scheduled()[4]).memory[0]);
}

TEST_F(SchedulerTest, UnfoldsOnceForSeveralClones) {
  const Written low = AddCMemory(a, b);
  Select(low, Shift(Select(low, Shift(low), b)), b);
  Return();
  EXPECT_EQ(Schedule(), "LD ADDrr SHLri ADDrr SELECT SHLri ADDrr SELECT RET");
  EXPECT_THAT(counters, FieldsAre(0, 2, 1, 0));
}

TEST_F(SchedulerTest, SavesFlagsOnceWhenTheirProducerCannotBeRepeated) {
  const Written swap = CompareAndSwap(a, b);
  Select(swap, Shift(Select(swap, Shift(swap), b)), b);
  Return();
  EXPECT_EQ(Schedule(), "CASW GETFLAGS SHLri PUTFLAGS SELECT SHLri PUTFLAGS SELECT RET");
  EXPECT_THAT(counters, FieldsAre(0, 0, 0, 2));
}

TEST_F(SchedulerTest, CopiesFlagsRatherThanCloneALongCarryChain) {
  Written carry = AddC(a, b);
  for (int i = 0; i < 8; ++i) carry = AddE(a, b, carry);
  Select(carry, Shift(carry), b);
  Return();
  Schedule();
  EXPECT_THAT(counters, FieldsAre(0, 0, 0, 1));
}

TEST_F(SchedulerTest, FreesTwoRegistersThatBlockAtOnce) {
  const Written swap = CompareAndSwap(a, b);
  const Written aux = TestAux(a);
  const Written mixed = Mix(Xor(swap, SetAux(aux)));
  Select(swap, mixed, b);
  SetAux(aux);
  Glue();
  Return();
  EXPECT_THAT(Schedule(), HasSubstr("MIX TESTAUX PUTFLAGS SELECT SETAUX"));
  EXPECT_THAT(counters, FieldsAre(0, 1, 0, 1));
}

class NoFlagCopiesTest : public SchedulerTest {
 protected:
  NoFlagCopiesTest() : SchedulerTest(TargetWithoutFlagCopies()) {}
};

TEST_F(NoFlagCopiesTest, ClonesAWholeCarryChain) {
  Written carry = AddC(a, b);
  for (int i = 0; i < 8; ++i) carry = AddE(a, b, carry);
  Select(carry, Shift(carry), b);
  Return();
  Schedule();
  EXPECT_THAT(counters, FieldsAre(0, 9, 0, 0));
}

TEST_F(NoFlagCopiesTest, SaysWhichFlagsCannotBeKept) {
  const Written swap = CompareAndSwap(a, b);
  Select(swap, Shift(swap), b);
  Return();
  EXPECT_THAT(Scheduler(function.target()).Run(function, selected).message(),
              AllOf(HasSubstr("CASW"), HasSubstr("SHLri"), HasSubstr("cannot copy")));
}

}  // namespace
}  // namespace chaindag::test_machine
