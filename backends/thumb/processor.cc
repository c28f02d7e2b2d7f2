#include "processor.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "llvm/TargetParser/ARMTargetParser.h"
#include "llvm/TargetParser/Triple.h"

namespace chaindag::thumb {
namespace {

namespace arm = llvm::ARM;
using arm::ArchKind;

// The value of the build attribute Tag_CPU_arch, or 0 if the architecture is not supported.
int ArchitectureTag(ArchKind arch) {
  constexpr std::pair<ArchKind, int> kTags[] = {{ArchKind::ARMV6M, 12},
                                                {ArchKind::ARMV7M, 10},
                                                {ArchKind::ARMV7EM, 13},
                                                {ArchKind::ARMV8MBaseline, 16},
                                                {ArchKind::ARMV8MMainline, 17}};
  const auto* found = std::ranges::find(kTags, arch, &std::pair<ArchKind, int>::first);
  return found != std::end(kTags) ? found->second : 0;
}

absl::Status Unsupported(absl::string_view what, absl::string_view why) {
  return absl::UnimplementedError(absl::StrCat(what, " is not supported: ", why));
}

absl::Status CheckFeatures(const BackendOptions& options, const Processor& processor) {
  // Each asks for code that we do not write.
  constexpr absl::string_view kRefusedPrefixes[] = {"aapcs-frame-chain", "harden-", "mve", "neon",
                                                    "reserve-"};
  // The tables use their instructions.
  constexpr absl::string_view kNeeded[] = {"db",  "mclass", "thumb-mode", "v4t",
                                           "v5t", "v5te",   "v6",         "v6m"};
  constexpr absl::string_view kNeededByBaseline[] = {"hwdiv", "v7clrex", "v8m"};
  constexpr absl::string_view kNeededByThumb2[] = {"thumb2", "v6k", "v6t2", "v7"};
  for (const absl::string_view feature : options.features) {
    const absl::string_view name = feature.substr(std::min<size_t>(1, feature.size()));
    const auto begins_name = [&](absl::string_view prefix) {
      return absl::StartsWith(name, prefix);
    };
    const bool is_on = options.Setting(name).value_or(false);
    const bool is_needed =
        absl::c_linear_search(kNeeded, name) ||
        (processor.has_baseline() && absl::c_linear_search(kNeededByBaseline, name)) ||
        (processor.is_thumb2 && absl::c_linear_search(kNeededByThumb2, name)) ||
        (processor.is_v8 && name == "acquire-release");
    if (is_on ? absl::c_any_of(kRefusedPrefixes, begins_name) : is_needed) {
      return absl::UnimplementedError(
          absl::StrCat("the feature ", is_on ? "+" : "-", name, " is not supported"));
    }
  }
  return absl::OkStatus();
}

// LLVM names a unit by many features, of which each implies the older and the smaller ones.
class UnitFeatures {
 public:
  explicit UnitFeatures(Fpu fpu)
      : version_(fpu == Fpu::kNone       ? 0
                 : fpu == Fpu::kV4Single ? 4
                                         : 5),
        has_doubles_(fpu == Fpu::kV5Double) {}

  void Apply(absl::string_view feature) {
    constexpr std::pair<absl::string_view, int> kFamilies[] = {
        {"vfp2", 2}, {"vfp3", 3}, {"vfp4", 4}, {"fp-armv8", 5}};
    const bool is_on = !absl::StartsWith(feature, "-");
    const absl::string_view name = feature.substr(std::min<size_t>(1, feature.size()));
    if (name == "fp64") has_doubles_ = is_on;
    if (name == "fpregs" || (name == "fp64" && is_on)) version_ = is_on ? std::max(version_, 1) : 0;
    if (name == "fp16" && !is_on) version_ = std::min(version_, 3);
    for (const auto& [family, version] : kFamilies) {
      if (!absl::StartsWith(name, family)) continue;
      if (is_on) {
        version_ = std::max(version_, version);
        has_doubles_ |= !absl::EndsWith(name, "sp");
      } else if (name == "vfp2sp" || absl::EndsWith(name, "d16sp")) {
        version_ = version == 2 ? 0 : std::min(version_, version - 1);
      }
    }
  }

  absl::StatusOr<Fpu> Unit() const {
    if (version_ == 0) return Fpu::kNone;
    if (version_ < 4 || (version_ == 4 && has_doubles_)) {
      return Unsupported("this floating-point unit",
                         "Cortex-M has fpv4-sp-d16, fpv5-sp-d16 or fpv5-d16");
    }
    return version_ == 4 ? Fpu::kV4Single : has_doubles_ ? Fpu::kV5Double : Fpu::kV5Single;
  }

 private:
  int version_;
  bool has_doubles_;
};

// The CPU's unit, or without a CPU the least that the hard-float ABI needs. Features then change
// it.
absl::StatusOr<Fpu> ChooseFpu(const BackendOptions& options, const std::string& cpu, ArchKind arch,
                              const Processor& processor) {
  if (!processor.is_thumb2 || options.Setting("soft-float").value_or(false)) return Fpu::kNone;
  Fpu usual = Fpu::kNone;
  if (cpu.empty() && processor.is_hard_float && arch != ArchKind::ARMV7M)
    usual = processor.is_v8 ? Fpu::kV5Single : Fpu::kV4Single;
  const arm::FPUKind kind = cpu.empty() ? arm::FK_NONE : arm::getDefaultFPU(cpu, arch);
  if (kind == arm::FK_FPV4_SP_D16) usual = Fpu::kV4Single;
  if (kind == arm::FK_FPV5_SP_D16) usual = Fpu::kV5Single;
  if (kind == arm::FK_FPV5_D16) usual = Fpu::kV5Double;
  UnitFeatures unit(usual);
  for (const std::string& feature : options.features) unit.Apply(feature);
  return unit.Unit();
}

std::string Directives(const Processor& processor, const std::string& cpu, ArchKind arch) {
  // LLVM's assembler has no other way to name these two.
  const absl::string_view implied = arch == ArchKind::ARMV6M               ? "cortex-m0"
                                    : processor.is_v8 && processor.has_dsp ? "cortex-m33"
                                                                           : "";
  std::string lines = cpu.empty() && implied.empty()
                          ? absl::StrCat(".arch\t", arm::getArchName(arch).str())
                          : absl::StrCat(".cpu\t", cpu.empty() ? implied : cpu);
  // Not every assembler derives these from the CPU's name. The linker refuses an object without.
  const int instruction_set = processor.is_v8 ? 3 : processor.is_thumb2 ? 2 : 1;
  absl::StrAppend(&lines, "\n\t.eabi_attribute\tTag_CPU_arch, ", ArchitectureTag(arch),
                  "\n\t.eabi_attribute\tTag_CPU_arch_profile, ", int{'M'},
                  "\n\t.eabi_attribute\tTag_THUMB_ISA_use, ", instruction_set);
  constexpr absl::string_view kUnits[] = {"", "fpv4-sp-d16", "fpv5-sp-d16", "fpv5-d16"};
  if (processor.has_fpu())
    absl::StrAppend(&lines, "\n\t.fpu\t", kUnits[static_cast<size_t>(processor.fpu)]);
  return lines;
}

}  // namespace

absl::StatusOr<Processor> Processor::From(const BackendOptions& options) {
  const llvm::Triple triple(options.triple);
  constexpr absl::string_view kCores =
      "the ARM back end is for little-endian ARMv6-M, ARMv7-M, ARMv7E-M and ARMv8-M, with ELF";
  ArchKind arch = arm::parseArch(triple.getArchName());
  if (ArchitectureTag(arch) == 0 || !triple.isLittleEndian() || !triple.isOSBinFormatELF())
    return Unsupported(options.triple, kCores);
  if (options.position_independent)
    return Unsupported("position-independent code", "Cortex-M code is linked statically");
  std::string cpu = options.cpu == "generic" ? "" : options.cpu;
  if (!cpu.empty()) arch = arm::parseCPUArch(cpu);
  if (ArchitectureTag(arch) == 0) return Unsupported(absl::StrCat("the CPU '", cpu, "'"), kCores);
  const auto is_on = [&](absl::string_view name) { return options.Setting(name).value_or(false); };

  Processor processor;
  processor.is_thumb2 = arch != ArchKind::ARMV6M && arch != ArchKind::ARMV8MBaseline;
  processor.is_v8 = arch == ArchKind::ARMV8MBaseline || arch == ArchKind::ARMV8MMainline;
  CHAINDAG_RETURN_IF_ERROR(CheckFeatures(options, processor));
  const uint64_t extensions = arm::getDefaultExtensions(cpu.empty() ? "generic" : cpu, arch);
  processor.has_dsp =
      processor.is_thumb2 && options.Setting("dsp").value_or((extensions & arm::AEK_DSP) != 0);
  processor.is_hard_float = triple.isHardFloatABI();
  const absl::StatusOr<Fpu> fpu = ChooseFpu(options, cpu, arch, processor);
  if (!fpu.ok()) return fpu.status();
  processor.fpu = *fpu;
  processor.is_dual_issue = cpu == "cortex-m7";
  processor.has_quick_fma =
      !options.Setting("slowfpvfmx").value_or(!cpu.empty() && cpu != "cortex-m7");
  processor.has_unaligned_access = processor.is_thumb2 && !is_on("strict-align");
  processor.is_execute_only = is_on("execute-only");
  processor.has_long_calls = is_on("long-calls");
  // The DSP instructions are all that v7E-M adds.
  if (arch == ArchKind::ARMV7M && processor.has_dsp) {
    arch = ArchKind::ARMV7EM;
    cpu.clear();
  }
  processor.directives = Directives(processor, cpu, arch);
  return processor;
}

std::vector<std::string> Processor::Features() const {
  const std::pair<bool, const char*> all[] = {{!is_thumb2, "thumb1"},
                                              {is_thumb2, "thumb2"},
                                              {has_baseline(), "baseline"},
                                              {is_v8, "acquire-release"},
                                              {has_dsp, "dsp"},
                                              {has_fpu(), "fpu"},
                                              {fpu >= Fpu::kV5Single, "fpv5"},
                                              {fpu == Fpu::kV5Double, "doubles"},
                                              {is_dual_issue, "dual-issue"},
                                              {!is_execute_only, "literal-pools"},
                                              {!has_long_calls, "near-calls"}};
  std::vector<std::string> features;
  for (const auto& [is_on, name] : all) {
    if (is_on) features.emplace_back(name);
  }
  return features;
}

}  // namespace chaindag::thumb
