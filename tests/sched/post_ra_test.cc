// The machine model, and what both schedulers make of it.

#include <algorithm>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "chaindag/machine/selected.h"
#include "chaindag/sched/post_ra_scheduler.h"
#include "chaindag/sched/scheduler.h"
#include "chaindag/target/reader.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "timed_machine.td.h"

namespace chaindag::timed_machine {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

template <typename Register>
Operand Def(Register reg) {
  return Operand::Def(reg);
}
template <typename Register>
Operand Use(Register reg) {
  return Operand::Use(reg);
}
const Operand kNoIndexRegister;
const Operand kZero = Operand::Immediate(0);

// ---- The model ----

std::string ErrorWith(absl::string_view text) {
  return std::string(
      ParseDescription(absl::StrCat("include \"" CHAINDAG_TIMED_MACHINE "\"\n", text), "more.td",
                       {CHAINDAG_VOCABULARY_DIR})
          .status()
          .message());
}

TEST(MachineModelTest, EachOutputHasItsLatencyAndEachInputItsAdvance) {
  const Target target(Tables());
  EXPECT_THAT(target.timing(DIVIDE).operand_cycles, ElementsAre(7, 8, 0));
  EXPECT_THAT(target.timing(AG).operand_cycles, ElementsAre(5, 4, 0, 0, 0));
  EXPECT_EQ(target.timing(AG).defs_latency, 5);
}

TEST(MachineModelTest, AFoldedLoadImpliesItsLatencyAndAReadAdvance) {
  EXPECT_THAT(Target(Tables()).timing(UNTIMED).operand_cycles, ElementsAre(6, 4, 0, 0, 0));
}

TEST(MachineModelTest, ADirectiveTakesNoSlot) {
  EXPECT_EQ(Target(Tables()).timing(CFI).slots, 0);
  EXPECT_EQ(Target(Tables()).timing(LGR).slots, 1);
}

TEST(MachineModelTest, FeaturesChooseTheModel) {
  const Target narrow(Tables());
  const Target wide(Tables(), {"wide"});
  EXPECT_EQ(narrow.model().issue_width, 1);
  EXPECT_EQ(narrow.timing(LG).latency, 4);
  EXPECT_EQ(wide.model().issue_width, 2);
  EXPECT_EQ(wide.timing(LG).latency, 3);
}

TEST(MachineModelTest, AnErrorNamesItsPlaceAndCause) {
  const std::pair<const char*, const char*> cases[] = {
      {R"(def : Timing<"LG LGX", [1]>;)", "no instruction is called LGX"},
      {R"(def : Timing<"LG[", [1]>;)", "LG[: "},
      {R"(def : Timing<"LG", []>;)", "needs a latency"},
      {R"(def : Timing<"LG", [256]>;)", "Latencies must be from 0 to 255"},
      {R"(def : Timing<"AG", [1], [], [-1]>;)", "ReadAdvance must be from 0 to 255"},
      {"def None : ExecutionUnit<0>;", "Count must be from 1"},
      {"def : MachineModel { let IssueWidth = 0; }", "IssueWidth must be from 1"},
      {R"(def : MachineModel { let PostRaScheduling = "soon"; })", "off, standard or late"},
      {"def A : MachineModel; def B : MachineModel;", "it is never used"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(ErrorWith(text), AllOf(StartsWith("more.td:2: "), HasSubstr(cause)));
  }
}

// ---- After allocation ----

class PostRaTest : public ::testing::Test {
 protected:
  explicit PostRaTest(const std::string& feature = "") : target(Tables(), {feature}) {
    function.Reset(SymbolId());
    function.layout = {function.AddBlock()};
  }

  // Returns its position, which is also its node's number unless a bundle comes before it.
  size_t Add(MachineOpcode opcode, absl::Span<const Operand> operands = {}) {
    written.push_back(function.AddInstr(opcode, operands));
    return written.size() - 1;
  }
  size_t Move(PhysReg to, PhysReg from) { return Add(LGR, {Def(to), Use(from)}); }
  size_t Access(MachineOpcode opcode, PhysReg reg, MemOperand access) {
    access.reads = opcode == LG;
    access.writes = !access.reads;
    Add(opcode, {opcode == LG ? Def(reg) : Use(reg), Use(SP), kNoIndexRegister, kZero});
    last().memory[0] = function.mem_operands.Add(access);
    return written.size() - 1;
  }
  MemOperand NewSlot(FrameObject::Kind kind) {
    return {.size = 8,
            .base = MemOperand::kObjectStart,
            .object = {MemObject::Kind::kFrame,
                       function.frame.objects.Add({.kind = kind, .size = 8}).index()}};
  }
  Instr& last() { return function.instr(written.back()); }

  // The positions at which they were written, in their new order.
  std::string Schedule(PostRaOptions options = {}, std::unique_ptr<HazardRecognizer> hazards = {}) {
    block().instrs = written;
    listing.clear();
    PostRaScheduler(function, std::move(hazards), options).Run(oracle, &listing);
    std::vector<uint32_t> order;
    for (const InstrId id : block().instrs) order.push_back(id.index());
    return absl::StrJoin(order, " ");
  }
  std::set<std::string> LegalOrders(PostRaOptions options = {}) {
    std::set<std::string> orders;
    for (uint64_t seed = 0; seed < 100; ++seed) {
      options.random_seed = seed;
      orders.insert(Schedule(options));
    }
    return orders;
  }
  std::string LineOf(size_t node) {
    Schedule();
    const size_t start = listing.find(absl::StrCat("  n", node, ": "));
    return listing.substr(start, listing.find('\n', start) - start);
  }
  // Such as "data 5". Empty if there is none.
  std::string Edge(size_t from, size_t to) {
    const std::string line = LineOf(to);
    const size_t found = line.find(absl::StrCat(" n", from, " ("));
    if (found == std::string::npos) return "";
    const size_t start = line.find('(', found) + 1;
    return line.substr(start, line.find(')', start) - start);
  }
  MachineBlock& block() { return function.block(function.layout[0]); }

  Target target;
  Module module;
  MachineFunction function{target, module};
  BasicOracle oracle;
  std::vector<InstrId> written;
  std::string listing;
};

TEST_F(PostRaTest, OnlyTheHalfThatWasLoadedWaitsForTheLoad) {
  const size_t load = Add(LGFRL, {Def(R1), Def(R0Q).AsImplicit()});
  const size_t other_half = Add(LGR, {Def(R4), Use(R0), Use(R0Q).AsImplicit()});
  const size_t loaded_half = Add(LGR, {Def(R5), Use(R1), Use(R0Q).AsImplicit()});
  EXPECT_EQ(Edge(load, other_half), "data 0");
  EXPECT_EQ(Edge(load, loaded_half), "data 5");
  EXPECT_THAT(LegalOrders(), ElementsAre("0 1 2", "0 2 1"));
}

TEST_F(PostRaTest, AnImplicitDefDoesNotHideTheLatencyOfTheOtherHalf) {
  const size_t first = Add(LGFRL, {Def(R0)});
  const size_t second = Add(LGR, {Def(R1), Use(R2), Def(R0Q).AsImplicit()});
  const size_t reader = Move(R4, R0);
  EXPECT_EQ(Edge(first, reader), "data 5");
  EXPECT_EQ(Edge(second, reader), "data 0");
}

TEST_F(PostRaTest, ReadAdvanceShortensTheEdgeToARegisterButNotToAnAddress) {
  const size_t load = Add(LGFRL, {Def(R1)});
  const size_t quick = Move(R2, R3);
  const size_t as_value = Add(AG, {Def(R4), Use(R1), Use(R3), kNoIndexRegister, kZero});
  const size_t as_address = Add(AG, {Def(R5), Use(R2), Use(R1), kNoIndexRegister, kZero});
  const size_t as_both = Add(AG, {Def(R6), Use(R1), Use(R3), Use(R1), kZero});
  EXPECT_EQ(Edge(load, as_value), "data 1");
  EXPECT_EQ(Edge(load, as_address), "data 5");
  EXPECT_EQ(Edge(quick, as_address), "data 0");
  EXPECT_EQ(Edge(load, as_both), "data 5");
}

TEST_F(PostRaTest, AnExtraImplicitUseDoesNotCancelReadAdvance) {
  const size_t load = Add(LGFRL, {Def(R1), Def(R0Q).AsImplicit()});
  const size_t add =
      Add(AG, {Def(R1), Use(R1), Use(R3), kNoIndexRegister, kZero, Use(R0Q).AsImplicit()});
  EXPECT_EQ(Edge(load, add), "data 1");
}

TEST_F(PostRaTest, TheDeclaredConditionCodeKeepsItsLatency) {
  const size_t compare = Add(CG, {Use(R1), Use(R3), kNoIndexRegister, kZero, Def(CC).AsImplicit()});
  const size_t naming_it = Add(IPM, {Def(R2), Use(CC).AsImplicit()});
  const size_t declaring_it = Add(IPM, {Def(R4)});
  EXPECT_EQ(Edge(compare, naming_it), "data 5");
  EXPECT_EQ(Edge(compare, declaring_it), "data 5");
}

TEST_F(PostRaTest, BothHalvesWaitForAWriteOfTheWholePair) {
  const size_t multiply = Add(MLGR, {Def(R0Q), Use(R2)});
  const size_t high_half = Move(R4, R0);
  const size_t low_half = Move(R5, R1);
  const size_t advanced = Add(AG, {Def(R6), Use(R1), Use(R3), kNoIndexRegister, kZero});
  EXPECT_EQ(Edge(multiply, high_half), "data 9");
  EXPECT_EQ(Edge(multiply, low_half), "data 9");
  EXPECT_EQ(Edge(multiply, advanced), "data 5");
}

TEST_F(PostRaTest, EachOutputHasItsOwnLatency) {
  const size_t divide = Add(DIVIDE, {Def(R0), Def(R1), Use(R2)});
  EXPECT_EQ(Edge(divide, Move(R4, R0)), "data 7");
  EXPECT_EQ(Edge(divide, Move(R5, R1)), "data 8");
}

TEST_F(PostRaTest, AWriteOfThePairFollowsTheReadersAndWritersOfItsHalves) {
  const size_t reader = Move(R4, R0);
  const size_t writer = Move(R1, R5);
  const size_t multiply = Add(MLGR, {Def(R0Q), Use(R2)});
  EXPECT_EQ(Edge(reader, multiply), "anti 0");
  EXPECT_EQ(Edge(writer, multiply), "output 0");
}

TEST_F(PostRaTest, DeadFlagsChangePlacesButStayOutOfLiveOnes) {
  Add(AGR, {Def(R0), Use(R0)});
  Add(AGR, {Def(R1), Use(R1)});
  Add(AGR, {Def(R2), Use(R2)});
  Add(IPM, {Def(R3)});
  Add(AGR, {Def(R4), Use(R4)});
  Add(AGR, {Def(R5), Use(R5)});
  EXPECT_THAT(LegalOrders(),
              ElementsAre("0 1 2 3 4 5", "0 1 2 3 5 4", "1 0 2 3 4 5", "1 0 2 3 5 4"));
}

TEST_F(PostRaTest, OtherWorkFillsALatency) {
  Add(LGFRL, {Def(R0)});
  Move(R1, R0);
  Move(R2, R3);
  Add(LGFRL, {Def(R4)});
  EXPECT_EQ(Schedule(), "0 3 2 1");
  EXPECT_THAT(LineOf(1), HasSubstr("cycle 5, height 1, after n0 (data 5)"));
}

TEST_F(PostRaTest, OtherWorkGoesFirstWhileAUnitIsBusy) {
  Add(DIVIDE, {Def(R0), Def(R1), Use(R7)});
  Add(DIVIDE, {Def(R2), Def(R3), Use(R7)});
  Move(R4, R7);
  EXPECT_EQ(Schedule(), "0 2 1");
  EXPECT_THAT(LineOf(1), HasSubstr("cycle 6"));
}

class WidePostRaTest : public PostRaTest {
 protected:
  WidePostRaTest() : PostRaTest("wide") {}
};

TEST_F(WidePostRaTest, ACycleHoldsAsManyAsTheIssueWidth) {
  for (const PhysReg reg : {R0, R1, R2}) Move(reg, R7);
  EXPECT_THAT(LineOf(1), HasSubstr("cycle 0"));
  EXPECT_THAT(LineOf(2), HasSubstr("cycle 1"));
}

TEST_F(PostRaTest, AHazardOutweighsALatency) {
  class NoLoadFirst : public HazardRecognizer {
    void Reset() override { is_first_ = true; }
    int Cost(const MachineFunction& function, InstrId id) const override {
      return is_first_ && function.instr(id).opcode == LGFRL ? 1 : 0;
    }
    void Issue(const MachineFunction& /*function*/, InstrId /*id*/) override { is_first_ = false; }
    bool is_first_ = false;
  };
  Move(R1, R7);
  Move(R2, R7);
  Add(LGFRL, {Def(R0)});
  EXPECT_EQ(Schedule(), "2 0 1");
  EXPECT_EQ(Schedule({}, std::make_unique<NoLoadFirst>()), "0 2 1");
}

TEST_F(PostRaTest, ABundleMovesWhole) {
  Move(R4, R5);
  Add(OPEN);
  last().bundle_size = 2;
  Move(R0, R1);
  Move(R2, R3);
  Move(R6, R2);
  EXPECT_THAT(LegalOrders(), ElementsAre("0 1 2 3 4", "1 2 3 0 4", "1 2 3 4 0"));
}

TEST_F(PostRaTest, NothingPassesWhatHasAHiddenEffect) {
  const auto separate = [&] { Move(written.size() % 4 == 0 ? R0 : R1, R7); };
  separate();
  Add(kLabel, {kZero});
  separate();
  Add(CFI, {Use(R6)});
  separate();
  Move(SP, R6);
  separate();
  function.asm_blocks.emplace_back();
  Add(kInlineAsm, {kZero, Def(R5)});
  separate();
  Move(R4, R6);
  last().pinned = true;
  separate();
  Add(CALL);
  Access(STG, SP, NewSlot(FrameObject::Kind::kSpill));
  EXPECT_THAT(LegalOrders(), ElementsAre("0 1 2 3 4 5 6 7 8 9 10 11 12"));
}

TEST_F(PostRaTest, ASpillSlotOrdersOnlyItsOwnAccesses) {
  const MemOperand slot = NewSlot(FrameObject::Kind::kSpill);
  const size_t spill = Access(STG, R0, slot);
  const size_t through_pointer = Access(STG, R1, {});
  const size_t other_spill = Access(STG, R1, NewSlot(FrameObject::Kind::kSpill));
  const size_t reload = Access(LG, R2, slot);
  const size_t next_tenant = Access(STG, R3, slot);
  EXPECT_EQ(Edge(spill, reload), "memory 1");
  EXPECT_EQ(Edge(reload, next_tenant), "memory 0");
  EXPECT_EQ(Edge(through_pointer, reload), "");
  EXPECT_EQ(Edge(other_spill, reload), "");
}

TEST_F(PostRaTest, APointerMayReachALocal) {
  Access(STG, R0, {});
  Access(LG, R1, NewSlot(FrameObject::Kind::kLocal));
  EXPECT_THAT(LegalOrders(), ElementsAre("0 1"));
}

TEST_F(PostRaTest, APlainLoadPassesVolatileOnesUnlessTheyAreBarriers) {
  Access(LG, R0, {.is_volatile = true, .guards = Guards::kWrites});
  Access(LG, R1, {.is_volatile = true, .guards = Guards::kWrites});
  Access(LG, R2, {});
  EXPECT_THAT(LegalOrders(), ElementsAre("0 1 2", "0 2 1", "2 0 1"));
  EXPECT_THAT(LegalOrders({.orders_volatile = true}), ElementsAre("0 1 2"));
}

TEST_F(PostRaTest, EveryAccessButASpillCanBeKeptInOrder) {
  Access(LG, R0, {});
  Access(LG, R1, {});
  Access(LG, R2, NewSlot(FrameObject::Kind::kSpill));
  EXPECT_THAT(LegalOrders({.orders_all = true}), ElementsAre("0 1 2", "0 2 1", "2 0 1"));
}

TEST_F(PostRaTest, EdgesGrowLinearlyWithAHugeBlock) {
  constexpr size_t kEach = 2000;
  Add(AGR, {Def(R0), Use(R0)});
  for (size_t i = 0; i < kEach; ++i) Add(IPM, {Def(R1)});
  for (size_t i = 0; i < kEach; ++i) Add(AGR, {Def(R2), Use(R0)});
  for (size_t i = 0; i < kEach; ++i) Access(i % 2 == 0 ? LG : STG, R3, {});
  Schedule();
  EXPECT_EQ(block().instrs.size(), written.size());
  const std::vector<absl::string_view> edges = absl::StrSplit(listing, absl::ByString(" ("));
  EXPECT_LT(edges.size(), 4 * written.size());
}

// ---- Before allocation ----

class PreRaTest : public PostRaTest {
 protected:
  // Schedules other work, then a load, then its user. Returns how much of the work
  // comes between those two.
  size_t GapBefore(MachineOpcode user, const Target& model) {
    MachineFunction timed(model, module);
    timed.Reset(SymbolId());
    SelectedBlock selected = {.block = timed.AddBlock()};
    const auto add = [&](MachineOpcode opcode, absl::Span<const Operand> operands) {
      selected.units.push_back({static_cast<uint32_t>(selected.instrs.size()), 1});
      return selected.instrs.emplace_back(timed.AddInstr(opcode, operands));
    };
    const VReg input = timed.AddVReg(GR);
    const VReg loaded = timed.AddVReg(GR);
    for (int i = 0; i < 6; ++i) add(STG, {Use(input), Use(input), kNoIndexRegister, kZero});
    const InstrId load = add(LG, {Def(loaded), Use(input), kNoIndexRegister, kZero});
    const InstrId use = add(user, {Use(loaded), Use(input), kNoIndexRegister, kZero});
    add(kUnreachable, {});
    for (uint32_t unit = 0; unit + 1 < selected.units.size(); ++unit) {
      selected.order.push_back({unit, static_cast<uint32_t>(selected.units.size() - 1)});
    }
    EXPECT_EQ(Scheduler(model).Run(timed, selected), absl::OkStatus());
    const std::vector<InstrId>& order = timed.block(selected.block).instrs;
    return std::ranges::find(order, use) - std::ranges::find(order, load) - 1;
  }
};

TEST_F(PreRaTest, LeavesTheGapThatLatencyAdvanceAndWidthAskFor) {
  EXPECT_EQ(GapBefore(STG, target), 3);
  EXPECT_EQ(GapBefore(CG, target), 0);
  EXPECT_EQ(GapBefore(STG, Target(Tables(), {"wide"})), 3);  // Its load is a cycle quicker.
}

}  // namespace
}  // namespace chaindag::timed_machine
