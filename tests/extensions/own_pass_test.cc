// A back end's own passes, and the editor that they work with.

#include <string>
#include <utility>
#include <vector>

#include "chaindag/codegen/compiler.h"
#include "chaindag/codegen/forwarding_backend.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "simulator.h"
#include "test_machine.h"

namespace chaindag::test_machine {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class WithPasses final : public ForwardingBackend {
 public:
  explicit WithPasses(std::vector<MachinePass> passes)
      : ForwardingBackend(TestBackend()), passes_(std::move(passes)) {}
  std::vector<MachinePass> passes() const override { return passes_; }

 private:
  std::vector<MachinePass> passes_;
};

absl::Status DoNothing(MachineEditor& /*editor*/) { return absl::OkStatus(); }

// The assembly of `return a * b`, or else the error.
std::string Compiled(std::vector<MachinePass> passes) {
  const WithPasses backend(std::move(passes));
  Compiler compiler(backend, {.verify = true});
  Builder& builder = compiler.BeginFunction(compiler.module().LibraryFunction("f"),
                                            {.parameters = {{i16}, {i16}}, .results = {{i16}}});
  builder.Return({builder.Mul(builder.Argument(0), builder.Argument(1))});
  const absl::Status status = compiler.EndFunction();
  return status.ok() ? compiler.Finish().value() : std::string(status.message());
}

// A pass that calls `edit` at each product.
template <typename Edit>
MachinePass AtProducts(const std::string& after, Edit edit) {
  return {.name = "own", .after = after, .run = [edit](MachineEditor& editor) {
            editor.ForEachInstr([&] {
              if (editor.opcode() == MUL) edit(editor);
            });
            return absl::OkStatus();
          }};
}

TEST(OwnPassTest, GoesBesideAPassOrAStageOrWhereAMissingOneWouldBe) {
  const WithPasses backend({{.name = "a", .after = "sched", .run = DoNothing},
                            {.name = "b", .after = "hoist", .run = DoNothing},
                            {.name = "c", .before = "regalloc", .run = DoNothing},
                            {.name = "d", .after = "predicate", .run = DoNothing},
                            {.name = "e", .after = "predicate", .run = DoNothing}});
  const Compiler compiler(backend);
  std::string names;
  for (const PassInfo& pass : compiler.passes()) names += pass.name + " ";
  EXPECT_THAT(names, HasSubstr("hoist b a slots c regalloc"));
  EXPECT_THAT(names, HasSubstr("prologue d e share-tails"));
}

TEST(OwnPassTest, BadPlacesAreErrors) {
  EXPECT_THAT(Compiled({{.name = "x", .after = "fold", .run = DoNothing}}),
              HasSubstr("'fold', which is no pass or stage"));
  EXPECT_THAT(Compiled({{.name = "x", .after = "isel", .run = DoNothing}}),
              HasSubstr("must run after list-sched"));
  EXPECT_THAT(Compiled({{.name = "x", .after = "emit", .run = DoNothing}}),
              HasSubstr("before emit"));
  EXPECT_THAT(Compiled({{.name = "x", .run = DoNothing}}), HasSubstr("exactly one of"));
  EXPECT_THAT(Compiled({{.name = "hoist", .after = "slots", .run = DoNothing}}),
              HasSubstr("no other pass or stage has"));
}

TEST(OwnPassTest, IsVerified) {
  const auto erase = [](MachineEditor& editor) { editor.Erase(); };
  EXPECT_THAT(Compiled({AtProducts("hoist", erase)}), HasSubstr("after own: "));
}

TEST(OwnPassTest, AnEditThatCannotBeMadeIsAnError) {
  const auto insert = [](MachineEditor& editor) { editor.InsertBefore(MOVrr); };
  EXPECT_THAT(
      Compiled({AtProducts("regalloc", insert)}),
      ::testing::ContainsRegex("in the pass own: at `.*MUL.*`: MOVrr takes 2 operands, not 0"));
}

TEST(OwnPassTest, AnOperandOfAnotherKindIsAnError) {
  const auto insert = [](MachineEditor& editor) {
    editor.InsertAfter(MOVi, {Operand::Use(R1), Operand::Use(R0)});
  };
  EXPECT_THAT(Compiled({AtProducts("regalloc", insert)}),
              HasSubstr("operand 2 of MOVi is of another kind"));
}

TEST(OwnPassTest, EditingOutsideTheWalkIsAnError) {
  const auto outside = [](MachineEditor& editor) {
    editor.Replace(editor.opcode(), editor.operands());
    return absl::OkStatus();
  };
  EXPECT_THAT(Compiled({{.name = "own", .after = "regalloc", .run = outside}}),
              HasSubstr("Replace works only within ForEachInstr"));
}

TEST(OwnPassTest, ANewInstructionKeepsItsEarlyClobber) {
  const auto subtract = [](MachineEditor& editor) { editor.Replace(DIFF, editor.operands()); };
  EXPECT_THAT(Compiled({AtProducts("sched", subtract)}), HasSubstr("diff r0, r1, r2"));
}

TEST(OwnPassTest, KnowsWhichRegistersAreLive) {
  std::vector<bool> live;
  const auto ask = [&](MachineEditor& editor) {
    live = {editor.IsLiveAfter(R0), editor.IsLiveAfter(R1)};
  };
  EXPECT_THAT(Compiled({AtProducts("regalloc", ask)}), HasSubstr("mul"));
  EXPECT_THAT(live, ElementsAre(true, false));
}

TEST(OwnPassTest, EditsVirtualRegistersUnderTheFixture) {
  // a * b becomes a * (b + 1) + 5.
  const auto edit = [](MachineEditor& editor) {
    const OperandList old = editor.operands();
    EXPECT_EQ(editor.CountUses(old[0].vreg()), 1);
    const Operand more = Operand::Use(editor.function().AddVReg(GR));
    const Operand product = Operand::Use(editor.function().AddVReg(GR));
    editor.InsertBefore(ADDri, {more, Operand().AsDef(), old[2], Operand::Immediate(1)});
    editor.Replace(MUL, {product, old[1], more});
    editor.InsertAfter(ADDri, {old[0], Operand().AsDef(), product, Operand::Immediate(5)});
  };
  const WithPasses backend({AtProducts("sched", edit)});
  Stages stages({.backend = &backend});
  Builder& builder = stages.builder;
  ASSERT_EQ(stages.Return(builder.Mul(builder.Argument(0), builder.Argument(1))), absl::OkStatus());
  ASSERT_EQ(stages.Select(), absl::OkStatus());
  ASSERT_EQ(stages.RunPass("own"), absl::OkStatus());
  ASSERT_EQ(stages.Allocate(), absl::OkStatus());
  Environment environment;
  EXPECT_EQ(Simulate(stages.function, {6, 6}, environment).value(), 47);
}

}  // namespace
}  // namespace chaindag::test_machine
