#include "chaindag/avr/backend.h"

#include <memory>

#include "absl/strings/str_cat.h"
#include "hooks.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Triple.h"

namespace chaindag::avr {
namespace {

class AvrBackend final : public Backend {
 public:
  AvrBackend(Device device, bool has_multiplier)
      : target_(Tables(), {has_multiplier ? "mul" : ""}), frames_(device), emission_(device) {}

  const Target& target() const override { return target_; }
  const LoweringHooks& lowering() const override { return lowering_; }
  const SelectionHooks& selection() const override { return lowering_; }
  const FrameHooks& frames() const override { return frames_; }
  const EmissionHooks& emission() const override { return emission_; }
  const PeepholeHooks* peepholes() const override { return &peephole_; }

 private:
  Target target_;
  Lowering lowering_;
  Frames frames_;
  Peephole peephole_;
  Emission emission_;
};

void InitializeAssembler() {
  [[maybe_unused]] static const bool kOnce = [] {
    LLVMInitializeAVRTargetInfo();
    LLVMInitializeAVRTargetMC();
    LLVMInitializeAVRAsmParser();
    return true;
  }();
}

absl::StatusOr<std::unique_ptr<Backend>> Create(const BackendOptions& options) {
  if (options.position_independent)
    return absl::UnimplementedError("position-independent code is not supported on AVR");
  // LLVM's assembler knows what each device has.
  InitializeAssembler();
  const llvm::Triple triple(options.triple);
  std::string error;
  const llvm::Target* machine = llvm::TargetRegistry::lookupTarget(triple, error);
  if (machine == nullptr) return absl::InternalError(error);
  const std::unique_ptr<llvm::MCSubtargetInfo> device(
      machine->createMCSubtargetInfo(triple, "", ""));
  const std::string cpu = options.cpu.empty() ? "avr5" : options.cpu;
  if (!device->isCPUStringValid(cpu))
    return absl::InvalidArgumentError(absl::StrCat("'", cpu, "' is no AVR device"));
  device->setDefaultFeatures(cpu, cpu, "");
  const auto has = [&](const char* feature) {
    return options.Setting(feature).value_or(device->checkFeatures(absl::StrCat("+", feature)));
  };
  if (!has("movw") || !has("lpmx") || !has("addsubiw") || !has("ijmpcall") || has("smallstack") ||
      has("eijmpcall") || has("lowbytefirst")) {
    return absl::UnimplementedError(absl::StrCat(
        "the device '", cpu, "' is not supported: the AVR back end is for classic cores with movw ",
        "and up to 128 KB of flash, such as the ATmega328P and the ATmega1284P"));
  }
  return std::make_unique<AvrBackend>(Device{has("jmpcall"), has("elpm")}, has("mul"));
}

}  // namespace

BackendEntry Entry() {
  return {
      .architecture = "avr",
      .handles =
          [](const std::string& name) { return llvm::Triple(name).getArch() == llvm::Triple::avr; },
      .create =
          [](const BackendOptions& own) {
            return ForEachCpu(Create, own, own.features, {InitializeAssembler, "fixup_port5"});
          }};
}

}  // namespace chaindag::avr
