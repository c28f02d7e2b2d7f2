// The base of a back end that is another one with something added. It serves every function with
// the one CPU of that other, unless it overrides ForCpu too.

#ifndef CHAINDAG_CODEGEN_FORWARDING_BACKEND_H_
#define CHAINDAG_CODEGEN_FORWARDING_BACKEND_H_

#include <memory>

#include "chaindag/codegen/backend.h"

namespace chaindag {

class ForwardingBackend : public Backend {
 public:
  // `base` must outlive it.
  explicit ForwardingBackend(const Backend& base) : base_(base) {}
  explicit ForwardingBackend(std::unique_ptr<Backend> base)
      : base_(*base), owned_(std::move(base)) {}

  const Target& target() const override { return base_.target(); }
  const LoweringHooks& lowering() const override { return base_.lowering(); }
  const SelectionHooks& selection() const override { return base_.selection(); }
  const FrameHooks& frames() const override { return base_.frames(); }
  const EmissionHooks& emission() const override { return base_.emission(); }
  const PeepholeHooks* peepholes() const override { return base_.peepholes(); }
  const PredicationHooks* predication() const override { return base_.predication(); }
  std::vector<MachinePass> passes() const override { return base_.passes(); }
  absl::string_view abi() const override { return base_.abi(); }
  const LlvmAssembler* assembler() const override { return base_.assembler(); }
  std::unique_ptr<HazardRecognizer> MakeHazardRecognizer() const override {
    return base_.MakeHazardRecognizer();
  }

 protected:
  const Backend& base() const { return base_; }

 private:
  const Backend& base_;
  std::unique_ptr<Backend> owned_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_FORWARDING_BACKEND_H_
