#include "chaindag/riscv/backend.h"

#include <memory>
#include <utility>

#include "hooks.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/RISCVISAInfo.h"
#include "llvm/TargetParser/Triple.h"

namespace chaindag::riscv {
namespace {

std::vector<std::string> FeaturesOf(const Processor& processor) {
  std::vector<std::string> features(processor.extensions.begin(), processor.extensions.end());
  features.emplace_back(processor.runs_anywhere ? "relative" : "absolute");
  return features;
}

class RiscVBackend final : public Backend {
 public:
  explicit RiscVBackend(Processor processor) : processor_(std::move(processor)) {}

  const Target& target() const override { return target_; }
  const LoweringHooks& lowering() const override { return lowering_; }
  const SelectionHooks& selection() const override { return lowering_; }
  const FrameHooks& frames() const override { return frames_; }
  const EmissionHooks& emission() const override { return emission_; }
  const PeepholeHooks* peepholes() const override { return &peephole_; }
  absl::string_view abi() const override { return processor_.abi; }

 private:
  Processor processor_;
  ProcessorTables tables_{processor_};
  Target target_{tables_.tables(), FeaturesOf(processor_)};
  Lowering lowering_{processor_};
  Frames frames_{processor_};
  Peephole peephole_;
  Emission emission_{processor_};
};

absl::StatusOr<std::unique_ptr<Backend>> Create(const BackendOptions& options) {
  absl::StatusOr<Processor> processor = Processor::From(options);
  if (!processor.ok()) return processor.status();
  return std::make_unique<RiscVBackend>(*std::move(processor));
}

void InitializeAssembler() {
  LLVMInitializeRISCVTargetInfo();
  LLVMInitializeRISCVTargetMC();
  LLVMInitializeRISCVAsmParser();
}

// A function with more extensions than the rest of its file still follows the file's ABI.
absl::StatusOr<std::unique_ptr<Backend>> CreateFamily(const BackendOptions& given) {
  BackendOptions options = given;
  if (given.cpu.empty() && given.features.empty() && llvm::Triple(given.triple).isOSLinux())
    options.features = {"+m", "+a", "+f", "+d", "+c", "+zifencei"};  // Linux's libraries need GC.
  const absl::StatusOr<Processor> base = Processor::From(options);
  if (!base.ok()) return base.status();
  options.abi = base->abi;
  return ForEachCpu(Create, options, given.features,
                    {InitializeAssembler, "fixup_riscv_nds_branch_10"});
}

std::vector<std::string> FeaturesOfFlag(absl::string_view name, absl::string_view text) {
  if (name != "riscv-isa") return {};
  auto isa = llvm::expectedToOptional(llvm::RISCVISAInfo::parseArchString(
      {text.data(), text.size()}, /*EnableExperimentalExtension=*/true,
      /*ExperimentalExtensionVersionCheck=*/false));
  return isa ? (*isa)->toFeatures() : std::vector<std::string>();
}

}  // namespace

BackendEntry Entry() {
  return {.architecture = "riscv",
          .handles = [](const std::string& triple) { return llvm::Triple(triple).isRISCV(); },
          .create = CreateFamily,
          .features_of_flag = FeaturesOfFlag};
}

}  // namespace chaindag::riscv
