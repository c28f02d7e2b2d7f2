// The intrinsics behind <emmintrin.h>, lane by lane. Libraries use them without asking, since every
// x86-64 CPU has SSE2. clang writes the rest of that header as ordinary vector operations.

#include "sse_intrinsics.h"

#include "absl/container/inlined_vector.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "x86_64.td.h"

namespace chaindag::x86_64 {
namespace {

using enum Opcode;

// One use of an intrinsic. Each group of them gives none for a name that is not its own.
class SseOperation {
 public:
  SseOperation(Builder& builder, absl::string_view name, absl::Span<const Value> arguments)
      : builder_(builder),
        stem_(name.substr(0, name.find('.'))),
        is_scalar_(absl::EndsWith(name, ".ss") || absl::EndsWith(name, ".sd")),
        arguments_(arguments),
        type_(arguments[0].type()),
        element_(type_.element()) {}

  Value Expand() {
    if (element_.is_float()) {
      if (const Value result = FloatArithmetic()) return result;
      if (const Value result = FloatTest()) return result;
      return Conversion();
    }
    if (const Value result = Shift()) return result;
    return IntegerArithmetic();
  }

 private:
  template <typename Each>
  Value Tabulate(unsigned count, Each each) {
    absl::InlinedVector<Value, 16> lanes;
    for (unsigned i = 0; i < count; ++i) lanes.push_back(each(i));
    return builder_.BuildVector(lanes);
  }

  // The scalar forms compute the first lane, and take the others from the first operand.
  template <typename Each>
  Value MapLanes(Each each) {
    return Tabulate(type_.lanes(),
                    [&](unsigned i) { return is_scalar_ && i > 0 ? A(i) : each(i); });
  }

  Value A(unsigned lane) { return builder_.Lane(arguments_[0], lane); }
  Value B(unsigned lane) { return builder_.Lane(arguments_[1], lane); }

  // Both operands with lanes of 32 bits, combined.
  Value Widened(Opcode extension, Opcode opcode) {
    const Value a = builder_.Resize(extension, arguments_[0], type_.WithElement(i32));
    const Value b = builder_.Resize(extension, arguments_[1], type_.WithElement(i32));
    return builder_.Binary(opcode, a, b);
  }

  Value SumsOfNeighbours(Value terms, unsigned group) {
    return Tabulate(type_.lanes() / group, [&](unsigned i) {
      Value sum = builder_.Lane(terms, i * group);
      for (unsigned j = 1; j < group; ++j)
        sum = builder_.Add(sum, builder_.Lane(terms, i * group + j));
      return sum;
    });
  }

  Value Pack(int64_t least, int64_t greatest) {
    const unsigned count = type_.lanes();
    return Tabulate(2 * count, [&](unsigned i) {
      const Value raised = builder_.Binary(kSMax, i < count ? A(i) : B(i - count), least);
      return builder_.Resize(kTrunc, builder_.Binary(kSMin, raised, greatest),
                             Type::Integer(element_.bits() / 2));
    });
  }

  Value SignBits() {
    const Type integers = type_.WithElement(Type::Integer(element_.bits()));
    const Value bits = builder_.Convert(kBitcast, arguments_[0], integers);
    const Value signs = builder_.Compare(Cond::kSlt, bits, builder_.Constant(integers, 0));
    return builder_.Resize(kZext, builder_.Convert(kBitcast, signs, Type::Integer(type_.lanes())),
                           i32);
  }

  Value IntegerArithmetic() {
    if (stem_ == "packssdw") return Pack(INT16_MIN, INT16_MAX);
    if (stem_ == "packsswb") return Pack(INT8_MIN, INT8_MAX);
    if (stem_ == "packuswb") return Pack(0, UINT8_MAX);
    if (stem_ == "pmovmskb") return SignBits();
    if (stem_ == "pmadd") return SumsOfNeighbours(Widened(kSext, kMul), 2);
    if (stem_ == "psad") {
      const Value sums = SumsOfNeighbours(builder_.Unary(kAbs, Widened(kZext, kSub)), 8);
      return builder_.Resize(kZext, sums, sums.type().WithElement(i64));
    }
    if (stem_ == "pmulh" || stem_ == "pmulhu") {
      const Value products = Widened(stem_ == "pmulh" ? kSext : kZext, kMul);
      return builder_.Resize(kTrunc, builder_.Binary(kSrl, products, 16), type_);
    }
    if (stem_ == "pavg") {
      const Value sums = builder_.Binary(kAdd, Widened(kZext, kAdd), 1);
      return builder_.Resize(kTrunc, builder_.Binary(kSrl, sums, 1), type_);
    }
    return {};
  }

  // One count serves all lanes. From the lanes' width up, it shifts every bit out.
  Value Shift() {
    const absl::string_view kind = absl::StripSuffix(stem_, "i");
    if (kind != "psll" && kind != "psrl" && kind != "psra") return {};
    const Opcode opcode = kind == "psll" ? kShl : kind == "psrl" ? kSrl : kSra;
    Value count = arguments_[1];
    if (count.type().is_vector())
      count = builder_.Lane(builder_.Convert(kBitcast, count, Type::Vector(i64, 2)), 0);
    const Value last = builder_.Constant(count.type(), element_.bits() - 1);
    const Value amount = builder_.Resize(kZext, builder_.Binary(kUMin, count, last), element_);
    const Value shifted =
        MapLanes([&](unsigned i) { return builder_.Binary(opcode, A(i), amount); });
    if (opcode == kSra) return shifted;
    const Value zero = builder_.Constant(type_, 0);
    return builder_.Select(builder_.Compare(Cond::kUgt, count, last), zero, shifted);
  }

  Value CompareLanes(Cond cond, unsigned lane) {
    const Value a = A(lane);
    return builder_.Compare(cond, a, B(lane));
  }

  Value FloatArithmetic() {
    if (stem_ == "min" || stem_ == "max") {
      return MapLanes([&](unsigned i) {
        const Value first_wins = CompareLanes(stem_ == "min" ? Cond::kFOlt : Cond::kFOgt, i);
        return builder_.Select(first_wins, A(i), B(i));
      });
    }
    if (stem_ != "rcp" && stem_ != "rsqrt") return {};
    return MapLanes([&](unsigned i) {
      return builder_.Instruction(stem_ == "rcp" ? RCPSS : RSQRTSS, f32, {A(i)});
    });
  }

  Value FloatTest() {
    using enum Cond;
    if (stem_ == "movmsk") return SignBits();
    if (stem_ == "cmp") {
      static constexpr Cond kPredicates[] = {kFOeq, kFOlt, kFOle, kFUno,
                                             kFUne, kFUge, kFUgt, kFOrd};
      const int64_t predicate = builder_.dag().Def(builder_.PartsOf(arguments_[2])[0]).imm;
      if (predicate < 0 || predicate >= std::ssize(kPredicates)) return {};  // Those of AVX.
      return MapLanes([&](unsigned i) {
        const Value mask = builder_.Resize(kSext, CompareLanes(kPredicates[predicate], i),
                                           Type::Integer(element_.bits()));
        return builder_.Convert(kBitcast, mask, element_);
      });
    }
    // ucomi differs only in the exceptions that it raises.
    static constexpr std::pair<absl::string_view, Cond> kOrders[] = {
        {"comieq", kFOeq}, {"comineq", kFUne}, {"comilt", kFOlt},
        {"comile", kFOle}, {"comigt", kFOgt},  {"comige", kFOge}};
    for (const auto& [name, cond] : kOrders) {
      if (absl::StripPrefix(stem_, "u") == name)
        return builder_.Resize(kZext, CompareLanes(cond, 0), i32);
    }
    return {};
  }

  // By the instructions themselves, which define a result for values out of range.
  Value ToInteger(Value value, Type type, bool truncates) {
    static constexpr MachineOpcode kOpcodes[2][2][2] = {
        {{NEAREST_SS32, NEAREST_SS64}, {NEAREST_SD32, NEAREST_SD64}},
        {{CVTSS32, CVTSS64}, {CVTSD32, CVTSD64}}};
    return builder_.Instruction(kOpcodes[truncates][element_ == f64][type == i64], type, {value});
  }

  Value Conversion() {
    absl::string_view rest = stem_;
    if (!absl::ConsumePrefix(&rest, "cvt")) return {};
    const bool truncates = absl::ConsumePrefix(&rest, "t");
    if (rest == "ss2si" || rest == "sd2si") return ToInteger(A(0), i32, truncates);
    if (rest == "ss2si64" || rest == "sd2si64") return ToInteger(A(0), i64, truncates);
    if (rest == "sd2ss") {
      return Tabulate(
          4, [&](unsigned i) { return i == 0 ? builder_.Convert(kFpRound, B(0), f32) : A(i); });
    }
    if (rest != "ps2dq" && rest != "pd2dq" && rest != "pd2ps") return {};
    const Type result = rest == "pd2ps" ? f32 : i32;
    return Tabulate(4, [&](unsigned i) {
      if (i >= type_.lanes()) return builder_.ConstantBits(result, {0});
      return result == f32 ? builder_.Convert(kFpRound, A(i), f32)
                           : ToInteger(A(i), i32, truncates);
    });
  }

  Builder& builder_;
  const absl::string_view stem_;  // The name without its suffixes, which the types repeat.
  const bool is_scalar_;
  const absl::Span<const Value> arguments_;
  const Type type_;
  const Type element_;
};

}  // namespace

Value ExpandSseIntrinsic(Builder& builder, absl::string_view name,
                         absl::Span<const Value> arguments) {
  const bool is_sse =
      absl::ConsumePrefix(&name, "x86.sse.") || absl::ConsumePrefix(&name, "x86.sse2.");
  if (!is_sse || arguments.empty() || !arguments[0].type().is_vector()) return {};
  return SseOperation(builder, name, arguments).Expand();
}

}  // namespace chaindag::x86_64
