#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "stages.h"

namespace chaindag::test_machine {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class Folding : public Stages {
 protected:
  using Stages::Stages;

  // The instructions of the function, once it returns `result`.
  std::vector<std::string> Selected(Value result) {
    EXPECT_EQ(Return(result), absl::OkStatus());
    EXPECT_EQ(Select(), absl::OkStatus());
    return Instructions();
  }

  // The example that the project is named for: a plain load, a volatile one, and their sum.
  Value PlainPlusVolatile() {
    const Value plain = builder.Load(i16, p);
    return builder.Add(plain, builder.Load(i16, q, Volatile()));
  }

  const Value p = builder.Argument(0);
  const Value q = builder.Argument(1);
  const Value r = builder.Argument(2);
  const Value n = builder.Argument(3);
  const Value x = Global("x");
  const Value y = Global("y");
};

class FoldingTest : public ::testing::Test, public Folding {};

class PolicyFoldingTest : public ::testing::TestWithParam<ChainKind>, public Folding {
 protected:
  PolicyFoldingTest() : Folding({.chain = GetParam()}) {}
};
INSTANTIATE_TEST_SUITE_P(Policies, PolicyFoldingTest, ::testing::ValuesIn(kChainKinds),
                         [](const auto& info) { return NameOf(info.param); });

TEST_P(PolicyFoldingTest, PlainLoadFoldsPastVolatileLoadUnlessChainIsSerial) {
  if (GetParam() == ChainKind::kSerial) {
    EXPECT_THAT(Selected(PlainPlusVolatile()), ElementsAre("LD", "LD", "ADDrr", "RET"));
  } else {
    EXPECT_THAT(Selected(PlainPlusVolatile()), ElementsAre("LD", "ADDrm", "RET"));
  }
}

TEST_P(PolicyFoldingTest, VolatileAccessesKeepTheirOrderAroundFold) {
  builder.SetOperation(0);
  builder.Load(i16, x, Volatile());
  builder.SetOperation(1);
  const Value sum = PlainPlusVolatile();
  builder.SetOperation(2);
  builder.Load(i16, y, Volatile());
  ASSERT_EQ(Return(sum), absl::OkStatus());

  for (uint64_t seed = 0; seed < 16; ++seed) {
    ASSERT_EQ(Select({.random_seed = seed}), absl::OkStatus());
    std::vector<uint32_t> order;
    for (const MemOperand& access : Accesses()) {
      if (access.is_volatile) order.push_back(access.operation);
    }
    EXPECT_THAT(order, ElementsAre(0, 1, 2));
  }
}

TEST_P(PolicyFoldingTest, UnusedVolatileLoadStays) {
  builder.Load(i16, q, Volatile());
  EXPECT_THAT(Selected(p), ElementsAre("LD", "RET"));
}

TEST_P(PolicyFoldingTest, UnusedPlainLoadDiesThoughStoreHangsOnIt) {
  builder.Load(i16, q);
  builder.Store(n, r);
  EXPECT_THAT(Selected(p), ElementsAre("ST", "RET"));
}

TEST_P(PolicyFoldingTest, CycleThroughChainIsRefused) {
  const Value first = builder.Load(i16, p);
  builder.Store(n, q);
  const Value second = builder.Load(i16, r);
  EXPECT_THAT(Selected(builder.Sub(second, first)), ElementsAre("LD", "ST", "LD", "SUBrr", "RET"));
  EXPECT_EQ(selection.refused_cycles, 1);
}

TEST_P(PolicyFoldingTest, LoadOpStoreFusesAcrossVolatileLoadUnlessChainIsSerial) {
  const Value old = builder.Load(i16, p);
  builder.Store(builder.Xor(old, builder.Load(i16, q, Volatile())), p);
  EXPECT_THAT(Selected(n), Contains("XORmr").Times(GetParam() == ChainKind::kSerial ? 0 : 1));
}

TEST_P(PolicyFoldingTest, LoadOpStoreFusesAcrossDisjointStoreOnlyUnderAlias) {
  const Value old = builder.Load(i16, x);
  builder.Store(n, y);
  builder.Store(builder.Xor(old, n), x);
  EXPECT_THAT(Selected(n), Contains("XORmr").Times(GetParam() == ChainKind::kAlias ? 1 : 0));
}

TEST_F(FoldingTest, LoadOpStoreDoesNotFuseAcrossStoreThatMayAlias) {
  const Value old = builder.Load(i16, p);
  builder.Store(n, q);
  builder.Store(builder.Xor(old, n), p);
  EXPECT_THAT(Selected(n), Not(Contains("XORmr")));
}

TEST_F(FoldingTest, NvloadMatchesNoVolatileLoad) {
  EXPECT_THAT(Selected(builder.Add(n, builder.Load(i16, p, Volatile()))),
              ElementsAre("LD", "ADDrr", "RET"));
}

TEST_F(FoldingTest, NvloadMatchesNoAtomicLoad) {
  EXPECT_THAT(Selected(builder.Add(n, builder.Load(i16, p, Atomic(Ordering::kUnordered)))),
              ElementsAre("LD", "ADDrr", "RET"));
}

TEST_F(FoldingTest, LoadPatternMatchesVolatileLoad) {
  EXPECT_THAT(Selected(builder.Sub(n, builder.Load(i16, p, Volatile()))),
              ElementsAre("SUBrm", "RET"));
}

TEST_F(FoldingTest, InstructionThatRepeatsItsAccessTakesPlainLoad) {
  EXPECT_THAT(Selected(builder.Mul(n, builder.Load(i16, p))), ElementsAre("MULrm", "RET"));
}

TEST_F(FoldingTest, InstructionThatRepeatsItsAccessTakesNoVolatileLoad) {
  EXPECT_THAT(Selected(builder.Mul(n, builder.Load(i16, p, Volatile()))),
              ElementsAre("LD", "MUL", "RET"));
}

TEST_F(FoldingTest, LoadWithSecondUseDoesNotFold) {
  const Value loaded = builder.Load(i16, p);
  EXPECT_THAT(Selected(builder.Xor(builder.Add(n, loaded), loaded)),
              ElementsAre("LD", "ADDrr", "XORrr", "RET"));
}

TEST_F(FoldingTest, LoadInAnotherBlockDoesNotFold) {
  const Value loaded = builder.Load(i16, p);
  const BlockId next = builder.AddBlock();
  builder.Branch(next);
  builder.BeginBlock(next);
  EXPECT_THAT(Selected(builder.Add(n, loaded)), Not(Contains("ADDrm")));
}

class CarryFoldingTest : public FoldingTest {
 protected:
  Value Join(Value low, Value high) {
    return builder.Convert(Opcode::kBitcast, builder.BuildVector({low, high}), i32);
  }
  // The high half of r:n - high:low.
  Value HighDifference(Value low, Value high) {
    const Value difference = builder.Sub(Join(n, r), Join(low, high));
    return builder.Convert(Opcode::kTrunc, builder.Binary(Opcode::kSrl, difference, 16), i16);
  }
};

TEST_F(CarryFoldingTest, HighWordFoldsWhenReadLast) {
  const Value low = builder.Load(i16, p, Volatile());
  const Value high = builder.Load(i16, q, Volatile());
  EXPECT_THAT(Selected(HighDifference(low, high)), Contains("SBCrm"));
}

TEST_F(CarryFoldingTest, CycleThroughCarryIsRefused) {
  const Value high = builder.Load(i16, q, Volatile());
  const Value low = builder.Load(i16, p, Volatile());
  EXPECT_THAT(Selected(HighDifference(low, high)), Contains("SBCrr"));
  EXPECT_EQ(selection.refused_cycles, 1);
}

TEST_F(FoldingTest, OnlyOneOfTwoFoldsThatMakeOneCycleIsTaken) {
  // Reads a variable, overwrites it and reads it again.
  const auto before_and_after = [&](Value variable) {
    const Value before = builder.Load(i16, variable);
    builder.Store(n, builder.Add(variable, p), {.object = ObjectOf(variable)});
    return std::pair(before, builder.Load(i16, variable));
  };
  const auto [a, c] = before_and_after(x);
  const auto [b, d] = before_and_after(y);
  const Value first = builder.Sub(c, b);
  EXPECT_THAT(Selected(builder.Xor(first, builder.Sub(d, a))), Contains("SUBrm").Times(1));
  EXPECT_EQ(selection.refused_cycles, 1);
}

class BudgetFoldingTest : public FoldingTest {
 protected:
  // A legal fold, which takes a search through `length` nodes to prove.
  Value FoldBehind(int length) {
    const Value loaded = builder.Load(i16, p);
    builder.Store(n, q);
    Value other = n;
    for (int i = 0; i < length; ++i) other = builder.Mul(other, r);
    return builder.Sub(other, loaded);
  }
};

TEST_F(BudgetFoldingTest, ShortSearchAllowsFold) {
  EXPECT_THAT(Selected(FoldBehind(20)), Contains("SUBrm"));
}

TEST_F(BudgetFoldingTest, SearchThatRunsOutOfBudgetRefuses) {
  EXPECT_THAT(Selected(FoldBehind(2000)), Contains("SUBrr"));
}

TEST_F(FoldingTest, NodeWithoutPatternIsNamed) {
  // Only a back end's own patterns know a relocation variant, and this machine has none.
  builder.Return({builder.SymbolLeaf(builder.dag().module().AddLabel(), 0, 7)});
  ASSERT_EQ(builder.EndFunction(), absl::OkStatus());
  EXPECT_THAT(Select().ToString(),
              ::testing::AllOf(HasSubstr("no pattern selects"), HasSubstr("variant 7")));
}

}  // namespace
}  // namespace chaindag::test_machine
