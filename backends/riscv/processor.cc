#include "processor.h"

#include <algorithm>
#include <memory>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "llvm/TargetParser/RISCVISAInfo.h"
#include "llvm/TargetParser/RISCVTargetParser.h"
#include "llvm/TargetParser/Triple.h"

namespace chaindag::riscv {
namespace {

absl::Status Unsupported(absl::string_view what) {
  return absl::UnimplementedError(absl::StrCat(what, " is not supported"));
}

// The CPU's extensions, and then those that the features turn on and off.
std::vector<std::string> ExtensionsOf(const BackendOptions& options) {
  llvm::SmallVector<std::string> all;
  if (!options.cpu.empty()) llvm::RISCV::getFeaturesForCPU(options.cpu, all, /*NeedPlus=*/true);
  all.append(options.features.begin(), options.features.end());
  // Clang turns off hundreds that were never on, and LLVM is slow to look each one up.
  std::vector<std::string> changes;
  for (const llvm::StringRef change : all) {
    if (change.size() < 2) continue;
    const auto names_it = [&](llvm::StringRef earlier) {
      return earlier.substr(1) == change.substr(1);
    };
    if (change[0] == '-' ? std::ranges::any_of(changes, names_it)
                         : llvm::RISCVISAInfo::isSupportedExtensionFeature(change.substr(1)))
      changes.push_back(change.str());
  }
  return changes;
}

// Older assemblers do not know the names that were later given to the parts of an extension.
std::string NameOf(const llvm::RISCVISAInfo& isa) {
  constexpr std::pair<const char*, const char*> kParts[] = {
      {"zaamo", "a"}, {"zalrsc", "a"}, {"zca", "c"}, {"zcd", "c"},
      {"zcf", "c"},   {"zmmul", "m"},  {"b", "zba"}};
  std::string name = absl::StrCat("rv", isa.getXLen());
  absl::string_view separator;
  for (const auto& [extension, version] : isa.getExtensions()) {
    const auto is_implied = [&, &extension = extension](const auto& part) {
      return extension == part.first && isa.hasExtension(part.second);
    };
    if (std::ranges::any_of(kParts, is_implied)) continue;
    absl::StrAppend(&name, separator, extension, version.Major, "p", version.Minor);
    separator = "_";
  }
  return name;
}

absl::Status ReadAbi(Processor& processor) {
  absl::string_view rest = processor.abi;
  const bool has_prefix = absl::ConsumePrefix(&rest, processor.word_bytes == 4 ? "ilp32" : "lp64");
  if (!has_prefix || (!rest.empty() && rest != "e" && rest != "f" && rest != "d"))
    return Unsupported(absl::StrCat("the ABI '", processor.abi, "' on ", processor.isa));
  processor.has_embedded_abi = rest == "e";
  processor.abi_float_bytes = rest == "f" ? 4 : rest == "d" ? 8 : 0;
  processor.stack_align = rest == "e" ? processor.word_bytes : 16;
  if (processor.abi_float_bytes > processor.float_bytes ||
      (rest == "e" ? processor.Has("d") : processor.Has("e"))) {
    return absl::InvalidArgumentError(
        absl::StrCat("the ABI '", processor.abi, "' does not suit ", processor.isa));
  }
  return absl::OkStatus();
}

absl::Status ReadFeatures(const BackendOptions& options, Processor& processor) {
  // Each asks for code that we do not write.
  for (const char* feature : {"save-restore", "forced-atomics", "tagged-globals", "zfinx"}) {
    if (options.Setting(feature).value_or(processor.Has(feature)))
      return Unsupported(absl::StrCat("the feature +", feature));
  }
  for (const absl::string_view feature : options.features) {
    absl::string_view digits = feature;
    unsigned number = 0;
    if (!absl::ConsumePrefix(&digits, "+reserve-x") || !absl::SimpleAtoi(digits, &number) ||
        !options.Setting(feature.substr(1)).value_or(false))
      continue;
    // The others have a part in calls or in frames.
    const bool is_free =
        number == 3 || number == 4 || number == 7 || number == 9 || (number >= 18 && number < 32);
    if (!is_free) return Unsupported(absl::StrCat("reserving x", number));
    processor.reserved |= 1U << number;
  }
  if (processor.Has("e")) processor.reserved |= 0xffff0000;
  processor.has_unaligned_access =
      options.Setting("unaligned-scalar-mem")
          .value_or(llvm::RISCV::hasFastScalarUnalignedAccess(options.cpu));
  processor.lets_linker_relax = options.Setting("relax").value_or(false);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Processor> Processor::From(const BackendOptions& options) {
  const llvm::Triple triple(options.triple);
  if (!triple.isLittleEndian() || !triple.isOSBinFormatELF())
    return absl::UnimplementedError(absl::StrCat(
        options.triple, " is not supported: the RISC-V back end is little-endian, with ELF"));
  const bool is_64 = triple.isArch64Bit();
  if (!options.cpu.empty() && options.cpu != "generic" &&
      !llvm::RISCV::parseCPU(options.cpu, is_64)) {
    return absl::InvalidArgumentError(
        absl::StrCat("'", options.cpu, "' is no ", is_64 ? "RV64" : "RV32", " processor"));
  }
  llvm::Expected<std::unique_ptr<llvm::RISCVISAInfo>> parsed =
      llvm::RISCVISAInfo::parseFeatures(is_64 ? 64 : 32, ExtensionsOf(options));
  if (!parsed) return absl::InvalidArgumentError(llvm::toString(parsed.takeError()));
  const llvm::RISCVISAInfo& isa = **parsed;

  Processor processor = {
      .word_bytes = is_64 ? 8U : 4U,
      .float_bytes = std::min(isa.getFLen() / 8, 8U),
      .isa = NameOf(isa),
      .abi = options.abi.empty() ? isa.computeDefaultABI().str() : options.abi,
      .is_linux = triple.isOSLinux(),
      .position_independent = options.position_independent,
      .runs_anywhere = options.position_independent || options.code_model == "medium"};
  for (const auto& [extension, version] : isa.getExtensions())
    processor.extensions.insert(extension);
  processor.has_zca = processor.Has("zca");
  processor.has_zcb = processor.Has("zcb");
  processor.has_zcd = processor.Has("zcd");
  processor.has_zcf = processor.Has("zcf");
  absl::Status status = ReadAbi(processor);
  status.Update(ReadFeatures(options, processor));
  if (!status.ok()) return status;
  return processor;
}

}  // namespace chaindag::riscv
