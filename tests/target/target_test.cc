#include "chaindag/target/target.h"

#include <fstream>
#include <memory>
#include <ostream>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "chaindag/target/reader.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "test_machine.h"

namespace chaindag::test_machine {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

// The last instruction of each pattern for the node, in the order in which they are tried.
std::vector<absl::string_view> Choices(const Target& target, Opcode opcode, Type type = i16) {
  std::vector<absl::string_view> names;
  for (const Pattern* pattern : target.PatternsFor(opcode, type)) {
    names.push_back(target.instr(pattern->emit.back().opcode).name);
  }
  return names;
}

// Reads the test machine, followed by `text` from line 2 of "more.td" on.
absl::StatusOr<std::shared_ptr<const TargetTables>> ReadWith(absl::string_view text) {
  return ParseDescription(absl::StrCat("include \"" CHAINDAG_TEST_MACHINE "\"\n", text), "more.td",
                          {CHAINDAG_VOCABULARY_DIR});
}

std::string MessageOf(const absl::StatusOr<std::shared_ptr<const TargetTables>>& result) {
  return std::string(result.status().message());
}

// ---- What the reader makes of the test machine ----

TEST(TargetTest, APairIsTheUnitsOfItsHalves) {
  const Target& target = TestTarget();
  EXPECT_EQ(target.units(P1), target.units(R2) | target.units(R3));
  EXPECT_EQ(target.SubRegister(P1, hi), R3);
  EXPECT_EQ(target.SubRegister(R3, hi), PhysReg::kNone);
}

TEST(TargetTest, EachOfManyRegistersHasAUnitOfItsOwnAndFlagsFitOneWord) {
  const auto tables = ReadWith(R"(
    foreach i = 1...372 in def X#i : Register<"">;
    def LAST : FlagsRegister<"">;)");
  ASSERT_EQ(MessageOf(tables), "");
  const Target target(**tables);
  UnitMask seen = 0;
  for (const RegisterDesc& reg : target.tables().registers) {
    if (reg.unit_list.size() != 1) continue;
    EXPECT_EQ(reg.units, UnitMask::Of(reg.unit_list[0]));
    EXPECT_EQ(reg.units & seen, 0) << reg.name;
    seen |= reg.units;
  }
  EXPECT_EQ(seen, ~UnitMask{0});
  EXPECT_EQ(target.flags_units(),
            target.units(FLAGS) | target.units(AUX) | target.tables().registers.back().units);
}

TEST(TargetTest, OnlyAnIntegerCanBeWhatArgumentsArePromotedTo) {
  std::ostringstream text;
  text << std::ifstream(CHAINDAG_TEST_MACHINE).rdbuf();
  const std::string changed =
      absl::StrReplaceAll(text.str(), {{"let SlotSize", "let PromoteTo = f32; let SlotSize"}});
  EXPECT_THAT(MessageOf(ParseDescription(changed, "changed.td", {CHAINDAG_VOCABULARY_DIR})),
              HasSubstr("PromoteTo must be an integer type"));
}

TEST(TargetTest, AnIntegerWidthThatIsNoPowerOfTwoIsRefused) {
  EXPECT_THAT(
      MessageOf(ReadWith("def i24 : ValueType<0, 24>; def ODD : RegisterClass<[i24], [P0]>;")),
      HasSubstr("ODD: a register cannot hold i24"));
}

// These names joined the vocabulary after its first release.
TEST(TargetTest, ADescriptionMayHaveItsOwnRecordsUnderTheNamesOfNewerNodes) {
  EXPECT_EQ(MessageOf(ReadWith(R"(
    def fma : Feature<"fma">;
    def fminimum : PatFrag<(ops node:$a, node:$b), (smin node:$a, node:$b)>;
    let Requires = [fma] in
    def LEAST : Instr<(outs GR:$d), (ins GR:$a, GR:$b), "least", [(fminimum GR:$a, GR:$b)]>;)")),
            "");
}

TEST(TargetTest, ADescriptionMayHaveItsOwnClassesAndVariablesUnderNewerNames) {
  const auto tables = ReadWith(R"(
    class TargetNode<string name> : SDNode<name>;  // A "quote that does not end.
    defvar fma = "fma $d, $a, $b";
    def least : TargetNode<"smin">;
    def LEAST : Instr<(outs GR:$d), (ins GR:$a, GR:$b), fma, [(set GR:$d, (least GR:$a, GR:$b))]>;)");
  ASSERT_EQ(MessageOf(tables), "");
  EXPECT_THAT(Choices(Target(**tables), Opcode::kSMin), ElementsAre("LEAST"));
  EXPECT_THAT((*tables)->files[0].text, HasSubstr("\"fma $d, $a, $b\""));

  const auto extended = ExtendDescription(**tables, R"(
    class WithOffset<dag pattern> : Instr<(outs GR:$d), (ins GR:$a, GR:$b), fma, [pattern]>;
    def most : TargetNode<"smax">;
    def MOST : WithOffset<(set GR:$d, (most GR:$a, GR:$b))>;)",
                                          "extra.td");
  ASSERT_EQ(MessageOf(extended), "");
  EXPECT_THAT(Choices(Target(**extended), Opcode::kSMax), ElementsAre("MOST"));
}

TEST(TargetTest, AnIncludedFileMayDeclareANewerNameForTheFileThatIncludesIt) {
  const std::string directory = ::testing::TempDir();
  std::ofstream(directory + "own_class.td") << "class ConstantBits<string name> : SDNode<name>;";
  EXPECT_EQ(MessageOf(ReadWith(absl::StrCat("include \"", directory, "own_class.td\"\n",
                                            R"(def least : ConstantBits<"smin">;)"))),
            "");
}

TEST(TargetTest, ATypeIsLegalIfAClassHoldsIt) {
  EXPECT_THAT(TestTarget().legal_integers(), ElementsAre(i16));
  EXPECT_EQ(TestTarget().ClassFor(i16), GR);
}

TEST(TargetTest, AnOperationIsLegalIfAPatternTakesAnyRegisters) {
  EXPECT_TRUE(TestTarget().IsLegal(Opcode::kMulHighU, i16));
  EXPECT_FALSE(TestTarget().IsLegal(Opcode::kSDiv, i16));
  EXPECT_FALSE(TestTarget().IsLegal(Opcode::kSextInReg, i16));
}

TEST(TargetTest, AnOptionalDefKnowsItsDefault) {
  EXPECT_EQ(TestTarget().instr(SHLrr).operands[1].reg, FLAGS);
  EXPECT_EQ(TestTarget().instr(XORrr).operands[1].reg, PhysReg::kNone);
}

TEST(TargetTest, PatternsSayWhatAnInstructionIs) {
  const Target& target = TestTarget();
  EXPECT_TRUE(target.instr(CALL).is_call);
  EXPECT_TRUE(target.instr(BRCC).is_terminator);
  EXPECT_EQ(target.jump(), BR);
  EXPECT_THAT(target.instr(ADDrr).commutation, FieldsAre(2, 3, kNoIndex));
  EXPECT_THAT(target.instr(SELECT).commutation, FieldsAre(2, 3, 1));
  EXPECT_EQ(target.instr(SUBrr).commutation.first, kNoIndex);
}

TEST(TargetTest, ARegisterFormMakesAFold) {
  const FoldDesc* fold = TestTarget().UnfoldOf(ADDrm);
  ASSERT_NE(fold, nullptr);
  EXPECT_THAT(*fold, FieldsAre(ADDrr, ADDrm, LD, 3, 2, i16));
  EXPECT_EQ(TestTarget().FoldOf(ADDrr, 3), fold);
  EXPECT_EQ(TestTarget().FoldOf(ADDrr, 2), nullptr);
}

TEST(TargetTest, AMulticlassGivesEachOfItsForms) {
  EXPECT_THAT(Choices(TestTarget(), Opcode::kXor), ElementsAre("XORri", "XORrr"));
}

TEST(TargetTest, LargerPatternsComeFirstAndOnlyUsefulCommutedFormsAreKept) {
  ASSERT_THAT(Choices(TestTarget(), Opcode::kAdd), ElementsAre("ADDrm", "ADDrm", "ADDri", "ADDrr"));
  const auto patterns = TestTarget().PatternsFor(Opcode::kAdd, i16);
  EXPECT_EQ(patterns[0]->match[2].opcode, Opcode::kLoad);
  EXPECT_EQ(patterns[1]->match[1].opcode, Opcode::kLoad);
  EXPECT_TRUE(patterns[1]->match[1].plain_only);
}

TEST(TargetTest, AnAddressIsTriedOnItsRoots) {
  EXPECT_THAT(Choices(TestTarget(), Opcode::kFrameIndex), ElementsAre("LEA"));
}

// ---- Reading at run time ----

TEST(ReaderTest, GivesTheTablesThatWereGenerated) {
  const auto tables = ReadDescription(CHAINDAG_TEST_MACHINE, {CHAINDAG_VOCABULARY_DIR});
  ASSERT_EQ(tables.status(), absl::OkStatus());
  // The writer takes each structure apart whole, so equal text means equal tables.
  EXPECT_TRUE(WriteTables(**tables, "m").source == WriteTables(Tables(), "m").source);
  const Target target(**tables);
  for (size_t index = 0; index < kNumOpcodes; ++index) {
    const auto opcode = static_cast<Opcode>(index);
    for (const Type type : {i16, Type::Flags(), Type()}) {
      EXPECT_EQ(Choices(target, opcode, type), Choices(TestTarget(), opcode, type));
    }
  }
}

TEST(ReaderTest, ANarrowerImmediateIsTriedFirstWhereverItIsWritten) {
  const auto tables = ReadWith(R"(def XORrs : Binary<"xor", xor, keeps_flags, shift_count>;)");
  ASSERT_EQ(tables.status(), absl::OkStatus());
  EXPECT_THAT(Choices(Target(**tables), Opcode::kXor), ElementsAre("XORrs", "XORri", "XORrr"));
}

TEST(ReaderTest, APatternNeedsTheFeaturesOfItsInstructions) {
  const auto tables = ReadWith(R"(def Rotate : Feature<"rotate">;
      let Requires = [Rotate] in def ROL : Binary<"rol", rotl, keeps_flags, GR>;)");
  ASSERT_EQ(tables.status(), absl::OkStatus());
  EXPECT_THAT(Choices(Target(**tables), Opcode::kRotl), IsEmpty());
  EXPECT_THAT(Choices(Target(**tables, {"rotate"}), Opcode::kRotl), ElementsAre("ROL"));
}

TEST(ReaderTest, CountsLinesAfterAByteOrderMarkAndWithCarriageReturns) {
  const auto tables = ParseDescription("\xEF\xBB\xBFinclude \"" CHAINDAG_TEST_MACHINE
                                       "\"\r\n// Comment\r\ndef : Pat<(abs GR:$a), (SXTB $a)>;\r\n",
                                       "more.td", {CHAINDAG_VOCABULARY_DIR});
  ASSERT_EQ(tables.status(), absl::OkStatus());
  EXPECT_EQ(Target(**tables).PatternsFor(Opcode::kAbs, i16).at(0)->place, "more.td:3");
}

TEST(ReaderTest, NamesAMissingFile) {
  EXPECT_THAT(MessageOf(ReadDescription("absent.td", {})), StartsWith("absent.td: "));
}

TEST(ReaderTest, NeedsAMachine) {
  EXPECT_EQ(MessageOf(ParseDescription("", "empty.td", {})), "empty.td:1: no Machine is defined");
}

TEST(ReaderTest, AnErrorInAMulticlassNamesTheInstantiationToo) {
  EXPECT_THAT(MessageOf(ReadWith("defm FADD : Logic<\"fadd\", fadd>;")),
              AllOf(StartsWith("test_machine.td:"), HasSubstr("(instantiated at more.td:2)")));
}

struct Mistake {
  const char* name;
  const char* line;
  const char* complaint;
};

void PrintTo(const Mistake& mistake, std::ostream* out) { *out << mistake.name; }

constexpr Mistake kMistakes[] = {
    {"Syntax", "def X : ;", "expected"},
    {"SecondMachine", "def Other : Machine;", "only one Machine"},
    {"ClassWithoutMoves", "def X : RegisterClass<[i8], [R0]>;", "no Moves record"},
    {"TooManyUnits", R"(foreach i = 0...383 in def X#i : Register<"">;)",
     "room for 384 registers without parts"},
    {"TooManyRegisters", R"(foreach i = 0...1023 in def X#i : Register<"">;)",
     "room for 1023 records of class Register"},
    {"TooManyFlags", R"(foreach i = 0...62 in def X#i : FlagsRegister<"">;)",
     "room for 64 flags registers"},
    {"UnknownOperandInTemplate", R"(def X : Instr<(outs), (ins), "x $y">;)", "no operand $y"},
    {"TieOfTwoInputs",
     R"(def X : Instr<(outs), (ins GR:$a, GR:$b), ""> { let Constraints = "$a = $b"; })",
     "a tie joins"},
    {"ResultConditionsWithoutResult",
     R"(let Defs = [FLAGS], ResultConditions = [eq] in def X : Instr<(outs), (ins GR:$a), "">;)",
     "ResultConditions needs a register as the first output"},
    {"ResultConditionsWithoutFlags",
     R"(let ResultConditions = [eq] in def X : Instr<(outs GR:$a), (ins), "">;)",
     "ResultConditions needs the flags"},
    {"UnknownResultCondition",
     R"(def odd : Condition; let ResultConditions = [odd] in def X : Binary<"", add, sets_flags, GR>;)",
     "unknown condition odd"},
    {"UntiedFormWithoutTie",
     R"(let UntiedForm = MUL in def X : Instr<(outs GR:$d), (ins GR:$a, GR:$b), "">;)",
     "only an instruction with a tie"},
    {"TiedUntiedForm",
     R"(let UntiedForm = ADDrr, Constraints = "$a = $d" in def X : Instr<(outs GR:$d), (ins GR:$a), "">;)",
     "its UntiedForm, ADDrr, has a tie"},
    {"UntiedFormWithOtherOperands",
     R"(let UntiedForm = MUL, Constraints = "$a = $d" in def X : Instr<(outs GR:$d), (ins GR:$a), "">;)",
     "its UntiedForm, MUL, must have the same kinds of operands"},
    {"WrongRegisterForm", R"(def X : Instr<(outs), (ins addr:$a), ""> { let RegisterForm = MUL; })",
     "untied register"},
    {"TooFewOperandsOfNode", "def : Pat<(rotl GR:$a), (SXTB $a)>;", "rotl takes 2 operands, not 1"},
    {"TooFewOperandsOfInstruction", "def : Pat<(abs GR:$a), (MUL $a)>;", "MUL takes 2 operands"},
    {"UnboundName", "def : Pat<(abs GR:$a), (SXTB $b)>;", "does not bind $b"},
    {"FloatOperationOnIntegers", "def : Pat<(fneg GR:$a), (SXTB $a)>;",
     "ill-typed: fneg cannot take (i16)"},
    {"ConflictingCast", "def : Pat<(abs (i32 GR:$a)), (SXTB $a)>;",
     "ill-typed: i16 is cast to i32"},
    {"UnknownType", "def : Pat<(zext (load addr:$p)), (LD $p)>;",
     "ill-typed: nothing gives load a type"},
    {"NameWithTwoTypes", "def : Pat<(rotl (zext (i8 imm:$x)), (i16 imm:$x)), (MOVi $x)>;",
     "ill-typed: $x has two types"},
    {"AccessWiderThanValue", "def : Pat<(zextloadi32 addr:$p), (LD $p)>;",
     "ill-typed: an access is wider"},
    {"ImmediateForRegister", "def : Pat<(rotl GR:$a, imm:$b), (MUL $a, $b)>;",
     "ill-typed: input 2 of MUL"},
    {"TooFewOutputs", "def : Pat<(umul_lohi GR:$a, GR:$b), (MUL $a, $b)>;",
     "ill-typed: MUL has too few outputs"},
    {"OutputOfAnotherType",
     R"(def X : Instr<(outs GR:$d), (ins GR:$a), "", [(set GR:$d, (i8 (trunc GR:$a)))]>;)",
     "ill-typed: its first output does not hold i8"},
    {"FlagsNotWritten", "def : Pat<(addc GR:$a, 1), (MUL $a, $a)>;", "flags in its Defs"},
    {"FlagsNotRead", "def : Pat<(setcc eq, FLAGS), (MOVi 0)>;", "flags in its Uses"},
    {"Shadowed", "def : Pat<(mul GR:$a, GR:$b), (MUL $b, $a)>;",
     "never fire: the one at test_machine.td:"},
    {"IllegalType", "def : Pat<(i32 (zext GR:$a)), (COPY $a)>;",
     "never fire: no register class holds i32"},
    {"MissingCondition", "def : Pat<(setcc foeq, FLAGS), (SETCC eq)>;",
     "never fire: the machine lacks the condition foeq"},
    {"ConstantOutOfRange", "def : Pat<(and GR:$a, 65535), (COPY $a)>;",
     "never fire: no i16 constant"},
    {"SubtractedConstant", "def : Pat<(sub GR:$a, 1), (ADDri $a, -1)>;",
     "never fire: subtracting a constant"},
    {"TwoConstants", "def : Pat<(add 1, 2), (MOVi 3)>;",
     "never fire: an operation on two constants"},
    {"RegisterAsRoot", "def : Pat<(i16 GR:$a), (COPY $a)>;", "never fire: its root is no node"},
};

using MistakeTest = ::testing::TestWithParam<Mistake>;

TEST_P(MistakeTest, IsAnErrorAtItsLine) {
  EXPECT_THAT(MessageOf(ReadWith(GetParam().line)),
              AllOf(StartsWith("more.td:2: "), HasSubstr(GetParam().complaint)));
}

INSTANTIATE_TEST_SUITE_P(Reader, MistakeTest, ::testing::ValuesIn(kMistakes),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace chaindag::test_machine
