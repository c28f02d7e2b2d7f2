#include "chaindag/testing/fixture.h"

namespace chaindag::testing {
namespace {

template <ChainKind kKind>
class ChainTest : public DagTest {
 protected:
  ChainTest() : DagTest({.chain = kKind}) {}

  Value Load(Value address, const Access& access = {}) {
    return builder.Load(i16, address, access);
  }
  NodeId Store(Value address, const Access& access = {}) {
    return DagTest::Store(builder.Argument(1), address, access);
  }
  NodeId Terminator() {
    EXPECT_EQ(Return(p), absl::OkStatus());
    return Last(Opcode::kReturn);
  }

  const Value p = builder.Argument(0);
  const Value x = Global("x");
  const Value y = Global("y");
  const Value z = Global("z");
};

using SerialChainTest = ChainTest<ChainKind::kSerial>;
using VolatileChainTest = ChainTest<ChainKind::kVolatile>;
using AliasChainTest = ChainTest<ChainKind::kAlias>;

TEST_F(SerialChainTest, VolatileLoadFlushesPendingLoads) {
  const Value first = Load(x);
  const Value second = Load(y);
  EXPECT_THAT(ChainOf(Load(z, Volatile())), IsTokenFactorOf(first, second));
}

TEST_F(SerialChainTest, VolatileLoadBecomesTheRoot) {
  const Value device = Load(x, Volatile());
  EXPECT_THAT(ChainOf(Load(y)), IsChainOf(device));
}

TEST_F(VolatileChainTest, PlainAndVolatileLoadsAreSiblings) {
  const NodeId root = Store(z);
  EXPECT_THAT(ChainOf(Load(y)), IsChainOf(root));
  EXPECT_THAT(ChainOf(Load(x, Volatile())), IsChainOf(root));
  EXPECT_THAT(ChainOf(Load(p)), IsChainOf(root));
}

TEST_F(VolatileChainTest, VolatileLoadsFormOneChain) {
  const Value first = Load(x, Volatile());
  Load(y);
  EXPECT_THAT(ChainOf(Load(z, Volatile())), IsChainOf(first));
}

TEST_F(VolatileChainTest, StoreJoinsPlainAndVolatileLoads) {
  const Value plain = Load(y);
  const Value device = Load(x, Volatile());
  EXPECT_THAT(ChainOf(Store(z)), IsTokenFactorOf(plain, device));
}

TEST_F(VolatileChainTest, TerminatorJoinsOnlyTheVolatileLoads) {
  const Value device = Load(x, Volatile());
  Load(y);
  EXPECT_THAT(ChainOf(Terminator()), IsChainOf(device));
}

TEST_F(AliasChainTest, VolatileLoadFollowsOnlyPlainLoadsOfVisiblyTheSameBytes) {
  const Value same = Load(p);
  Load(x);
  EXPECT_THAT(ChainOf(Load(p, Volatile())), IsChainOf(same));
}

TEST_F(AliasChainTest, PlainLoadFollowsVolatileLoad) {
  const Value device = Load(x, Volatile());
  EXPECT_THAT(ChainOf(Load(y)), IsChainOf(device));
}

TEST_F(AliasChainTest, VolatileAccessesOfDistinctObjectsStayInOrder) {
  const Value first = Load(x, Volatile());
  EXPECT_THAT(ChainOf(Store(y, Volatile())), IsChainOf(first));
}

TEST_F(AliasChainTest, StoreHangsOnlyOnWhatItMayOverwrite) {
  const Value same = Load(x);
  const Value unknown = Load(p);
  Load(y);
  Load(builder.Binary(Opcode::kAdd, x, 2));
  EXPECT_THAT(ChainOf(Store(x)), IsTokenFactorOf(same, unknown));
}

TEST_F(AliasChainTest, TerminatorJoinsStoresButNoPlainLoad) {
  const NodeId first = Store(x);
  const NodeId second = Store(y);
  Load(z);
  EXPECT_THAT(ChainOf(Terminator()), IsTokenFactorOf(first, second));
}

TEST_F(AliasChainTest, LoadIgnoresCallThatTouchesNoMemory) {
  Call(p, {.reads = false, .writes = false, .may_not_return = false});
  EXPECT_THAT(ChainOf(Load(p)), IsEntryToken());
}

TEST_F(AliasChainTest, InvariantLoadIgnoresFence) {
  builder.Fence(Ordering::kSeqCst);
  EXPECT_THAT(ChainOf(Load(x, {.invariant = true})), IsEntryToken());
}

}  // namespace
}  // namespace chaindag::testing
