#include <array>
#include <bitset>
#include <random>
#include <utility>
#include <vector>

#include "chaindag/alias/dependence_graph.h"
#include "chaindag/alias/oracle.h"
#include "chaindag/alias/ordering.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace chaindag {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Kind = MemOperand::Kind;
using enum Order;
using enum Ordering;

constexpr MemOperand kLoad = {.reads = true, .size = 2};
constexpr MemOperand kTrappingLoad = {.reads = true, .may_trap = true, .size = 2};
constexpr MemOperand kInvariantLoad = {.reads = true, .invariant = true, .size = 2};
constexpr MemOperand kStore = {.writes = true, .size = 2};
constexpr MemOperand kUpdate = {.reads = true, .writes = true, .size = 2};
constexpr MemOperand kFence = {.kind = Kind::kFence, .ordering = kSeqCst};
constexpr MemOperand kPureCall = {.kind = Kind::kCall};
constexpr MemOperand kReadingCall = {.kind = Kind::kCall, .reads = true};
constexpr MemOperand kHaltingCall = {.kind = Kind::kCall, .may_not_return = true};
constexpr MemOperand kSetjmp = {.kind = Kind::kCall, .returns_twice = true};
constexpr MemOperand kOpaqueCall = {
    .kind = Kind::kCall, .reads = true, .writes = true, .synchronizes = true};
constexpr MemOperand kSideEffectAsm = {.kind = Kind::kAsm, .is_volatile = true};
constexpr MemOperand kClobberingAsm = {
    .kind = Kind::kAsm, .reads = true, .writes = true, .synchronizes = true};
constexpr MemOperand kAlloca = {.kind = Kind::kStack};
constexpr MemOperand kLifetime = {.kind = Kind::kLifetime, .writes = true};
constexpr MemOperand kDivision = {.kind = Kind::kDivision, .may_trap = true};
constexpr MemOperand kExit = {.kind = Kind::kExit};

MemOperand Volatile(MemOperand access, Guards guards = Guards::kAll) {
  access.guards = guards;
  access.is_volatile = true;
  return access;
}

MemOperand Atomic(MemOperand access, Ordering ordering) {
  access.ordering = ordering;
  return access;
}

MemOperand InGlobal(MemOperand access, uint32_t global, int64_t offset = 0) {
  access.object = {MemObject::Kind::kGlobal, global};
  access.base = MemOperand::kObjectStart;
  access.offset = offset;
  return access;
}

MemOperand AtPointer(MemOperand access, uint32_t pointer, int64_t offset = 0) {
  access.base = ValueId(pointer);
  access.offset = offset;
  return access;
}

// With `a` first, and with `b` first.
std::pair<Order, Order> BothWays(const MemOperand& a, const MemOperand& b) {
  return {RequiredOrder(a, b), RequiredOrder(b, a)};
}
constexpr std::pair kBound = {kAlways, kAlways};
constexpr std::pair kBoundIfAliased = {kIfAliased, kIfAliased};
constexpr std::pair kUnbound = {kFree, kFree};

// ---- The ordering rule, row by row ----

TEST(OrderingTest, TwoVolatileAccessesStayInOrder) {
  EXPECT_EQ(BothWays(Volatile(kLoad), Volatile(kLoad)), kBound);
  EXPECT_EQ(BothWays(Volatile(kLoad), Volatile(kStore)), kBound);
}

TEST(OrderingTest, TwoPlainReadsAreFree) {
  EXPECT_EQ(BothWays(InGlobal(kLoad, 1), InGlobal(kLoad, 1)), kUnbound);
}

TEST(OrderingTest, NoAccessPassesAVolatileWriteAndNoWriteAVolatileRead) {
  for (const Guards guards : {Guards::kUnstated, Guards::kWrites, Guards::kAll}) {
    EXPECT_EQ(BothWays(Volatile(kStore, guards), kLoad), kBound);
    EXPECT_EQ(BothWays(Volatile(kStore, guards), kStore), kBound);
    EXPECT_EQ(BothWays(Volatile(kLoad, guards), kStore), kBound);
    EXPECT_EQ(BothWays(Volatile(kStore, guards), kInvariantLoad), kUnbound);
  }
}

TEST(OrderingTest, APlainReadMaySinkPastAVolatileReadOfOtherBytes) {
  EXPECT_EQ(BothWays(kTrappingLoad, Volatile(kLoad)), std::pair(kFree, kAlways));
  EXPECT_EQ(BothWays(InGlobal(kLoad, 1, 1), Volatile(InGlobal(kLoad, 1))), kBound);
  EXPECT_EQ(RequiredOrder(InGlobal(kLoad, 1, 2), Volatile(InGlobal(kLoad, 1))), kFree);
}

TEST(OrderingTest, AVolatileReadThatGuardsOnlyWritesIsFreeOfPlainReads) {
  EXPECT_EQ(BothWays(InGlobal(kLoad, 1), Volatile(InGlobal(kLoad, 1), Guards::kWrites)), kUnbound);
}

TEST(OrderingTest, AWriteIsOrderedWithWhatItMayAlias) {
  EXPECT_EQ(BothWays(kStore, kLoad), kBoundIfAliased);
  EXPECT_EQ(BothWays(kStore, kStore), kBoundIfAliased);
}

TEST(OrderingTest, MonotonicReadsOfOneLocationStayInOrder) {
  EXPECT_EQ(BothWays(Atomic(kLoad, kMonotonic), Atomic(kLoad, kMonotonic)), kBoundIfAliased);
  EXPECT_EQ(BothWays(Atomic(kLoad, kMonotonic), Atomic(kLoad, kUnordered)), kUnbound);
}

TEST(OrderingTest, SequentiallyConsistentAccessesStayInOrder) {
  EXPECT_EQ(BothWays(Atomic(kStore, kSeqCst), Atomic(kLoad, kSeqCst)), kBound);
  EXPECT_EQ(RequiredOrder(Atomic(kStore, kRelease), Atomic(kLoad, kAcquire)), kIfAliased);
}

TEST(OrderingTest, AnAcquireHoldsBackOnlyWhatFollows) {
  EXPECT_EQ(BothWays(Atomic(kLoad, kAcquire), kLoad), std::pair(kAlways, kFree));
  EXPECT_EQ(BothWays(Atomic(kUpdate, kAcquire), kLoad), std::pair(kAlways, kIfAliased));
}

TEST(OrderingTest, AReleaseWaitsOnlyForWhatPrecedes) {
  EXPECT_EQ(BothWays(kLoad, Atomic(kStore, kRelease)), std::pair(kAlways, kIfAliased));
  EXPECT_EQ(BothWays(kLoad, Atomic(kUpdate, kRelease)), std::pair(kAlways, kIfAliased));
  EXPECT_EQ(BothWays(kLoad, Atomic(kUpdate, kAcqRel)), kBound);
}

TEST(OrderingTest, FencesAndWhatActsAsOneAreOrderedWithEveryAccess) {
  for (const MemOperand& barrier : {kFence, kClobberingAsm, kOpaqueCall, kSetjmp}) {
    EXPECT_EQ(BothWays(barrier, kLoad), kBound);
    EXPECT_EQ(BothWays(barrier, kStore), kBound);
  }
}

TEST(OrderingTest, AnotherCallIsAnAccessToWhatItTouches) {
  EXPECT_EQ(BothWays(kReadingCall, kLoad), kUnbound);
  EXPECT_EQ(BothWays(kReadingCall, kStore), kBoundIfAliased);
  EXPECT_EQ(BothWays(kPureCall, kStore), kUnbound);
}

TEST(OrderingTest, OnlyAPureCallThatReturnsPassesAVolatileAccess) {
  EXPECT_EQ(BothWays(kPureCall, Volatile(kLoad)), kUnbound);
  EXPECT_EQ(BothWays(kReadingCall, Volatile(kLoad)), kBound);
  EXPECT_EQ(BothWays(kHaltingCall, Volatile(kLoad)), kBound);
}

TEST(OrderingTest, AWritePrecedesACallThatMayNotReturn) {
  EXPECT_EQ(RequiredOrder(kStore, kHaltingCall), kAlways);
  EXPECT_EQ(RequiredOrder(kTrappingLoad, kHaltingCall), kFree);
}

TEST(OrderingTest, NothingThatWritesOrTrapsRisesAboveWhatMayHalt) {
  for (const MemOperand& halting : {Volatile(kStore), kHaltingCall}) {
    EXPECT_EQ(RequiredOrder(halting, kStore), kAlways);
    EXPECT_EQ(RequiredOrder(halting, kTrappingLoad), kAlways);
    EXPECT_EQ(BothWays(halting, kDivision), std::pair(kAlways, kFree));
  }
  EXPECT_EQ(RequiredOrder(kHaltingCall, kLoad), kFree);
  EXPECT_EQ(BothWays(kStore, kDivision), kUnbound);
}

TEST(OrderingTest, SideEffectAsmIsOrderedWithVolatileAccessesCallsAndItsLike) {
  EXPECT_EQ(BothWays(kSideEffectAsm, Volatile(kLoad)), kBound);
  EXPECT_EQ(BothWays(kSideEffectAsm, kPureCall), kBound);
  EXPECT_EQ(BothWays(kSideEffectAsm, kSideEffectAsm), kBound);
  EXPECT_EQ(BothWays(kSideEffectAsm, kStore), kUnbound);
}

TEST(OrderingTest, StackOperationsAreOrderedWithEachOtherAndWithWhatTheyMayAllocate) {
  EXPECT_EQ(BothWays(kAlloca, kAlloca), kBound);
  EXPECT_EQ(BothWays(kAlloca, kPureCall), kBound);
  EXPECT_EQ(BothWays(kPureCall, kPureCall), kBound);
  EXPECT_EQ(BothWays(kAlloca, kLoad), kBound);
  EXPECT_EQ(BothWays(kAlloca, InGlobal(kLoad, 1)), kUnbound);
}

TEST(OrderingTest, ALifetimeMarkerIsAWriteThatOtherMarkersNeverPass) {
  EXPECT_EQ(BothWays(kLifetime, kLoad), kBoundIfAliased);
  EXPECT_EQ(BothWays(kLifetime, kLifetime), kBound);
}

TEST(OrderingTest, TheTerminatorFollowsEveryEffect) {
  for (const MemOperand& effect :
       {kStore, kPureCall, kFence, Volatile(kLoad), Atomic(kLoad, kUnordered)}) {
    EXPECT_EQ(RequiredOrder(effect, kExit), kAlways);
  }
  EXPECT_EQ(RequiredOrder(kLoad, kExit), kFree);
}

TEST(OrderingTest, AnInvariantLoadIsOrderedWithNothing) {
  for (const MemOperand& other : {kStore, kFence, kOpaqueCall, Atomic(kUpdate, kSeqCst)}) {
    EXPECT_EQ(BothWays(kInvariantLoad, other), kUnbound);
  }
}

// ---- The built-in oracle ----

TEST(OracleTest, DistinctObjectsAreApart) {
  MemOperand local = InGlobal(kLoad, 1);
  local.object.kind = MemObject::Kind::kFrame;
  EXPECT_EQ(CompareLocations(InGlobal(kStore, 1), InGlobal(kLoad, 2)), Overlap::kNo);
  EXPECT_EQ(CompareLocations(InGlobal(kStore, 1), local), Overlap::kNo);
}

TEST(OracleTest, OffsetsFromOneBaseDecideToTheByte) {
  for (int64_t offset = -3; offset <= 3; ++offset) {
    EXPECT_EQ(CompareLocations(AtPointer(kStore, 1), AtPointer(kLoad, 1, offset)),
              offset >= -1 && offset <= 1 ? Overlap::kYes : Overlap::kNo);
  }
}

TEST(OracleTest, AnotherBaseOrAnUnknownSizeDecidesNothing) {
  EXPECT_EQ(CompareLocations(AtPointer(kStore, 1), AtPointer(kLoad, 2, 8)), Overlap::kUnknown);
  EXPECT_EQ(CompareLocations(AtPointer(kStore, 1), InGlobal(kLoad, 2, 8)), Overlap::kUnknown);
  EXPECT_EQ(CompareLocations(AtPointer({}, 1), AtPointer(kLoad, 1, 8)), Overlap::kUnknown);
}

TEST(OracleTest, ItsAnswerHoldsOnlyWithinOneSourceBlock) {
  BasicOracle oracle;
  MemOperand next = AtPointer(kLoad, 1, 2);
  EXPECT_FALSE(MustStayInOrder(AtPointer(kStore, 1), next, oracle));
  next.block = BlockId(1);
  EXPECT_TRUE(MustStayInOrder(AtPointer(kStore, 1), next, oracle));
}

// ---- The dependence graph ----

class DependenceGraphTest : public ::testing::Test {
 protected:
  DependenceGraphTest() { Reset(); }

  void Reset() {
    graph.Reset(oracle);
    size = 0;
  }
  // Returns its predecessors. Operations are numbered from 0.
  std::vector<uint32_t> Add(const MemOperand& operation) {
    const absl::Span<const uint32_t> found = graph.Predecessors(operation);
    std::vector<uint32_t> predecessors(found.begin(), found.end());
    graph.Append(operation, size++);
    return predecessors;
  }

  BasicOracle oracle;
  DependenceGraph graph;
  uint32_t size = 0;
};

TEST_F(DependenceGraphTest, AStoreJoinsPlainAndVolatileLoads) {
  Add(kLoad);
  EXPECT_THAT(Add(Volatile(kLoad)), IsEmpty());
  EXPECT_THAT(Add(kStore), ElementsAre(0, 1));
}

TEST_F(DependenceGraphTest, LeavesOutAnEdgeThatOthersImply) {
  Add(InGlobal(kStore, 1));
  Add(kStore);
  EXPECT_THAT(Add(InGlobal(kLoad, 1)), ElementsAre(1));
}

TEST_F(DependenceGraphTest, AsksNothingAboutOtherObjects) {
  Add(InGlobal(kStore, 1));
  EXPECT_THAT(Add(InGlobal(kStore, 2)), IsEmpty());
  EXPECT_EQ(graph.counters().oracle_queries, 0);
}

TEST_F(DependenceGraphTest, AssumesAnAliasOnceTheQueriesAreSpent) {
  constexpr int kQueries = DependenceGraph::kQueriesPerOperation;
  for (int i = 0; i <= kQueries; ++i) ASSERT_THAT(Add(AtPointer(kStore, 1, 2 * i)), IsEmpty());
  EXPECT_THAT(Add(AtPointer(kStore, 1, -2)), ElementsAre(0));
}

TEST_F(DependenceGraphTest, AFullWindowBecomesABarrier) {
  for (unsigned i = 0; i < DependenceGraph::kWindow; ++i) Add(kLoad);
  EXPECT_EQ(Add(kLoad).size(), DependenceGraph::kWindow);
  EXPECT_THAT(Add(kLoad), ElementsAre(DependenceGraph::kWindow));
}

// One in `rarity` is something other than a plain access.
MemOperand RandomOperation(std::mt19937_64& random, uint64_t rarity) {
  MemOperand access = std::array{kLoad, kTrappingLoad, kStore}[random() % 3];
  const auto offset = static_cast<int64_t>(random() % 200);
  access = random() % 8 != 0 ? InGlobal(access, random() % 2, offset)
                             : AtPointer(access, 1 + random() % 2, offset);
  if (random() % rarity != 0) return access;
  if (random() % 3 == 0) return Volatile(access);
  if (random() % 2 == 0) return Atomic(access, static_cast<Ordering>(1 + random() % 6));
  constexpr MemOperand kOthers[] = {kInvariantLoad, kFence,  kPureCall,   kReadingCall,
                                    kHaltingCall,   kSetjmp, kOpaqueCall, kSideEffectAsm,
                                    kClobberingAsm, kAlloca, kLifetime,   kDivision};
  return kOthers[random() % std::size(kOthers)];
}

TEST_F(DependenceGraphTest, KeepsEveryPairThatTheRuleBinds) {
  constexpr size_t kOperations = 200;
  for (uint64_t seed = 0; seed < 120; ++seed) {
    std::mt19937_64 random(seed);
    Reset();
    std::vector<MemOperand> operations;
    std::vector<std::bitset<kOperations>> ancestors(kOperations);
    for (size_t later = 0; later < kOperations; ++later) {
      const uint64_t rarity = uint64_t{1} << seed % 8;
      operations.push_back(later + 1 == kOperations ? kExit : RandomOperation(random, rarity));
      const uint64_t queries = graph.counters().oracle_queries;
      for (const uint32_t earlier : Add(operations[later])) {
        (ancestors[later] |= ancestors[earlier]).set(earlier);
      }
      ASSERT_LE(graph.counters().oracle_queries - queries, DependenceGraph::kQueriesPerOperation);
      for (size_t earlier = 0; earlier < later; ++earlier) {
        ASSERT_TRUE(ancestors[later][earlier] ||
                    !MustStayInOrder(operations[earlier], operations[later], oracle))
            << "seed " << seed << ": " << earlier << " before " << later;
      }
    }
  }
}

}  // namespace
}  // namespace chaindag
