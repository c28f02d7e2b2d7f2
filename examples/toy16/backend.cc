// What toy16.td cannot say: which addresses there are, how they print, and how a block opens.

#include "backend.h"

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "chaindag/codegen/standard_frames.h"
#include "toy16.td.h"

namespace toy16 {
namespace {

using chaindag::AsmText;
using chaindag::Operand;

class Addresses final : public chaindag::SelectionHooks {
 public:
  bool IsLegalAddress(uint8_t mode, const chaindag::Address& address) const override {
    return !address.index && std::in_range<int16_t>(address.offset) &&
           (mode == addr || address.frame);
  }
};

class Syntax final : public chaindag::EmissionHooks {
 public:
  absl::string_view CommentPrefix() const override { return ";"; }
  bool HasCallFrameInformation() const override { return false; }

  // "&table+2" without a register, and "table+2(%r0)" with one.
  void PrintAddress(AsmText& out, uint8_t /*mode*/,
                    absl::Span<const Operand> address) const override {
    const Operand& base = address[chaindag::kBase];
    if (base.is_none()) out << '&';
    PrintConstant(out, address[chaindag::kDisplacement]);
    if (!base.is_none()) out << '(' << base.phys() << ')';
  }

  bool PrintAsmOperand(AsmText& out, absl::Span<const Operand> operand, chaindag::Type /*type*/,
                       char modifier) const override {
    if (operand.size() == chaindag::kAddressOperands) {
      PrintAddress(out, addr, operand);
    } else if (operand[0].is_register()) {
      out << operand[0].phys();
    } else {
      PrintConstant(out << '#', operand[0]);
    }
    return modifier == 0;
  }

 private:
  void PrintConstant(AsmText& out, const Operand& constant) const {
    if (constant.kind == Operand::Kind::kSymbol) return PrintSymbol(out, constant);
    out << constant.imm;
  }
};

class WhereBlocks final : public chaindag::PredicationHooks {
 public:
  size_t MaxBundleSize() const override { return SIZE_MAX; }
  chaindag::MachineOpcode OpenBundle(absl::Span<const chaindag::Cond> predicates,
                                     chaindag::OperandList& operands) const override {
    operands.push_back(Operand::Condition(predicates[0]));
    return WHERE;
  }
  chaindag::MachineOpcode CloseBundle() const override { return ENDWHERE; }
};

class Backend final : public chaindag::Backend {
 public:
  const chaindag::Target& target() const override { return target_; }
  const chaindag::LoweringHooks& lowering() const override { return lowering_; }
  const chaindag::SelectionHooks& selection() const override { return addresses_; }
  const chaindag::FrameHooks& frames() const override { return frames_; }
  const chaindag::EmissionHooks& emission() const override { return syntax_; }
  const chaindag::PredicationHooks* predication() const override { return &blocks_; }

 private:
  chaindag::Target target_{Tables()};
  chaindag::LoweringHooks lowering_;
  Addresses addresses_;
  chaindag::StandardFrames frames_{
      target_, {.load_address = LEA, .frame_pointer = R11, .return_address_size = 2}};
  Syntax syntax_;
  WhereBlocks blocks_;
};

absl::StatusOr<std::unique_ptr<chaindag::Backend>> Create(const chaindag::BackendOptions& options) {
  if (options.position_independent)
    return absl::UnimplementedError("toy16 has no position-independent code");
  return std::make_unique<Backend>();
}

}  // namespace

chaindag::BackendEntry Entry() {
  return {.architecture = "msp430",
          .handles = [](const std::string& triple) { return triple.starts_with("msp430"); },
          .create = Create};
}

}  // namespace toy16
