// What a peephole can ask about allocated code: which registers are live, and what can move.

#include "chaindag/machine/liveness.h"

#include "chaindag/machine/instr_sink.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "test_machine.h"

namespace chaindag::test_machine {
namespace {

using ::testing::ElementsAre;

class AllocatedCodeTest : public ::testing::Test {
 protected:
  AllocatedCodeTest() {
    function.Reset(SymbolId());
    Begin();
  }

  BlockId Begin() { return function.layout.emplace_back(function.AddBlock()); }
  InstrSink Sink() { return {function, function.block(function.layout.back()).instrs}; }
  InstrId Emit(MachineOpcode opcode, absl::Span<const Operand> operands) {
    Sink().Add(opcode, operands);
    return Sink().last();
  }
  InstrId Move(PhysReg to, PhysReg from) { return Emit(MOVrr, {Use(to), Use(from)}); }
  InstrId Compare(PhysReg reg) { return Emit(CMPrr, {Use(reg), Use(reg)}); }
  InstrId Set(PhysReg reg) { return Emit(SETCC, {Use(reg), Operand::Condition(Cond::kEq)}); }
  void Return() { Emit(RET, {Use(R0).AsImplicit()}); }
  // Ends the block. The blocks are numbered from 0, as they are begun.
  void BranchTo(std::initializer_list<uint32_t> blocks) {
    if (blocks.size() == 1) {
      Emit(BR, {Operand::Successor(0)});
    } else {
      Emit(BRCC, {Operand::Condition(Cond::kEq), Operand::Successor(0)});
    }
    for (const uint32_t block : blocks)
      function.block(function.layout.back()).successors.push_back({BlockId(block)});
  }
  static Operand Use(PhysReg reg) { return Operand::Use(reg); }

  const Target& target = TestTarget();
  Module module;
  MachineFunction function{target, module};
};

class LivenessTest : public AllocatedCodeTest {
 protected:
  Liveness& After(InstrId id, UnitMask reserved = 0) {
    live_.BeginFunction(reserved);
    for (const BlockId block : function.layout) {
      const std::vector<InstrId>& instrs = function.block(block).instrs;
      const auto found = std::ranges::find(instrs, id);
      if (found == instrs.end()) continue;
      live_.BeginBlock(block);
      live_.MoveTo(found - instrs.begin());
    }
    return live_;
  }

 private:
  Liveness live_{function};
};

TEST_F(LivenessTest, FlagsAreLiveFromTheirWriterToTheirLastReader) {
  const InstrId overwritten = Compare(R0);
  const InstrId compare = Compare(R1);
  const InstrId first = Set(R1);
  const InstrId last = Set(R0);
  Return();
  EXPECT_EQ(After(overwritten).flags(), 0);
  EXPECT_EQ(After(compare).flags(), target.units(FLAGS));
  EXPECT_TRUE(After(first).IsLive(FLAGS));
  EXPECT_FALSE(After(last).IsLive(FLAGS));
}

TEST_F(LivenessTest, EachFlagsRegisterHasItsOwnLife) {
  const InstrId test = Emit(TESTAUX, {Use(R0)});
  const InstrId compare = Compare(R0);
  Emit(SETAUX, {Use(R1)});
  Set(R0);
  Return();
  EXPECT_EQ(After(test).flags(), target.units(AUX));
  EXPECT_EQ(After(compare).flags(), target.units(AUX) | target.units(FLAGS));
}

TEST_F(LivenessTest, RegisterDiesAtItsLastRead) {
  const InstrId write = Move(R1, R0);
  const InstrId read = Move(R0, R1);
  Return();
  EXPECT_TRUE(After(write).IsLive(R1));
  EXPECT_FALSE(After(write).IsLive(R0));
  EXPECT_FALSE(After(read).IsLive(R1));
  EXPECT_TRUE(After(read).IsLive(R0));
}

TEST_F(LivenessTest, WritingHalfOfAPairLeavesTheOtherHalfLive) {
  const InstrId first = Compare(R0);
  Move(R2, R0);
  Emit(MOVP, {Use(P0), Use(P1)});
  Return();
  EXPECT_FALSE(After(first).IsLive(R2));
  EXPECT_TRUE(After(first).IsLive(R3));
  EXPECT_TRUE(After(first).IsLive(P1));
}

TEST_F(LivenessTest, RegisterThatTheNextIterationReadsIsLiveAroundTheLoop) {
  BranchTo({1});
  Begin();
  Compare(R1);
  BranchTo({2, 3});
  Begin();
  const InstrId in_latch = Move(R2, R0);
  BranchTo({1});
  Begin();
  const InstrId after_loop = Move(R0, R0);
  Return();
  EXPECT_TRUE(After(in_latch).IsLive(R1));
  EXPECT_FALSE(After(in_latch).IsLive(R2));
  EXPECT_FALSE(After(after_loop).IsLive(R1));
}

TEST_F(LivenessTest, CalleeSavedAndReservedRegistersAreNotFree) {
  const InstrId move = Move(R0, R1);
  Return();
  EXPECT_TRUE(After(move).IsLive(target.convention().callee_saved[0]));
  EXPECT_TRUE(After(move).IsLive(SP));
  EXPECT_FALSE(After(move).IsLive(R1));
  EXPECT_TRUE(After(move, /*reserved=*/target.units(R1)).IsLive(R1));
}

TEST_F(LivenessTest, PredicatedWriteKeepsTheOldValueLive) {
  const InstrId compare = Compare(R1);
  function.instr(Move(R0, R1)).predicate = Cond::kEq;
  Return();
  EXPECT_TRUE(After(compare).IsLive(R0));
}

TEST_F(LivenessTest, PinnedInstructionMayReadAnyRegister) {
  const InstrId first = Move(R0, R1);
  function.instr(Move(R0, R0)).pinned = true;
  Return();
  EXPECT_TRUE(After(first).IsLive(R2));
}

using WindowTest = AllocatedCodeTest;

TEST_F(WindowTest, FindsOnlyWhatIsRecent) {
  const InstrId write = Move(R1, R0);
  const InstrId read = Move(R2, R1);
  const InstrId other = Move(R3, R0);
  EXPECT_EQ(Sink().Recent(9).LastWriter(target.units(R1)), write);
  EXPECT_EQ(Sink().Recent(9).LastAccess(target.units(R1)), read);
  EXPECT_FALSE(Sink().Recent(2).LastWriter(target.units(R1)));
  EXPECT_THAT(Sink().Recent(9).After(write).Before(other).instrs(), ElementsAre(read));
}

TEST_F(WindowTest, InstructionCanBeDelayedUnlessItsInputsOrResultAreInvolved) {
  const InstrId copy = Move(R1, R0);
  const auto passes = [&](InstrId /*next*/) {
    const bool can_delay = Sink().Recent(2).After(copy).CanDelay(copy, target.units(R1));
    Sink().RemoveLast();
    return can_delay;
  };
  EXPECT_TRUE(passes(Move(R2, R0)));
  EXPECT_FALSE(passes(Move(R2, R1)));
  EXPECT_FALSE(passes(Move(R1, R2)));
  EXPECT_FALSE(passes(Move(R0, R2)));
}

}  // namespace
}  // namespace chaindag::test_machine
