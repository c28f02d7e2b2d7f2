// A machine with a second convention, written with nothing but the public hook.

#include "chaindag/builder/convention.h"

#include <memory>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "test_machine.h"

namespace chaindag::test_machine {
namespace {

using enum Opcode;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// The rule of the hard-float AAPCS, for words and the pairs that overlap them: a word fills the gap
// that a pair has left, but only until something has gone to the stack.
class BackFilling : public Convention {
 public:
  void AssignArguments(absl::Span<const Parameter> arguments, CallAssignment& out) const override {
    static constexpr PhysReg kWords[] = {R0, R1, R2, R3};
    static constexpr PhysReg kPairs[] = {P0, P1};
    for (const Parameter& argument : arguments) {
      out.Begin(ValuePiece::Of(argument.type));
      if (argument.type == i16) {
        out.AddRegisterOrStack(i16, kWords, 2, 2);
      } else if (argument.type != i32) {
        out.Refuse(argument.type.name());
      } else if (const PhysReg pair = out.Take(kPairs); pair != PhysReg::kNone) {
        out.Add({i16, out.target().SubRegister(pair, lo)});
        out.Add({i16, out.target().SubRegister(pair, hi)});
      } else {
        out.Close(kWords);
        out.AddRegisterOrStack(i16, {}, 2, 4);
        out.AddRegisterOrStack(i16, {}, 2, 2);
      }
    }
  }
};

// It makes the mistake that the signature names as its convention.
class Mistaken : public Convention {
 public:
  void AssignArguments(absl::Span<const Parameter> arguments, CallAssignment& out) const override {
    const absl::string_view mistake = out.signature().convention;
    for (size_t i = 0; i < arguments.size() && mistake != "forgetful"; ++i) {
      if (mistake != "no piece") out.Begin(ValuePiece::Of(i16));
      out.Add({i16, mistake == "no place" ? PhysReg::kNone : R0});
    }
  }
};

// Variadic and library calls keep to the base convention, as they do on ARM.
class TwoConventions : public LoweringHooks {
 public:
  const Convention& ConventionFor(const Signature& signature) const override {
    if (!signature.convention.empty()) return mistaken_;
    const bool is_base = signature.is_vararg || !signature.library_function.empty();
    return is_base ? LoweringHooks::ConventionFor(signature) : back_filling_;
  }

 private:
  BackFilling back_filling_;
  Mistaken mistaken_;
};

class ConventionTest : public ::testing::Test {
 protected:
  void Begin(const Signature& signature = {}) {
    builder.BeginFunction(module.LibraryFunction("f"), signature);
  }
  void Call(const Signature& signature) {
    Values arguments;
    for (const Parameter& parameter : signature.parameters)
      arguments.push_back(builder.Constant(parameter.type, 1));
    builder.Call(module.LibraryFunction("callee"), signature, arguments);
  }
  // The registers of the nodes with this opcode, in the order of their making.
  std::vector<PhysReg> RegistersOf(Opcode opcode) const {
    std::vector<PhysReg> registers;
    for (const NodeId id : IdRange<NodeId>(0, builder.dag().num_nodes())) {
      const Node& node = builder.dag().node(id);
      if (node.opcode == opcode) registers.push_back(node.reg());
    }
    return registers;
  }

  TwoConventions hooks;
  Module module;
  std::unique_ptr<ChainPolicy> policy = MakeChainPolicy(ChainKind::kAlias);
  Builder builder{TestTarget(), hooks, module, *policy};
};

TEST_F(ConventionTest, CalleeFindsAWordInTheGapBeforeAPair) {
  Begin({.parameters = {{i16}, {i32}, {i16}}});
  EXPECT_THAT(RegistersOf(kCopyFromReg), ElementsAre(R0, R2, R3, R1));
}

TEST_F(ConventionTest, CallerPutsAWordInTheGapBeforeAPair) {
  Begin();
  Call({.parameters = {{i16}, {i32}, {i16}}});
  EXPECT_THAT(RegistersOf(kCopyToReg), ElementsAre(R0, R2, R3, R1));
}

TEST_F(ConventionTest, GapStaysEmptyOnceTheStackIsInUse) {
  Begin();
  Call({.parameters = {{i16}, {i32}, {i32}, {i16}}});
  EXPECT_THAT(RegistersOf(kCopyToReg), ElementsAre(R0, R2, R3));
  EXPECT_EQ(builder.dag().frame.outgoing_size, 6);
}

TEST_F(ConventionTest, VariadicCallTakesTheBaseConvention) {
  Begin();
  Call({.parameters = {{i16}, {i32}, {i16}}, .is_vararg = true});
  EXPECT_THAT(RegistersOf(kCopyToReg), ElementsAre(R0, R1, R2, R3));
}

// The other convention would refuse these floats.
TEST_F(ConventionTest, LibraryCallTakesTheBaseConvention) {
  Begin({.parameters = {{i32}}});
  const Value real = builder.Convert(kBitcast, builder.Argument(0), f32);
  builder.MathCall("pow", f32, {real, real});
  EXPECT_EQ(builder.status(), absl::OkStatus());
  EXPECT_THAT(RegistersOf(kCopyToReg), ElementsAre(R0, R1, R2, R3));
}

TEST_F(ConventionTest, MoreRegistersThanACallHasOperandsAreRefused) {
  Signature signature = {.convention = "all in registers"};
  signature.parameters.assign(201, {i16});
  Begin(signature);
  EXPECT_THAT(builder.status().message(), HasSubstr("in over 200 registers"));
}

TEST_F(ConventionTest, RefusalNamesTheType) {
  Begin({.parameters = {{f64}}});
  EXPECT_THAT(builder.status().message(), HasSubstr("passing f64 is not supported"));
}

TEST_F(ConventionTest, ArgumentWithoutALocationIsAnError) {
  Begin({.parameters = {{i16}}, .convention = "forgetful"});
  EXPECT_THAT(builder.status().message(), HasSubstr("must give one location to each part"));
}

TEST_F(ConventionTest, UnsoundLocationsAreErrors) {
  Begin({.parameters = {{i16}}, .convention = "no piece"});
  EXPECT_THAT(builder.status().message(), HasSubstr("must call Begin"));
  Begin({.parameters = {{i16}}, .convention = "no place"});
  EXPECT_THAT(builder.status().message(), HasSubstr("no place from TakeStack"));
  Begin({.parameters = {{i16}, {i16}}, .convention = "same register"});
  EXPECT_THAT(builder.status().message(), HasSubstr("one register to two values"));
}

// The registers that the table gives these arguments, once `change` has altered it.
std::vector<PhysReg> ByTable(void (*change)(CallingConv&), const Signature& signature) {
  TargetTables tables = TestTarget().tables();
  change(tables.convention);
  const Target target(tables);
  CallAssignment assignment(target, signature);
  Convention().AssignArguments(signature.parameters, assignment);
  std::vector<PhysReg> registers;
  for (const Location& location : assignment.locations()) registers.push_back(location.reg);
  return registers;
}

constexpr PhysReg kStack = PhysReg::kNone;

TEST(TableConventionTest, AlignedPairSkipsARegisterForGood) {
  const auto align = [](CallingConv& table) { table.aligns_pairs = true; };
  EXPECT_THAT(ByTable(align, {.parameters = {{i16}, {i32}, {i16}}}),
              ElementsAre(R0, R2, R3, kStack));
  EXPECT_THAT(ByTable(align, {.parameters = {{i32}, {i16}, {i32}, {i16}}}),
              ElementsAre(R0, R1, R2, kStack, kStack, kStack));
}

TEST(TableConventionTest, PromotedArgumentMayTakeTwoRegistersAndIsNeverDivided) {
  const auto promote = [](CallingConv& table) {
    static constexpr Type kTypes[] = {i16};
    static constexpr PhysReg kThree[] = {R0, R1, R2};
    static constexpr PassIn kLists[] = {{kTypes, kThree}};
    table.arguments = kLists;
    table.promote_to = i32;
  };
  EXPECT_THAT(ByTable(promote, {.parameters = {{i8}, {i16}}}), ElementsAre(R0, R1, kStack, kStack));
}

}  // namespace
}  // namespace chaindag::test_machine
