// Patterns added at run time, explanations and traces, as a library's user meets them.

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "chaindag/codegen/compiler.h"
#include "chaindag/codegen/extra_patterns.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "test_machine.h"

namespace chaindag::test_machine {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

// Builds the body of a function of three words, and gives its result.
using Body = std::function<Value(Builder&, Value, Value, Value)>;

// The explanation, and then the assembly or the error.
std::string Compile(const Body& body, const Backend& backend = TestBackend(),
                    CompileOptions options = {}) {
  std::string text;
  options.verify = options.explain = true;
  options.print = [&](absl::string_view more) { absl::StrAppend(&text, more); };
  Compiler compiler(backend, std::move(options));
  Builder& builder =
      compiler.BeginFunction(compiler.module().Add({.name = "f", .kind = Symbol::Kind::kFunction}),
                             {.parameters = {{i16}, {i16}, {i16}}, .results = {{i16}}});
  builder.Return({body(builder, builder.Argument(0), builder.Argument(1), builder.Argument(2))});
  const absl::Status status = compiler.EndFunction();
  return absl::StrCat(text,
                      status.ok() ? compiler.Finish().value() : std::string(status.message()));
}

std::unique_ptr<Backend> Extended(absl::string_view text, const Backend& base = TestBackend()) {
  return AddPatterns(base, text, "extra.td").value();
}

std::string ErrorIn(absl::string_view text) {
  return std::string(AddPatterns(TestBackend(), text, "extra.td").status().message());
}

Value Product(Builder& b, Value x, Value y, Value /*z*/) { return b.Mul(x, y); }

constexpr absl::string_view kFastMultiply = R"(
def FMUL : Instr<(outs GR:$d), (ins GR:$a, GR:$b), "fastmul $a, $b, $d",
                 [(set GR:$d, (mul GR:$a, GR:$b))]>;
)";

TEST(ExtraPatternsTest, WinOverEqualOnesAndKeepOpcodes) {
  const std::unique_ptr<Backend> backend = Extended(kFastMultiply);
  EXPECT_THAT(Compile(Product, *backend), HasSubstr("\tfastmul r0, r1, r0\n"));
  const auto old = TestBackend().target().tables().instructions;
  ASSERT_EQ(backend->target().tables().instructions.size(), old.size() + 1);
  for (size_t opcode = 0; opcode < old.size(); ++opcode) {
    EXPECT_EQ(backend->target().instr(opcode).name, old[opcode].name);
  }
}

TEST(ExtraPatternsTest, YieldToPatternsThatCoverMore) {
  const Body body = [](Builder& b, Value x, Value p, Value) { return b.Mul(x, b.Load(i16, p)); };
  EXPECT_THAT(Compile(body, *Extended(kFastMultiply)), HasSubstr("\tmul r0, 0(r1), r0\n"));
}

TEST(ExtraPatternsTest, LaterTextSeesAndBeatsEarlierText) {
  const std::unique_ptr<Backend> first = Extended(kFastMultiply);
  const std::unique_ptr<Backend> second = Extended(
      "\xEF\xBB\xBF// Swapped.\r\ndef : Pat<(mul GR:$a, GR:$b), (FMUL $b, $a)>;\r\n", *first);
  EXPECT_THAT(Compile(Product, *second), HasSubstr("\tfastmul r1, r0, r0\n"));
}

TEST(ExtraPatternsTest, UseTheDescriptionsMulticlassesAndMakeOperationsLegal) {
  const Body body = [](Builder& b, Value x, Value y, Value) {
    return b.Binary(Opcode::kSMin, x, y);
  };
  EXPECT_THAT(Compile(body), HasSubstr("\tcmp "));
  const auto backend = Extended("include \"test_machine.td\"\ndefm MIN : Logic<\"min\", smin>;");
  EXPECT_THAT(Compile(body, *backend),
              AllOf(HasSubstr("\tmin r0, r1, r0\n"), Not(HasSubstr("\tcmp "))));
}

TEST(ExtraPatternsTest, ErrorsNameFileLineAndCause) {
  EXPECT_THAT(ErrorIn("\r\ndef : Pat<(mul GR:$a, GR:$b), (NOPE $a, $b)>;\r\n"),
              AllOf(StartsWith("extra.td:2: "), HasSubstr("NOPE")));
  EXPECT_THAT(ErrorIn("\n\ndef X : Instr<(outs), (ins), \"x\"> {\n"), StartsWith("extra.td:3: "));
  EXPECT_THAT(ErrorIn("def X;\ndef X;"), AllOf(StartsWith("extra.td:2: "), HasSubstr("X")));
  EXPECT_THAT(ErrorIn("include \"absent.td\""),
              AllOf(StartsWith("extra.td:1: "), HasSubstr("absent.td")));
  EXPECT_EQ(ErrorIn("def X : Instr<(outs), (ins), \"x $y\">;"),
            "extra.td:1: X: there is no operand $y");
  EXPECT_EQ(ErrorIn("def R9 : Register<\"r9\">;"),
            "extra.td:1: R9: a new Register needs the back end to be built again");
  EXPECT_THAT(ErrorIn("def : Pat<(sub GR:$a, 1), (MOVrr $a)>;"),
              StartsWith("extra.td:1: the pattern can never fire"));
  EXPECT_EQ(ErrorIn(""), "");
}

TEST(ExplanationTest, NamesTheOperandThatIsNotPlain) {
  const Body add = [](Builder& b, Value x, Value p, Value) {
    return b.Add(x, b.Load(i16, p, Volatile()));
  };
  EXPECT_THAT(Compile(add),
              ContainsRegex("as ADDrm at test_machine.td:[0-9]+\n    because volatile load "
                            "\\(t[0-9]+\\) is volatile, and the pattern takes only a plain"));
  const Body multiply = [](Builder& b, Value x, Value p, Value) {
    return b.Mul(x, b.Load(i16, p, Atomic(Ordering::kMonotonic)));
  };
  EXPECT_THAT(Compile(multiply), HasSubstr("is atomic, and the instruction may repeat its access"));
}

TEST(ExplanationTest, SaysWhenTheSearchGaveUp) {
  const Body body = [](Builder& b, Value p, Value q, Value x) {
    const Value loaded = b.Load(i16, p);
    b.Store(x, q);
    for (int i = 0; i < 300; ++i) x = b.Mul(x, q);
    return b.Add(x, loaded);
  };
  EXPECT_THAT(Compile(body), HasSubstr("because the search for a cycle gave up after 512 edges"));
}

TEST(ExplanationTest, GivesPathThatWouldCloseCycle) {
  const Body body = [](Builder& b, Value p, Value q, Value r) {
    const Value first = b.Load(i16, p, Volatile());
    const Value second = b.Load(i16, q, Volatile());
    const Value inner = b.Sub(r, second);
    return b.Sub(inner, first);
  };
  EXPECT_THAT(Compile(body),
              AllOf(HasSubstr("as both are volatile, which would close a cycle:\n"),
                    ContainsRegex("load \\(t4\\) --chain--> volatile load \\(t5\\) --value--> "
                                  "sub \\(t6\\) --value--> sub \\(t7\\)\n")));
}

TEST(ExplanationTest, ChangesNoCode) {
  const Body body = [](Builder& b, Value p, Value q, Value) {
    const Value loaded = b.Load(i16, p);
    b.Store(b.Xor(loaded, b.Load(i16, q, Volatile())), p);
    return q;
  };
  Compiler silent(TestBackend());
  Builder& builder =
      silent.BeginFunction(silent.module().Add({.name = "f", .kind = Symbol::Kind::kFunction}),
                           {.parameters = {{i16}, {i16}, {i16}}, .results = {{i16}}});
  EXPECT_EQ(silent.source_map(), nullptr);
  builder.Return({body(builder, builder.Argument(0), builder.Argument(1), builder.Argument(2))});
  ASSERT_EQ(silent.EndFunction(), absl::OkStatus());
  EXPECT_THAT(Compile(body), ::testing::EndsWith(silent.Finish().value()));
}

// The test machine, without the patterns that select this instruction.
class Without final : public Backend {
 public:
  explicit Without(MachineOpcode opcode) : tables_(TestBackend().target().tables()) {
    for (const Pattern& pattern : tables_.patterns) {
      if (pattern.emit.back().opcode != opcode) patterns_.push_back(pattern);
    }
    tables_.patterns = patterns_;
    target_ = std::make_unique<Target>(tables_);
  }

  const Target& target() const override { return *target_; }
  const LoweringHooks& lowering() const override { return TestBackend().lowering(); }
  const SelectionHooks& selection() const override { return TestBackend().selection(); }
  const FrameHooks& frames() const override { return TestBackend().frames(); }
  const EmissionHooks& emission() const override { return TestBackend().emission(); }

 private:
  TargetTables tables_;
  std::vector<Pattern> patterns_;
  std::unique_ptr<Target> target_;
};

TEST(ExplanationTest, UnselectedNodeGivesNearestPatterns) {
  const Body body = [](Builder& b, Value, Value, Value) { return b.Constant(i16, 300); };
  const Without base(MOVi);
  EXPECT_THAT(Compile(body, base), HasSubstr("no pattern is a constant alone"));
  const auto backend = Extended(R"(
    def byte : UnsignedImmediate<8>;
    def : Pat<(i16 byte:$c), (MOVi $c)>;
    let Mask = 1, Match = 1 in def odd : SignedImmediate<16>;
    def : Pat<(i16 odd:$c), (MOVi $c)>;)",
                                base);
  EXPECT_THAT(
      Compile(body, *backend),
      AllOf(StartsWith("no pattern selects "),
            HasSubstr("\n    MOVi at extra.td:3: it is not from 0 to 255"),
            HasSubstr("\n    MOVi at extra.td:5: it does not give 0x1 under the mask 0x1")));
}

TEST(TraceTest, TiesAssemblyToFrontEndsLines) {
  FunctionTrace trace;
  Compiler compiler(TestBackend(), {.trace = [&](FunctionTrace made) { trace = std::move(made); }});
  Builder& builder =
      compiler.BeginFunction(compiler.module().Add({.name = "f", .kind = Symbol::Kind::kFunction}),
                             {.parameters = {{i16}, {i16}}, .results = {{i16}}});
  SourceMap& source = *compiler.source_map();
  const auto line = [&](std::string text, std::string name) {
    const SourceLineId id = source.AddLine({std::move(text), std::move(name)});
    source.NoteNodes(id, builder.dag());
    return id;
  };
  line("f(x, p):", "");
  const Value loaded = builder.Load(i16, builder.Argument(1));
  const SourceLineId load_line = line("y = *p", "y");
  const Value sum = builder.Add(builder.Argument(0), loaded);
  const SourceLineId sum_line = line("z = x + y", "z");
  builder.Return({sum});
  ASSERT_EQ(compiler.EndFunction(), absl::OkStatus());

  EXPECT_THAT(trace.folds.back().text,
              StartsWith("  folded load y (t3) into add z (t4), as ADDrm"));
  const auto add =
      std::ranges::find(trace.assembly, "\tadds 0(r1), r0", &FunctionTrace::Piece::text);
  ASSERT_NE(add, trace.assembly.end());
  EXPECT_THAT(add->computes, ElementsAre(load_line, sum_line));
}

TEST(TraceTest, SelectedEdgesLeadForwardsPastAFoldedLoad) {
  FunctionTrace trace;
  Compiler compiler(TestBackend(), {.chain = ChainKind::kSerial,
                                    .trace = [&](FunctionTrace made) { trace = std::move(made); }});
  Builder& b =
      compiler.BeginFunction(compiler.module().Add({.name = "f", .kind = Symbol::Kind::kFunction}),
                             {.parameters = {{i16}, {i16}}, .results = {{i16}}});
  const Value folded = b.Load(i16, b.Argument(0));
  b.Load(i16, b.Argument(1), Volatile());
  b.Return({b.Add(b.Argument(1), folded)});
  ASSERT_EQ(compiler.EndFunction(), absl::OkStatus());

  ASSERT_THAT(trace.folds.back().text, StartsWith("  folded load"));
  for (const FunctionTrace::Edge& edge : trace.selected[0].edges) EXPECT_LT(edge.from, edge.to);
}

// bb.0 (start) goes to bb.1 (again), which adds up words until one is zero, and then to bb.2.
class LoopTraceTest : public ::testing::Test {
 protected:
  using Piece = FunctionTrace::Piece;
  using Kind = FunctionTrace::Edge::Kind;

  void SetUp() override {
    Compiler compiler(TestBackend(),
                      {.explain = true,
                       .print = [&](absl::string_view text) { explanation += std::string(text); },
                       .trace = [&](FunctionTrace made) { trace = std::move(made); }});
    Builder& b = compiler.BeginFunction(
        compiler.module().Add({.name = "f", .kind = Symbol::Kind::kFunction}),
        {.parameters = {{i16}}, .results = {{i16}}});
    const BlockId start = b.current_block();
    const BlockId again = b.AddBlock();
    const BlockId done = b.AddBlock();
    compiler.source_map()->NameBlock(start, "start");
    compiler.source_map()->NameBlock(again, "again");
    const Value sum = b.Phi(again, i16);
    b.AddIncoming(sum, start, b.Constant(i16, 7));
    b.Branch(again);
    b.BeginBlock(again);
    const Value more = b.Add(sum, b.Load(i16, b.Argument(0)));
    b.AddIncoming(sum, again, more);
    b.Branch(b.Compare(Cond::kNe, more, b.Constant(i16, 0)), again, done);
    b.BeginBlock(done);
    b.Return({more});
    ASSERT_EQ(compiler.EndFunction(), absl::OkStatus());
  }

  static auto HasText(const ::testing::Matcher<const std::string&>& text) {
    return ::testing::Contains(::testing::Field(&Piece::text, text));
  }
  // The texts at the two ends of each edge of that kind.
  static std::vector<std::pair<std::string, std::string>> Edges(const FunctionTrace::Graph& graph,
                                                                Kind kind) {
    std::vector<std::pair<std::string, std::string>> ends;
    for (const FunctionTrace::Edge& edge : graph.edges) {
      if (edge.kind == kind)
        ends.emplace_back(graph.nodes[edge.from].text, graph.nodes[edge.to].text);
    }
    return ends;
  }

  std::string explanation;
  FunctionTrace trace;
};

TEST_F(LoopTraceTest, FrontEndNamesItsBlocks) {
  EXPECT_THAT(explanation, HasSubstr("\nbb.1 (again):\n  folded load"));
  EXPECT_THAT(trace.schedule, HasText("bb.0 (start):"));
  EXPECT_THAT(trace.schedule, HasText("bb.2:"));
  EXPECT_THAT(trace.allocated, HasText(ContainsRegex("bb.1 \\(again\\).*, else bb.2$")));
}

TEST_F(LoopTraceTest, FlowHasTheBackEdge) {
  using ::testing::Pair;
  EXPECT_THAT(Edges(trace.flow, Kind::kBack), ElementsAre(Pair("bb.1\nagain", "bb.1\nagain")));
  EXPECT_EQ(Edges(trace.flow, Kind::kBranch).size(), 2);
  EXPECT_EQ(trace.blocks[BlockId(0)].loop_depth, 0);
  EXPECT_EQ(trace.blocks[BlockId(1)].loop_depth, 1);
  EXPECT_EQ(trace.blocks[BlockId(2)].loop_depth, 0);
}

TEST_F(LoopTraceTest, PhiListsItsInputsAndTakesAnEdgeFromItsOwnBlock) {
  using ::testing::Pair;
  EXPECT_THAT(Edges(trace.dag[1], Kind::kPhi),
              ElementsAre(Pair(StartsWith("add"),
                               ContainsRegex("^phi\n7 from bb.0\nt[0-9]+ from bb.1\n"))));
  EXPECT_THAT(Edges(trace.selected[1], Kind::kPhi),
              ElementsAre(Pair(StartsWith("ADDrm"), StartsWith("phi %"))));
  EXPECT_THAT(trace.schedule, HasText(HasSubstr("= phi")));
  EXPECT_THAT(trace.allocated, ::testing::Not(HasText(HasSubstr("= phi"))));
}

}  // namespace
}  // namespace chaindag::test_machine
