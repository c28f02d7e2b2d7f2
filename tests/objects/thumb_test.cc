// With seeded operands, inside an IT block and outside one, each instruction must have the bytes
// that LLVM's assembler gives its text, and no more of them than placement counts on.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <ostream>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "chaindag/emit/code_bytes.h"
#include "chaindag/emit/text_streamer.h"
#include "chaindag/object/objects.h"
#include "chaindag/thumb/backend.h"
#include "gmock/gmock.h"
#include "llvm/Object/ObjectFile.h"

namespace chaindag {
namespace {

using ::testing::HasSubstr;

constexpr int kSamples = 24;

struct Core {
  const char* triple;
  const char* cpu;
};
void PrintTo(const Core& core, std::ostream* out) { *out << core.cpu; }

struct Sample {
  MachineOpcode opcode = kNoOpcode;
  std::vector<Operand> operands;
  std::optional<Cond> predicate;
};

// The code, and the type of each relocation. Or else the error.
std::string Contents(const absl::StatusOr<std::string>& object) {
  if (!object.ok()) return absl::StrCat("error: ", object.status().message());
  const auto file = llvm::cantFail(llvm::object::ObjectFile::createObjectFile({*object, ""}));
  std::string contents;
  for (const llvm::object::SectionRef& section : file->sections()) {
    if (section.isText())
      contents += absl::BytesToHexString(llvm::cantFail(section.getContents()).str());
    for (const llvm::object::RelocationRef& relocation : section.relocations())
      absl::StrAppend(&contents, ", relocation ", relocation.getType());
  }
  return contents;
}

class ThumbEncodingTest : public ::testing::TestWithParam<Core> {
 protected:
  ThumbEncodingTest() {
    function_.Reset(module_.Add({.name = "f", .kind = Symbol::Kind::kFunction}));
    function_.layout = {function_.AddBlock()};
  }

  bool Chance(unsigned one_in) { return random_() % one_in == 0; }
  // Narrow forms need registers that are low, and often equal.
  Operand Register(ClassId id) {
    const absl::Span<const PhysReg> all = target_.reg_class(id).registers;
    return Operand::Use(all[(Chance(2) ? random_() % 2 : random_()) % all.size()]);
  }
  // A few bits, anywhere in the word or repeated.
  int64_t Number() {
    const auto bits = static_cast<uint32_t>(random_() % (2U << random_() % (Chance(3) ? 16 : 8)));
    const uint32_t factors[] = {1, 1, 1, 4, 1U << random_() % 24, 0x10001, 0x1000100, 0x1010101};
    const uint32_t word = bits * factors[random_() % std::size(factors)];
    return Chance(16) ? -1 : static_cast<int32_t>(Chance(8) ? ~word : word);
  }
  Cond Condition() {
    const auto cond = static_cast<Cond>(random_() % kNumConds);
    return target_.Has(cond) ? cond : Chance(2) ? Cond::kEq : Cond::kNe;
  }

  void AddAddress(const InstrDesc& desc, std::vector<Operand>& operands) {
    const ClassId general = target_.ClassFor(i32);
    const bool is_sum = desc.name == "ADDframe";
    Operand index = !is_sum && Chance(3) ? Register(general) : Operand();
    if (!index.is_none() && Chance(2)) index.detail = random_() % 4;
    const int64_t offset = !is_sum && Chance(5) ? -Number() : Number() & 0xfff;
    operands.insert(operands.end(), {Chance(3) ? Operand::Use(target_.properties().stack_pointer)
                                               : Register(general),
                                     index, Operand::Immediate(index.is_none() ? offset : 0)});
  }

  Sample Draw(MachineOpcode opcode) {
    using enum OperandDesc::Kind;
    const InstrDesc& desc = target_.instr(opcode);
    Sample sample = {opcode};
    if (desc.is_predicable && backend_->predication() != nullptr && Chance(3))
      sample.predicate = Condition();
    for (const OperandDesc& operand : desc.operands) {
      if (operand.kind == kAddress) {
        AddAddress(desc, sample.operands);
        continue;
      }
      const bool sets_flags = absl::StartsWith(desc.name, "t1") || Chance(2);
      sample.operands.push_back(operand.tied_to != kNoIndex ? sample.operands[operand.tied_to]
                                : operand.kind == kRegister ? Register(operand.reg_class)
                                : operand.kind == kOptionalDef
                                    ? Operand::Use(sets_flags ? operand.reg : PhysReg::kNone)
                                : operand.kind == kImmediate ? Operand::Immediate(Number())
                                : operand.kind == kSymbol    ? Operand::Symbol(external_)
                                : operand.kind == kCondition ? Operand::Condition(Condition())
                                                             : Operand::Successor(0));
    }
    if (desc.name == "SUBsp") sample.operands[0].imm &= 0xfff;  // It is a size.
    if (desc.name == "t2CB")
      sample.operands[1] = Operand::Condition(Chance(2) ? Cond::kEq : Cond::kNe);
    if (desc.name == "VMOVconstant")
      sample.operands[1].imm =
          static_cast<int32_t>((random_() % 2 << 31) + (124 << 23) + (random_() % 128 << 19));
    if (desc.literal_reach != 0) sample.operands.back() = Operand::Symbol(literal_);
    if (desc.is_predicated) sample.predicate = sample.operands.back().cond();
    return sample;
  }

  // Nothing if the encoder refuses it.
  std::optional<size_t> SizeOf(const Sample& sample) const {
    CodeBytes code(target_, backend_->emission());
    code.predicate = sample.predicate;
    code.Add(sample.opcode, sample.operands);
    return code.status().ok() ? std::optional(code.bytes().size()) : std::nullopt;
  }

  // A branch's target and a literal lie so many bytes after it.
  absl::StatusOr<std::string> Write(Streamer& out, const Sample& sample, uint64_t gap) {
    const Successor ahead = {.block = function_.layout[0]};
    backend_->emission().BeginFile(out.Text());
    out.Enter(text_);
    out.BeginFunction(function_);
    if (sample.predicate) {
      OperandList operands;
      out.Instruction(
          {backend_->predication()->OpenBundle({*sample.predicate}, operands), operands});
    }
    out.Instruction({sample.opcode, sample.operands, sample.predicate, {&ahead, 1}});
    out.Zeros(gap);
    out.Align(4);
    out.Define(ahead.block);
    out.Define(literal_);
    return out.Finish();
  }
  std::string Text(const Sample& sample) {
    TextStreamer out(target_, backend_->emission(), module_);
    return Write(out, sample, kGap).value();
  }
  std::string Ours(const Sample& sample, uint64_t gap = kGap) {
    return Contents(
        Write(*MakeObjectStreamer(backend_->object_target(), module_, {}).value(), sample, gap));
  }

  bool IsOfThisCore(const InstrDesc& desc) const {
    const absl::Span<const absl::string_view> names = target_.tables().features;
    for (size_t i = 0; i < names.size(); ++i) {
      if ((desc.required >> i & 1) != 0 && std::ranges::count(target_.features(), names[i]) == 0)
        return false;
    }
    // Only ARMv6-M makes constants byte by byte.
    return !absl::StartsWith(desc.name, "t1MOV32") || !absl::StrContains(GetParam().triple, "v8m");
  }

  static constexpr uint64_t kGap = 20;
  const std::unique_ptr<Backend> backend_ =
      thumb::Entry().create({.triple = GetParam().triple, .cpu = GetParam().cpu}).value();
  const Target& target_ = backend_->target();
  Module module_;
  const SymbolId external_ = module_.Add({.name = "s"});
  const SymbolId literal_ = module_.Add({.linkage = Symbol::Linkage::kPrivate});
  MachineFunction function_{target_, module_};
  const Section text_ = {".text", "ax"};
  std::mt19937_64 random_{1};
};

TEST_P(ThumbEncodingTest, EveryInstructionHasTheBytesOfItsText) {
  for (size_t opcode = kNumPseudos; opcode < target_.tables().instructions.size(); ++opcode) {
    const InstrDesc& desc = target_.instr(opcode);
    // An IT instruction comes with others.
    if (desc.assembly.empty() || absl::StartsWith(desc.assembly[0].text, ".") ||
        !IsOfThisCore(desc) || desc.name == "t2IT")
      continue;
    int compared = 0;
    for (int attempt = 0; attempt < 20 * kSamples && compared < kSamples; ++attempt) {
      const Sample sample = Draw(opcode);
      const std::optional<size_t> size = SizeOf(sample);
      if (!size) continue;
      // The encoder takes more than the selector gives it, and the assembler judges which are real.
      const std::string expected = Contents(Assemble(backend_->object_target(), Text(sample)));
      if (absl::StartsWith(expected, "error")) continue;
      ++compared;
      const InstrId id = function_.AddInstr(opcode, sample.operands);
      function_.instr(id).predicate = sample.predicate;
      ASSERT_GE(backend_->emission().SizeOf(function_, id), *size) << Text(sample);
      if (Ours(sample) == expected) continue;
      EXPECT_EQ(Ours(sample), expected) << Text(sample);
      break;
    }
    EXPECT_GT(compared, 0) << desc.name;
  }
}

// The assembler would have lengthened them, so LLVM must be made to check their distances.
TEST_P(ThumbEncodingTest, WhatCannotReachIsAnError) {
  for (size_t opcode = kNumPseudos; opcode < target_.tables().instructions.size(); ++opcode) {
    const InstrDesc& desc = target_.instr(opcode);
    const int64_t reach = std::max<int64_t>(desc.max_reach, desc.literal_reach);
    if (reach == 0 || reach > 4096 || !IsOfThisCore(desc)) continue;
    Sample sample = Draw(opcode);
    while (!SizeOf(sample)) sample = Draw(opcode);
    EXPECT_THAT(Ours(sample, 5000), HasSubstr("out of range")) << desc.name;
  }
}

INSTANTIATE_TEST_SUITE_P(EachArchitecture, ThumbEncodingTest,
                         ::testing::Values(Core{"thumbv6m-none-eabi", "cortex-m0"},
                                           Core{"thumbv7em-none-eabihf", "cortex-m7"},
                                           Core{"thumbv8m.base-none-eabi", "cortex-m23"},
                                           Core{"thumbv8m.main-none-eabihf", "cortex-m33"}));

}  // namespace
}  // namespace chaindag
