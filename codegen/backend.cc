// One back end for each CPU and set of features that a module's functions name.

#include "chaindag/codegen/backend.h"

#include <utility>

#include "absl/strings/str_split.h"
#include "chaindag/codegen/forwarding_backend.h"

namespace chaindag {
namespace {

absl::StatusOr<std::unique_ptr<Backend>> Create(const BackendFactory& create,
                                                const BackendOptions& options) {
  absl::StatusOr<std::unique_ptr<Backend>> backend = create(options);
  if (backend.ok() && *backend == nullptr) return absl::InternalError("`create` gave no back end");
  return backend;
}

class BackendFamily final : public ForwardingBackend {
 public:
  BackendFamily(std::unique_ptr<Backend> base, BackendFactory create, BackendOptions options,
                std::vector<std::string> overrides, LlvmAssembler::Parts assembler)
      : ForwardingBackend(std::move(base)),
        create_(std::move(create)),
        options_(std::move(options)),
        overrides_(std::move(overrides)),
        assembler_parts_(assembler) {
    if (assembler.initialize == nullptr) return;
    assembler_.emplace(LlvmAssembler::Options{assembler, options_.triple, options_.cpu,
                                              options_.features, options_.abi,
                                              options_.position_independent});
  }

  const LlvmAssembler* assembler() const override {
    return assembler_ ? &*assembler_ : base().assembler();
  }

  absl::StatusOr<std::unique_ptr<Backend>> ForCpu(absl::string_view cpu,
                                                  absl::string_view features) const override {
    BackendOptions own = options_;
    if (!cpu.empty()) own.cpu = std::string(cpu);
    if (!features.empty()) {
      own.features = absl::StrSplit(features, ',', absl::SkipEmpty());
      own.features.insert(own.features.end(), overrides_.begin(), overrides_.end());
    }
    if (own.cpu == options_.cpu && own.features == options_.features) return nullptr;
    return ForEachCpu(create_, own, overrides_, assembler_parts_);
  }

 private:
  BackendFactory create_;
  BackendOptions options_;
  std::vector<std::string> overrides_;
  LlvmAssembler::Parts assembler_parts_;
  std::optional<LlvmAssembler> assembler_;
};

}  // namespace

std::optional<bool> BackendOptions::Setting(absl::string_view feature) const {
  std::optional<bool> is_on;
  for (const absl::string_view named : features) {
    if (!named.empty() && named.substr(1) == feature) is_on = named[0] != '-';
  }
  return is_on;
}

absl::StatusOr<std::unique_ptr<Backend>> ForEachCpu(BackendFactory create,
                                                    const BackendOptions& options,
                                                    std::vector<std::string> overrides,
                                                    LlvmAssembler::Parts assembler) {
  absl::StatusOr<std::unique_ptr<Backend>> base = Create(create, options);
  if (!base.ok()) return base;
  return std::make_unique<BackendFamily>(*std::move(base), std::move(create), options,
                                         std::move(overrides), assembler);
}

}  // namespace chaindag
