// Allocates small functions by hand, rightly and wrongly, for the symbolic checker to judge.

#include "checker.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "test_machine.h"

namespace chaindag::test_machine {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

class CheckerTest : public ::testing::Test {
 protected:
  CheckerTest() {
    function.Reset(SymbolId());
    function.layout.push_back(function.AddBlock());
    function.vreg_classes.assign(3, GR);
    Emit(MOVi, {Operand::Def(a), Operand::Immediate(1)});
    Emit(MOVi, {Operand::Def(b), Operand::Immediate(2)});
  }

  void Emit(MachineOpcode opcode, absl::Span<const Operand> operands) {
    function.block(function.layout.back()).instrs.push_back(function.AddInstr(opcode, operands));
  }
  void Read(VReg reg) { Emit(CMPri, {Operand::Use(reg), Operand::Immediate(0)}); }
  void EarlyClobber() {
    Operand result = Operand::Def(c);
    result.is_early_clobber = true;
    Emit(DIFF, {result, Operand::Use(a), Operand::Use(b)});
  }
  // Goes on in a block where `c` is a phi of `a`.
  void PhiOfA() {
    Emit(BR, {Operand::Successor(0)});
    const BlockId next = function.layout.emplace_back(function.AddBlock());
    function.block(BlockId(0)).successors = {{next, 1}};
    function.block(BlockId(0)).phi_moves = {{0, c, a}};
  }

  // What the checker says if a, b and c get these registers, and no instruction is added.
  std::string Complaint(absl::Span<const PhysReg> registers) {
    Emit(RET, {});
    function.UpdatePredecessors();
    AllocationChecker checker(function);
    for (const InstrId id : IdRange<InstrId>(0, function.num_instrs())) {
      for (Operand& operand : function.operands(id)) {
        if (!operand.is_virtual()) continue;
        operand.kind = Operand::Kind::kPhysical;
        operand.id = static_cast<uint32_t>(registers[operand.id]);
      }
    }
    return std::string(checker.Check().message());
  }

  const VReg a = VReg(0);
  const VReg b = VReg(1);
  const VReg c = VReg(2);
  Module module;
  MachineFunction function{TestTarget(), module};
};

TEST_F(CheckerTest, AcceptsResultInRegisterOfDeadInput) {
  Emit(MUL, {Operand::Def(c), Operand::Use(a), Operand::Use(b)});
  Read(c);
  EXPECT_THAT(Complaint({R0, R1, R0}), IsEmpty());
}

TEST_F(CheckerTest, ObjectsToTwoLiveValuesInOneRegister) {
  Read(a);
  EXPECT_THAT(Complaint({R0, R0}), HasSubstr("does not hold its value: CMPri"));
}

TEST_F(CheckerTest, AcceptsCalleeSavedRegisterAcrossCall) {
  Emit(CALL, {Operand::Symbol(module.Add({.name = "callee"}))});
  Read(a);
  EXPECT_THAT(Complaint({R4, R0}), IsEmpty());
}

TEST_F(CheckerTest, ObjectsToCallerSavedRegisterAcrossCall) {
  Emit(CALL, {Operand::Symbol(module.Add({.name = "callee"}))});
  Read(a);
  EXPECT_THAT(Complaint({R3, R0}), HasSubstr("does not hold its value"));
}

TEST_F(CheckerTest, ObjectsToPairOverLiveWord) {
  function.vreg_classes[c] = PAIR;
  Emit(UMULL, {Operand::Def(c), Operand::Use(b), Operand::Use(b)});
  Read(a);
  EXPECT_THAT(Complaint({R3, R0, P1}), HasSubstr("does not hold its value"));
}

TEST_F(CheckerTest, ObjectsToEarlyClobberOfInput) {
  EarlyClobber();
  EXPECT_THAT(Complaint({R0, R1, R1}), HasSubstr("DIFF"));
}

TEST_F(CheckerTest, AcceptsPhiInRegisterOfItsInput) {
  PhiOfA();
  Read(c);
  EXPECT_THAT(Complaint({R0, R1, R0}), IsEmpty());
}

TEST_F(CheckerTest, ObjectsToPhiWithoutItsCopy) {
  PhiOfA();
  Read(c);
  EXPECT_THAT(Complaint({R0, R1, R1}), HasSubstr("bb.1"));
}

}  // namespace
}  // namespace chaindag::test_machine
