// Operations that are always made of others, or of library calls.

#include <cmath>
#include <limits>

#include "computation.h"
#include "gmock/gmock.h"

namespace chaindag::testing {
namespace {

using enum Opcode;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Limits = std::numeric_limits<double>;

// ---- Integers ----

TEST(IntegerTest, ShiftSaturates) {
  const auto shift = [](bool is_signed, int value, int amount) {
    const auto body = [=](Builder& b, const Values& in) {
      return b.SaturatingShift(is_signed, in[0], in[1]);
    };
    return Computation({i32, i32}, i32, body)({value, amount});
  };
  EXPECT_EQ(shift(true, -3, 4), Bits(-48));
  EXPECT_EQ(shift(true, 1, 31), Bits(INT32_MAX));
  EXPECT_EQ(shift(true, -3, 30), Bits(INT32_MIN));
  EXPECT_EQ(shift(false, 1, 31), Bits(0x80000000));
  EXPECT_EQ(shift(false, 2, 31), Bits(UINT32_MAX));
}

TEST(IntegerTest, ThreeWayCompareKnowsSigns) {
  const auto compare = [](bool is_signed, int x, int y) {
    const auto body = [=](Builder& b, const Values& in) {
      return b.ThreeWayCompare(is_signed, in[0], in[1], i32);
    };
    return Computation({i32, i32}, i32, body)({x, y});
  };
  EXPECT_EQ(compare(true, -1, 1), Bits(-1));
  EXPECT_EQ(compare(false, -1, 1), Bits(1));
  EXPECT_EQ(compare(true, 5, 5), Bits(0));
}

// ---- Floats ----

Value Pow(Builder& b, const Values& in) { return b.MathCall("pow", in[0].type(), in); }
BitsList PowOfSingles(const BitsList& in) {
  return {static_cast<float>(std::pow(in[0].AsDouble(), in[1].AsDouble()))};
}

TEST(MathCallTest, NamesTheFunctionForTheType) {
  Computation single({f32, f32}, f32, Pow);
  single.interpreter.Define("powf", PowOfSingles);
  EXPECT_EQ(single({2.0F, 3.0F}), Bits(8.0F));
  Computation twice({f64, f64}, f64, Pow);
  twice.interpreter.Define("pow", [](const BitsList& in) { return BitsList{in[1]}; });
  EXPECT_EQ(twice({2.0, 3.0}), Bits(3.0));
}

TEST(MathCallTest, CallsOnceForEachLane) {
  Computation power({kFourFloats, kFourFloats}, kFourFloats, Pow);
  power.interpreter.Define("powf", PowOfSingles);
  EXPECT_EQ(power({Four(1.0F, 2.0F, 3.0F, 4.0F), Four(2.0F, 3.0F, 2.0F, 0.5F)}),
            Four(1.0F, 8.0F, 9.0F, 2.0F));
}

TEST(MathCallTest, TakesNoIntegerButAnInt) {
  const auto scale = [](Builder& b, const Values& in) { return b.MathCall("ldexp", f64, in); };
  EXPECT_THAT(Computation({f64, i64}, f64, scale).complaint(), HasSubstr("ldexp takes an int"));
}

Value IntegerPower(Builder& b, const Values& in) { return b.IntegerPower(in[0], in[1]); }
BitsList Powi(const BitsList& in) { return {std::pow(in[0].AsDouble(), in[1].AsSigned())}; }

TEST(IntegerPowerTest, ExtendsANarrowExponent) {
  Computation power({f64, i8}, f64, IntegerPower);
  power.interpreter.Define("__powidf2", Powi);
  EXPECT_EQ(power({2.0, 0xfe}), Bits(0.25));
}

TEST(IntegerPowerTest, RefusesAWideExponent) {
  EXPECT_THAT(Computation({f64, i64}, f64, IntegerPower).complaint(), HasSubstr("must fit an int"));
}

TEST(IntegerPowerTest, CallsWhatTheDescriptionNames) {
  static constexpr LibcallName kNames[] = {{"__powidf2", "own_powi"}};
  TargetTables tables = PlainX86().target().tables();
  tables.libcalls = kNames;
  const Target renamed(tables);
  Stages stages({.backend = &PlainX86(),
                 .target = &renamed,
                 .signature = Signature{.parameters = {{f64}, {i32}}, .results = {{f64}}}});
  Builder& b = stages.builder;
  ASSERT_EQ(stages.Return(b.IntegerPower(b.Argument(0), b.Argument(1))), absl::OkStatus());
  stages.interpreter.Define("own_powi", Powi);
  EXPECT_THAT(stages.Interpret({3.0, 4}).value(), ElementsAre(81.0));
}

TEST(FloatTest, FractionKeepsTheSign) {
  Computation fraction({f64}, f64,
                       [](Builder& b, const Values& in) { return b.SplitFraction(in[0]).first; });
  fraction.interpreter.Define(
      "trunc", [](const BitsList& in) { return BitsList{std::trunc(in[0].AsDouble())}; });
  EXPECT_EQ(fraction({-2.25}), Bits(-0.25));
  EXPECT_EQ(fraction({-Limits::infinity()}), Bits(-0.0));
}

TEST(FloatTest, ExponentComesBackThroughMemory) {
  Computation exponent(
      {f64}, i64, [](Builder& b, const Values& in) { return b.SplitExponent(in[0], i64).second; });
  exponent.interpreter.Define("frexp", [&](const BitsList& in) {
    int power = 0;
    const double fraction = std::frexp(in[0].AsDouble(), &power);
    exponent.interpreter.Write(in[1].AsUnsigned(), 4, power);
    return BitsList{fraction};
  });
  EXPECT_EQ(exponent({0.125}), Bits(-2));
}

TEST(FloatTest, EachValueIsInJustItsOwnClass) {
  // In the order of FloatClass's bits.
  const double values[] = {Limits::signaling_NaN(),
                           Limits::quiet_NaN(),
                           -Limits::infinity(),
                           -Limits::min(),
                           -Limits::denorm_min(),
                           -0.0,
                           0.0,
                           Limits::denorm_min(),
                           Limits::max(),
                           Limits::infinity()};
  for (uint32_t classes = 0; classes < 1 << std::size(values); classes += 7) {
    Computation test({f64}, i32, [=](Builder& b, const Values& in) {
      return b.Resize(kZext, b.IsInClass(in[0], classes), i32);
    });
    for (size_t i = 0; i < std::size(values); ++i)
      EXPECT_EQ(test({values[i]}), Bits(classes >> i & 1)) << classes << ", " << i;
  }
}

TEST(FloatTest, CanonicalizeQuietsOnlyNans) {
  Computation canonical({f32}, f32,
                        [](Builder& b, const Values& in) { return b.Canonicalize(in[0]); });
  EXPECT_EQ(canonical({0x7f800001}), Bits(0x7fc00001));
  EXPECT_EQ(canonical({-1.5F}), Bits(-1.5F));
}

TEST(FloatTest, TheInterpreterRoundsToNearest) {
  EXPECT_EQ(Computation({}, i32, [](Builder& b, const Values&) { return b.RoundingMode(); })({}),
            Bits(1));
}

// ---- Across lanes ----

Value NonZero(Builder& b, Value vector) {
  return b.Compare(Cond::kNe, vector, b.Constant(vector.type(), 0));
}

TEST(ReductionTest, CombinesAllLanes) {
  Computation least({kFourWords}, i32,
                    [](Builder& b, const Values& in) { return b.Reduce(kSMin, in[0]); });
  EXPECT_EQ(least({Four(3, 9, 4, -2)}), Bits(-2));
}

TEST(ReductionTest, AddsFloatsInOrderFromTheStart) {
  Computation sum({kFourFloats, f32}, f32,
                  [](Builder& b, const Values& in) { return b.Reduce(kFAdd, in[0], in[1]); });
  EXPECT_EQ(sum({Four(1.0F, -1e20F, 2.0F, 4.0F), 1e20F}), Bits(6.0F));
}

TEST(ReductionTest, RefusesAnOpcodeOfAnotherKind) {
  const auto body = [](Builder& b, const Values& in) { return b.Reduce(kLoad, in[0]); };
  EXPECT_THAT(Computation({kFourWords}, i32, body).complaint(), HasSubstr("Reduce"));
}

TEST(ReductionTest, PartialSumsKeepTheTotal) {
  Computation total({kFourWords, i32}, i32, [](Builder& b, const Values& in) {
    return b.Reduce(kAdd, b.PartialSums(b.Splat(Type::Vector(i32, 2), in[1]), in[0]));
  });
  EXPECT_EQ(total({Four(1, 2, 4, 8), 100}), Bits(215));
}

TEST(ActiveLaneTest, FirstIsTheCountIfThereIsNone) {
  Computation first({kFourWords}, i32,
                    [](Builder& b, const Values& in) { return b.FirstActiveLane(in[0], i32); });
  EXPECT_EQ(first({Four(0, 7, 0, 7)}), Bits(1));
  EXPECT_EQ(first({Four(0, 0, 0, 0)}), Bits(4));
}

TEST(ActiveLaneTest, LastValueHasADefault) {
  Computation last({kFourWords, i32}, i32, [](Builder& b, const Values& in) {
    return b.LastActiveValue(in[0], NonZero(b, in[0]), in[1]);
  });
  EXPECT_EQ(last({Four(5, 0, 6, 0), 9}), Bits(6));
  EXPECT_EQ(last({Four(0, 0, 0, 0), 9}), Bits(9));
}

TEST(ActiveLaneTest, MaskDoesNotWrap) {
  Computation mask({i32, i32}, kFourWords, [](Builder& b, const Values& in) {
    return b.Resize(kZext, b.ActiveLaneMask(in[0], in[1], Type::Vector(i1, 4)), kFourWords);
  });
  EXPECT_EQ(mask({-3, -1}), Four(1, 1, 0, 0));
}

// ---- Masked accesses, on the small machine. Lanes 0 and 2 of three are switched on. ----

class MaskedAccessTest : public ::testing::Test, public Stages {
 protected:
  MaskedAccessTest() {
    for (uint64_t i = 0; i < 3; ++i)
      interpreter.Write(interpreter.AddressOf("x") + 2 * i, 2, 10 + i);
  }

  Value At(int64_t offset) { return builder.Add(x, offset); }
  // What x holds after a run that ends by storing `loaded` there, if there is such a value.
  BitsList Run(Value loaded = {}) {
    if (loaded) builder.Store(loaded, x, {.align = 2});
    EXPECT_EQ(Return(builder.Argument(0)), absl::OkStatus());
    EXPECT_EQ(Interpret({1, 0, 3}).status(), absl::OkStatus());
    BitsList words;
    for (uint64_t i = 0; i < 3; ++i)
      words.push_back(interpreter.Read(interpreter.AddressOf("x") + 2 * i, 2));
    return words;
  }

  const Value x = Global("x");
  const Value data =
      builder.BuildVector({builder.Argument(0), builder.Argument(1), builder.Argument(2)});
  const Value mask = NonZero(builder, data);
};

TEST_F(MaskedAccessTest, LoadLeavesOtherLanesUnread) {
  EXPECT_THAT(Run(builder.MaskedLoad(x, mask, data, {.align = 2})), ElementsAre(10, 0, 12));
  EXPECT_THAT(Trace(), Contains("read x+4 = 12"));
  EXPECT_THAT(Trace(), Not(Contains("read x+2 = 11")));
}

TEST_F(MaskedAccessTest, DenseLoadExpands) {
  EXPECT_THAT(Run(builder.MaskedLoad(x, mask, data, {.is_dense = true})), ElementsAre(10, 0, 11));
}

TEST_F(MaskedAccessTest, LoadGathers) {
  const Value addresses = builder.BuildVector({At(4), At(2), At(0)});
  EXPECT_THAT(Run(builder.MaskedLoad(addresses, mask, data)), ElementsAre(12, 0, 10));
}

TEST_F(MaskedAccessTest, StoreLeavesOtherLanesAlone) {
  builder.MaskedStore(data, x, mask);
  EXPECT_THAT(Run(), ElementsAre(1, 11, 3));
}

TEST_F(MaskedAccessTest, DenseStoreCompresses) {
  builder.MaskedStore(data, x, mask, {.is_dense = true});
  EXPECT_THAT(Run(), ElementsAre(1, 3, 12));
}

TEST_F(MaskedAccessTest, StoreScatters) {
  builder.MaskedStore(data, builder.BuildVector({At(4), At(2), At(0)}), mask);
  EXPECT_THAT(Run(), ElementsAre(3, 11, 1));
}

TEST_F(MaskedAccessTest, RefusesLanesThatAreNoWholeBytes) {
  builder.MaskedStore(mask, x, mask);
  EXPECT_THAT(builder.status().message(), HasSubstr("no whole bytes"));
}

}  // namespace
}  // namespace chaindag::testing
