#include "chaindag/object/llvm_assembler.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "mc_file.h"
#include "mc_machine.h"

namespace chaindag {
namespace object {
namespace {

const llvm::SubtargetFeatureKV* FindFeature(const llvm::MCSubtargetInfo& subtarget,
                                            llvm::StringRef name) {
  const llvm::ArrayRef<llvm::SubtargetFeatureKV> all = subtarget.getAllProcessorFeatures();
  const auto* found = llvm::lower_bound(all, name);
  return found != all.end() && name == found->Key ? found : nullptr;
}

std::unique_ptr<llvm::MCSubtargetInfo> MakeSubtarget(const llvm::Target& target,
                                                     const LlvmAssembler::Options& options) {
  const auto make = [&](llvm::StringRef cpu, const std::vector<std::string>& features) {
    return std::unique_ptr<llvm::MCSubtargetInfo>(target.createMCSubtargetInfo(
        llvm::Triple(options.triple), cpu, absl::StrJoin(features, ",")));
  };
  // LLVM would complain of an unknown feature, which has had its message.
  const std::unique_ptr<llvm::MCSubtargetInfo> baseline = make("", {});
  std::vector<std::string> features = options.features;
  std::erase_if(features, [&](llvm::StringRef feature) {
    return FindFeature(*baseline, feature.substr(1)) == nullptr;
  });

  // Clang lists all that a CPU lacks, and LLVM is slow to turn off even what was never on.
  std::vector<std::string> added = features;
  std::erase_if(added, [](llvm::StringRef feature) { return feature.starts_with("-"); });
  std::unique_ptr<llvm::MCSubtargetInfo> richest = make(options.cpu, added);
  std::erase_if(features, [&](llvm::StringRef feature) {
    return feature.consume_front("-") &&
           !richest->hasFeature(FindFeature(*baseline, feature)->Value);
  });
  return features == added ? std::move(richest) : make(options.cpu, features);
}

class KnownMachine final : public McMachine {
 public:
  KnownMachine(const llvm::Target& target, const LlvmAssembler::Options& options)
      : target_(target),
        options_(options),
        subtarget_(MakeSubtarget(target, options)),
        registers_(target.createMCRegInfo(triple())),
        syntax_(target.createMCAsmInfo(*registers_, triple(), {})),
        instructions_(target.createMCInstrInfo()) {
    if (options.parts.relaxing_features.empty()) return;
    of_encoded_.reset(target.createMCSubtargetInfo(triple(), options.cpu,
                                                   std::string(options.parts.relaxing_features)));
  }

  const llvm::MCAsmInfo& syntax() const override { return *syntax_; }
  const llvm::MCRegisterInfo& registers() const override { return *registers_; }
  const llvm::MCSubtargetInfo& subtarget() const override { return *subtarget_; }
  const llvm::MCSubtargetInfo* subtarget_of_encoded() const override { return of_encoded_.get(); }

  void Complete(llvm::MCTargetOptions& options) const override {
    if (options.ABIName.empty()) options.ABIName = options_.abi;
  }
  std::unique_ptr<llvm::MCObjectFileInfo> MakeSections(llvm::MCContext& context) const override {
    return Owned(target_.createMCObjectFileInfo(context, options_.position_independent));
  }
  std::unique_ptr<llvm::MCAsmBackend> MakeBackend(
      const llvm::MCTargetOptions& options) const override {
    return Owned(target_.createMCAsmBackend(*subtarget_, *registers_, options));
  }
  std::unique_ptr<llvm::MCCodeEmitter> MakeEncoder(llvm::MCContext& context) const override {
    return Owned(target_.createMCCodeEmitter(*instructions_, context));
  }
  std::unique_ptr<llvm::MCStreamer> MakeStreamer(
      llvm::MCContext& context, std::unique_ptr<llvm::MCAsmBackend> backend,
      std::unique_ptr<llvm::MCObjectWriter> writer,
      std::unique_ptr<llvm::MCCodeEmitter> encoder) const override {
    return Owned(target_.createMCObjectStreamer(
        triple(), context, std::move(backend), std::move(writer), std::move(encoder), *subtarget_));
  }
  std::unique_ptr<llvm::MCTargetAsmParser> MakeParser(McFile& file,
                                                      llvm::MCAsmParser& parser) const override {
    return Owned(target_.createMCAsmParser(*subtarget_, parser, *instructions_, file.options()));
  }

  absl::StatusOr<McFixup> Translate(FixupId /*id*/, const FixupDesc& fixup,
                                    const llvm::MCAsmBackend& backend) const override {
    if (fixup.llvm.empty())
      return absl::InvalidArgumentError(
          "its Fixup needs the Llvm name that this machine's objects use");
    auto [name, after] = llvm::StringRef(fixup.llvm.data(), fixup.llvm.size()).split('+');
    uint8_t offset = 0;
    const bool is_within =
        after.empty() || (!after.getAsInteger(10, offset) && offset < fixup.size);
    const bool has_operator = name.consume_back("%");
    const auto [kind_name, specifier_name] = name.split('@');
    const std::optional<uint32_t> specifier =
        specifier_name.empty() ? 0 : syntax_->getSpecifierForName(specifier_name);
    const std::optional<llvm::MCFixupKind> kind = KindNamed(kind_name, backend);
    if (!kind || !specifier || !is_within)
      return absl::InvalidArgumentError(absl::StrCat("LLVM has no fixup ", fixup.llvm));
    return McFixup{*kind, fixup.is_relative && !llvm::mc::isRelocation(*kind),
                   static_cast<uint16_t>(*specifier), has_operator, offset};
  }

 private:
  template <typename T>
  static std::unique_ptr<T> Owned(T* made) {
    return std::unique_ptr<T>(made);
  }
  const llvm::Triple& triple() const { return subtarget_->getTargetTriple(); }

  // A relocation's name stands for the fixup whose kind is that relocation's number.
  std::optional<llvm::MCFixupKind> KindNamed(llvm::StringRef name,
                                             const llvm::MCAsmBackend& backend) const {
    if (const std::optional<llvm::MCFixupKind> literal = backend.getFixupKind(name))
      return *literal - llvm::FirstLiteralRelocationKind;
    const absl::string_view last = options_.parts.last_fixup;
    for (llvm::MCFixupKind kind = llvm::FK_Data_1;
         kind < llvm::FirstTargetFixupKind || !last.empty(); ++kind) {
      const char* own = backend.getFixupKindInfo(kind).Name;
      if (name == own) return kind;
      if (last == own) break;
    }
    return std::nullopt;
  }

  const llvm::Target& target_;
  const LlvmAssembler::Options& options_;
  const std::unique_ptr<llvm::MCSubtargetInfo> subtarget_;
  const std::unique_ptr<llvm::MCRegisterInfo> registers_;
  const std::unique_ptr<llvm::MCAsmInfo> syntax_;
  const std::unique_ptr<llvm::MCInstrInfo> instructions_;
  std::unique_ptr<llvm::MCSubtargetInfo> of_encoded_;
};

}  // namespace
}  // namespace object

LlvmAssembler::LlvmAssembler(Options options) : options_(std::move(options)) {}

LlvmAssembler::~LlvmAssembler() = default;

absl::StatusOr<const object::McMachine*> LlvmAssembler::Load() const {
  std::call_once(is_loaded_, [&] {
    static std::mutex registry;  // LLVM's list of targets is global.
    const std::lock_guard lock(registry);
    options_.parts.initialize();
    if (const llvm::Target* target =
            llvm::TargetRegistry::lookupTarget(llvm::Triple(options_.triple), error_))
      machine_ = std::make_unique<object::KnownMachine>(*target, options_);
  });
  if (machine_ == nullptr) return absl::InternalError(error_);
  return machine_.get();
}

bool LlvmAssembler::KnowsFeature(absl::string_view name) const {
  return Load().ok() &&
         object::FindFeature(machine_->subtarget(), {name.data(), name.size()}) != nullptr;
}

}  // namespace chaindag
