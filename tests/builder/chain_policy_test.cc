#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "stages.h"

namespace chaindag::test_machine {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

template <ChainKind kKind>
class ChainTest : public ::testing::Test, public Stages {
 protected:
  ChainTest() : Stages(kKind) {}

  // Each of these gives the node that it builds.
  NodeId Load(Value address, const Access& access = {}) {
    builder.Load(i16, address, access);
    return Newest();
  }
  NodeId Store(Value address, const Access& access = {}) {
    builder.Store(builder.Argument(1), address, access);
    return Newest();
  }
  NodeId Terminator() {
    EXPECT_EQ(Return(p), absl::OkStatus());
    return Newest();
  }
  NodeId Newest() const { return NodeId(dag.num_nodes() - 1); }

  // The operations that it hangs on, directly or through one TokenFactor.
  std::vector<NodeId> ChainOf(NodeId id) const {
    const ValueId chain = dag.ChainIn(dag.node(id));
    if (chain == Dag::EntryToken()) return {};
    if (!dag.Is(chain, Opcode::kTokenFactor)) return {dag.NodeOf(chain)};
    std::vector<NodeId> joined;
    for (const ValueId each : dag.Operands(dag.Def(chain))) joined.push_back(dag.NodeOf(each));
    return joined;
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
  const NodeId first = Load(x);
  const NodeId second = Load(y);
  EXPECT_THAT(ChainOf(Load(z, Volatile())), UnorderedElementsAre(first, second));
}

TEST_F(SerialChainTest, VolatileLoadBecomesTheRoot) {
  const NodeId device = Load(x, Volatile());
  EXPECT_THAT(ChainOf(Load(y)), ElementsAre(device));
}

TEST_F(VolatileChainTest, PlainAndVolatileLoadsAreSiblings) {
  const NodeId root = Store(z);
  EXPECT_THAT(ChainOf(Load(y)), ElementsAre(root));
  EXPECT_THAT(ChainOf(Load(x, Volatile())), ElementsAre(root));
  EXPECT_THAT(ChainOf(Load(p)), ElementsAre(root));
}

TEST_F(VolatileChainTest, VolatileLoadsFormOneChain) {
  const NodeId first = Load(x, Volatile());
  Load(y);
  EXPECT_THAT(ChainOf(Load(z, Volatile())), ElementsAre(first));
}

TEST_F(VolatileChainTest, StoreJoinsPlainAndVolatileLoads) {
  const NodeId plain = Load(y);
  const NodeId device = Load(x, Volatile());
  EXPECT_THAT(ChainOf(Store(z)), UnorderedElementsAre(plain, device));
}

TEST_F(VolatileChainTest, TerminatorJoinsOnlyTheVolatileLoads) {
  const NodeId device = Load(x, Volatile());
  Load(y);
  EXPECT_THAT(ChainOf(Terminator()), ElementsAre(device));
}

TEST_F(AliasChainTest, VolatileLoadIgnoresPlainLoadOfSameAddress) {
  Load(p);
  EXPECT_THAT(ChainOf(Load(p, Volatile())), IsEmpty());
}

TEST_F(AliasChainTest, VolatileAccessesOfDistinctObjectsStayInOrder) {
  const NodeId first = Load(x, Volatile());
  EXPECT_THAT(ChainOf(Store(y, Volatile())), ElementsAre(first));
}

TEST_F(AliasChainTest, StoreHangsOnlyOnWhatItMayOverwrite) {
  const NodeId same = Load(x);
  const NodeId unknown = Load(p);
  Load(y);
  Load(builder.Binary(Opcode::kAdd, x, 2));
  EXPECT_THAT(ChainOf(Store(x)), UnorderedElementsAre(same, unknown));
}

TEST_F(AliasChainTest, TerminatorJoinsStoresAndVolatileLoads) {
  const NodeId store = Store(x);
  const NodeId device = Load(y, Volatile());
  Load(z);
  EXPECT_THAT(ChainOf(Terminator()), UnorderedElementsAre(store, device));
}

TEST_F(AliasChainTest, LoadIgnoresCallThatTouchesNoMemory) {
  Call(p, {.reads = false, .writes = false, .may_not_return = false});
  EXPECT_THAT(ChainOf(Load(p)), IsEmpty());
}

TEST_F(AliasChainTest, InvariantLoadIgnoresFence) {
  builder.Fence(Ordering::kSeqCst);
  EXPECT_THAT(ChainOf(Load(x, {.invariant = true})), IsEmpty());
}

}  // namespace
}  // namespace chaindag::test_machine
