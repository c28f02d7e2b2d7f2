// Descriptions that are well formed and still wrong, each as an edit of one that is right.

#include <algorithm>
#include <fstream>
#include <ostream>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "chaindag/target/essentials.h"
#include "chaindag/target/reader.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace chaindag {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

using Edits = std::vector<std::pair<absl::string_view, absl::string_view>>;

// An edit of nothing appends its text.
std::string Edited(const char* path, const Edits& edits) {
  std::ostringstream file;
  file << std::ifstream(path).rdbuf();
  std::string text = file.str();
  for (const auto& [before, after] : edits) {
    if (before.empty()) {
      absl::StrAppend(&text, after, "\n");
    } else {
      EXPECT_GT(absl::StrReplaceAll({{before, after}}, &text), 0) << before;
    }
  }
  return text;
}

std::vector<std::string> ErrorsOf(const char* path, const Edits& edits) {
  const auto tables = ParseDescription(Edited(path, edits), "m.td", {CHAINDAG_VOCABULARY_DIR});
  return absl::StrSplit(tables.status().message(), '\n', absl::SkipEmpty());
}

struct Mistake {
  const char* name;
  const char* before;
  const char* after;
  const char* complaint;
};

void PrintTo(const Mistake& mistake, std::ostream* out) { *out << mistake.name; }

// Edits of the test machine.
constexpr Mistake kMistakes[] = {
    // Registers and classes.
    {"RepeatedIndex", "= [lo, hi];",
     "= [lo, hi]; } def Q : Register<\"q\"> { let SubRegs = [R0, R1]; let SubRegIndices = [lo, "
     "lo];",
     "lo is twice in its SubRegIndices"},
    {"FlagsWithParts", "= [lo, hi];",
     "= [lo, hi]; } def Q : FlagsRegister<\"q\"> { let SubRegs = [R0, R1]; let SubRegIndices = "
     "[lo, hi];",
     "flags neither have parts nor are one"},
    {"RepeatedMember", "[i16], [R0, R1, R2, R3, R4,", "[i16], [R0, R1, R1, R2, R3, R4,",
     "R1 is twice in its Registers"},
    {"RegistersThatPrintAlike", R"("p"#i>)", R"("p">)", "P0 and P1 both print as p"},
    {"FlagsInAClass", "",
     "def X : RegisterClass<[i16], [AUX]> { let Types = []; } def : Moves<[X], MOVrr, LD, ST>;",
     "AUX holds flags"},
    {"SmallSpillSize", "",
     "def X : RegisterClass<[i16, i32], [P0]>; def : Moves<[X], MOVP, LDP, STP>;",
     "its SpillSize is 2, and i32 takes 4 bytes"},
    {"OddFloat", "", "def f24 : ValueType<1, 24>; def X : RegisterClass<[f24], [P0]>;",
     "a float has 16, 32"},
    {"SignedFeature", "", R"(def X : Feature<"+mul">;)", "without a + or -"},
    // Moves.
    {"NarrowLoad", "MOVrr, LD, ST>", "MOVrr, LDB, ST>",
     "LDB cannot be the Load of GR: it moves 8 bits of 16"},
    {"NarrowStore", "MOVrr, LD, ST>", "MOVrr, LD, STB>",
     "STB cannot be the Store of GR: it moves 8 bits of 16"},
    {"MoveOfAnotherClass", "MOVP, LDP, STP>", "MOVP, LD, STP>",
     "LD cannot be the Load of PAIR: it does not take P0"},
    {"MoveOfAView", "",
     R"(def WIDE : RegisterClass<[i32], [P0]>; def half : RegisterView<WIDE, lo, [i16]>;
        def X : Instr<(outs half:$d), (ins half:$s), "x">;
        def : Moves<[WIDE], X, LDP, STP>; def : Pat<(i32 (load addr:$p)), (LDP $p)>;)",
     "X cannot be the Copy of WIDE: it moves 16 bits of 32"},
    {"SecondMoves", "", "def : Moves<[GR], SXTB, LD, ST>;", "GR has other Moves already"},
    {"LoadThatComputes", "MOVrr, LD, ST>", "MOVrr, LEA, ST>", "it computes an address"},
    {"CopyThatComputes", R"("mov $src, $dst">)", R"("mov $src, $dst", [(abs GR:$src)]>)",
     "MOVrr cannot be the Copy of GR: it computes abs"},
    // The convention and the machine.
    {"SavedResult", "CalleeSaved = [R4,", "CalleeSaved = [R0, R4,", "a result is returned in R0"},
    {"SavedPairOfResults", "CalleeSaved = [R4,", "CalleeSaved = [P1, R4,",
     "returned in R2, but P1 is CalleeSaved"},
    {"RepeatedArgument", "Arguments = [PassIn<[i16], [R0, R1,",
     "Arguments = [PassIn<[i16], [R0, R0,", "R0 is twice in its Registers"},
    {"ArgumentInStackPointer", "Arguments = [PassIn<[i16], [R0,", "Arguments = [PassIn<[i16], [SP,",
     "in the StackPointer"},
    {"ArgumentInWrongClass", "Arguments = [PassIn<[i16], [R0,", "Arguments = [PassIn<[i16], [P0,",
     "it passes i16 in P0"},
    {"VarargCountIsAnArgument", "let SlotSize", "let VarargCount = R0; let SlotSize",
     "VarargCount"},
    {"NegativeCalleeArea", "let SlotSize", "let CalleeArea = -2; let SlotSize",
     "CalleeArea must be from 0"},
    {"TwoSpellings", R"(Spelling<ne, "ne">,)", R"(Spelling<ne, "ne">, Spelling<ne, "nz">,)",
     "ne has two Spellings"},
    {"EmptySpelling", R"(<ne, "ne">)", R"(<ne, "">)", "ne needs a text"},
    {"OneSpellingForTwo", R"(<sle, "le">)", R"(<sle, "lt">)", "slt and sle are both spelled"},
    {"AtomicBytes", "MaxAtomicBits = 16", "MaxAtomicBits = 2", "MaxAtomicBits must be 0, 8"},
    {"RenamedTwice", "let MaxAtomicBits",
     R"(let Libcalls = [Libcall<"memcpy", "a">, Libcall<"memcpy", "b">]; let MaxAtomicBits)",
     "memcpy is called a already"},
    {"BaseThatIsNoPointer", "let MaxAtomicBits", "let AddressRegisters = PAIR; let MaxAtomicBits",
     "cannot hold the PointerType"},
    // Instructions.
    {"MissingPartInTemplate", R"("mov $src, $dst")", R"("mov ${src:hi}, $dst")",
     "R0 has no sub-register hi"},
    {"PartOfAConstant", "mov #$value", "mov #${value:hi}", "$value is no register"},
    {"InverseOfARegister", "sxtb $src", "sxtb ${src:inverse}", "$src is no condition"},
    {"UnprintedOperand", R"("mul $left, $right,)", R"("mul $left, $left,)", "never prints $right"},
    {"InsBeforeOuts", "", R"(def X : Instr<(ins GR:$a), (outs GR:$d), "x">;)",
     "(outs ...) and then (ins ...)"},
    {"TieAcrossClasses", "",
     R"(let Constraints = "$a = $d" in def X : Instr<(outs PAIR:$d), (ins GR:$a), "x">;)",
     "no register is in both"},
    {"TwoTies", "",
     R"(let Constraints = "$a = $d, $b = $d" in def X : Instr<(outs GR:$d), (ins GR:$a, GR:$b), "x">;)",
     "only one tie"},
    {"TwoInputsInOneRegister", "",
     R"(def r0 : FixedRegister<R0, [i16]>; def X : Instr<(outs), (ins r0:$a, r0:$b), "x">;)",
     "fixed to the same register"},
    {"LongLatency", "Latency = 16", "Latency = 256", "Latency must be from 0 to 255"},
    {"BackwardReach", "", R"(let Reach = [8, -8] in def X : Instr<(outs), (ins bb:$to), "x">;)",
     "Reach is the least and the greatest"},
    {"FarFormOfOtherOperands", "",
     R"(let Reach = [-8, 8], FarForm = BRCC in def X : Instr<(outs), (ins bb:$to), "x">;)",
     "its FarForm, BRCC, must have the same kinds"},
    {"FarFormThatIsNearer", "",
     R"(let Reach = [-4, 4] in def Y : Instr<(outs), (ins bb:$to), "y">; let Reach = [-8, 8], FarForm = Y in def X : Instr<(outs), (ins bb:$to), "x">;)",
     "reaches no further"},
    {"LiteralInARegister", "",
     R"(let LiteralReach = 8 in def X : Instr<(outs), (ins GR:$a), "x">;)",
     "must be a constant or a symbol"},
    {"RegisterFormOfOtherOperation", "[(set GR:$dst, (sub GR:$src, (load addr:$mem)))]>;",
     "[(set GR:$dst, (sub GR:$src, (load addr:$mem)))]> { let RegisterForm = ADDrr; }",
     "it computes sub, but its RegisterForm, ADDrr, computes add"},
    {"LiteralInExpansion", "",
     R"(let Expansion = [(SHLri $d, $a, 16)] in def X : Instr<(outs GR:$d), (ins GR:$a), "">;)",
     "it gives 16 to SHLri"},
    {"MissingPartInExpansion", "",
     R"(let Expansion = [(SXTB $d, (EXTRACT_SUBREG $a, lo))] in def X : Instr<(outs GR:$d), (ins GR:$a), "">;)",
     "R0 has no sub-register lo"},
    // Patterns.
    {"SwappedStore", "[(store GR:$src, addr:$mem)]", "[(store addr:$mem, GR:$src)]",
     "write (store value, address)"},
    {"SwappedAtomic", "(swap addr:$mem, GR:$src)", "(swap GR:$src, addr:$mem)",
     "write (atomic_swap address, value)"},
    {"ForgottenLoad", "(sub GR:$src, (load addr:$mem))", "(sub GR:$src, addr:$mem)",
     "write (load addr:$name)"},
    {"LiteralOutOfRange", "", "def : Pat<(abs GR:$a), (SHLri $a, 16)>;",
     "it gives 16 to SHLri, whose $right is from 0 to 15"},
    {"LiteralAgainstMask", "",
     R"(let Mask = 1 in def even : Immediate<0, 8>; def X : Instr<(outs GR:$d), (ins even:$c), "x">; def : Pat<(i16 undef), (X 3)>;)",
     "under the Mask 1"},
    {"WideMatchedConstant", "", "def : Pat<(smin GR:$a, imm:$c), (SHLri $a, $c)>;",
     "it may give 32767 to SHLri"},
    {"AmountOutOfRange", "",
     R"(def X : Instr<(outs GR:$d), (ins GR:$a, UnsignedImmediate<3>:$c), "x">; def : Pat<(rotl GR:$a, imm:$c), (X $a, $c)>;)",
     "it may give 15 to X"},
    {"TransformedOutOfRange", "",
     "def : Pat<(rotl GR:$a, shift_count:$c), (SHLri $a, (negated $c))>;",
     "it may give -15 to SHLri"},
    {"ConditionForANumber", "", "def : Pat<(abs GR:$a), (SHLri $a, ne)>;",
     "input 2 of SHLri must be a number"},
    {"NumberForACondition", "", "def : Pat<(setcc eq, FLAGS), (SETCC 1)>;", "must be a Condition"},
    {"UnspelledCondition", "", "def : Pat<(setcc eq, FLAGS), (SETCC foeq)>;",
     "no Spelling for foeq"},
    {"RegisterInAResult", "", "def : Pat<(abs GR:$a), (SHLri $a, R1)>;", "R1 cannot be an operand"},
    {"LostOperand", "", "def : Pat<(rotl GR:$a, GR:$b), (MUL $a, $a)>;", "given operand 2 of rotl"},
    {"LostCondition", "", "def : Pat<(setcc cond:$cc, FLAGS), (SETCC eq)>;",
     "given operand 1 of setcc"},
    {"MissingPartOfMatched", "", "def : Pat<(abs GR:$a), (EXTRACT_SUBREG $a, hi)>;",
     "R0 has no sub-register hi"},
    {"MissingPartOfResult", "(EXTRACT_SUBREG (UMULL $a", "(EXTRACT_SUBREG (MUL $a",
     "R0 has no sub-register hi"},
    {"NumberForAPart", "(SMULL $a, $b), hi)", "(SMULL $a, $b), 1)", "must be a SubRegIndex"},
    {"SamePartTwice", "",
     "def : Pat<(abs GR:$a), (EXTRACT_SUBREG (REG_SEQUENCE PAIR, $a, lo, $a, lo), hi)>;",
     "REG_SEQUENCE overlap"},
    {"ResultInAnotherClass", "", "def : Pat<(smin GR:$a, GR:$b), (UMULL $a, $b)>;",
     "UMULL cannot hold i16"},
    {"TerminatorInMidBlock", "[(fence)]>;", "[(fence)]> { let IsTerminator = 1; }",
     "its block goes on after fence"},
    {"JumpThatIsATailCallToo", "", "def : Pat<(tailcall GR:$to), (BRIND $to)>;",
     "an epilogue would precede it"},
    {"WidthOfArithmetic", "",
     R"(let MemoryBytes = 1 in def abs8 : SDNode<"abs">; def : Pat<(abs8 GR:$a), (SXTB $a)>;)",
     "for a node that accesses memory"},
    // LLVM's spellings.
    {"Brcond", "", "def : Pat<(brcond GR:$a, bb:$to), (BR $to)>;",
     "here you write (brcc cond:$cc,"},
    {"BrCc", "", "def : Pat<(br_cc eq, GR:$a, GR:$b, bb:$to), (BR $to)>;", "here you write (brcc"},
    {"Select", "", "def : Pat<(select GR:$c, GR:$a, GR:$b), (MUL $a, $b)>;",
     "here you write (selectcc"},
    {"ConditionLast", "", "def : Pat<(setcc GR:$a, GR:$b, cond:$cc), (SETCC $cc)>;",
     "you write (setcc cond:$cc, (cmp"},
    {"SignedConditionCode", "", "def : Pat<(setcc GR:$a, GR:$b, SETLT), (SETCC slt)>;",
     "here you write slt"},
    {"FloatConditionCode", "", "def : Pat<(setcc GR:$a, GR:$b, SETOEQ), (SETCC eq)>;",
     "here you write foeq"},
    {"Frameindex", "", "def : Pat<(i16 frameindex:$f), (LEA $f)>;",
     "frame_address among its Roots"},
    {"Tglobaladdr", "", "def : Pat<(call tglobaladdr:$f), (CALL $f)>;", "here you write symbol:"},
    {"Extload", "", "def : Pat<(extloadi8 addr:$p), (LDB $p)>;", "here you write zextloadi8"},
    {"TypeAsLeaf", "", "def : Pat<(abs i16:$a), (SXTB $a)>;", "name a register class"},
    {"Instruction", "", "def X : Instruction;", "here you write Instr<"},
    {"InstructionArguments", "", R"(def X : Instruction<(outs), (ins), "x">;)", "you write Instr<"},
    {"OutOperandList", "", "def X : Instruction { let OutOperandList = (outs); }",
     "here you write Instr<"},
    {"Predicates", "let Latency = 4", "let Predicates = 1", "here you write Requires"},
    {"TargetTd", "chaindag/target/machine.td", "llvm/Target/Target.td",
     R"(you write include "chaindag/target/machine.td")"},
    {"Target", "", "def X : Target;", "here you write one Machine"},
    {"RegisterClassArguments", "", R"(def X : RegisterClass<"Own", [i16], 16, (add R0)>;)",
     "you write RegisterClass<[types], [registers]>"},
};

using WrongDescriptionTest = ::testing::TestWithParam<Mistake>;

TEST_P(WrongDescriptionTest, GivesOneErrorAtItsLine) {
  EXPECT_THAT(ErrorsOf(CHAINDAG_TEST_MACHINE, {{GetParam().before, GetParam().after}}),
              ElementsAre(AllOf(ContainsRegex("^m.td:[0-9]+: "), HasSubstr(GetParam().complaint))));
}

INSTANTIATE_TEST_SUITE_P(Reader, WrongDescriptionTest, ::testing::ValuesIn(kMistakes),
                         ::testing::PrintToStringParamName());

TEST(RightDescriptionTest, MayDoWhatOnlyLooksLikeAMistake) {
  constexpr char kMore[] = R"(
    def sum : AddressMode;
    def X : Instr<(outs GR:$d), (ins GR:$a, sum:$m), "x $a, $m, $d", [(smin GR:$a, sum:$m)]>;
    def Y : Instr<(outs GR:$d), (ins GR:$a, addr:$m), "y $a, $m, $d", [(rotl GR:$a, addr:$m)]>;
    def Z : Instr<(outs GR:$d), (ins GR:$a, SignedImmediate<16>:$c), "z $a, $c, $d">;
    def : Pat<(abs GR:$a), (Z $a, 0xfffe)>;
    def : Pat<(rotr GR:$a, imm:$c), (SHLri $a, (ConstantBits<0, 4> $c))>;)";
  EXPECT_THAT(ErrorsOf(CHAINDAG_TEST_MACHINE, {{"", kMore}}), IsEmpty());
}

TEST(RightDescriptionTest, StoredConstantMayFillAnUnsignedOperand) {
  constexpr char kMore[] = R"(
    def STi : Instr<(outs), (ins addr:$m, UnsignedImmediate<16>:$c), "sti $c, $m">;
    def : Pat<(store (i16 imm:$c), addr:$m), (STi $m, $c)>;)";
  EXPECT_THAT(ErrorsOf(CHAINDAG_TEST_MACHINE, {{"", kMore}}), IsEmpty());
}

TEST(RightDescriptionTest, AmountsAreLessThanTheWidth) {
  constexpr char kMore[] = R"(
    def X : Instr<(outs GR:$d), (ins GR:$a, shift_count:$c), "x $a, $c, $d">;
    def : Pat<(shl GR:$a, imm:$c), (X $a, $c)>;
    def : Pat<(rotl GR:$a, imm:$c), (X $a, $c)>;)";
  EXPECT_THAT(
      ErrorsOf(CHAINDAG_TEST_MACHINE, {{"defm SHL : Shift<\"shl\", shl>;", ""}, {"", kMore}}),
      IsEmpty());
}

TEST(RightDescriptionTest, AddressWithOneBaseRegisterNeedNotBePrinted) {
  constexpr char kMore[] = R"(
    def OnlyR7 : RegisterClass<[i16], [R7]>;
    def : Moves<[OnlyR7], MOVrr, LD, ST>;
    def at_r7 : AddressMode { let BaseRegisters = OnlyR7; }
    def X : Instr<(outs GR:$d), (ins at_r7:$m), "x (r7), $d", [(sextloadi8 at_r7:$m)]>;)";
  EXPECT_THAT(ErrorsOf(CHAINDAG_TEST_MACHINE, {{"", kMore}}), IsEmpty());
}

TEST(RightDescriptionTest, TrapMayClaimToEndItsBlock) {
  const auto tables = ParseDescription(
      Edited(CHAINDAG_TEST_MACHINE, {{"[(trap)]>;", "[(trap)]> { let IsTerminator = 1; }"}}),
      "m.td", {CHAINDAG_VOCABULARY_DIR});
  ASSERT_EQ(tables.status(), absl::OkStatus());
  const auto instructions = (*tables)->instructions;
  EXPECT_FALSE(std::ranges::find(instructions, "TRAP", &InstrDesc::name)->is_terminator);
}

TEST(ParserMessageTest, ClosesItsQuotes) {
  EXPECT_THAT(ErrorsOf(CHAINDAG_TEST_MACHINE,
                       {{"", R"(def X : RegisterClass<"RV", [i16], 16, (add R0)>;)"}}),
              ElementsAre(ContainsRegex("not convertible to '[A-Za-z]+';")));
}

// ---- Several errors ----

TEST(SeveralErrorsTest, ComeInOneRunInTheOrderOfTheText) {
  EXPECT_THAT(
      ErrorsOf(CHAINDAG_TUTORIAL_MACHINE, {{"CalleeSaved = [S0,", "CalleeSaved = [A0, S0,"},
                                           {"(store GR:$v, addr:$m)", "(store addr:$m, GR:$v)"},
                                           {"", "def : Pat<(abs GR:$a), (ADDI $a, 99999)>;"},
                                           {"def GR :", "def hi : SubRegIndex; def GR :"},
                                           {"mv $dst, $src", "mv ${dst:hi}, $src"},
                                           {"[(ret)]", "[(retn)]"},
                                           {"(call GR:$f)", "(cal GR:$f)"}}),
      ElementsAre(HasSubstr("ABI: a result is returned in A0"),
                  HasSubstr("MV: A0 has no sub-register hi"),
                  HasSubstr("SW: an address stands where"), HasSubstr("'retn'"), HasSubstr("'cal'"),
                  HasSubstr("it gives 99999 to ADDI")));
}

TEST(SeveralErrorsTest, AMistakeInAClassIsToldOnce) {
  EXPECT_THAT(ErrorsOf(CHAINDAG_TUTORIAL_MACHINE, {{R"(" $dst, $a, $b")", R"(" $dst, $a, $c")"}}),
              ElementsAre(AllOf(HasSubstr("no operand $c"), HasSubstr("in 18 more records"))));
}

TEST(SeveralErrorsTest, WhatUsesAnUnreadableInstructionIsNotBlamed) {
  EXPECT_THAT(
      ErrorsOf(CHAINDAG_TEST_MACHINE,
               {{"def LD : Instr<(outs GR:$dst)", "def LD : Instr<(outs GR)"},
                {"def UMULL : Instr<(outs PAIR:$dst)", "def UMULL : Instr<(outs i16:$dst)"}}),
      ElementsAre(HasSubstr("LD: an operand is written"), HasSubstr("UMULL: i16 is no")));
}

TEST(SeveralErrorsTest, AnUnknownNameInAListIsToldOnce) {
  EXPECT_THAT(ErrorsOf(CHAINDAG_TUTORIAL_MACHINE, {{"Defs = [RA]", "Defs = [LR]"}}),
              ElementsAre(HasSubstr("'LR'")));
}

TEST(SeveralErrorsTest, StopAtTwenty) {
  std::string more;
  for (int shift = 100; shift < 125; ++shift)
    absl::StrAppend(&more, "def : Pat<(abs GR:$a), (SHLri $a, ", shift, ")>;\n");
  const std::vector<std::string> errors = ErrorsOf(CHAINDAG_TEST_MACHINE, {{"", more}});
  ASSERT_THAT(errors, SizeIs(21));
  EXPECT_EQ(errors.back(), "and 5 more");
}

// ---- Essentials ----

constexpr char kBareMachine[] = R"(include "chaindag/target/machine.td"
  def R0 : Register<"r0">;
  def SP : Register<"sp">;
  def Word : RegisterClass<[i16], [R0]>;
  def memory : AddressMode;
  def MOV : Instr<(outs Word:$d), (ins Word:$s), "mov">;
  def FILL : Instr<(outs Word:$d), (ins memory:$m), "fill">;
  def SAVE : Instr<(outs), (ins Word:$s, memory:$m), "save">;
  def : Moves<[Word], MOV, FILL, SAVE>;
  def Abi : CallingConv { let SlotSize = 2; let StackAlign = 2; }
  def Bare : Machine {
    let PointerType = i16; let StackPointer = SP; let Convention = Abi; let Conditions = [];
  }
)";

std::string LacksOf(const std::string& text) {
  const auto tables = ParseDescription(text, "bare.td", {CHAINDAG_VOCABULARY_DIR});
  return tables.ok() ? MissingEssentials(**tables) : tables.status().ToString();
}

TEST(EssentialsTest, PastingTheExamplesLeavesNothingLacking) {
  for (const char* flags : {"", "def CC : FlagsRegister<\"cc\">;\n"}) {
    std::string text = absl::StrCat(kBareMachine, flags);
    const std::string lacks = LacksOf(text);
    EXPECT_THAT(lacks, AllOf(HasSubstr("\n  brcc, such as"), HasSubstr("\n  ult among")));
    std::string spellings;
    for (const absl::string_view line : absl::StrSplit(lacks, '\n')) {
      if (absl::StartsWith(line, "    Spelling")) {
        absl::StrAppend(&spellings, line, ",");
      } else if (absl::StartsWith(line, "    ")) {
        absl::StrAppend(&text, line, "\n");
      }
    }
    absl::StrReplaceAll({{"Conditions = [", "Conditions = [" + spellings}}, &text);
    EXPECT_EQ(LacksOf(text), "") << text;
  }
}

TEST(EssentialsTest, OnlyWhatIsLackingIsNamed) {
  EXPECT_EQ(LacksOf(Edited(CHAINDAG_TUTORIAL_MACHINE, {})), "");
  EXPECT_THAT(LacksOf(Edited(CHAINDAG_TUTORIAL_MACHINE, {{"[(zextloadi8 addr:$m)]", "[]"}})),
              AllOf(HasSubstr("[(zextloadi8 addr:$m)]"), Not(HasSubstr("store"))));
}

}  // namespace
}  // namespace chaindag
