#include "chaindag/systemz/backend.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "hazards.h"
#include "hooks.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Triple.h"

namespace chaindag::systemz {
namespace {

class SystemZBackend final : public Backend {
 public:
  SystemZBackend(const std::string& cpu, bool position_independent)
      : target_(Tables()), lowering_(position_independent), emission_(cpu) {}

  const Target& target() const override { return target_; }
  const LoweringHooks& lowering() const override { return lowering_; }
  const SelectionHooks& selection() const override { return lowering_; }
  const FrameHooks& frames() const override { return frames_; }
  const EmissionHooks& emission() const override { return emission_; }
  std::unique_ptr<HazardRecognizer> MakeHazardRecognizer() const override {
    return std::make_unique<DecoderGroups>();
  }

 private:
  Target target_;
  Lowering lowering_;
  Frames frames_;
  Emission emission_;
};

// All get z13's code. The name only tells the assembler what inline assembly may use.
constexpr absl::string_view kCpus[] = {"z13",    "arch11", "z14",    "arch12", "z15",
                                       "arch13", "z16",    "arch14", "z17",    "arch15"};

// Each would change the ABI, or take away instructions that the tables use.
constexpr absl::string_view kRefusedFeatures[] = {"+backchain",
                                                  "+soft-float",
                                                  "-distinct-ops",
                                                  "-fast-serialization",
                                                  "-fp-extension",
                                                  "-high-word",
                                                  "-interlocked-access1",
                                                  "-load-store-on-cond",
                                                  "-load-store-on-cond-2",
                                                  "-miscellaneous-extensions",
                                                  "-population-count",
                                                  "-vector"};

absl::StatusOr<std::unique_ptr<Backend>> Create(const BackendOptions& options) {
  if (!llvm::Triple(options.triple).isOSBinFormatELF()) {
    return absl::UnimplementedError(
        absl::StrCat(options.triple, " is not supported: s390x needs the ELF ABI"));
  }
  const std::string cpu = options.cpu.empty() ? "z13" : options.cpu;
  if (!absl::c_linear_search(kCpus, cpu)) {
    return absl::UnimplementedError(absl::StrCat(
        "the CPU '", cpu, "' is not supported: s390x needs z13 or later (clang's -march=z13)"));
  }
  for (const absl::string_view refused : kRefusedFeatures) {
    if (options.Setting(refused.substr(1)) == (refused[0] == '+'))
      return absl::UnimplementedError(absl::StrCat("the feature ", refused, " is not supported"));
  }
  return std::make_unique<SystemZBackend>(cpu, options.position_independent);
}

void InitializeAssembler() {
  LLVMInitializeSystemZTargetInfo();
  LLVMInitializeSystemZTargetMC();
  LLVMInitializeSystemZAsmParser();
}

}  // namespace

BackendEntry Entry() {
  return {.architecture = "s390x",
          .handles = [](const std::string& triple) { return llvm::Triple(triple).isSystemZ(); },
          .create =
              [](const BackendOptions& options) {
                return ForEachCpu(Create, options, options.features);
              },
          .initialize_assembler = InitializeAssembler};
}

}  // namespace chaindag::systemz
