// Addresses, variable arguments, intrinsics and inline assembly constraints.

#include <bit>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "chaindag/builder/builtin_jumps.h"
#include "hooks.h"

namespace chaindag::systemz {
namespace {

constexpr int64_t kWord = 8;

// The ABI's va_list begins with how many general, and how many floating-point, registers are used.
constexpr int64_t kNextOnStack = 16;
constexpr int64_t kSaveArea = 24;
constexpr uint32_t kVaListSize = 32;
// Where in its save area the first of each kind lies, and the return address.
constexpr int64_t kFirstSaved[] = {16, 128};
constexpr int64_t kSavedReturnAddress = 112;

// The small code model keeps every symbol this far from the limits of a relative address.
constexpr int64_t kSymbolReach = 1 << 24;

Value ThreadPointer(Builder& builder) {
  const Value upper = builder.Binary(Opcode::kShl, builder.Instruction(EAR_high, i64, {}), 32);
  return builder.Instruction(EAR_low, i64, {upper});
}

Value ThreadOffset(Builder& builder, SymbolId symbol, Symbol::Tls tls) {
  const auto leaf = [&](Variant variant) { return builder.SymbolLeaf(symbol, 0, variant); };
  if (tls == Symbol::Tls::kInitialExec) return builder.LoadConstant(i64, leaf(kThreadGotEntry));
  if (tls == Symbol::Tls::kLocalExec)
    return builder.Instruction(LGRL_literal, i64, {leaf(kThreadOffset)});
  const Value entry = builder.Instruction(LGRL_literal, i64, {leaf(kTlsDescriptor)});
  const Value got = builder.Instruction(LARL_got, i64, {});
  return builder.Instruction(BRASL_tls, i64, {entry, got, leaf(kAddress)});
}

// The control register's two lowest bits are FLT_ROUNDS, except that 0 and 1 are swapped.
Value RoundingMode(Builder& builder) {
  const Values control =
      builder.Asm({.text = "efpc\t$0",
                   .operands = {{.constraints = {"r"}, .is_output = true, .type = i32}},
                   .has_side_effects = true});
  const Value mode = builder.Binary(Opcode::kAnd, control[0], 0b11);
  const Value is_swapped = builder.Compare(Cond::kUlt, mode, builder.Constant(i32, 2));
  return builder.Xor(mode, builder.Resize(Opcode::kZext, is_swapped, i32));
}

// Clang asks "test data class" for isnan and its kin under -frounding-math. From the lowest, the
// bits of its mask stand for these. Nothing if the mask tells a NaN's two signs apart.
std::optional<Values> TestDataClass(Builder& builder, Value value, Value mask) {
  using Class = FloatClass;
  constexpr uint32_t kClasses[] = {
      Class::kSignalingNan,      Class::kSignalingNan,      Class::kQuietNan,
      Class::kQuietNan,          Class::kNegativeInfinity,  Class::kPositiveInfinity,
      Class::kNegativeSubnormal, Class::kPositiveSubnormal, Class::kNegativeNormal,
      Class::kPositiveNormal,    Class::kNegativeZero,      Class::kPositiveZero};
  constexpr int64_t kNegativeNans = 0b0101;
  const std::optional<int64_t> bits = builder.AsConstant(mask);
  if (!bits || ((*bits ^ *bits >> 1) & kNegativeNans) != 0) return std::nullopt;
  uint32_t classes = 0;
  for (size_t i = 0; i < std::size(kClasses); ++i)
    classes |= (*bits >> i & 1) != 0 ? kClasses[i] : 0;
  return Values{builder.Resize(Opcode::kZext, builder.IsInClass(value, classes), i32)};
}

// The buffer of __builtin_setjmp holds r11, where to resume, the back chain, r15 and r13. GCC's
// code counts on the last.
constexpr char kSetJump[] = R"(stg %r11, 0(%r2)
	larl %r1, .LBB_resume${:uid}
	stg %r1, 8(%r2)
	mvc 16(8,%r2), 0(%r15)
	stg %r15, 24(%r2)
	lhi %r2, 0
	j .LBB_done${:uid}
.LBB_resume${:uid}:
	lhi %r2, 1
.LBB_done${:uid}:)";

constexpr char kLongJump[] = R"(lg %r1, 8(%r2)
	lg %r11, 0(%r2)
	lg %r13, 32(%r2)
	lg %r15, 24(%r2)
	mvc 0(8,%r15), 16(%r2)
	br %r1)";

constexpr BuiltinJumps kJumps = {kSetJump, kLongJump, "{r2}", R11};

}  // namespace

Value Lowering::GlobalAddress(Builder& builder, SymbolId symbol) const {
  const Symbol& described = builder.dag().module()[symbol];
  if (described.tls != Symbol::Tls::kNone) {
    const Value offset = ThreadOffset(builder, symbol, described.tls);
    return builder.Add(ThreadPointer(builder), offset);
  }
  // A relative address counts halfwords.
  const bool is_even = described.kind != Symbol::Kind::kData || described.align > 1;
  return described.binds_locally() && is_even
             ? builder.SymbolLeaf(symbol)
             : builder.LoadConstant(i64, builder.SymbolLeaf(symbol, 0, kGotEntry));
}

unsigned Lowering::AddressParts(uint8_t mode) const {
  if (mode >= relative2) return Address::kSymbol | Address::kOffset;
  return Address::kOffset | Address::kFrame |
         (mode == bdx20 || mode == bdx12 || mode == sum ? Address::kIndex : 0U);
}

bool Lowering::IsLegalAddress(uint8_t mode, const Address& address) const {
  if (mode >= relative2) {
    const int64_t align = 2 << (mode - relative2);
    if (!address.symbol || address.has_base()) return false;
    if (address.variant != kAddress) return address.variant == kGotEntry && address.offset == 0;
    return address.symbol_align >= align && address.offset % align == 0 &&
           address.offset > -kSymbolReach && address.offset < kSymbolReach;
  }
  if (mode == block12 && !address.has_base()) return false;
  if (HasOnlyShortDisplacement(mode)) return FitsShortDisplacement(address.offset);
  return FitsLongDisplacement(address.offset) &&
         (mode != sum || address.frame || address.operations > 1);
}

bool Lowering::HasShape(uint8_t shape, int64_t value) const {
  const auto bits = static_cast<uint64_t>(value);
  if (shape == kWithinByte)
    return bits != 0 && std::countr_zero(bits) / 8 == (63 - std::countl_zero(bits)) / 8;
  return bits != 0 && std::countl_zero(bits) + std::popcount(bits) + std::countr_zero(bits) == 64;
}

// No unnamed argument comes in a vector register.
Value Lowering::SaveVarArgs(Builder& builder, const VarArgs& state,
                            absl::Span<const Values> registers) const {
  const Value area = builder.Alloca(builder.target().convention().callee_area, kWord).address;
  for (size_t list = 0; list < std::size(kFirstSaved); ++list) {
    int64_t offset = kFirstSaved[list] + kWord * state.registers_used[list];
    for (const Value value : registers[list])
      builder.Store(value, builder.Add(area, std::exchange(offset, offset + kWord)));
  }
  return area;
}

void Lowering::VaStart(Builder& builder, const VarArgs& state, Value list) const {
  builder.Store(builder.Constant(i64, state.registers_used[0]), list);
  builder.Store(builder.Constant(i64, state.registers_used[1]), builder.Add(list, kWord));
  builder.Store(state.stack, builder.Add(list, kNextOnStack));
  builder.Store(state.saved, builder.Add(list, kSaveArea));
}

Value Lowering::VaArg(Builder& builder, Value list, Type type) const {
  if (type.is_vector() || type.bits() > 64 || type == f32) {
    builder.Fail(absl::StrCat("va_arg of ", type.name(), " is not supported"));
    return builder.Undef(type);
  }
  const size_t kind = type.is_float() ? 1 : 0;
  const auto limit =
      static_cast<int64_t>(builder.target().convention().arguments[kind].registers.size());
  const Value used_field = builder.Add(list, type.is_float() ? kWord : 0);
  const Value stack_field = builder.Add(list, kNextOnStack);
  const Value used = builder.Load(i64, used_field);
  const Value stack = builder.Load(i64, stack_field);
  const Value area =
      builder.Add(builder.Load(i64, builder.Add(list, kSaveArea)), kFirstSaved[kind]);
  const Value fits = builder.Compare(Cond::kUlt, used, builder.Constant(i64, limit));
  builder.Store(builder.Select(fits, builder.Add(used, 1), used), used_field);
  builder.Store(builder.Select(fits, stack, builder.Add(stack, kWord)), stack_field);
  const Value saved = builder.Add(area, builder.Binary(Opcode::kMul, used, kWord));
  const Value slot = builder.Select(fits, saved, stack);
  return builder.Load(type, builder.Add(slot, kWord - type.bytes()), {.align = 1});
}

uint32_t Lowering::VaListSize(const Target& /*target*/) const { return kVaListSize; }

Value Lowering::FrameAddress(Builder& builder) const {
  return builder.Instruction(CALLER_FRAME, i64, {builder.Alloca(1, 1).address});
}

// A function with a frame pointer saves r11 to r15.
Value Lowering::ReturnAddress(Builder& builder) const {
  return builder.Load(i64, builder.Add(FrameAddress(builder), kSavedReturnAddress));
}

std::optional<Values> Lowering::Intrinsic(Builder& builder, absl::string_view name,
                                          absl::Span<const Value> arguments) const {
  if (std::optional<Values> results = kJumps.Lower(builder, name, arguments)) return results;
  if (name == "s390.tdc" && arguments.size() == 2)
    return TestDataClass(builder, arguments[0], arguments[1]);
  if (name == "get.rounding") return Values{RoundingMode(builder)};
  if (name == "thread.pointer") return Values{ThreadPointer(builder)};
  return std::nullopt;
}

Value Lowering::LoadStackGuard(Builder& builder) const {
  constexpr int64_t kInThreadBlock = 40;
  return builder.Load(i64, builder.Add(ThreadPointer(builder), kInThreadBlock));
}

std::string Lowering::SetAndJump(size_t operand, unsigned number, absl::string_view label) const {
  return absl::StrCat("lhi\t$", operand, ", ", number, "\n\tj\t", label);
}

std::optional<AsmConstraint> Lowering::ResolveConstraint(absl::string_view code, Type type) const {
  const ClassId floats = type.bits() == 32 && !type.is_vector() ? FP32 : FP64;
  switch (code.size() == 1 ? code[0] : '\0') {
    case 'd':
      return AsmConstraint{GR64};
    case 'a':
      return AsmConstraint{ADDR64};
    case 'f':
      return AsmConstraint{floats};
    case 'v':
      return AsmConstraint{type.bits() <= 64 ? floats : VR128};
    case 'Q':
    case 'R':
    case 'S':
    case 'T':
      return AsmConstraint{.memory = true};
    case 'I':
      return AsmConstraint::Range(0, 255);
    case 'J':
      return AsmConstraint::Range(0, 4095);
    case 'K':
      return AsmConstraint::Range(INT16_MIN, INT16_MAX);
    case 'L':
      return AsmConstraint::Range(-(1 << 19), (1 << 19) - 1);
    case 'M':
      return AsmConstraint::Range(INT32_MAX, INT32_MAX);
    default:
      return std::nullopt;
  }
}

std::optional<PhysReg> Lowering::RegisterNamed(const Target& target, absl::string_view name) const {
  unsigned number = 0;
  if (name.size() > 1 && absl::SimpleAtoi(name.substr(1), &number) && number < 32) {
    // Only the first sixteen vector registers overlap the float registers.
    if (number < 16 ? name[0] == 'a' : name[0] == 'v') return PhysReg::kNone;
    if (name[0] == 'v') return LoweringHooks::RegisterNamed(target, absl::StrCat("f", number));
  }
  return name == "fpc" ? PhysReg::kNone : LoweringHooks::RegisterNamed(target, name);
}

}  // namespace chaindag::systemz
