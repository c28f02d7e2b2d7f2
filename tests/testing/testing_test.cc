// The kit itself: the interpreter, and the matchers with their messages.

#include <cmath>
#include <limits>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "chaindag/dag/parse.h"
#include "chaindag/testing/fixture.h"
#include "gtest/gtest-spi.h"

namespace chaindag::testing {
namespace {

using enum Opcode;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class InterpreterTest : public DagTest {
 protected:
  // Runs `lines`, which compute `r` from `a` and `b`, whatever the machine makes of their type.
  absl::StatusOr<BitsList> Evaluate(absl::string_view type, absl::string_view lines, const Bits& a,
                                    const Bits& b = 0) {
    Dag parsed(module);
    const absl::Status status = ParseDag(
        absl::StrCat("bb.0:\n a: ", type, " = CopyFromReg<$R0>\n b: ", type,
                     " = CopyFromReg<$R1>\n", lines, "\n g = CopyToReg<$R0> r\n ret t0, g"),
        parsed, target.names());
    if (!status.ok()) return status;
    return interpreter.Run(parsed, {a, b});
  }
};

TEST_F(InterpreterTest, ComputesEachOperation) {
  struct Case {
    const char* type;
    const char* lines;
    Bits a, b, result;
  };
  const auto bytes = [](const BitsList& lanes) { return Bits::Vector(8, lanes); };
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const Case cases[] = {
      {"i8", "r: i8 = mulhs a, b", -128, 3, -2},
      {"i8", "w: i8,i8 = umul_lohi a, b\n r: i8 = sub w:1, w", 200, 3, 2 - 88},
      {"i8", "w: i8,i8 = sdivrem t0, a, b\n r: i8 = mul w, w:1", -17, 5, 6},
      {"i8", "r: i8 = rotr a, b", 3, 9, 0x81},
      {"i8", "r: i8 = saddsat a, b", 100, 100, 127},
      {"i8", "r: i8 = usubsat a, b", 3, 4, 0},
      {"i32", "r: i32 = bswap a", 0x11223344, 0, 0x44332211},
      {"i16", "r: i16 = ctlz a", 0, 0, 16},
      {"i16", "r: i16 = sext_inreg a, 8", 0x180, 0, -128},
      {"i128", "r: i128 = mul a, b", uint64_t{1} << 63, 6, Bits::OfWidth(128, {0, 3})},
      {"i8", "s: i8,flags = addc a, b\n r: i8 = setcc overflow, s:1", 100, 28, 1},
      {"i8", "s: i8,flags = subc a, b\n r: i8,flags = sube b, a, s:1", 1, 5, 3},
      {"i8", "f: flags = scmp a, b\n r: i8 = selectcc sgt, f, a, b", -1, 1, 1},
      {"f32", "r: f32 = fdiv a, b", 1.0F, 3.0F, 1.0F / 3},
      {"f64", "r: f64 = frem a, b", -7.5, 2.0, -1.5},
      {"f64", "r: f64 = frint a", 2.5, 0, 2.0},
      {"f64", "r: f64 = fsqrt a", 2.0, 0, std::sqrt(2.0)},
      {"f64", "r: f64 = fsqrt a", 5e-324, 0, std::sqrt(5e-324)},
      {"f32", "r: f32 = fsqrt a", 3e38F, 0, std::sqrt(3e38F)},
      {"f64", "r: i16 = fp_to_sint a", -3.9, 0, -3},
      {"i64", "r: f32 = uint_to_fp a", -1, 0, 0x1p64F},
      {"f64", "f: flags = fcmp a, b\n r: i8 = setcc fuge, f", nan, 1.0, 1},
      {"f64", "f: flags = fcmp a, b\n r: i8 = setcc fone, f", nan, 1.0, 0},
      {"v2i8", "r: v2i8 = add a, b", bytes({255, 1}), bytes({1, 1}), bytes({0, 2})},
      {"v2i8", "f: flags = ucmp a, b\n r: v2i8 = select_lanes ult, f, a, b", bytes({1, 9}),
       bytes({5, 5}), bytes({1, 5})},
      {"v2i8", "r: v2i8 = compare_lanes slt, a, b", bytes({-1, 9}), bytes({5, 5}), bytes({-1, 0})},
      {"v2i8", "r: v2i8 = mul_halves a, b", bytes({-1, 0x32}), bytes({15, 3}), bytes({225, 6})},
      {"v2i8", "r: v2i8 = sra_all a, 1", bytes({-8, 8}), 0, bytes({-4, 4})},
      {"v2i8", "e: i16 = extract_lane a, 1\n r: v2i8 = insert_lane b, e, 0", bytes({1, 2}),
       bytes({3, 4}), bytes({2, 4})},
      {"i16", "r: v2i8 = splat a", 0x107, 0, bytes({7, 7})},
  };
  for (const Case& each : cases) {
    EXPECT_THAT(Evaluate(each.type, each.lines, each.a, each.b), Returns(each.result))
        << each.lines;
  }
}

// A new opcode fails here until the interpreter knows it.
TEST_F(InterpreterTest, KnowsEveryOpcodeThatComputes) {
  for (const OpcodeInfo& info : kOpcodeInfo) {
    if (info.has(OpcodeInfo::kLeaf | OpcodeInfo::kUnique | OpcodeInfo::kMemory |
                 OpcodeInfo::kTerminator))
      continue;
    if (info.is_variadic()) continue;
    bool has_run = false;
    for (const char* first : {"i32", "i64", "f32", "f64", "v2i32", "v4i32"}) {
      for (const char* second : {"i32", "i64", "f32", "f64", "v2i32", "v4i32"}) {
        const auto type_of = [&](char letter) {
          if (letter == 'J' && (absl::EndsWith(info.name, "_lane") || info.name == "extract_half"))
            return "i32";
          return letter == 'f' ? "flags" : letter == info.signature[0] ? first : second;
        };
        std::string results;
        std::string operands;
        for (const char letter : info.results()) absl::StrAppend(&results, ",", type_of(letter));
        for (const char letter : info.operands()) {
          absl::StrAppend(&operands, ", ", letter == 'c' ? "eq" : type_of(letter));
        }
        if (has_run) continue;
        has_run =
            Evaluate("i32",
                     absl::StrCat(
                         "i32: i32 = abs a\n i64: i64 = zext a\n f32: f32 = bitcast a\n"
                         "f64: f64 = bitcast i64\n v2i32: v2i32 = splat a\n"
                         "v4i32: v4i32 = splat a\n flags: flags = ucmp a, b\n r: i32 = abs a\n x: ",
                         results.substr(1), " = ", info.name, operands.substr(1)),
                     1)
                .ok();
      }
    }
    EXPECT_TRUE(has_run) << info.name;
  }
}

TEST_F(InterpreterTest, RunsALegalisedLoop) {
  const BlockId loop = builder.AddBlock();
  const BlockId done = builder.AddBlock();
  builder.Branch(loop);
  builder.BeginBlock(loop);
  const Value n = builder.Phi(loop, i16);
  const Value product = builder.Phi(loop, i64);
  const Value next = builder.Mul(product, builder.Resize(kZext, n, i64));
  const Value rest = builder.Binary(kSub, n, 1);
  builder.AddIncoming(n, BlockId(0), builder.Argument(0));
  builder.AddIncoming(n, loop, rest);
  builder.AddIncoming(product, BlockId(0), builder.Constant(i64, 1));
  builder.AddIncoming(product, loop, next);
  builder.Branch(builder.Compare(Cond::kEq, rest, builder.Constant(i16, 0)), done, loop);
  builder.BeginBlock(done);
  builder.Store(next, Global("factorial"));
  ASSERT_EQ(Return(rest), absl::OkStatus());

  ASSERT_THAT(Interpret({20}, {.random_seed = 1}), Returns(0));
  EXPECT_EQ(interpreter.Read(interpreter.AddressOf("factorial"), 8), 2432902008176640000);
  EXPECT_THAT(Interpret({0}, {.max_nodes = 500}).status().message(), HasSubstr("still running"));
}

TEST_F(InterpreterTest, CalleeMayRunADagAndFindItsStackArguments) {
  Dag fifth(module);
  ASSERT_EQ(ParseDag("frame.0: incoming, size 2\n bb.0:\n v: i16 = load t0, frame.0\n"
                     "g = CopyToReg<$R0> v\n ret t0, g",
                     fifth, target.names()),
            absl::OkStatus());
  const Value zero = builder.Constant(i16, 0);
  const Signature five = {.parameters = {{i16}, {i16}, {i16}, {i16}, {i16}}, .results = {{i16}}};
  ASSERT_EQ(Return(builder.Call(module.LibraryFunction("fifth"), five,
                                {zero, zero, zero, zero, builder.Argument(0)})[0]),
            absl::OkStatus());
  EXPECT_THAT(Interpret({7}).status().message(), HasSubstr("what 'fifth' does"));
  interpreter.Define("fifth", [&](const BitsList&) { return interpreter.Run(fifth); });
  EXPECT_THAT(Interpret({7}), Returns(7));
}

TEST(RandomOrderTest, ExposesAMissingEdge) {
  Stages stages({.verify_order = false});
  ASSERT_EQ(stages.Parse(R"(bb.0:
                              s = store t0, 1, @x
                              v: i16 = load t0, @x
                              g = CopyToReg<$R0> v
                              ret s, g)"),
            absl::OkStatus());
  std::set<uint64_t> results;
  for (uint64_t seed = 0; seed < 16; ++seed) {
    stages.interpreter.Write(stages.interpreter.AddressOf("x"), 2, 0);
    results.insert(stages.Interpret({}, {.random_seed = seed}).value().at(0).AsUnsigned());
  }
  EXPECT_THAT(results, ElementsAre(0, 1));
}

TEST_F(InterpreterTest, AtomicsCombineWithMemory) {
  ASSERT_EQ(Parse(R"(bb.0:
                       s = store t0, 0x0ff0, @x
                       o = apply_or s, 0x0001, @x
                       e = apply_xor o, 0x0030, @x
                       n: i16 = atomic_nand e, @x, 0x00ff
                       a = apply_add n:1, 2, @x
                       v: i16 = atomic_and a, @x, 0
                       r: i16 = xor n, v
                       g = CopyToReg<$R0> r
                       ret v:1, g)"),
            absl::OkStatus());
  EXPECT_EQ(Interpret({}).value().at(0).AsUnsigned(), 0x0fc1U ^ 0xff40U);
}

TEST_F(InterpreterTest, ErrorNamesTheNode) {
  EXPECT_EQ(Evaluate("i16", "r: i16 = udiv t0, a, b", 1, 0).status().message(),
            "division by zero: r: i16 = udiv t0, a, b");
}

TEST(BitsTest, NumberEqualsBitsOnlyIfItFits) {
  const Bits ones = Bits::OfWidth(16, {0xffff});
  EXPECT_EQ(ones, -1);
  EXPECT_EQ(ones, 0xffff);
  EXPECT_NE(ones, 0x1ffff);
  EXPECT_NE(ones, Bits::OfWidth(32, {0xffff}));
}

class MatcherTest : public DagTest {
 protected:
  MatcherTest() : DagTest({.chain = ChainKind::kVolatile}) {}

  const Value plain = builder.Load(i16, Global("y"));
  const Value device = builder.Load(i16, Global("x"), Volatile());
  const NodeId store = Store(builder.Add(plain, device), Global("z"));
  const absl::Status built = Return(builder.Argument(0));
};

TEST_F(MatcherTest, TellChainsApart) {
  EXPECT_THAT(ChainOf(store), IsTokenFactorOf(device, plain));
  EXPECT_THAT(ChainOf(store), Not(IsChainOf(plain)));
  EXPECT_THAT(ChainOf(store), Not(IsEntryToken()));
  EXPECT_THAT(ChainOf(device), IsEntryToken());
  EXPECT_THAT(NodeOf(store), DependsOn(plain));
  EXPECT_THAT(NodeOf(plain), Not(DependsOn(store)));
  EXPECT_THAT(NodeOf(plain), IsIndependentOf(device));
  EXPECT_THAT(NodeOf(plain), Not(IsIndependentOf(store)));
}

TEST_F(MatcherTest, TellFoldsAndOrderApart) {
  ASSERT_EQ(Select(), absl::OkStatus());
  EXPECT_THAT(NodeOf(plain), IsFoldedInto("ADDrm"));
  EXPECT_THAT(NodeOf(plain), Not(IsFoldedInto("SUBrm")));
  EXPECT_THAT(NodeOf(device), Not(IsFolded()));
  EXPECT_THAT(NodeOf(device), IsScheduledBefore(plain));
  EXPECT_THAT(NodeOf(store), Not(IsScheduledBefore(plain)));
  EXPECT_THAT(Code(), HasInstructions("LD", "ADDrm", "ST", "RET"));
}

TEST_F(MatcherTest, FailureShowsTheDag) {
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(ChainOf(store), IsChainOf(plain)), "function @f");
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(ChainOf(store), IsChainOf(plain)), "also has t");
  ASSERT_EQ(Select(), absl::OkStatus());
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(NodeOf(device), IsFolded()), "= TokenFactor");
}

TEST_F(MatcherTest, MisuseFailsEvenUnderNot) {
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(NodeOf(plain), Not(IsFolded())), "Select must come before");
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(NodeOf(plain), Not(IsIndependentOf(NodeId(999)))), "no node");
}

TEST_F(MatcherTest, UnknownInstructionFailsEvenUnderNot) {
  ASSERT_EQ(Select(), absl::OkStatus());
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(NodeOf(plain), Not(IsFoldedInto("ADDRM"))),
                          "no instruction ADDRM, but has ADDrm");
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(Code(), Not(HasInstructions("LD", "RETURN"))), "RETURN");
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(Code(), InstructionsMatch(Not(::testing::Contains("LOAD")))),
                          "no instruction LOAD");
  EXPECT_THAT(Code(), InstructionsMatch(::testing::Contains(::testing::StartsWith("ADD"))));
}

// A wrong policy: only the terminator waits.
class NoOrder : public ChainPolicy {
 public:
  void BeginBlock(AliasOracle& /*oracle*/) override { chains_.clear(); }
  ValueId ChainFor(Dag& dag, const MemOperand& operation) override {
    return operation.kind == MemOperand::Kind::kExit ? dag.TokenFactor(chains_) : Dag::EntryToken();
  }
  void Record(const MemOperand& /*operation*/, ValueId chain) override { chains_.push_back(chain); }

 private:
  std::vector<ValueId> chains_;
};

absl::Status WriteThenReadDevice(Stages& stages) {
  const Value device = stages.Global("x");
  stages.Store(stages.builder.Argument(0), device, Volatile());
  return stages.Return(stages.builder.Load(i16, device, Volatile()));
}

TEST(FixtureTest, RefusesAPolicyThatDropsOrder) {
  NoOrder policy;
  Stages stages({.chain_policy = &policy});
  EXPECT_THAT(WriteThenReadDevice(stages).message(), HasSubstr("after build"));
  EXPECT_THAT(stages.Select().message(), HasSubstr("verify_order"));
}

class SameChain : public ChainPolicy {
 public:
  explicit SameChain(ValueId chain) : chain_(chain) {}

  void BeginBlock(AliasOracle& /*oracle*/) override {}
  ValueId ChainFor(Dag& /*dag*/, const MemOperand& /*operation*/) override { return chain_; }
  void Record(const MemOperand& /*operation*/, ValueId /*chain*/) override {}

 private:
  ValueId chain_;
};

TEST(FixtureTest, BlamesAPolicyThatGivesNoChain) {
  SameChain policy{ValueId()};
  Stages stages({.chain_policy = &policy});
  EXPECT_THAT(WriteThenReadDevice(stages).message(), HasSubstr("ChainPolicy::ChainFor"));
}

TEST(FixtureTest, BlamesAPolicyThatLosesEffectsAndSelectSaysSoAgain) {
  SameChain policy(Dag::EntryToken());
  Stages stages({.chain_policy = &policy, .verify_order = false});
  const absl::Status returned = WriteThenReadDevice(stages);
  EXPECT_THAT(returned.message(), HasSubstr("chain policy"));
  EXPECT_EQ(stages.Select(), returned);
}

TEST(FixtureTest, ExperimentMaySayThatItBreaksOrder) {
  NoOrder policy;
  Stages stages({.chain_policy = &policy, .verify_order = false});
  EXPECT_EQ(WriteThenReadDevice(stages), absl::OkStatus());
  EXPECT_EQ(stages.Select(), absl::OkStatus());
  EXPECT_EQ(stages.Allocate(), absl::OkStatus());
}

TEST(FixtureTest, RefusesCodeThatWasReordered) {
  Stages stages;
  ASSERT_EQ(WriteThenReadDevice(stages), absl::OkStatus());
  ASSERT_EQ(stages.Select(), absl::OkStatus());
  std::vector<InstrId*> accesses;
  for (InstrId& id : stages.function.block(stages.function.layout[0]).instrs) {
    if (stages.function.instr(id).memory[0]) accesses.push_back(&id);
  }
  ASSERT_EQ(accesses.size(), 2);
  std::swap(*accesses[0], *accesses[1]);
  EXPECT_THAT(stages.Allocate().message(), HasSubstr("after regalloc"));
}

}  // namespace
}  // namespace chaindag::testing
