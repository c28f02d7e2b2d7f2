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

// The value of the attribute, if all definitions have the same. Otherwise empty.
llvm::StringRef CommonAttribute(const llvm::Module& module, llvm::StringRef name) {
  std::optional<llvm::StringRef> common;
  for (const llvm::Function& function : module) {
    if (function.isDeclarationForLinker()) continue;
    const llvm::StringRef value = function.getFnAttribute(name).getValueAsString();
    if (common && *common != value) return {};
    common = value;
  }
  return common.value_or("");
}

// A CPU's name does not imply its features: cheap models and virtual machines lack some.
std::vector<std::string> HostFeatures() {
  std::vector<std::string> features;
  for (const auto& [name, is_on] : llvm::sys::getHostCPUFeatures())
    features.push_back(absl::StrCat(is_on ? "+" : "-", name.str()));
  std::ranges::sort(features);
  return features;
}

std::string AbiOf(const llvm::Module& module) {
  const auto* name = llvm::dyn_cast_or_null<llvm::MDString>(module.getModuleFlag("target-abi"));
  return name != nullptr ? name->getString().str() : "";
}

// Those of the flags that hold a list of texts.
std::vector<std::string> FeaturesOfFlags(const BackendEntry& entry, const llvm::Module& module) {
  llvm::SmallVector<llvm::Module::ModuleFlagEntry> flags;
  if (entry.features_of_flag != nullptr) module.getModuleFlagsMetadata(flags);
  std::vector<std::string> features;
  for (const llvm::Module::ModuleFlagEntry& flag : flags) {
    const auto* list = llvm::dyn_cast<llvm::MDNode>(flag.Val);
    if (list == nullptr) continue;
    for (const llvm::MDOperand& item : list->operands()) {
      if (const auto* text = llvm::dyn_cast_or_null<llvm::MDString>(item)) {
        llvm::append_range(
            features, entry.features_of_flag(flag.Key->getString().str(), text->getString().str()));
      }
    }
  }
  return features;
}

// Layouts may differ in what is only advice, or in types that an older LLVM did not list. The byte
// order is the back end's to judge, since it may have borrowed the triple.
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
  if (std::ranges::all_of(basic_types, agree_on)) return absl::OkStatus();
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

  BackendOptions options = {
      .triple = triple,
      .cpu = invocation.cpu,
      .position_independent =
          invocation.position_independent.value_or(module.getPICLevel() != llvm::PICLevel::NotPIC),
      .abi = AbiOf(module),
      .code_model = module.getCodeModel() == llvm::CodeModel::Medium ? "medium" : ""};
  std::vector<std::string> overrides;
  if (options.cpu == "native") {
    options.cpu = llvm::sys::getHostCPUName().str();
    overrides = HostFeatures();
  }
  llvm::append_range(overrides, invocation.features);
  if (options.cpu.empty()) {
    options.cpu = CommonAttribute(module, "target-cpu").str();
    options.features =
        absl::StrSplit(CommonAttribute(module, "target-features").str(), ',', absl::SkipEmpty());
  }
  if (options.features.empty()) options.features = FeaturesOfFlags(*entry, module);
  llvm::append_range(options.features, overrides);
  return MachineChoice{entry, std::move(options), std::move(overrides)};
}

std::vector<std::string> UnknownFeatures(const MachineChoice& machine, const Backend& backend,
                                         const llvm::Module& module) {
  const LlvmAssembler* assembler = backend.assembler();
  if (assembler == nullptr) return {};
  std::vector<std::string> unknown;
  const auto check = [&](llvm::StringRef feature) {
    if (!feature.empty() && !assembler->KnowsFeature(feature.drop_front().str()) &&
        !llvm::is_contained(unknown, feature)) {
      unknown.push_back(feature.str());
    }
  };
  llvm::for_each(machine.overrides, check);
  llvm::Attribute previous;
  for (const llvm::Function& function : module) {
    if (function.isDeclarationForLinker()) continue;
    const llvm::Attribute features = function.getFnAttribute("target-features");
    if (std::exchange(previous, features) != features)
      llvm::for_each(llvm::split(features.getValueAsString(), ','), check);
  }
  return unknown;
}

}  // namespace chaindag::driver
