#include "chaindag/thumb/backend.h"

#include <memory>
#include <utility>
#include <vector>

#include "hooks.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Triple.h"

namespace chaindag::thumb {
namespace {

class ThumbBackend final : public Backend {
 public:
  explicit ThumbBackend(Processor processor) : processor_(std::move(processor)) {}

  const Target& target() const override { return target_; }
  const LoweringHooks& lowering() const override { return lowering_; }
  const SelectionHooks& selection() const override { return lowering_; }
  const FrameHooks& frames() const override { return frames_; }
  const EmissionHooks& emission() const override { return emission_; }
  const PeepholeHooks* peepholes() const override { return &peephole_; }
  const PredicationHooks* predication() const override {
    return processor_.is_thumb2 ? &emission_ : nullptr;
  }
  std::vector<MachinePass> passes() const override {
    return processor_.has_baseline() ? ExclusivePasses() : std::vector<MachinePass>();
  }

 private:
  RegisterClassDesc& Class(ClassId id) { return classes_[static_cast<size_t>(id)]; }

  // The description is of the fullest core. This takes out what the processor lacks.
  TargetTables Adapt() {
    TargetTables tables = Tables();
    tables.classes = classes_;
    tables.properties.unaligned_access = processor_.has_unaligned_access;
    if (!processor_.has_baseline()) tables.properties.max_atomic_bits = 0;
    if (!processor_.is_thumb2) {
      Class(GPR).registers = Class(LowGPR).registers;
      std::ranges::find(classes_, true, &RegisterClassDesc::is_flags)->load = MSR;
    }
    if (processor_.fpu != Fpu::kV5Double) Class(DPR).types = {};
    if (!processor_.has_fpu()) {
      Class(SPR).types = {};
      Class(SPR).registers = Class(DPR).registers = {};
      CallingConv& convention = tables.convention;
      convention.arguments = convention.results = convention.arguments.first(1);
      convention.callee_saved.remove_suffix(kPreservedDoubles);
    }
    return tables;
  }

  const Processor processor_;
  std::vector<RegisterClassDesc> classes_{Tables().classes.begin(), Tables().classes.end()};
  Target target_{Adapt(), processor_.Features()};
  Lowering lowering_{processor_};
  Frames frames_{processor_};
  Peephole peephole_{processor_};
  Emission emission_{processor_};
};

absl::StatusOr<std::unique_ptr<Backend>> Create(const BackendOptions& options) {
  absl::StatusOr<Processor> processor = Processor::From(options);
  if (!processor.ok()) return processor.status();
  return std::make_unique<ThumbBackend>(*std::move(processor));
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
