// LLVM's assembler for one machine and CPU. It reads inline assembly, and knows the machine's
// relocations and attributes. A machine without one makes its objects from its encodings alone.

#ifndef CHAINDAG_OBJECT_LLVM_ASSEMBLER_H_
#define CHAINDAG_OBJECT_LLVM_ASSEMBLER_H_

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace chaindag {

namespace object {
class McMachine;
}

// Threads may share it. It costs nothing until it is used.
class LlvmAssembler {
 public:
  struct Parts {
    // Registers the target's information, MC layer and parser with LLVM.
    void (*initialize)() = nullptr;
    // LLVM's name for the last of the target's kinds of fixup. It is needed if a Fixup names one.
    absl::string_view last_fixup;
    // With some features, LLVM would lengthen an instruction that cannot reach, so it does not
    // check the distance. These, as in "-a,-b", are switched off for code that is encoded already.
    absl::string_view relaxing_features;
  };
  struct Options {
    Parts parts;
    std::string triple;
    std::string cpu;
    std::vector<std::string> features;  // Those that LLVM does not know are left out.
    std::string abi;
    bool position_independent = false;
  };

  explicit LlvmAssembler(Options options);
  ~LlvmAssembler();

  // The name has no sign.
  bool KnowsFeature(absl::string_view name) const;
  absl::StatusOr<const object::McMachine*> Load() const;

 private:
  Options options_;
  mutable std::once_flag is_loaded_;
  mutable std::unique_ptr<const object::McMachine> machine_;
  mutable std::string error_;
};

}  // namespace chaindag

#endif  // CHAINDAG_OBJECT_LLVM_ASSEMBLER_H_
