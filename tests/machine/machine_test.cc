#include <string>

#include "chaindag/machine/function.h"
#include "chaindag/machine/replacement.h"
#include "chaindag/machine/verify.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "test_machine.h"

namespace chaindag::test_machine {
namespace {

using ::testing::HasSubstr;

class MachineTest : public ::testing::Test {
 protected:
  MachineTest() {
    function.Reset(SymbolId());
    Begin();
  }

  BlockId Begin() { return function.layout.emplace_back(function.AddBlock()); }
  InstrId Emit(MachineOpcode opcode, absl::Span<const Operand> operands) {
    return function.block(function.layout.back())
        .instrs.emplace_back(function.AddInstr(opcode, operands));
  }
  VReg Constant() {
    const VReg reg = function.AddVReg(GR);
    Emit(MOVi, {Operand::Def(reg), Operand::Immediate(1)});
    return reg;
  }
  VReg Compare(Operand x) {
    const VReg flags = function.AddVReg(target.ClassFor(FLAGS));
    Emit(CMPrr, {x, x, Operand::Def(flags).AsImplicit()});
    return flags;
  }
  void Branch(VReg flags, uint32_t successor = 0) {
    Emit(BRCC, {Operand::Condition(Cond::kEq), Operand::Successor(successor),
                Operand::Use(flags).AsImplicit()});
  }
  InstrId Xor(Operand optional_def) {
    return Emit(XORrr, {Operand::Def(R0), optional_def, r1, r1});
  }
  static Operand Tied(Operand use) {
    use.is_tied = true;
    return use;
  }
  std::string Complaint(MachineForm form = MachineForm::kSsa) {
    function.UpdatePredecessors();
    return std::string(VerifyMachineFunction(function, form).message());
  }
  std::string ComplaintAfterReturn(MachineForm form = MachineForm::kSsa) {
    Emit(RET, {});
    return Complaint(form);
  }
  // Defines a value on one way to the last block, which is left open.
  VReg DefineOnOnePath() {
    Branch(Compare(r1));
    Begin();
    const VReg value = Constant();
    Emit(BR, {Operand::Successor(0)});
    Begin();
    function.block(BlockId(0)).successors = {{BlockId(1)}, {BlockId(2)}};
    function.block(BlockId(1)).successors = {{BlockId(2)}};
    return value;
  }

  const Target& target = TestTarget();
  const Operand r1 = Operand::Use(R1);
  Module module;
  MachineFunction function{target, module};
};

// ---- What an instruction writes ----

TEST_F(MachineTest, OptionalDefIsAWriteExactlyWhenItNamesARegister) {
  const UnitMask both = target.units(R0) | target.units(FLAGS);
  EXPECT_EQ(function.Writes(Xor({})), target.units(R0));
  EXPECT_EQ(function.Writes(Xor(Operand::Def(FLAGS))), both);
  EXPECT_EQ(function.Writes(Xor(Operand::Def(function.AddVReg(target.ClassFor(FLAGS))))), both);
}

TEST_F(MachineTest, CallWritesAllThatTheCalleeNeedNotSave) {
  EXPECT_EQ(function.Writes(Emit(CALLr, {r1})),
            target.units(P0) | target.units(P1) | target.flags_units());
}

TEST_F(MachineTest, WritingHalfAPairWritesOneUnit) {
  Operand half = Operand::Def(P1);
  half.sub_reg = hi;
  EXPECT_EQ(function.Writes(Emit(kCopy, {half, r1})), target.units(R3));
}

// ---- The verifier ----

using MachineVerifierTest = MachineTest;

TEST_F(MachineVerifierTest, RejectsAnEmptyBlock) {
  EXPECT_EQ(Complaint(), "bb.0: the block is empty");
}

TEST_F(MachineVerifierTest, RejectsABlockWithoutATerminator) {
  Constant();
  EXPECT_EQ(Complaint(), "bb.0: a block has one terminator, at its end: %0:GR = MOVi 1");
}

TEST_F(MachineVerifierTest, RejectsASecondTerminator) {
  Emit(RET, {});
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("one terminator"));
}

TEST_F(MachineVerifierTest, RejectsAMissingOperand) {
  Emit(MOVi, {Operand::Def(R0)});
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("too few operands"));
}

TEST_F(MachineVerifierTest, RejectsARegisterOfAnotherClass) {
  Emit(MOVrr, {Operand::Def(R0), Operand::Use(P1)});
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("operand 1 is not as declared"));
}

TEST_F(MachineVerifierTest, RejectsAMissingTie) {
  Emit(ADDrr, {Operand::Def(R1), {}, r1, r1});
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("operand 2 is not as declared"));
}

TEST_F(MachineVerifierTest, RejectsABranchToNoSuccessor) {
  Branch(Compare(r1), 1);
  EXPECT_THAT(Complaint(), HasSubstr("operand 1 is not as declared"));
}

TEST_F(MachineVerifierTest, FlagsSurviveAnOptionalDefOnlyIfItNamesNoRegister) {
  function.block(BlockId(0)).successors = {{BlockId(0)}};
  const VReg flags = Compare(r1);
  const InstrId between = Xor({});
  Branch(flags);
  EXPECT_EQ(Complaint(), "");
  function.operands(between)[1] = Operand::Def(FLAGS);
  EXPECT_THAT(Complaint(), HasSubstr("flags that it reads were overwritten"));
}

TEST_F(MachineVerifierTest, RejectsAReaderThatNamesNoFlags) {
  Emit(SETCC, {Operand::Def(R0), Operand::Condition(Cond::kEq)});
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("does not name their writer"));
}

TEST_F(MachineVerifierTest, FlagsSurviveARunThatSavesThem) {
  function.block(BlockId(0)).successors = {{BlockId(0)}};
  const VReg flags = Compare(r1);
  InstrSink sink(function, function.block(BlockId(0)).instrs);
  AddKeepingFlags(sink, [&] {
    Emit(SETCC, {Operand::Def(R0), Operand::Condition(Cond::kEq)});
    Xor(Operand::Def(FLAGS));
  });
  const InstrId after = Xor({});
  Branch(flags);
  EXPECT_EQ(Complaint(), "");
  function.operands(after)[1] = Operand::Def(FLAGS);
  EXPECT_THAT(Complaint(), HasSubstr("flags that it reads were overwritten"));
}

TEST_F(MachineVerifierTest, RejectsASecondDefinition) {
  Emit(MOVrr, {Operand::Def(Constant()), r1});
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("defined twice"));
}

TEST_F(MachineVerifierTest, RejectsAUseThatItsDefinitionDoesNotDominate) {
  Compare(Operand::Use(DefineOnOnePath()));
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("may be read before it is defined"));
}

TEST_F(MachineVerifierTest, AcceptsAPhiThatEveryPathSets) {
  const VReg before = Constant();
  const VReg on_path = DefineOnOnePath();
  const VReg phi = function.AddVReg(GR);
  function.block(BlockId(0)).phi_moves = {{1, phi, before}};
  function.block(BlockId(1)).phi_moves = {{0, phi, on_path}};
  Compare(Operand::Use(phi));
  EXPECT_EQ(ComplaintAfterReturn(), "");
}

TEST_F(MachineVerifierTest, OnlyFlagsStayVirtualAfterAllocation) {
  Compare(r1);
  Constant();
  EXPECT_THAT(ComplaintAfterReturn(MachineForm::kAllocated), HasSubstr("still virtual: %1:GR"));
}

TEST_F(MachineVerifierTest, TiedOperandsShareARegisterAfterAllocation) {
  Emit(ADDrr, {Operand::Def(R0), {}, Tied(r1), r1});
  EXPECT_EQ(ComplaintAfterReturn(), "");
  EXPECT_THAT(Complaint(MachineForm::kAllocated), HasSubstr("in different registers"));
}

TEST_F(MachineVerifierTest, FrameObjectsAreGoneInTheEnd) {
  Emit(LEA, {Operand::Def(R0), Operand::Frame(FrameId(0)), {}, Operand::Immediate(0)});
  EXPECT_EQ(ComplaintAfterReturn(MachineForm::kAllocated), "");
  EXPECT_THAT(Complaint(MachineForm::kFinal), HasSubstr("frame object has no address"));
}

}  // namespace
}  // namespace chaindag::test_machine
