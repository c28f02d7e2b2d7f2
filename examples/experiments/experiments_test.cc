// Each idea, tried on the kit's own 16-bit machine: stage by stage, and in a whole compiler.

#include <string>

#include "chaindag/codegen/compiler.h"
#include "chaindag/testing/fixture.h"
#include "formula.h"
#include "ideas.h"

namespace experiments {
namespace {

using namespace chaindag;           // NOLINT(google-build-using-namespace)
using namespace chaindag::testing;  // NOLINT(google-build-using-namespace)
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::Not;

// p[0] = q[0]; p[1] = q[1];
struct Copy {
  explicit Copy(Builder& builder) {
    const Value p = builder.Argument(0);
    const Value q = builder.Argument(1);
    first = builder.Load(i16, q);
    builder.Store(first, p);
    second = builder.Load(i16, builder.Binary(Opcode::kAdd, q, 2));
    builder.Store(second, builder.Binary(Opcode::kAdd, p, 2));
  }
  Value first;
  Value second;
};

std::string CompileCopy(const CompileOptions& options) {
  Compiler compiler(TestBackend(), options);
  Builder& builder = compiler.BeginFunction(compiler.module().LibraryFunction("copy"),
                                            {.parameters = {{i16}, {i16}}});
  const Copy copy(builder);
  builder.Return();
  EXPECT_EQ(compiler.EndFunction(), absl::OkStatus());
  return compiler.Finish().value_or("");
}

TEST(ProgramOrderTest, ChainsPlainLoads) {
  ProgramOrder policy;
  Stages stages({.chain_policy = &policy});
  const Value x = stages.builder.Load(i16, stages.Global("x"));
  const Value y = stages.builder.Load(i16, stages.Global("y"));

  EXPECT_THAT(stages.ChainOf(y), IsChainOf(x));
}

TEST(DistinctPointersTest, FreesALoadFromAStoreThroughAnotherPointer) {
  Stages usual;
  const Copy bound(usual.builder);
  EXPECT_THAT(usual.NodeOf(bound.second), DependsOn(bound.first));

  DistinctPointers oracle;
  Stages stages({.oracle = &oracle});
  const Copy copy(stages.builder);
  EXPECT_THAT(stages.ChainOf(copy.second), IsEntryToken());
}

TEST(LoadsFirstTest, HoistsWhatTheOracleFrees) {
  DistinctPointers oracle;
  LoadsFirst priority;
  Stages stages({.oracle = &oracle, .priority = &priority});
  const Copy copy(stages.builder);
  ASSERT_EQ(stages.Return(stages.builder.Argument(0)), absl::OkStatus());
  ASSERT_EQ(stages.Select(), absl::OkStatus());

  EXPECT_THAT(stages.Code(), HasInstructions("LD", "LD", "ST", "ST", "RET"));
  EXPECT_THAT(stages.NodeOf(copy.first), IsScheduledBefore(copy.second));
}

TEST(CompilerTest, TakesAllThreeIdeas) {
  ProgramOrder policy;
  DistinctPointers oracle;
  LoadsFirst priority;
  const auto hoists = ContainsRegex("ld.*ld.*st.*st");
  const auto alternates = ContainsRegex("ld.*\tst.*ld");

  EXPECT_THAT(CompileCopy({.priority = &priority}), alternates);
  EXPECT_THAT(CompileCopy({.oracle = &oracle, .priority = &priority}), hoists);
  EXPECT_THAT(CompileCopy({.oracle = &oracle, .priority = &priority}), Not(alternates));
  EXPECT_THAT(CompileCopy({.chain_policy = &policy, .oracle = &oracle, .priority = &priority}),
              alternates);
}

TEST_F(DagTest, WrittenDagFoldsAndRuns) {
  ASSERT_EQ(Parse(R"(
    bb.0:
      plain: i16 = load t0, @y
      device: i16 = load<volatile> t0, @x
      sum: i16 = add plain, device
      result = CopyToReg<$R0> sum
      ret device:1, result
  )"),
            absl::OkStatus());

  interpreter.Write(interpreter.AddressOf("x"), 2, 40);
  interpreter.Write(interpreter.AddressOf("y"), 2, 2);
  EXPECT_THAT(Interpret(), Returns(42));
  EXPECT_THAT(Trace(), ElementsAre("read y = 2", "volatile read x = 40"));

  ASSERT_EQ(Select(), absl::OkStatus());
  EXPECT_THAT(NodeOf("plain"), IsFoldedInto("ADDrm"));
}

using FormulaTest = DagTest;

TEST_F(FormulaTest, RunsWithSignedDivisionAsALibraryCall) {
  ASSERT_EQ(Return(BuildFormula("-(a + 2 * b) / c + (d < 0)", builder)), absl::OkStatus());
  interpreter.Define(
      "__divhi3", [](const BitsList& in) { return BitsList{in[0].AsSigned() / in[1].AsSigned()}; });

  EXPECT_THAT(Interpret({1, 10, 3, -5}), Returns(-6));
  EXPECT_THAT(Trace(), ElementsAre("call __divhi3"));
}

TEST_F(FormulaTest, RunsLoopsAndCalls) {
  constexpr char kSumOfSquares[] = R"(
    sum = 0;
    while a < b {
      if c < a { sum = sum + square(a); }
      a = a + 1;
    }
    sum)";
  ASSERT_EQ(Return(BuildFormula(kSumOfSquares, builder)), absl::OkStatus());
  interpreter.Define(
      "square", [](const BitsList& in) { return BitsList{in[0].AsSigned() * in[0].AsSigned()}; });

  EXPECT_THAT(Interpret({1, 5, 2, 0}), Returns(9 + 16));
  EXPECT_THAT(Trace(), ElementsAre("call square", "call square"));
}

TEST_F(FormulaTest, ErrorGivesTheColumn) {
  EXPECT_EQ(Return(BuildFormula("a + (b *", builder)).message(), "column 9: expected an operand");
}

}  // namespace
}  // namespace experiments
