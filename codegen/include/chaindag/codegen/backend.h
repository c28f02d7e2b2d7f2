// A back end: a machine's tables, and the hooks that each layer calls.

#ifndef CHAINDAG_CODEGEN_BACKEND_H_
#define CHAINDAG_CODEGEN_BACKEND_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "chaindag/builder/lowering_hooks.h"
#include "chaindag/codegen/emission_hooks.h"
#include "chaindag/codegen/frame_hooks.h"
#include "chaindag/codegen/machine_pass.h"
#include "chaindag/codegen/peephole_hooks.h"
#include "chaindag/codegen/predication_hooks.h"
#include "chaindag/isel/address.h"
#include "chaindag/object/objects.h"
#include "chaindag/sched/hazards.h"
#include "chaindag/target/target.h"

namespace chaindag {

// It holds no state of a compilation, so any number of compilers may share one.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual const Target& target() const = 0;
  virtual const LoweringHooks& lowering() const = 0;
  virtual const SelectionHooks& selection() const = 0;
  virtual const FrameHooks& frames() const = 0;
  virtual const EmissionHooks& emission() const = 0;
  // Null if it has none, or only those of FrameHooks::Improve.
  virtual const PeepholeHooks* peepholes() const { return nullptr; }
  // Null if it has no predicated instructions.
  virtual const PredicationHooks* predication() const { return nullptr; }
  // Passes of its own. A compiler asks once, so each may keep storage from function to function.
  virtual std::vector<MachinePass> passes() const { return {}; }
  // For scheduling after allocation. Null if the machine model says all that there is to say.
  virtual std::unique_ptr<HazardRecognizer> MakeHazardRecognizer() const { return nullptr; }
  // LLVM's name for its ABI, on a machine that has several. A module for another is refused.
  virtual absl::string_view abi() const { return ""; }
  // Null if LLVM has none for the machine. ForEachCpu implements it.
  virtual const LlvmAssembler* assembler() const { return nullptr; }
  // The same machine's back end for a function that names a CPU, or features such as "+a,-b".
  // Null if this one serves. ForEachCpu implements it, and RunCompiler applies that by itself.
  virtual absl::StatusOr<std::unique_ptr<Backend>> ForCpu(absl::string_view /*cpu*/,
                                                          absl::string_view /*features*/) const {
    return nullptr;
  }

  ObjectTarget object_target() const { return {target(), emission(), assembler()}; }
};

struct BackendOptions {
  std::string triple;
  std::string cpu;                    // Empty for the machine's baseline.
  std::vector<std::string> features;  // "+name" or "-name", applied in order after the CPU's.
  bool position_independent = false;
  std::string abi;         // Such as "lp64d". Empty for the one that suits the features.
  std::string code_model;  // Such as "medium". Empty for the small one.

  // Whether the last of `features` to name this one turns it on. Nothing if none names it.
  std::optional<bool> Setting(absl::string_view feature) const;
};

using BackendFactory =
    std::function<absl::StatusOr<std::unique_ptr<Backend>>(const BackendOptions&)>;

// The back end that `create` makes of `options`, which calls `create` again for a function with a
// CPU or features of its own. Those replace the ones in `options`, and `overrides` then follow
// them, as llc's -mattr does. With `assembler`, its objects are made with LLVM's assembler.
absl::StatusOr<std::unique_ptr<Backend>> ForEachCpu(BackendFactory create,
                                                    const BackendOptions& options,
                                                    std::vector<std::string> overrides,
                                                    LlvmAssembler::Parts assembler = {});

// How a tool finds and makes a back end.
struct BackendEntry {
  absl::string_view architecture;  // For messages.
  // Whether the triple's architecture is this back end's. `create` judges the rest of it.
  bool (*handles)(const std::string& triple);
  absl::StatusOr<std::unique_ptr<Backend>> (*create)(const BackendOptions& options);
  // Registers LLVM's assembler for the machine, if `create` gives a back end without one. With
  // null, objects are made from the description's encodings.
  void (*initialize_assembler)() = nullptr;
  // The features that a module flag gives the file as a whole, by its name and its text. It may be
  // null.
  std::vector<std::string> (*features_of_flag)(absl::string_view name,
                                               absl::string_view text) = nullptr;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_BACKEND_H_
