// What the reader makes of encodings, and the bytes that then come of them.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "chaindag/emit/code_bytes.h"
#include "chaindag/target/reader.h"
#include "gmock/gmock.h"

namespace chaindag {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

// The lines that a test adds are counted from 100.
constexpr char kMachine[] = R"(include "chaindag/target/machine.td"
foreach n = 0...7 in def R#n : Register<"r"#n> { let HWEncoding = n; }
def SP : Register<"sp"> { let HWEncoding = 8; }
def GR : RegisterClass<[i16], [R0, R1, R2, R3, R4, R5, R6, R7]>;
def simm4 : SignedImmediate<4>;
def uimm8 : UnsignedImmediate<8>;
def addr : AddressMode { let Offsets = simm4; let NoRegister = 15; }
class Word<bits<4> opcode> { bits<16> Inst; let Inst{15-12} = opcode; }
def MOV : Instr<(outs GR:$d), (ins GR:$a), "mov $d, $a">, Word<0> {
  bits<4> d; bits<4> a; let Inst{11-0} = {d, a, 0b0000};
}
class Access<bits<4> opcode> : Word<opcode> {
  bits<4> d; bits<4> m_base; bits<4> m_offset; let Inst{11-0} = {d, m_base, m_offset};
}
def LD : Instr<(outs GR:$d), (ins addr:$m), "ld $d, $m", [(load addr:$m)]>, Access<1>;
def ST : Instr<(outs), (ins GR:$d, addr:$m), "st $d, $m", [(store GR:$d, addr:$m)]>, Access<2>;
def : Moves<[GR], MOV, LD, ST>;
def Next : Fixup</*is_relative=*/1> { let Bias = -2; }
def JMP : Instr<(outs), (ins bb:$to), "jmp $to", [(br bb:$to)]>, Word<3> {
  bits<9> to; let Inst{11-0} = {0b0000, to{8-1}}; let Fixups = [(Next $to)];
}
def Abi : CallingConv { let SlotSize = 2; let StackAlign = 2; }
def M : Machine {
  let PointerType = i16; let StackPointer = SP; let Convention = Abi; let BigEndian = 1;
  let Conditions = [Spelling<eq, "eq", 2>, Spelling<ne, "ne", 3>];
})";

class NoSyntax final : public AsmSyntax {
  void PrintAddress(AsmText& /*out*/, uint8_t /*mode*/,
                    absl::Span<const Operand> /*address*/) const override {}
};

absl::StatusOr<std::shared_ptr<const TargetTables>> Read(absl::string_view lines) {
  std::string text = kMachine;
  text.append(99 - std::ranges::count(text, '\n'), '\n');
  return ParseDescription(absl::StrCat(text, lines), "m.td", {CHAINDAG_VOCABULARY_DIR});
}

std::string ErrorOf(absl::string_view lines) { return std::string(Read(lines).status().message()); }

// An instruction X, with these operands and this body.
std::string X(absl::string_view inputs, absl::string_view body) {
  return absl::StrCat("def X : Instr<(outs), (ins ", inputs, "), \"x\">, Word<9> { ", body, " }");
}

class EncodingTest : public ::testing::Test {
 protected:
  void Describe(absl::string_view lines) {
    const auto read = Read(lines);
    ASSERT_TRUE(read.ok()) << read.status();
    tables_ = *read;
    target_ = std::make_unique<Target>(*tables_);
  }
  const InstrDesc& Find(absl::string_view name) const {
    return *std::ranges::find(tables_->instructions, name, &InstrDesc::name);
  }
  Operand Reg(absl::string_view name) const {
    const auto* found = std::ranges::find(tables_->registers, name, &RegisterDesc::name);
    return Operand::Use(static_cast<PhysReg>(found - tables_->registers.begin()));
  }
  // In hexadecimal, or else the error.
  std::string Bytes(absl::string_view name, const std::vector<Operand>& operands) const {
    CodeBytes code(*target_, syntax_);
    code.Add(static_cast<MachineOpcode>(&Find(name) - tables_->instructions.data()), operands);
    return code.status().ok() ? absl::BytesToHexString(code.bytes())
                              : std::string(code.status().message());
  }

  std::shared_ptr<const TargetTables> tables_;
  std::unique_ptr<Target> target_;
  NoSyntax syntax_;
};

constexpr auto Imm = Operand::Immediate;  // NOLINT(readability-identifier-naming)

TEST_F(EncodingTest, FieldsTakeRegistersAndThePartsOfAnAddress) {
  Describe("");
  EXPECT_EQ(Bytes("MOV", {Reg("R5"), Reg("R3")}), "0530");
  EXPECT_EQ(Bytes("LD", {Reg("R1"), Reg("SP"), {}, Imm(-2)}), "118e");
  EXPECT_EQ(Bytes("ST", {Reg("R1"), {}, {}, Imm(6)}), "21f6");
}

TEST_F(EncodingTest, WhatTheBitsCannotHoldIsAnError) {
  Describe(X("GR:$a", "bits<3> a; let Inst{11-0} = {0b000000000, a};"));
  EXPECT_EQ(Bytes("LD", {Reg("R1"), Reg("R2"), {}, Imm(8)}),
            "cannot encode LD: 8 is out of its operand's range, from -8 to 7");
  EXPECT_THAT(Bytes("LD", {Reg("R1"), Reg("R2"), Reg("R3"), Imm(0)}), HasSubstr("has no bits"));
  EXPECT_EQ(Bytes("X", {Reg("SP")}), "cannot encode X: its bits cannot hold SP");
}

TEST_F(EncodingTest, SizeAndReachFollow) {
  Describe(R"(def LATE : Instr<(outs), (ins bb:$to), "late $to"> {
                let EncodedAs = [(MOV R0, R0), (JMP $to)];
              })");
  EXPECT_EQ(Find("JMP").size, 2);
  EXPECT_EQ(Find("JMP").min_reach, -254);
  EXPECT_EQ(Find("JMP").max_reach, 257);
  EXPECT_EQ(Find("LATE").size, 4);
  EXPECT_EQ(Find("LATE").max_reach, 259);
}

TEST_F(EncodingTest, AFixupAddsItsBiasAndChecksTheDistance) {
  Describe("");
  EXPECT_EQ(Bytes("JMP", {Imm(-2)}), "30fe");
  EXPECT_EQ(Bytes("JMP", {Imm(256)}), "307f");
  EXPECT_THAT(Bytes("JMP", {Imm(258)}), HasSubstr("out of reach: its distance is 258"));
  EXPECT_THAT(Bytes("JMP", {Imm(5)}), HasSubstr("must be a multiple of 2"));
}

TEST_F(EncodingTest, StepsBuildAddressesAndInvertConditions) {
  Describe(X("cond:$cc", "bits<2> cc; let Inst{11-0} = {0b0000000000, cc};") + R"(
    def Y : Instr<(outs), (ins cond:$cc, GR:$p, simm4:$n), "y"> {
      let EncodedAs = [(X (opposite $cc)), (LD R7, (address_at $p, (negated $n)))];
    })");
  EXPECT_EQ(Bytes("Y", {Operand::Condition(Cond::kEq), Reg("R2"), Imm(1)}), "9003172f");
}

TEST_F(EncodingTest, AStepTakesThePartsOfAnAddress) {
  Describe(X("GR:$a, simm4:$b", "bits<4> a; bits<4> b; let Inst{11-0} = {0b0000, a, b};") + R"(
    def Y : Instr<(outs), (ins addr:$m), "y"> { let EncodedAs = [(X $m_base, $m_offset)]; })");
  EXPECT_EQ(Bytes("Y", {Reg("SP"), {}, Imm(-2)}), "908e");
}

TEST_F(EncodingTest, AFormatNeedsTheHook) {
  Describe(
      R"(def Odd : Format<1>; def Y : Instr<(outs), (ins), "y"> { let EncodedAs = [(Odd 1)]; })");
  EXPECT_EQ(Bytes("Y", {}),
            "cannot encode Y: it has the Format Odd, but the back end has no Encode hook");
}

TEST(WrongEncodingTest, IsRefusedAtItsLine) {
  const std::pair<std::string, const char*> cases[] = {
      {X("", "let Inst{11-6} = 0;"), "Inst{5-0} is not assigned"},
      {X("", "let Inst{11-4} = 0; let Inst{5-0} = 1;"),
       "Inst{5-0} overlaps an earlier assignment, at bit 4"},
      {"let Inst = ? in " + X("", ""), "is not assigned"},
      {X("uimm8:$c", "bits<6> c; let Inst{11-0} = {0b000000, c};"),
       "the 6 bits of c in Inst are too few for its range, from 0 to 255"},
      {X("uimm8:$c", "bits<8> c; let Inst{11-0} = {0b000000, c{7-2}};"), "c{1-0} is not in Inst"},
      {X("GR:$a", "bits<2> a; let Inst{11-0} = {0b0000000000, a};"), "do not tell R0 from R4"},
      {X("GR:$a", "let Inst{11-0} = 0;"), "its Inst has no bits for $a"},
      {X("GR:$a", "bits<12> b; let Inst{11-0} = b;"), "Inst{11-0} comes from b"},
      {X("cond:$cc", "bit cc; let Inst{11-0} = {0b00000000000, cc};"),
       "cannot hold 2, the condition eq"},
      {X("addr:$m", "bits<2> m_offset; let Inst{11-0} = {0b0000000000, m_offset};"),
       "narrow the Offsets of addr"},
      {R"(def X : Instr<(outs), (ins), "x">, Word<16> { let Inst{11-0} = 0; })",
       "16 does not fit in its 4 bits"},
      {X("", "let Inst = 0x0530;"), "its bits can also be MOV (m.td:9)"},
      {X("", "let Inst{11-0} = 0; let Size = 1;"), "its Size is 1, but its encoding has 2 bytes"},
      {X("bb:$to", "bits<4> to; let Inst{11-0} = {0b00000000, to}; let Reach = [-8, 8];"),
       "from -8 to 7"},
      {X("", "let Inst{11-0} = 0; let Fixups = [(Next $to)];"), "each of its Fixups"},
      {X("", "let Inst{11-0} = 0; let EncodedAs = [(MOV R0, R0)];"), "only one of"},
      {R"(def X : Instr<(outs), (ins), "x"> { bits<12> Inst = 0; })", "from 1 to 8 whole bytes"},
      {R"(def X : Instr<(outs), (ins GR:$a), "x"> { let EncodedAs = [(MOV R0, R0)]; })",
       "never uses $a"},
      {R"(def X : Instr<(outs), (ins), "x"> { let EncodedAs = [(MOV R0, 1)]; })",
       "operand 2 of MOV"},
      {R"(def X : Instr<(outs), (ins), "x"> { let EncodedAs = [(COPY)]; })", "defined earlier"}};
  for (const auto& [lines, cause] : cases)
    EXPECT_THAT(ErrorOf(lines), AllOf(HasSubstr("m.td:100"), HasSubstr(cause))) << lines;
}

TEST(WrongEncodingTest, AFieldThatASubclassOverwritesIsMissed) {
  EXPECT_THAT(ErrorOf(R"(def X : Instr<(outs GR:$d), (ins addr:$m), "x $d, $m">, Access<9> {
                           let Inst{1-0} = 0;
                         })"),
              HasSubstr("m_offset{1-0} is not in Inst: another field overlaps it"));
}

TEST(DistinctEncodingsTest, MayUseNumbersThatNoRegisterHas) {
  EXPECT_EQ(ErrorOf(X("", "let Inst = 0x0f30;")), "");
}

TEST(DistinctEncodingsTest, AreNotNeededForOneTemplate) {
  EXPECT_EQ(ErrorOf(R"(def TAIL : Instr<(outs), (ins symbol:$f), "jmp $f">, Word<3> {
                         bits<9> f; let Inst{11-0} = {0b0000, f{8-1}}; let Fixups = [(Next $f)];
                       })"),
            "");
}

}  // namespace
}  // namespace chaindag
