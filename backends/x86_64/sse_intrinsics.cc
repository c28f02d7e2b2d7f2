// The intrinsics behind <immintrin.h> that work on a vector's first float, and the compares of
// floats. They become ordinary operations. intrinsics.td has the rest.

#include "sse_intrinsics.h"

#include "absl/strings/match.h"
#include "absl/strings/strip.h"

namespace chaindag::x86_64 {
namespace {

using enum Opcode;

// The conversions that round as MXCSR says. The others truncate.
bool ReadsRoundingMode(absl::string_view name) {
  return absl::StartsWith(name, "cvt") && !absl::StartsWith(name, "cvtt");
}

// One use of an intrinsic. Each group of them gives none for a name that is not its own.
class SseOperation {
 public:
  SseOperation(Builder& builder, const ProcessorTables& tables, absl::string_view name,
               absl::Span<const Value> arguments)
      : builder_(builder),
        tables_(tables),
        stem_(name.substr(0, name.find('.'))),
        is_scalar_(absl::EndsWith(name, ".ss") || absl::EndsWith(name, ".sd")),
        arguments_(arguments),
        element_(arguments[0].type().element()) {}

  Value Expand() {
    if (!element_.is_float()) return {};
    if (const Value result = FloatArithmetic()) return result;
    if (const Value result = FloatTest()) return result;
    return Conversion();
  }

 private:
  // Empty if it is missing, so that the builder refuses it.
  Value Argument(size_t index) const {
    return index < arguments_.size() ? arguments_[index] : Value();
  }

  // The scalar forms compute the first lane, and take the others from the first operand.
  Value WithFirstLane(Value lane) {
    return builder_.InsertElement(arguments_[0], lane, builder_.Constant(i32, 0));
  }

  Value A() { return builder_.Lane(arguments_[0], 0); }
  Value B() { return builder_.Lane(Argument(1), 0); }

  Value CompareFirst(Cond cond) {
    const Value a = A();
    return builder_.Compare(cond, a, B());
  }

  Value FloatArithmetic() {
    if (stem_ == "min" || stem_ == "max") {
      const Value first_wins = CompareFirst(stem_ == "min" ? Cond::kFOlt : Cond::kFOgt);
      return WithFirstLane(builder_.Select(first_wins, A(), B()));
    }
    if (stem_ != "rcp" && stem_ != "rsqrt") return {};
    return WithFirstLane(
        builder_.Instruction(tables_.FormOf(stem_ == "rcp" ? RCPSS : RSQRTSS), f32, {A()}));
  }

  Value FloatTest() {
    using enum Cond;

    if (stem_ == "cmp") {
      // The last bit of the five says only whether a quiet NaN signals.
      static constexpr std::optional<Cond> kPredicates[] = {
          kFOeq, kFOlt, kFOle, kFUno, kFUne, kFUge, kFUgt, kFOrd,
          kFUeq, kFUlt, kFUle, {},    kFOne, kFOge, kFOgt, {}};
      const int64_t predicate = builder_.AsConstant(Argument(2)).value_or(-1);
      if (predicate < 0 || predicate >= 2 * std::ssize(kPredicates)) return {};
      const std::optional<Cond> cond = kPredicates[predicate % std::size(kPredicates)];
      const Value holds =
          !cond        ? builder_.Constant(is_scalar_ ? i1 : arguments_[0].type().WithElement(i1),
                                           predicate >> 2 & 1)
          : is_scalar_ ? CompareFirst(*cond)
                       : builder_.Compare(*cond, arguments_[0], Argument(1));
      const Value mask =
          builder_.Resize(kSext, holds, holds.type().WithElement(Type::Integer(element_.bits())));
      const Value floats = builder_.Convert(kBitcast, mask, mask.type().WithElement(element_));
      return is_scalar_ ? WithFirstLane(floats) : floats;
    }
    // ucomi differs only in the exceptions that it raises.
    static constexpr std::pair<absl::string_view, Cond> kOrders[] = {
        {"comieq", kFOeq}, {"comineq", kFUne}, {"comilt", kFOlt},
        {"comile", kFOle}, {"comigt", kFOgt},  {"comige", kFOge}};
    for (const auto& [name, cond] : kOrders) {
      if (absl::StripPrefix(stem_, "u") == name)
        return builder_.Resize(kZext, CompareFirst(cond), i32);
    }
    return {};
  }

  // By the instructions themselves, which define a result for values out of range.
  Value ToInteger(Value value, Type type, bool truncates) {
    static constexpr MachineOpcode kOpcodes[2][2][2] = {
        {{NEAREST_SS32, NEAREST_SS64}, {NEAREST_SD32, NEAREST_SD64}},
        {{CVTSS32, CVTSS64}, {CVTSD32, CVTSD64}}};
    return builder_.Instruction(tables_.FormOf(kOpcodes[truncates][element_ == f64][type == i64]),
                                type, {value});
  }

  Value Conversion() {
    absl::string_view rest = stem_;
    if (!absl::ConsumePrefix(&rest, "cvt")) return {};
    const bool truncates = absl::ConsumePrefix(&rest, "t");
    if (rest == "ss2si" || rest == "sd2si") return ToInteger(A(), i32, truncates);
    if (rest == "ss2si64" || rest == "sd2si64") return ToInteger(A(), i64, truncates);
    return rest == "sd2ss" ? WithFirstLane(builder_.Convert(kFpRound, B(), f32)) : Value();
  }

  Builder& builder_;
  const ProcessorTables& tables_;
  const absl::string_view stem_;  // The name without its suffixes, which the types repeat.
  const bool is_scalar_;
  const absl::Span<const Value> arguments_;
  const Type element_;
};

}  // namespace

Value ExpandSseIntrinsic(Builder& builder, const ProcessorTables& tables, absl::string_view name,
                         absl::Span<const Value> arguments) {
  const bool is_sse = absl::ConsumePrefix(&name, "x86.sse.") ||
                      absl::ConsumePrefix(&name, "x86.sse2.") ||
                      (absl::ConsumePrefix(&name, "x86.avx.") && absl::StartsWith(name, "cmp."));
  if (!is_sse || name.empty() || arguments.empty() || !arguments[0].type().is_vector()) return {};
  if (!ReadsRoundingMode(name)) return SseOperation(builder, tables, name, arguments).Expand();
  Values pinned(arguments.begin(), arguments.end());
  pinned.back() = builder.Pin(pinned.back());
  const Value result = SseOperation(builder, tables, name, pinned).Expand();
  return result ? builder.Pin(result) : result;
}

}  // namespace chaindag::x86_64
