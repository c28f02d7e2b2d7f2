#include "chaindag/thumb/backend.h"

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "hooks.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/ARMTargetParser.h"
#include "llvm/TargetParser/Triple.h"

namespace chaindag::thumb {
namespace {

using ArchKind = llvm::ARM::ArchKind;

class ThumbBackend final : public Backend {
 public:
  ThumbBackend(bool is_thumb2, bool is_dual_issue, bool has_fpu, bool unaligned_access,
               const std::string& directive)
      : is_thumb2_(is_thumb2),
        classes_(Tables().classes.begin(), Tables().classes.end()),
        tables_(Adapt(unaligned_access)),
        target_(tables_, {is_thumb2 ? "thumb2" : "thumb1", is_dual_issue ? "dual-issue" : ""}),
        lowering_(is_thumb2, has_fpu),
        frames_(is_thumb2),
        peephole_(is_thumb2),
        emission_(is_thumb2, unaligned_access, directive) {}

  const Target& target() const override { return target_; }
  const LoweringHooks& lowering() const override { return lowering_; }
  const SelectionHooks& selection() const override { return lowering_; }
  const FrameHooks& frames() const override { return frames_; }
  const EmissionHooks& emission() const override { return emission_; }
  const PeepholeHooks* peepholes() const override { return &peephole_; }
  const PredicationHooks* predication() const override { return is_thumb2_ ? &emission_ : nullptr; }

 private:
  TargetTables Adapt(bool unaligned_access) {
    TargetTables tables = Tables();
    tables.classes = classes_;
    tables.properties.unaligned_access = unaligned_access;
    if (!is_thumb2_) {
      classes_[static_cast<size_t>(GPR)].registers =
          classes_[static_cast<size_t>(LowGPR)].registers;
      tables.properties.max_atomic_bits = 0;
    }
    return tables;
  }

  bool is_thumb2_;
  std::vector<RegisterClassDesc> classes_;
  TargetTables tables_;
  Target target_;
  Lowering lowering_;
  Frames frames_;
  Peephole peephole_;
  Emission emission_;
};

bool IsSupported(ArchKind arch) {
  return arch == ArchKind::ARMV6M || arch == ArchKind::ARMV7M || arch == ArchKind::ARMV7EM;
}

absl::Status Unsupported(absl::string_view what, absl::string_view why) {
  return absl::UnimplementedError(absl::StrCat(what, " is not supported: ", why));
}

absl::Status CheckFeatures(const BackendOptions& options, bool is_thumb2) {
  // Each asks for code that we do not write.
  constexpr absl::string_view kRefusedPrefixes[] = {"aapcs-frame-chain", "execute-only", "harden-",
                                                    "long-calls", "reserve-"};
  // The tables use their instructions.
  constexpr absl::string_view kNeeded[] = {"db",  "mclass", "thumb-mode", "v4t",
                                           "v5t", "v5te",   "v6",         "v6m"};
  constexpr absl::string_view kNeededByThumb2[] = {"hwdiv", "thumb2",  "v6k", "v6t2",
                                                   "v7",    "v7clrex", "v8m"};
  for (const absl::string_view feature : options.features) {
    const absl::string_view name = feature.substr(std::min<size_t>(1, feature.size()));
    const auto begins_name = [&](absl::string_view prefix) {
      return absl::StartsWith(name, prefix);
    };
    const bool is_on = options.Setting(name).value_or(false);
    const bool is_needed = absl::c_linear_search(kNeeded, name) ||
                           (is_thumb2 && absl::c_linear_search(kNeededByThumb2, name));
    if (is_on ? absl::c_any_of(kRefusedPrefixes, begins_name) : is_needed) {
      return absl::UnimplementedError(
          absl::StrCat("the feature ", is_on ? "+" : "-", name, " is not supported"));
    }
  }
  return absl::OkStatus();
}

// Whether llc would use a floating-point unit, which bears on how it passes floats.
bool HasFpu(const BackendOptions& options) {
  if (options.Setting("soft-float").value_or(false)) return false;
  // Each of these features brings the unit's registers with it.
  constexpr absl::string_view kPrefixes[] = {"+vfp",      "+fp-armv8", "+fp64", "+fpregs",
                                             "+fullfp16", "+fp16fml",  "+mve",  "+neon"};
  const auto needs_unit = [&](absl::string_view feature) {
    return absl::c_any_of(
        kPrefixes, [&](absl::string_view prefix) { return absl::StartsWith(feature, prefix); });
  };
  const bool is_implied = options.cpu == "cortex-m4" || options.cpu == "cortex-m7" ||
                          absl::c_any_of(options.features, needs_unit);
  return options.Setting("fpregs").value_or(is_implied);
}

absl::StatusOr<std::unique_ptr<Backend>> Create(const BackendOptions& options) {
  const llvm::Triple triple(options.triple);
  constexpr absl::string_view kCores =
      "the ARM back end is for little-endian ARMv6-M, ARMv7-M and ARMv7E-M, with ELF";
  ArchKind arch = llvm::ARM::parseArch(triple.getArchName());
  if (!IsSupported(arch) || !triple.isLittleEndian() || !triple.isOSBinFormatELF())
    return Unsupported(options.triple, kCores);
  if (triple.isHardFloatABI())
    return Unsupported(options.triple, "floats are passed only by the soft-float ABI");
  if (options.position_independent)
    return Unsupported("position-independent code", "Cortex-M code is linked statically");
  std::string directive = arch == ArchKind::ARMV6M
                              ? ".cpu\tcortex-m0"
                              : absl::StrCat(".arch\t", llvm::ARM::getArchName(arch).str());
  if (!options.cpu.empty() && options.cpu != "generic") {
    arch = llvm::ARM::parseCPUArch(options.cpu);
    if (!IsSupported(arch)) return Unsupported(absl::StrCat("the CPU '", options.cpu, "'"), kCores);
    directive = absl::StrCat(".cpu\t", options.cpu);
  }
  // The DSP instructions, which inline assembly may use, are all that v7E-M adds.
  if (arch == ArchKind::ARMV7M && options.Setting("dsp").value_or(false)) {
    arch = ArchKind::ARMV7EM;
    directive = ".arch\tarmv7e-m";
  }
  const bool is_thumb2 = arch != ArchKind::ARMV6M;
  // Not every assembler derives these from the CPU's name. The linker refuses an object without.
  absl::StrAppend(&directive, "\n\t.eabi_attribute\tTag_CPU_arch, ",
                  !is_thumb2                 ? 12
                  : arch == ArchKind::ARMV7M ? 10
                                             : 13,
                  "\n\t.eabi_attribute\tTag_CPU_arch_profile, ", int{'M'},
                  "\n\t.eabi_attribute\tTag_THUMB_ISA_use, ", is_thumb2 ? 2 : 1);
  CHAINDAG_RETURN_IF_ERROR(CheckFeatures(options, is_thumb2));
  const bool unaligned_access = is_thumb2 && !options.Setting("strict-align").value_or(false);
  // Only inline assembly uses the floating-point unit. The best that is present comes last.
  for (const auto& [feature, unit] : {std::pair("vfp4d16sp", "fpv4-sp-d16"),
                                      {"fp-armv8d16sp", "fpv5-sp-d16"},
                                      {"fp-armv8d16", "fpv5-d16"}}) {
    if (options.Setting(feature).value_or(false)) absl::StrAppend(&directive, "\n\t.fpu\t", unit);
  }
  return std::make_unique<ThumbBackend>(is_thumb2, options.cpu == "cortex-m7", HasFpu(options),
                                        unaligned_access, directive);
}

void InitializeAssembler() {
  LLVMInitializeARMTargetInfo();
  LLVMInitializeARMTargetMC();
  LLVMInitializeARMAsmParser();
}

bool Handles(const std::string& name) {
  const llvm::Triple triple(name);
  return triple.isARM() || triple.isThumb();
}

}  // namespace

BackendEntry Entry() {
  return {.architecture = "thumb", .handles = Handles, .create = [](const BackendOptions& options) {
            return ForEachCpu(
                Create, options, options.features,
                {InitializeAssembler, "fixup_le", /*relaxing_features=*/"-thumb2,-v8m"});
          }};
}

}  // namespace chaindag::thumb
