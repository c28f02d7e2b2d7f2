// Exceptions as a front end builds them: what they compute, their text, mistakes, and the checkers.

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_replace.h"
#include "chaindag/avr/backend.h"
#include "chaindag/codegen/compiler.h"
#include "chaindag/dag/print.h"
#include "chaindag/systemz/backend.h"
#include "chaindag/testing/fixture.h"
#include "chaindag/x86_64/backend.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace chaindag::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const Backend& X86() {
  static const auto kBackend = x86_64::Entry().create({.triple = "x86_64-linux-gnu"}).value();
  return *kBackend;
}

const Signature kOneWord = {.parameters = {{i64}}, .results = {{i64}}};

SymbolId Function(Module& module, const char* name) {
  return module.Add({.name = name, .kind = Symbol::Kind::kFunction});
}

// Builds this, where each `step` may throw, and `progress` is a variable and `seen` a global:
//
//     try { progress = 1; seen = 10; a = step(a); progress = 2; seen = 20; return step(a); }
//     catch (Error) { return progress + seen; }      and any other exception adds 1 to seen
void BuildExample(Builder& builder, Module& module) {
  const SymbolId error = module.Add({.name = "error"});
  const Value seen =
      builder.GlobalAddress(module.Add({.name = "seen", .dso_local = true, .size = 8}));
  const SymbolId step = Function(module, "step");
  const Variable progress = builder.Declare(i64);
  const LandingPad pad = builder.AddLandingPad({Clause::Catch(error), Clause::Cleanup()});
  Value a = builder.Argument(0);
  for (const int64_t turn : {1, 2}) {
    builder.Set(progress, builder.Constant(i64, turn));
    builder.Store(builder.Constant(i64, 10 * turn), seen);
    a = builder.Invoke(step, kOneWord, {a}, pad, {.reads = false, .writes = false})[0];
  }
  builder.Return({a});

  const BlockId handler = builder.AddBlock();
  const BlockId other = builder.AddBlock();
  builder.BeginBlock(pad.block);
  const Value last = builder.Load(i64, seen);
  builder.Branch(builder.Compare(Cond::kEq, pad.selector, builder.TypeId(error)), handler, other);
  builder.BeginBlock(handler);
  builder.Return({builder.Add(builder.Get(progress), last)});
  builder.BeginBlock(other);
  builder.Store(builder.Add(last, 1), seen);
  builder.Resume(pad.exception);
}

class InvokeTest : public Stages, public ::testing::TestWithParam<ChainKind> {
 protected:
  InvokeTest() : Stages({.backend = &X86(), .chain = GetParam()}) {
    builder.BeginFunction(Function(module, "example"), kOneWord,
                          {.personality = Function(module, "personality")});
    BuildExample(builder, module);
    EXPECT_EQ(builder.EndFunction(), absl::OkStatus());
    // It halves an even number, and throws at an odd one: an Error, unless that is 7.
    interpreter.Define("step", [this](const BitsList& in) -> absl::StatusOr<BitsList> {
      const uint64_t number = in[0].word(0);
      if (number % 2 == 0) return BitsList{number / 2};
      return interpreter.Throw(0x1000, module.Find(number == 7 ? "seen" : "error"));
    });
  }

  void ExpectExample() {
    for (const uint64_t seed : {1, 2, 3}) {
      EXPECT_THAT(Interpret({20}, {.random_seed = seed}), Returns(5));
      EXPECT_THAT(Interpret({3}, {.random_seed = seed}), Returns(11));
      EXPECT_THAT(Interpret({6}, {.random_seed = seed}), Returns(22));
    }
    EXPECT_THAT(Interpret({7}).status().message(), HasSubstr("an exception was not caught"));
    EXPECT_THAT(Trace(), ElementsAre("write seen = 10", "call step", "read seen = 10",
                                     "write seen = 11", "call _Unwind_Resume"));
  }
};

INSTANTIATE_TEST_SUITE_P(Policies, InvokeTest,
                         ::testing::Values(ChainKind::kSerial, ChainKind::kVolatile,
                                           ChainKind::kAlias));

TEST_P(InvokeTest, PadSeesMemoryAndVariablesAsTheyWereAtTheCall) { ExpectExample(); }

TEST_P(InvokeTest, SurvivesItsTextForm) {
  const std::string text = PrintDag(dag, target.names());
  EXPECT_THAT(text, HasSubstr("personality @personality [@error]\n"));
  EXPECT_THAT(text, HasSubstr("invoke [catch @error, cleanup]"));
  ASSERT_EQ(Parse(text), absl::OkStatus());
  EXPECT_EQ(PrintDag(dag, target.names()), text);
  ExpectExample();
  EXPECT_EQ(Select(), absl::OkStatus());
  EXPECT_EQ(Allocate(), absl::OkStatus());
}

// ---- Mistakes ----

std::string CompileText(absl::string_view from, absl::string_view to) {
  constexpr absl::string_view kText = R"(dag 2
    personality @p [@a, null]
    bb.0: -> bb.1, bb.2 {invoke [filter [@a], filter [], catch null]}
      c = call t0, @g
      br c, bb.1, c:1
    bb.1:
      ret t0
    bb.2:
      personality: i64 = CopyFromReg<$RAX>
      br t0, bb.3
    bb.3:
      unreachable t0)";
  return std::string(
      Compiler(X86()).CompileDag(absl::StrReplaceAll(kText, {{from, to}})).message());
}

TEST(InvokeTextTest, RefusesEveryOtherShape) {
  EXPECT_EQ(CompileText("@g", "@h"), "");
  EXPECT_THAT(CompileText("personality @p [@a, null]", ""), HasSubstr("needs a personality"));
  EXPECT_THAT(CompileText("null]\n", "@a]\n"), HasSubstr("has a number already"));
  EXPECT_THAT(CompileText("catch null", "throw"), HasSubstr("expected catch, filter or cleanup"));
  EXPECT_THAT(CompileText(", c:1", ""), HasSubstr("the chain and glue of a call"));
  EXPECT_THAT(CompileText("call t0", "call<call> t0"), HasSubstr("marked may_not_return"));
  EXPECT_THAT(CompileText("t0, bb.3", "t0, bb.1"), HasSubstr("that nothing else reaches"));
  EXPECT_THAT(CompileText("ret t0", "x: i64 = phi [0, bb.0]\n ret t0"), HasSubstr("has no phis"));
  EXPECT_THAT(CompileText("$RAX", "$RCX"), HasSubstr("the unwinder leaves nothing"));
}

// What the builder says after `build`, in a function with or without a personality.
std::string Complaint(const std::function<void(Builder&, SymbolId)>& build,
                      bool has_personality = true, const Backend& backend = X86()) {
  Compiler compiler(backend);
  const SymbolId self = Function(compiler.module(), "f");
  build(compiler.BeginFunction(self, {}, {.personality = has_personality ? self : SymbolId()}),
        self);
  return std::string(compiler.EndFunction().message());
}

void AddCleanup(Builder& builder, SymbolId /*self*/) { builder.AddLandingPad({Clause::Cleanup()}); }

TEST(MisuseTest, OfAPad) {
  EXPECT_EQ(Complaint(AddCleanup, false), "AddLandingPad: FunctionOptions::personality is not set");
  const auto with = [](const Clauses& clauses) {
    return Complaint([&](Builder& builder, SymbolId) { builder.AddLandingPad(clauses); });
  };
  EXPECT_THAT(with({}), HasSubstr("clauses is empty"));
  EXPECT_THAT(with({{Clause::Kind::kCatch}}), HasSubstr("clauses[0] is a catch, so it needs"));
  EXPECT_EQ(with({Clause::Cleanup(), Clause::Filter({SymbolId(99)})}),
            "AddLandingPad: a type of clauses[1] is no symbol of the module");
  EXPECT_EQ(Complaint([](Builder& builder, SymbolId) {
              const BlockId pad = builder.AddLandingPad({Clause::Cleanup()}).block;
              builder.Branch(pad);
              builder.BeginBlock(pad);
              builder.Return();
            }),
            "EndFunction: block 0 branches to block 1, a landing pad, which only Invoke may reach");
  const auto avr = avr::Entry().create({.triple = "avr", .cpu = "atmega328p"}).value();
  EXPECT_EQ(Complaint(AddCleanup, true, *avr), "unsupported: exception handling on this machine");
}

TEST(MisuseTest, OfAnInvoke) {
  EXPECT_EQ(Complaint([](Builder& builder, SymbolId self) {
              builder.Invoke(self, {}, {}, {.block = builder.AddBlock()});
            }),
            "Invoke: pad is not from AddLandingPad in this function");
  EXPECT_THAT(Complaint([](Builder& builder, SymbolId self) {
                builder.Invoke(self, {}, {}, builder.AddLandingPad({Clause::Catch()}));
                builder.Return();
              }),
              HasSubstr("block 1 was never built"));
  EXPECT_THAT(
      Complaint([](Builder& builder, SymbolId self) {
        const LandingPad pad = builder.AddLandingPad({Clause::Catch()});
        const Value result = builder.Invoke(self, {.results = {{i64}}}, {}, pad)[0];
        builder.Return();
        builder.BeginBlock(pad.block);
        builder.Resume(result);
      }),
      HasSubstr("Resume: exception is computed in block 0, which does not dominate block 1"));
  EXPECT_EQ(Complaint([](Builder& builder, SymbolId) { builder.Resume(builder.TypeId({})); }),
            "Resume: exception has type i32, expected i64");
}

// ---- The checkers ----

// Compiles the example, and lets `change` at its first invoke after a stage.
std::string Changed(Stage stage, const std::function<void(MachineBlock&)>& change,
                    CompileOptions options = {.verify = true}, const Backend& backend = X86()) {
  options.after_stage = [&](Stage done, MachineFunction& function) {
    if (done == stage) change(function.block(function.layout[0]));
  };
  Compiler compiler(backend, std::move(options));
  Module& module = compiler.module();
  BuildExample(compiler.BeginFunction(Function(module, "example"), kOneWord,
                                      {.personality = Function(module, "personality")}),
               module);
  return std::string(compiler.EndFunction().message());
}

TEST(CheckerTest, AcceptsTheExample) {
  const auto s390x = systemz::Entry().create({.triple = "s390x-linux-gnu"}).value();
  for (const Backend* backend : {&X86(), static_cast<const Backend*>(s390x.get())})
    EXPECT_EQ(Changed(Stage::kLayout, [](MachineBlock&) {}, {.verify = true}, *backend), "");
}

TEST(CheckerTest, SeesAStoreSinkPastTheCall) {
  const auto call_first = [](MachineBlock& block) {
    std::rotate(block.instrs.begin(), block.instrs.end() - 2, block.instrs.end() - 1);
  };
  EXPECT_THAT(Changed(Stage::kLayout, call_first), HasSubstr("it follows an invoke's call"));
  EXPECT_THAT(Changed(Stage::kLayout, call_first, {.verify_order = true}),
              HasSubstr("the call may not return"));
}

TEST(CheckerTest, SeesTheEdgesChange) {
  const auto swap = [](MachineBlock& block) {
    std::swap(block.successors[0], block.successors[1]);
  };
  EXPECT_THAT(Changed(Stage::kLayout, swap), HasSubstr("should lead to"));
  const auto forget = [](MachineBlock& block) { block.invoke = ClausesId(); };
  EXPECT_THAT(Changed(Stage::kLayout, forget), HasSubstr("does not stop the exceptions"));
}

}  // namespace
}  // namespace chaindag::testing
