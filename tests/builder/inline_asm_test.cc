// Where Builder::Asm puts each operand. The interpreter is told what the statement's text does.

#include "chaindag/testing/fixture.h"
#include "gmock/gmock.h"

namespace chaindag::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Operand = AsmStatement::Operand;

class AsmTest : public DagTest {
 protected:
  static Operand Output(const std::string& constraint) {
    return {.constraints = {constraint}, .is_output = true, .type = i16};
  }
  static Operand Input(const std::string& constraint, Value value) {
    return {.constraints = {constraint}, .type = value.type(), .value = value};
  }
  // Runs a statement that stands for `meaning` and has one output, with a = 50 and b = 8.
  Bits Run(std::vector<Operand> operands, const Interpreter::Callback& meaning) {
    interpreter.Define("op", meaning);
    EXPECT_EQ(Return(builder.Asm({.text = "op", .operands = std::move(operands)})[0]),
              absl::OkStatus());
    EXPECT_EQ(Select(), absl::OkStatus());
    EXPECT_EQ(Allocate(), absl::OkStatus());
    return Interpret({50, 8}).value().at(0);
  }
  const InlineAsm::Operand& Placed(size_t index) const {
    return dag.asm_blocks.at(0).operands.at(index);
  }
  std::string Complaint(AsmStatement statement) {
    builder.Asm(statement);
    return std::string(builder.status().message());
  }

  const Value a = builder.Argument(0);
  const Value b = builder.Argument(1);
};

BitsList Difference(const BitsList& in) { return {in[0].AsSigned() - in[1].AsSigned()}; }

TEST_F(AsmTest, TiedInputSharesItsOutputsRegister) {
  EXPECT_EQ(Run({Output("r"), Input("0", a), Input("r", b)}, Difference), Bits(42));
  EXPECT_EQ(Placed(1).tied_to, 0);
}

TEST_F(AsmTest, NamedRegistersAreCopiedToAndFrom) {
  EXPECT_EQ(Run({Output("{r2}"), Input("{r5}", a), Input("{r0}", b)}, Difference), Bits(42));
  EXPECT_EQ(Placed(1).reg, LoweringHooks().RegisterNamed(target, "r5"));
}

TEST_F(AsmTest, ConstantIsAnImmediateWhereThatIsAllowed) {
  Operand either = Input("r", builder.Constant(i16, 7));
  either.constraints.emplace_back("i");
  EXPECT_EQ(Run({Output("r"), Input("r", a), either}, Difference), Bits(43));
  EXPECT_EQ(Placed(2).kind, InlineAsm::Operand::Kind::kImmediate);
}

TEST_F(AsmTest, ValuesForMemoryOperandsGoThroughSlots) {
  const auto increment = [&](const BitsList& addresses) {
    interpreter.Write(addresses[0].AsUnsigned(), 2,
                      interpreter.Read(addresses[1].AsUnsigned(), 2).AsUnsigned() + 1);
    return BitsList();
  };
  EXPECT_EQ(Run({Output("m"), Input("m", a)}, increment), Bits(51));
}

TEST_F(AsmTest, BarrierStaysBetweenAccessesInAnyOrderOfRunning) {
  const Value x = Global("x");
  builder.Store(a, x);
  builder.Asm(AsmStatement::Barrier("clear"));
  ASSERT_EQ(Return(builder.Load(i16, x)), absl::OkStatus());
  interpreter.Define("clear", [&](const BitsList&) {
    interpreter.Write(interpreter.AddressOf("x"), 2, 0);
    return BitsList();
  });
  for (uint64_t seed = 0; seed < 8; ++seed)
    EXPECT_THAT(Interpret({50}, {.random_seed = seed}).value(), ElementsAre(0));
}

TEST_F(AsmTest, VariableIsNoImmediate) {
  EXPECT_THAT(Complaint({.operands = {Input("i", a)}}), HasSubstr("cannot meet its constraint"));
}

TEST_F(AsmTest, InputIsTiedOnlyToAnOutput) {
  EXPECT_THAT(Complaint({.operands = {Input("r", a), Input("0", b)}}), HasSubstr("no output"));
}

TEST_F(AsmTest, UnknownClobberIsNamed) {
  EXPECT_THAT(Complaint({.clobbers = {"r99"}}), HasSubstr("unknown register, r99"));
}

}  // namespace
}  // namespace chaindag::testing
