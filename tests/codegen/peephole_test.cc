// The peephole pass, as the author of a back end meets it.

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "chaindag/codegen/compiler.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "test_machine.h"

namespace chaindag::test_machine {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pair;

// The test machine, with whichever of the two hooks a test gives it.
class HookedBackend final : public Backend, FrameHooks, PeepholeHooks {
 public:
  std::function<void(InstrId, Liveness&, InstrSink&)> rewrite;
  std::function<void(InstrId, UnitMask, InstrSink&)> improve;

  const Target& target() const override { return TestTarget(); }
  const LoweringHooks& lowering() const override { return TestBackend().lowering(); }
  const SelectionHooks& selection() const override { return TestBackend().selection(); }
  const FrameHooks& frames() const override { return *this; }
  const EmissionHooks& emission() const override { return TestBackend().emission(); }
  const PeepholeHooks* peepholes() const override {
    if (!rewrite) return nullptr;
    return this;
  }

 private:
  void Rewrite(InstrId id, Liveness& live, InstrSink& sink) const override {
    rewrite(id, live, sink);
  }
  void Improve(InstrId id, UnitMask live_flags, InstrSink& sink) const override {
    improve(id, live_flags, sink);
  }

  PhysReg FramePointer() const override { return base_.FramePointer(); }
  void Complete(FrameLayout& layout) const override { base_.Complete(layout); }
  void EmitPrologue(const FrameLayout& layout, InstrSink& sink) const override {
    base_.EmitPrologue(layout, sink);
  }
  void EmitEpilogue(const FrameLayout& layout, InstrId exit, InstrSink& sink) const override {
    base_.EmitEpilogue(layout, exit, sink);
  }
  void ResolveFrameAddress(const FrameLayout& layout, InstrId id, unsigned position,
                           InstrSink& sink) const override {
    base_.ResolveFrameAddress(layout, id, position, sink);
  }

  const FrameHooks& base_ = TestBackend().frames();
};

class PeepholeTest : public ::testing::Test {
 protected:
  // The assembly of a function of two arguments, which returns what `body` gives.
  std::string Compile(Value (*body)(Builder&)) const {
    Compiler compiler(backend, {.verify = true});
    Builder& builder = compiler.BeginFunction(
        compiler.module().Add({.name = "f", .kind = Symbol::Kind::kFunction}),
        {.parameters = {{i16}, {i16}}, .results = {{i16}}});
    builder.Return({body(builder)});
    EXPECT_EQ(compiler.EndFunction(), absl::OkStatus());
    return compiler.Finish().value_or("");
  }

  HookedBackend backend;
};

Value Less(Builder& builder) {
  const Value less = builder.Compare(Cond::kSlt, builder.Argument(0), builder.Argument(1));
  return builder.Resize(Opcode::kZext, less, i16);
}

Value Doubled(Builder& builder) { return builder.Binary(Opcode::kShl, builder.Argument(0), 1); }

Value ThroughTheStack(Builder& builder) {
  const Value local = builder.Alloca(2, 2).address;
  builder.Store(builder.Argument(1), local, Volatile());
  return builder.Load(i16, local, Volatile());
}

// x << 1 becomes x + x.
void AddInPlaceOfShift(InstrId id, InstrSink& sink) {
  const absl::Span<const Operand> shift = sink.function().operands(id);
  if (sink.function().instr(id).opcode != SHLri || shift[0].id != shift[2].id) return sink.Add(id);
  sink.Add(ADDrr, {shift[0], shift[1], shift[2], shift[2]});
}

TEST_F(PeepholeTest, RewriteReplacesAnInstruction) {
  backend.rewrite = [](InstrId id, Liveness&, InstrSink& sink) { AddInPlaceOfShift(id, sink); };
  EXPECT_THAT(Compile(Doubled), AllOf(HasSubstr("adds r0, r0"), Not(HasSubstr("shl"))));
}

TEST_F(PeepholeTest, ImproveIsCalledIfThereAreNoPeepholeHooks) {
  backend.improve = [](InstrId id, UnitMask, InstrSink& sink) { AddInPlaceOfShift(id, sink); };
  EXPECT_THAT(Compile(Doubled), AllOf(HasSubstr("adds r0, r0"), Not(HasSubstr("shl"))));
}

TEST_F(PeepholeTest, ImproveLearnsWhichFlagsAreLive) {
  std::vector<std::pair<MachineOpcode, UnitMask>> seen;
  backend.improve = [&](InstrId id, UnitMask live_flags, InstrSink& sink) {
    seen.emplace_back(sink.function().instr(id).opcode, live_flags);
    sink.Add(id);
  };
  Compile(Less);
  EXPECT_THAT(seen, AllOf(Contains(Pair(CMPrr, TestTarget().units(FLAGS))),
                          Contains(Pair(SETCC, UnitMask{0}))));
}

TEST_F(PeepholeTest, RewriteSeesResolvedAddressesAndLiveRegistersButNoPrologueOrReturn) {
  std::vector<std::pair<MachineOpcode, bool>> result_is_live;
  backend.rewrite = [&](InstrId id, Liveness& live, InstrSink& sink) {
    result_is_live.emplace_back(sink.function().instr(id).opcode, live.IsLive(R0));
    EXPECT_EQ(sink.function().operands(id)[1 + kBase].phys(), SP);
    sink.Add(id);
  };
  EXPECT_THAT(Compile(ThroughTheStack), HasSubstr("lea -2(sp), sp"));
  EXPECT_THAT(result_is_live, ElementsAre(Pair(ST, false), Pair(LD, true)));
}

}  // namespace
}  // namespace chaindag::test_machine
