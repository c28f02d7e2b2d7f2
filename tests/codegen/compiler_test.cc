// The compiler as a front end that knows no LLVM IR uses it.

#include "chaindag/codegen/compiler.h"

#include <chrono>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "test_machine.h"

namespace chaindag::test_machine {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

Builder& Begin(Compiler& compiler, absl::string_view name = "f") {
  return compiler.BeginFunction(
      compiler.module().Add({.name = std::string(name), .kind = Symbol::Kind::kFunction}),
      {.parameters = {{i16}, {i16}}, .results = {{i16}}});
}

void AddPlainPlusVolatile(Compiler& compiler, absl::string_view name = "f") {
  Builder& builder = Begin(compiler, name);
  const Value plain = builder.Load(i16, builder.Argument(1));
  builder.Return({builder.Add(plain, builder.Load(i16, builder.Argument(0), Volatile()))});
  EXPECT_EQ(compiler.EndFunction(), absl::OkStatus());
}

std::string Assembly(Compiler& compiler) {
  const absl::StatusOr<std::string> text = compiler.Finish();
  EXPECT_EQ(text.status(), absl::OkStatus());
  return text.value_or("");
}

uint64_t Count(const Compiler& compiler, absl::string_view name) {
  for (const Statistic& statistic : compiler.statistics()) {
    if (statistic.name == name) return statistic.value;
  }
  ADD_FAILURE() << "no statistic is called " << name;
  return 0;
}

TEST(CompilerTest, WritesOneLoadAndFoldedAdd) {
  Compiler compiler(TestBackend(), {.verify = true});
  AddPlainPlusVolatile(compiler);
  EXPECT_THAT(Assembly(compiler), HasSubstr("\tld 0(r0), r0\n\tadds 0(r1), r0\n\tret\n"));
}

TEST(CompilerTest, SerialChainPreventsTheFold) {
  Compiler compiler(TestBackend(), {.chain = ChainKind::kSerial, .verify = true});
  AddPlainPlusVolatile(compiler);
  EXPECT_EQ(Count(compiler, "folded loads"), 0);
}

TEST(CompilerTest, FoldingCanBeTurnedOff) {
  Compiler compiler(TestBackend(), {.fold_loads = false, .verify = true});
  AddPlainPlusVolatile(compiler);
  EXPECT_EQ(Count(compiler, "folded loads"), 0);
}

TEST(CompilerTest, StatisticsAddUpOverFunctions) {
  Compiler compiler(TestBackend(), {.verify = true});
  AddPlainPlusVolatile(compiler, "first");
  AddPlainPlusVolatile(compiler, "second");
  EXPECT_EQ(Count(compiler, "folded loads"), 2);
}

TEST(CompilerTest, TimeOfBuildingIncludesTheFrontEndsCalls) {
  using Clock = std::chrono::steady_clock;
  Compiler compiler(TestBackend(), {.time_stages = true});
  Builder& builder = Begin(compiler);
  const Clock::time_point start = Clock::now();
  Value sum = builder.Argument(0);
  for (int i = 0; i < 100; ++i) sum = builder.Add(sum, builder.Load(i16, sum));
  builder.Return({sum});
  const Clock::duration calls = Clock::now() - start;
  ASSERT_EQ(compiler.EndFunction(), absl::OkStatus());
  EXPECT_GE(compiler.stage_times()[static_cast<size_t>(Stage::kBuild)], calls);
}

TEST(CompilerTest, PrintsOnlyTheStagesAskedFor) {
  std::string dump;
  CompileOptions options = {.print = [&](absl::string_view text) { dump += std::string(text); }};
  options.print_after.set(static_cast<size_t>(Stage::kSelect));
  Compiler compiler(TestBackend(), options);
  AddPlainPlusVolatile(compiler);
  EXPECT_THAT(dump,
              AllOf(HasSubstr("After isel"), HasSubstr("ADDrm"), Not(HasSubstr("After sched"))));
}

TEST(CompilerTest, CalleeSavedRegisterThatIsUsedIsSavedAndRestored) {
  Compiler compiler(TestBackend(), {.verify = true});
  Builder& builder = Begin(compiler);
  builder.Call(builder.Argument(0), {}, {});
  builder.Return({builder.Argument(1)});
  ASSERT_EQ(compiler.EndFunction(), absl::OkStatus());
  EXPECT_THAT(Assembly(compiler), ContainsRegex(R"(st r4, 0\(sp\).*call.*ld 0\(sp\), r4.*ret)"));
}

TEST(CompilerTest, UnlikelyBlockIsLaidOutLast) {
  Compiler compiler(TestBackend(), {.verify = true});
  Builder& builder = Begin(compiler);
  const BlockId rare = builder.AddBlock();
  const BlockId usual = builder.AddBlock();
  builder.Branch(builder.Compare(Cond::kEq, builder.Argument(0), builder.Argument(1)), rare, usual,
                 0.01);
  builder.BeginBlock(rare);
  builder.Return({builder.Constant(i16, 222)});
  builder.BeginBlock(usual);
  builder.Return({builder.Constant(i16, 111)});
  ASSERT_EQ(compiler.EndFunction(), absl::OkStatus());
  EXPECT_THAT(Assembly(compiler), ContainsRegex("beq.*#111.*#222"));
}

TEST(CompilerTest, FrameTooLargeForThePointerIsAnError) {
  Compiler compiler(TestBackend());
  Builder& builder = Begin(compiler);
  builder.Return({builder.Load(i16, builder.Alloca(40000, 2).address, Volatile())});
  EXPECT_THAT(compiler.EndFunction().ToString(), HasSubstr("the stack frame has 40000 bytes"));
}

TEST(CompilerTest, GlobalMayPointAtAnotherSymbol) {
  Compiler compiler(TestBackend());
  const SymbolId table = compiler.module().Add({.name = "table"});
  const SymbolId cursor = compiler.module().Add({.name = "cursor", .align = 2, .size = 2});
  ASSERT_EQ(
      compiler.DefineGlobal(cursor, {.relocations = {{.size = 2, .plus = table, .addend = 6}}}),
      absl::OkStatus());
  EXPECT_THAT(Assembly(compiler), ContainsRegex("cursor:.*table\\+6"));
}

TEST(CompilerTest, ErrorInOneFunctionLeavesNothingToFinish) {
  Compiler compiler(TestBackend());
  Begin(compiler, "broken");
  const absl::Status error = compiler.EndFunction();
  ASSERT_FALSE(error.ok());
  AddPlainPlusVolatile(compiler);
  EXPECT_EQ(compiler.Finish().status(), error);
}

TEST(CompilerTest, EndingFunctionThatWasNeverBegunIsAnError) {
  EXPECT_THAT(Compiler(TestBackend()).EndFunction().ToString(),
              HasSubstr("no function is being built"));
}

}  // namespace
}  // namespace chaindag::test_machine
