// Merging stores and combining loads, on a little-endian machine of 16 bits.

#include <string>
#include <vector>

#include "chaindag/dag/print.h"
#include "chaindag/testing/matchers.h"
#include "chaindag/testing/stages.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace chaindag::testing {
namespace {

using enum Opcode;
using ::testing::ElementsAre;
using ::testing::UnorderedElementsAre;

constexpr Access kEven = {.align = 2};

class AdjacentTest : public ::testing::TestWithParam<ChainKind>, public Stages {
 protected:
  AdjacentTest() : Stages({.chain = GetParam()}) {}

  Value Byte(int64_t value) { return builder.Constant(i8, value); }
  Value LoadByte(Value address, const Access& access = {}) {
    return builder.Resize(kZext, builder.Load(i8, address, access), i16);
  }
  Value Joined(Value low, Value high) { return builder.Or(builder.Binary(kShl, high, 8), low); }

  // The size of each access in the machine code.
  std::vector<uint32_t> Sizes(Value result) {
    EXPECT_EQ(Return(result), absl::OkStatus());
    EXPECT_EQ(Select(), absl::OkStatus());
    std::vector<uint32_t> sizes;
    for (const MemOperand& access : Accesses()) sizes.push_back(access.size);
    return sizes;
  }

  const Value a = builder.Argument(0);
  const Value x = Global("x");
  const Value x1 = builder.Add(x, 1);
  const Value y = Global("y");
};

INSTANTIATE_TEST_SUITE_P(Policies, AdjacentTest,
                         ::testing::Values(ChainKind::kSerial, ChainKind::kVolatile,
                                           ChainKind::kAlias));

TEST_P(AdjacentTest, ConstantsMergeAndSurviveTheTextForm) {
  builder.Store(Byte(2), x1);
  builder.Store(Byte(1), x, kEven);
  EXPECT_THAT(Sizes(builder.Load(i16, x)), ElementsAre(2, 2));
  EXPECT_THAT(Interpret({0, 0, 0, 0}), Returns(0x0201));

  const std::string text = PrintDag(dag, target.names());
  Stages parsed;
  ASSERT_EQ(parsed.Parse(text), absl::OkStatus());
  EXPECT_EQ(PrintDag(parsed.dag, target.names()), text);
  EXPECT_THAT(parsed.Interpret({0, 0, 0, 0}), Returns(0x0201));
}

TEST_P(AdjacentTest, PiecesOfOneValueMerge) {
  builder.Store(builder.Resize(kAnyExt, a, i8), x, kEven);
  builder.Store(builder.Resize(kAnyExt, builder.Binary(kSrl, a, 8), i8), x1);
  const Value low = LoadByte(x, kEven);
  EXPECT_THAT(Sizes(Joined(low, LoadByte(x1))), ElementsAre(2, 2));
  EXPECT_THAT(Interpret({0x1234, 0, 0, 0}), Returns(0x1234));
}

TEST_P(AdjacentTest, StoreStaysBeforeALoadThatMayReadIt) {
  builder.Store(Byte(1), x, kEven);
  const Value seen = LoadByte(a);
  builder.Store(Byte(2), x1);
  EXPECT_THAT(Sizes(seen), ElementsAre(1, 1, 1));
}

TEST_P(AdjacentTest, LoadStaysBeforeAStoreThatMayOverwriteIt) {
  const Value low = LoadByte(x, kEven);
  builder.Store(Byte(0), a);
  EXPECT_THAT(Sizes(Joined(low, LoadByte(x1))), ElementsAre(1, 1, 1));
}

TEST_P(AdjacentTest, VolatileAndAtomicAccessesStayAsTheyAre) {
  builder.Store(Byte(1), x, kEven);
  builder.Store(Byte(2), x1, Atomic(Ordering::kUnordered));
  const Value low = LoadByte(y, kEven);
  EXPECT_THAT(Sizes(Joined(low, LoadByte(builder.Add(y, 1), Volatile()))), ElementsAre(1, 1, 1, 1));
}

TEST_P(AdjacentTest, NothingMergesAcrossAVolatileStore) {
  builder.Store(Byte(1), x, kEven);
  builder.Store(Byte(0), y, Volatile());
  builder.Store(Byte(2), x1);
  EXPECT_EQ(Sizes(a).size(), 3U);
}

TEST_P(AdjacentTest, SerialCombinesNothingAcrossAVolatileLoad) {
  const Value low = LoadByte(x, kEven);
  LoadByte(y, Volatile());
  const std::vector<uint32_t> sizes = Sizes(Joined(low, LoadByte(x1)));
  if (GetParam() == ChainKind::kSerial) {
    EXPECT_THAT(sizes, ElementsAre(1, 1, 1));
  } else {
    EXPECT_THAT(sizes, UnorderedElementsAre(1, 2));
  }
}

}  // namespace
}  // namespace chaindag::testing
