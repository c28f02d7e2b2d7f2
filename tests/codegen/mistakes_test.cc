// The mistakes that the author of a new back end makes, each as an edit of the tutorial's.

#include <fstream>
#include <memory>
#include <sstream>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "chaindag/codegen/compiler.h"
#include "chaindag/codegen/coverage.h"
#include "chaindag/codegen/standard_frames.h"
#include "chaindag/target/reader.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace chaindag {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

struct Mistake {
  absl::string_view before = "include";
  absl::string_view after = "include";
  absl::string_view load_address = "LEA";
  absl::string_view frame_pointer = "S0";
};

template <typename Index, typename Desc>
Index Named(absl::Span<const Desc> all, absl::string_view name, Index none) {
  for (size_t index = 0; index < all.size(); ++index) {
    if (all[index].name == name) return static_cast<Index>(index);
  }
  return none;
}

class EditedBackend final : public Backend, SelectionHooks, EmissionHooks {
 public:
  EditedBackend(const TargetTables& tables, const Mistake& mistake)
      : target_(tables),
        frames_(target_,
                {.load_address = Named(tables.instructions, mistake.load_address, kNoOpcode),
                 .frame_pointer = Named(tables.registers, mistake.frame_pointer, PhysReg::kNone)}) {
  }

  const Target& target() const override { return target_; }
  const LoweringHooks& lowering() const override { return lowering_; }
  const SelectionHooks& selection() const override { return *this; }
  const FrameHooks& frames() const override { return frames_; }
  const EmissionHooks& emission() const override { return *this; }

 private:
  bool IsLegalAddress(uint8_t /*mode*/, const Address& address) const override {
    return address.has_base() && !address.index && !address.symbol;
  }
  void PrintAddress(AsmText& out, uint8_t /*mode*/,
                    absl::Span<const Operand> address) const override {
    out << address[kBase].phys();
  }

  Target target_;
  LoweringHooks lowering_;
  StandardFrames frames_;
};

absl::StatusOr<std::shared_ptr<const TargetTables>> Read(const Mistake& mistake) {
  std::ostringstream file;
  file << std::ifstream(CHAINDAG_SOURCE_DIR "/examples/tutorial/rv32.td").rdbuf();
  std::string text = file.str();
  EXPECT_GT(absl::StrReplaceAll({{mistake.before, mistake.after}}, &text), 0);
  return ParseDescription(text, "rv32.td", {CHAINDAG_SOURCE_DIR "/target/include"});
}

// What comes of compiling `int f(int a, int b) { int local; return a < b ? &local : &f; }`.
std::string Outcome(const Mistake& mistake) {
  const auto tables = Read(mistake);
  if (!tables.ok()) return std::string(tables.status().message());

  const EditedBackend backend(**tables, mistake);
  Compiler compiler(backend);
  const SymbolId f = compiler.module().Add({.name = "f", .kind = Symbol::Kind::kFunction});
  Builder& builder = compiler.BeginFunction(f, {.parameters = {{i32}, {i32}}, .results = {{i32}}});
  const Value less = builder.Compare(Cond::kSlt, builder.Argument(0), builder.Argument(1));
  const Value local = builder.Alloca(4, 4).address;
  builder.Return({builder.Select(less, local, builder.GlobalAddress(f))});
  const absl::Status status = compiler.EndFunction();
  return status.ok() ? "compiled" : std::string(status.message());
}

std::string Coverage(const Mistake& mistake) {
  const auto tables = Read(mistake);
  if (!tables.ok()) return std::string(tables.status().message());
  return DescribeCoverage(EditedBackend(**tables, mistake));
}

TEST(MistakesTest, None) { EXPECT_EQ(Outcome({}), "compiled"); }

TEST(MistakesTest, NoJumpThoughTheFunctionHasNone) {
  EXPECT_THAT(Outcome({"[(br bb:$to)]", "[]"}), HasSubstr("(br bb:$to)"));
}

TEST(MistakesTest, NoReturn) {
  EXPECT_THAT(Outcome({"[(ret)]", "[]"}), HasSubstr("ret, such as\n    def RETURN : Instr<"));
}

TEST(MistakesTest, NoPatternForALeaf) {
  EXPECT_THAT(Outcome({"[(set GR:$dst, sum:$m)]", "[]"}),
              HasSubstr("frame_address among its Roots"));
  EXPECT_THAT(Outcome({"[(set GR:$dst, symbol:$s)]", "[]"}), HasSubstr("no pattern is a symbol"));
}

constexpr char kUnsignedPair[] = R"(Spelling<ult, "ltu">, Spelling<uge, "geu">)";

TEST(MistakesTest, NoSpellingForACondition) {
  const absl::string_view pair = R"(Spelling<slt, "lt">, Spelling<sge, "ge">,)";
  EXPECT_EQ(Outcome({pair, ""}), "compiled");
  EXPECT_EQ(Outcome({pair, R"(Spelling<sgt, "gt">, Spelling<sle, "le">,)"}), "compiled");
  EXPECT_THAT(Outcome({absl::StrCat(pair, "\n    ", kUnsignedPair), ""}),
              HasSubstr("Conditions have no Spelling for ult"));
}

TEST(MistakesTest, AllocatedStackPointer) {
  EXPECT_THAT(Outcome({"# [S0,", "# [SP, S0,"}), HasSubstr("the StackPointer is in the class GR"));
}

TEST(MistakesTest, ModifierWithoutItsHook) {
  EXPECT_THAT(Outcome({"lla $dst, $s", "lla $dst, ${s:x}"}), HasSubstr("no PrintModified hook"));
}

TEST(MistakesTest, WrongOptionsForStandardFrames) {
  EXPECT_THAT(Outcome({.load_address = "none"}), HasSubstr("load_address must be"));
  EXPECT_THAT(Outcome({.load_address = "ADDI"}), HasSubstr("load_address must be"));
  EXPECT_THAT(Outcome({.frame_pointer = "none"}), HasSubstr("frame_pointer must be"));
  EXPECT_THAT(Outcome({.frame_pointer = "A7"}), HasSubstr("frame_pointer must be"));
}

TEST(MistakesTest, UnsavedLinkRegister) {
  EXPECT_THAT(Outcome({"Defs = [RA]", "Latency = 1"}), HasSubstr("return address of CALL"));
  EXPECT_THAT(Outcome({"S3, RA]", "S3]"}), HasSubstr("return address of CALL"));
}

TEST(CoverageTest, TellsWhatBecomesOfEachOperation) {
  EXPECT_THAT(Coverage({}),
              AllOf(ContainsRegex("\nsub +i8 i16 i32 +selected +SUB at rv32.td:[0-9]+\n"),
                    ContainsRegex("\nsrem +i32 +expanded +into sdiv, mul, sub\n"),
                    ContainsRegex("\nsdiv +i64 +library call +__divdi3\n"),
                    ContainsRegex("\ntrunc +[^\n]*i32->i8[^\n]* free "),
                    ContainsRegex("\nfence +missing +no pattern for fence\n"),
                    ContainsRegex("\nva_start +missing +this back end does not support"),
                    ContainsRegex("\n  integers +__divdi3 __moddi3 __udivdi3 __umoddi3\n"),
                    Not(HasSubstr("the description lacks"))));
}

TEST(CoverageTest, ALostInstructionBecomesAFunctionToSupply) {
  EXPECT_THAT(Coverage({R"(def DIV : Binary<"div", sdiv>;)", ""}),
              AllOf(ContainsRegex("\nsdiv +i8 i16 i32 +library call +__divsi3\n"),
                    ContainsRegex("\n  integers +__divdi3 __divsi3 ")));
}

TEST(CoverageTest, NamesWhatAnExpansionLacks) {
  EXPECT_THAT(Coverage({R"(def SUB : Binary<"sub", sub>;)", ""}),
              AllOf(ContainsRegex("\nsrem +i8 i16 i32 +missing +no pattern for sub at i32\n"),
                    HasSubstr("sub, such as\n    def SUB : Instr<")));
}

TEST(CoverageTest, TriesEveryConditionAndLargeConstants) {
  EXPECT_THAT(Coverage({kUnsignedPair, ""}),
              ContainsRegex("\nbrcc +i8 i16 i32[^\n]* missing +no Spelling for u"));
  EXPECT_THAT(Coverage({"[(set GR:$dst, imm:$c)]", "[(set GR:$dst, SignedImmediate<12>:$c)]"}),
              ContainsRegex("\nconstant +[^\n]*i32[^\n]* missing +no pattern for constant at i32"));
}

}  // namespace
}  // namespace chaindag
