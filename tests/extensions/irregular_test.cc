// Pairs, address spaces and accesses that move their pointer, on AVR, which has all three.

#include <cstdint>
#include <memory>
#include <random>
#include <string>

#include "chaindag/avr/backend.h"
#include "chaindag/dag/print.h"
#include "chaindag/testing/fixture.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace chaindag::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr Access kFlash = {.address_space = 1};

const Backend& Avr() {
  static const std::unique_ptr<Backend> backend = avr::Entry().create({.triple = "avr"}).value();
  return *backend;
}

class IrregularTest : public DagTest {
 protected:
  IrregularTest() : DagTest({.backend = &Avr()}) {}

  void Compile(Value result) {
    ASSERT_EQ(Return(result), absl::OkStatus());
    ASSERT_EQ(Select(), absl::OkStatus());
  }

  const Value p = builder.Argument(0);
  const Value q = builder.Argument(1);
};

TEST_F(IrregularTest, SeparateSpacesNeverAlias) {
  const NodeId store = Store(q, p);
  const Value flash = builder.Load(i16, p, kFlash);
  const Value ram = builder.Load(i16, q);
  EXPECT_NE(flash, q);
  EXPECT_THAT(NodeOf(flash), IsIndependentOf(store));
  EXPECT_THAT(NodeOf(ram), DependsOn(store));
}

TEST_F(IrregularTest, VolatileAccessesKeepTheirOrderAcrossSpaces) {
  const NodeId store = Store(q, p, Volatile());
  EXPECT_THAT(NodeOf(builder.Load(i8, p, {.is_volatile = true, .address_space = 1})),
              DependsOn(store));
}

TEST_F(IrregularTest, OneAddressInTwoSpacesIsTwoLoads) {
  Compile(builder.Resize(Opcode::kZext,
                         builder.Add(builder.Load(i8, p), builder.Load(i8, p, kFlash)), i16));
  EXPECT_THAT(Instructions(), Contains("LDD"));
  EXPECT_THAT(Instructions(), Contains("LPM"));
}

TEST_F(IrregularTest, UndeclaredSpaceIsRefused) {
  builder.Load(i8, p, {.address_space = 7});
  EXPECT_THAT(builder.status().message(), HasSubstr("address space 7"));
}

TEST_F(IrregularTest, SpacesAndPairsSurviveTheText) {
  const SymbolId table = module.Add({.name = "table", .size = 8, .address_space = 1});
  const Value entry = builder.Load(i16, builder.Add(builder.GlobalAddress(table), p), kFlash);
  Compile(builder.Unary(Opcode::kByteSwap, entry));
  const std::string text = PrintDag(dag, target.names());
  EXPECT_THAT(text, HasSubstr("separate addrspace 1"));
  EXPECT_THAT(text, HasSubstr("halves"));

  Stages again({.backend = &Avr()});
  ASSERT_EQ(again.Parse(text), absl::OkStatus());
  EXPECT_EQ(PrintDag(again.dag, target.names()), text);
  ASSERT_EQ(again.Select(), absl::OkStatus());
  EXPECT_EQ(again.Instructions(), Instructions());
}

TEST_F(IrregularTest, StepAfterALoadIsAPostIncrement) {
  Store(builder.Load(i8, p), q);
  Compile(builder.Add(p, 1));
  EXPECT_THAT(Instructions(), Contains("LDinc"));
  EXPECT_THAT(Instructions(), Not(Contains("ADD16k")));
}

TEST_F(IrregularTest, StepOfAnotherWidthIsNot) {
  Store(builder.Load(i8, p), q);
  Compile(builder.Add(p, 2));
  EXPECT_THAT(Instructions(), Not(Contains("LDinc")));
}

TEST_F(IrregularTest, StepBeforeAStoreIsAPreDecrement) {
  const Value before = builder.Add(p, -2);
  Store(q, before);
  Compile(before);
  EXPECT_THAT(Instructions(), Contains("STWdec"));
}

TEST_F(IrregularTest, PointerIsNotStoredByAnAccessThatMovesIt) {
  Store(p, p);
  Compile(builder.Add(p, 2));
  EXPECT_THAT(Instructions(), Not(Contains("STWinc")));
}

TEST_F(IrregularTest, InterpreterTakesPairsApartAndJoinsThem) {
  const Value low = builder.Binary(Opcode::kSrl, p, 8);
  ASSERT_EQ(Return(builder.Or(low, builder.Binary(Opcode::kShl, q, 9))), absl::OkStatus());
  std::mt19937 random(1);
  for (int i = 0; i < 20; ++i) {
    const auto a = static_cast<uint16_t>(random());
    const auto b = static_cast<uint16_t>(random());
    EXPECT_THAT(Interpret({a, b}), Returns(static_cast<uint16_t>(a >> 8 | b << 9)));
  }
}

}  // namespace
}  // namespace chaindag::testing
