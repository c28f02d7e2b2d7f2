// For every instruction, over seeded operands: its text assembles to its bytes, and its bytes
// disassemble to instructions that give them again.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "chaindag/emit/code_bytes.h"
#include "chaindag/emit/text_streamer.h"
#include "chaindag/image/disassembler.h"
#include "chaindag/image/linker.h"
#include "chaindag/object/described.h"
#include "chaindag/target/reader.h"
#include "gmock/gmock.h"
#include "odd_syntax.h"

namespace chaindag {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr int kSamples = 16;

// toy16's own hooks come with its generated tables, and so are built only in its own project.
class Toy16Syntax final : public AsmSyntax {
 public:
  absl::string_view CommentPrefix() const override { return ";"; }
  void PrintAddress(AsmText& out, uint8_t /*mode*/,
                    absl::Span<const Operand> address) const override {
    const Operand& base = address[kBase];
    if (base.is_none()) out << '&';
    address[kDisplacement].kind == Operand::Kind::kSymbol ? PrintSymbol(out, address[kDisplacement])
                                                          : void(out << address[kDisplacement].imm);
    if (!base.is_none()) out << '(' << base.phys() << ')';
  }
};

class RoundTripTest : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const bool is_toy16 = GetParam() == "toy16";
    const auto read = ReadDescription(
        (is_toy16 ? TOY16_DIR "/" : INPUTS_DIR "/") + GetParam() + ".td", {VOCABULARY_DIR});
    ASSERT_TRUE(read.ok()) << read.status();
    tables_ = *read;
    target_ = std::make_unique<Target>(*tables_);
    syntax_ = is_toy16 ? static_cast<const AsmSyntax*>(&toy16_) : &odd_;
  }

  ObjectTarget machine() const { return {*target_, *syntax_}; }

  // The bytes of the text's image, or else the error.
  std::string Assembled(const std::string& text) const {
    const absl::StatusOr<std::string> object = Assemble(machine(), text);
    if (!object.ok()) return std::string(object.status().message());
    const absl::StatusOr<Program> program = Link(machine(), {{"test.o", *object}});
    return program.ok() ? program->image.segments.at(0).bytes
                        : std::string(program.status().message());
  }

  std::string Disassembled(const std::string& bytes) const {
    return DisassembleImage(machine(), {.segments = {{0, bytes}}}).value_or("");
  }

  // Of any width, and often at the edge of one.
  Operand Number() {
    const int64_t edge = int64_t{1} << random_() % 25;
    const int64_t choices[] = {0, edge, edge - 1, -edge, static_cast<int64_t>(random_()) % edge};
    return Operand::Immediate(choices[random_() % std::size(choices)]);
  }

  Operand Register(MachineOpcode opcode, const OperandDesc& operand) {
    const std::vector<PhysReg> all = object::RegistersFor(*target_, opcode, operand);
    return Operand::Use(all[random_() % all.size()]);
  }

  // They may be more than its bits can hold.
  std::vector<Operand> Operands(MachineOpcode opcode) {
    std::vector<Operand> operands;
    for (const OperandDesc& operand : target_->instr(opcode).operands) {
      if (operand.tied_to != kNoIndex) {
        operands.push_back(operands[operand.tied_to]);
      } else if (operand.kind == OperandDesc::Kind::kRegister) {
        operands.push_back(Register(opcode, operand));
      } else if (operand.kind == OperandDesc::Kind::kCondition) {
        Cond cond = Cond::kEq;
        do cond = static_cast<Cond>(random_() % kNumConds);
        while (!target_->Has(cond));
        operands.push_back(Operand::Condition(cond));
      } else if (operand.kind == OperandDesc::Kind::kAddress) {
        operands.push_back(random_() % 4 != 0 ? Register(opcode, operand) : Operand());
        operands.push_back(random_() % 2 != 0 ? Register(opcode, operand) : Operand());
        if (!operands.back().is_none()) operands.back().detail = random_() % 4;
        operands.push_back(Number());
      } else {
        operands.push_back(Number());
      }
    }
    return operands;
  }

  // Returns the bytes, and adds to the text.
  std::string Sample(MachineOpcode opcode, TextStreamer& text) {
    std::string bytes;
    for (int made = 0, tries = 0; made < kSamples && tries < 200 * kSamples; ++tries) {
      const std::vector<Operand> operands = Operands(opcode);
      CodeBytes code(*target_, *syntax_);
      code.Add(opcode, operands);
      if (!code.status().ok() || IsAnother(opcode, operands)) continue;
      ++made;
      text.Instruction({opcode, operands});
      bytes += std::string(code.bytes());
    }
    return bytes;
  }

  // Whether the odd machine has a shorter form for these operands, or gives their bits to GETPC.
  bool IsAnother(MachineOpcode opcode, absl::Span<const Operand> operands) const {
    const std::string name(target_->instr(opcode).name);
    if (name == "OP8") return operands.back().phys() == target_->properties().stack_pointer;
    if (!name.ends_with("long")) return false;
    CodeBytes code(*target_, *syntax_);
    code.Add(OpcodeNamed(*target_, name.substr(0, name.size() - 4) + "short"), operands);
    return code.status().ok();
  }

  std::shared_ptr<const TargetTables> tables_;
  std::unique_ptr<Target> target_;
  Toy16Syntax toy16_;
  OddSyntax<AsmSyntax> odd_;
  const AsmSyntax* syntax_ = nullptr;
  std::mt19937_64 random_{1};
};

TEST_P(RoundTripTest, EveryInstructionGoesFromTextToBytesAndBack) {
  // Compiled programs test these, whose bytes are not final without an object.
  const std::vector<absl::string_view> odd_ones = {"JMP", "SELECT", "LA", "SUBI"};
  const Module module;
  for (size_t number = 0; number < tables_->instructions.size(); ++number) {
    const auto opcode = static_cast<MachineOpcode>(number);
    const InstrDesc& desc = target_->instr(opcode);
    if (desc.assembly.empty() || desc.frame_rule != FrameRule::kNone ||
        (syntax_ == &odd_ && std::ranges::count(odd_ones, desc.name) != 0))
      continue;
    TextStreamer text(*target_, *syntax_, module);
    const std::string bytes = Sample(opcode, text);
    ASSERT_FALSE(bytes.empty()) << desc.name;
    EXPECT_EQ(Assembled(text.Text().text()), bytes) << text.Text().text();
    const std::string listing = Disassembled(bytes);
    // A long jump whose target is nearly within reach is data, since its form is in doubt.
    if (desc.name != "JMPlong") {
      EXPECT_THAT(listing, Not(HasSubstr(".byte")));
    }
    EXPECT_EQ(Assembled(listing), bytes) << listing;
  }
}

TEST_P(RoundTripTest, AnyBytesComeBack) {
  std::string bytes(8001, '\0');
  // Small nibbles make more of them instructions.
  for (char& byte : bytes) byte = static_cast<char>(random_() & (random_() % 2 != 0 ? 0x37 : 0xff));
  const std::string listing = Disassembled(bytes);
  EXPECT_THAT(listing, HasSubstr(".byte"));
  EXPECT_THAT(listing, HasSubstr("r1"));
  EXPECT_TRUE(Assembled(listing) == bytes);
}

TEST_P(RoundTripTest, ADamagedObjectGivesAnImageOrAnError) {
  const std::string whole = Assemble(machine(),
                                     ".globl f\n.weak g\nf: .word g, f\n.comm c,4,2\n.section "
                                     ".x,\"aG\",%progbits,x,comdat\n.word c\n")
                                .value_or("");
  ASSERT_TRUE(Link(machine(), {{"whole.o", whole}}).ok());
  int refused = 0;
  for (size_t at = 0; at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] = static_cast<char>(random_());
    refused += Link(machine(), {{"damaged.o", damaged}}, {.code = {.size = 1 << 16}}).ok() ? 0 : 1;
    EXPECT_FALSE(Link(machine(), {{"short.o", whole.substr(0, at)}}).ok());
  }
  EXPECT_GT(refused, 50);
}

TEST_P(RoundTripTest, AnOffsetBeyondAllAddressesDoesNotWrapRound) {
  if (syntax_ != &toy16_) GTEST_SKIP() << "It needs narrow pointers.";
  EXPECT_THAT(Assembled("x: .word x + 0x7fff0"), HasSubstr("is out of reach"));
  EXPECT_EQ(Assembled("x: .word x - 2"), "\xfe\xff");
  EXPECT_THAT(Assembled(".zero 0x10001"), HasSubstr("65537 bytes, and may have 65536"));
}

INSTANTIATE_TEST_SUITE_P(Machines, RoundTripTest, ::testing::Values("toy16", "odd32", "odd64"),
                         [](const auto& machine) { return machine.param; });

}  // namespace
}  // namespace chaindag
