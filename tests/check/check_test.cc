// One fault at a time, and what the checker says of it.

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "chaindag/check/order_checker.h"
#include "chaindag/codegen/compiler.h"
#include "chaindag/testing/fixture.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "machines.h"

namespace chaindag::testing {
namespace {

MATCHER_P(Says, text, "") {
  *result_listener << arg;
  return absl::StrContains(arg.message(), text);
}

class CheckTest : public DagTest {
 protected:
  CheckTest() : DagTest({.function = {.record_requests = true}}) {}

  // A builder's fault shows as nodes that differ from the request, so the tests edit either.
  std::vector<Request>& requests() { return const_cast<Dag&>(dag).requests; }

  void Compile() { Compile(builder.Argument(0)); }
  void Compile(Value result) {
    ASSERT_EQ(Return(result), absl::OkStatus());
    ASSERT_EQ(Select(), absl::OkStatus());
    ASSERT_EQ(checker.Begin(dag), absl::OkStatus());
    ASSERT_EQ(checker.Check(function), absl::OkStatus());
  }

  std::vector<InstrId>& code() { return function.block(BlockId(0)).instrs; }

  // Where the instruction with this memory operand stands.
  std::vector<InstrId>::iterator Performer(uint32_t operand) {
    return std::ranges::find(code(), MemOperandId(operand),
                             [&](InstrId id) { return function.instr(id).memory[0]; });
  }

  MachineOpcode Named(absl::string_view name) const {
    const auto all = target.tables().instructions;
    return std::ranges::find(all, name, &InstrDesc::name) - all.begin();
  }

  OrderChecker checker{target};
  const Value x = Global("x");
  const Value y = Global("y");
};

TEST_F(CheckTest, NamesBothOperationsAndTheRow) {
  builder.Load(i16, x, Volatile());
  builder.Store(builder.Argument(0), builder.Binary(Opcode::kAdd, y, 2), Volatile());
  Compile();
  std::iter_swap(Performer(0), Performer(1));
  EXPECT_THAT(checker.Check(function),
              Says("the volatile 2-byte load of @x in bb.0 must come before the volatile 2-byte "
                   "store of @y+2 in bb.0, since both are volatile"));
}

TEST_F(CheckTest, NoAccessPassesVolatileWrite) {
  const Value loaded = builder.Load(i16, x);
  builder.Store(builder.Argument(0), y, Volatile());
  Compile(loaded);
  std::iter_swap(Performer(0), Performer(1));
  EXPECT_THAT(checker.Check(function), Says("no access may pass a volatile write"));
}

TEST_F(CheckTest, NoWritePassesVolatileRead) {
  builder.Store(builder.Argument(0), x);
  Compile(builder.Load(i16, y, Volatile()));
  std::iter_swap(Performer(0), Performer(1));
  EXPECT_THAT(checker.Check(function), Says("no write may pass a volatile read"));
}

TEST_F(CheckTest, ReadStaysBehindVolatileRead) {
  builder.Load(i16, x, Volatile());
  Compile(builder.Load(i16, y));
  std::iter_swap(Performer(0), Performer(1));
  EXPECT_THAT(checker.Check(function), Says("a read stays behind a volatile read"));
}

TEST_F(CheckTest, ReadStaysBeforeVolatileReadOfSameBytes) {
  const Value loaded = builder.Load(i16, x);
  builder.Load(i16, x, Volatile());
  Compile(loaded);
  std::iter_swap(Performer(0), Performer(1));
  EXPECT_THAT(checker.Check(function), Says("both read the same bytes"));
}

TEST_F(CheckTest, NamesOperationsAsTheFrontEndDoes) {
  builder.SetOperation(7);
  builder.Load(i16, x, Volatile());
  Compile();
  const auto describe = [](uint32_t line) { return absl::StrCat("line ", line); };
  ASSERT_EQ(checker.Begin(dag, nullptr, describe), absl::OkStatus());
  code().erase(Performer(0));
  EXPECT_THAT(checker.Check(function), Says("load `line 7` is missing"));
}

TEST_F(CheckTest, RepeatsAccessCountsTwice) {
  Compile(builder.Load(i16, x, Volatile()));
  function.instr(*Performer(0)).opcode = Named("MULrm");
  EXPECT_THAT(checker.Check(function), Says("makes its access twice"));
}

TEST_F(CheckTest, MemoryOperandAloneIsNoAccess) {
  Compile(builder.Load(i16, x, Volatile()));
  function.instr(*Performer(0)).opcode = kMarker;
  EXPECT_THAT(checker.Check(function), Says("makes no access"));
}

TEST_F(CheckTest, HalvesOfSplitAccessStayInOrder) {
  builder.Load(i32, x, Volatile());
  Compile();
  std::iter_swap(Performer(0), Performer(1));
  EXPECT_THAT(checker.Check(function), Says("must come before"));
}

TEST_F(CheckTest, EachFlagsRegisterIsFollowedApart) {
  const Value less = builder.Compare(Cond::kUlt, builder.Argument(0), builder.Argument(1));
  Compile(builder.Resize(Opcode::kZext, less, i16));
  const auto reader = [&] {
    return std::ranges::find_if(
        code(), [&](InstrId id) { return (function.Reads(id) & target.flags_units()) != 0; });
  };
  code().insert(reader(), function.AddInstr(Named("TESTAUX"), {}));
  EXPECT_EQ(checker.Check(function), absl::OkStatus());
  code().insert(reader(), function.AddInstr(Named("MIX"), {}));
  EXPECT_THAT(checker.Check(function), Says("but reads those of `MIX`"));
}

TEST_F(CheckTest, MergedStoreStandsForItsParts) {
  const Value byte = builder.Resize(Opcode::kTrunc, builder.Argument(0), i8);
  builder.Store(byte, x);
  builder.Store(byte, builder.Binary(Opcode::kAdd, x, 1));
  Compile();
  code().erase(Performer(1));
  EXPECT_THAT(checker.Check(function), Says("store of @x+1 in bb.0 is missing"));
  function.merged_accesses.push_back({.part = MemOperandId(1), .whole = MemOperandId(0)});
  EXPECT_EQ(checker.Check(function), absl::OkStatus());
}

TEST_F(CheckTest, MergeMustNotCarryStorePastItsReader) {
  const Value byte = builder.Resize(Opcode::kTrunc, builder.Argument(0), i8);
  builder.Store(byte, x);
  const Value loaded = builder.Load(i16, builder.Argument(1));
  builder.Store(byte, builder.Binary(Opcode::kAdd, x, 1));
  Compile(loaded);
  code().erase(Performer(0));
  function.merged_accesses.push_back({.part = MemOperandId(0), .whole = MemOperandId(2)});
  EXPECT_THAT(checker.Check(function), Says("they may alias"));
}

TEST_F(CheckTest, VolatileAccessIsNeverMerged) {
  builder.Store(builder.Argument(0), x, Volatile());
  builder.Store(builder.Argument(0), y);
  Compile();
  code().erase(Performer(0));
  function.merged_accesses.push_back({.part = MemOperandId(0), .whole = MemOperandId(1)});
  EXPECT_THAT(checker.Check(function), Says("is merged"));
}

class BuiltMergeTest : public CheckTest {
 protected:
  BuiltMergeTest() {
    builder.Store(builder.Constant(i8, 1), x, {.align = 2});
    const Value loaded = builder.Load(i16, y);
    builder.Store(builder.Constant(i8, 2), builder.Add(x, 1));
    Compile(loaded);
  }

  MemOperand& Operand(uint32_t id) {
    return const_cast<MemOperand&>(dag.mem_operand(MemOperandId(id)));
  }
};

TEST_F(BuiltMergeTest, PartMustNotSinkPastItsReader) {
  ASSERT_EQ(dag.merged_accesses.size(), 2U);
  // The load now reads the first byte, and is chained to nothing, as before.
  Operand(1).object = Operand(0).object;
  EXPECT_THAT(checker.Begin(dag), Says("they may alias"));
}

TEST_F(BuiltMergeTest, WholeMustCoverItsParts) {
  Operand(3).size = 1;
  EXPECT_THAT(checker.Begin(dag), Says("store of @x+1 in bb.0 is no part of"));
}

TEST_F(BuiltMergeTest, WholeMustTouchNothingElse) {
  Operand(3).size = 4;
  EXPECT_THAT(checker.Begin(dag), Says("touches bytes that its parts do not"));
}

class CopiedTailTest : public CheckTest {
 protected:
  CopiedTailTest() {
    builder.Branch(builder.Compare(Cond::kEq, builder.Argument(0), builder.Argument(1)), arm, tail);
    builder.BeginBlock(arm);
    builder.Store(builder.Argument(0), x, Volatile());
    builder.Branch(tail);
    builder.BeginBlock(tail);
    Compile(builder.Load(i16, y, Volatile()));
  }

  void CopyTailInto(BlockId block) {
    for (const InstrId id : function.block(tail).instrs)
      function.block(block).instrs.push_back(function.Clone(id));
  }

  const BlockId arm = builder.AddBlock();
  const BlockId tail = builder.AddBlock();
};

TEST_F(CopiedTailTest, MayJoinItsPredecessor) {
  function.block(arm).instrs.pop_back();
  CopyTailInto(arm);
  function.block(arm).successors.clear();
  EXPECT_EQ(checker.Check(function), absl::OkStatus());
}

TEST_F(CopiedTailTest, MayBeBlockOfItsOwn) {
  const BlockId copy = function.AddBlock();
  function.layout.push_back(copy);
  CopyTailInto(copy);
  function.block(arm).successors[0].block = copy;
  EXPECT_EQ(checker.Check(function), absl::OkStatus());
}

TEST_F(CopiedTailTest, MustNotLeadToTheOriginal) {
  const InstrId jump = function.block(arm).instrs.back();
  function.block(arm).instrs.pop_back();
  CopyTailInto(arm);
  function.block(arm).instrs.back() = jump;
  EXPECT_FALSE(checker.Check(function).ok());
}

TEST_F(CopiedTailTest, EdgeMustNotBypassAnAccess) {
  for (Successor& edge : function.block(BlockId(0)).successors) edge.block = tail;
  EXPECT_THAT(checker.Check(function), Says("should lead to the volatile 2-byte store of @x"));
}

// ---- Faults of the builder ----

TEST_F(CheckTest, BuilderDropsAccess) {
  ASSERT_EQ(Return(builder.Load(i16, x, Volatile())), absl::OkStatus());
  requests()[0].end = requests()[0].first;
  EXPECT_THAT(checker.Begin(dag), Says("is dropped"));
}

TEST_F(CheckTest, BuilderRepeatsAccess) {
  builder.Load(i16, x, Atomic(Ordering::kMonotonic));
  ASSERT_EQ(Return(builder.Load(i16, x, Atomic(Ordering::kMonotonic))), absl::OkStatus());
  requests()[0].end = requests()[1].end;
  requests().pop_back();
  EXPECT_THAT(checker.Begin(dag), Says("is repeated"));
}

TEST_F(CheckTest, BuilderNarrowsAccess) {
  builder.Load(i8, x, Volatile());
  ASSERT_EQ(Return(builder.Argument(0)), absl::OkStatus());
  requests()[0].type = i16;
  requests()[0].bytes = 2;
  EXPECT_THAT(checker.Begin(dag), Says("now touches 1 bytes"));
}

TEST_F(CheckTest, BuilderSplitsWidthThatTheMachineHas) {
  builder.MemSet(x, builder.Constant(i8, 0), builder.Constant(i16, 2), Volatile());
  ASSERT_EQ(Return(builder.Argument(0)), absl::OkStatus());
  ASSERT_EQ(checker.Begin(dag), absl::OkStatus());
  requests()[0].type = i16;
  requests()[0].asked.log2_align = 1;
  EXPECT_THAT(checker.Begin(dag), Says("is split"));
}

TEST_F(CheckTest, BuilderWeakensOrdering) {
  ASSERT_EQ(Return(builder.Load(i16, x, Atomic(Ordering::kMonotonic))), absl::OkStatus());
  requests()[0].asked.ordering = Ordering::kAcquire;
  EXPECT_THAT(checker.Begin(dag), Says("has lost some of its effects or ordering"));
}

TEST_F(CheckTest, RetryLoopCountsAsOneAccess) {
  Compile(builder.AtomicUpdate(AtomicOp::kUMax, x, builder.Argument(0), Volatile()));
  EXPECT_EQ(requests().size(), 1);
  EXPECT_GT(dag.num_blocks(), 1);
}

class NoChains : public ChainPolicy {
 public:
  void BeginBlock(AliasOracle& /*oracle*/) override {}
  ValueId ChainFor(Dag& /*dag*/, const MemOperand& /*operation*/) override {
    return Dag::EntryToken();
  }
  void Record(const MemOperand& /*operation*/, ValueId /*chain*/) override {}
};

TEST(ChainCheckTest, FindsMissingChainBeforeAnySchedulerUsesIt) {
  NoChains policy;
  Stages stages({.chain_policy = &policy});
  const Value value = stages.builder.Argument(0);
  stages.Store(value, stages.builder.Argument(1));
  stages.builder.Return({stages.builder.Load(i16, value)});
  ASSERT_EQ(stages.builder.EndFunction(), absl::OkStatus());
  EXPECT_THAT(OrderChecker(stages.target).Begin(stages.dag),
              Says("since they may alias, but no chain says so"));
}

TEST(ChainCheckTest, HoldsPolicyToWhatItPromisesOfVolatileAccesses) {
  class Promising : public NoChains {
   public:
    explicit Promising(Guards promise) : promise_(promise) {}
    Guards guards() const override { return promise_; }

   private:
    Guards promise_;
  };
  const auto passes = [](Guards promise, bool then_writes) {
    Promising policy(promise);
    Stages stages({.chain_policy = &policy});
    const Value value = stages.builder.Constant(i16, 1);
    stages.builder.Load(i16, stages.Global("x"), Volatile());
    if (then_writes) stages.Store(value, stages.Global("y"));
    stages.builder.Return({then_writes ? value : stages.builder.Load(i16, stages.Global("y"))});
    EXPECT_EQ(stages.builder.EndFunction(), absl::OkStatus());
    return OrderChecker(stages.target).Begin(stages.dag).ok();
  };
  EXPECT_TRUE(passes(Guards::kUnstated, /*then_writes=*/true));
  EXPECT_FALSE(passes(Guards::kWrites, /*then_writes=*/true));
  EXPECT_TRUE(passes(Guards::kWrites, /*then_writes=*/false));
  EXPECT_FALSE(passes(Guards::kAll, /*then_writes=*/false));
}

// ---- In the pipeline ----

// Two arms end in the same volatile stores, which they come to share. `mutate` gets that block.
absl::Status ShareTails(const std::function<void(MachineFunction&, MachineBlock&)>& mutate) {
  const auto after_place = [&](Stage stage, MachineFunction& function) {
    if (stage != Stage::kPlace) return;
    const auto accesses = [&](BlockId block) {
      return std::ranges::count_if(function.block(block).instrs, [&](InstrId id) {
        return static_cast<bool>(function.instr(id).memory[0]);
      });
    };
    ASSERT_EQ(std::ranges::count(function.layout, 2, accesses), 1);
    mutate(function, function.block(*std::ranges::find(function.layout, 2, accesses)));
  };
  const std::unique_ptr<Backend> backend = MakeBackend(kX64);
  Compiler compiler(*backend, {.verify_order = true, .after_stage = after_place});
  Builder& builder =
      compiler.BeginFunction(compiler.module().Add({.name = "f", .kind = Symbol::Kind::kFunction}),
                             {.parameters = {{i64}, {i64}}}, {.optimize_for_size = true});
  const Value device = builder.Argument(0);
  const BlockId arms[] = {builder.AddBlock(), builder.AddBlock()};
  builder.Branch(builder.Compare(Cond::kUlt, device, builder.Argument(1)), arms[0], arms[1]);
  for (const int first : {0, 1}) {
    builder.BeginBlock(arms[first]);
    for (const int value : {first, 2, 3})
      builder.Store(builder.Constant(i32, value), device, Volatile());
    builder.Return({});
  }
  return compiler.EndFunction();
}

TEST(PipelineCheckTest, FollowsEachPathThroughSharedTail) {
  EXPECT_EQ(ShareTails([](MachineFunction&, MachineBlock&) {}), absl::OkStatus());
  EXPECT_THAT(ShareTails([](MachineFunction&, MachineBlock& shared) {
                std::swap(shared.instrs[0], shared.instrs[1]);
              }),
              Says("should come to"));
  EXPECT_THAT(ShareTails([](MachineFunction&, MachineBlock& shared) {
                shared.instrs.erase(shared.instrs.begin() + 1);
              }),
              Says("comes to its end"));
  EXPECT_THAT(ShareTails([](MachineFunction&, MachineBlock& shared) {
                shared.instrs.insert(shared.instrs.begin() + 1, InstrId(shared.instrs[1]));
              }),
              Says("should come to its end"));
  EXPECT_THAT(ShareTails([](MachineFunction& function, MachineBlock&) {
                auto& ways = function.block(function.layout[0]).successors;
                std::swap(ways[0], ways[1]);
              }),
              Says("order check"));
}

TEST(PipelineCheckTest, DivisionStaysBehindVolatileStore) {
  const auto hoist = [](Stage stage, MachineFunction& function) {
    if (stage != Stage::kLayout) return;
    std::vector<InstrId>& instrs = function.block(BlockId(0)).instrs;
    const auto store = std::ranges::find_if(
        instrs, [&](InstrId id) { return static_cast<bool>(function.instr(id).memory[0]); });
    std::rotate(store, store + 1, instrs.end() - 1);
  };
  const std::unique_ptr<Backend> backend = MakeBackend(kX64);
  Compiler compiler(*backend, {.verify = true, .after_stage = hoist});
  Builder& builder =
      compiler.BeginFunction(compiler.module().Add({.name = "f", .kind = Symbol::Kind::kFunction}),
                             {.parameters = {{i64}, {i64}}, .results = {{i64}}});
  builder.Store(builder.Argument(0), builder.Argument(1), Volatile());
  builder.Return({builder.Binary(Opcode::kUDiv, builder.Argument(0), builder.Argument(1))});
  EXPECT_THAT(compiler.EndFunction(),
              Says("after layout: order check: the volatile 8-byte store in bb.0 must come before "
                   "the division"));
}

}  // namespace
}  // namespace chaindag::testing
