// Custom lowering and combines.

#include <functional>
#include <optional>
#include <vector>

#include "chaindag/codegen/forwarding_backend.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "simulator.h"
#include "test_machine.h"

namespace chaindag::test_machine {
namespace {

using enum Opcode;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

using Hook = std::function<std::optional<Value>(Builder&, const DagOperation&)>;

struct Hooks {
  std::vector<Opcode> lowered;
  Hook lower;
  std::vector<Opcode> combined;
  Hook combine;
};

class HookedBackend final : public ForwardingBackend, LoweringHooks {
 public:
  explicit HookedBackend(Hooks hooks)
      : ForwardingBackend(TestBackend()), hooks_(std::move(hooks)) {}
  const LoweringHooks& lowering() const override { return *this; }

 private:
  std::vector<Opcode> LoweredOpcodes() const override { return hooks_.lowered; }
  std::optional<Value> Lower(Builder& builder, const DagOperation& operation) const override {
    return hooks_.lower(builder, operation);
  }
  std::vector<Opcode> CombinedOpcodes() const override { return hooks_.combined; }
  std::optional<Value> Combine(Builder& builder, const DagOperation& node) const override {
    return hooks_.combine(builder, node);
  }

  Hooks hooks_;
};

// A function for a machine with these hooks.
struct Hooked {
  explicit Hooked(Hooks hooks) : backend(std::move(hooks)) {}

  Word Computed(Value result, const Arguments& arguments) {
    EXPECT_EQ(stages.Return(builder.Resize(kZext, result, i16)), absl::OkStatus());
    EXPECT_EQ(stages.Select(), absl::OkStatus());
    EXPECT_EQ(stages.Allocate(), absl::OkStatus());
    return Simulate(stages.function, arguments, environment).value();
  }

  HookedBackend backend;
  Stages stages{{.backend = &backend}};
  Builder& builder = stages.builder;
  const Value a = builder.Argument(0);
  const Value b = builder.Argument(1);
  Environment environment;
};

// A shift, one place at a time.
std::optional<Value> ShiftByLoop(Builder& builder, const DagOperation& shift) {
  const BlockId before = builder.current_block();
  const BlockId test = builder.AddBlock();
  const BlockId body = builder.AddBlock();
  const BlockId done = builder.AddBlock();
  const Value value = builder.Phi(test, shift.type);
  const Value left = builder.Phi(test, i16);
  builder.AddIncoming(value, before, shift.operands[0]);
  builder.AddIncoming(left, before, builder.Resize(kZext, shift.operands[1], i16));
  builder.Branch(test);
  builder.BeginBlock(test);
  builder.Branch(builder.Compare(Cond::kEq, left, builder.Constant(i16, 0)), done, body);
  builder.BeginBlock(body);
  builder.AddIncoming(value, body, builder.Binary(shift.opcode, value, 1));
  builder.AddIncoming(left, body, builder.Add(left, -1));
  builder.Branch(test);
  builder.BeginBlock(done);
  return value;
}

TEST(LoweringTest, MayAddALoopAtAnIllegalType) {
  Hooked f({{kShl}, ShiftByLoop});
  const Value wide =
      f.builder.Binary(kShl, f.builder.Resize(kZext, f.a, i32), f.builder.Resize(kZext, f.b, i32));
  EXPECT_EQ(f.Computed(f.builder.Binary(kSrl, wide, 16), {0x1234, 12}), 0x123);
  EXPECT_THAT(f.stages.Instructions(), Not(Contains("SHLrr")));
}

TEST(LoweringTest, FrontEndsPhisSeeThroughItsBlocks) {
  Hooked f({{kShl}, ShiftByLoop});
  Builder& builder = f.builder;
  const BlockId loop = builder.AddBlock();
  const BlockId done = builder.AddBlock();
  const Value value = builder.Phi(loop, i16);
  builder.AddIncoming(value, BlockId(0), builder.Binary(kShl, f.a, f.b));
  builder.Branch(loop);
  builder.BeginBlock(loop);
  const Value next = builder.Binary(kShl, value, f.b);
  EXPECT_EQ(builder.current_block(), loop);
  builder.AddIncoming(value, loop, next);
  builder.Branch(builder.Compare(Cond::kUlt, next, builder.Constant(i16, 100)), loop, done);
  builder.BeginBlock(done);
  EXPECT_EQ(f.Computed(next, {1, 2}), 256);
}

TEST(LoweringTest, MayAddBlocksWithinTheBuildersOwnLoops) {
  Hooked f({{kShl}, ShiftByLoop});
  const Type wide = Type::Integer(144);  // No library function divides it.
  const Value quotient = f.builder.Binary(kUDiv, f.builder.Resize(kZext, f.a, wide),
                                          f.builder.Resize(kZext, f.b, wide));
  ASSERT_EQ(f.stages.Return(f.builder.Resize(kZext, quotient, i16)), absl::OkStatus());
  EXPECT_THAT(f.stages.Interpret({1000, 7, 0, 0}).value(), ElementsAre(142));
}

TEST(LoweringTest, MayWrapWhatTheBuilderWouldDo) {
  const auto banked = [](Builder& builder, const DagOperation& access) -> std::optional<Value> {
    if (!access.access.is_volatile) return std::nullopt;
    const Value address = builder.Add(access.operands.back(), 0x100);
    if (access.opcode == kLoad) return builder.Load(access.type, address, access.access);
    builder.Store(access.operands[0], address, access.access);
    return Value();
  };
  Hooked f({{kLoad, kStore}, banked});
  f.builder.Store(f.builder.Load(i16, f.a), f.a, Volatile());
  f.environment.memory = {{2, 5}, {0x104, 9}};
  EXPECT_EQ(f.Computed(f.builder.Load(i16, f.b, Volatile()), {2, 4}), 9);
  EXPECT_EQ(f.environment.memory[0x102], 5);
}

TEST(LoweringTest, SeesEachKindOfCall) {
  std::vector<Opcode> seen;
  const auto note = [&](Builder&, const DagOperation& operation) -> std::optional<Value> {
    seen.push_back(operation.opcode);
    return std::nullopt;
  };
  Hooked f({{kSetCC, kSelectCC, kTrunc, kSext, kByteSwap}, note});
  const Value chosen = f.builder.Select(f.builder.Compare(Cond::kUlt, f.a, f.b), f.a, f.b);
  f.builder.Convert(kSext, f.builder.Resize(kZext, chosen, i8), i16);
  EXPECT_THAT(seen, ElementsAre(kSetCC, kSelectCC, kTrunc, kSext));
  f.builder.Unary(kByteSwap, f.a);
  EXPECT_THAT(seen, Contains(kByteSwap));
}

TEST(LoweringTest, MistakesAreErrors) {
  Hooked narrow(
      {{kAdd}, [](Builder& builder, const DagOperation&) { return builder.Constant(i8, 0); }});
  EXPECT_THAT(narrow.stages.Return(narrow.builder.Add(narrow.a, narrow.b)).message(),
              HasSubstr("lowering of add at i16 gave a value of another type"));

  Hooked closed({{kAdd}, [](Builder& builder, const DagOperation& sum) {
                   builder.Unreachable();
                   return sum.operands[0];
                 }});
  EXPECT_THAT(closed.stages.Return(closed.builder.Unary(kPopCount, closed.a)).message(),
              HasSubstr("left no block open"));

  const Hooked never({{kAddE}});
  EXPECT_THAT(never.builder.status().message(), HasSubstr("LoweredOpcodes names adde"));
}

// (x ^ y) ^ y is x.
std::optional<Value> CancelXor(Builder& builder, const DagOperation& node) {
  const std::optional<DagOperation> inner = builder.Definition(node.operands[0]);
  if (!inner || inner->opcode != kXor || inner->operands[1] != node.operands[1])
    return std::nullopt;
  return inner->operands[0];
}

TEST(CombineTest, SeesThePartsOfAWideOperation) {
  Hooked f({.combined = {kXor}, .combine = CancelXor});
  const Value x = f.builder.Load(i32, f.a);
  const Value y = f.builder.Load(i32, f.b);
  EXPECT_EQ(f.builder.PartsOf(f.builder.Xor(f.builder.Xor(x, y), y)), f.builder.PartsOf(x));
}

TEST(CombineTest, MayMakeANodeOfTheSameKind) {
  // a - b is ~(b - a) + 1.
  const auto turn = [](Builder& builder, const DagOperation& node) {
    return builder.Add(builder.Not(builder.Sub(node.operands[1], node.operands[0])), 1);
  };
  Hooked f({.combined = {kSub}, .combine = turn});
  EXPECT_EQ(f.Computed(f.builder.Sub(f.a, f.b), {10, 3}), 7);
  EXPECT_THAT(f.stages.Instructions(), Contains("XORri"));
}

TEST(CombineTest, MistakesAreErrors) {
  const auto load = [](Builder& builder, const DagOperation& node) {
    return builder.Load(i16, node.operands[0]);
  };
  Hooked impure({.combined = {kSub}, .combine = load});
  impure.builder.Sub(impure.a, impure.b);
  EXPECT_THAT(impure.builder.status().message(),
              HasSubstr("combine of sub at i16 made a block, or a node with a chain"));

  const Hooked never({.combined = {kLoad}});
  EXPECT_THAT(never.builder.status().message(), HasSubstr("CombinedOpcodes names load"));
}

}  // namespace
}  // namespace chaindag::test_machine
