// What the benchmark library runs, counts and refuses. No test bounds a time from above.

#include "chaindag/benchmark/suite.h"

#include <chrono>
#include <csignal>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "baseline/rehearsal.h"
#include "chaindag/benchmark/llvm_baseline.h"
#include "chaindag/systemz/backend.h"
#include "chaindag/x86_64/backend.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace chaindag::bench {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr char kX86[] = "x86_64-pc-linux-gnu";

class Results : public ::benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      names.push_back(run.run_name.function_name);
      by_name_[names.back()] = run;
    }
  }

  double Count(const std::string& name, const std::string& counter) const {
    return by_name_.at(name).counters.at(counter);
  }
  std::chrono::duration<double, std::nano> Time(const std::string& name) const {
    return 1.0ns * by_name_.at(name).GetAdjustedRealTime();
  }

  std::vector<std::string> names;

 private:
  std::map<std::string, Run> by_name_;
};

class SuiteTest : public ::testing::Test {
 protected:
  int Run() { return suite.Run(&results); }

  std::string program = "test";
  std::string min_time = "--benchmark_min_time=0.0001";
  std::vector<char*> argv = {program.data(), min_time.data()};
  const std::unique_ptr<Backend> backend = x86_64::Entry().create({.triple = kX86}).value();
  Suite suite{2, argv.data()};
  Results results;
};

// Each statement has one load to fold.
Value Poll(Block& block) {
  Builder& builder = block.builder;
  for (int64_t i = 0; i < block.size; ++i) {
    const Value total = builder.Load(block.word, block.Global(i));
    const Value device = builder.Load(block.word, builder.Argument(0), Volatile());
    builder.Store(builder.Add(total, device), block.Global(i));
  }
  return builder.Argument(1);
}

Value StoreTwice(Block& block) {
  block.builder.Store(block.builder.Argument(2), block.builder.Argument(0));
  block.builder.Store(block.builder.Argument(3), block.builder.Argument(1));
  return block.builder.Argument(0);
}

Input Ir(const char* text, const char* triple = kX86) {
  return FromIrText([text](int64_t /*size*/) { return text; }, triple);
}

TEST_F(SuiteTest, HasABenchmarkForEachStepPolicyAndSize) {
  suite.Add("poll", *backend, FromLambda(Poll),
            {.steps = {Step::kDependences, Step::kSelect},
             .chains = {ChainKind::kSerial, ChainKind::kAlias},
             .sizes = {1, 4}});
  ASSERT_EQ(Run(), 0);
  EXPECT_THAT(results.names,
              ElementsAre("poll/dependences/alias/size:1", "poll/dependences/alias/size:4",
                          "poll/isel/serial/size:1", "poll/isel/serial/size:4",
                          "poll/isel/alias/size:1", "poll/isel/alias/size:4"));
}

TEST_F(SuiteTest, CountersAreThoseOfOneRun) {
  suite.Add("poll", *backend, FromLambda(Poll), {.sizes = {2, 4, 6}});
  ASSERT_EQ(Run(), 0);
  EXPECT_EQ(results.Count("poll/isel/alias/size:4", "folds"), 4);
  for (const char* counter : {"nodes", "edges", "patterns"}) {
    const double small = results.Count("poll/isel/alias/size:2", counter);
    const double middle = results.Count("poll/isel/alias/size:4", counter);
    EXPECT_GT(middle, small) << counter;
    EXPECT_EQ(results.Count("poll/isel/alias/size:6", counter), 2 * middle - small) << counter;
  }
  for (const char* counter : {"nodes", "edges", "queries"}) {
    EXPECT_EQ(results.Count("poll/dependences/alias/size:4", counter),
              results.Count("poll/build/alias/size:4", counter));
  }
}

TEST_F(SuiteTest, LaterStagesDoNotRun) {
  std::set<Stage> stages;
  const auto note = [&](Stage stage, MachineFunction& /*code*/) { stages.insert(stage); };
  suite.Add("poll", *backend, FromLambda(Poll),
            {.steps = {Step::kSchedule}, .options = {.after_stage = note}});
  ASSERT_EQ(Run(), 0);
  EXPECT_THAT(stages, ElementsAre(Stage::kSchedule));
}

TEST_F(SuiteTest, OracleIsOnTheClockOfTheStepsThatAskIt) {
  struct SlowOracle : AliasOracle {
    bool MayAlias(const MemOperand& /*earlier*/, const MemOperand& /*later*/) override {
      std::this_thread::sleep_for(2ms);
      return true;
    }
  } oracle;
  suite.Add("stores", *backend, FromLambda(StoreTwice),
            {.steps = {Step::kBuild, Step::kDependences, Step::kThroughSchedule},
             .options = {.oracle = &oracle}});
  ASSERT_EQ(Run(), 0);
  ASSERT_EQ(results.names.size(), 3);
  for (const std::string& name : results.names) EXPECT_GE(results.Time(name), 2ms) << name;
}

TEST_F(SuiteTest, BatchesKeepTheMeanOfTheRuns) {
  int runs = 0;
  suite.AddTimer("tiny", [&](Counters* /*counters*/) {
    ++runs;
    std::this_thread::sleep_for(100us);
    return 10ns;
  });
  ASSERT_EQ(Run(), 0);
  EXPECT_NEAR(results.Time("tiny").count(), 10, 1e-3);
  EXPECT_LT(runs, 100);  // One for each iteration would be 10,000.
}

TEST_F(SuiteTest, RefusesAPlanThatCannotBeKept) {
  const std::unique_ptr<ChainPolicy> own = MakeChainPolicy(ChainKind::kSerial);
  suite.Add("a", *backend, FromDagText("bb.0: ret t0"), {.chains = AllChains()});
  suite.Add("b", *backend, FromIrFile("f.ll"), {.sizes = {1}});
  suite.Add("c", *backend, FromLambda(Poll),
            {.steps = {Step::kDependences}, .chains = {ChainKind::kSerial}});
  suite.Add("d", *backend, FromLambda(Poll),
            {.chains = AllChains(), .options = {.chain_policy = own.get()}});
  suite.Add("e", *backend, Input());
  AddLlvmBaseline(suite, "f", *backend, FromLambda(Poll));
  suite.Add("sound", *backend, FromLambda(Poll));
  EXPECT_NE(Run(), 0);
  EXPECT_THAT(results.names, IsEmpty());
  EXPECT_THAT(suite.errors(),
              ElementsAre(HasSubstr("a: DAG text has its chains"), HasSubstr("b: `sizes` needs"),
                          HasSubstr("c: there is a dependence graph only"),
                          HasSubstr("d: `chains` and `options.chain_policy`"),
                          "e: the input is empty", HasSubstr("f: LLVM's selectors need IR")));
}

TEST_F(SuiteTest, BadInputFailsItsOwnBenchmark) {
  const Plan plan = {.steps = {Step::kSelect}};
  suite.Add("text", *backend, FromDagText("bb.0:\n  x: i32 = frobnicate"), plan);
  suite.Add("ir", *backend, Ir("define void @f() {\n  ret i32 0\n}"), plan);
  suite.Add("empty", *backend, Ir("declare void @f()"), plan);
  suite.Add("other", *backend, Ir("define void @f() { ret void }", "s390x-linux-gnu"), plan);
  suite.AddTimer("zero", [](Counters* /*counters*/) { return 0ns; });
  suite.Add("sound", *backend, FromLambda(Poll), plan);
  EXPECT_NE(Run(), 0);
  EXPECT_THAT(suite.errors(),
              ElementsAre(HasSubstr("frobnicate"), HasSubstr("ir/isel/alias: line 2"),
                          HasSubstr("defines no function"), HasSubstr("conflicts with the target"),
                          "zero: the timer measured no time"));
  EXPECT_EQ(results.Count("sound/isel/alias", "folds"), 1);
}

TEST_F(SuiteTest, StoppedCompilerGivesNoAssembly) {
  Compiler compiler(*backend, {.stop_after = Stage::kSelect});
  ASSERT_EQ(compiler.CompileDag("bb.0:\n  ret t0"), absl::OkStatus());
  EXPECT_THAT(compiler.Finish().status().message(), HasSubstr("`stop_after` is set"));

  Compiler unpredicated(*backend, {.stop_after = Stage::kPredicate});
  EXPECT_THAT(unpredicated.CompileDag("bb.0:\n  ret t0").message(), HasSubstr("no such stage"));
}

// On x86-64 neither GlobalISel nor FastISel can select the atomic update.
constexpr char kPlainAndAtomic[] = R"(
define i32 @plain(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  ret i32 %sum
}
define i32 @atomic(ptr %p, i32 %n) {
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %done, label %update
update:
  %old = atomicrmw add ptr %p, i32 %n seq_cst
  ret i32 %old
done:
  ret i32 %n
})";

TEST_F(SuiteTest, BaselineCountsFallbacks) {
  AddLlvmBaseline(suite, "ir", *backend, Ir(kPlainAndAtomic));
  ASSERT_EQ(Run(), 0);
  EXPECT_THAT(results.names,
              ElementsAre("ir/chaindag", "ir/SelectionDAG", "ir/GlobalISel", "ir/FastISel"));
  for (const std::string& name : results.names) EXPECT_EQ(results.Count(name, "functions"), 2);
  EXPECT_GT(results.Count("ir/SelectionDAG", "instructions"), 8);
  EXPECT_EQ(results.Count("ir/GlobalISel", "fallback_functions"), 1);
  EXPECT_EQ(results.Count("ir/GlobalISel", "fallback_blocks"), 3);
  EXPECT_EQ(results.Count("ir/FastISel", "fallback_functions"), 1);
  EXPECT_EQ(results.Count("ir/FastISel", "fallback_blocks"), 1);
}

TEST_F(SuiteTest, BaselineSaysWhenLlvmLacksASelector) {
  constexpr char kTriple[] = "s390x-unknown-linux-gnu";
  const std::unique_ptr<Backend> z13 =
      systemz::Entry().create({.triple = kTriple, .cpu = "z13"}).value();
  AddLlvmBaseline(suite, "ir", *z13, Ir(kPlainAndAtomic, kTriple), {.cpu = "z13"});
  EXPECT_NE(Run(), 0);
  EXPECT_THAT(suite.errors(),
              ElementsAre("ir/GlobalISel: LLVM has no such selector for this machine"));
  EXPECT_EQ(results.Count("ir/FastISel", "fallback_blocks"),
            results.Count("ir/FastISel", "blocks"));
}

TEST(RehearsalTest, NamesTheFunctionThatWasNotFinished) {
  const absl::Status endless = Rehearsal::Run([](const Rehearsal& rehearsal) {
    rehearsal.Begin("first");
    rehearsal.Begin("second");
    rehearsal.Limit(10ms);
    while (true) std::this_thread::yield();
  });
  EXPECT_EQ(endless.message(), "LLVM does not finish on @second");

  const absl::Status fatal = Rehearsal::Run([](const Rehearsal& rehearsal) {
    rehearsal.Begin("only");
    std::raise(SIGKILL);
  });
  EXPECT_EQ(fatal.message(), "LLVM crashes on @only");
}

}  // namespace
}  // namespace chaindag::bench
