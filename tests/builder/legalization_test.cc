// What the builder makes of operations: simplified, legalised for 16 bits, or refused.

#include <string>
#include <vector>

#include "chaindag/dag/print.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "simulator.h"
#include "stages.h"

namespace chaindag::test_machine {
namespace {

using enum Opcode;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class BuilderTest : public ::testing::Test, public Stages {
 protected:
  ValueId Only(Value value) const { return builder.PartsOf(value)[0]; }
  std::vector<Opcode> OpcodesOf(Value value) const {
    std::vector<Opcode> opcodes;
    for (const ValueId part : builder.PartsOf(value)) opcodes.push_back(dag.Def(part).opcode);
    return opcodes;
  }
  Value Byte(Value word) { return builder.Convert(kTrunc, word, i8); }
  Value Wide(Value low, Value high) {
    return builder.Convert(kBitcast, builder.BuildVector({low, high}), i32);
  }
  Value HighHalf(Value wide) {
    return builder.Convert(kTrunc, builder.Binary(kSrl, wide, 16), i16);
  }

  // What the function computes, once it returns `result`.
  Word Computed(Value result, const Arguments& arguments) {
    EXPECT_EQ(Return(builder.Resize(kZext, result, i16)), absl::OkStatus());
    EXPECT_EQ(Select(), absl::OkStatus());
    const absl::StatusOr<Word> word = Simulate(function, arguments, environment);
    EXPECT_EQ(word.status(), absl::OkStatus());
    return word.value_or(0);
  }
  std::string Complaint() { return std::string(Return(a).message()); }

  const Value a = builder.Argument(0);
  const Value b = builder.Argument(1);
  const Value c = builder.Argument(2);
  const Value d = builder.Argument(3);
  Environment environment;
};

using SimplificationTest = BuilderTest;
using LegalizationTest = BuilderTest;
using MisuseTest = BuilderTest;

TEST_F(SimplificationTest, ConstantsFoldAtTheirWidth) {
  const Value sum = builder.Binary(kAdd, builder.Constant(i16, 0x7fff), 1);
  EXPECT_EQ(dag.AsConstant(Only(sum)), -0x8000);
}

TEST_F(SimplificationTest, IdentitiesMakeNoNode) {
  EXPECT_EQ(Only(builder.Binary(kAdd, a, 0)), Only(a));
  EXPECT_EQ(Only(builder.Binary(kMul, a, 1)), Only(a));
  EXPECT_EQ(Only(builder.Binary(kAnd, a, -1)), Only(a));
}

TEST_F(SimplificationTest, EqualOperationsAreOneNode) {
  EXPECT_EQ(Only(builder.Sub(a, b)), Only(builder.Sub(a, b)));
}

TEST_F(SimplificationTest, VolatileLoadsOfOneAddressStayApart) {
  EXPECT_NE(Only(builder.Load(i16, a, Volatile())), Only(builder.Load(i16, a, Volatile())));
}

TEST_F(SimplificationTest, MultiplicationByPowerOfTwoIsShift) {
  EXPECT_THAT(OpcodesOf(builder.Binary(kMul, a, 8)), ElementsAre(kShl));
}

TEST_F(SimplificationTest, FactorThatAnAddressModeCouldTakeStaysAProduct) {
  const int64_t scale = builder.target().max_scale();
  EXPECT_THAT(OpcodesOf(builder.Binary(kMul, a, scale + 1)), ElementsAre(kMul));
  EXPECT_THAT(OpcodesOf(builder.Binary(kMul, a, 2 * scale + 1)), ElementsAre(kAdd));
}

TEST_F(SimplificationTest, DivisionByConstantIsMultiplication) {
  EXPECT_EQ(Computed(builder.Binary(kUDiv, a, 7), {65535}), 65535 / 7);
  EXPECT_THAT(Instructions(), Contains("UMULL"));
}

TEST_F(LegalizationTest, PromotedSumWrapsAtItsOwnWidth) {
  EXPECT_EQ(Computed(builder.Add(Byte(a), Byte(b)), {0x12f0, 0x3420}), 0x10);
}

TEST_F(LegalizationTest, PromotedShiftBringsInItsOwnSign) {
  EXPECT_EQ(Computed(builder.Binary(kSra, Byte(a), 4), {0x1280}), 0xf8);
}

TEST_F(LegalizationTest, PromotedCompareIgnoresHighBits) {
  EXPECT_EQ(Computed(builder.Compare(Cond::kUlt, Byte(a), Byte(b)), {0xff01, 0x0002}), 1);
}

TEST_F(LegalizationTest, ExpandedSumCarries) {
  const Value sum = builder.Add(Wide(a, b), Wide(c, d));
  EXPECT_THAT(OpcodesOf(sum), ElementsAre(kAddC, kAddE));
  EXPECT_EQ(Computed(HighHalf(sum), {0xffff, 10, 1, 20}), 31);
}

TEST_F(LegalizationTest, ExpandedProductSumsItsPartialProducts) {
  EXPECT_EQ(
      Computed(HighHalf(builder.Mul(Wide(a, b), Wide(c, d))), {0x5678, 0x1234, 0xdef0, 0x9abc}),
      0x12345678U * 0x9abcdef0U >> 16);
}

TEST_F(LegalizationTest, ExpandedCompareReadsLowHalfAsUnsigned) {
  EXPECT_EQ(Computed(builder.Compare(Cond::kSlt, Wide(a, b), Wide(c, d)), {1, 5, 0x8000, 5}), 1);
}

TEST_F(LegalizationTest, ExpandedLoadHasHighHalfAtHigherAddress) {
  environment.memory = {{0x40, 1}, {0x42, 2}};
  EXPECT_EQ(Computed(HighHalf(builder.Load(i32, a)), {0x40}), 2);
}

TEST_F(LegalizationTest, MissingOperationIsBuiltFromOthers) {
  EXPECT_EQ(Computed(builder.Unary(kPopCount, a), {0xf0a1}), 7);
}

TEST_F(LegalizationTest, VectorIsScalarisedLaneByLane) {
  const Value difference = builder.Sub(builder.BuildVector({a, b}), builder.BuildVector({c, d}));
  EXPECT_THAT(builder.PartsOf(difference),
              ElementsAre(Only(builder.Sub(a, c)), Only(builder.Sub(b, d))));
}

TEST_F(LegalizationTest, SignedDivisionIsLibraryCall) {
  ASSERT_EQ(Return(builder.Binary(kSDiv, a, b)), absl::OkStatus());
  EXPECT_THAT(PrintDag(dag), HasSubstr("__divhi3"));
}

TEST_F(LegalizationTest, FloatSumIsLibraryCall) {
  const Value real = builder.Convert(kBitcast, Wide(a, b), f32);
  const Value sum = builder.Binary(kFAdd, real, real);
  ASSERT_EQ(Return(HighHalf(builder.Convert(kBitcast, sum, i32))), absl::OkStatus());
  EXPECT_THAT(PrintDag(dag), HasSubstr("__addsf3"));
}

TEST_F(LegalizationTest, WideAtomicLoadIsLibraryCallAndNotTwoLoads) {
  ASSERT_EQ(Return(HighHalf(builder.Load(i32, a, Atomic(Ordering::kAcquire)))), absl::OkStatus());
  EXPECT_THAT(PrintDag(dag), HasSubstr("__atomic_load_4"));
}

TEST_F(MisuseTest, OperandsOfTwoTypesAreRefused) {
  builder.Add(a, Byte(b));
  EXPECT_THAT(Complaint(), HasSubstr("Binary(add): b has type i8, expected i16"));
}

TEST_F(MisuseTest, AddressThatIsNoPointerIsRefused) {
  builder.Load(i16, Byte(a));
  EXPECT_THAT(Complaint(), HasSubstr("Load: address has type i8, expected i16"));
}

TEST_F(MisuseTest, ResultOfWrongTypeIsRefused) {
  EXPECT_THAT(Return(Byte(a)).ToString(),
              HasSubstr("Return: results[0] has type i8, expected i16"));
}

TEST_F(MisuseTest, OperationAfterTerminatorIsRefused) {
  builder.Return({a});
  builder.Store(a, b);
  EXPECT_THAT(Complaint(), HasSubstr("Store: no block is open"));
}

TEST_F(MisuseTest, BlockWithoutTerminatorIsRefused) {
  EXPECT_THAT(builder.EndFunction().ToString(), HasSubstr("no terminator"));
}

TEST_F(MisuseTest, BranchToBlockThatIsNeverBuiltIsRefused) {
  builder.Branch(builder.AddBlock());
  EXPECT_THAT(builder.EndFunction().ToString(), HasSubstr("block 1 was never built"));
}

TEST_F(MisuseTest, PhiWithoutInputIsRefused) {
  const BlockId next = builder.AddBlock();
  builder.Phi(next, i16);
  builder.Branch(next);
  builder.BeginBlock(next);
  EXPECT_THAT(Complaint(), HasSubstr("no input from block 0"));
}

TEST_F(MisuseTest, FeatureThatBackEndLacksIsNamed) {
  builder.GlobalAddress(module.Add({.name = "mine", .tls = Symbol::Tls::kDynamic}));
  EXPECT_THAT(Complaint(), HasSubstr("does not support thread-local variables"));
}

TEST_F(MisuseTest, CallsAfterFirstErrorAreHarmlessAndKeepIt) {
  const Value none = builder.Argument(9);
  builder.Store(builder.Add(none, builder.Load(i16, none)), none);
  builder.Select(builder.Compare(Cond::kEq, none, none), builder.Unary(kAbs, none), none);
  builder.Lane(builder.BuildVector({none, none}), 1);
  builder.Convert(kZext, builder.Not(none), i32);
  builder.AtomicUpdate(AtomicOp::kAdd, none, none, {});
  builder.CompareExchange(none, none, none, {});
  builder.MemCopy(none, none, none, {}, {});
  builder.AddIncoming(none, BlockId(), none);
  builder.Switch(Call(none), {}, BlockId());
  builder.Branch(none, BlockId(), BlockId(7));
  EXPECT_EQ(Complaint(), "Argument: index is 9, expected less than 4");
}

}  // namespace
}  // namespace chaindag::test_machine
