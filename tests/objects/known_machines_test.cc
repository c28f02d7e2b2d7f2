// Every instruction of the machines that have both encodings and an assembler in LLVM. With seeded
// operands, its bytes and relocations must be those that the assembler gives its text.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "chaindag/avr/backend.h"
#include "chaindag/emit/code_bytes.h"
#include "chaindag/emit/text_streamer.h"
#include "chaindag/object/objects.h"
#include "chaindag/riscv/backend.h"
#include "chaindag/systemz/backend.h"
#include "chaindag/x86_64/backend.h"
#include "gmock/gmock.h"
#include "llvm/Object/ELFObjectFile.h"

namespace chaindag {
namespace {

constexpr size_t kSamples = 64;

// The code, and then each relocation.
std::string Contents(const std::string& object) {
  const auto file = llvm::cantFail(llvm::object::ObjectFile::createObjectFile({object, ""}));
  std::string contents;
  for (const llvm::object::SectionRef& section : file->sections()) {
    if (section.isText())
      contents += absl::BytesToHexString(llvm::cantFail(section.getContents()).str());
    for (const llvm::object::ELFRelocationRef relocation : section.relocations()) {
      absl::StrAppend(&contents, "\nat ", relocation.getOffset(), ": type ", relocation.getType(),
                      ", addend ", llvm::cantFail(relocation.getAddend()));
      if (relocation.getSymbol() == file->symbol_end()) continue;
      const llvm::StringRef name = llvm::cantFail(relocation.getSymbol()->getName());
      absl::StrAppend(&contents, ", ", name.starts_with(".L") ? "" : name.str(), "+",
                      llvm::cantFail(relocation.getSymbol()->getValue()));
    }
  }
  return contents;
}

class Sampler {
 public:
  Sampler(const Backend& backend, SymbolId symbol) : backend_(backend), symbol_(symbol) {}

  // Operands that the encoder takes. Empty if it took none of many.
  std::vector<Operand> Sample(MachineOpcode opcode) {
    for (int attempt = 0; attempt < 2000; ++attempt) {
      std::vector<Operand> operands;
      favourite_ = random_();
      // An entry of the PLT takes no offset.
      takes_offset_ = std::ranges::none_of(target().instr(opcode).assembly, [](const auto& piece) {
        return absl::StrContains(piece.text, "@PLT");
      });
      for (const OperandDesc& desc : target().instr(opcode).operands) Add(desc, operands);
      if (IsNamed("Avr")) MakeMasks(target().instr(opcode), operands);
      CodeBytes code(target(), backend_.emission());
      code.Add(opcode, operands);
      if (code.status().ok()) return operands;
    }
    return {};
  }

 private:
  const Target& target() const { return backend_.target(); }
  bool IsNamed(absl::string_view name) const { return target().tables().name == name; }
  bool Chance(unsigned one_in) { return random_() % one_in == 0; }

  // Short forms need registers that are equal, or that are allocated first, or the stack pointer.
  Operand Register(ClassId id) {
    const absl::Span<const PhysReg> all = target().reg_class(id).registers;
    const size_t index = Chance(2) ? favourite_ % 6 : Chance(2) ? random_() % 6 : random_();
    return Operand::Use(all[index % all.size()]);
  }
  Operand IntegerOrStackPointer(ClassId id) {
    const bool is_general = id == target().ClassFor(target().pointer_type());
    return is_general && (favourite_ % 8 == 0 ? !Chance(4) : Chance(16))
               ? Operand::Use(target().properties().stack_pointer)
               : Register(id);
  }

  // Near a power of two, or a multiple of a small one.
  int64_t Number() {
    constexpr unsigned kWidths[] = {0, 2, 3, 5, 6, 7, 8, 9, 11, 15, 16, 20, 31, 32, 62};
    const int64_t limit = int64_t{1} << kWidths[random_() % std::size(kWidths)];
    const int64_t size = Chance(3)
                             ? limit - Chance(2)
                             : static_cast<int64_t>(random_() % limit) & -(1 << random_() % 5);
    return Chance(3) ? -size : size;
  }

  Operand Symbol() {
    const unsigned variants = IsNamed("X86_64")                     ? 5
                              : IsNamed("Avr")                      ? 11
                              : IsNamed("SystemZ") && takes_offset_ ? 3
                                                                    : 1;
    const uint8_t variant = variants > 1 && Chance(2) ? random_() % variants : 0;
    return Operand::Symbol(symbol_, variant == 0 && takes_offset_ && Chance(2) ? 24 : 0, variant);
  }

  // On AVR, ${k:b} is a byte in which one bit differs from the rest.
  void MakeMasks(const InstrDesc& desc, std::vector<Operand>& operands) {
    for (const AsmPiece& piece : desc.assembly) {
      if (piece.modifier != 'b') continue;
      const int64_t bit = SignExtend(1U << random_() % 8, 8);
      operands[desc.operands[piece.operand].position].imm = desc.name == "CBI" ? ~bit : bit;
    }
  }

  void AddAddress(const OperandDesc& desc, std::vector<Operand>& operands) {
    const ClassId pointers = target().ClassFor(target().pointer_type());
    while (true) {
      const bool has_base = !Chance(4);
      Address address = {.base = has_base ? ValueId(1) : ValueId(),
                         .index = Chance(3) ? ValueId(2) : ValueId()};
      const Operand displacement = Chance(4) ? Symbol() : Operand::Immediate(Number());
      if (displacement.kind == Operand::Kind::kSymbol) address.symbol = symbol_;
      address.variant = displacement.detail;
      address.offset = displacement.imm;
      address.operations = 2;
      address.symbol_align = 8;
      Address in_frame = address;
      in_frame.frame = FrameId(0);
      const SelectionHooks& hooks = backend_.selection();
      const unsigned parts =
          (address.index ? Address::kIndex : 0U) | (address.symbol ? Address::kSymbol : 0U);
      if ((parts & ~hooks.AddressParts(desc.mode)) != 0) continue;
      if (IsNamed("SystemZ") && address.index && !has_base) continue;
      if (!hooks.IsLegalAddress(desc.mode, address) &&
          !(has_base && hooks.IsLegalAddress(desc.mode, in_frame)))
        continue;
      Operand index = address.index ? Register(pointers) : Operand();
      if (address.index) index.detail = random_() % 4;
      operands.insert(operands.end(), {has_base ? IntegerOrStackPointer(pointers) : Operand(),
                                       index, displacement});
      return;
    }
  }

  void Add(const OperandDesc& desc, std::vector<Operand>& operands) {
    using enum OperandDesc::Kind;
    if (desc.kind == kAddress) return AddAddress(desc, operands);
    auto cond = static_cast<Cond>(random_() % kNumConds);
    while (!target().Has(cond)) cond = static_cast<Cond>(random_() % kNumConds);
    operands.push_back(desc.tied_to != kNoIndex      ? operands[desc.tied_to]
                       : desc.kind == kRegister      ? IntegerOrStackPointer(desc.reg_class)
                       : desc.kind == kFixedRegister ? Operand::Use(desc.reg)
                       : desc.kind == kImmediate     ? Operand::Immediate(Number())
                       : desc.kind == kSymbol        ? Symbol()
                       : desc.kind == kCondition     ? Operand::Condition(cond)
                                                     : Operand::Successor(0));
  }

  const Backend& backend_;
  const SymbolId symbol_;
  std::mt19937_64 random_{1};
  size_t favourite_ = 0;
  bool takes_offset_ = true;
};

struct Machine {
  BackendEntry (*entry)();
  BackendOptions options;
  std::vector<absl::string_view> only_text;  // The instructions that have no encoding.
};

void PrintTo(const Machine& machine, std::ostream* out) {
  *out << machine.options.triple << machine.options.cpu;
}

class KnownMachineTest : public ::testing::TestWithParam<Machine> {
 protected:
  using Samples = absl::Span<const std::vector<Operand>>;

  KnownMachineTest() {
    function_.Reset(module_.Add({.name = "f", .kind = Symbol::Kind::kFunction}));
    function_.layout = {function_.AddBlock()};
  }

  // A branch goes back to the start, from ever further away.
  std::string Write(Streamer& out, MachineOpcode opcode, Samples samples) {
    const InstrDesc& desc = target_.instr(opcode);
    const bool branches =
        std::ranges::count(desc.operands, OperandDesc::Kind::kBlock, &OperandDesc::kind) != 0;
    const Successor start = {.block = function_.layout[0]};
    backend_->emission().BeginFile(out.Text());
    out.Enter(text_);
    out.BeginFunction(function_);
    out.Define(start.block);
    for (size_t i = 0; i < samples.size(); ++i) {
      out.Instruction({.opcode = opcode, .operands = samples[i], .successors = {&start, 1}});
      if (branches) out.Zeros(i < samples.size() / 2 ? 6 : 200);
    }
    const absl::StatusOr<std::string> file = out.Finish();
    EXPECT_TRUE(file.ok()) << file.status();
    return file.value_or("");
  }

  std::string Text(MachineOpcode opcode, Samples samples) {
    TextStreamer out(target_, backend_->emission(), module_);
    return Write(out, opcode, samples);
  }
  std::string Ours(MachineOpcode opcode, Samples samples) {
    return Contents(Write(*MakeObjectStreamer(backend_->object_target(), module_, {}).value(),
                          opcode, samples));
  }
  absl::StatusOr<std::string> Llvms(MachineOpcode opcode, Samples samples) {
    const auto object = Assemble(backend_->object_target(), Text(opcode, samples));
    return object.ok() ? Contents(*object) : object;
  }

  const std::unique_ptr<Backend> backend_ = GetParam().entry().create(GetParam().options).value();
  const Target& target_ = backend_->target();
  Module module_;
  MachineFunction function_{target_, module_};
  const Section text_ = {".text", "ax"};
};

TEST_P(KnownMachineTest, EveryInstructionHasTheBytesOfItsText) {
  Sampler sampler(*backend_, module_.Add({.name = "s"}));
  size_t printed = 0;
  size_t compared = 0;
  for (size_t opcode = kNumPseudos; opcode < target_.tables().instructions.size(); ++opcode) {
    const InstrDesc& desc = target_.instr(opcode);
    if (desc.assembly.empty() || desc.frame_rule != FrameRule::kNone) continue;
    SCOPED_TRACE(desc.name);
    ++printed;
    if (std::ranges::count(GetParam().only_text, desc.name) != 0) continue;
    ASSERT_NE(target_.encoding(opcode), nullptr);
    std::vector<std::vector<Operand>> samples;
    // The encoder takes more than the selector gives it, and the assembler judges which are real.
    absl::Status refusal;
    for (size_t i = 0; i < kSamples; ++i) {
      samples.push_back(sampler.Sample(opcode));
      ASSERT_EQ(samples.back().size(), desc.num_machine_operands);
    }
    absl::StatusOr<std::string> expected = Llvms(opcode, samples);
    const auto is_for_another_cpu = [&](const auto& one) {
      return absl::StrContains(Llvms(opcode, {&one, 1}).status().message(), "instruction requires");
    };
    if (!expected.ok() && std::ranges::any_of(samples, is_for_another_cpu)) continue;
    if (!expected.ok()) {
      refusal = expected.status();
      std::erase_if(samples, [&](const auto& one) { return !Llvms(opcode, {&one, 1}).ok(); });
      ASSERT_GE(samples.size(), kSamples / 8) << refusal;
      expected = Llvms(opcode, samples);
    }
    ++compared;
    if (Ours(opcode, samples) == expected.value()) continue;
    const auto differs = [&](const auto& one) {
      return Ours(opcode, {&one, 1}) != *Llvms(opcode, {&one, 1});
    };
    const auto first = std::ranges::find_if(samples, differs);
    const Samples shown = first != samples.end() ? Samples(&*first, 1) : Samples(samples);
    EXPECT_EQ(Ours(opcode, shown), *Llvms(opcode, shown)) << Text(opcode, shown);
  }
  EXPECT_GT(compared, printed / 2);
}

INSTANTIATE_TEST_SUITE_P(SystemZ, KnownMachineTest,
                         ::testing::Values(Machine{systemz::Entry,
                                                   {.triple = "s390x-linux-gnu"},
                                                   {"LGRL_literal", "LARL_got", "BRASL_tls"}}));

Machine Avr(const char* device) {
  return {avr::Entry,
          {.triple = "avr", .cpu = device},
          {"UDIV8", "SDIV8", "UDIV16", "SDIV16", "MUL16x16", "CLZ", "CTZ", "POPCOUNT"}};
}

INSTANTIATE_TEST_SUITE_P(Avr, KnownMachineTest,
                         ::testing::Values(Avr("atmega1284p"), Avr("atmega8")));

Machine RiscV(const char* triple, std::vector<std::string> features) {
  features.insert(features.end(), {"+m", "+a", "+f", "+d", "+zba", "+zbb"});
  return {riscv::Entry, {.triple = triple, .features = features}};
}

INSTANTIATE_TEST_SUITE_P(All, KnownMachineTest,
                         ::testing::Values(Machine{x86_64::Entry, {.triple = "x86_64-linux-gnu"}},
                                           RiscV("riscv32", {}), RiscV("riscv64", {"+relax"}),
                                           RiscV("riscv32", {"+c", "+zcb", "+relax"}),
                                           RiscV("riscv64", {"+c"}),
                                           RiscV("riscv64", {"+c", "+zcb"})));

}  // namespace
}  // namespace chaindag
