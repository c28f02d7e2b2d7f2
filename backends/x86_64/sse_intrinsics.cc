// The intrinsics behind <emmintrin.h>. Libraries use them without asking, since every x86-64 CPU
// has SSE2. clang writes the rest of that header as ordinary vector operations.

#include "sse_intrinsics.h"

#include <algorithm>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "x86_64.td.h"

namespace chaindag::x86_64 {
namespace {

using enum Opcode;

// An intrinsic that is one instruction, with the same operands.
struct Direct {
  absl::string_view name;
  MachineOpcode opcode;
  Type result;  // None for that of the first operand.
};

constexpr Type v4i32 = Type::Vector(i32, 4);
constexpr Direct kDirect[] = {{"packssdw.128", PACKSSDW, Type::Vector(i16, 8)},
                              {"packsswb.128", PACKSSWB, Type::Vector(i8, 16)},
                              {"packuswb.128", PACKUSWB, Type::Vector(i8, 16)},
                              {"pmovmskb.128", PMOVMSKB, i32},
                              {"pmadd.wd", PMADDWD, v4i32},
                              {"psad.bw", PSADBW, Type::Vector(i64, 2)},
                              {"pmulh.w", PMULHWrr},
                              {"pmulhu.w", PMULHUWrr},
                              {"pavg.b", PAVGB},
                              {"pavg.w", PAVGW},
                              {"min.ps", MINPS},
                              {"min.pd", MINPD},
                              {"max.ps", MAXPS},
                              {"max.pd", MAXPD},
                              {"rcp.ps", RCPPS},
                              {"rsqrt.ps", RSQRTPS},
                              {"movmsk.ps", MOVMSKPS, i32},
                              {"movmsk.pd", MOVMSKPD, i32},
                              {"cvtps2dq", CVTPS2DQ, v4i32},
                              {"cvttps2dq", CVTTPS2DQ, v4i32},
                              {"cvtpd2dq", CVTPD2DQ, v4i32},
                              {"cvttpd2dq", CVTTPD2DQ, v4i32},
                              {"cvtpd2ps", CVTPD2PS, Type::Vector(f32, 4)}};

// The conversions that round as MXCSR says. The others truncate.
bool ReadsRoundingMode(absl::string_view name) {
  return absl::StartsWith(name, "cvt") && !absl::StartsWith(name, "cvtt");
}

// One use of an intrinsic. Each group of them gives none for a name that is not its own.
class SseOperation {
 public:
  SseOperation(Builder& builder, absl::string_view name, absl::Span<const Value> arguments)
      : builder_(builder),
        name_(name),
        stem_(name.substr(0, name.find('.'))),
        is_scalar_(absl::EndsWith(name, ".ss") || absl::EndsWith(name, ".sd")),
        arguments_(arguments),
        type_(arguments[0].type()),
        element_(type_.element()) {}

  Value Expand() {
    if (const auto* direct = std::ranges::find(kDirect, name_, &Direct::name);
        direct != std::end(kDirect)) {
      return builder_.Instruction(direct->opcode, direct->result.is_none() ? type_ : direct->result,
                                  arguments_);
    }
    if (!element_.is_float()) return Shift();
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

  Value Shift() {
    struct Forms {
      absl::string_view name;
      MachineOpcode by_register;
      MachineOpcode by_constant;
    };
    static constexpr Forms kShifts[] = {{"psllw", PSLLWrr, PSLLWri}, {"pslld", PSLLDrr, PSLLDri},
                                        {"psllq", PSLLQrr, PSLLQri}, {"psrlw", PSRLWrr, PSRLWri},
                                        {"psrld", PSRLDrr, PSRLDri}, {"psrlq", PSRLQrr, PSRLQri},
                                        {"psraw", PSRAWrr, PSRAWri}, {"psrad", PSRADrr, PSRADri}};
    const std::string name =
        absl::StrCat(absl::StripSuffix(stem_, "i"), name_.substr(name_.size() - 1));
    const auto* forms = std::ranges::find(kShifts, name, &Forms::name);
    if (forms == std::end(kShifts)) return {};
    Value count = Argument(1);
    if (const auto constant = builder_.dag().AsConstant(builder_.PartsOf(count)[0])) {
      count = builder_.Constant(i32, std::min<uint32_t>(*constant, UINT8_MAX));
      return builder_.Instruction(forms->by_constant, type_, {arguments_[0], count});
    }
    if (!count.type().is_vector()) count = builder_.Instruction(MOVD_TO_VECTOR, type_, {count});
    return builder_.Instruction(forms->by_register, type_, {arguments_[0], count});
  }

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
    return WithFirstLane(builder_.Instruction(stem_ == "rcp" ? RCPSS : RSQRTSS, f32, {A()}));
  }

  Value FloatTest() {
    using enum Cond;

    if (stem_ == "cmp") {
      static constexpr Cond kPredicates[] = {kFOeq, kFOlt, kFOle, kFUno,
                                             kFUne, kFUge, kFUgt, kFOrd};
      const int64_t predicate = builder_.AsConstant(Argument(2)).value_or(-1);
      if (predicate < 0 || predicate >= std::ssize(kPredicates)) return {};  // Those of AVX.
      const Cond cond = kPredicates[predicate];
      const Value holds =
          is_scalar_ ? CompareFirst(cond) : builder_.Compare(cond, arguments_[0], Argument(1));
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
    return builder_.Instruction(kOpcodes[truncates][element_ == f64][type == i64], type, {value});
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
  const absl::string_view name_;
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
  if (!is_sse || name.empty() || arguments.empty() || !arguments[0].type().is_vector()) return {};
  if (!ReadsRoundingMode(name)) return SseOperation(builder, name, arguments).Expand();
  Values pinned(arguments.begin(), arguments.end());
  pinned.back() = builder.Pin(pinned.back());
  const Value result = SseOperation(builder, name, pinned).Expand();
  return result ? builder.Pin(result) : result;
}

}  // namespace chaindag::x86_64
