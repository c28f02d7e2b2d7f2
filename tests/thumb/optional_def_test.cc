// The scheduler counts an optional def that names the flags as a write of them. These tests show
// that nothing else keeps a carry safe, by running many random schedules on a board with that
// check and without it.

#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "chaindag/thumb/backend.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "staged_compiler.h"

namespace chaindag::thumb {
namespace {

using ::testing::AllOf;
using ::testing::AnyOf;
using ::testing::Contains;
using ::testing::ContainsRegex;
using ::testing::Each;
using ::testing::Field;
using ::testing::Gt;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Property;

constexpr uint64_t kSeeds = 40;

// A shift and an add that owe nothing to the carry, so a schedule may put them anywhere.
Value WithOtherWork(Builder& builder, Value value) {
  const Value n = builder.Argument(2);
  const Value work =
      builder.Xor(builder.Binary(Opcode::kShl, n, 3), builder.Binary(Opcode::kAdd, n, 7));
  return builder.Xor(value, builder.Resize(Opcode::kZext, work, i64));
}

Value Sum(Builder& builder) {
  return WithOtherWork(builder, builder.Add(builder.Argument(0), builder.Argument(1)));
}

Value AbsEqualsSelf(Builder& builder) {
  const Value a = builder.Argument(0);
  const Value equal = builder.Compare(Cond::kEq, builder.Unary(Opcode::kAbs, a), a);
  return WithOtherWork(builder, builder.Resize(Opcode::kZext, equal, i64));
}

// The two sums have the same low words, so one ADDS feeds two ADCS.
Value CarryUsedTwice(Builder& builder) {
  const Value a = builder.Argument(0);
  const Value b = builder.Argument(1);
  const Value n = builder.Resize(Opcode::kZext, builder.Argument(2), i64);
  const Value first = builder.Add(a, b);
  const Value second = builder.Add(a, builder.Xor(b, builder.Binary(Opcode::kShl, n, 32)));
  return WithOtherWork(builder, builder.Xor(first, builder.Binary(Opcode::kSrl, second, 32)));
}

struct Program {
  const char* name;  // Of its twin in call_each.c.
  Value (*body)(Builder&);
};
constexpr Program kSum = {"Sum", Sum};
constexpr Program kAbsEqualsSelf = {"AbsEqualsSelf", AbsEqualsSelf};
constexpr Program kCarryUsedTwice = {"CarryUsedTwice", CarryUsedTwice};

void PrintTo(const Program& program, std::ostream* out) { *out << program.name; }

struct Schedule {
  CompiledFunction code;
  std::string result;  // "right" or "wrong", from the board.
};

void PrintTo(const Schedule& schedule, std::ostream* out) {
  *out << schedule.result << ", " << schedule.code.verdict << '\n' << schedule.code.assembly;
}

// One for each seed. They share an image, so that the board starts once.
std::vector<Schedule> RunSchedules(const std::string& board, const Program& program,
                                   OptionalDefCheck check) {
  const auto backend = Entry().create({.triple = board + "-none-eabi"}).value();
  StagedCompiler compiler(*backend, check);
  const Signature signature = {.parameters = {{i64}, {i64}, {i32}}, .results = {{i64}}};
  std::vector<Schedule> schedules;
  std::string table = absl::StrCat(".data\n.p2align 2\n.globl expected, schedules\n",
                                   "expected: .long ", program.name, "\nschedules: .long ");
  for (uint64_t seed = 1; seed <= kSeeds; ++seed) {
    const std::string name = absl::StrCat("seed", seed);
    schedules.push_back({.code = compiler.Compile(name, signature, program.body, seed).value()});
    absl::StrAppend(&table, name, ", ");
  }

  // In the working directory, where it outlasts a failure.
  const std::string stem = absl::StrReplaceAll(
      testing::UnitTest::GetInstance()->current_test_info()->name(), {{"/", "."}});
  std::ofstream(stem + ".s") << compiler.Finish().value() << table << "0\n";
  const std::string command =
      absl::StrCat("'" RUN_ON_BOARD "' ", board, " '" CALL_EACH "' ", stem, ".s > ", stem, ".txt");
  EXPECT_EQ(std::system(command.c_str()), 0) << command;
  std::ifstream output(stem + ".txt");
  // QEMU's own warnings come first.
  for (Schedule& schedule : schedules) {
    while (std::getline(output, schedule.result) && schedule.result.starts_with("qemu")) {
    }
  }
  return schedules;
}

auto Code(auto matcher) { return Field("code", &Schedule::code, matcher); }
auto Assembly(const std::string& pattern) {
  return Code(Field("assembly", &CompiledFunction::assembly, ContainsRegex(pattern)));
}
auto Verdict(auto matcher) { return Code(Field("verdict", &CompiledFunction::verdict, matcher)); }

auto IsRight() { return Field("result", &Schedule::result, "right"); }
auto IsWrong() { return Field("result", &Schedule::result, "wrong"); }
auto Verifies() { return Verdict(absl::OkStatus()); }
auto VerifierObjects() {
  return Verdict(
      Property(&absl::Status::message, HasSubstr("flags that it reads were overwritten")));
}

// The shift or the add of WithOtherWork, as the last instruction to set the flags before an ADCS.
auto OtherWorkSetsTheCarry() {
  return Assembly("\t(lsls\t[^\n]*#3|adds\t[^\n]*#7)\n(\t(mov|ldr|str)\t[^\n]*\n)*\tadcs\t");
}

TEST(OptionalDefTest, WithoutTheCheckOtherWorkComesBetweenAddsAndAdcs) {
  EXPECT_THAT(RunSchedules("thumbv6m", kSum, OptionalDefCheck::kOff),
              Contains(AllOf(OtherWorkSetsTheCarry(), VerifierObjects(), IsWrong())));
}

TEST(OptionalDefTest, WithTheCheckNoOtherWorkComesBetweenAddsAndAdcs) {
  EXPECT_THAT(RunSchedules("thumbv6m", kSum, OptionalDefCheck::kOn),
              Each(AllOf(Assembly("\tadcs\t"), Not(OtherWorkSetsTheCarry()))));
}

TEST(OptionalDefTest, CarryThatIsUsedTwiceIsRecoveredAfterTheFirstAdcs) {
  EXPECT_THAT(RunSchedules("thumbv6m", kCarryUsedTwice, OptionalDefCheck::kOn),
              Each(Code(Field(&CompiledFunction::recovered_flags, Gt(0)))));
}

TEST(OptionalDefTest, Thumb2PutsFlagFreeWorkBetweenAddsAndAdc) {
  const auto between = Assembly("\tadds\t[^#]*\n\t(lsl\t[^\n]*#3|add\t[^\n]*#7)\n(.*\n)?\tadcs?\t");
  EXPECT_THAT(RunSchedules("thumbv7m", kSum, OptionalDefCheck::kOn),
              Contains(AllOf(between, Verifies(), IsRight())));
}

using CarryTest = testing::TestWithParam<Program>;

TEST_P(CarryTest, EveryThumb1ScheduleIsRight) {
  EXPECT_THAT(RunSchedules("thumbv6m", GetParam(), OptionalDefCheck::kOn),
              Each(AllOf(Verifies(), IsRight())));
}

TEST_P(CarryTest, EveryThumb2ScheduleIsRight) {
  EXPECT_THAT(RunSchedules("thumbv7m", GetParam(), OptionalDefCheck::kOn),
              Each(AllOf(Verifies(), IsRight())));
}

TEST_P(CarryTest, WithoutTheCheckSomeAreWrongAndTheVerifierObjectsToEach) {
  EXPECT_THAT(RunSchedules("thumbv6m", GetParam(), OptionalDefCheck::kOff),
              AllOf(Contains(IsWrong()), Each(AnyOf(IsRight(), VerifierObjects()))));
}

INSTANTIATE_TEST_SUITE_P(Programs, CarryTest,
                         testing::Values(kSum, kAbsEqualsSelf, kCarryUsedTwice));

}  // namespace
}  // namespace chaindag::thumb
