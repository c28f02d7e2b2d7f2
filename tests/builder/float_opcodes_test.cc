// Float operations that have an opcode mean the same whether a pattern matches them or not.

#include <cmath>
#include <limits>

#include "computation.h"
#include "gmock/gmock.h"

namespace chaindag::testing {
namespace {

using enum Opcode;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

constexpr absl::string_view kPatterns = R"(
foreach op = [fminnum, fmaxnum, fminimumnum, fmaximumnum, fminimum, fmaximum] in
def SCALAR_#op.Opcode : Instr<(outs FR64:$d), (ins FR64:$a, FR64:$b), "x", [(op FR64:$a, FR64:$b)]>;
def PACKED_fminimum : Instr<(outs VR128:$d), (ins VR128:$a, VR128:$b), "x",
                            [(v4f32 (fminimum VR128:$a, VR128:$b))]>;
foreach op = [fp_to_sint_sat, fp_to_uint_sat] in
def SCALAR_#op.Opcode : Instr<(outs GR32:$d), (ins FR64:$a), "x", [(op FR64:$a)]>;
def PACKED_fp_to_sint_sat : Instr<(outs VR128:$d), (ins VR128:$a), "x",
                                  [(v4i32 (fp_to_sint_sat (v4f32 VR128:$a)))]>;
)";

// The parameter says whether the machine has the patterns.
class FloatOpcodeTest : public ::testing::TestWithParam<bool> {
 protected:
  static const Backend& backend() {
    static const auto kExtended = AddPatterns(PlainX86(), kPatterns).value();
    return GetParam() ? *kExtended : PlainX86();
  }
  static Computation Binary(Opcode opcode, Type type) {
    return {{type, type},
            type,
            [=](Builder& b, const Values& in) { return b.Binary(opcode, in[0], in[1]); },
            backend()};
  }
  // The result is extended as its sign demands, since its register may hold anything above it.
  static Computation Convert(Opcode opcode, Type from, Type to, Type widened) {
    const auto body = [=](Builder& b, const Values& in) {
      return b.Resize(opcode == kFpToSintSat ? kSext : kZext, b.Convert(opcode, in[0], to),
                      widened);
    };
    return {{from}, widened, body, backend()};
  }
  static void ExpectPattern(Computation& computation, const std::string& instruction) {
    EXPECT_THAT(computation.Selected(), Contains(instruction).Times(GetParam() ? 1 : 0));
  }
};

INSTANTIATE_TEST_SUITE_P(, FloatOpcodeTest, ::testing::Bool(),
                         [](const auto& info) { return info.param ? "Matched" : "Expanded"; });

TEST_P(FloatOpcodeTest, ExtremesChooseAndTreatNansAndZerosByTheirRules) {
  struct Rule {
    Opcode opcode;
    bool is_minimum, passes_over_nan, orders_zeros;
  };
  for (const Rule rule :
       {Rule{kFMinNum, true, true, false}, Rule{kFMaxNum, false, true, false},
        Rule{kFMinimumNum, true, true, true}, Rule{kFMaximumNum, false, true, true},
        Rule{kFMinimum, true, false, true}, Rule{kFMaximum, false, false, true}}) {
    const std::string name(InfoOf(rule.opcode).name);
    SCOPED_TRACE(name);
    Computation extreme = Binary(rule.opcode, f64);
    for (const bool swapped : {false, true}) {
      const auto of = [&](double a, double b) {
        return swapped ? extreme({b, a}) : extreme({a, b});
      };
      EXPECT_EQ(of(-kInfinity, 2.0), Bits(rule.is_minimum ? -kInfinity : 2.0));
      EXPECT_TRUE(rule.passes_over_nan ? of(kNan, 3.0) == Bits(3.0)
                                       : std::isnan(of(kNan, 3.0).AsDouble()));
      EXPECT_TRUE(std::isnan(of(kNan, kNan).AsDouble()));
      EXPECT_EQ(of(-0.0, 0.0).AsDouble(), 0);
      if (rule.orders_zeros) {
        EXPECT_EQ(of(-0.0, 0.0), Bits(rule.is_minimum ? -0.0 : 0.0));
      }
    }
    ExpectPattern(extreme, "SCALAR_" + name);
  }
}

TEST_P(FloatOpcodeTest, MinimumTakesWholeRegisters) {
  Computation minimum = Binary(kFMinimum, kFourFloats);
  EXPECT_EQ(minimum({Four(1.0F, 5.0F, 0.0F, -7.0F), Four(2.0F, 4.0F, -0.0F, 7.0F)}),
            Four(1.0F, 4.0F, -0.0F, -7.0F));
  ExpectPattern(minimum, "PACKED_fminimum");
}

TEST_P(FloatOpcodeTest, VectorUsesTheScalarInstructionForEachLane) {
  Computation maximum = Binary(kFMaximum, Type::Vector(f64, 2));
  EXPECT_EQ(maximum({Bits::Vector(64, {1.0, 0.0}), Bits::Vector(64, {2.0, -0.0})}),
            Bits::Vector(64, {2.0, 0.0}));
  EXPECT_THAT(maximum.Selected(), Contains("SCALAR_fmaximum").Times(GetParam() ? 2 : 0));
}

TEST_P(FloatOpcodeTest, SignedConversionSaturates) {
  Computation convert = Convert(kFpToSintSat, f64, i32, i32);
  EXPECT_EQ(convert({-7.9}), Bits(-7));
  EXPECT_EQ(convert({2147483648.0}), Bits(INT32_MAX));
  EXPECT_EQ(convert({-kInfinity}), Bits(INT32_MIN));
  EXPECT_EQ(convert({kNan}), Bits(0));
  ExpectPattern(convert, "SCALAR_fp_to_sint_sat");
}

TEST_P(FloatOpcodeTest, UnsignedConversionSaturates) {
  Computation convert = Convert(kFpToUintSat, f64, i32, i32);
  EXPECT_EQ(convert({3e9}), Bits(3000000000U));
  EXPECT_EQ(convert({5e9}), Bits(UINT32_MAX));
  EXPECT_EQ(convert({-1.0}), Bits(0));
  EXPECT_EQ(convert({kNan}), Bits(0));
  ExpectPattern(convert, "SCALAR_fp_to_uint_sat");
}

TEST_P(FloatOpcodeTest, NarrowConversionSaturatesAtItsOwnWidth) {
  Computation to_signed = Convert(kFpToSintSat, f64, i8, i32);
  EXPECT_EQ(to_signed({300.0}), Bits(127));
  EXPECT_EQ(to_signed({-300.0}), Bits(-128));
  EXPECT_EQ(to_signed({-3.5}), Bits(-3));
  ExpectPattern(to_signed, "SCALAR_fp_to_sint_sat");
  Computation to_unsigned = Convert(kFpToUintSat, f64, i8, i32);
  EXPECT_EQ(to_unsigned({300.0}), Bits(255));
  EXPECT_EQ(to_unsigned({200.0}), Bits(200));
}

TEST_P(FloatOpcodeTest, ConversionTakesWholeRegisters) {
  Computation convert = Convert(kFpToSintSat, kFourFloats, kFourWords, kFourWords);
  EXPECT_EQ(convert({Four(1.5F, 1e20F, -1e20F, std::nanf(""))}), Four(1, INT32_MAX, INT32_MIN, 0));
  ExpectPattern(convert, "PACKED_fp_to_sint_sat");
}

// (1 + e)(1 - e) - 1 is -e * e, and 0 if the product is rounded.
const BitsList kCancelling = {1 + 0x1p-30, 1 - 0x1p-30, -1.0};
constexpr double kExact = -0x1p-60;

Value Fused(Builder& b, const Values& in) { return b.FusedMultiplyAdd(in[0], in[1], in[2]); }
Value FusedIfQuick(Builder& b, const Values& in) { return b.MultiplyAdd(in[0], in[1], in[2]); }

TEST(FmaTest, BothCallsBecomeTheInstruction) {
  const auto backend = X86With({"+fma"});
  for (const auto body : {Fused, FusedIfQuick}) {
    Computation fma({f64, f64, f64}, f64, body, *backend);
    EXPECT_EQ(fma(kCancelling), Bits(kExact));
    EXPECT_THAT(fma.Selected(), Contains("FMADDSD"));
  }
}

TEST(FmaTest, TakesWholeRegisters) {
  const auto backend = X86With({"+fma"});
  Computation fma({kFourFloats, kFourFloats, kFourFloats}, kFourFloats, Fused, *backend);
  const Bits counting = Four(1.0F, 2.0F, 3.0F, 4.0F);
  EXPECT_EQ(fma({counting, counting, Four(10.0F, 20.0F, 30.0F, 40.0F)}),
            Four(11.0F, 24.0F, 39.0F, 56.0F));
  EXPECT_THAT(fma.Selected(), Contains("FMADDPS").Times(1));
}

TEST(FmaTest, WithoutTheInstructionFusedCallsTheLibrary) {
  Computation fma({f64, f64, f64}, f64, Fused);
  fma.interpreter.Define("fma", [](const BitsList& in) {
    return BitsList{std::fma(in[0].AsDouble(), in[1].AsDouble(), in[2].AsDouble())};
  });
  EXPECT_EQ(fma(kCancelling), Bits(kExact));
}

TEST(FmaTest, WithoutTheInstructionMultiplyAddRoundsTwice) {
  Computation sum({f64, f64, f64}, f64, FusedIfQuick);
  EXPECT_EQ(sum(kCancelling), Bits(0.0));
  EXPECT_EQ(sum({2.0, 3.0, 4.0}), Bits(10.0));
  EXPECT_THAT(sum.Selected(), Not(Contains("FMADDSD")));
}

TEST(FmaTest, RefusesMixedTypes) {
  EXPECT_THAT(Computation({f64, f32, f64}, f64, Fused).complaint(), HasSubstr("FusedMultiplyAdd"));
}

}  // namespace
}  // namespace chaindag::testing
