#include "machine_choice.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "chaindag/dag/status.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/TargetParser/Host.h"

namespace chaindag::driver {
namespace {

// Empty unless all definitions name the same.
std::string CommonCpu(const llvm::Module& module) {
  std::optional<llvm::StringRef> common;
  for (const llvm::Function& function : module) {
    if (function.isDeclarationForLinker()) continue;
    const llvm::StringRef cpu = function.getFnAttribute("target-cpu").getValueAsString();
    if (common && *common != cpu) return {};
    common = cpu;
  }
  return common.value_or("").str();
}

// One back end serves the whole module, so a feature is on only if every definition has it, and
// off if any turns it off.
std::vector<std::string> CommonFeatures(const llvm::Module& module) {
  std::vector<std::string> common;
  std::optional<llvm::StringRef> previous;
  for (const llvm::Function& function : module) {
    if (function.isDeclarationForLinker()) continue;
    const llvm::StringRef list = function.getFnAttribute("target-features").getValueAsString();
    if (previous == list) continue;
    const std::vector<std::string> own = absl::StrSplit(list.str(), ',', absl::SkipEmpty());
    std::erase_if(common, [&](const std::string& feature) {
      return feature.front() == '+' && !llvm::is_contained(own, feature);
    });
    for (const std::string& feature : own) {
      if ((!previous || feature.front() == '-') && !llvm::is_contained(common, feature)) {
        common.push_back(feature);
      }
    }
    previous = list;
  }
  return common;
}

// A feature that only some functions have goes unused. That is wrong for one that hardens them, so
// the back end is asked whether it would take them all.
absl::Status CheckUnusedFeatures(const llvm::Module& module, const BackendEntry& entry,
                                 BackendOptions options) {
  const size_t used = options.features.size();
  llvm::StringRef previous;
  for (const llvm::Function& function : module) {
    if (function.isDeclarationForLinker()) continue;
    const llvm::StringRef list = function.getFnAttribute("target-features").getValueAsString();
    if (std::exchange(previous, list) == list) continue;
    for (const llvm::StringRef feature : llvm::split(list, ',')) {
      const auto overrules = [&](llvm::StringRef chosen) {
        return chosen.ltrim("+-") == feature.drop_front();
      };
      if (feature.starts_with("+") && llvm::none_of(options.features, overrules))
        options.features.push_back(feature.str());
    }
  }
  return options.features.size() == used ? absl::OkStatus() : entry.create(options).status();
}

// Layouts may differ in what is only advice, or in types that an older LLVM did not list.
absl::Status CheckDataLayout(const llvm::Module& module) {
  const std::string expected_text = module.getTargetTriple().computeDataLayout();
  if (expected_text.empty()) return absl::OkStatus();  // LLVM does not know the machine.
  const llvm::DataLayout expected(expected_text);
  const llvm::DataLayout& actual = module.getDataLayout();
  llvm::LLVMContext& context = module.getContext();
  const std::initializer_list<llvm::Type*> basic_types = {
      llvm::PointerType::get(context, 0), llvm::Type::getInt16Ty(context),
      llvm::Type::getInt32Ty(context),    llvm::Type::getInt64Ty(context),
      llvm::Type::getFloatTy(context),    llvm::Type::getDoubleTy(context)};
  const auto agree_on = [&](llvm::Type* type) {
    return actual.getTypeSizeInBits(type) == expected.getTypeSizeInBits(type) &&
           actual.getABITypeAlign(type) == expected.getABITypeAlign(type);
  };
  if (actual.isBigEndian() == expected.isBigEndian() &&
      std::ranges::all_of(basic_types, agree_on)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat("the data layout \"", module.getDataLayoutStr(),
                                                 "\" conflicts with the target's, \"",
                                                 expected_text, "\""));
}

}  // namespace

absl::StatusOr<MachineChoice> ChooseMachine(const Invocation& invocation,
                                            const llvm::Module& module,
                                            absl::Span<const BackendEntry> backends) {
  const std::string& triple = module.getTargetTriple().str();
  const auto* entry = std::ranges::find_if(
      backends, [&](const BackendEntry& backend) { return backend.handles(triple); });
  if (entry == backends.end()) {
    const auto name = [](std::string* out, const BackendEntry& backend) {
      absl::StrAppend(out, backend.architecture);
    };
    return absl::InvalidArgumentError(absl::StrCat("no back end for the triple '", triple,
                                                   "'; this build has ",
                                                   absl::StrJoin(backends, ", ", name)));
  }
  CHAINDAG_RETURN_IF_ERROR(CheckDataLayout(module));

  BackendOptions options = {.triple = triple,
                            .cpu = invocation.cpu,
                            .position_independent = invocation.position_independent.value_or(
                                module.getPICLevel() != llvm::PICLevel::NotPIC)};
  // The functions' features spell out their own CPU, so they would undo the choice of another.
  if (options.cpu.empty()) {
    options.cpu = CommonCpu(module);
    options.features = CommonFeatures(module);
  } else if (options.cpu == "native") {
    options.cpu = llvm::sys::getHostCPUName().str();
  }
  llvm::append_range(options.features, invocation.features);
  CHAINDAG_RETURN_IF_ERROR(CheckUnusedFeatures(module, *entry, options));
  return MachineChoice{entry, std::move(options)};
}

}  // namespace chaindag::driver
