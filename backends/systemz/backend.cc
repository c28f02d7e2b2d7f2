#include "chaindag/systemz/backend.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "hazards.h"
#include "hooks.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Triple.h"

namespace chaindag::systemz {
namespace {

class SystemZBackend final : public Backend {
 public:
  SystemZBackend(const std::string& cpu, bool position_independent, bool has_back_chain)
      : target_(Tables()),
        lowering_(position_independent, has_back_chain),
        frames_(has_back_chain),
        emission_(cpu) {}

  const Target& target() const override { return target_; }
  const LoweringHooks& lowering() const override { return lowering_; }
  const SelectionHooks& selection() const override { return lowering_; }
  const FrameHooks& frames() const override { return frames_; }
  const EmissionHooks& emission() const override { return emission_; }
  const PeepholeHooks* peepholes() const override { return &peephole_; }
  std::vector<MachinePass> passes() const override {
    if (!frames_.has_back_chain()) return {};
    return {{.name = "back-chain", .before = "lay-out-frame", .run = RelinkFrames}};
  }
  std::unique_ptr<HazardRecognizer> MakeHazardRecognizer() const override {
    return std::make_unique<DecoderGroups>();
  }

 private:
  Target target_;
  Lowering lowering_;
  Frames frames_;
  Peephole peephole_;
  Emission emission_;
};

// All get z13's code. The name only tells the assembler what inline assembly may use.
constexpr absl::string_view kCpus[] = {"z13",    "arch11", "z14",    "arch12", "z15",
                                       "arch13", "z16",    "arch14", "z17",    "arch15"};

// The facilities that each later CPU adds, in the order of kCpus.
constexpr std::pair<absl::string_view, absl::string_view> kLaterFeatures[] = {
    {"z14",
     "guarded-storage insert-reference-bits-multiple message-security-assist-extension7 "
     "message-security-assist-extension8 miscellaneous-extensions-2 "
     "test-pending-external-interruption vector-enhancements-1 vector-packed-decimal"},
    {"z15",
     "deflate-conversion enhanced-sort message-security-assist-extension9 "
     "miscellaneous-extensions-3 vector-enhancements-2 vector-packed-decimal-enhancement"},
    {"z16",
     "bear-enhancement nnp-assist processor-activity-instrumentation reset-dat-protection "
     "vector-packed-decimal-enhancement-2"},
    {"z17",
     "concurrent-functions message-security-assist-extension12 miscellaneous-extensions-4 "
     "vector-enhancements-3 vector-packed-decimal-enhancement-3"}};

// An assembler takes only the name of a CPU, so that must be one which has all the features.
std::string CpuForAssembler(absl::string_view cpu, const BackendOptions& options) {
  const auto is_on = [&](absl::string_view name) { return options.Setting(name).value_or(false); };
  for (const auto& [later, features] : kLaterFeatures) {
    const bool is_later = absl::c_find(kCpus, later) > absl::c_find(kCpus, cpu);
    if (is_later && absl::c_any_of(absl::StrSplit(features, ' '), is_on)) cpu = later;
  }
  return std::string(cpu);
}

// Each would change the ABI, or take away instructions that the tables use.
constexpr absl::string_view kRefusedFeatures[] = {"+soft-float",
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
  return std::make_unique<SystemZBackend>(CpuForAssembler(cpu, options),
                                          options.position_independent,
                                          options.Setting("backchain").value_or(false));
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
                return ForEachCpu(Create, options, options.features,
                                  {InitializeAssembler, "FK_390_U48Imm"});
              }};
}

}  // namespace chaindag::systemz
