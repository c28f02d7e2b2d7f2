#include "chaindag/dag/dag.h"

#include <string>

#include "chaindag/dag/print.h"
#include "chaindag/dag/verify.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace chaindag {
namespace {

using ::testing::HasSubstr;

constexpr Type kChain = Type::Chain();
constexpr ValueId kEntry = Dag::EntryToken();

class DagTest : public ::testing::Test {
 protected:
  DagTest() {
    dag.Reset(module.Add({.name = "f"}));
    dag.BeginBlock(entry = dag.AddBlock());
    x = dag.Add(Opcode::kCopyFromReg, {i16}, {}, {.imm = 1});
  }

  ValueId Add(ValueId a, ValueId b) { return dag.Add(Opcode::kAdd, {i16}, {a, b}); }
  ValueId Load(const MemOperand& access = {.reads = true, .size = 2}) {
    return dag.Add(Opcode::kLoad, {i16, kChain}, {kEntry, x},
                   {.ref = dag.AddMemOperand(access).index()});
  }
  ValueId ChainOf(ValueId value) { return dag.ChainOut(dag.Def(value)); }
  void Return(ValueId chain = kEntry) { dag.Add(Opcode::kReturn, {kChain}, {chain}); }
  // Ends the current block with a branch to a new one, and begins that.
  BlockId Continue() {
    const BlockId next = dag.AddBlock();
    dag.block(dag.current_block()).successors = {{next}};
    dag.Add(Opcode::kBr, {kChain}, {kEntry, dag.Leaf(Opcode::kBlock, {}, {.ref = next.index()})});
    dag.BeginBlock(next);
    return next;
  }
  std::string ComplaintAfterReturn() {
    Return();
    return std::string(VerifyDag(dag).message());
  }

  Module module;
  Dag dag{module};
  BlockId entry;
  ValueId x;
};

// ---- Value numbering ----

TEST_F(DagTest, EqualNodesAreOne) {
  const ValueId sum = Add(x, dag.Constant(i16, 1));
  const size_t size = dag.num_nodes();
  EXPECT_EQ(Add(x, dag.Constant(i16, 1)), sum);
  EXPECT_EQ(dag.num_nodes(), size);
  EXPECT_NE(Add(x, dag.Constant(i16, 2)), sum);
}

TEST_F(DagTest, AConstantIsKnownByItsTypeAndBits) {
  EXPECT_EQ(dag.Constant(i16, 0xffff), dag.Constant(i16, -1));
  EXPECT_NE(dag.Constant(i16, 1), dag.Constant(i32, 1));
}

TEST_F(DagTest, EqualLoadsStayTwo) { EXPECT_NE(Load(), Load()); }

TEST_F(DagTest, BlocksShareOnlyFloatingNodes) {
  const ValueId address =
      dag.Leaf(Opcode::kSymbol, i16, {.ref = module.PoolConstant("ab").index()});
  const ValueId pooled = dag.FloatingLoad(i16, address);
  const ValueId sum = Add(x, x);
  Continue();
  EXPECT_EQ(dag.FloatingLoad(i16, address), pooled);
  EXPECT_NE(Add(x, x), sum);
}

TEST_F(DagTest, APlaceholderIsNoConstantUntilResolved) {
  const ValueId later = dag.Placeholder(i16);
  EXPECT_NE(dag.Placeholder(i16), later);
  EXPECT_EQ(dag.AsConstant(later), std::nullopt);
  dag.ResolvePlaceholder(later, 6);
  EXPECT_EQ(dag.AsConstant(later), 6);
}

TEST_F(DagTest, ATokenFactorOfFewerThanTwoChainsIsNoNode) {
  const ValueId chain = ChainOf(Load());
  EXPECT_EQ(dag.TokenFactor({}), kEntry);
  EXPECT_EQ(dag.TokenFactor({chain}), chain);
}

TEST_F(DagTest, SiblingsReachTheirTokenFactorButNotEachOther) {
  const ValueId first = Load();
  const ValueId second = Load();
  EXPECT_TRUE(dag.Reaches(first, dag.TokenFactor({ChainOf(first), ChainOf(second)})));
  EXPECT_FALSE(dag.Reaches(first, second));
}

// ---- The verifier ----

using DagVerifierTest = DagTest;

TEST_F(DagVerifierTest, AcceptsAnUnusedPlainLoadAndDataFromAnotherBlock) {
  Load();
  const ValueId phi = dag.Phi(Continue(), i16);
  dag.phi_inputs = {{entry, phi, x}};
  Add(phi, x);
  EXPECT_EQ(ComplaintAfterReturn(), "");
}

TEST_F(DagVerifierTest, RejectsAnOperandThatIsNotOlder) {
  Add(x, ValueId(dag.num_values()));
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("is older than its operand"));
}

TEST_F(DagVerifierTest, RejectsAChainFromAnotherBlock) {
  const ValueId chain = ChainOf(Load());
  Continue();
  dag.TokenFactor({kEntry, chain});
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("come from another block"));
}

TEST_F(DagVerifierTest, RejectsANodeBetweenGluedOnes) {
  const ValueId copy = dag.Add(Opcode::kCopyToReg, {kChain, Type::Glue()}, {kEntry, x}, {.imm = 1});
  Add(x, x);
  dag.Add(Opcode::kCopyFromReg, {i16}, {dag.Def(copy).result(1)}, {.imm = 1});
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("lies between two that are glued"));
}

TEST_F(DagVerifierTest, RejectsDataInATokenFactor) {
  dag.TokenFactor({kEntry, x});
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("joins something that is no chain"));
}

TEST_F(DagVerifierTest, RejectsOperandsOfTwoTypes) {
  Add(x, dag.Constant(i32, 1));
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("types do not fit the opcode: t3: i16 = add"));
}

TEST_F(DagVerifierTest, RejectsAnExtensionThatNarrows) {
  dag.Add(Opcode::kZext, {i8}, {x});
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("types do not fit"));
}

TEST_F(DagVerifierTest, RejectsALoadWithoutAChain) {
  dag.Add(Opcode::kLoad, {i16, kChain}, {x});
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("needs a chain"));
}

TEST_F(DagVerifierTest, RejectsALoadWithoutAMemoryOperand) {
  dag.Add(Opcode::kLoad, {i16, kChain}, {kEntry, x});
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("needs a memory operand"));
}

TEST_F(DagVerifierTest, RejectsAnAccessWiderThanItsValue) {
  Load({.reads = true, .size = 4});
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("wider than its value"));
}

TEST_F(DagVerifierTest, RejectsAVolatileLoadThatWouldBeDropped) {
  Load({.reads = true, .is_volatile = true, .size = 2});
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("terminator does not follow"));
}

TEST_F(DagVerifierTest, RejectsABlockWithoutATerminator) {
  EXPECT_EQ(VerifyDag(dag).message(), "bb.0 has no terminator");
}

TEST_F(DagVerifierTest, RejectsASuccessorThatWasNeverBuilt) {
  const BlockId next = dag.AddBlock();
  dag.block(entry).successors = {{next}};
  EXPECT_EQ(ComplaintAfterReturn(), "bb.1 is unfinished");
}

TEST_F(DagVerifierTest, RejectsARepeatedSuccessor) {
  dag.block(entry).successors = {{entry}, {entry}};
  EXPECT_EQ(ComplaintAfterReturn(), "bb.0 repeats a successor");
}

TEST_F(DagVerifierTest, RejectsAPhiInputFromAStranger) {
  const BlockId next = Continue();
  dag.phi_inputs = {{next, dag.Phi(next, i16), x}};
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("is no predecessor"));
}

TEST_F(DagVerifierTest, RejectsAPhiInputOfAnotherType) {
  dag.phi_inputs = {{entry, dag.Phi(Continue(), i32), x}};
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("has another type"));
}

TEST_F(DagVerifierTest, RejectsAPhiThatLacksAnInput) {
  dag.Phi(Continue(), i16);
  EXPECT_THAT(ComplaintAfterReturn(), HasSubstr("one input for each predecessor"));
}

// ---- Text and drawings ----

using DagPrintTest = DagTest;

TEST_F(DagPrintTest, DumpHasOneNodeALineWithLeavesInPlace) {
  const ValueId load = Load({.reads = true, .is_volatile = true, .log2_align = 1, .size = 2});
  Add(load, dag.Constant(i16, -1));
  Return(ChainOf(load));
  EXPECT_EQ(PrintDag(dag, {.reg = [](PhysReg) { return "r0"; }}), R"(dag 1
symbol @f
function @f
  t0: ch = EntryToken
bb.0:
  t1: i16 = CopyFromReg<$r0>
  t2: i16,ch = load<volatile load 2, align 2> t0, t1 {from none}
  t4: i16 = add t2, Constant:i16<-1>
  t5: ch = ret t2:1
)");
}

TEST_F(DagPrintTest, DotMarksChainsAndVolatileNodes) {
  Return(ChainOf(Load({.reads = true, .is_volatile = true, .size = 2})));
  const std::string dot = PrintDot(dag);
  EXPECT_THAT(dot, HasSubstr("t1 -> t2;"));
  EXPECT_THAT(dot, HasSubstr("t2 -> t3 [color=blue, style=dashed];"));
  EXPECT_THAT(dot, HasSubstr(R"(t2: i16,ch", style=filled)"));
}

TEST_F(DagPrintTest, DotKeepsANameAsText) {
  dag.Reset(module.Add({.name = "a\"b\\N&lt;\n"}));
  EXPECT_THAT(PrintDot(dag), HasSubstr(R"(label="a\"b\\N&amp;lt;\n";)"));
}

}  // namespace
}  // namespace chaindag
