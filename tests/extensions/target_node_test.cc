// Nodes, intrinsics, transforms and expansions that a description declares.

#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "chaindag/codegen/compiler.h"
#include "chaindag/codegen/extra_patterns.h"
#include "chaindag/dag/print.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "simulator.h"
#include "test_machine.h"

namespace chaindag::test_machine {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr absl::string_view kNodes = R"(
  def mac : TargetIntrinsic<"multiply_add", [i16], [i16, i16, i16]> { let Commutes = 1; }
  def : Pat<(mac GR:$a, GR:$b, GR:$sum), (ADDrr (MUL $a, $b), $sum)>;
  def : Pat<(mac GR:$a, (load addr:$m), GR:$sum), (ADDrr (MULrm $a, $m), $sum)>;

  def product : TargetNode<[i16, i16], [i16, i16]>;
  def : Pat<(product GR:$a, GR:$b), (EXTRACT_SUBREG (UMULL $a, $b), lo, hi)>;

  def sum : TargetNode<[i16], [i16, i16]> { let GivesFlags = 1; }
  def : Pat<(sum GR:$a, GR:$b), (ADDrr $a, $b)>;
  def sum_with_carry : TargetNode<[i16], [i16, i16]> { let TakesFlags = 1; }
  def : Pat<(sum_with_carry GR:$a, GR:$b, FLAGS), (ADCrr $a, $b)>;

  def pop : TargetNode<[i16], []> { let HasSideEffects = 1; }
  def POP : Instr<(outs GR:$dst), (ins), "pop $dst", [(pop)]>;
  def SUBPOP : Instr<(outs GR:$dst), (ins GR:$a), "subpop $a, $dst", [(sub GR:$a, (pop))]>;
  let ReadsMemory = 0, WritesMemory = 0 in
  def push : TargetNode<[], [i16]> { let HasSideEffects = 1; }
  def PUSH : Instr<(outs), (ins GR:$a), "push $a", [(push GR:$a)]>;
  def peek : TargetNode<[i16], [i16]> { let ReadsMemory = 1; }
  def PEEK : Instr<(outs GR:$dst), (ins GR:$a), "peek $a, $dst", [(peek GR:$a)]>;

  def unmatched : TargetNode<[i16], [i16]>;)";

const Backend& Extended() {
  static const std::unique_ptr<Backend> backend = AddPatterns(TestBackend(), kNodes).value();
  return *backend;
}

TargetNodeId Id(absl::string_view name) { return Extended().target().FindNode(name).value(); }

class TargetNodeTest : public ::testing::Test, public Stages {
 protected:
  TargetNodeTest() : Stages({.backend = &Extended()}) {}

  Values Make(absl::string_view name, absl::Span<const Value> operands = {}) {
    return builder.TargetNode(Id(name), operands);
  }
  bool Follows(const NodeName& later, const NodeName& earlier) const {
    return dag.Reaches(dag.node(Find(earlier)).first_result, dag.node(Find(later)).first_result);
  }
  Word Computed(Value result, const Arguments& arguments) {
    EXPECT_EQ(Return(result), absl::OkStatus());
    EXPECT_EQ(Select(), absl::OkStatus());
    EXPECT_EQ(Allocate(), absl::OkStatus());
    return Simulate(function, arguments, environment).value();
  }

  const Value a = builder.Argument(0);
  const Value b = builder.Argument(1);
  const Value c = builder.Argument(2);
  Environment environment;
};

TEST_F(TargetNodeTest, PureNodesAreValueNumberedAndDroppedIfUnused) {
  EXPECT_EQ(Make("mac", {a, b, c}), builder.Intrinsic("multiply_add", {a, b, c}));
  EXPECT_NE(Make("mac", {a, b, c}), Make("mac", {a, b, a}));
  Computed(a, {});
  EXPECT_THAT(Instructions(), ElementsAre("RET"));
}

TEST_F(TargetNodeTest, CommutedFormFoldsALoad) {
  environment.memory[8] = 6;
  EXPECT_EQ(Computed(Make("mac", {builder.Load(i16, a), b, c})[0], {8, 7, 1}), 43);
  EXPECT_THAT(Instructions(), Contains("MULrm"));
}

TEST_F(TargetNodeTest, GivesSeveralResults) {
  const Values halves = Make("product", {a, b});
  EXPECT_EQ(Computed(builder.Sub(halves[1], halves[0]), {0x8001, 6}), 0xfffd);
}

TEST_F(TargetNodeTest, PassesFlagsToAnotherNodeAndToATest) {
  const Values low = Make("sum", {a, b});
  const Value carried = builder.TestFlags(Cond::kCarry, low[1]);
  const Value high = Make("sum_with_carry", {c, c, low[1]})[0];
  EXPECT_EQ(Computed(builder.Select(carried, high, low[0]), {0xffff, 2, 10}), 21);
}

TEST_F(TargetNodeTest, FlagsMayNotLeaveTheirBlock) {
  const Value flags = Make("sum", {a, b})[1];
  const BlockId next = builder.AddBlock();
  builder.Branch(next);
  builder.BeginBlock(next);
  Make("sum_with_carry", {c, c, flags});
  EXPECT_THAT(builder.status().message(), HasSubstr("flags from another block"));
}

TEST_F(TargetNodeTest, EachNodeWithSideEffectsHappensInOrder) {
  const Value first = Make("pop")[0];
  Make("pop");
  Make("push", {first});
  ASSERT_EQ(Return(builder.Sub(a, Make("pop")[0])), absl::OkStatus());
  ASSERT_EQ(Select({.random_seed = 1}), absl::OkStatus());
  EXPECT_THAT(Instructions(), ElementsAre("POP", "POP", "PUSH", "SUBPOP", "RET"));
}

TEST_F(TargetNodeTest, FoldingKeepsTheOrderOfSideEffects) {
  const Value first = Make("pop")[0];
  ASSERT_EQ(Return(builder.Sub(Make("pop")[0], first)), absl::OkStatus());
  ASSERT_EQ(Select(), absl::OkStatus());
  EXPECT_THAT(Instructions(), Not(Contains("SUBPOP")));
}

TEST_F(TargetNodeTest, ChainsFollowWhatItDoesToMemory) {
  const NodeId store = Store(a, Global("x"));
  Make("push", {a});
  EXPECT_FALSE(Follows(Last(Opcode::kTarget), store));
  const Value peeked = Make("peek", {b})[0];
  EXPECT_TRUE(Follows(peeked, store));
  EXPECT_FALSE(Follows(builder.Load(i16, c), peeked));
  EXPECT_TRUE(Follows(Make("pop")[0], peeked));
}

TEST_F(TargetNodeTest, PrintsParsesAndRunsInTheInterpreter) {
  ASSERT_EQ(Parse(R"(
    bb.0:
      first: i16 = Target<pop> t0
      sum: i16 = Target<mac> first, first, 1
      pushed = Target<push> first:1, sum
      result = CopyToReg<$R0> sum
      ret pushed, result)"),
            absl::OkStatus());
  const std::string text = PrintDag(dag, target.names());
  ASSERT_EQ(Parse(text), absl::OkStatus());
  EXPECT_EQ(PrintDag(dag, target.names()), text);

  interpreter.Define("pop", [](const BitsList&) { return BitsList{7}; });
  interpreter.Define("push", [](const BitsList&) { return BitsList{}; });
  interpreter.Define("mac", [](const BitsList& in) {
    return BitsList{in[0].AsUnsigned() * in[1].AsUnsigned() + in[2].AsUnsigned()};
  });
  EXPECT_THAT(Interpret().value(), ElementsAre(50));
  EXPECT_THAT(Trace(), ElementsAre("call pop", "call push"));
}

TEST_F(TargetNodeTest, TextMustAgreeWithTheDeclaration) {
  EXPECT_THAT(Parse("bb.0:\n x: i16 = Target<mac> 1, 2\n ret t0").message(), HasSubstr("declared"));
  EXPECT_THAT(Parse("bb.0:\n x: i16 = Target<pop>\n ret t0").message(), HasSubstr("needs a chain"));
  EXPECT_THAT(Parse("bb.0:\n x: i16 = Target<other> 1\n ret t0").message(),
              HasSubstr("no node 'other'"));
}

TEST_F(TargetNodeTest, WrongOperandsAreNamed) {
  Make("mac", {a, builder.Constant(i8, 1)});
  EXPECT_EQ(builder.status().message(), "multiply_add takes (i16, i16, i16), not (i16, i8)");
}

TEST_F(TargetNodeTest, MissingPatternNamesTheNode) {
  ASSERT_EQ(Return(Make("unmatched", {a})[0]), absl::OkStatus());
  EXPECT_THAT(Select().message(), HasSubstr("no pattern has unmatched at its root"));
}

// The assembly of a function of two arguments that returns what `body` gives, or else the error.
template <typename Body>
std::string Compiled(const Backend& backend, CompileOptions options, Body body) {
  options.verify = true;
  Compiler compiler(backend, std::move(options));
  Builder& builder = compiler.BeginFunction(compiler.module().LibraryFunction("f"),
                                            {.parameters = {{i16}, {i16}}, .results = {{i16}}});
  builder.Return({body(builder)});
  const absl::Status status = compiler.EndFunction();
  return status.ok() ? compiler.Finish().value() : std::string(status.message());
}

TEST(TargetNodeOrderTest, OrderCheckerSeesTheNodes) {
  const auto swap_pops = [](Stage stage, MachineFunction& function) {
    std::vector<InstrId>& instrs = function.block(BlockId(0)).instrs;
    if (stage == Stage::kSchedule) std::swap(instrs[0], instrs[1]);
  };
  const auto body = [](Builder& builder) {
    const Value first = builder.TargetNode(Id("pop"), {})[0];
    return builder.Xor(first, builder.TargetNode(Id("pop"), {})[0]);
  };
  EXPECT_THAT(Compiled(Extended(), {}, body), HasSubstr("pop r"));
  EXPECT_THAT(Compiled(Extended(), {.after_stage = swap_pops}, body), HasSubstr("the node pop"));
}

TEST(ExpansionTest, StepsTakePartsOfOperandsAndAnOutputKeepsClearOfLaterInputs) {
  const std::unique_ptr<Backend> backend = AddPatterns(TestBackend(), R"(
    def odd : TargetNode<[i16], [i16, i16]>;
    def ODD : Instr<(outs GR:$d), (ins GR:$a, imm:$c), "", [(odd GR:$a, imm:$c)]> {
      let Expansion = [(MOVi $d, (ConstantBits<8, 8, 1> $c)), (XORrr $d, $d, $a),
                       (SHLri $d, $d, (WithOffset<512> $c)), (CMPri $d, 0)];
    })")
                                               .value();
  const auto body = [](Builder& builder) {
    const TargetNodeId odd = builder.target().FindNode("odd").value();
    return builder.TargetNode(odd, {builder.Argument(0), builder.Constant(i16, 0xfe03)})[0];
  };
  const InstrDesc& desc = backend->target().tables().instructions.back();
  EXPECT_TRUE(desc.operands[0].early_clobber);
  EXPECT_EQ(desc.defs, backend->target().units(FLAGS));
  EXPECT_THAT(
      Compiled(*backend, {}, body),
      ::testing::ContainsRegex("mov #-2, r.\n\txor r., r., r.\n\tshls r., 3, r.\n\tcmp r., #0"));
}

std::string MistakeIn(absl::string_view text) {
  return std::string(AddPatterns(TestBackend(), text).status().message());
}

TEST(DeclarationTest, MistakesAreErrorsAtTheirLine) {
  EXPECT_THAT(MistakeIn("def n : TargetNode<[i32], []>;"),
              HasSubstr(":1: n: no register class holds i32"));
  EXPECT_THAT(MistakeIn("def n : TargetNode<[], [i16]>;"), HasSubstr("no result and no effect"));
  EXPECT_THAT(MistakeIn("def n : TargetNode<[i16], [i16]> { let Commutes = 1; }"),
              HasSubstr("two first operands"));
  EXPECT_THAT(MistakeIn(R"(foreach i = [0, 1] in def n#i : TargetIntrinsic<"n", [i16], []>;)"),
              HasSubstr("already called n"));
  EXPECT_THAT(
      MistakeIn("def n : TargetNode<[i16], [i16]>; def : Pat<(n GR:$a, GR:$b), (MOVrr $a)>;"),
      HasSubstr("n takes 1 operands, not 2"));
  EXPECT_THAT(MistakeIn("def : Pat<(abs GR:$a), (MOVrr (negated $a))>;"),
              HasSubstr("transform of this kind of operand"));
}

TEST(DeclarationTest, PatternsMustSuitTheNodesEffectsAndResults) {
  EXPECT_THAT(MistakeIn(R"(def n : TargetNode<[i16], [i16]> { let ReadsMemory = 1; }
                           def : Pat<(n GR:$a), (SXTB (MIX $a))>;)"),
              HasSubstr("n has effects, so it must become one instruction"));
  EXPECT_THAT(MistakeIn(R"(def n : TargetNode<[i16, i16], []>;
                           def X : Instr<(outs GR:$d, PAIR:$e), (ins), "x", [(n)]>;)"),
              HasSubstr("output 2 of X does not hold i16"));
}

TEST(ExpansionTest, InheritsAStepsEarlyClobber) {
  const std::unique_ptr<Backend> backend = AddPatterns(TestBackend(), R"(
    def X : Instr<(outs GR:$d), (ins GR:$a), ""> { let Expansion = [(DIFF $d, $a, $a)]; })")
                                               .value();
  EXPECT_TRUE(backend->target().tables().instructions.back().operands[0].early_clobber);
}

TEST(DeclarationTest, DelaySlotsNeedANop) {
  EXPECT_THAT(MistakeIn(R"(let DelaySlots = 1 in def X : Instr<(outs), (ins), "x">;)"),
              HasSubstr("needs a DelaySlotNop"));
}

TEST(DeclarationTest, MistakesInAnExpansionAreErrors) {
  const auto with = [](absl::string_view steps) {
    return MistakeIn(absl::StrCat(
        R"(def X : Instr<(outs GR:$d), (ins GR:$a), ""> { let Expansion = [)", steps, "]; }"));
  };
  EXPECT_EQ(with("(MOVrr $d, $a)"), "");
  EXPECT_THAT(with("(MOVrr $d)"), HasSubstr("MOVrr takes 2 outputs and inputs, not 1"));
  EXPECT_THAT(with("(MOVi $d, $a)"), HasSubstr("operand 2 of MOVi is of another kind"));
  EXPECT_THAT(with("(MOVrr $d, $b)"), HasSubstr("no operand $b"));
  EXPECT_THAT(with("(MOVi $a, 0)"), HasSubstr("writes the input $a"));
  EXPECT_THAT(with("(CMPri $a, 0)"), HasSubstr("never writes $d"));
  EXPECT_THAT(with("(MOVrr $d, (EXTRACT_SUBREG $a, lo))"), HasSubstr("R0 has no sub-register lo"));
  EXPECT_THAT(with("(MOVrr $d, $a), (CALLr $d)"), HasSubstr("needs IsCall"));
  EXPECT_THAT(with("(CALLr $a), (MOVrr $d, R0)"), HasSubstr("must be the last step"));
  EXPECT_THAT(with("(MOVi R1, 1), (MUL $d, R1, $a)"), HasSubstr("a register that $a may be in"));
  EXPECT_THAT(with("(ADDrr $d, $a, $a)"), HasSubstr("ties an input to its output"));
  EXPECT_THAT(with("(MUL $d, $d, $a)"), HasSubstr("reads $d before it writes it"));
  EXPECT_THAT(MistakeIn(R"(def X : Instr<(outs GR:$d), (ins GR:$a, imm:$c), ""> {
                             let Constraints = "$a = $d";
                             let Expansion = [(MOVi $d, $c), (ADDrr $d, $d, $a)]; })"),
              HasSubstr("reads $a after it writes $d"));
  EXPECT_THAT(MistakeIn(R"(def X : Instr<(outs GR:$d), (ins imm:$c), ""> {
                             let Expansion = [(MOVi $d, (set_bits $c))]; })"),
              HasSubstr("only in a Pat"));
  EXPECT_THAT(with("(UMULL $d, $a, $a)"), HasSubstr("UMULL cannot take every register"));
  EXPECT_THAT(with("(X $d, $a)"), HasSubstr("only real instructions"));
}

}  // namespace
}  // namespace chaindag::test_machine
