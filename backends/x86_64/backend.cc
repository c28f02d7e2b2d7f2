#include "chaindag/x86_64/backend.h"

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "hooks.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/TargetParser/X86TargetParser.h"

namespace chaindag::x86_64 {
namespace {

class X86Backend final : public Backend {
 public:
  X86Backend(const std::vector<std::string>& features, Platform platform)
      : has_avx_(platform.vector_bits > 128),
        tables_(has_avx_),
        target_(tables_.tables(), features),
        lowering_(With(tables_, platform)) {}

  const Target& target() const override { return target_; }
  const LoweringHooks& lowering() const override { return lowering_; }
  const SelectionHooks& selection() const override { return lowering_; }
  const FrameHooks& frames() const override { return frames_; }
  const EmissionHooks& emission() const override { return emission_; }
  const PeepholeHooks* peepholes() const override { return &peephole_; }
  std::vector<MachinePass> passes() const override {
    std::vector<MachinePass> passes = {
        {.name = "short-copies", .before = "relax-branches", .run = ShortenCopies}};
    if (has_avx_)
      passes.push_back({.name = "vzeroupper", .before = "lay-out-frame", .run = ClearUpperHalves});
    return passes;
  }

 private:
  static Platform With(const ProcessorTables& tables, Platform platform) {
    platform.tables = &tables;
    return platform;
  }

  bool has_avx_;
  ProcessorTables tables_;
  Target target_;
  Lowering lowering_;
  Frames frames_;
  Peephole peephole_;
  Emission emission_;
};

// The names of the features that are on.
absl::StatusOr<std::vector<std::string>> ResolveFeatures(const BackendOptions& options) {
  const std::string cpu = options.cpu.empty() || options.cpu == "generic" ? "x86-64" : options.cpu;
  if (llvm::X86::parseArchX86(cpu, /*Only64Bit=*/true) == llvm::X86::CK_None) {
    return absl::InvalidArgumentError(absl::StrCat("'", cpu, "' is not an x86-64 CPU"));
  }
  llvm::SmallVector<llvm::StringRef> of_cpu = {"sse2"};  // It is part of the architecture.
  llvm::X86::getFeaturesForCPU(cpu, of_cpu);
  llvm::StringMap<bool> enabled;
  for (const llvm::StringRef name : of_cpu) {
    enabled[name] = true;
    llvm::X86::updateImpliedFeatures(name, true, enabled);
  }
  for (const std::string& feature : options.features) {
    const bool is_on = !absl::StartsWith(feature, "-");
    const llvm::StringRef name = llvm::StringRef(feature).ltrim("+-");
    enabled[name] = is_on;
    llvm::X86::updateImpliedFeatures(name, is_on, enabled);
  }
  if (!enabled["sse2"]) return absl::UnimplementedError("code without SSE2 is not supported");
  std::vector<std::string> names;
  for (const auto& [name, is_on] : enabled) {
    if (!is_on) continue;
    for (const char* refused :
         {"soft-float", "retpoline", "lvi-", "seses", "harden-sls", "reserve-", "tagged-globals"}) {
      if (name.starts_with(refused))
        return absl::UnimplementedError(
            absl::StrCat("the feature ", name.str(), " is not supported"));
    }
    names.push_back(name.str());
  }
  if (!enabled["sse4.1"]) names.emplace_back("no-sse4.1");
  return names;
}

absl::StatusOr<std::unique_ptr<Backend>> Create(const BackendOptions& options) {
  const llvm::Triple triple(options.triple);
  if (!triple.isOSBinFormatELF() || triple.isOSWindows() || triple.isX32()) {
    return absl::UnimplementedError(absl::StrCat(
        options.triple, " is not supported: x86-64 needs ELF and the 64-bit System V ABI"));
  }
  const absl::StatusOr<std::vector<std::string>> features = ResolveFeatures(options);
  if (!features.ok()) return features.status();
  const auto has = [&](const char* name) { return absl::c_linear_search(*features, name); };
  const Platform platform = {.position_independent = options.position_independent,
                             .has_x87 = has("x87"),
                             .has_write_prefetch = has("prfchw"),
                             .has_ssse3 = has("ssse3"),
                             .has_sse41 = has("sse4.1"),
                             .has_avx2 = has("avx2"),
                             .has_fma = has("fma"),
                             .has_f16c = has("f16c"),
                             .vector_bits = has("avx512f") ? 512U
                                            : has("avx")   ? 256U
                                                           : 128U,
                             .guard_is_thread_local = triple.isOSLinux(),
                             .has_tls_descriptors = has("tls-descriptors")};
  return std::make_unique<X86Backend>(*features, platform);
}

void InitializeAssembler() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmParser();
}

}  // namespace

BackendEntry Entry() {
  return {.architecture = "x86_64",
          .handles =
              [](const std::string& triple) {
                return llvm::Triple(triple).getArch() == llvm::Triple::x86_64;
              },
          .create =
              [](const BackendOptions& options) {
                return ForEachCpu(Create, options, options.features,
                                  {InitializeAssembler, "reloc_branch_4byte_pcrel"});
              }};
}

}  // namespace chaindag::x86_64
