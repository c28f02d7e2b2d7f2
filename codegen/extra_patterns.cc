#include "chaindag/codegen/extra_patterns.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "chaindag/codegen/forwarding_backend.h"
#include "chaindag/target/reader.h"
#include "llvm/Support/MemoryBuffer.h"

namespace chaindag {
namespace {

struct PatternFile {
  std::string text;
  std::string name;
};

// `Base` is a reference to the back end to extend, or its owner.
template <typename Base>
absl::StatusOr<std::unique_ptr<Backend>> Extend(Base&& base, const Target& target,
                                                const PatternFile& file);

class ExtendedBackend final : public ForwardingBackend {
 public:
  template <typename Base>
  ExtendedBackend(Base&& extended, std::shared_ptr<const TargetTables> tables, PatternFile file)
      : ForwardingBackend(std::forward<Base>(extended)),
        tables_(std::move(tables)),
        target_(*tables_, base().target().features()),
        file_(std::move(file)) {}

  const Target& target() const override { return target_; }

  absl::StatusOr<std::unique_ptr<Backend>> ForCpu(absl::string_view cpu,
                                                  absl::string_view features) const override {
    absl::StatusOr<std::unique_ptr<Backend>> other = base().ForCpu(cpu, features);
    if (!other.ok() || *other == nullptr) return other;
    const Target& target = (*other)->target();
    return Extend(*std::move(other), target, file_);
  }

 private:
  std::shared_ptr<const TargetTables> tables_;
  Target target_;
  PatternFile file_;
};

template <typename Base>
absl::StatusOr<std::unique_ptr<Backend>> Extend(Base&& base, const Target& target,
                                                const PatternFile& file) {
  auto tables = ExtendDescription(target.tables(), file.text, file.name);
  if (!tables.ok()) return tables.status();
  return std::make_unique<ExtendedBackend>(std::forward<Base>(base), *std::move(tables), file);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Backend>> AddPatterns(const Backend& base, absl::string_view text,
                                                     const std::string& name) {
  return Extend(base, base.target(), {std::string(text), name});
}

absl::StatusOr<std::unique_ptr<Backend>> AddPatternFile(std::unique_ptr<Backend> base,
                                                        const std::string& path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) return absl::NotFoundError(absl::StrCat(path, ": ", file.getError().message()));
  const Target& target = base->target();
  return Extend(std::move(base), target, {(*file)->getBuffer().str(), path});
}

}  // namespace chaindag
