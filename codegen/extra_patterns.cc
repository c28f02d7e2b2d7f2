#include "chaindag/codegen/extra_patterns.h"

#include <utility>

#include "chaindag/target/reader.h"

namespace chaindag {
namespace {

// It must forward every method of Backend but `target`.
class ExtendedBackend final : public Backend {
 public:
  ExtendedBackend(const Backend& base, std::shared_ptr<const TargetTables> tables)
      : base_(base), tables_(std::move(tables)), target_(*tables_, base.target().features()) {}

  const Target& target() const override { return target_; }
  const LoweringHooks& lowering() const override { return base_.lowering(); }
  const SelectionHooks& selection() const override { return base_.selection(); }
  const FrameHooks& frames() const override { return base_.frames(); }
  const EmissionHooks& emission() const override { return base_.emission(); }
  const PredicationHooks* predication() const override { return base_.predication(); }
  std::unique_ptr<HazardRecognizer> MakeHazardRecognizer() const override {
    return base_.MakeHazardRecognizer();
  }

 private:
  const Backend& base_;
  std::shared_ptr<const TargetTables> tables_;
  Target target_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Backend>> AddPatterns(const Backend& base, absl::string_view text,
                                                     const std::string& name) {
  auto tables = ExtendDescription(base.target().tables(), text, name);
  if (!tables.ok()) return tables.status();
  return std::make_unique<ExtendedBackend>(base, *std::move(tables));
}

}  // namespace chaindag
