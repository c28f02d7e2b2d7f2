// When Builder::TryTailCall makes a jump, and when it declines.

#include "backends.h"
#include "chaindag/testing/stages.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace chaindag::testing {
namespace {

using ::testing::ElementsAre;
using Passing = Parameter::Passing;

Signature Words(size_t count) {
  Signature signature;
  signature.parameters.assign(count, {i64});
  return signature;
}

// The callee gets the caller's own arguments, as far as those go.
bool Jumps(const Backend* backend, const Signature& caller, const Signature& callee) {
  Stages stages({.backend = backend, .signature = caller});
  const SymbolId symbol = stages.module.LibraryFunction("callee");
  Values arguments;
  for (const Parameter& parameter : callee.parameters) {
    const size_t index = arguments.size();
    arguments.push_back(index < caller.parameters.size() ? stages.builder.Argument(index)
                                                         : stages.builder.Undef(parameter.type));
  }
  const size_t objects = stages.dag.frame.objects.size();
  const bool jumps = stages.builder.TryTailCall(symbol, callee, arguments);
  EXPECT_EQ(stages.builder.status(), absl::OkStatus());
  EXPECT_TRUE(jumps || stages.dag.frame.objects.size() == objects) << "it declined, but built";
  return jumps;
}

TEST(TailCallTest, ArgumentsThatChangePlacesOnTheStackArriveIntact) {
  Stages stages({.backend = X86(), .signature = Words(8)});
  Values reversed;
  for (size_t i = 8; i-- > 0;) reversed.push_back(stages.builder.Argument(i));
  ASSERT_TRUE(
      stages.builder.TryTailCall(stages.module.LibraryFunction("callee"), Words(8), reversed));
  ASSERT_EQ(stages.builder.EndFunction(), absl::OkStatus());

  BitsList seen;
  Interpreter& interpreter = stages.interpreter;
  interpreter.Define("callee", [&](const BitsList& in_registers) {
    seen = in_registers;
    seen.push_back(interpreter.Read(interpreter.stack_pointer(), 8));
    seen.push_back(interpreter.Read(interpreter.stack_pointer() + 8, 8));
    return BitsList();
  });
  ASSERT_EQ(stages.Interpret({1, 2, 3, 4, 5, 6, 7, 8}).status(), absl::OkStatus());
  EXPECT_THAT(seen, ElementsAre(8, 7, 6, 5, 4, 3, 2, 1));
}

TEST(TailCallTest, CalleeMayNotNeedMoreStackThanTheCallerGot) {
  EXPECT_TRUE(Jumps(X86(), Words(0), Words(6)));
  EXPECT_FALSE(Jumps(X86(), Words(6), Words(7)));
}

TEST(TailCallTest, NoArgumentMayBeInARegisterThatTheEpilogueRestores) {
  EXPECT_TRUE(Jumps(S390x(), Words(4), Words(4)));
  EXPECT_FALSE(Jumps(S390x(), Words(5), Words(5)));
}

TEST(TailCallTest, NoArgumentMayPointIntoTheFrame) {
  EXPECT_FALSE(Jumps(S390x(), {}, {.parameters = {{i128}}}));
}

TEST(TailCallTest, HiddenResultMustBePassedOn) {
  const Signature fills_memory = {.parameters = {{i64, Passing::kHiddenResult}}};
  EXPECT_TRUE(Jumps(X86(), fills_memory, fills_memory));
  EXPECT_FALSE(Jumps(X86(), fills_memory, Words(1)));
}

TEST(TailCallTest, ResultsMustComeBackInTheSameRegisters) {
  const Signature c = {.results = {{f64}, {f64}, {f64}}};
  Signature fast = c;
  fast.convention = "fastcc";
  EXPECT_TRUE(Jumps(X86(), fast, fast));
  EXPECT_FALSE(Jumps(X86(), c, fast));
}

}  // namespace
}  // namespace chaindag::testing
