// Random calls to the builder, mostly right and now and then wrong. None may crash. What the
// builder accepts must pass every verifier, and a value of another function is never accepted.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "backends.h"
#include "chaindag/codegen/compiler.h"
#include "gtest/gtest.h"

namespace chaindag {
namespace {

using enum Opcode;

constexpr Type kIntegers[] = {i1, i8, i16, i32, i64, i128, Type::Integer(24)};
constexpr Type kFloats[] = {f32, f32, f64, f64, f16, f80, f128};
constexpr Type kVectors[] = {Type::Vector(i32, 4), Type::Vector(i8, 3), Type::Vector(f32, 4)};
constexpr Type kOddTypes[] = {Type(),
                              Type::Chain(),
                              Type::Flags(),
                              Type::Integer(0),
                              Type::Float(24),
                              Type::Integer(60000),
                              Type::Vector(i8, 2000),
                              Type::Vector(i64, 1),
                              Type::Integer(200)};

// A front end that errs in one choice out of `care`.
class RandomFrontEnd {
 public:
  RandomFrontEnd(Compiler& compiler, uint32_t seed, uint32_t care, std::vector<Value> foreign)
      : compiler_(compiler), random_(seed), care_(care), foreign_(std::move(foreign)) {}

  absl::Status BuildFunction() {
    symbols_ = {compiler_.module().LibraryFunction("g"), compiler_.module().Add({.size = 64})};
    signature_ = AnySignature();
    b_ = &compiler_.BeginFunction(
        Slips() ? AnySymbol() : compiler_.module().Add({.kind = Symbol::Kind::kFunction}),
        signature_,
        {.optimize_for_size = Below(4) == 0,
         .has_canary = Below(8) == 0,
         .max_nodes = Below(8) == 0 ? Below(300) : SIZE_MAX});
    for (size_t i = 0; i < signature_.parameters.size(); ++i) Keep(b_->Argument(i));
    for (uint32_t i = Below(5); i > 0; --i) blocks_.push_back(b_->AddBlock());
    for (const BlockId block : blocks_) phis_.push_back(b_->Phi(block, AnyType()));
    BuildBlock();
    const size_t in_entry = usable_.size();
    for (size_t i = 0; i < blocks_.size(); ++i) {
      usable_.resize(in_entry);
      b_->BeginBlock(Slips() ? AnyBlock() : blocks_[i]);
      Keep(phis_[i]);
      BuildBlock();
    }
    return compiler_.EndFunction();
  }

  // With no function to add to.
  void CarryOn() { BuildBlock(); }

  const std::vector<Value>& values() const { return all_; }
  bool used_foreign_value() const { return used_foreign_value_; }

 private:
  uint32_t Below(size_t limit) { return random_() % limit; }
  bool Slips() { return Below(care_) == 0; }
  template <typename List>
  auto OneOf(const List& list) {
    return *(std::begin(list) + Below(std::size(list)));
  }
  template <typename T>
  T OneOf(std::initializer_list<T> list) {
    return *(list.begin() + Below(list.size()));
  }
  template <typename Enum>
  Enum OrAny(Enum right) {
    return Slips() ? static_cast<Enum>(Below(OneOf({16, 256}))) : right;
  }

  // ---- Parameters ----

  Type AnyType() {
    return Below(4) == 0 ? OneOf(kVectors) : Below(4) == 0 ? OneOf(kFloats) : OneOf(kIntegers);
  }
  Type Like(Type type) { return !Slips() ? type : Below(2) == 0 ? OneOf(kOddTypes) : AnyType(); }
  SymbolId AnySymbol() { return Slips() ? OneOf({SymbolId(), SymbolId(999)}) : OneOf(symbols_); }
  BlockId AnyBlock() {
    return blocks_.empty() || Slips() ? OneOf({BlockId(), BlockId(Below(12))}) : OneOf(blocks_);
  }
  uint64_t AnyAlignment() { return Slips() ? OneOf<uint64_t>({0, 3, 1ULL << 63}) : 1 << Below(4); }
  Access AnyAccess() {
    Access access = {AnyAlignment(), Below(4) == 0, OrAny(Ordering::kNotAtomic)};
    if (Slips()) access.object = {OrAny(MemObject::Kind::kFrame), 500};
    if (Slips()) access.address_space = Below(3);
    return access;
  }
  Signature AnySignature() {
    Signature signature = {.is_vararg = Below(8) == 0};
    for (uint32_t i = Below(5); i > 0; --i) {
      signature.parameters.push_back({Like(AnyType()), OrAny(Parameter::Passing::kDirect)});
      if (Slips()) signature.parameters.back().size = OneOf<uint64_t>({5, UINT64_MAX});
    }
    for (uint32_t i = Below(3); i > 0; --i)
      signature.results.push_back({Like(AnyType()), OrAny(Parameter::Passing::kDirect)});
    return signature;
  }

  Value Wrong() {
    if (Below(3) != 0 && !all_.empty()) return OneOf(all_);
    if (Below(2) == 0 || foreign_.empty()) return {};
    used_foreign_value_ = true;
    return OneOf(foreign_);
  }
  Value Of(Type type) {
    if (Slips()) return Wrong();
    for (size_t tries = usable_.size(); tries > 0; --tries) {
      if (const Value value = OneOf(usable_); value.type() == type) return value;
    }
    if (Below(8) == 0) return b_->Undef(type);
    if (type.is_integer() && Below(2) == 0) return b_->Constant(type, Below(40));
    return b_->Load(type, b_->GlobalAddress(symbols_[1]));
  }
  Value Pointer() { return Of(b_->pointer_type()); }
  Values For(absl::Span<const Parameter> parameters) {
    Values values;
    for (const Parameter& parameter : parameters) values.push_back(Of(parameter.type));
    if (Slips()) values.push_back(Pointer());
    return values;
  }

  void Keep(Value value) {
    usable_.push_back(value);
    if (value) all_.push_back(value);
  }
  void Keep(std::pair<Value, Value> values) {
    Keep(values.first);
    Keep(values.second);
  }
  void Keep(const Values& values) {
    for (const Value value : values) Keep(value);
  }

  // ---- Calls ----

  void Integers() {
    const Type type = Below(4) == 0 ? kVectors[Below(2)] : OneOf(kIntegers);
    const Type other = type.WithElement(OneOf(kIntegers));
    const Value x = Of(type);
    // clang-format off
    switch (Below(11)) {
      case 0: return Keep(b_->Binary(OrAny(OneOf({kAdd, kSub, kMul, kXor, kShl, kSra, kUMin})), x, Of(type)));
      case 1: return Keep(b_->Unary(OrAny(OneOf({kAbs, kClz, kPopCount})), x));
      case 2: return Keep(b_->Compare(OrAny(OneOf({Cond::kEq, Cond::kSlt, Cond::kUge})), x, Of(type)));
      case 3: return Keep(b_->Select(Of(type.WithElement(i1)), x, Of(type)));
      case 4: return Keep(b_->WithOverflow(OrAny(kAdd), Below(2) == 0, x, Of(type)));
      case 5: return Keep(b_->FunnelShift(OrAny(kShl), x, x, Of(type)));
      case 6: return Keep(b_->ThreeWayCompare(true, x, Of(type), Like(type.WithElement(i8))));
      case 7: return Keep(b_->ExactDivide(OrAny(kSDiv), x, Of(type)));
      case 8: return Keep(b_->SaturatingShift(false, x, Of(type)));
      case 9: return Keep(b_->Freeze(b_->Xor(x, Of(type))));
      default: return Keep(b_->Resize(OrAny(kSext), b_->Or(x, Of(type)), Like(other)));
    }
    // clang-format on
  }

  void Floats() {
    const Type type = Below(4) == 0 ? kVectors[2] : OneOf(kFloats);
    const Value x = Of(type);
    const Type integer = type.WithElement(i16);
    // clang-format off
    switch (Below(11)) {
      case 0: return Keep(b_->Binary(OrAny(OneOf({kFAdd, kFDiv, kFMinimum})), x, Of(type)));
      case 1: return Keep(b_->Convert(OrAny(OneOf({kFpToSint, kFpToUintSat})), x, Like(integer)));
      case 2: return Keep(b_->Convert(OrAny(kBitcast), x, Like(Type::Integer(type.bits()))));
      case 3: return Keep(b_->MathCall("pow", Like(type), {x, Of(type)}));
      case 4: return Keep(b_->FusedMultiplyAdd(x, x, Of(type)));
      case 5: return Keep(b_->IntegerPower(x, Of(i16)));
      case 6: return Keep(b_->SplitExponent(x, Like(integer)));
      case 7: return Keep(b_->SplitFraction(x));
      case 8: return Keep(b_->IsInClass(x, Slips() ? random_() : Below(1024)));
      case 9: return Keep(b_->Pin(b_->Canonicalize(x)));
      default: return Keep(b_->Compare(OrAny(Cond::kFOlt), x, Of(type)));
    }
    // clang-format on
  }

  void Vectors() {
    const Type type = OneOf(kVectors);
    const Value x = Of(type);
    const auto element = [&] { return Of(type.element()); };
    const auto mask = [&] { return Of(type.WithElement(i1)); };
    // clang-format off
    switch (Below(9)) {
      case 0: return Keep(b_->BuildVector({b_->Lane(x, Below(5)), element()}));
      case 1: return Keep(b_->ExtractElement(x, Of(i8)));
      case 2: return Keep(b_->InsertElement(x, element(), Of(i8)));
      case 3: return Keep(b_->Reduce(OrAny(type.is_float() ? kFAdd : kAdd), x));
      case 4: return Keep(b_->PartialSums(x, b_->Splat(Like(type), element())));
      case 5: return Keep(b_->LastActiveValue(x, mask(), element()));
      case 6: return Keep(b_->FirstActiveLane(b_->Compare(OrAny(type.is_float() ? Cond::kFOeq : Cond::kEq), x, x), Like(i8)));
      case 7: return Keep(b_->MaskedLoad(Pointer(), mask(), x, {AnyAlignment()}));
      default: return b_->MaskedStore(x, Pointer(), b_->ActiveLaneMask(Of(i8), Of(i8), Like(type.WithElement(i1))));
    }
    // clang-format on
  }

  void Memory() {
    const Value at = Pointer();
    const Type word = OneOf({i8, i16, i32});
    // clang-format off
    switch (Below(9)) {
      case 0: return Keep(b_->Load(Like(AnyType()), at, AnyAccess()));
      case 1: return b_->MemMove(at, Pointer(), Of(i8), AnyAccess(), AnyAccess());
      case 2: return b_->MemSet(at, Of(i8), Of(i8), AnyAccess(), Slips());
      case 3: return Keep(b_->AtomicUpdate(OrAny(AtomicOp::kUMax), at, Of(word), AnyAccess()));
      case 4: return Keep(b_->CompareExchange(at, Of(word), Of(word), AnyAccess()));
      case 5: b_->Fence(OrAny(Ordering::kSeqCst)); [[fallthrough]];
      default: return b_->Store(Of(AnyType()), at, AnyAccess());
    }
    // clang-format on
  }

  void Variables() {
    if (variables_.empty() || Below(4) == 0) variables_.push_back(b_->Declare(Like(AnyType())));
    const Variable variable = Slips() ? Variable() : OneOf(variables_);
    Below(2) == 0 ? Keep(b_->Get(variable)) : b_->Set(variable, Of(variable.type()));
  }

  void Others() {
    switch (Below(Slips() ? 16 : 5)) {
      case 0: {
        const auto [address, object] = b_->Alloca(Slips() ? UINT64_MAX : 32, AnyAlignment());
        b_->LifetimeStart(Slips() ? MemObject{MemObject::Kind::kFrame, Below(4)} : object);
        return Keep(address);
      }
      case 1:
        return Keep(b_->GlobalAddress(AnySymbol(), Below(9)));
      case 2:
        return Keep(b_->Asm(
            {.operands = {
                 {.constraints = {Slips() ? "0" : "r"}, .is_output = true, .type = Like(i8)},
                 {.constraints = {Slips() ? OneOf({"1", "i", "m", ""}) : "0"},
                  .type = i8,
                  .value = Of(i8)}}}));
      case 3:
      case 4: {
        const Signature signature = AnySignature();
        const Builder::Callee callee = Below(2) == 0 ? Builder::Callee(Pointer()) : AnySymbol();
        return Keep(b_->Call(callee, signature, For(signature.parameters)));
      }
      case 5:
        return b_->AddIncoming(Wrong(), AnyBlock(), Wrong());
      case 6:
        return b_->BindLabel(AnyBlock(),
                             Below(2) == 0 ? AnySymbol() : compiler_.module().AddLabel());
      case 7:
        return Keep(b_->Instruction(Below(2000), AnyType(), {Wrong(), Wrong()}));
      case 8:
        return Keep(b_->VaArg(Pointer(), Like(i32)));
      case 9:
        return Keep(b_->DynamicAlloca(Of(i8), AnyAlignment()));
      case 10:
        return Keep(b_->TestFlags(OrAny(Cond::kEq), Wrong()));
      case 11:
        return Keep(b_->SymbolLeaf(AnySymbol(), Below(9), Below(OneOf({5, 256}))));
      case 12:
        return Keep(b_->ReadRegister(
            static_cast<PhysReg>(Below(b_->target().tables().registers.size() + 1))));
      case 13:
      case 14:
        return OwnNode();
      default:
        return Terminator();
    }
  }

  void OwnNode() {
    const absl::Span<const TargetNodeDesc> nodes = b_->target().tables().nodes;
    const size_t index = Below(nodes.size() + 1);
    Values operands;
    if (index < nodes.size()) {
      for (const Type type : nodes[index].operands) operands.push_back(Of(type));
    }
    Keep(b_->TargetNode(static_cast<TargetNodeId>(index), operands));
  }

  bool TailCall() {
    Signature signature = AnySignature();
    if (!Slips()) signature.results = signature_.results;
    const Builder::Callee callee = Below(2) == 0 ? Builder::Callee(Pointer()) : AnySymbol();
    return b_->TryTailCall(callee, signature, For(signature.parameters));
  }

  // A block for the open one to branch to, whose phi it feeds.
  BlockId Target() {
    if (blocks_.empty() || Slips()) return AnyBlock();
    const size_t index = Below(blocks_.size());
    if (std::ranges::count(fed_, index) == 0 || Slips())
      b_->AddIncoming(phis_[index], b_->current_block(), Of(phis_[index].type()));
    fed_.push_back(index);
    return blocks_[index];
  }

  void Terminator() {
    fed_.clear();
    const float weight = Slips() ? OneOf({NAN, -1.0F, INFINITY}) : 1;
    switch (Below(blocks_.empty() ? 1 : 5)) {
      case 0:
        if (Below(4) == 0 && TailCall()) return;
        return b_->Return(For(signature_.results));
      case 1:
        return b_->Branch(Target());
      case 2: {
        std::vector<SwitchCase> cases(Below(7));
        for (SwitchCase& each : cases)
          each = {Slips() ? int64_t{Below(400)} : &each - cases.data(), Target(), weight};
        return b_->Switch(Of(OneOf({i8, i32, i128})), cases, Target());
      }
      default:
        return b_->Branch(Of(i1), Target(), Target(), weight / 2);
    }
  }

  void BuildBlock() {
    static constexpr void (RandomFrontEnd::* kKinds[])() = {
        &RandomFrontEnd::Integers, &RandomFrontEnd::Floats,    &RandomFrontEnd::Vectors,
        &RandomFrontEnd::Memory,   &RandomFrontEnd::Variables, &RandomFrontEnd::Variables,
        &RandomFrontEnd::Others};
    for (uint32_t i = Below(8); i > 0; --i) std::invoke(OneOf(kKinds), this);
    if (!Slips()) Terminator();
  }

  Compiler& compiler_;
  std::mt19937 random_;
  const uint32_t care_;
  const std::vector<Value> foreign_;
  bool used_foreign_value_ = false;

  Builder* b_ = nullptr;
  Signature signature_;
  std::vector<SymbolId> symbols_;
  std::vector<BlockId> blocks_;
  std::vector<Value> phis_;  // One for each of those blocks.
  std::vector<size_t> fed_;
  std::vector<Variable> variables_;
  std::vector<Value> usable_;  // Those of the entry and of the open block.
  std::vector<Value> all_;
};

TEST(RandomCallsTest, CompileOrAreRefused) {
  // For a longer campaign.
  const char* wanted = std::getenv("CHAINDAG_RANDOM_CALLS");
  const uint32_t runs = wanted != nullptr ? std::stoul(wanted) : 1500;
  uint32_t compiled = 0;
  std::vector<Value> foreign;
  for (uint32_t seed = 0; seed < runs; ++seed) {
    SCOPED_TRACE(seed);
    Compiler compiler(*Backends()[seed % Backends().size()], {.verify = seed % 7 != 0});
    constexpr uint32_t kCare[] = {8, 60, 200, 1000};
    RandomFrontEnd front_end(compiler, seed, kCare[seed % std::size(kCare)], foreign);
    const absl::Status status = front_end.BuildFunction();
    EXPECT_NE(status.code(), absl::StatusCode::kInternal) << status;
    EXPECT_FALSE(status.ok() && front_end.used_foreign_value());
    EXPECT_EQ(compiler.Finish().status(), status);
    compiled += status.ok() ? 1 : 0;
    front_end.CarryOn();
    foreign = front_end.values();
  }
  EXPECT_GT(compiled, runs / 5);
  EXPECT_LT(compiled, runs - runs / 5);
}

}  // namespace
}  // namespace chaindag
